// Scores for predicted relations.
import {
  isSemEvalLabel,
  relationScores,
  semEvalScore,
  type ConfidenceInterval,
  type RelationScores,
} from '@fewlabel/metrics';
import { estimateF1 } from './f1-interval.js';

/** Scores, as fractions. Both F1 scores, precision and recall exclude "no relation"; accuracy does not. */
export interface RelationEvaluation extends RelationScores {
  /** The 95% confidence interval of `microF1`. Absent from the report of a model saved by version 0.1. */
  readonly interval?: ConfidenceInterval;
  /** The official macro-F1 of SemEval-2010 Task 8, if the labels are that task's. */
  readonly officialF1?: number;
}

export function scorePredictions(
  truth: readonly string[],
  predicted: readonly string[],
  isNoRelation: (label: string) => boolean,
): RelationEvaluation {
  const toRelations = (label: string): string[] => (isNoRelation(label) ? [] : [label]);
  const { interval } = estimateF1(
    truth.map((label, row) => ({
      expected: toRelations(label),
      predicted: toRelations(predicted[row]),
    })),
  );
  const scores = { ...relationScores(truth, predicted, isNoRelation), interval };
  const isSemEval =
    truth.some((label) => !isNoRelation(label)) &&
    scores.labels.every(({ label }) => isSemEvalLabel(label));
  return isSemEval ? { ...scores, officialF1: semEvalScore(truth, predicted) } : scores;
}
