// Finds the header among a file's first rows, below any titles, export details or group names.
import { countExpected } from './find-column.js';
import { parseDate } from '../values/dates.js';
import { isMissing, parseNumber } from '../values/numbers.js';
import type { OpenOptions, TableRow } from '../table.js';

/** How many non-blank rows may precede the header. */
const MAX_ROWS_ABOVE_HEADER = 50;
const MAX_NAME_LENGTH = 200;

/** Indices into the sampled rows. */
export interface HeaderChoice {
  readonly index: number;
  /** A later row that is just as likely to be the header. */
  readonly alternativeIndex?: number;
}

export function isNonEmpty(cell: string): boolean {
  return cell.trim() !== '';
}

/** Returns the number of cells up to the last non-empty one. */
export function getRowExtent({ cells }: TableRow): number {
  return cells.findLastIndex(isNonEmpty) + 1;
}

export function countDistinct({ cells }: TableRow): number {
  return new Set(cells.filter(isNonEmpty)).size;
}

export function isValue(cell: string): boolean {
  return (
    (parseNumber(cell, '.') ??
      parseNumber(cell, ',') ??
      parseDate(cell, 'dmy') ??
      parseDate(cell, 'mdy')) !== undefined
  );
}

function getFraction<Item>(items: readonly Item[], test: (item: Item) => boolean): number {
  return items.length === 0 ? 1 : items.filter(test).length / items.length;
}

/** Returns the fraction of a row's non-empty cells that could be column names. */
export function getNameFraction({ cells }: TableRow): number {
  return getFraction(
    cells.filter(isNonEmpty),
    (cell) => cell.length <= MAX_NAME_LENGTH && !isValue(cell),
  );
}

/** Whether a cell of `row` is above a column in which 90% of the cells are numbers or dates. */
function isAboveValueColumn(row: TableRow, below: readonly TableRow[]): boolean {
  return row.cells.some((name, column) => {
    if (isMissing(name)) return false;
    const values = below.map(({ cells }) => cells[column] ?? '').filter((cell) => !isMissing(cell));
    return values.length > 0 && getFraction(values, isValue) >= 0.9;
  });
}

function followsBlankRow(rows: readonly TableRow[], index: number): boolean {
  return rows[index].line > rows[index - 1].line + 1;
}

/**
 * Whether two adjacent rows form one header. `lower` must have a name where `upper` has none, and
 * either the reverse is also true (merged cells) or a blank row follows (ASRS exports).
 */
function isTwoRowHeader(upper: TableRow, lower: TableRow, next?: TableRow): boolean {
  const fillsGap = (row: TableRow, other: TableRow): boolean =>
    row.cells.some((cell, at) => isNonEmpty(cell) && other.cells[at]?.trim() === '');
  if (lower.line !== upper.line + 1 || !fillsGap(lower, upper)) return false;
  return fillsGap(upper, lower) || (next !== undefined && next.line > lower.line + 1);
}

/**
 * Decides whether `rows[index]` is a header, given at most `above` distinct cells in earlier rows.
 */
function classifyTableStart(
  rows: readonly TableRow[],
  index: number,
  above: number,
): 'yes' | 'maybe' | 'no' {
  const row = rows[index];
  const below = rows.slice(index + 1);
  const width = countDistinct(row);
  const names = getNameFraction(row);
  if (getFraction(below, (other) => getRowExtent(other) > above) < 0.5) return 'no';
  if (names === 1 && isAboveValueColumn(row, below)) return 'yes';
  const isSplitSentence = row.cells.slice(1).some((cell) => /^ \S/.test(cell));
  if (isSplitSentence || names < (above === 1 ? 0.5 : 1)) return 'no';
  if (followsBlankRow(rows, index) && width >= 1.5 * above) return 'yes';
  const isEven = getFraction(below, ({ cells }) => cells.length === row.cells.length) >= 0.9;
  if (names < 1 || below.length === 0 || !isEven || width < 2 * above) return 'no';
  return above === 1 && width > 2 ? 'yes' : 'maybe';
}

function chooseByShape(rows: readonly TableRow[]): HeaderChoice {
  let choice: HeaderChoice = { index: 0 };
  let above = countDistinct(rows[0]);
  for (let index = 1; index < Math.min(rows.length, MAX_ROWS_ABOVE_HEADER + 1); index++) {
    const width = countDistinct(rows[index]);
    if (width <= above && !isTwoRowHeader(rows[choice.index], rows[index], rows[index + 1]))
      continue;
    const verdict = classifyTableStart(rows, index, above);
    if (verdict === 'yes') choice = { index };
    else if (verdict === 'maybe') choice = { ...choice, alternativeIndex: index };
    above = Math.max(above, width);
  }
  return choice;
}

/** Picks the header among non-blank rows. The index is -1 when there is none. */
export function chooseHeader(
  rows: readonly TableRow[],
  { headerRow, expectColumns = [] }: OpenOptions,
): HeaderChoice {
  if (headerRow !== undefined) return { index: rows.findIndex(({ line }) => line === headerRow) };
  if (rows.length === 0) return { index: -1 };
  let choice = chooseByShape(rows);
  // In a header of two rows, a name may be in either row.
  const countMatchesAt = (index: number): number => {
    const [upper, lower, next] = [rows[index - 1], rows[index], rows[index + 1]];
    const isPair = index > 0 && isTwoRowHeader(upper, lower, next);
    return countExpected(isPair ? [...upper.cells, ...lower.cells] : lower.cells, expectColumns);
  };
  let maxMatchCount = countMatchesAt(choice.index);
  if (maxMatchCount > 0) choice = { index: choice.index };
  const { index: byShape, alternativeIndex } = choice;
  for (const [index, row] of rows.slice(0, MAX_ROWS_ABOVE_HEADER + 1).entries()) {
    if (maxMatchCount === expectColumns.length) break;
    const matchCount = countMatchesAt(index);
    if (matchCount <= maxMatchCount) continue;
    // A value may equal a name by chance, so a single match also needs the shape of a header.
    const hasHeaderShape =
      index <= byShape ||
      index === alternativeIndex ||
      followsBlankRow(rows, index) ||
      rows.slice(0, index).every((above) => countDistinct(above) < countDistinct(row));
    const recurs = rows.slice(index + 1).some(({ cells }) => countExpected(cells, expectColumns));
    if (matchCount > 1 || (hasHeaderShape && !recurs))
      [choice, maxMatchCount] = [{ index }, matchCount];
  }
  return choice;
}
