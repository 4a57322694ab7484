// Groups the positioned strings of a PDF page into lines, in the order of its content stream.
import { UNSPACED } from '../../text/words.js';

/** The fields of a PDF.js text item. */
interface TextItem {
  readonly str: string;
  readonly dir: string;
  readonly transform: readonly number[];
  readonly width: number;
  readonly height: number;
}

/** A line, or one cell of a table row. Coordinates are in points, and follow the text's direction. */
export interface PdfLine {
  text: string;
  readonly pageIndex: number;
  /** The direction of the text, in degrees. */
  readonly angle: number;
  readonly start: number;
  end: number;
  /** Increases from one line to the next. */
  baseline: number;
  /** `baseline` as a fraction of the page: 0 at its top, and 1 at its bottom. */
  readonly pageFraction: number;
  fontSize: number;
}

/** Distances in units of the font size. */
const MIN_SPACE_GAP = 0.15;
const MIN_IDEOGRAPHIC_SPACE_GAP = 0.7;
const MIN_CELL_GAP = 2;
const MAX_JUSTIFIED_GAP = 12;
const MAX_BASELINE_SHIFT = 0.6;

/** Final punctuation, with the quotes and brackets that it closes. */
export const SENTENCE_END = /[.!?。！？]["'”’」』）)]{0,3}$/;

const FOOTNOTE_MARK = /^(?:\d{1,3}(?:[,–-]\d{1,3}){0,5}|\[[\d,–-]{1,20}\]|[*∗†‡①-⑳]{1,3})$/;

/** A raised number after a digit or a short symbol is an exponent, as in 10⁶ or km². */
const EXPONENT_BASE = /(?:\d|(?<![A-Za-z])[A-Za-z]{1,2})$/;

/** Some fonts map a glyph to the radical of the same shape. These radicals have no NFKC form. */
const RADICALS = '⺠⻁⻄⻅⻆⻉⻋⻑⻓⻔⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻧⻨⻩⻬⻮⻰⻳';
const IDEOGRAPHS = '民虎西见角贝车長长门青韦页风飞食马骨鬼鱼鸟卤麦黄齐齿龙龟';

function normalizeRadicals(text: string): string {
  return text.replace(
    /[\u2E80-\u2FD5]/g,
    (radical) => IDEOGRAPHS[RADICALS.indexOf(radical)] ?? radical.normalize('NFKC'),
  );
}

/** A narrow gap is a space, except between Chinese and anything but a letter of a spaced script. */
export function getGapText(before: string, after: string): string {
  const characters = [[...before.slice(-2)].at(-1) ?? '', [...after.slice(0, 2)].at(0) ?? ''];
  const isUnspaced =
    characters.some((character) => UNSPACED.test(character)) &&
    characters.every((character) => UNSPACED.test(character) || !/\p{L}/u.test(character));
  return isUnspaced ? '' : ' ';
}

/** PDF.js inserts spaces between the characters of justified Chinese text. */
function removeIdeographicSpaces(text: string): string {
  if (!UNSPACED.test(text)) return text;
  return text.replace(/ /g, (_, offset: number) =>
    getGapText(text.slice(0, offset), text.slice(offset + 1)),
  );
}

function convertItem(item: TextItem, view: readonly number[], pageIndex: number): PdfLine {
  const [a, b, c, d, x, y] = item.transform;
  const isVertical = item.dir === 'ttb';
  const radians = Math.atan2(b, a) - (isVertical ? Math.PI / 2 : 0);
  const [cos, sin] = [Math.cos(radians), Math.sin(radians)];
  const getBaseline = (pointX: number, pointY: number): number => pointX * sin - pointY * cos;
  const edges = [getBaseline(view[0], view[1]), getBaseline(view[2], view[3])];
  const [start, baseline] = [x * cos + y * sin, getBaseline(x, y)];
  return {
    text: removeIdeographicSpaces(normalizeRadicals(item.str.trim())),
    pageIndex,
    angle: Math.round((radians * 180) / Math.PI),
    start,
    end: start + (isVertical ? item.height : item.width),
    baseline,
    pageFraction: (baseline - Math.min(...edges)) / Math.abs(edges[0] - edges[1]),
    fontSize: Math.hypot(c, d) || 1,
  };
}

export function isSameRow(first: PdfLine, second: PdfLine): boolean {
  const maxShift = MAX_BASELINE_SHIFT * Math.max(first.fontSize, second.fontSize);
  return (
    first.pageIndex === second.pageIndex &&
    first.angle === second.angle &&
    Math.abs(first.baseline - second.baseline) <= maxShift
  );
}

/** Some programs simulate bold type by printing a string several times with a small offset. */
function isOverprint(previous: PdfLine | undefined, item: PdfLine): boolean {
  return (
    previous?.text === item.text &&
    isSameRow(previous, item) &&
    Math.abs(previous.start - item.start) < 0.2 * (item.end - item.start) &&
    Math.abs(previous.start - item.start) < 0.1 * item.fontSize
  );
}

function appendItem(line: PdfLine, item: PdfLine, isAfterSpace: boolean): void {
  const gap = (item.start - line.end) / Math.max(line.fontSize, item.fontSize);
  const suffix = line.text.slice(-3);
  const isRaised =
    item.fontSize < 0.85 * line.fontSize && line.baseline - item.baseline > 0.15 * line.fontSize;
  line.end = Math.max(line.end, item.end);
  if (isRaised && FOOTNOTE_MARK.test(item.text)) {
    if (EXPONENT_BASE.test(suffix) && /^\d+$/.test(item.text)) line.text += `^${item.text}`;
    return;
  }
  const isAfterFootnoteNumber = line.text.length <= 2 && line.fontSize < 0.85 * item.fontSize;
  // A line has the size of most of its text, not that of a leading bullet, number or drop cap.
  if (item.text.length > line.text.length)
    [line.fontSize, line.baseline] = [item.fontSize, item.baseline];
  if (gap > MIN_IDEOGRAPHIC_SPACE_GAP) line.text += ' ';
  else if (isAfterSpace || isAfterFootnoteNumber || gap > MIN_SPACE_GAP)
    line.text += getGapText(suffix, item.text);
  line.text += item.text;
}

/** Whether a row's gaps are equal, and its two ends align with an adjacent line that has no gap. */
function isJustifiedRow(
  row: readonly PdfLine[],
  neighbors: readonly (PdfLine[] | undefined)[],
): boolean {
  const [{ start, fontSize, baseline }, { end }] = [row[0], row[row.length - 1]];
  const isClose = (first: number, second: number): boolean =>
    Math.abs(first - second) < 0.3 * fontSize;
  const gaps = row.slice(1).map((cell, index) => cell.start - row[index].end);
  return (
    gaps.every((gap) => isClose(gap, gaps[0]) && gap < MAX_JUSTIFIED_GAP * fontSize) &&
    neighbors.some(
      (neighbor) =>
        neighbor?.length === 1 &&
        Math.abs(neighbor[0].baseline - baseline) < 2 * fontSize &&
        isClose(neighbor[0].end, end) &&
        Math.abs(neighbor[0].start - start) < 3 * fontSize,
    )
  );
}

/** In a narrow justified column, the spaces of a line can be as wide as the gaps of a table. */
function mergeJustifiedRows(lines: readonly PdfLine[]): PdfLine[] {
  const rows: PdfLine[][] = [];
  for (const [index, line] of lines.entries()) {
    if (index > 0 && isSameRow(lines[index - 1], line)) rows[rows.length - 1].push(line);
    else rows.push([line]);
  }
  for (const [index, row] of rows.entries()) {
    if (row.length === 1 || !isJustifiedRow(row, [rows[index - 1], rows[index + 1]])) continue;
    const text = row.map((cell) => cell.text).join(' ');
    rows[index] = [{ ...row[0], text, end: row[row.length - 1].end }];
  }
  return rows.flat();
}

/** `view` is the page's box: left, bottom, right and top. */
export function groupLines(
  items: readonly TextItem[],
  view: readonly number[],
  pageIndex: number,
): PdfLine[] {
  const lines: PdfLine[] = [];
  let previous: PdfLine | undefined;
  let isAfterSpace = false;
  for (const textItem of items) {
    const item = convertItem(textItem, view, pageIndex);
    isAfterSpace ||= /^\s/.test(textItem.str);
    if (item.text === '' || isOverprint(previous, item)) continue;
    const line = lines.at(-1);
    const maxGap = MIN_CELL_GAP * item.fontSize;
    if (line && isSameRow(line, item) && Math.abs(item.start - line.end) <= maxGap)
      appendItem(line, item, isAfterSpace);
    else lines.push({ ...item });
    [previous, isAfterSpace] = [item, /\s$/.test(textItem.str)];
  }
  return mergeJustifiedRows(lines);
}

/** The value with the greatest total weight. */
export function findMode(weightedValues: Iterable<readonly [number, number]>): number | undefined {
  const totals = new Map<number, number>();
  for (const [value, weight] of weightedValues)
    totals.set(value, (totals.get(value) ?? 0) + weight);
  return [...totals].sort((a, b) => b[1] - a[1] || a[0] - b[0]).at(0)?.[0];
}

/** The font size of most of the text. */
export function findBodyFontSize(lines: readonly PdfLine[]): number {
  return (
    findMode(lines.map(({ fontSize, text }) => [Math.round(fontSize * 2) / 2, text.length])) ?? 1
  );
}
