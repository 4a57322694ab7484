// The forms in which callers pass reports, chunked reading, and id normalization.
import { FewlabelError } from '@fewlabel/core';
import { getDisplayText, tableFromRecords, type Table, type TableRow } from '@fewlabel/table-io';
import { messages } from '../messages/index.js';
import { copyString } from './memoize.js';

/** A table from `openTable`, or one object per report. */
export type Reports = Table | readonly Readonly<Record<string, unknown>>[];

const CHUNK_ROWS = 2048;
const CHUNK_CELLS = 1_000_000;

export function toTable(reports: Reports): Table {
  if (Array.isArray(reports)) return tableFromRecords(reports);
  if (typeof (reports as Table | undefined)?.batches === 'function') return reports as Table;
  throw new FewlabelError('INVALID_DATA', messages.invalidReports());
}

/** Whether each row names its fields (objects or JSONL), so that an empty column may be absent. */
export function isRecordTable({ file }: Table): boolean {
  return file === undefined || /\.(?:jsonl|ndjson)$/i.test(file);
}

/** Yields the rows in chunks whose size depends only on the column count, not on the file format. */
export async function* readChunks(table: Table): AsyncGenerator<TableRow[]> {
  const size = Math.min(CHUNK_ROWS, Math.ceil(CHUNK_CELLS / table.columns.length));
  let rows: TableRow[] = [];
  for await (const batch of table.batches()) {
    for (const row of batch) {
      if (rows.push(row) < size) continue;
      yield rows;
      rows = [];
    }
  }
  if (rows.length > 0) yield rows;
}

/** At most `count` evenly spaced items. */
export function sampleEvenly<Item>(items: readonly Item[], count: number): Item[] {
  const step = Math.ceil(items.length / count);
  return items.filter((_, i) => i % step === 0);
}

/** Drops the ".0" that data frames add to integers in a column with missing values. */
export function stripZeroFraction(text: string): string {
  return text.replace(/^(-?\d+)[.,]0$/, '$1');
}

/** An id as it is compared: case-sensitive, and without the leading zeros that spreadsheets drop. */
export function normalizeId(cell: string): string {
  return copyString(stripZeroFraction(cell.normalize('NFKC').trim()).replace(/^0+(?=\d+$)/, ''));
}

/** A row's id. An XLSX number format that adds text, as in `SR-0042`, is part of it, since a CSV export has that text. */
export function readId(row: TableRow, column: number): string {
  const displayed = getDisplayText(row, column);
  return normalizeId(/[^\d\s.,]/.test(displayed) ? displayed : row.cells[column]);
}
