// Platt scaling of action scores, with one slope for all labels and an offset for each.

export interface Calibration {
  readonly slope: number;
  readonly offsets: readonly number[];
}

/** A label's highest score in one held-out example, and whether the label occurs there. */
export interface CalibrationSample {
  readonly label: number;
  readonly score: number;
  readonly isPresent: boolean;
}

/** Scores are clipped to this distance from 0 and 1 before the logit is taken. */
const SCORE_MARGIN = 0.01;
/** The precisions of the Gaussian priors: slope around 1, and each label's offset around the shared one. */
const PRIOR_PRECISION = { slope: 0.5, offset: 2, sharedOffset: 0.25 };
const MIN_SLOPE = 0.25;
const ITERATIONS = 200;

export function computeSigmoid(logit: number): number {
  return 1 / (1 + Math.exp(-logit));
}

function computeLogit(score: number): number {
  const clipped = Math.min(1 - SCORE_MARGIN, Math.max(SCORE_MARGIN, score));
  return Math.log(clipped / (1 - clipped));
}

/** Finds the maximum a posteriori parameters by coordinate-wise Newton steps of at most 1. */
export function fitCalibration(
  samples: readonly CalibrationSample[],
  labelCount: number,
): Calibration {
  const points = samples.map(({ label, score, isPresent }) => ({
    label,
    logit: computeLogit(score),
    target: Number(isPresent),
  }));
  const pointsByLabel = Map.groupBy(points, ({ label }) => label);
  const deviations = new Array<number>(labelCount).fill(0);
  let [slope, sharedOffset] = [1, 0];
  const computeStep = (
    subset: typeof points,
    isSlope: boolean,
    distance: number,
    precision: number,
  ): number => {
    let [gradient, curvature] = [precision * distance, precision];
    for (const { label, logit, target } of subset) {
      const probability = computeSigmoid(slope * logit + sharedOffset + deviations[label]);
      const feature = isSlope ? logit : 1;
      gradient += (probability - target) * feature;
      curvature += probability * (1 - probability) * feature ** 2;
    }
    return Math.max(-1, Math.min(1, gradient / curvature));
  };
  for (let iteration = 0; iteration < ITERATIONS; iteration++) {
    slope = Math.max(
      MIN_SLOPE,
      slope - computeStep(points, true, slope - 1, PRIOR_PRECISION.slope),
    );
    sharedOffset -= computeStep(points, false, sharedOffset, PRIOR_PRECISION.sharedOffset);
    for (const [label, subset] of pointsByLabel)
      deviations[label] -= computeStep(subset, false, deviations[label], PRIOR_PRECISION.offset);
  }
  return { slope, offsets: deviations.map((deviation) => sharedOffset + deviation) };
}

/** The probability that `label` occurs in an example in which this is its highest score. */
export function calibrateScore(
  { slope, offsets }: Calibration,
  label: number,
  score: number,
): number {
  return computeSigmoid(slope * computeLogit(score) + offsets[label]);
}

/** The uncalibrated score at which the label's confidence is 0.5. */
export function getThreshold({ slope, offsets }: Calibration, label: number): number {
  return computeSigmoid(-offsets[label] / slope);
}
