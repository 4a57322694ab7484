// The area under the ROC curve.

/** The positive and negative weight, such as seconds of video, that has one score. */
export interface ScoredWeights {
  /** The model's score. */
  readonly score: number;
  /** The weight of the positive samples. */
  readonly positive: number;
  /** The weight of the negative samples. */
  readonly negative: number;
}

/**
 * Computes the area under the ROC curve: the probability that a positive sample has a higher score
 * than a negative one, with a tie counting half.
 *
 * @param items - Weights by score, in any order.
 * @returns The area, or NaN without positive or without negative weight.
 * @example
 * rocAuc([{ score: 0.9, positive: 1, negative: 0 }, { score: 0.2, positive: 0, negative: 1 }]); // 1
 */
export function rocAuc(items: readonly ScoredWeights[]): number {
  const sorted = items.toSorted((a, b) => a.score - b.score);
  let [area, positives, negatives] = [0, 0, 0];
  for (let i = 0; i < sorted.length;) {
    let [tiedPositive, tiedNegative] = [0, 0];
    do {
      tiedPositive += sorted[i].positive;
      tiedNegative += sorted[i].negative;
    } while (sorted[i++].score === sorted[i]?.score);
    area += tiedPositive * (negatives + tiedNegative / 2);
    positives += tiedPositive;
    negatives += tiedNegative;
  }
  return area / (positives * negatives);
}
