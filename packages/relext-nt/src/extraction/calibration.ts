// Maps a triple's score to the probability that it is correct, and fits the default threshold.

/** Platt scaling: logit(confidence) = slope × logit(score) + intercept. */
export interface Calibration {
  readonly slope: number;
  readonly intercept: number;
}

export interface Outcome {
  readonly score: number;
  readonly isCorrect: boolean;
}

export const IDENTITY: Calibration = { slope: 1, intercept: 0 };

/** The precisions of Gaussian priors around IDENTITY, which keep a fit on a few triples close to it. */
const [SLOPE_PRECISION, INTERCEPT_PRECISION] = [8, 2];
const MIN_SLOPE = 0.1;
const ITERATIONS = 500;
const MAX_SCORE = 1 - 1e-6;
/** Bounds the threshold of a model that extracts almost nothing correctly. */
const MIN_THRESHOLD = 0.1;

const computeLogit = (probability: number): number => Math.log(probability / (1 - probability));
const computeSigmoid = (logit: number): number => 1 / (1 + Math.exp(-logit));

export function calibrateScore(score: number, { slope, intercept }: Calibration): number {
  return computeSigmoid(slope * computeLogit(Math.min(score, MAX_SCORE)) + intercept);
}

/** The score that has this confidence. */
export function invertCalibration(confidence: number, { slope, intercept }: Calibration): number {
  return computeSigmoid((computeLogit(confidence) - intercept) / slope);
}

/** The maximum a posteriori fit. Its steps use a bound on the Hessian (Böhning and Lindsay 1988), so none overshoots. */
export function fitCalibration(outcomes: readonly Outcome[]): Calibration {
  const logits = outcomes.map(({ score }) => computeLogit(Math.min(score, MAX_SCORE)));
  const sumLogits = (power: number): number => logits.reduce((sum, x) => sum + x ** power, 0) / 4;
  const [xx, x1, ones] = [
    sumLogits(2) + SLOPE_PRECISION,
    sumLogits(1),
    sumLogits(0) + INTERCEPT_PRECISION,
  ];
  const determinant = xx * ones - x1 * x1;
  let { slope, intercept } = IDENTITY;
  for (let iteration = 0; iteration < ITERATIONS; iteration++) {
    let slopeGradient = SLOPE_PRECISION * (slope - 1);
    let interceptGradient = INTERCEPT_PRECISION * intercept;
    for (const [row, logit] of logits.entries()) {
      const error = computeSigmoid(slope * logit + intercept) - Number(outcomes[row].isCorrect);
      slopeGradient += error * logit;
      interceptGradient += error;
    }
    slope -= (ones * slopeGradient - x1 * interceptGradient) / determinant;
    intercept -= (xx * interceptGradient - x1 * slopeGradient) / determinant;
  }
  return { slope: Math.max(slope, MIN_SLOPE), intercept };
}

/**
 * Returns half of the highest F1 that any threshold gives. For calibrated confidences that is the optimal
 * threshold (Lipton et al. 2014), and on few triples it varies less than the threshold that gave that F1.
 */
export function fitThreshold(outcomes: readonly Outcome[], expectedCount: number): number {
  let [correctCount, bestF1] = [0, 0];
  for (const [rank, { isCorrect }] of outcomes.toSorted((a, b) => b.score - a.score).entries()) {
    correctCount += Number(isCorrect);
    bestF1 = Math.max(bestF1, (2 * correctCount) / (rank + 1 + expectedCount));
  }
  return Math.max(MIN_THRESHOLD, Math.round(50 * bestF1) / 100);
}
