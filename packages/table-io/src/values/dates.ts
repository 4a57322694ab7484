// Parses dates in common notations, independently of the local time zone.

/** The order of day and month in a date such as `01/02/2024`. */
export type DateOrder = 'dmy' | 'mdy';

export const DAY_MS = 86_400_000;

const MONTHS =
  'january february march april may june july august september october november december'.split(
    ' ',
  );
const MAX_DATE_LENGTH = 64;
/** Excel's serial number of 1970-01-01. */
export const UNIX_EPOCH_DAY = 25_569;

const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? /;
const TIME =
  /(?:t|,? (?:at )?|(?<=日))(上午|下午)? ?(\d\d?)(?:[:时](\d\d?)分?(?::?(\d\d)([.,]\d+)?秒?)?|(?= ?[ap]\.?m))(?: ?([ap])\.?m\.?)?(?: ?(?:z|utc|gmt))?(?: ?([+-])(\d\d):?(\d\d)?)?$/;
const YEAR_FIRST = /^(\d{4})(?:[-/.]| ?年 ?)(\d\d?)(?:[-/.]| ?月 ?)(\d\d?)(?: ?[日号])?$/;
const DAY_THEN_NAME = /^(\d\d?)(?:st|nd|rd|th|\.)?[-/ ]?([a-z]{3,9})\.?,?[-/ ]?(\d{4}|\d\d)$/;
const NAME_THEN_DAY = /^([a-z]{3,9})\.?[-/ ](\d\d?)(?:st|nd|rd|th)?(?:, ?|[-/ ])(\d{4}|\d\d)$/;
// The lookahead keeps version numbers such as 1.2.10 out.
const YEAR_LAST = /^(?!\d\.\d+\.\d\d$|\d+\.\d\.\d\d$)(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)$/;

/** A cell's value under each order of day and month. */
interface DateCandidates extends Readonly<Partial<Record<DateOrder, number>>> {
  /** Written like 5.1.2024, which by convention has the day first. */
  readonly dotted?: boolean;
}

function toUtcMidnight(yearText: string, monthText: string, dayText: string): number | undefined {
  let year = Number(yearText);
  if (yearText.length === 2) year += year < 69 ? 2000 : 1900;
  const month = /^\d/.test(monthText)
    ? Number(monthText) - 1
    : MONTHS.findIndex((name) => name.startsWith(monthText));
  const date = new Date(Date.UTC(year, month, Number(dayText)));
  return date.getUTCMonth() === month && date.getUTCFullYear() === year ? +date : undefined;
}

function readDay(text: string): DateCandidates {
  let match = YEAR_LAST.exec(text);
  if (match) {
    const [, first, separator, second, year] = match;
    const dotted = separator === '.';
    return {
      dmy: toUtcMidnight(year, second, first),
      mdy: toUtcMidnight(year, first, second),
      dotted,
    };
  }
  let day: number | undefined;
  if ((match = YEAR_FIRST.exec(text))) day = toUtcMidnight(match[1], match[2], match[3]);
  else if ((match = DAY_THEN_NAME.exec(text))) day = toUtcMidnight(match[3], match[2], match[1]);
  else if ((match = NAME_THEN_DAY.exec(text))) day = toUtcMidnight(match[3], match[1], match[2]);
  return { dmy: day, mdy: day };
}

function parseTimeOfDay(time: RegExpExecArray): number | undefined {
  const [, chineseHalf, hours, minutes = 0, seconds = 0, fraction = '', latinHalf] = time;
  const [sign, zoneHours = 0, zoneMinutes = 0] = time.slice(7);
  const half = chineseHalf ?? latinHalf;
  if (+hours > (half ? 12 : 23) || +minutes > 59 || +seconds > 59) return undefined;
  const hour = half ? (+hours % 12) + (half === 'p' || half === '下午' ? 12 : 0) : +hours;
  const zone = (sign === '-' ? -1 : 1) * (+zoneHours * 60 + +zoneMinutes);
  const milliseconds = Number(fraction.slice(1, 4).padEnd(3, '0'));
  return ((hour * 60 + +minutes - zone) * 60 + +seconds) * 1000 + milliseconds;
}

