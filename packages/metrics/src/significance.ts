// Exact one-sided tests on counts, and the correction for multiple comparisons.

const SMALL_LOG_FACTORIALS = [0];
for (let n = 1; n < 256; n++) SMALL_LOG_FACTORIALS.push(SMALL_LOG_FACTORIALS[n - 1] + Math.log(n));

/** From the table, or by Stirling's series, whose error is below 1e-15 from n = 256. */
function computeLogFactorial(n: number): number {
  return (
    SMALL_LOG_FACTORIALS[n] ??
    n * Math.log(n) - n + Math.log(2 * Math.PI * n) / 2 + 1 / (12 * n) - 1 / (360 * n ** 3)
  );
}

function computeLogBinomial(n: number, k: number): number {
  return computeLogFactorial(n) - computeLogFactorial(k) - computeLogFactorial(n - k);
}

function sumProbabilities(
  first: number,
  last: number,
  getLogProbability: (k: number) => number,
): number {
  let sum = 0;
  for (let k = first; k <= last; k++) sum += Math.exp(getLogProbability(k));
  return Math.min(1, sum);
}

/**
 * Computes the p-value of the one-sided exact binomial test.
 *
 * @param successes - The observed number of successes.
 * @param trials - The number of trials.
 * @param probability - The probability of a success under the null hypothesis, in (0, 1).
 * @returns The probability of at least `successes`.
 * @example
 * computeBinomialTail(9, 10, 0.5); // 11 / 1024
 */
export function computeBinomialTail(
  successes: number,
  trials: number,
  probability: number,
): number {
  const [logSuccess, logFailure] = [Math.log(probability), Math.log1p(-probability)];
  return sumProbabilities(
    successes,
    trials,
    (k) => computeLogBinomial(trials, k) + k * logSuccess + (trials - k) * logFailure,
  );
}

/**
 * Computes the p-value of Fisher's one-sided exact test.
 *
 * @param observed - The number of marked items in the sample.
 * @param population - The number of items.
 * @param marked - The number of marked items.
 * @param sampleSize - The number of items that are drawn without replacement.
 * @returns The probability that the sample has at least `observed` marked items.
 * @example
 * computeHypergeometricTail(4, 8, 4, 4); // 1 / 70
 */
export function computeHypergeometricTail(
  observed: number,
  population: number,
  marked: number,
  sampleSize: number,
): number {
  const logTotal = computeLogBinomial(population, sampleSize);
  return sumProbabilities(
    Math.max(observed, sampleSize + marked - population),
    Math.min(marked, sampleSize),
    (k) =>
      computeLogBinomial(marked, k) +
      computeLogBinomial(population - marked, sampleSize - k) -
      logTotal,
  );
}

/**
 * Adjusts p-values by Holm's method. Rejecting those at or below α has a probability of at most α of any false rejection.
 *
 * @param pValues - One p-value per hypothesis.
 * @returns The adjusted p-values, in the same order.
 * @example
 * adjustPValues([0.01, 0.04, 0.03]); // [0.03, 0.06, 0.06]
 */
export function adjustPValues(pValues: readonly number[]): number[] {
  const adjusted = [...pValues];
  let largest = 0;
  for (const [rank, index] of [...pValues.keys()]
    .sort((a, b) => pValues[a] - pValues[b])
    .entries()) {
    largest = Math.max(largest, (pValues.length - rank) * pValues[index]);
    adjusted[index] = Math.min(1, largest);
  }
  return adjusted;
}
