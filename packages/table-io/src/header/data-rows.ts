// Distinguishes data rows from a units row, totals rows and the end of a Markdown code fence.
import { isNonEmpty, isValue } from './detect-header.js';
import { isMissing } from '../values/numbers.js';
import type { TableRow } from '../table.js';

const TOTAL_LABEL = /^\s*(?:(?:grand |sub-?)?totals?|sum|[合总總小共] *[计計])\s*[:：]?\s*$/i;
const UNIT = /^(?:[([（].{1,15}[)\]）]|[^\s\d]{1,6}[23]?)$/;
const NO_UNIT = /^[\s–—-]*$/;
const FENCE = '```';
/** The minimum number of rows from which a column's type is inferred. */
const MIN_COMPARED_ROWS = 3;

function getNonEmptyCells(rows: readonly TableRow[], column: number): string[] {
  return rows.map(({ cells }) => cells[column] ?? '').filter(isNonEmpty);
}

function isValueColumn(rows: readonly TableRow[], column: number): boolean {
  const cells = getNonEmptyCells(rows, column).filter((cell) => !isMissing(cell));
  return cells.length >= MIN_COMPARED_ROWS && cells.filter(isValue).length >= 0.9 * cells.length;
}

/** Whether the row has units above numeric or date columns, and no other content. */
function isUnitsRow({ cells }: TableRow, below: readonly TableRow[]): boolean {
  const units = [...cells.keys()].filter((at) => !NO_UNIT.test(cells[at]));
  return (
    cells.length > 1 &&
    units.length > 0 &&
    units.every(
      (at) => UNIT.test(cells[at].trim()) && !isMissing(cells[at]) && isValueColumn(below, at),
    )
  );
}

/** Whether the row is a word such as "Total" followed only by numbers. */
function looksLikeTotal({ cells }: TableRow): boolean {
  const first = cells.findIndex(isNonEmpty);
  if (!TOTAL_LABEL.test(cells[first])) return false;
  const rest = cells.slice(first + 1).filter(isNonEmpty);
  return rest.length > 0 && rest.every(isValue);
}

/**
 * "Total" can be a category (total damage), so a totals row must also be in a numeric column or be
 * missing a cell that all `others` have.
 */
function differsFromData({ cells }: TableRow, others: readonly TableRow[]): boolean {
  const first = cells.findIndex(isNonEmpty);
  if (others.length < MIN_COMPARED_ROWS) return false;
  if (getNonEmptyCells(others, first).some((cell) => TOTAL_LABEL.test(cell))) return false;
  const isMissingRequiredCell = (_: string, at: number): boolean =>
    !isNonEmpty(cells[at] ?? '') && getNonEmptyCells(others, at).length === others.length;
  return isValueColumn(others, first) || others[0].cells.some(isMissingRequiredCell);
}

function isFence({ cells }: TableRow): boolean {
  return cells[0] === FENCE && !cells.slice(1).some(isNonEmpty);
}

/** Creates a predicate for data rows. `sample` has the first non-blank rows below `header`. */
export function createDataRowFilter(
  header: TableRow,
  sample: readonly TableRow[],
): (row: TableRow) => boolean {
  const [first, ...below] = sample;
  const hasUnits = first?.line === header.line + 1 && isUnitsRow(first, below);
  const lastAbove = hasUnits ? first.line : header.line;
  const dataRows = sample.filter(
    (row) => row.line > lastAbove && !isFence(row) && !looksLikeTotal(row),
  );
  return (row) =>
    row.line > lastAbove &&
    row.cells.some(isNonEmpty) &&
    !isFence(row) &&
    !(looksLikeTotal(row) && differsFromData(row, dataRows));
}
