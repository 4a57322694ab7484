// A session's cross-validated scores, recorded at fixed numbers of learned rows.
import type { ConfidenceInterval } from '@fewlabel/metrics';
import { MIN_SCORED_ROWS, type ModelScores } from '../scores/model-scores.js';

/** The cross-validated scores at one number of learned rows. */
export interface LearningCurvePoint {
  /** The number of rows that the model had learned. */
  readonly rows: number;
  /** The accuracy. */
  readonly accuracy: number;
  /** The macro-F1. */
  readonly macroF1: number;
  /** The 95% confidence interval of the accuracy. */
  readonly interval: ConfidenceInterval;
  /** The accuracy of always predicting the most frequent label. */
  readonly baseline: number;
}

/** The result of `ReviewDesk.getScores`. */
export interface SessionScores {
  /** The cross-validated scores of the reports that arrived labelled and of the random sample of the others. Absent if those are fewer than 10. */
  readonly current?: ModelScores;
  /** The scores as the learned rows grew, ending with the current ones. */
  readonly curve: readonly LearningCurvePoint[];
}

const MIN_STEP = 5;
const GROWTH = 0.2;

/** The next of 10, 15, 20, 25, 30, 36, 43, … They do not depend on the session, so a replay meets the same ones. */
export function findNextCheckpoint(rowCount: number): number {
  let checkpoint = MIN_SCORED_ROWS;
  while (checkpoint <= rowCount) checkpoint += Math.max(MIN_STEP, Math.floor(GROWTH * checkpoint));
  return checkpoint;
}

/** `curve` with a last point at `rows`. Points at as many rows or more, from before an undo, are dropped. */
export function appendPoint(
  curve: readonly LearningCurvePoint[],
  rows: number,
  scores?: ModelScores,
): LearningCurvePoint[] {
  const earlier = curve.filter((point) => point.rows < rows);
  if (!scores) return earlier;
  const { accuracy, macroF1, intervals, baseline } = scores;
  return [
    ...earlier,
    { rows, accuracy, macroF1, interval: intervals.accuracy, baseline: baseline.accuracy },
  ];
}
