// Converts scores to probabilities and predicted labels.
import { rowOf, type Matrix } from '@fewlabel/linalg-core';
import { computeClassProbabilities, normalizeSum, type ClassCalibration } from './softmax.js';
import { computeLabelProbability, type Curve, type LabelCalibration } from './platt-scaling.js';

export type Calibration = ClassCalibration | LabelCalibration;

/** A label with its calibrated probability. */
export interface RankedLabel {
  /** The label. */
  readonly label: string;
  /** The probability, from 0 to 1. */
  readonly probability: number;
}

/** The prediction for one row. */
export interface Classification {
  /** The most probable class, or every label whose probability reaches its threshold. */
  readonly labels: string[];
  /** Every label: the predicted ones and then the rest, each in descending order of probability. */
  readonly ranking: RankedLabel[];
}

function compareProbabilities(a: RankedLabel, b: RankedLabel): number {
  return b.probability - a.probability;
}

export function selectCurves(
  labels: readonly string[],
  { curves, pooled }: LabelCalibration,
): Curve[] {
  const byLabel = new Map(curves.map((curve) => [curve.label, curve]));
  return labels.map((label) => byLabel.get(label) ?? pooled);
}

export function decideLabels(
  scores: Matrix,
  labels: readonly string[],
  counts: readonly number[],
  calibration: Calibration,
): Classification[] {
  const decisions: Classification[] = [];
  const classPriors = normalizeSum(counts);
  const curves = calibration.multiLabel ? selectCurves(labels, calibration) : [];
  for (let i = 0; i < scores.rows; i++) {
    const row = rowOf(scores, i);
    const probabilities = calibration.multiLabel
      ? curves.map((curve, k) => computeLabelProbability(row[k], curve))
      : computeClassProbabilities(row, classPriors, calibration);
    const chosen: RankedLabel[] = [];
    const others: RankedLabel[] = [];
    probabilities.forEach((probability, k) => {
      const passes = calibration.multiLabel && probability >= curves[k].threshold;
      (passes ? chosen : others).push({ label: labels[k], probability });
    });
    const ranking = chosen.sort(compareProbabilities).concat(others.sort(compareProbabilities));
    const count = Math.max(
      chosen.length,
      !calibration.multiLabel || calibration.neverEmpty ? 1 : 0,
    );
    decisions.push({ labels: ranking.slice(0, count).map(({ label }) => label), ranking });
  }
  return decisions;
}
