// Probabilities for exclusive classes: a softmax of the scores, fitted to leave-one-out scores.
import { rowOf } from '@fewlabel/linalg-core';
import { countLabels } from '../label-targets.js';
import type { LeaveOneOutScores } from '../training/create-network.js';

export interface ClassCalibration {
  readonly multiLabel: false;
  readonly inverseTemperature: number;
  /** Each class's score is reduced by this factor times the class's prior. */
  readonly priorAdjustment: number;
}

const PRIOR_ADJUSTMENTS = [0, 0.25, 0.5, 0.75];
const MAX_INVERSE_TEMPERATURE = 100;

export function normalizeSum(counts: readonly number[]): number[] {
  const total = counts.reduce((sum, count) => sum + count, 0);
  return counts.map((count) => count / (total || 1));
}

export function computeClassProbabilities(
  scores: Float64Array,
  classPriors: readonly number[],
  { inverseTemperature, priorAdjustment }: ClassCalibration,
): number[] {
  const logits = classPriors.map(
    (prior, k) => inverseTemperature * (scores[k] - priorAdjustment * prior),
  );
  const largest = Math.max(...logits);
  return normalizeSum(logits.map((logit) => Math.exp(logit - largest)));
}

/** Accuracy plus macro-F1, so that rare classes are favored only where accuracy suffers little. */
function computeSelectionScore(
  priorAdjustment: number,
  { scores, targets }: LeaveOneOutScores,
  counts: readonly number[],
): number {
  const classPriors = normalizeSum(counts);
  const [hits, predictions] = [counts.map(() => 0), counts.map(() => 0)];
  for (let i = 0; i < scores.rows; i++) {
    const adjusted = classPriors.map(
      (prior, k) => scores.data[i * scores.columns + k] - priorAdjustment * prior,
    );
    const chosen = adjusted.indexOf(Math.max(...adjusted));
    predictions[chosen]++;
    hits[chosen] += targets.data[i * scores.columns + chosen];
  }
  return hits.reduce(
    (score, hit, k) =>
      score + hit / scores.rows + (2 * hit) / (counts[k] + predictions[k] || 1) / counts.length,
    0,
  );
}

/** Golden-section search, to about a thousandth of the interval. */
function findMinimum(cost: (x: number) => number, low: number, high: number): number {
  const ratio = (Math.sqrt(5) - 1) / 2;
  let [inner, innerCost] = [low + ratio * (high - low), cost(low + ratio * (high - low))];
  for (let step = 0; step < 14; step++) {
    const other = low + high - inner;
    const otherCost = cost(other);
    const worse = otherCost < innerCost ? inner : other;
    if (otherCost < innerCost) [inner, innerCost] = [other, otherCost];
    if (worse < inner) low = worse;
    else high = worse;
  }
  return inner;
}

export function calibrateClasses(
  validation: LeaveOneOutScores,
  balance: boolean,
): ClassCalibration {
  const { scores, targets, weights } = validation;
  const counts = countLabels(targets);
  const classPriors = normalizeSum(counts);
  const selectionScores = balance
    ? PRIOR_ADJUSTMENTS.map((priorAdjustment) =>
        computeSelectionScore(priorAdjustment, validation, counts),
      )
    : [0];
  const priorAdjustment = PRIOR_ADJUSTMENTS[selectionScores.indexOf(Math.max(...selectionScores))];
  // The prior mean of log(inverseTemperature), for scores fitted to 0/1 targets. It dominates with few rows.
  const expected = Math.log(2 * Math.log(Math.max(2, counts.length)) + 2);
  const cost = (logInverseTemperature: number): number => {
    const calibration = {
      multiLabel: false,
      inverseTemperature: Math.exp(logInverseTemperature),
      priorAdjustment,
    } as const;
    let total = 2 * (logInverseTemperature - expected) ** 2;
    for (let i = 0; i < scores.rows; i++) {
      const truth = rowOf(targets, i).indexOf(1);
      if (counts[truth] < 2) continue; // leave-one-out has no training row of this class
      total -=
        (weights?.[i] ?? 1) *
        Math.log(
          computeClassProbabilities(rowOf(scores, i), classPriors, calibration)[truth] + 1e-9,
        );
    }
    return total;
  };
  return {
    multiLabel: false,
    inverseTemperature: Math.exp(findMinimum(cost, 0, Math.log(MAX_INVERSE_TEMPERATURE))),
    priorAdjustment,
  };
}
