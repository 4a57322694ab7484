// Excel number formats, and the conversion of a stored number to a cell's text.
import { DAY_MS, formatDate, UNIX_EPOCH_DAY } from '../values/dates.js';

const DAYS_FROM_1900_TO_1904 = 1462;

export type NumberWriter = (value: number) => string;

/** The codes of the built-in formats, which a file stores by id only. */
export const BUILT_IN_FORMATS: ReadonlyMap<number, string> = new Map([
  [1, '0'],
  [2, '0.00'],
  [3, '#,##0'],
  [4, '#,##0.00'],
  [9, '0%'],
  [10, '0.00%'],
  [11, '0.00E+00'],
  [12, '# ?/?'],
  [13, '# ??/??'],
  [14, 'mm-dd-yy'],
  [15, 'd-mmm-yy'],
  [16, 'd-mmm'],
  [17, 'mmm-yy'],
  [18, 'h:mm AM/PM'],
  [19, 'h:mm:ss AM/PM'],
  [20, 'h:mm'],
  [21, 'h:mm:ss'],
  [22, 'm/d/yy h:mm'],
  [37, '#,##0 ;(#,##0)'],
  [38, '#,##0 ;[Red](#,##0)'],
  [39, '#,##0.00;(#,##0.00)'],
  [40, '#,##0.00;[Red](#,##0.00)'],
  [45, 'mm:ss'],
  [46, '[h]:mm:ss'],
  [47, 'mmss.0'],
  [48, '##0.0E+0'],
  [49, '@'],
]);

/** Classifies a built-in format as a time, a date or a number, the East Asian formats included. */
function getGenericCode(id: number): string {
  const isWithin = (low: number, high: number): boolean => id >= low && id <= high;
  if (id === 46) return '[h]:mm';
  if (isWithin(18, 21) || isWithin(32, 35) || isWithin(45, 47) || isWithin(55, 56)) return 'h:mm';
  if (isWithin(14, 22) || isWithin(27, 36) || isWithin(50, 58)) return 'yyyy-mm-dd';
  return id === 2 ? '0.00' : 'General';
}

function formatClockTime(days: number): string {
  const seconds = Math.round(days * 86_400);
  const parts = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60, seconds % 60];
  return parts.map((part) => String(part).padStart(2, '0')).join(':');
}

/** Adds the zeros of a format like `00000` or `0.00`, but never rounds. */
function createZeroPadder(integerLength: number, decimals: number): NumberWriter {
  return (value) => {
    const [, sign, integerDigits, fraction = ''] =
      /^(-?)(\d+)(?:\.(\d+))?$/.exec(String(value)) ?? [];
    if (integerDigits === undefined) return String(value);
    const padded = fraction.padEnd(decimals, '0');
    return sign + integerDigits.padStart(integerLength, '0') + (padded && `.${padded}`);
  };
}

/**
 * Creates the function that gives `TableRow.cells` its text: an ISO date, a time or a plain number.
 */
export function createNumberWriter(
  id: number,
  customCode: string | undefined,
  from1904: boolean,
): NumberWriter {
  const code = customCode ?? getGenericCode(id);
  const zeros = /^(0+)(?:\.(0+))?$/.exec(code);
  if (zeros) return createZeroPadder(zeros[1].length, zeros[2]?.length ?? 0);
  // Quoted text, escapes, padding, colors and locales may contain any letter.
  const symbols = code.replace(/"[^"]*"|[\\_*].|\[(?![hms]+\])[^\]]*\]|general/gi, '');
  if (!/[ymdhs]/i.test(symbols)) return String;
  const hasNoDay = /[hs]/i.test(symbols) && !/[yd]/i.test(symbols);
  const isElapsed = symbols.includes('[');
  const epochDay = UNIX_EPOCH_DAY - (from1904 ? DAYS_FROM_1900_TO_1904 : 0);
  return (days) => {
    if (days >= 0 && hasNoDay && (isElapsed || days < 1)) return formatClockTime(days);
    return formatDate(Math.round((days - epochDay) * DAY_MS)) || String(days);
  };
}
