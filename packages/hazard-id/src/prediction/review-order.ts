// Orders unlabelled reports by how informative a review of each would be.
import type { RowClassifier } from '../classifiers/row-classifier.js';

export interface ReviewCandidate {
  readonly labels: readonly string[];
  readonly confidence: number;
  /** The `margin` of a text model's `RowClassification`. Without it, reports are ordered by confidence. */
  readonly margin?: number;
}

type LabelCounts = Pick<RowClassifier, 'labels' | 'counts'>;

/** Keeps the count of a category decisive among reports whose margins are all near 0. */
const MARGIN_OFFSET = 0.05;
const COUNT_EXPONENT = 0.6;

/**
 * Returns a function from a prediction to its cost, which is lowest for the report to review first:
 * the margin times a power of the learned rows of the predicted category, so that rare categories get reviews too.
 * `queuedCount` is the number of reports of that category that will be reviewed before it.
 */
export function createReviewCost({
  labels,
  counts,
}: LabelCounts): (candidate: ReviewCandidate, queuedCount?: number) => number {
  const countByLabel = new Map(labels.map((label, k) => [label, counts[k]]));
  return ({ labels: [label], confidence, margin }, queuedCount = 0) =>
    margin === undefined
      ? confidence
      : (margin + MARGIN_OFFSET) *
        ((countByLabel.get(label) ?? 0) + queuedCount + 1) ** COUNT_EXPONENT;
}

/** The indices of the `count` reports to review as one batch, best first. */
export function rankForReview(
  candidates: readonly ReviewCandidate[],
  classifier: LabelCounts,
  count: number,
): number[] {
  const computeCost = createReviewCost(classifier);
  const costs = Float64Array.from(candidates, (candidate) => computeCost(candidate));
  const compareCosts = (a: number, b: number): number => costs[a] - costs[b];
  const order = [...candidates.keys()].sort(compareCosts);
  for (const group of Map.groupBy(order, (index) => candidates[index].labels[0]).values())
    group.forEach(
      (index, queuedCount) => (costs[index] = computeCost(candidates[index], queuedCount)),
    );
  return order.sort(compareCosts).slice(0, count);
}
