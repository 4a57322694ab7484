// Streams rows into a new workbook with one sheet.
import { FewlabelError } from '@fewlabel/core';
import { checkLimit } from '../limits.js';
import { messages } from '../messages.js';
import type { FormattedCell, OutputCell, OutputRow, TableOutput } from '../table.js';
import { DAY_MS, formatDate, parseDate, UNIX_EPOCH_DAY } from '../values/dates.js';
import { TEXT_FORMAT } from '../values/formatted-cells.js';
import type { DecimalMark } from '../values/numbers.js';
import { checkCellLength, encodeCell, formatColumnLetters } from './cells.js';
import {
  encodeStyles,
  FIXED_PARTS,
  SHEET_END,
  SHEET_PART,
  SHEET_START,
  STYLES_PART,
} from './workbook-template.js';
import { encodeZip } from './zip-output.js';

const MAX_ROWS = 1_048_576;
/** The significant digits that Excel keeps of a number. */
const EXCEL_DIGITS = 15;
/** From this length on, Excel's General format shows an integer with an exponent. */
const GENERAL_WIDTH = 12;
/** The serial number of 1900-03-01. Earlier serial numbers are off by one day. */
const MIN_DATE_SERIAL = 61;

interface TypedCell {
  readonly value: string | number;
  readonly numberFormat?: string;
}

function inferNumber(text: string): TypedCell | undefined {
  const value = Number(text);
  if (!(Math.abs(value) < 10 ** EXCEL_DIGITS)) return undefined;
  if (String(value) === text) {
    const isLongInteger = Number.isInteger(value) && text.length >= GENERAL_WIDTH;
    return { value, numberFormat: isLongInteger ? '0' : undefined };
  }
  const decimalCount = /\.(\d+)$/.exec(text)?.[1].length ?? 0;
  const hasTrailingZeros = text.length <= EXCEL_DIGITS && value.toFixed(decimalCount) === text;
  return hasTrailingZeros && !String(value).includes('e')
    ? { value, numberFormat: (0).toFixed(decimalCount) }
    : undefined;
}

/** Converts `hh:mm:ss`, with any number of hours, to days. */
function parseDuration(text: string): number | undefined {
  const match = /^(\d{2,}):([0-5]\d):([0-5]\d)$/.exec(text);
  return match ? (+match[1] * 3600 + +match[2] * 60 + +match[3]) / 86_400 : undefined;
}

function inferDate(text: string): TypedCell | undefined {
  const days = text.length === 8 ? parseDuration(text) : undefined;
  if (days !== undefined) return days < 1 ? { value: days, numberFormat: 'hh:mm:ss' } : undefined;
  const time = /^\d{4}-\d\d-\d\d/.test(text) ? parseDate(text) : undefined;
  if (time === undefined || formatDate(time) !== text) return undefined;
  const value = time / DAY_MS + UNIX_EPOCH_DAY;
  if (value < MIN_DATE_SERIAL) return undefined;
  const numberFormat = Number.isInteger(value) ? 'yyyy\\-mm\\-dd' : 'yyyy\\-mm\\-dd\\ hh:mm:ss';
  return { value, numberFormat };
}

/** Returns the number or date that is read back as exactly `text`, if there is one. */
function inferType(text: string, decimalMark: DecimalMark): TypedCell | undefined {
  if (!/^-?\d/.test(text)) return undefined;
  if (decimalMark === '.') return inferNumber(text) ?? inferDate(text);
  return (text.includes('.') ? undefined : inferNumber(text.replace(',', '.'))) ?? inferDate(text);
}

/** Restores the stored value of a cell that was read from a workbook. */
function restoreType(cell: FormattedCell): TypedCell {
  const { value: text, numberFormat } = cell;
  if (numberFormat === TEXT_FORMAT || text === '') return cell;
  const value = Number.isFinite(+text) ? +text : (parseDuration(text) ?? inferDate(text)?.value);
  return value === undefined ? { value: text } : { value, numberFormat };
}

/** Streams the sheet, and adds each number format that it uses to `styles`, with its style index. */
async function* encodeSheet(
  { file, columns, batches, like }: TableOutput,
  styles: Map<string, number>,
): AsyncGenerator<string> {
  checkLimit('columns', columns.length, { file });
  const letters = columns.map((_, index) => formatColumnLetters(index));
  const decimalMark = like?.decimalMark ?? '.';
  let row = 0;

  function encodeOutputCell(cell: OutputCell, index: number): string {
    let typed: TypedCell | undefined;
    if (typeof cell === 'object') typed = restoreType(cell);
    else if (typeof cell === 'string' && row > 1) typed = inferType(cell, decimalMark);
    const value = typed?.value ?? (cell as string | number);
    if (value === '') return '';
    if (typeof value === 'string') checkCellLength(value, { file, row, column: columns[index] });
    const style = typed?.numberFormat ? styles.getOrInsert(typed.numberFormat, styles.size + 1) : 0;
    return encodeCell(letters[index] + row, value, style);
  }

  function encodeRow(cells: OutputRow): string {
    if (++row > MAX_ROWS)
      throw new FewlabelError('LIMIT_EXCEEDED', messages.tooManyXlsxRows({ max: MAX_ROWS }), {
        file,
      });
    return `<row r="${row}">${cells.map(encodeOutputCell).join('')}</row>`;
  }

  yield SHEET_START + encodeRow(columns);
  for await (const rows of batches) yield rows.map(encodeRow).join('');
  yield SHEET_END;
}

export function encodeXlsx(output: TableOutput): AsyncGenerator<Uint8Array> {
  const styles = new Map<string, number>();
  return encodeZip([
    ...FIXED_PARTS.map(({ part, xml }) => ({ name: part, createContent: () => [xml] })),
    { name: SHEET_PART, createContent: () => encodeSheet(output, styles) },
    { name: STYLES_PART, createContent: () => [encodeStyles([...styles.keys()])] },
  ]);
}
