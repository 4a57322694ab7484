/** `actions` are `[label, start, end]`. */
export function createDetection(file, duration, actions = [], overrides = {}) {
  const timeline = actions.map(([label, start, end]) => ({
    label,
    score: 0.9,
    segment: [start, end],
  }));
  return {
    file,
    duration,
    unread: [],
    labels: ['walk', 'check', 'record'],
    timeline,
    proposals: timeline,
    activity: [],
    snippetSeconds: 1,
    ...overrides,
  };
}
