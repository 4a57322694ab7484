// Removes a PDF's running headers, footers and page numbers, which would interrupt its sentences.
import { findBodyFontSize, isSameRow, SENTENCE_END, type PdfLine } from './pdf-lines.js';

/** The part of the page's height, at its top and its bottom, that may hold a header. */
const MARGIN_FRACTION = 0.2;
/** The same for a header that is a complete sentence in the body's font size. */
const SENTENCE_MARGIN_FRACTION = 0.07;
const MAX_HEADER_ROWS = 3;
/** The minimum distance from a header in the body's font size to the body, in units of that size. */
const MIN_HEADER_GAP = 1.7;
const MAX_HEADER_LENGTH = 200;
const PAGE_NUMBER = /^[\s\p{Pd}]*(?:\d{1,4}|[ivx]{1,6})[\s\p{Pd}]*$/u;

function getEdgeDistance({ pageFraction }: PdfLine): number {
  return Math.min(pageFraction, 1 - pageFraction);
}

/** The outermost rows, from the edge inward. `lines` is sorted in that order. */
function listOuterRows(lines: readonly PdfLine[]): PdfLine[][] {
  const rows: PdfLine[][] = [];
  for (const line of lines) {
    const row = rows.at(-1);
    if (row && isSameRow(row[0], line)) row.push(line);
    else if (rows.length > MAX_HEADER_ROWS) break;
    else rows.push([line]);
  }
  return rows;
}

/** Keys that are equal for the same header on two pages. One number in it may advance with the page. */
function listHeaderKeys(line: PdfLine, bodyFontSize: number): string[] {
  const { text, pageIndex, fontSize, pageFraction } = line;
  const isSentence = SENTENCE_END.test(text) && fontSize > 0.95 * bodyFontSize;
  const maxDistance = isSentence ? SENTENCE_MARGIN_FRACTION : MARGIN_FRACTION;
  if (getEdgeDistance(line) > maxDistance || text.length > MAX_HEADER_LENGTH) return [];
  const numberedTexts = text
    .matchAll(/\d+/g)
    .map(
      ({ 0: digits, index }) =>
        `${text.slice(0, index)}\0${Number(digits) - pageIndex}\0${text.slice(index + digits.length)}`,
    );
  return [text, ...numberedTexts].map((key) => `${Math.round(pageFraction * 100)} ${key}`);
}

export function removeRunningHeaders(pages: readonly PdfLine[][]): PdfLine[][] {
  const bodyFontSize = findBodyFontSize(pages.flat());
  const pageEdges = pages.flatMap((lines) => {
    const topDown = lines.toSorted((a, b) => a.pageFraction - b.pageFraction);
    return [listOuterRows(topDown), listOuterRows(topDown.toReversed())];
  });
  const pagesByKey = new Map<string, Set<number>>();
  for (const line of pageEdges.flat(2))
    for (const key of listHeaderKeys(line, bodyFontSize))
      pagesByKey.getOrInsert(key, new Set()).add(line.pageIndex);
  const minPageCount = pages.length <= 3 ? 2 : 3;
  const isRepeated = (line: PdfLine): boolean =>
    listHeaderKeys(line, bodyFontSize).some(
      (key) => (pagesByKey.get(key)?.size ?? 0) >= minPageCount,
    );
  const isHeaderRow = (row: readonly PdfLine[]): boolean =>
    row.some(isRepeated) ||
    (row.length === 1 &&
      PAGE_NUMBER.test(row[0].text) &&
      getEdgeDistance(row[0]) < MARGIN_FRACTION);

  const headerLines = new Set<PdfLine>();
  for (const rows of pageEdges) {
    // The innermost row is never removed, so that a page keeps its only line.
    for (let index = 0; index < rows.length - 1 && isHeaderRow(rows[index]); index++) {
      const gap = Math.abs(rows[index + 1][0].baseline - rows[index][0].baseline);
      const isSmaller = rows[index].every(({ fontSize }) => fontSize < 0.9 * bodyFontSize);
      if (gap < MIN_HEADER_GAP * bodyFontSize && !isSmaller) continue;
      for (const line of rows.slice(0, index + 1).flat()) headerLines.add(line);
    }
  }
  return pages.map((lines) => lines.filter((line) => !headerLines.has(line)));
}
