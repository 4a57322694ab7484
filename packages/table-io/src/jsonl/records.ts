// Turns plain objects into rows of text.
import { FewlabelError, type ErrorLocation } from '@fewlabel/core';

import { formatDate } from '../values/dates.js';
import { checkLimit } from '../limits.js';
import { messages } from '../messages.js';
import { splitIntoBatches, type Table, type TableRow } from '../table.js';

export type DataRecord = Readonly<Record<string, unknown>>;

function isNested(value: unknown): value is object {
  return typeof value === 'object' && value !== null && !(value instanceof Date);
}

function checkDepth(value: unknown, depth: number, location: ErrorLocation): void {
  if (!isNested(value)) return;
  checkLimit('jsonDepth', depth, location);
  for (const inner of Object.values(value)) checkDepth(inner, depth + 1, location);
}

function formatScalar(value: unknown): string {
  if (typeof value === 'string') return value;
  if (value === null || value === undefined || Number.isNaN(value)) return '';
  return value instanceof Date ? formatDate(+value) : String(value);
}

function formatNested(value: object, location: ErrorLocation): string {
  checkDepth(value, 1, location);
  return JSON.stringify(value, (_, inner) => (typeof inner === 'bigint' ? String(inner) : inner));
}

/** Adds the keys of `record` to `keys`. Throws if `record` is not a plain object. */
export function collectKeys(record: unknown, keys: Set<string>, location: ErrorLocation): void {
  if (!isNested(record) || Array.isArray(record)) {
    const type = record === null ? 'null' : Array.isArray(record) ? 'array' : typeof record;
    throw new FewlabelError('INVALID_DATA', messages.expectedRecord({ type }), location);
  }
  for (const key of Object.keys(record)) keys.add(key);
  checkLimit('columns', keys.size, location);
}

export function convertRecordToRow(
  record: DataRecord,
  { columns, file }: Pick<Table, 'columns' | 'file'>,
  line: number,
): TableRow {
  let lists: Map<number, string[]> | undefined;
  const cells = columns.map((column, index) => {
    const value = Object.hasOwn(record, column) ? record[column] : undefined;
    if (!isNested(value)) return formatScalar(value);
    if (!Array.isArray(value) || value.some(isNested))
      return formatNested(value, { file, row: line, column });
    const items = value.map(formatScalar);
    (lists ??= new Map()).set(index, items);
    return items.join(';');
  });
  return lists
    ? Object.defineProperty({ cells, line }, 'lists', { value: lists })
    : { cells, line };
}

/**
 * Creates a table in memory, with a column for every key and a row for every record.
 *
 * @param records - Plain objects. Their values are converted to text as in JSONL.
 * @returns The table, with its `rows`, which are numbered from 1.
 * @throws `INVALID_DATA` for an element that is not an object; `LIMIT_EXCEEDED`.
 * @example
 * tableFromRecords([{ cost: 12.5, labels: ['fire', 'smoke'] }]).rows[0].cells; // ['12.5', 'fire;smoke']
 */
export function tableFromRecords(
  records: readonly DataRecord[],
): Table & { readonly rows: readonly TableRow[] } {
  const keys = new Set<string>();
  records.forEach((record, index) => collectKeys(record, keys, { row: index + 1 }));
  const columns = [...keys];
  const rows = records.map((record, index) => convertRecordToRow(record, { columns }, index + 1));
  return {
    columns,
    rows,
    decimalMark: '.',
    async *batches() {
      yield* splitIntoBatches(rows);
    },
  };
}
