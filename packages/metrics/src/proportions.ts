// The confidence interval of a proportion, and the confidence threshold that guarantees a precision.

/** A 95% confidence interval. */
export interface ConfidenceInterval {
  /** Its lower bound. */
  readonly lower: number;
  /** Its upper bound. */
  readonly upper: number;
}

/** Predictions whose truth is known, as two arrays of equal length. */
export interface Outcomes {
  /** The confidence of each prediction. */
  readonly confidences: ArrayLike<number>;
  /** 1 for a correct prediction, and 0 for an incorrect one. */
  readonly correct: ArrayLike<number>;
}

/** The 97.5th percentile of the standard normal distribution. */
const Z = 1.959963984540054;

/**
 * Computes the 95% Wilson score interval of a proportion.
 *
 * @param successes - The number of successes.
 * @param trials - The number of trials.
 * @returns The interval. It is [0, 1] without trials.
 * @example
 * computeWilsonInterval(81, 263); // { lower: 0.2553, upper: 0.3662 }
 */
export function computeWilsonInterval(successes: number, trials: number): ConfidenceInterval {
  if (trials === 0) return { lower: 0, upper: 1 };
  const center = successes + Z ** 2 / 2;
  const radius = Z * Math.sqrt((successes * (trials - successes)) / trials + Z ** 2 / 4);
  return {
    lower: successes === 0 ? 0 : (center - radius) / (trials + Z ** 2),
    upper: successes === trials ? 1 : (center + radius) / (trials + Z ** 2),
  };
}

/**
 * Finds the lowest confidence such that, among the predictions with at least that confidence,
 * the lower bound of the precision's Wilson interval is at least `minPrecision`.
 *
 * @param outcomes - Predictions of rows that the model had not learned.
 * @param minPrecision - The required fraction of correct predictions.
 * @returns The threshold, or `undefined` if there is none. A precision of 0.95 needs at least 73 correct predictions.
 * @example
 * const threshold = findPrecisionThreshold({ confidences, correct }, 0.95);
 */
export function findPrecisionThreshold(
  outcomes: Outcomes,
  minPrecision: number,
): number | undefined {
  const { confidences, correct } = outcomes;
  const order = Array.from(confidences, (_, i) => i).sort(
    (a, b) => confidences[b] - confidences[a],
  );
  let threshold: number | undefined;
  let correctCount = 0;
  for (const [rank, index] of order.entries()) {
    correctCount += correct[index];
    // A threshold cannot separate equal confidences.
    if (rank + 1 < order.length && confidences[order[rank + 1]] === confidences[index]) continue;
    if (computeWilsonInterval(correctCount, rank + 1).lower >= minPrecision)
      threshold = confidences[index];
  }
  return threshold;
}
