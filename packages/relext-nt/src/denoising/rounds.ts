// The denoising loop: each round trains a classifier, filters the labels and relabels.
import type { Message } from '@fewlabel/core';
import { messages } from '../messages.js';
import type { Target } from '../classifier/loss.js';
import type { Labelling, Probabilities } from './noise-model.js';
import { applyRule, DROPPED, type Rule, type LabelDecision } from './rules.js';

/** Trains a fresh classifier on the rows that have a target, and scores every row. */
export type RoundScorer = (
  targets: readonly (Target | undefined)[],
  stage: Message,
) => Promise<Probabilities>;

export interface RoundSettings {
  readonly rule: Rule;
  readonly rounds: number;
  readonly noRelation?: number;
  /** With false, the first round minimizes cross-entropy. */
  readonly negativeTraining?: boolean;
  /** For each row, its label, followed by the other relations that its pair has in that sentence. */
  readonly labelSets?: readonly (readonly number[])[];
}

/** Complementary labels for each untrusted row. */
const NEGATIVES: Readonly<Record<Rule, number>> = { posterior: 10, paper: 1, sent: 10 };

/** Removes the probability of a pair's other relations, which are no evidence against this row's relation. */
function excludeOtherRelations(
  probabilities: ArrayLike<number>,
  [, ...otherLabels]: readonly number[] = [],
): ArrayLike<number> {
  if (otherLabels.length === 0) return probabilities;
  const remaining = Array.from(probabilities, (p, k) => (otherLabels.includes(k) ? 0 : p));
  const total = remaining.reduce((sum, p) => sum + p, Number.MIN_VALUE);
  return remaining.map((p) => p / total);
}

export async function runRounds(
  original: Labelling,
  score: RoundScorer,
  { rule, rounds, noRelation, negativeTraining = true, labelSets }: RoundSettings,
): Promise<LabelDecision[]> {
  const createTarget = (label: number, row: number): Target | undefined =>
    label === DROPPED
      ? undefined
      : { label, negatives: original.trusted[row] || !negativeTraining ? 0 : NEGATIVES[rule] };
  let decisions: LabelDecision[] = [];
  let [labels, targets] = [original.labels, original.labels.map(createTarget)];
  for (let round = 1; round <= rounds; round++) {
    const predicted = await score(targets, messages.denoising({ round, roundCount: rounds }));
    // The paper's relabelling is cumulative. The other rules start from the original labels in every round.
    decisions = applyRule(
      rule,
      rule === 'posterior'
        ? predicted.map((row, index) => excludeOtherRelations(row, labelSets?.[index]))
        : predicted,
      rule === 'paper' ? { ...original, labels } : original,
      noRelation,
    );
    labels = decisions.map(({ label }) => label);
    targets =
      rule === 'posterior'
        ? decisions.map(({ probabilities }) => ({ probabilities }))
        : labels.map(createTarget);
  }
  return decisions;
}
