// Word boundaries, in scripts with and without spaces.

/** A character of a script that has no spaces between words. */
export const UNSPACED =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}\p{sc=Tibetan}\u3000-\u303F\u30FC\uFF00-\uFF65]/u;
const TWO_WORD_CHARACTERS = /^[\p{L}\p{N}\p{M}]{2}$/u;
const ALPHANUMERIC = /[\p{L}\p{N}]/u;
const COMBINING = /[\p{M}\p{Default_Ignorable_Code_Point}]/u;

/** A word of a script with spaces, or any other single character. */
export interface Word {
  /** The word, with its combining marks. */
  readonly text: string;
  /** Its half-open range of code points in the sentence. */
  readonly pos: readonly [number, number];
  /** Whether white space, or the start of the sentence, precedes it. */
  readonly afterSpace: boolean;
}

/** The characters before and after a UTF-16 offset. */
function getAdjacentCharacters(text: string, offset: number): string[] {
  const before = [...text.slice(Math.max(offset - 2, 0), offset)].at(-1);
  const [after] = text.slice(offset, offset + 2);
  return [before ?? '', after ?? ''];
}

/** Whether a UTF-16 offset is inside a word of a script that has spaces. */
export function isInsideWord(text: string, offset: number): boolean {
  const pair = getAdjacentCharacters(text, offset).join('');
  return !UNSPACED.test(pair) && TWO_WORD_CHARACTERS.test(pair);
}

/** The empty string between two tokens of an unspaced script, and otherwise a space. */
export function getTokenSeparator(left: string, right: string): string {
  return getAdjacentCharacters(left + right, left.length).every((character) =>
    UNSPACED.test(character),
  )
    ? ''
    : ' ';
}

/**
 * Splits a sentence into units such that any entity name is a run of them.
 *
 * @param sentence - The text to split.
 * @param boundaries - Code point offsets at which a word must also end.
 * @returns The words of scripts with spaces, and every other non-space character separately.
 * @example
 * splitWords('观音 Tara,').map(({ text }) => text); // ['观', '音', 'Tara', ',']
 */
export function splitWords(sentence: string, boundaries: ReadonlySet<number> = new Set()): Word[] {
  const words: { text: string; pos: [number, number]; afterSpace: boolean }[] = [];
  let [end, isInWord] = [0, false];
  for (const character of sentence) {
    const start = end++;
    if (/\s/.test(character)) continue;
    const lastWord = words.at(-1);
    const isAdjacent = lastWord?.pos[1] === start;
    const isCombining = COMBINING.test(character);
    const isWordCharacter = ALPHANUMERIC.test(character) && !UNSPACED.test(character);
    if (
      lastWord &&
      isAdjacent &&
      !boundaries.has(start) &&
      (isCombining || (isWordCharacter && isInWord))
    ) {
      lastWord.text += character;
      lastWord.pos[1] = end;
    } else words.push({ text: character, pos: [start, end], afterSpace: !isAdjacent });
    if (!isCombining) isInWord = isWordCharacter;
  }
  return words;
}
