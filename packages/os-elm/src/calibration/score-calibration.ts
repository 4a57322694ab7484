// Decisions that favor rare labels, with probabilities that are calibrated apart from that bias.
import { rowOf, type Matrix } from '@fewlabel/linalg-core';
import * as z from 'zod';
import { curveSchema, labelCalibrationSchema } from '../stored-state.js';
import { decideLabels, selectCurves, type Classification } from './decision.js';
import { calibrateLabels, computeLabelProbability, fitCurve } from './platt-scaling.js';

/** Validates a stored `ScoreCalibration`. */
export const scoreCalibrationSchema = z.discriminatedUnion('multiLabel', [
  z.object({
    multiLabel: z.literal(false),
    inverseTemperature: z.number(),
    confidenceCurve: curveSchema,
  }),
  labelCalibrationSchema,
]);

/** The parameters that convert scores to probabilities. */
export type ScoreCalibration = z.output<typeof scoreCalibrationSchema>;

/** The labels that the columns of a score matrix belong to. */
export interface ScoredLabels {
  /** The label of each column. */
  readonly labels: readonly string[];
  /** The number of learned rows of each label. */
  readonly counts: readonly number[];
}

/** A prediction, with its distance from the decision boundary. */
export interface ScoredClassification extends Classification {
  /** The predicted class's weighted score minus the next; in a multi-label model, the minimum distance of a probability from its threshold. */
  readonly margin: number;
}

/** The predicted class maximizes score × (count + pseudo-count)^−PRIOR_EXPONENT. */
const PRIOR_EXPONENT = 0.25;
/** The pseudo-count grows from 1 to this, so that a class with one row among thousands is not predicted too often. */
const MAX_PSEUDO_COUNT = 10;
const ROWS_PER_PSEUDO_COUNT = 100;
/**
 * The prior precision of the inverse temperature divided by its prior mean. In a small sample it grows
 * with the rows, because the bias of rows chosen by margin does not average out.
 */
const TEMPERATURE_PRIOR_STRENGTH = { min: 8, max: 60, perRow: 0.6 };
const IDENTITY_CURVE = { slope: 1, offset: 0, threshold: 0 };
const CURVE_PRIOR_STRENGTH = { slope: 8, offset: 1 };
/** The small-sample priors apply fully up to `start` held-out rows, and decrease linearly to none at `end`. */
const SMALL_SAMPLE_RAMP = { start: 100, end: 400 };
/**
 * The prior precision that a small sample adds to the curve's offset. Rows chosen by margin have a lower
 * held-out accuracy than other rows of equal log-odds, which biases the offset much more than the temperature.
 */
const SMALL_SAMPLE_OFFSET_STRENGTH = 100;
const MIN_SLOPE = 0.2;
const MAX_INVERSE_TEMPERATURE = 100;

function computeClassWeights(counts: readonly number[]): number[] {
  const rowCount = counts.reduce((sum, count) => sum + count, 0);
  const pseudoCount = Math.min(MAX_PSEUDO_COUNT, 1 + rowCount / ROWS_PER_PSEUDO_COUNT);
  const total = rowCount + pseudoCount * counts.length;
  return counts.map((count) => ((count + pseudoCount) / total) ** -PRIOR_EXPONENT);
}

function chooseClass(scores: Float64Array, classWeights: readonly number[]): number {
  let best = 0;
  for (let k = 1; k < scores.length; k++)
    if (scores[k] * classWeights[k] > scores[best] * classWeights[best]) best = k;
  return best;
}

/** The softmax over all classes except `excluded`, and the logarithm of its denominator. */
function computeSoftmax(
  scores: Float64Array,
  inverseTemperature: number,
  output: Float64Array,
  excluded = -1,
): number {
  let [largest, total] = [-Number.MAX_VALUE / MAX_INVERSE_TEMPERATURE, Number.MIN_VALUE];
  for (let k = 0; k < scores.length; k++)
    if (k !== excluded) largest = Math.max(largest, scores[k]);
  for (let k = 0; k < scores.length; k++)
    total += output[k] = k === excluded ? 0 : Math.exp(inverseTemperature * (scores[k] - largest));
  for (let k = 0; k < scores.length; k++) output[k] /= total;
  return inverseTemperature * largest + Math.log(total);
}

