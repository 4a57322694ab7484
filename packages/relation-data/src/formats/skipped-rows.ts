// Decides whether a file has too many invalid rows, and reports the skipped ones.
import { FewlabelError, type Message } from '@fewlabel/core';
import { messages } from '../messages/index.js';

/** A row, or one relation of a document, that was skipped because it is invalid. */
export interface SkippedRow {
  /** The file's path. */
  readonly file: string;
  /** The line or row, or the index in a JSON array, from 1. */
  readonly row: number;
  /** What is invalid, in English, with the file and the row. */
  readonly problem: string;
  /** The same as a coded message. */
  readonly problemDetail: Message;
}

/** While a file is read, its errors are checked each time that their number is a multiple of this. */
export const EARLY_CHECK_INTERVAL = 10_000;

/** The default `maxInvalidRows` is the larger of these, and is less than the number of valid rows. */
const DEFAULT_MAX_INVALID = { count: 5, fraction: 0.1 };
const MAX_DESCRIBED_ROWS = { error: 3, warning: 20 };

export function checkSkippedRows(
  errors: readonly FewlabelError[],
  validCount: number,
  maxInvalidRows: number | undefined,
): void {
  const rowCount = errors.length + validCount;
  const { count, fraction } = DEFAULT_MAX_INVALID;
  const maxCount = maxInvalidRows ?? Math.min(Math.max(count, fraction * rowCount), validCount - 1);
  if (errors.length === 0 || errors.length <= maxCount) return;
  if (errors.length === 1) throw errors[0];
  const reasons = errors.slice(0, MAX_DESCRIBED_ROWS.error).map(({ detail }) => detail);
  const detail = messages.tooManyInvalidRows({ invalidCount: errors.length, rowCount, reasons });
  throw new FewlabelError('INVALID_DATA', detail, { cause: errors[0] });
}

export function toSkippedRow({ location, detail }: FewlabelError): SkippedRow {
  const { file = '', row = 1 } = location;
  return { file, row, problem: detail.text, problemDetail: detail };
}

/** The count, the cause in each of the first rows, and the line of every other row. */
export function describeSkippedRows(rows: readonly SkippedRow[]): Message[] {
  if (rows.length === 0) return [];
  const remainder = Map.groupBy(rows.slice(MAX_DESCRIBED_ROWS.warning), ({ file }) => file);
  return [
    messages.invalidRowsSkipped({ rowCount: rows.length }),
    ...rows
      .slice(0, MAX_DESCRIBED_ROWS.warning)
      .map(({ problemDetail }) => messages.inputSkipped({ reason: problemDetail })),
    ...Array.from(remainder, ([file, fileRows]) =>
      messages.furtherRowsSkipped({ file, rows: [...new Set(fileRows.map(({ row }) => row))] }),
    ),
  ];
}
