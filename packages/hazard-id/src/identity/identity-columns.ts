// Finds the id, date and context columns of a table, also under new names, and hashes their cells.
import {
  normalizeName,
  parseDate,
  parseNumber,
  parseNumericDate,
  tryFindColumn,
  type Table,
  type TableRow,
} from '@fewlabel/table-io';
import { detectIdColumn, inferColumnKind } from '../columns/column-kinds.js';
import { inferDateColumn, parsePeriod } from '../columns/dates.js';
import { findPredictionColumns, findUserColumns } from '../columns/output-columns.js';
import { readId } from '../columns/reports.js';
import { hashIdentityText, type KnownRows, type RowIdentity } from './known-rows.js';

/** The columns of the first table that a model read, which later tables are compared with. */
export interface ReferenceColumns {
  readonly names: readonly string[];
  /** The column of report dates. */
  readonly date?: string;
  /** Columns that are neither inputs, label nor date. They distinguish reports with equal inputs. */
  readonly context: readonly string[];
}

export type KnownIds = Pick<KnownRows<RowIdentity>, 'findById' | 'exampleId' | 'rows'>;

const MAX_CONTEXT_COLUMNS = 8;
const MAX_PARSED_LENGTH = 40;

/** The indices of the user's columns, without those that predict or an export added. */
function listUserColumns({ columns }: Table): number[] {
  const predictionColumns = findPredictionColumns(columns);
  return findUserColumns(columns).filter((index) => !predictionColumns.includes(columns[index]));
}

/** `usedColumns` are the indices of the inputs and the label. */
export function inferReferenceColumns(
  table: Table,
  rows: readonly TableRow[],
  usedColumns: readonly (number | undefined)[],
): ReferenceColumns {
  const candidates = listUserColumns(table);
  const inferred = inferDateColumn(table, rows, candidates);
  // Further date columns are excluded: an export date or a modification time changes by itself.
  const context = candidates
    .values()
    .filter((index) => !usedColumns.includes(index) && !inferDateColumn(table, rows, [index]))
    .take(MAX_CONTEXT_COLUMNS)
    .toArray();
  return {
    names: table.columns,
    date: inferred && !inferred.isConstant ? table.columns[inferred.index] : undefined,
    context: context.map((index) => table.columns[index]),
  };
}

/** The user's columns that have none of the `earlierNames`. */
export function listNewColumns(table: Table, earlierNames: readonly string[]): number[] {
  const earlier = new Set(earlierNames.map((name) => tryFindColumn(table, name)));
  return listUserColumns(table).filter((index) => !earlier.has(index));
}

/** Among `candidates`, the column whose values have the format of the known ids and match most of them. */
export function findRenamedIdColumn(
  table: Table,
  rows: readonly TableRow[],
  candidates: readonly number[],
  knownIds: readonly KnownIds[],
): number | undefined {
  const toPattern = (id = ''): string => id.replace(/\d+/g, '0');
  const patterns = knownIds.map(({ exampleId }) => toPattern(exampleId));
  const knownCount = Math.max(...knownIds.map((known) => known.rows.size));
  const scored = candidates.flatMap((index) => {
    const ids = rows.map((row) => readId(row, index)).filter((id) => id !== '');
    const distinct = [...new Set(ids)];
    if (distinct.length < 0.9 * ids.length || ids.length < rows.length / 2) return [];
    const matchCount = distinct.filter((id) =>
      knownIds.some((known) => known.findById(id).length > 0),
    ).length;
    const name = table.columns[index];
    const isId =
      detectIdColumn(name, inferColumnKind(name, ids) ?? 'text', ids, rows.length) === 'certain';
    const hasPattern = distinct.every((id) => patterns.includes(toPattern(id)));
    // A few small integers match known ids by chance.
    const isNumeric = distinct.every((id) => toPattern(id) === '0');
    const minMatchCount = Math.max(isNumeric ? 3 : 1, Math.min(distinct.length, knownCount) / 2);
    const isRenamed = matchCount >= minMatchCount || (hasPattern && (isId || !isNumeric));
    return isRenamed ? [{ index, matchCount }] : [];
  });
  return scored.sort((a, b) => b.matchCount - a.matchCount).at(0)?.index;
}

/** The same text for either order of day and month, with or without seconds. */
function formatTimeKey(time: number): string {
  const date = new Date(time);
  const monthAndDay = [date.getUTCMonth() + 1, date.getUTCDate()].sort((a, b) => a - b);
  return String([date.getUTCFullYear(), monthAndDay, date.getUTCHours(), date.getUTCMinutes()]);
}

/** The hash of a date in any format, or 0 if `cell` is not a date. */
export function hashDateCell(cell: string): number {
  const time =
    parseDate(cell, 'dmy') ??
    parseDate(cell, 'mdy') ??
    parsePeriod(cell)?.time ??
    parseNumericDate(cell);
  return time === undefined ? 0 : hashIdentityText(formatTimeKey(time));
}

/** The hash of a cell, whatever a spreadsheet changes on saving: case, spaces, or the format of a number. */
export function hashContextCell(cell: string): number {
  const number =
    cell.length > MAX_PARSED_LENGTH
      ? undefined
      : (parseNumber(cell, '.') ?? parseNumber(cell, ','));
  return hashIdentityText(String(number ?? normalizeName(cell)));
}