/** The log-odds of class `chosen` under the softmax. `output` gets the distribution of the other classes. */
function computeLogOdds(
  scores: Float64Array,
  chosen: number,
  inverseTemperature: number,
  output: Float64Array,
): number {
  const logOdds =
    inverseTemperature * scores[chosen] -
    computeSoftmax(scores, inverseTemperature, output, chosen);
  return scores.length < 2 || Number.isNaN(logOdds) ? 0 : Math.max(-20, Math.min(20, logOdds));
}

function computeSmallSampleWeight(rowCount: number): number {
  const { start, end } = SMALL_SAMPLE_RAMP;
  return Math.max(0, Math.min(1, (end - rowCount) / (end - start)));
}

/** With few rows per class, ridge regression shrinks the scores, so the prior mean rises to 1.7 × (classes that have rows)^0.8. */
function computePriorInverseTemperature(
  counts: readonly number[],
  smallSampleWeight: number,
): number {
  const largeSampleMean = 2 * Math.log(Math.max(2, counts.length)) + 2;
  const smallSampleMean = 1.7 * counts.filter((count) => count > 0).length ** 0.8;
  return largeSampleMean + smallSampleWeight * Math.max(0, smallSampleMean - largeSampleMean);
}

/** Newton's method on the log loss, with a Gaussian prior around `expected`. */
function fitInverseTemperature(
  scores: Matrix,
  truths: readonly number[],
  expected: number,
): number {
  const { min, max, perRow } = TEMPERATURE_PRIOR_STRENGTH;
  const strength = computeSmallSampleWeight(scores.rows) * Math.min(max, perRow * scores.rows);
  const precision = Math.max(min, strength) / expected ** 2;
  const probabilities = new Float64Array(scores.columns);
  let value = expected;
  for (let iteration = 0; iteration < 20; iteration++) {
    let [gradient, curvature] = [precision * (value - expected), precision];
    truths.forEach((truth, i) => {
      const row = rowOf(scores, i);
      if (!Number.isFinite(row[truth])) return;
      computeSoftmax(row, value, probabilities);
      let [mean, meanSquare] = [0, 0];
      for (let k = 0; k < row.length; k++) {
        mean += probabilities[k] * row[k];
        meanSquare += probabilities[k] * row[k] * row[k];
      }
      gradient += mean - row[truth];
      curvature += meanSquare - mean * mean;
    });
    const previous = value;
    value = Math.max(
      0.5,
      value / 2,
      Math.min(MAX_INVERSE_TEMPERATURE, value - gradient / curvature),
    );
    if (Math.abs(value - previous) < 0.01 * value) break;
  }
  return value;
}

/**
 * Fits a calibration to held-out scores. Classes get a softmax, then a logistic curve from the predicted
 * class's log-odds to whether it was correct. Below 400 rows, a prior keeps that curve's offset near 0,
 * since the rows may have been chosen for their difficulty. Each of several labels gets a curve and a threshold.
 *
 * @param scores - Held-out scores for 0/1 targets. A class that only this row has may score −Infinity, so that the row counts as an error.
 * @param targets - The 0/1 targets. With no rows, the result is the prior.
 * @param model - The labels, their counts, and whether a row can have several.
 * @returns The calibration.
 * @example
 * const calibration = calibrateScores(scores, targets, { labels, counts, multiLabel: false });
 */
