// Scores for relation extraction, which exclude the "no relation" labels.
import { FewlabelError } from '@fewlabel/core';
import { messages } from './messages.js';
import { divideOrZero, Scorer, type ClassificationScores } from './scorer.js';

/**
 * Both F1 scores, `precision` and `recall` exclude "no relation". The other fields cover every row.
 */
export interface RelationScores extends ClassificationScores {
  /** The fraction of predicted relations that are correct. */
  readonly precision: number;
  /** The fraction of true relations that were predicted. */
  readonly recall: number;
}

export function checkSameLength(truth: readonly unknown[], predicted: readonly unknown[]): void {
  if (truth.length === predicted.length) return;
  const message = messages.lengthMismatch({
    predictedCount: predicted.length,
    truthCount: truth.length,
  });
  throw new FewlabelError('SHAPE_MISMATCH', message);
}

/**
 * Scores one predicted relation per row. A true relation that is never predicted counts as an
 * error.
 *
 * @param truth - The true label of each row.
 * @param predicted - The predicted label of each row.
 * @param isNoRelation - Selects the labels that mean "no relation", such as `NA` or `0`.
 * @returns Classification scores, with micro-averaged precision and recall.
 * @throws `SHAPE_MISMATCH` if the lengths differ.
 * @example
 * relationScores(['owns', 'NA'], ['owns', 'owns'], (label) => label === 'NA').precision; // 0.5
 */
export function relationScores(
  truth: readonly string[],
  predicted: readonly string[],
  isNoRelation: (label: string) => boolean,
): RelationScores {
  checkSameLength(truth, predicted);
  const scorer = new Scorer();
  truth.forEach((label, row) => scorer.add([label], [predicted[row]]));
  const scores = scorer.scores();
  const relations = scores.labels.filter(({ label }) => !isNoRelation(label));
  const names = new Set(relations.map(({ label }) => label));
  const truthCount = truth.filter((label) => names.has(label)).length;
  const predictedCount = predicted.filter((label) => names.has(label)).length;
  const hits = truth.filter((label, row) => names.has(label) && label === predicted[row]).length;
  const totalF1 = relations.reduce((sum, { f1 }) => sum + f1, 0);
  return {
    ...scores,
    microF1: divideOrZero(2 * hits, truthCount + predictedCount),
    macroF1: divideOrZero(totalF1, relations.length),
    precision: divideOrZero(hits, predictedCount),
    recall: divideOrZero(hits, truthCount),
  };
}
