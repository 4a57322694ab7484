// Splits text at every offset where a name may start or end, and hashes each folded token.
import { foldCharacter, CHARACTER_CLASS } from './fold.js';

/** The fields of each token: its UTF-16 offsets, a 64-bit hash, and whether a space precedes it. */
export const [START, END, HASH_LOW, HASH_HIGH, AFTER_SPACE, TOKEN_SIZE] = [0, 1, 2, 3, 4, 5];

export interface Tokens {
  /** `TOKEN_SIZE` fields per token, in a shared buffer that the next call overwrites. */
  readonly fields: Int32Array;
  /** The number of fields in use. */
  readonly length: number;
}

const { space, letter, unspaced, mark, invisible } = CHARACTER_CLASS;
const [LINE_FEED, CARRIAGE_RETURN] = [10, 13];

let buffer = new Int32Array(TOKEN_SIZE * 1024);

/** A token is a word of a script with spaces, or else one character. A line break within Chinese is ignored. */
export function tokenizeText(text: string): Tokens {
  let fields = buffer;
  let base = -TOKEN_SIZE;
  let lastClass: number = space;
  let sawSpace = true;
  let sawBreak = false;
  let low = 0;
  let high = 0;
  for (let index = 0; index < text.length;) {
    const start = index;
    const codePoint = text.codePointAt(index) as number;
    index += codePoint > 0xffff ? 2 : 1;
    const { folded, characterClass } = foldCharacter(codePoint);
    if (characterClass === invisible) continue;
    if (characterClass === space) {
      sawSpace = true;
      sawBreak ||= codePoint === LINE_FEED || codePoint === CARRIAGE_RETURN;
      continue;
    }
    if (
      sawSpace ||
      (characterClass !== mark && (characterClass !== letter || lastClass !== letter))
    ) {
      base += TOKEN_SIZE;
      if (base === fields.length) {
        buffer = new Int32Array(2 * base);
        buffer.set(fields);
        fields = buffer;
      }
      const isWrap = sawBreak && characterClass === unspaced && lastClass === unspaced;
      fields[base + START] = start;
      low = high = 1;
      fields[base + AFTER_SPACE] = sawSpace && !isWrap && base > 0 ? 1 : 0;
      sawSpace = sawBreak = false;
      lastClass = characterClass;
    }
    for (let unit = 0; unit < folded.length; unit++) {
      const code = folded.charCodeAt(unit);
      high = Math.imul(high ^ code, 0x85ebca6b);
      high ^= high >>> 15;
      low = Math.imul(low + code, 0x9e3779b1);
    }
    fields[base + HASH_LOW] = low;
    fields[base + HASH_HIGH] = high;
    fields[base + END] = index;
  }
  return { fields, length: base + TOKEN_SIZE };
}
