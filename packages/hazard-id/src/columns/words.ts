// Tokenizes English and Chinese text, and stems the words.
import { mixBits } from '@fewlabel/core';
import { stemmer } from 'stemmer';

const NOT_ASCII = /[^\0-\x7f]/;
const ASCII_WORD = /[a-z0-9]+/g;
/** The scripts that are written without spaces, for a character class. */
export const UNSPACED = '\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}';
export const SPACED_WORD = `(?:(?![${UNSPACED}])[\\p{L}\\p{N}\\p{M}])+`;
const ANY_WORD = new RegExp(`([${UNSPACED}]+)|${SPACED_WORD}`, 'gu');
const WIDE_LETTER = new RegExp(`[^\\0-\\x7f](?<=[${UNSPACED}\\p{L}\\p{N}\\p{M}])`, 'u');
const MAX_STEMMED_LENGTH = 40;

/** Lower-case words. Chinese has no spaces, so each character and each pair of neighbours is one. */
export function splitWords(text: string): string[] {
  const isAscii = !NOT_ASCII.test(text);
  const folded = (isAscii ? text : text.normalize('NFKC')).toLowerCase();
  // Non-ASCII punctuation, such as curly quotes, does not need the slower Unicode pattern.
  if (isAscii || !WIDE_LETTER.test(folded)) return folded.match(ASCII_WORD) ?? [];
  const words: string[] = [];
  for (const [word, unspaced] of folded.matchAll(ANY_WORD)) {
    if (!unspaced) words.push(word);
    let previous = '';
    for (const character of unspaced ?? '') {
      if (previous) words.push(previous + character);
      words.push((previous = character));
    }
  }
  return words;
}

const FUNCTION_WORDS = new Set(
  `about after all also am an and any are as at be because been before being but by can could did do
  does for from had has have he her him his how if in into is it its just me my of on or our she so
  some than that the their them then there these they this those to too us very was we were what when
  where which while who will with would you your`.split(/\s+/),
);

/** Whether a word may be shown as evidence. The model also weights function words and single characters. */
export function isContentWord(word: string): boolean {
  return word.length > 1 && !FUNCTION_WORDS.has(word) && !/[的了]/.test(word);
}

/** The form under which a word is counted: its Porter stem. */
export function stemWord(word: string): string {
  return word.length > MAX_STEMMED_LENGTH ? word : stemmer(word);
}

/** 32 well-mixed bits, from FNV-1a. Saved models depend on it. */
export function hashText(text: string, seed = 0): number {
  let hash = 0x811c9dc5 ^ seed;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return mixBits(hash) >>> 0;
}