function readDate(cell: string): DateCandidates {
  if (cell.length > MAX_DATE_LENGTH) return {};
  const text = cell
    .normalize('NFKC')
    .trim()
    .toLowerCase()
    .replace(/\s+/g, ' ')
    .replace(WEEKDAY, '');
  const time = TIME.exec(text);
  if (!time) return readDay(text);
  const offset = parseTimeOfDay(time);
  if (offset === undefined) return {};
  const { dmy, mdy, dotted } = readDay(text.slice(0, time.index));
  const addTimeOfDay = (day?: number): number | undefined =>
    day === undefined ? day : day + offset;
  return { dmy: addTimeOfDay(dmy), mdy: addTimeOfDay(mdy), dotted };
}

function isAmbiguous({ dmy, mdy, dotted }: DateCandidates): boolean {
  return dmy !== undefined && mdy !== undefined && dmy !== mdy && !dotted;
}

/**
 * Parses a date with an optional time. The time is UTC unless the cell has an offset.
 *
 * @param cell - The cell's text.
 * @param order - The order of day and month, for dates such as `01/02/2024`.
 * @returns Milliseconds since 1970, or `undefined` if the cell is not a date, or is ambiguous
 *   without `order`.
 * @example
 * parseDate('2024年1月5日') === parseDate('1/5/2024', 'mdy'); // true
 */
export function parseDate(cell: string, order?: DateOrder): number | undefined {
  const parsed = readDate(cell);
  if (order) return parsed[order];
  return isAmbiguous(parsed) ? undefined : (parsed.dmy ?? parsed.mdy);
}

/**
 * Parses a date written as `20240105` or as an Excel serial number. Use it only for a column that
 * is known to contain dates.
 *
 * @param cell - The cell's text.
 * @returns Milliseconds since 1970, or `undefined`.
 * @example
 * parseNumericDate('45296') === parseNumericDate('20240105'); // true
 */
export function parseNumericDate(cell: string): number | undefined {
  const text = cell.trim();
  if (/^\d{8}$/.test(text)) return parseDate(text.replace(/(..)(..)$/, '-$1-$2'));
  if (!/^[1-6]\d{4}(?:[.,]\d+)?$/.test(text)) return undefined;
  return Math.round(((Number(text.replace(',', '.')) - UNIX_EPOCH_DAY) * DAY_MS) / 1000) * 1000;
}

/**
 * Tests whether a cell is a different date under each order of day and month.
 *
 * @param cell - The cell's text.
 * @returns True for values such as `01/02/2024`.
 * @example
 * isAmbiguousDate('13/02/2024'); // false
 */
export function isAmbiguousDate(cell: string): boolean {
  return isAmbiguous(readDate(cell));
}

/**
 * Infers a column's order of day and month from its unambiguous values, by majority.
 *
 * @param cells - The column's cells.
 * @returns The order, or `undefined` if no value determines it.
 * @example
 * dateOrderOf(['01/02/2024', '31/01/2024']); // 'dmy'
 */
export function dateOrderOf(cells: Iterable<string>): DateOrder | undefined {
  let dayFirst = 0;
  let monthFirst = 0;
  let anyDotted = false;
  for (const cell of cells) {
    const { dmy, mdy, dotted } = readDate(cell);
    if (dmy === mdy) continue;
    if (mdy === undefined) dayFirst++;
    else if (dmy === undefined) monthFirst++;
    else if (dotted) anyDotted = true;
  }
  if (monthFirst > dayFirst) return 'mdy';
  return dayFirst > 0 || anyDotted ? 'dmy' : undefined;
}

/** Formats a timestamp as `2024-01-05`, or as `2024-01-05 13:30:00` if it has a time. */
export function formatDate(milliseconds: number): string {
  const date = new Date(milliseconds);
  if (Number.isNaN(+date)) return '';
  return date
    .toISOString()
    .replace('T', ' ')
    .replace(/(?: 00:00:00)?\.000Z$|Z$/, '');
}
