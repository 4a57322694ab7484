// The official score of SemEval-2010 Task 8.
import { FewlabelError } from '@fewlabel/core';
import { messages } from './messages.js';
import { checkSameLength } from './relation-scores.js';
import { divideOrZero } from './scorer.js';

const RELATIONS = [
  'cause-effect',
  'component-whole',
  'content-container',
  'entity-destination',
  'entity-origin',
  'instrument-agency',
  'member-collection',
  'message-topic',
  'product-producer',
];

const KEYS = new Set([
  'other',
  ...RELATIONS.flatMap((relation) => [`${relation}(e1,e2)`, `${relation}(e2,e1)`]),
]);

function normalizeSemEvalLabel(label: string): string {
  return label.replace(/\s/g, '').toLowerCase();
}

/**
 * Tests whether a label belongs to SemEval-2010 Task 8, ignoring case and spaces.
 *
 * @param label - The label.
 * @returns True for `Other` and for the nine relations with a direction.
 * @example
 * isSemEvalLabel('Cause-Effect(e2,e1)'); // true
 */
export function isSemEvalLabel(label: string): boolean {
  return KEYS.has(normalizeSemEvalLabel(label));
}

function requireKey(label: string, index: number): string {
  if (isSemEvalLabel(label)) return normalizeSemEvalLabel(label);
  const message = messages.notSemEvalLabel({ label });
  throw new FewlabelError('INVALID_DATA', message, { row: index + 1 });
}

/**
 * Computes the official (9+1)-way macro-F1: the mean over the relations in `truth`, without
 * `Other`. A prediction is correct only with the correct direction.
 *
 * @param truth - The true label of each row.
 * @param predicted - The predicted label of each row, or `undefined` for a skipped row.
 * @returns The score, from 0 to 1.
 * @throws `INVALID_DATA` for a label outside the task; `SHAPE_MISMATCH` if the lengths differ.
 * @example
 * semEvalScore(['Cause-Effect(e1,e2)', 'Cause-Effect(e2,e1)'], ['Cause-Effect(e1,e2)', undefined]); // 2 / 3
 */
export function semEvalScore(
  truth: readonly string[],
  predicted: readonly (string | undefined)[],
): number {
  checkSameLength(truth, predicted);
  const keys = truth.map(requireKey);
  const answers = predicted.map((label, row) =>
    label === undefined ? '' : requireKey(label, row),
  );
  const hits = keys.filter((key, row) => key === answers[row]);
  const countRelation = (labels: string[], relation: string): number =>
    labels.filter((label) => label.startsWith(relation)).length;
  const f1s = RELATIONS.filter((relation) => countRelation(keys, relation) > 0).map(
    (relation) =>
      (2 * countRelation(hits, relation)) /
      (countRelation(keys, relation) + countRelation(answers, relation)),
  );
  const total = f1s.reduce((sum, f1) => sum + f1, 0);
  return divideOrZero(total, f1s.length);
}
