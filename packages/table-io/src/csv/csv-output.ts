// Writes rows as delimited text.
import type { OutputRow, TableOutput } from '../table.js';
import { formatCell } from '../values/formatted-cells.js';
import type { DecimalMark } from '../values/numbers.js';
import { DELIMITERS, guardFormula, quoteCell } from './escaping.js';

/** Options of `formatCsv`. */
export interface FormatCsvOptions {
  /** Prefixes an apostrophe to text that a spreadsheet would run as a formula. Default: true. */
  readonly guardFormulas?: boolean;
}

interface Dialect extends FormatCsvOptions {
  readonly delimiter: string;
  readonly decimalMark: DecimalMark;
}

const MAX_FAST_PATH_LENGTH = 16;
/** 1 for each character that needs neither a guard nor quotes, unless it is the delimiter. */
const PLAIN_CODES = Uint8Array.from({ length: 128 }, (_, code) =>
  Number(/[\w.]/.test(String.fromCharCode(code))),
);

/** Fast path: for short numbers and words, this loop is faster than two regular expressions. */
function isShortAndPlain(cell: string, delimiterCode: number): boolean {
  if (cell.length > MAX_FAST_PATH_LENGTH) return false;
  for (let i = 0; i < cell.length; i++) {
    const code = cell.charCodeAt(i);
    if (PLAIN_CODES[code] !== 1 || code === delimiterCode) return false;
  }
  return true;
}

function formatRows(rows: readonly OutputRow[], dialect: Dialect, lineEnd: string): string {
  const { delimiter, decimalMark, guardFormulas = true } = dialect;
  const delimiterCode = delimiter.charCodeAt(0);
  let text = '';
  for (const row of rows) {
    // In a one-column table, a cell with any detectable delimiter is quoted, so that it is not split.
    const delimiters = row.length === 1 ? [delimiter, ...DELIMITERS] : [delimiter];
    const cells = row.map((value) => {
      if (typeof value === 'string' && isShortAndPlain(value, delimiterCode)) return value;
      let cell: string;
      if (typeof value === 'number') cell = formatNumber(value, decimalMark);
      else {
        cell = typeof value === 'string' ? value : formatCell(value);
        if (guardFormulas) cell = guardFormula(cell);
      }
      const needsQuotes = /["\r\n]/.test(cell) || delimiters.some((mark) => cell.includes(mark));
      return needsQuotes ? quoteCell(cell) : cell;
    });
    text += cells.join(delimiter) + lineEnd;
  }
  return text;
}

function formatNumber(value: number, decimalMark: DecimalMark): string {
  if (!Number.isFinite(value)) return '';
  return decimalMark === '.' ? String(value) : String(value).replace('.', decimalMark);
}

/**
 * Formats rows as comma-separated lines, quoted as in a file.
 *
 * @param rows - The rows.
 * @param options - Whether to guard against formula injection.
 * @returns One line per row, each ending in LF.
 * @example
 * formatCsv([['a,b', 0.5]]); // '"a,b",0.5\n'
 */
export function formatCsv(rows: readonly OutputRow[], options?: FormatCsvOptions): string {
  return formatRows(rows, { ...options, delimiter: ',', decimalMark: '.' }, '\n');
}

function chooseDelimiter({ file, like }: TableOutput): string {
  if (/\.(?:tsv|tab)$/i.test(file)) return '\t';
  // Excel does not split a .csv file at tabs.
  return like?.delimiter === '\t' && /\.csv$/i.test(file) ? ',' : (like?.delimiter ?? ',');
}

export async function* encodeCsv(output: TableOutput): AsyncGenerator<string> {
  const { columns, batches, like } = output;
  const dialect = { delimiter: chooseDelimiter(output), decimalMark: like?.decimalMark ?? '.' };
  // Without the byte-order mark Excel reads the file in the system's legacy encoding.
  yield `\uFEFF${formatRows([columns], dialect, '\r\n')}`;
  for await (const rows of batches) yield formatRows(rows, dialect, '\r\n');
}
