// Parses numbers and missing-value markers in common notations.

/** The character before a number's fractional part. */
export type DecimalMark = '.' | ',';

const MISSING =
  /^(?:n\.?\/?a\.?|<na>|na[nt]|null|none|nil|missing|unknown|\\n|[-–—−]*|[?./]|#(?:n\/a|(?:div\/0|value|ref|num|null)!|name\?)|无|未知|不详)$/i;

/**
 * Tests whether a cell of a numeric or date column is a missing-value marker. Do not use it for
 * text or categories, where `none` can be a value.
 *
 * @param cell - The cell's text.
 * @returns True for an empty cell, `N/A`, `-`, `#DIV/0!` and similar markers.
 * @example
 * isMissing('n/a'); // true
 */
export function isMissing(cell: string): boolean {
  return MISSING.test(cell.normalize('NFKC').trim());
}

const EXACT_DIGITS = 15;
const POWERS_OF_TEN = Array.from({ length: EXACT_DIGITS + 1 }, (_, power) => Number(`1e${power}`));

/** Fast path for at most 15 digits, where one division rounds correctly. */
function parsePlain(cell: string, markCode: number): number | undefined {
  const start = cell.charCodeAt(0) === 45 ? 1 : 0;
  let digits = 0;
  let mantissa = 0;
  let markAt = -1;
  for (let i = start; i < cell.length; i++) {
    const code = cell.charCodeAt(i);
    if (code >= 48 && code <= 57) {
      mantissa = mantissa * 10 + (code - 48);
      digits++;
    } else if (code === markCode && markAt < 0) markAt = i;
    else return undefined;
  }
  if (digits === 0 || digits > EXACT_DIGITS) return undefined;
  const size = markAt < 0 ? mantissa : mantissa / POWERS_OF_TEN[cell.length - 1 - markAt];
  return start === 1 ? -size : size;
}

function createNumberPattern(mark: string, grouping: string): RegExp {
  const separator = `[${grouping} '’]`;
  const grouped = `[1-9]\\d{0,2}(?:(?:${separator}\\d{3})+|(?:[${grouping}]\\d\\d)+[${grouping}]\\d{3})`;
  return new RegExp(`^(?=[${mark}]?\\d)(${grouped}|\\d*)(?:[${mark}](\\d*))?(e[+-]?\\d+)?$`, 'i');
}

const UNSIGNED = { '.': createNumberPattern('.', ','), ',': createNumberPattern(',', '.') };
const CURRENCY = /^([(+-]?) ?(?:[A-Z]{1,2}\$|\p{Sc}) ?| ?[\p{Sc}元](\)?)$/u;
const NEGATIVE = /^-(.+)$|^\((.+)\)$|^(.+)-$/;
const MAX_NUMBER_LENGTH = 400;

/**
 * Parses a number with optional grouping, sign, currency symbol, exponent or percent sign.
 *
 * @param cell - The cell's text.
 * @param decimalMark - The decimal mark.
 * @returns The finite value, or `undefined` if the cell is not a number under `decimalMark`.
 * @example
 * parseNumber('(1.234,5 €)', ','); // -1234.5
 * parseNumber('15%', '.'); // 0.15
 */
export function parseNumber(cell: string, decimalMark: DecimalMark = '.'): number | undefined {
  const plain = parsePlain(cell, decimalMark.charCodeAt(0));
  if (plain !== undefined || cell.length > MAX_NUMBER_LENGTH) return plain;
  // Only full-width forms are folded: NFKC would turn 10² into 102.
  const signed = cell
    .replace(/[！-～￠-￦\s]/g, (character) => character.normalize('NFKC'))
    .replace(/[−–]/g, '-')
    .trim()
    .replace(CURRENCY, '$1$2');
  const negative = NEGATIVE.exec(signed);
  const unsigned = negative
    ? (negative[1] ?? negative[2] ?? negative[3])
    : signed.replace(/^\+/, '');
  const percent = unsigned.endsWith('%');
  const match = UNSIGNED[decimalMark].exec(percent ? unsigned.slice(0, -1).trimEnd() : unsigned);
  if (!match) return undefined;
  const [, integerDigits, fraction = '', exponent = 'e0'] = match;
  const power = Number(exponent.slice(1)) - (percent ? 2 : 0);
  const size = Number(`${integerDigits.replace(/\D/g, '')}.${fraction}e${power}`);
  if (!Number.isFinite(size)) return undefined;
  return negative ? -size : size;
}

/**
 * Tests whether a cell is a different number under each decimal mark.
 *
 * @param cell - The cell's text.
 * @returns True for values such as `1,234` and `1.234`.
 * @example
 * isAmbiguousNumber('1,234'); // true
 */
export function isAmbiguousNumber(cell: string): boolean {
  if (!/[.,．，]\p{Nd}{3}(?!\p{Nd})/u.test(cell)) return false;
  return parseNumber(cell, '.') !== undefined && parseNumber(cell, ',') !== undefined;
}

/**
 * Infers a column's decimal mark from its unambiguous values, by majority.
 *
 * @param cells - The column's cells.
 * @returns The decimal mark, or `undefined` if no value determines it.
 * @example
 * decimalMarkOf(['1,234', '0,125']); // ','
 */
export function decimalMarkOf(cells: Iterable<string>): DecimalMark | undefined {
  let points = 0;
  let commas = 0;
  for (const cell of cells) {
    if (!/[.,．，]/.test(cell) || isAmbiguousNumber(cell)) continue;
    if (parseNumber(cell, '.') !== undefined) points++;
    else if (parseNumber(cell, ',') !== undefined) commas++;
  }
  if (points + commas === 0) return undefined;
  return commas > points ? ',' : '.';
}
