// The label noise transition matrix, estimated from a classifier's out-of-fold probabilities.

export type Probabilities = readonly ArrayLike<number>[];

/** The grid for the exponent s of the probabilities, which may be miscalibrated or uninformative. */
const INVERSE_TEMPERATURES = [
  0, 0.1, 0.2, 0.3, 0.4, 0.55, 0.7, 0.85, 1, 1.15, 1.3, 1.5, 1.8, 2.2, 3,
];
const ITERATIONS = 15;
const INITIAL_NOISE_RATE = 0.2;
/** Pseudo-counts: PRIOR_ROWS per class at the overall noise rate, and PRIOR_ROWS overall at PRIOR_NOISE. */
const [PRIOR_ROWS, PRIOR_NOISE] = [20, 0.1];
/** At a noise rate of 0 every label is certain. Above 0.5, a label is no longer evidence for its class. */
const [MIN_NOISE_RATE, MAX_NOISE_RATE] = [0.02, 0.5];
const FLOOR = 1e-9;

export interface Labelling {
  readonly labels: readonly number[];
  /** Rows whose label is known to be right. */
  readonly trusted: readonly boolean[];
}

interface NoiseFit {
  readonly posteriors: Float64Array[];
  readonly logLikelihood: number;
}

/** Scales the values to a sum of 1, and returns the sum that they had. */
function normalize(values: Float64Array): number {
  let total = 0;
  for (let k = 0; k < values.length; k++) total += values[k];
  for (let k = 0; k < values.length; k++) values[k] /= total;
  return total;
}

/** Rows of zeros on one buffer, which is much faster to allocate than a buffer for each. */
function createZeroRows(count: number, width: number): Float64Array[] {
  const data = new Float64Array(count * width);
  return Array.from({ length: count }, (_, row) => data.subarray(row * width, (row + 1) * width));
}

/** Computes pˢ · prior^max(0, 1 − s), normalized, so that s = 0 gives the class priors. */
function applyTemperature(
  logs: readonly Float64Array[],
  logPriors: Float64Array,
  exponent: number,
): Float64Array[] {
  const priorWeight = Math.max(0, 1 - exponent);
  const beliefs = createZeroRows(logs.length, logPriors.length);
  beliefs.forEach((powers, row) => {
    for (let k = 0; k < powers.length; k++)
      powers[k] = Math.exp(exponent * logs[row][k] + priorWeight * logPriors[k]);
    normalize(powers);
  });
  return beliefs;
}

/**
 * Expectation-maximization of T[label][true], the probability that a true class receives a label.
 * Each row's posterior uses a leave-one-out T; otherwise T would fit the classifier's own errors.
 */
function fitNoise(beliefs: readonly Float64Array[], { labels, trusted }: Labelling): NoiseFit {
  const classes = beliefs[0].length;
  const untrustedRows = [...labels.keys()].filter((row) => !trusted[row]);
  const posteriors = createZeroRows(beliefs.length, classes);
  const counts = createZeroRows(classes, classes);
  const totals = new Float64Array(classes);
  let [noise, logLikelihood] = [INITIAL_NOISE_RATE, 0];
  for (let iteration = 0; iteration < ITERATIONS; iteration++) {
    const [priorRight, priorWrong] = [
      PRIOR_ROWS * (1 - noise),
      (PRIOR_ROWS * noise) / (classes - 1),
    ];
    logLikelihood = 0;
    for (const row of untrustedRows) {
      const [originalLabel, belief, posterior] = [labels[row], beliefs[row], posteriors[row]];
      const labelCounts = counts[originalLabel];
      for (let truth = 0; truth < classes; truth++) {
        labelCounts[truth] -= posterior[truth];
        totals[truth] -= posterior[truth];
        const prior = truth === originalLabel ? priorRight : priorWrong;
        posterior[truth] =
          (belief[truth] * (labelCounts[truth] + prior)) / (totals[truth] + PRIOR_ROWS);
      }
      logLikelihood += Math.log(normalize(posterior));
      for (let truth = 0; truth < classes; truth++) {
        labelCounts[truth] += posterior[truth];
        totals[truth] += posterior[truth];
      }
    }
    const wrong = counts.reduce(
      (rest, labelCounts, originalLabel) => rest - labelCounts[originalLabel],
      untrustedRows.length,
    );
    const rate = (wrong + PRIOR_ROWS * PRIOR_NOISE) / (untrustedRows.length + PRIOR_ROWS);
    noise = Math.min(MAX_NOISE_RATE, Math.max(MIN_NOISE_RATE, rate));
  }
  logLikelihood +=
    PRIOR_ROWS * (PRIOR_NOISE * Math.log(noise) + (1 - PRIOR_NOISE) * Math.log(1 - noise));
  labels.forEach((label, row) => {
    if (!trusted[row]) return;
    posteriors[row][label] = 1;
    logLikelihood += Math.log(beliefs[row][label]);
  });
  return { posteriors, logLikelihood };
}

/**
 * Each row's probability of each true class, given both the classifier and the row's label:
 * q(k) ∝ p(k)ˢ T[label][k], with the s and T that maximize the likelihood of the labels.
 */
export function estimatePosteriors(
  probabilities: Probabilities,
  labelling: Labelling,
): Float64Array[] {
  const logs = probabilities.map((row) =>
    Float64Array.from(row, (p) => Math.log(Math.max(p, FLOOR))),
  );
  const sizes = logs[0].map(() => 1);
  for (const label of labelling.labels) sizes[label]++;
  let best: NoiseFit = { posteriors: [], logLikelihood: -Infinity };
  for (const inverseTemperature of INVERSE_TEMPERATURES) {
    const fit = fitNoise(
      applyTemperature(logs, sizes.map(Math.log), inverseTemperature),
      labelling,
    );
    if (fit.logLikelihood > best.logLikelihood) best = fit;
  }
  return best.posteriors.map((row) => row.slice());
}
