// The public form of the denoiser's decision on each label.
import { DROPPED, findArgmax, type LabelDecision } from './rules.js';

/** The denoiser's result for one row. */
export interface Verdict {
  /** What happens to the row's label. */
  readonly verdict: 'kept' | 'relabelled' | 'dropped';
  /** The row's original label. */
  readonly given: string;
  /** The new label of a relabelled row, and otherwise the original one. */
  readonly label: string;
  /** The most probable label, whatever the verdict. */
  readonly suggested: string;
  /** The probability that the original label is correct. Review the lowest first. */
  readonly score: number;
}

/** The number of rows with each verdict. */
export interface VerdictCounts {
  /** Rows whose label was accepted. */
  kept: number;
  /** Rows that were given another label. */
  relabelled: number;
  /** Rows that were removed. */
  dropped: number;
}

export function toVerdict(
  { label, probabilities }: LabelDecision,
  originalLabel: number,
  classes: readonly string[],
): Verdict {
  const change = label === DROPPED ? 'dropped' : 'relabelled';
  return {
    verdict: label === originalLabel ? 'kept' : change,
    given: classes[originalLabel],
    label: classes[label === DROPPED ? originalLabel : label],
    suggested: classes[findArgmax(probabilities)],
    score: probabilities[originalLabel],
  };
}

/**
 * Counts the rows with each verdict.
 *
 * @param verdicts - The results of a denoising call.
 * @returns The counts.
 * @example
 * countVerdicts([{ verdict: 'kept' }]); // { kept: 1, relabelled: 0, dropped: 0 }
 */
export function countVerdicts(verdicts: readonly Pick<Verdict, 'verdict'>[]): VerdictCounts {
  const counts = { kept: 0, relabelled: 0, dropped: 0 };
  for (const { verdict } of verdicts) counts[verdict]++;
  return counts;
}
