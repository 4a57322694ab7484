// Intervals of time, in seconds.

/** An interval of time, in seconds. */
export type Segment = readonly [start: number, end: number];

/**
 * Gives a segment's length.
 *
 * @param segment - The start and the end.
 * @returns The end minus the start.
 * @example
 * getSegmentLength([2, 5]); // 3
 */
export function getSegmentLength(segment: Segment): number {
  return segment[1] - segment[0];
}

/**
 * Merges segments that overlap or are close together.
 *
 * @param segments - The segments, in any order.
 * @param maxGap - The longest gap to merge across. The default is 0.
 * @returns Disjoint segments, sorted by start.
 * @example
 * mergeSegments([[4, 6], [0, 5]]); // [[0, 6]]
 */
export function mergeSegments(segments: readonly Segment[], maxGap = 0): Segment[] {
  const merged: [number, number][] = [];
  for (const [start, end] of segments.toSorted((a, b) => a[0] - b[0])) {
    const last = merged.at(-1);
    if (last && start - last[1] <= maxGap) last[1] = Math.max(last[1], end);
    else merged.push([start, end]);
  }
  return merged;
}

/**
 * Removes segments from a segment.
 *
 * @param segment - The segment to subtract from.
 * @param removed - The segments to subtract, in any order.
 * @returns What remains, sorted by start.
 * @example
 * subtractSegments([0, 10], [[2, 4]]); // [[0, 2], [4, 10]]
 */
export function subtractSegments(segment: Segment, removed: readonly Segment[]): Segment[] {
  const [start, end] = segment;
  const edges = [start, ...mergeSegments(removed).flat(), end];
  return Array.from({ length: edges.length / 2 }, (_, i): Segment => [
    Math.max(start, edges[2 * i]),
    Math.min(end, edges[2 * i + 1]),
  ]).filter((remainder) => getSegmentLength(remainder) > 0);
}

/**
 * Rounds a time to three decimals.
 *
 * @param seconds - A time in seconds.
 * @returns The rounded time, in seconds.
 * @example
 * roundToMillisecond(0.1 + 0.2); // 0.3
 */
export function roundToMillisecond(seconds: number): number {
  return Math.round(seconds * 1000) / 1000;
}

/**
 * Formats seconds as `HH:MM:SS`.
 *
 * @param seconds - A time that is not negative.
 * @param decimals - Digits after the seconds. The default is 0.
 * @returns The formatted time.
 * @example
 * formatTime(65.25, 3); // '00:01:05.250'
 */
export function formatTime(seconds: number, decimals = 0): string {
  const units = Math.round(seconds * 10 ** decimals);
  const integerSeconds = Math.floor(units / 10 ** decimals);
  const time = [integerSeconds / 3600, (integerSeconds / 60) % 60, integerSeconds % 60]
    .map((field) => String(Math.floor(field)).padStart(2, '0'))
    .join(':');
  return decimals ? `${time}.${String(units % 10 ** decimals).padStart(decimals, '0')}` : time;
}
