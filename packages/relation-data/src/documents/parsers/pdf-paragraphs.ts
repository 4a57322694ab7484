// Joins the lines of a PDF into paragraphs, across columns and pages, and undoes hyphenation.
import { UNSPACED } from '../../text/words.js';
import { findBodyFontSize, findMode, getGapText, isSameRow, SENTENCE_END } from './pdf-lines.js';
import type { PdfLine } from './pdf-lines.js';

const LIST_ITEM =
  /^(?:[•◦▪●■◆\p{Co}]|[*–-]\s|(?:\d{1,2}\.){0,3}\d{1,2}[.)]\s|(?:\d{1,2}|[一二三四五六七八九十]{1,3})、)/u;
const ENDS_IN_MID_SENTENCE = /(?:[,，、]|\p{L}[-‐\u00AD])$/u;
const STARTS_IN_LOWER_CASE = /^\p{Ll}/u;
const HYPHENATED_END = /([\p{L}\p{N}-]*[\p{L}\p{N}])([-‐\u00AD])$/u;
const HYPHENATED_PREFIX = /^(?:self|non|well|best|cross|half)-\p{L}{5}/u;
const COMPOUND_WORD = /(?<!\p{L})\p{L}+(?:[-‐]\p{L}+)+/gu;

/** Distances in units of the font size. */
const LINE_PITCH = { min: 0.8, max: 3, default: 1.2 };
const MIN_WRAPPED_WIDTH = 10;

/** A wrapped line is at least this fraction of the widest line in its block. */
const MIN_WRAPPED_FRACTION = { spaced: 0.7, unspaced: 0.88 };

/** The distance between two baselines, in units of the font size. */
function getPitch(line: PdfLine, next: PdfLine): number {
  return (next.baseline - line.baseline) / line.fontSize;
}

function hasSameFont(line: PdfLine, next: PdfLine): boolean {
  return line.angle === next.angle && Math.abs(next.fontSize / line.fontSize - 1) < 0.13;
}

function isDirectlyBelow(line: PdfLine, next: PdfLine, maxPitch: number): boolean {
  const pitch = getPitch(line, next);
  return (
    line.pageIndex === next.pageIndex &&
    hasSameFont(line, next) &&
    pitch >= LINE_PITCH.min &&
    pitch <= maxPitch &&
    next.start < line.end &&
    line.start < next.end + 4 * line.fontSize
  );
}

/** 1.25 times the most frequent pitch, so that double-spaced text is joined too. */
function findMaxPitch(lines: readonly PdfLine[]): number {
  const pitches = lines
    .slice(1)
    .flatMap((next, index): [number, number][] =>
      isDirectlyBelow(lines[index], next, LINE_PITCH.max) && !SENTENCE_END.test(lines[index].text)
        ? [[Math.round(getPitch(lines[index], next) * 10) / 10, lines[index].text.length]]
        : [],
    );
  return 1.25 * (findMode(pitches) ?? LINE_PITCH.default);
}

/** The lines that reach the right edge of their block, which is a run of evenly spaced lines. */
function findFullLines(lines: readonly PdfLine[], maxPitch: number): Set<PdfLine> {
  const blocks: PdfLine[][] = [];
  for (const [index, line] of lines.entries()) {
    if (index > 0 && isDirectlyBelow(lines[index - 1], line, maxPitch)) blocks.at(-1)?.push(line);
    else blocks.push([line]);
  }
  return new Set(
    blocks.flatMap((block, index) => {
      // The first line of a paragraph can be alone at the bottom of a page.
      const reference = block.length > 1 ? block : [...block, ...(blocks[index + 1] ?? [])];
      const maxWidth = reference.reduce((max, { start, end }) => Math.max(max, end - start), 0);
      const blockStart = block.reduce((min, { start }) => Math.min(min, start), Infinity);
      return block.filter(({ text, end, fontSize }) => {
        const fraction =
          MIN_WRAPPED_FRACTION[UNSPACED.test(text.slice(-1)) ? 'unspaced' : 'spaced'];
        return end - blockStart >= Math.max(fraction * maxWidth, MIN_WRAPPED_WIDTH * fontSize);
      });
    }),
  );
}

