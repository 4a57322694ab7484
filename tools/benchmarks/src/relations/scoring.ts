// One scorer for the relation predictions of fewlabel and of its peers.
import { isSemEvalLabel, relationScores, semEvalScore } from '@fewlabel/metrics';
import { isNoRelation, type RelationExample } from '@fewlabel/relation-data';
import type { RelationModel } from '@fewlabel/relext-nt';
import { checkPredictionCount } from '../data/unseen-rows.js';
import { toPercent, type Row } from '../reporting/values.js';

export function getLabels(examples: readonly RelationExample[]): string[] {
  return examples.map(({ relation = '' }) => relation);
}

export async function predictLabels(
  model: RelationModel,
  examples: readonly RelationExample[],
): Promise<string[]> {
  return (await model.predict(examples)).map(({ relation }) => relation);
}

/** SemEval's official score for its labels; otherwise micro-F1 without "no relation". */
export function computeF1(test: readonly RelationExample[], predicted: readonly string[]): number {
  checkPredictionCount(predicted.length, test.length);
  const truth = getLabels(test);
  return truth.every(isSemEvalLabel)
    ? semEvalScore(truth, predicted)
    : relationScores(truth, predicted, isNoRelation).microF1;
}

export async function scoreModel(
  model: RelationModel,
  test: readonly RelationExample[],
): Promise<number> {
  return computeF1(test, await predictLabels(model, test));
}

export interface RetrievalScores {
  readonly precision: number;
  readonly recall: number;
  readonly f1: number;
}

export function scoreRetrieval<Key>(
  expected: ReadonlySet<Key>,
  found: ReadonlySet<Key>,
): RetrievalScores {
  const hitCount = found.intersection(expected).size;
  return {
    precision: hitCount / (found.size || 1),
    recall: hitCount / (expected.size || 1),
    f1: (2 * hitCount) / (found.size + expected.size || 1),
  };
}

/** Scores `isFlagged` as a detector of `isWrong`, on the rows where `isWrong` is defined. */
export function scoreNoiseDetection(
  isFlagged: readonly boolean[],
  isWrong: readonly (boolean | undefined)[],
): RetrievalScores {
  checkPredictionCount(isFlagged.length, isWrong.length);
  const rows = [...isWrong.keys()].filter((row) => isWrong[row] !== undefined);
  return scoreRetrieval(
    new Set(rows.filter((row) => isWrong[row])),
    new Set(rows.filter((row) => isFlagged[row])),
  );
}

export function toScoreValues({ precision, recall, f1 }: RetrievalScores): Row['values'] {
  return { Precision: toPercent(precision), Recall: toPercent(recall), F1: toPercent(f1) };
}
