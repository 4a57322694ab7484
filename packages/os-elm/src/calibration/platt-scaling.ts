// Probabilities for independent labels: Platt's logistic curve on each label's leave-one-out scores.
import { rowOf, transpose } from '@fewlabel/linalg-core';
import type { LeaveOneOutScores } from '../training/create-network.js';

export interface Curve {
  readonly slope: number;
  readonly offset: number;
  /** The probability from which the label is predicted. */
  readonly threshold: number;
}

export interface LabelCalibration {
  readonly multiLabel: true;
  readonly curves: readonly (Curve & { readonly label: string })[];
  /** Fitted to all labels together. It is used for labels that first appear after training. */
  readonly pooled: Curve;
  /** Every training row had a label, so every prediction gets one. */
  readonly neverEmpty: boolean;
}

const PRIOR_CURVE: Curve = { slope: 6, offset: -3, threshold: 0.5 };
const PRIOR_STRENGTH = { slope: 0.5, offset: 1 };
const THRESHOLD_MARGIN = 0.03;

export function computeLabelProbability(score: number, { slope, offset }: Curve): number {
  return 1 / (1 + Math.exp(-slope * score - offset));
}

/** Newton's method on the log loss, with a Gaussian prior around `prior`. */
export function fitCurve(
  scores: Float64Array,
  truths: Float64Array,
  getWeight: (at: number) => number,
  prior: Curve,
  strength = PRIOR_STRENGTH,
): Curve {
  let curve = prior;
  for (let iteration = 0; iteration < 30; iteration++) {
    let bySlope = strength.slope * (curve.slope - prior.slope);
    let byOffset = strength.offset * (curve.offset - prior.offset);
    let [slopeCurvature, offsetCurvature, mixed] = [strength.slope, strength.offset, 0];
    for (let at = 0; at < scores.length; at++) {
      const probability = computeLabelProbability(scores[at], curve);
      const error = getWeight(at) * (probability - truths[at]);
      const spread = getWeight(at) * probability * (1 - probability);
      bySlope += error * scores[at];
      byOffset += error;
      slopeCurvature += spread * scores[at] ** 2;
      offsetCurvature += spread;
      mixed += spread * scores[at];
    }
    const determinant = slopeCurvature * offsetCurvature - mixed * mixed;
    const slopeStep = (offsetCurvature * bySlope - mixed * byOffset) / determinant;
    const offsetStep = (slopeCurvature * byOffset - mixed * bySlope) / determinant;
    const length = Math.hypot(slopeStep, offsetStep);
    const damping = Math.min(1, 2 / length);
    curve = {
      ...curve,
      slope: curve.slope - damping * slopeStep,
      offset: curve.offset - damping * offsetStep,
    };
    if (length < 1e-3) break;
  }
  return curve;
}

/**
 * With calibrated probabilities, F1 is highest at a threshold of half that F1 (Lipton, Elkan and
 * Naryanaswamy 2014). That is much more stable than the best threshold on the sample.
 */
function tuneThreshold(
  curve: Curve,
  scores: Float64Array,
  truths: Float64Array,
  margin: number,
): Curve {
  const probabilities = scores.map((score) => computeLabelProbability(score, curve));
  let best = 0;
  for (let threshold = 0.05; threshold < 0.51; threshold += 0.05) {
    let [hits, attempts] = [0, 0];
    for (let at = 0; at < truths.length; at++) {
      const predicted = probabilities[at] >= threshold ? 1 : 0;
      hits += predicted * truths[at];
      attempts += predicted + truths[at];
    }
    // Pseudo-counts of two rows at F1 = 0.5 keep the threshold of a rare label away from 0.
    best = Math.max(best, (2 * hits + 2) / (attempts + 4));
  }
  return { ...curve, threshold: Math.min(0.5, best / 2 + margin) };
}

export function calibrateLabels(
  { scores, targets, weights }: LeaveOneOutScores,
  labels: readonly string[],
  balance: boolean,
  thresholdMargin = THRESHOLD_MARGIN,
): LabelCalibration {
  const calibrate = (labelScores: Float64Array, truths: Float64Array, prior: Curve): Curve => {
    const fitted = fitCurve(labelScores, truths, (at) => weights?.[at % scores.rows] ?? 1, prior);
    // A slope below 1 means too few positive rows: the prior keeps the label responsive to later rows.
    const curve = fitted.slope >= 1 ? fitted : prior;
    return balance ? tuneThreshold(curve, labelScores, truths, thresholdMargin) : curve;
  };
  const [byLabel, truths] = [transpose(scores), transpose(targets)];
  const pooled = calibrate(byLabel.data, truths.data, PRIOR_CURVE);
  return {
    multiLabel: true,
    curves: labels.map((label, k) => ({
      ...calibrate(rowOf(byLabel, k), rowOf(truths, k), pooled),
      label,
    })),
    pooled,
    neverEmpty: Array.from({ length: targets.rows }, (_, i) => rowOf(targets, i)).every((row) =>
      row.includes(1),
    ),
  };
}