export function calibrateScores(
  scores: Matrix,
  targets: Matrix,
  { labels, counts, multiLabel }: ScoredLabels & { readonly multiLabel: boolean },
): ScoreCalibration {
  if (multiLabel) return calibrateLabels({ scores, targets }, labels, true, 0);
  const truths = Array.from({ length: scores.rows }, (_, i) => rowOf(targets, i).indexOf(1));
  const smallSampleWeight = computeSmallSampleWeight(scores.rows);
  const priorMean = computePriorInverseTemperature(counts, smallSampleWeight);
  const inverseTemperature = fitInverseTemperature(scores, truths, priorMean);
  const [classWeights, others] = [computeClassWeights(counts), new Float64Array(scores.columns)];
  const [logOdds, hits] = [new Float64Array(scores.rows), new Float64Array(scores.rows)];
  truths.forEach((truth, i) => {
    const row = rowOf(scores, i);
    const chosen = chooseClass(row, classWeights);
    // With the other of two classes excluded, the log-odds would be infinite.
    const isDegenerate = row.length <= 2 && !Number.isFinite(row[truth]);
    logOdds[i] = isDegenerate ? 0 : computeLogOdds(row, chosen, inverseTemperature, others);
    hits[i] = chosen === truth && !isDegenerate ? 1 : 0;
  });
  const curve = fitCurve(logOdds, hits, () => 1, IDENTITY_CURVE, {
    ...CURVE_PRIOR_STRENGTH,
    offset: CURVE_PRIOR_STRENGTH.offset + smallSampleWeight * SMALL_SAMPLE_OFFSET_STRENGTH,
  });
  return {
    multiLabel,
    inverseTemperature,
    confidenceCurve: { ...curve, slope: Math.max(MIN_SLOPE, curve.slope) },
  };
}

/**
 * Converts scores to predicted labels and calibrated probabilities. The predicted class maximizes
 * score × (count + m)^−0.25, where m grows from 1 to 10 with the rows. It need not be the most probable.
 *
 * @param scores - One row per sample, and one column per label.
 * @param model - The labels and their counts.
 * @param calibration - The result of `calibrateScores`.
 * @param heldOutClasses - For held-out scores of learned rows, each row's class index, so that its own label is not counted.
 * @returns One record per row.
 * @example
 * const [{ labels, ranking }] = classifyScores(scores, { labels, counts }, calibration);
 */
export function classifyScores(
  scores: Matrix,
  { labels, counts }: ScoredLabels,
  calibration: ScoreCalibration,
  heldOutClasses: readonly number[] = [],
): ScoredClassification[] {
  if (calibration.multiLabel) {
    const curves = selectCurves(labels, calibration);
    return decideLabels(scores, labels, counts, calibration).map((classification, i) => ({
      ...classification,
      margin: rowOf(scores, i).reduce(
        (minMargin, score, k) =>
          Math.min(
            minMargin,
            Math.abs(computeLabelProbability(score, curves[k]) - curves[k].threshold),
          ),
        1,
      ),
    }));
  }
  const others = new Float64Array(scores.columns);
  const weightsByHeldOutClass = new Map<number | undefined, number[]>();
  return Array.from({ length: scores.rows }, (_, i) => {
    const classWeights = weightsByHeldOutClass.getOrInsertComputed(heldOutClasses[i], (heldOut) =>
      computeClassWeights(
        counts.map((count, k) => (k === heldOut ? Math.max(0, count - 1) : count)),
      ),
    );
    if (labels.length === 0) return { labels: [], ranking: [], margin: 0 };
    const row = rowOf(scores, i);
    const chosen = chooseClass(row, classWeights);
    const logOdds = computeLogOdds(row, chosen, calibration.inverseTemperature, others);
    const confidence = computeLabelProbability(logOdds, calibration.confidenceCurve);
    const ranking = [];
    for (let k = 0; k < labels.length; k++)
      if (k !== chosen)
        ranking.push({ label: labels[k], probability: (1 - confidence) * others[k] });
    ranking.sort((a, b) => b.probability - a.probability);
    ranking.unshift({ label: labels[chosen], probability: confidence });
    const lead = row[chosen] * classWeights[chosen];
    let margin = Math.max(1, lead);
    for (let k = 0; k < row.length; k++)
      if (k !== chosen) margin = Math.min(margin, lead - row[k] * classWeights[k]);
    return { labels: [labels[chosen]], ranking, margin };
  });
}
