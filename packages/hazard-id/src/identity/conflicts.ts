// Applies the user's answers to rows that may be edits, and rejects the table if any has no answer.
import { FewlabelError } from '@fewlabel/core';
import { messages } from '../messages/index.js';
import type { RowConflict } from '../messages/learning.js';

export interface ConflictAnswers {
  readonly conflicts?: 'edit' | 'new';
  readonly editedRows?: readonly number[];
  readonly newRows?: readonly number[];
  /** Decides each remaining conflict by `isLikelyEdit`, for calls that cannot ask. */
  readonly infersAnswers?: boolean;
}

/** A row that is not identical to a known report, but may be that report. */
export interface PossibleEdit {
  readonly line: number;
  readonly isLikelyEdit: boolean;
  /** Whether it needs an answer. Otherwise it is an edit, unless `newRows` lists it. */
  readonly isConflict: boolean;
}

const MAX_LISTED_CONFLICTS = 200;

/** Runs of consecutive numbers, as [first, last]. */
function toRanges(sortedLines: readonly number[]): number[][] {
  const ranges: number[][] = [];
  for (const line of sortedLines) {
    const last = ranges.at(-1);
    if (last?.[1] === line - 1) last[1] = line;
    else ranges.push([line, line]);
  }
  return ranges;
}

/** Returns the `candidates` that are edits. Throws `hazard.rowConflicts` if any needs an answer. */
export function selectEdits<Candidate extends PossibleEdit>(
  candidates: readonly Candidate[],
  answers: ConflictAnswers,
  describeConflict: (candidate: Candidate) => RowConflict,
  file?: string,
): Candidate[] {
  const [editedRows, newRows] = [new Set(answers.editedRows), new Set(answers.newRows)];
  const [row] = editedRows.intersection(newRows);
  if (row !== undefined)
    throw new FewlabelError('INVALID_OPTION', messages.contradictoryRow({ row }));
  const isEdit = ({ line, isConflict, isLikelyEdit }: Candidate): boolean | undefined => {
    if (editedRows.has(line) || newRows.has(line)) return editedRows.has(line);
    if (!isConflict) return true;
    if (answers.conflicts) return answers.conflicts === 'edit';
    return answers.infersAnswers ? isLikelyEdit : undefined;
  };
  const unanswered = candidates
    .filter((candidate) => isEdit(candidate) === undefined)
    .sort((a, b) => a.line - b.line);
  if (unanswered.length === 0) return candidates.filter(isEdit);
  const detail = messages.rowConflicts({
    count: unanswered.length,
    conflicts: unanswered.slice(0, MAX_LISTED_CONFLICTS).map(describeConflict),
    ranges: toRanges(unanswered.map(({ line }) => line)).slice(0, MAX_LISTED_CONFLICTS),
  });
  throw new FewlabelError('INVALID_DATA', detail, { file });
}
