// Splits text at line breaks, except soft wraps.
import type { Span } from './code-points.js';

const LINE = /([^\r\n\f\v\u0085\u2028\u2029]*)(?:\r\n|[^]|$)/g;
const LIST_ITEM_OR_HEADING = /^\s*(?:[-*•#>|]|\d+[.)、]\s|\u3000)/;
const COMMA = /[,，、]/;
const STARTS_IN_LOWER_CASE = /^\s*\p{Ll}/u;
const CHINESE_STOP = /[。！？]/;
/** Characters from this code point on, such as Chinese, are two columns wide. */
const FIRST_WIDE_CODE = 0x2e80;

/** The widths, in columns, at which a line break is taken as a soft wrap. */
const WRAP_WIDTH = { min: 56, max: 100, beforeLowerCase: 30 };

function isSoftWrap(line: string, next: string): boolean {
  if (CHINESE_STOP.test(line.slice(-1))) return false;
  if (!next.trim() || LIST_ITEM_OR_HEADING.test(next) || line.length > WRAP_WIDTH.max) return false;
  if (COMMA.test(line.trimEnd().slice(-1))) return true;
  let width = line.length;
  for (let index = 0; index < line.length; index++)
    if (line.charCodeAt(index) >= FIRST_WIDE_CODE) width++;
  const min = STARTS_IN_LOWER_CASE.test(next) ? WRAP_WIDTH.beforeLowerCase : WRAP_WIDTH.min;
  return width >= min && width <= WRAP_WIDTH.max && !line.startsWith('#');
}

/** The spans of the paragraphs, or of the lines. Some may contain only white space. */
export function* splitParagraphs(text: string, byLine: boolean): Generator<Span> {
  let [start, end, previous] = [0, 0, ''];
  for (const { 1: line, index } of text.matchAll(LINE)) {
    if (byLine || !isSoftWrap(previous, line)) {
      if (end > start) yield [start, end];
      start = index;
    }
    [end, previous] = [index + line.length, line];
  }
  if (end > start) yield [start, end];
}
