// Converts per-snippet score curves into scored intervals.
import { temporalIou } from '@fewlabel/metrics';
import Flatbush from 'flatbush';
import FlatQueue from 'flatqueue';
import { findSpans, type Span } from '../features/sequences.js';

export type Curve = Float32Array;

export interface Interval {
  readonly span: Span;
  readonly score: number;
}

/** Gaussian smoothing with edge padding. `sigma` is in snippets. */
export function smoothGaussian(curve: Curve, sigma: number): Curve {
  const radius = Math.ceil(3 * sigma);
  const kernel = Array.from({ length: 2 * radius + 1 }, (_, i) =>
    Math.exp(-(((i - radius) / sigma) ** 2) / 2),
  );
  const total = kernel.reduce((sum, weight) => sum + weight);
  return curve.map((_, index) => {
    let sum = 0;
    for (let i = 0; i < kernel.length; i++)
      sum += kernel[i] * curve[Math.max(0, Math.min(curve.length - 1, index + i - radius))];
    return sum / total;
  });
}

export function findSpansAbove(curve: Curve, threshold: number): Span[] {
  return findSpans(curve.length, (snippet) => curve[snippet] > threshold);
}

/** The mean over the `spans` clipped to the curve, or 0 if they are all outside it. */
export function computeMeanScore(curve: Curve, ...spans: Span[]): number {
  let [sum, count] = [0, 0];
  for (const [first, end] of spans)
    for (let i = Math.max(0, first); i < Math.min(curve.length, end); i++, count++) sum += curve[i];
  return count && sum / count;
}

export function computePeakScore(curve: Curve, span: Span): number {
  return curve.subarray(...span).reduce((max, score) => Math.max(max, score), 0);
}

/** Returns a function that lists the indices of the intervals that overlap a span, in logarithmic time. */
export function indexIntervals(intervals: readonly Interval[]): (span: Span) => number[] {
  if (intervals.length === 0) return () => [];
  const tree = new Flatbush(intervals.length);
  for (const { span } of intervals) tree.add(span[0], 0, span[1], 0);
  tree.finish();
  return ([start, end]) =>
    tree.search(
      start,
      0,
      end,
      0,
      (i) => intervals[i].span[0] < end && start < intervals[i].span[1],
    );
}

/**
 * Soft-NMS (Bodla et al. 2017). Each selected interval multiplies the scores of the others by
 * `getDecay(tIoU)`. Intervals whose score falls to `minScore` are dropped. A selected interval gets the span
 * that `fusion.fuseSpans` makes of the intervals that have a tIoU of at least `fusion.minOverlap` with it.
 */
export function applySoftNms(
  intervals: readonly Interval[],
  getDecay: (overlap: number) => number,
  minScore = 0,
  fusion?: { readonly minOverlap: number; fuseSpans(intervals: readonly Interval[]): Span },
): Interval[] {
  const findOverlapping = indexIntervals(intervals);
  const scores = Float64Array.from(intervals, ({ score }) => score);
  const queue = new FlatQueue<number>();
  scores.forEach((score, i) => queue.push(i, -score));
  const selected: Interval[] = [];
  while (queue.length > 0) {
    const [queuedScore, best] = [-(queue.peekValue() as number), queue.pop() as number];
    const score = scores[best];
    if (score <= minScore) continue;
    // The score has decayed since the interval was queued.
    if (score < queuedScore) {
      queue.push(best, -score);
      continue;
    }
    const { span } = intervals[best];
    const similar: Interval[] = [];
    for (const i of findOverlapping(span)) {
      const overlap = temporalIou(span, intervals[i].span);
      scores[i] *= getDecay(overlap);
      if (fusion && overlap >= fusion.minOverlap) similar.push(intervals[i]);
    }
    selected.push({ span: fusion && similar.length > 0 ? fusion.fuseSpans(similar) : span, score });
  }
  return selected;
}
