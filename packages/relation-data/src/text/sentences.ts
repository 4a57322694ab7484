// Splits a document into sentences, each with its offset and the known names in it.
import { CodePoints, type Span } from './code-points.js';
import type { Entity } from '../examples/example.js';
import type { Match, NameMatcher } from './name-matcher.js';
import { splitParagraphs } from './paragraphs.js';
import { findSentenceEnds } from './sentence-ends.js';

/** A sentence of a document. */
export interface Sentence {
  /** Exactly the document's text from `offset` on, without white space at its ends. */
  readonly text: string;
  /** The sentence's offset in its document, in code points. */
  readonly offset: number;
}

/** A known name in a sentence: its surface form, and its code point range in that sentence. */
export interface Mention<Value> extends Pick<Entity, 'name' | 'pos'> {
  /** The name's value in the matcher. */
  readonly value: Value;
}

/** A sentence with the known names in it. */
export interface SentenceWithNames<Value> extends Sentence {
  /** In text order, without overlap. */
  readonly mentions: Mention<Value>[];
}

/** How to split a document into sentences. */
export interface SplitOptions {
  /** Take each line as one sentence. Default: false. */
  readonly byLine?: boolean;
}

/** A sentence with more UTF-16 units is split, which bounds the number of name pairs in it. */
const MAX_SENTENCE_LENGTH = 1000;
const BREAK_PATTERNS = [/^[^]*[;；]/, /^[^]*[,，、]/, /^[^]*\s/];

/** Where to split an overlong sentence: at the last semicolon, comma or space in the second half of the limit. */
function findForcedEnd(paragraph: string, start: number): number {
  const middle = start + MAX_SENTENCE_LENGTH / 2;
  const secondHalf = paragraph.slice(middle, start + MAX_SENTENCE_LENGTH);
  const upToBreak = BREAK_PATTERNS.map((pattern) => pattern.exec(secondHalf)?.[0]).find(Boolean);
  return middle + (upToBreak ?? secondHalf.replace(/[\uD800-\uDBFF]$/, '')).length;
}

/** The sentences' spans with the matches in each. No sentence ends inside a match. */
function* splitParagraph<Value>(
  paragraph: string,
  ends: readonly number[],
  matches: readonly Match<Value>[],
): Generator<[Span, Match<Value>[]]> {
  let [start, first, next] = [0, 0, 0];
  const isInsideName = (index: number): boolean => {
    while (next < matches.length && matches[next].span[0] < index) next++;
    return next > 0 && matches[next - 1].span[1] > index;
  };
  const takeSentence = (end: number): [Span, Match<Value>[]] => {
    const sentence: [Span, Match<Value>[]] = [[start, end], matches.slice(first, next)];
    [start, first] = [end, next];
    return sentence;
  };
  for (const end of [...ends, paragraph.length]) {
    while (end - start > MAX_SENTENCE_LENGTH) {
      const forced = findForcedEnd(paragraph, start);
      yield takeSentence(isInsideName(forced) ? matches[next - 1].span[1] : forced);
    }
    if (end > start && !isInsideName(end)) yield takeSentence(end);
  }
}

/**
 * Splits a document into sentences and finds the known names in each. No sentence ends inside a known
 * name, such as "Yahoo! Japan".
 *
 * @param document - Chinese or English text.
 * @param names - The names to find.
 * @param options - Whether each line is a sentence.
 * @returns The sentences in order, with their mentions.
 * @example
 * for (const { text, mentions } of scanSentences(document, index.names)) console.log(text, mentions);
 */
export function* scanSentences<Value>(
  document: string,
  names: Pick<NameMatcher<Value>, 'find'>,
  options: SplitOptions = {},
): Generator<SentenceWithNames<Value>> {
  const { byLine = false } = options;
  const points = new CodePoints(document);
  for (const [base, paragraphEnd] of splitParagraphs(document, byLine)) {
    const paragraph = document.slice(base, paragraphEnd);
    const ends = byLine ? [] : findSentenceEnds(paragraph);
    for (const [[start, end], matches] of splitParagraph(paragraph, ends, names.find(paragraph))) {
      const padded = paragraph.slice(start, end).trimStart();
      if (padded === '') continue;
      const offset = points.toCodePoint(base + end - padded.length);
      const toRelativeOffset = (unit: number): number => points.toCodePoint(base + unit) - offset;
      const mentions = matches.map(({ span, value }): Mention<Value> => ({
        name: paragraph.slice(span[0], span[1]),
        pos: [toRelativeOffset(span[0]), toRelativeOffset(span[1])],
        value,
      }));
      yield { text: padded.trimEnd(), offset, mentions };
    }
  }
}

/**
 * Splits a document into sentences.
 *
 * @param document - Chinese or English text.
 * @param options - Whether each line is a sentence.
 * @returns The sentences in order, each with its offset in code points.
 * @example
 * splitSentences('Dr. Li left. 他回来了。')[1]; // { text: '他回来了。', offset: 13 }
 */
export function splitSentences(document: string, options?: SplitOptions): Sentence[] {
  const sentences = scanSentences(document, { find: () => [] }, options);
  return Array.from(sentences, ({ text, offset }) => ({ text, offset }));
}
