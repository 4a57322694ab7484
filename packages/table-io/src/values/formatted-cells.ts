// Applies a cell's Excel number format, for display and for output.
import { createRequire } from 'node:module';
import type { FormattedCell, TableRow } from '../table.js';

/** The number format code of text. */
export const TEXT_FORMAT = '@';

/** Quoted text, escapes, padding, colors, conditions and locales in a format code. */
const LITERAL = /"[^"]*"|[\\_*].|\[[^\]]*\]/g;
/** Scientific notation, fractions and scaling by thousands, which all discard digits. */
const LOSSY_NOTATION = /e[+-]|[0#?]\/[\d#?]|[0#?],+(?![0#?,])/i;
const SIGNIFICANT_DIGITS = 15;

let numfmt: typeof import('numfmt') | undefined;

/** Adds optional decimal places to each section of `code`. `symbols` is `code` with literals masked. */
function extendDecimals(code: string, symbols: string, decimalCount: number): string {
  let result = code;
  for (const match of [...symbols.matchAll(/(\.[0#?]*|[0#?])(?=[^0#?.;]*(?:;|$))/g)].reverse()) {
    const end = match.index + match[0].length;
    const hasPoint = match[0].startsWith('.');
    const added = '#'.repeat(Math.max(0, decimalCount - (hasPoint ? match[0].length - 1 : 0)));
    result = result.slice(0, end) + (hasPoint ? added : `.${added}`) + result.slice(end);
  }
  return result;
}

/** Formats a number as a spreadsheet does, but without rounding. Text and ISO dates are unchanged. */
export function formatCell({ value, numberFormat }: FormattedCell): string {
  const number = Number(value);
  if (numberFormat === TEXT_FORMAT || value === '' || !Number.isFinite(number)) return value;
  const symbols = numberFormat.replace(LITERAL, (literal) => ' '.repeat(literal.length));
  const scaled = Number(
    (symbols.includes('%') ? number * 100 : number).toPrecision(SIGNIFICANT_DIGITS),
  );
  const isOutOfRange = Math.abs(scaled) >= 10 ** SIGNIFICANT_DIGITS || String(scaled).includes('e');
  if (isOutOfRange || LOSSY_NOTATION.test(symbols)) return value;
  const decimalCount = String(scaled).split('.')[1]?.length ?? 0;
  const code =
    decimalCount > 0 ? extendDecimals(numberFormat, symbols, decimalCount) : numberFormat;
  // Loaded on first use, because most runs never format a cell.
  numfmt ??= createRequire(import.meta.url)('numfmt') as typeof import('numfmt');
  const text = numfmt.format(code, number, { throws: false, nbsp: false }).trim();
  // A format may hide the value, show 0 as a dash, or mark a negative number by color only.
  if (!/[\p{L}\p{N}]/u.test(text)) return value;
  return number < 0 && !/[-−(▲△]/.test(text) ? `-${text}` : text;
}

/**
 * Returns an input cell for `writeTable` or `formatCsv`. XLSX output keeps its number format and
 * type, and other formats get its display text.
 *
 * @param row - A row of a table.
 * @param columnIndex - The 0-based column index.
 * @returns The cell with its number format, or its text if it has none.
 * @example
 * const outputRow = row.cells.map((_, index) => getOutputCell(row, index));
 */
export function getOutputCell(row: TableRow, columnIndex: number): string | FormattedCell {
  const value = row.cells[columnIndex];
  const numberFormat = row.numberFormats?.[columnIndex];
  return numberFormat === undefined ? value : { value, numberFormat };
}

/**
 * Returns a cell's text under its number format. Numbers are never rounded, and dates stay in ISO
 * order.
 *
 * @param row - A row of a table.
 * @param columnIndex - The 0-based column index.
 * @returns The display text, which is `row.cells[columnIndex]` for a cell without a number format.
 * @example
 * getDisplayText({ cells: ['1'], line: 2, numberFormats: ['"SR-"0000'] }, 0); // 'SR-0001'
 */
export function getDisplayText(row: TableRow, columnIndex: number): string {
  const cell = getOutputCell(row, columnIndex);
  return typeof cell === 'object' ? formatCell(cell) : cell;
}
