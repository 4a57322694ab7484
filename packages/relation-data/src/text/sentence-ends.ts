// Finds the sentence boundaries in a Chinese or English paragraph.
import { UNSPACED } from './words.js';

/** Final punctuation, the quotes and brackets that it closes, and footnote marks such as [3]. */
const ENDING = /([。｡！？．.!?]+)(?:[”’」』）》】〕)\]]|["'](?![\p{L}\p{N}])|\[\d{1,3}\])*/gu;
const ALWAYS_FINAL = /[。｡！？]/;
const CONTINUES = /^\s*[\p{Ll},;:，；、]/u;
const LAST_WORD = /[\p{L}.]*$/u;
const INITIALS = /^(?:\p{Lu}|(?:\p{L}{1,2}\.)+\p{L})$/u;
/** Words that, after an abbreviation, indicate a new sentence. */
const SENTENCE_START_WORD =
  /^\s+(?:The|An?|It|Its|He|She|They|We|This|That|These|Those|There|His|Her|Their|In|But|However)\s/;

/** `TITLES` precede a name and never end a sentence. `ABBREVIATIONS` may end one. */
const TITLES =
  /^(?:mr|mrs|ms|dr|prof|st|mt|rev|ven|gen|gov|sen|rep|lt|col|capt|sgt|vs|cf|skt|tib)$/i;
const ABBREVIATIONS =
  /^(?:inc|ltd|co|corp|bros|jr|sr|etc|al|dept|univ|ave|jan|feb|apr|aug|sept?|oct|nov|dec)$/i;
const BEFORE_NUMBER = /^(?:no|nos|fig|figs|vol|pp?|ch|sec|eq|ca?|b|d|r|approx|mar|jun|jul)$/i;

/** The number of characters examined on each side of an ambiguous punctuation mark. */
const CONTEXT_LENGTH = 12;

function isFinal(before: string, marks: string, after: string): boolean {
  if (UNSPACED.test(before.slice(-1)) && (marks.length === 1 || !marks.includes('.')))
    return !/^[a-z\d]/.test(after);
  if (!/^\s/.test(after)) return /[!?]/.test(marks) && UNSPACED.test(after.slice(0, 1));
  if (CONTINUES.test(after)) return false;
  if (marks !== '.') return true;
  const word = LAST_WORD.exec(before)?.[0] ?? '';
  if (TITLES.test(word) || /^\s*\d{1,3}$/.test(before)) return false;
  if (INITIALS.test(word) || ABBREVIATIONS.test(word)) return SENTENCE_START_WORD.test(after);
  return !(BEFORE_NUMBER.test(word) && /^\s+\d/.test(after));
}

/** The UTF-16 offset after each sentence, except a last one without final punctuation. */
export function findSentenceEnds(paragraph: string): number[] {
  const ends: number[] = [];
  for (const { 0: ending, 1: marks, index } of paragraph.matchAll(ENDING)) {
    const end = index + ending.length;
    const final =
      ALWAYS_FINAL.test(marks) ||
      isFinal(
        paragraph.slice(Math.max(0, index - CONTEXT_LENGTH), index),
        marks,
        paragraph.slice(end, end + CONTEXT_LENGTH),
      );
    if (final) ends.push(end);
  }
  return ends;
}
