import { expect, it } from 'vitest';
import { estimateVerdictConfidence, type Action } from '../src/index.js';

const createAction = (label: string, score: number, start = 0): Action => ({
  label,
  score,
  segment: [start, start + 1],
});
const requireLabels =
  (...labels: string[]) =>
  (actions: Action[]) =>
    labels.every((label) => actions.some((action) => action.label === label));

it("multiplies the labels' highest confidences, and lists the action that decides the verdict", () => {
  const candidates = [createAction('record', 0.4, 9), createAction('walk', 0.45, 3)];
  const { probability, needsReview, moments } = estimateVerdictConfidence({
    actions: [createAction('check', 0.9), createAction('check', 0.7, 5)],
    candidates,
    passes: requireLabels('check', 'record'),
  });
  expect(probability).toBeCloseTo(0.9 * 0.4, 1);
  expect(needsReview).toBe(true);
  expect(moments[0]).toMatchObject({ action: candidates[0], detected: false });
  expect(moments.map(({ action }) => action.label)).not.toContain('walk');
});

it('uses the second highest confidence for a count of two', () => {
  const actions = [0.95, 0.6, 0.55].map((score, i) => createAction('check', score, 2 * i));
  const passes = ({ length }: Action[]) => length >= 2;
  expect(estimateVerdictConfidence({ actions, candidates: [], passes }).probability).toBe(0.6);
});

it.each([
  [[createAction('check', 1)], [], 1],
  [[], [createAction('check', 0.05)], 0.05],
  [[], [], 0],
])('does not mark a clear verdict for review', (actions, candidates, probability) => {
  expect(
    estimateVerdictConfidence({ actions, candidates, passes: requireLabels('check') }),
  ).toEqual({
    probability,
    needsReview: false,
    moments: [],
  });
});
