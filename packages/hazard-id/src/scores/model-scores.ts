// The scores of held-out predictions: with intervals, the majority baseline, parents and coverage by precision.
import { findPrecisionThreshold, ScoreEstimator, type EstimatedScores } from '@fewlabel/metrics';
import type { RowClassification } from '../classifiers/row-classifier.js';
import type { HeldOutOutcomes, Schema } from '../pipeline.js';
import { computeConfidence } from '../prediction/predict-rows.js';
import { createLabelMapper } from '../taxonomy/categories.js';

/** How many rows `minPrecision` accepts. */
export interface Coverage {
  /** The required precision. */
  readonly minPrecision: number;
  /** The confidence from which a row is accepted. Absent if the held-out rows support none. */
  readonly threshold?: number;
  /** The fraction of the scored rows that is accepted. */
  readonly coverage: number;
  /** The fraction of the accepted rows that is correct. Absent if none is accepted. */
  readonly precision?: number;
}

/** A model's scores on rows that it had not learned. */
export interface ModelScores extends EstimatedScores {
  /** The rows that could be accepted unread at a precision of 0.8, 0.9, 0.95 and 0.99. */
  readonly coverage: readonly Coverage[];
  /** The scores with each category replaced by its parent, if the taxonomy has parents. */
  readonly parents?: EstimatedScores;
}

/** A prediction, reduced to what scoring needs. */
export interface ScoredRow {
  readonly truth: readonly string[];
  readonly predicted: readonly string[];
  /** 0 for a row that can never be accepted. */
  readonly confidence: number;
}

export const MIN_SCORED_ROWS = 10;
const PRECISION_LEVELS = [0.8, 0.9, 0.95, 0.99];

/** The confidence that is compared with a threshold: 0 for a row that resembles no category. */
export function computeAcceptanceScore(prediction: RowClassification): number {
  return prediction.isUnfamiliar ? 0 : computeConfidence(prediction);
}

export function createScoredRow(
  truth: readonly string[],
  prediction: RowClassification,
): ScoredRow {
  return { truth, predicted: prediction.labels, confidence: computeAcceptanceScore(prediction) };
}

function isCorrect({ truth, predicted }: ScoredRow): boolean {
  return truth.length === predicted.length && truth.every((label) => predicted.includes(label));
}

export function collectOutcomes(rows: readonly ScoredRow[]): HeldOutOutcomes {
  const acceptable = rows.filter(({ confidence }) => confidence > 0);
  return {
    confidences: Float64Array.from(acceptable, ({ confidence }) => confidence),
    correct: Uint8Array.from(acceptable, (row) => Number(isCorrect(row))),
  };
}

function computeCoverage(
  rows: readonly ScoredRow[],
  outcomes: HeldOutOutcomes,
  minPrecision: number,
): Coverage {
  const threshold = findPrecisionThreshold(outcomes, minPrecision);
  const accepted = rows.filter(({ confidence }) => confidence >= (threshold ?? Infinity));
  return {
    minPrecision,
    ...(threshold !== undefined && { threshold }),
    coverage: accepted.length / rows.length,
    ...(accepted.length > 0 && { precision: accepted.filter(isCorrect).length / accepted.length }),
  };
}

function estimateScores(
  rows: readonly ScoredRow[],
  mapLabels = (labels: readonly string[]): readonly string[] => labels,
): EstimatedScores {
  const estimator = new ScoreEstimator();
  for (const { truth, predicted } of rows) estimator.add(mapLabels(truth), mapLabels(predicted));
  return estimator.estimate();
}

/** The thresholds come from `outcomes`, and their coverage and precision are measured on `rows`. */
export function computeModelScores(
  rows: readonly ScoredRow[],
  { parents = [] }: Schema,
  outcomes = collectOutcomes(rows),
): ModelScores {
  return {
    ...estimateScores(rows),
    coverage: PRECISION_LEVELS.map((minPrecision) => computeCoverage(rows, outcomes, minPrecision)),
    ...(parents.length > 0 && { parents: estimateScores(rows, createLabelMapper(parents)) }),
  };
}
