// Micro-F1 with a confidence interval, from rows that may have sampling weights.
import { computeWilsonInterval, type ConfidenceInterval } from '@fewlabel/metrics';

/** The relations of one entity pair, without "no relation". */
export interface PairOutcome<Label> {
  readonly expected: readonly Label[];
  readonly predicted: readonly Label[];
  /** Proportional to the inverse of the probability that the pair was sampled. Default: 1. */
  readonly weight?: number;
}

/**
 * F1 = 2J / (1 + J), where J = TP / (TP + FP + FN) is a proportion. The interval is Wilson's for J, with Kish's
 * effective sample size, which accounts for the weights and for a wrong relation being both an FP and an FN.
 */
export function estimateF1<Label>(outcomes: readonly PairOutcome<Label>[]): {
  microF1: number;
  interval: ConfidenceInterval;
} {
  let [hits, total, squares] = [0, 0, 0];
  for (const { expected, predicted, weight = 1 } of outcomes) {
    const hitCount = expected.filter((label) => predicted.includes(label)).length;
    const size = weight * (expected.length + predicted.length - hitCount);
    hits += weight * hitCount;
    total += size;
    squares += size ** 2;
  }
  if (total === 0) return { microF1: 0, interval: { lower: 0, upper: 1 } };
  const [jaccard, sampleSize] = [hits / total, total ** 2 / squares];
  const { lower, upper } = computeWilsonInterval(jaccard * sampleSize, sampleSize);
  const toF1 = (value: number): number => (2 * value) / (1 + value);
  return { microF1: toF1(jaccard), interval: { lower: toF1(lower), upper: toF1(upper) } };
}
