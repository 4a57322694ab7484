// Finds the words of a prediction's evidence in the report's text.
import { SPACED_WORD, stemWord, UNSPACED, splitWords } from '../columns/words.js';

/** A segment of a cell. */
export interface TextPiece {
  /** The segment's text. */
  readonly text: string;
  /** Whether it is evidence for the predicted category. */
  readonly marked: boolean;
}

/** One character of a script without spaces, or a word of any other. */
const TOKEN = new RegExp(`([${UNSPACED}])|${SPACED_WORD}`, 'gu');

const LONG_UNSPACED_WORD = new RegExp(`^[${UNSPACED}]{3,}$`, 'u');

/** Splits `text` into marked and unmarked segments. Every word with the stem of one of `words` is marked. */
export function highlightWords(text: string, words: readonly string[]): TextPiece[] {
  const terms = new Set(words.map(stemWord));
  const longWords = words.filter((word) => LONG_UNSPACED_WORD.test(word));
  const spans: [start: number, end: number][] = [];
  const markSpan = (start: number, end: number): void => {
    const last = spans.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(last[1], end);
    else spans.push([start, end]);
  };
  let previous = '';
  for (const { 0: token, 1: unspaced = '', index } of text.matchAll(TOKEN)) {
    const end = index + token.length;
    const pair = text.slice(index - previous.length, end);
    if (previous && terms.has(pair.normalize('NFKC'))) markSpan(index - previous.length, end);
    else if (splitWords(token).some((word) => terms.has(stemWord(word)))) markSpan(index, end);
    for (const word of longWords)
      if (text.startsWith(word, index)) markSpan(index, index + word.length);
    previous = unspaced;
  }
  const boundaries = [0, ...spans.flat(), text.length];
  return boundaries
    .slice(1)
    .map((end, i) => ({ text: text.slice(boundaries[i], end), marked: i % 2 === 1 }))
    .filter((segment) => segment.text !== '');
}
