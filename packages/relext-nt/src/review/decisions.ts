// A reviewer's decisions on the denoiser's verdicts.
import { labelKey } from '@fewlabel/relation-data';
import type { JudgedExample } from './result-rows.js';

/** For a row's index, the label that it should have, or `null` to drop it. */
export type Decisions = ReadonlyMap<number, string | null>;

/**
 * Lists the rows to review.
 *
 * @param rows - The results of `withVerdict`.
 * @returns The indices of the relabelled and dropped rows, in order of increasing `score`.
 * @example
 * const [worst] = flaggedRows(rows);
 */
export function flaggedRows(rows: readonly JudgedExample[]): number[] {
  return [...rows.keys()]
    .filter((row) => rows[row].verdict !== 'kept')
    .sort((a, b) => rows[a].score - rows[b].score);
}

/**
 * Applies a review. Train on the result with the option `reviewed: true`.
 *
 * @param rows - The results of `withVerdict`.
 * @param decisions - The reviewer's decisions, which override the verdicts.
 * @returns The rows that are not dropped, in order.
 * @example
 * const distant = cleanedRows(rows, new Map([[3, 'acquired'], [8, null]]));
 */
export function cleanedRows(rows: readonly JudgedExample[], decisions: Decisions): JudgedExample[] {
  return rows.flatMap((row, index): JudgedExample[] => {
    const relation = decisions.get(index);
    if (relation === undefined) return row.verdict === 'dropped' ? [] : [row];
    if (relation === null) return [];
    const verdict = labelKey(relation) === labelKey(row.given) ? 'kept' : 'relabelled';
    return [{ ...row, relation, verdict }];
  });
}
