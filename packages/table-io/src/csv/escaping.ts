// Quoting of CSV cells, and the reversible guard against formula injection.

/** The delimiters that are detected, from the rarest in prose to the most common. */
export const DELIMITERS = ['\t', '|', ';', ','];

// Text with leading apostrophes gets one more, so that unguardFormula inverts guardFormula.
const FORMULA_LIKE = /^'*(?![+-](?:[\d.,]+(?:e[+-]?\d+)?%?)?$)[=+\-@\t\r＝＋－＠]/i;

export function guardFormula(cell: string): string {
  return FORMULA_LIKE.test(cell) ? `'${cell}` : cell;
}

export function unguardFormula(cell: string): string {
  return cell.charCodeAt(0) === 39 && FORMULA_LIKE.test(cell) ? cell.slice(1) : cell;
}

export function quoteCell(cell: string): string {
  return `"${cell.replaceAll('"', '""')}"`;
}
