// The three rules that detect noisy labels from class probabilities, and relabel them.
import { estimatePosteriors, type Labelling, type Probabilities } from './noise-model.js';

export const RULES = ['posterior', 'paper', 'sent'] as const;
export type Rule = (typeof RULES)[number];

export const DROPPED = -1;
const RELABEL_ABOVE = 0.7;
const PAPER_NOISE_BELOW = 0.02;
const SENT_THRESHOLD_FRACTION = 0.25;

export interface LabelDecision {
  /** The class to train on, or DROPPED. */
  readonly label: number;
  /** The class probabilities that the decision is based on. */
  readonly probabilities: ArrayLike<number>;
  /** The soft target to train on, if it is not `probabilities`. Its sum is the row's weight, from 0 to 1. */
  readonly target?: ArrayLike<number>;
}

export function findArgmax(probabilities: ArrayLike<number>): number {
  let best = 0;
  for (let k = 1; k < probabilities.length; k++)
    if (probabilities[k] > probabilities[best]) best = k;
  return best;
}

/** For each class, the probability of its label below which a row is noise. */
function computeNoiseThresholds(
  rule: Rule,
  probabilities: Probabilities,
  labels: readonly number[],
): Float64Array {
  const thresholds = new Float64Array(probabilities[0].length);
  if (rule !== 'sent') return thresholds.fill(rule === 'paper' ? PAPER_NOISE_BELOW : 0.5);
  labels.forEach(
    (label, row) =>
      (thresholds[label] = Math.max(
        thresholds[label],
        SENT_THRESHOLD_FRACTION * probabilities[row][label],
      )),
  );
  return thresholds;
}

/** Filters and relabels. Under `sent`, noise with no clear label becomes `noRelation`, if there is one. */
export function applyRule(
  rule: Rule,
  predicted: Probabilities,
  labelling: Labelling,
  noRelation = DROPPED,
): LabelDecision[] {
  const { labels, trusted } = labelling;
  const all = rule === 'posterior' ? estimatePosteriors(predicted, labelling) : predicted;
  const thresholds = computeNoiseThresholds(rule, all, labels);
  return labels.map((originalLabel, row) => {
    const probabilities = all[row];
    if (
      trusted[row] ||
      originalLabel === DROPPED ||
      probabilities[originalLabel] >= thresholds[originalLabel]
    )
      return { label: originalLabel, probabilities };
    const best = findArgmax(probabilities);
    const fallback = rule === 'sent' ? noRelation : DROPPED;
    return { label: probabilities[best] > RELABEL_ABOVE ? best : fallback, probabilities };
  });
}
