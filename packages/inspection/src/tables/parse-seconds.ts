// Parses a duration in a table cell.
import { parseNumber, type DecimalMark } from '@fewlabel/table-io';

/**
 * Parses `75`, `75 s`, `1:15` or `00:01:15.0` as seconds.
 *
 * @param cell - The cell's text.
 * @param decimalMark - The table's decimal mark, for a number such as `1,250`.
 * @returns The seconds, or `undefined` if the text is not a duration or is negative.
 * @example
 * parseSeconds('1:15'); // 75
 */
export function parseSeconds(cell: string, decimalMark?: DecimalMark): number | undefined {
  const text = cell
    .normalize('NFKC')
    .trim()
    .replace(/ ?(s|sec|seconds?|秒)$/i, '');
  const clock = /^(?:(\d{1,9}):)?(\d{1,9}):([0-5]\d(?:[.,]\d+)?)$/.exec(text);
  if (clock)
    return (
      3600 * Number(clock[1] ?? 0) + 60 * Number(clock[2]) + Number(clock[3].replace(',', '.'))
    );
  // A mark before one or two final digits cannot be a thousands separator.
  const seconds = /^\d{1,9}[.,]\d\d?$/.test(text)
    ? Number(text.replace(',', '.'))
    : parseNumber(text, decimalMark);
  return seconds !== undefined && seconds >= 0 ? seconds : undefined;
}
