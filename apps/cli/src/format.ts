// Formats numbers, lists and tables as plain text.
import { createRequire } from 'node:module';

const require = createRequire(import.meta.url);

/** The width in terminal columns. string-width takes about 30 ms to load, so ASCII text skips it. */
function getDisplayWidth(text: string): number {
  if (/^[ -~]*$/.test(text)) return text.length;
  return (require('string-width') as typeof import('string-width')).default(text);
}

/** Such as "12.5%". */
export function formatPercent(fraction: number): string {
  return `${(100 * fraction).toFixed(1)}%`;
}

/** Such as "1 row" or "1,200 rows". */
export function formatCount(count: number, singular: string, plural = `${singular}s`): string {
  return `${count.toLocaleString('en')} ${count === 1 ? singular : plural}`;
}

/** Such as "a, b and 3 more". */
export function formatList(items: readonly string[], maxCount = 12): string {
  const omittedCount = items.length - maxCount;
  const suffix = omittedCount > 0 ? ` and ${omittedCount} more` : '';
  return items.slice(0, maxCount).join(', ') + suffix;
}

/** Pads cells to a common width. `rightAligned` holds the indices of the numeric columns. */
export function alignColumns(
  rows: readonly (readonly (string | number)[])[],
  rightAligned: readonly number[] = [],
): string {
  const texts = rows.map((row) => row.map((cell) => String(cell).replace(/\s+/g, ' ')));
  const widths = texts[0].map((_, column) =>
    texts.reduce((maxWidth, row) => Math.max(maxWidth, getDisplayWidth(row[column])), 0),
  );
  const padCell = (cell: string, column: number): string => {
    const padding = ' '.repeat(widths[column] - getDisplayWidth(cell));
    return rightAligned.includes(column) ? padding + cell : cell + padding;
  };
  return texts.map((row) => row.map(padCell).join('  ').trimEnd()).join('\n');
}