function groupParagraphs(lines: readonly PdfLine[]): PdfLine[][] {
  const maxPitch = findMaxPitch(lines);
  const fullLines = findFullLines(lines, maxPitch);
  const maxFootnoteSize = 0.93 * findBodyFontSize(lines);
  const startsColumn = (line: PdfLine, next: PdfLine): boolean =>
    next.pageIndex === line.pageIndex + 1 ||
    (next.pageIndex === line.pageIndex && getPitch(line, next) < -1 && next.start > line.end);
  const isContinuation = (line: PdfLine, next: PdfLine): boolean => {
    if (!hasSameFont(line, next) || isSameRow(line, next)) return false;
    const isOpen = !SENTENCE_END.test(line.text);
    const isFull = fullLines.has(line);
    if (LIST_ITEM.test(next.text) && !(isOpen && isFull && /^\d{2}[.)]/.test(next.text)))
      return false;
    const isMidSentence =
      ENDS_IN_MID_SENTENCE.test(line.text) || (isOpen && STARTS_IN_LOWER_CASE.test(next.text));
    if (startsColumn(line, next)) return isMidSentence || (isOpen && isFull);
    if (isMidSentence) return isDirectlyBelow(line, next, isFull ? LINE_PITCH.max : maxPitch);
    return isFull && isDirectlyBelow(line, next, maxPitch);
  };

  const paragraphs: PdfLine[][] = [];
  let bodyIndex = -1;
  for (const [index, line] of lines.entries()) {
    const previous = lines[index - 1];
    const body = paragraphs[bodyIndex] ?? [];
    const bodyEnd = body.at(-1);
    if (index > 0 && isContinuation(previous, line)) paragraphs.at(-1)?.push(line);
    else if (
      bodyEnd &&
      body[0].pageIndex === previous.pageIndex &&
      startsColumn(previous, line) &&
      isContinuation(bodyEnd, line)
    ) {
      // Footnotes interrupt the paragraph, so it moves after them.
      paragraphs.splice(bodyIndex, 1);
      paragraphs.push([...body, line]);
    } else paragraphs.push([line]);
    if (line.fontSize > maxFootnoteSize) bodyIndex = paragraphs.length - 1;
  }
  return paragraphs;
}

/** `text` as it is followed by `nextText`: with a space, with its hyphen, or without it. */
function endLine(text: string, nextText: string, compoundWords: ReadonlySet<string>): string {
  const [, stem, hyphen] = HYPHENATED_END.exec(text.slice(-60)) ?? [];
  if (stem === undefined) return text + getGapText(text, nextText);
  const ending = /^[\p{L}-]*/u.exec(nextText)?.[0] ?? '';
  const isSameCase = STARTS_IN_LOWER_CASE.test(ending) || /^\p{Lu}{4,}$/u.test(stem + ending);
  const isCompound =
    !isSameCase ||
    /[\d-]/.test(stem + ending) ||
    HYPHENATED_PREFIX.test(`${stem}-${ending}`) ||
    compoundWords.has(`${stem}-${ending}`.toLowerCase());
  return text.slice(0, -1) + (isCompound && hyphen !== '\u00AD' ? '-' : '');
}

/** The text of each page. Their concatenation has a blank line between paragraphs. */
export function reflowPages(pages: readonly PdfLine[][]): string[] {
  const lines = pages.flat();
  const compoundWords = new Set(
    lines.flatMap(({ text }) => text.toLowerCase().replaceAll('‐', '-').match(COMPOUND_WORD) ?? []),
  );
  const pageTexts = pages.map(() => '');
  const paragraphs = groupParagraphs(lines);
  for (const paragraph of paragraphs) {
    const terminator = paragraph === paragraphs.at(-1) ? '' : '\n\n';
    for (const [index, { text, pageIndex }] of paragraph.entries()) {
      const next = paragraph.at(index + 1);
      const joined = next ? endLine(text, next.text, compoundWords) : text + terminator;
      pageTexts[pageIndex] += joined.replace(/[^\P{Cc}\n]|\u00AD/gu, '');
    }
  }
  return pageTexts;
}
