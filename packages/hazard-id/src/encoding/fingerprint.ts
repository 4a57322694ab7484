// A 53-bit hash of a row's inputs. Saved models depend on these functions.
import { mixBits } from '@fewlabel/core';
import type { SparseMatrix } from '@fewlabel/linalg-core';

const float = new Float64Array(1);
const floatWords = new Int32Array(float.buffer);

function combineWords(low: number, high: number): number {
  return (mixBits(high) >>> 11) * 2 ** 32 + (mixBits(low) >>> 0);
}

/** Hashes parsed cells, so that the result does not depend on the vocabulary, the recipe or the processor. */
export class Fingerprinter {
  #low = 1;
  #high = 2;

  #addWord(word: number): void {
    this.#low = mixBits(this.#low + word);
    this.#high = (Math.imul(this.#high ^ this.#low, 0x9e3779b1) + word) | 0;
  }

  /** A number is rounded to 12 significant digits or so, since spreadsheets store 15. */
  addNumber(value: number | undefined): void {
    float[0] = value === undefined ? Infinity : value + 0;
    const word = Math.round((floatWords[0] >>> 0) / 2 ** 12);
    this.#addWord(floatWords[1] + (word >>> 20));
    this.#addWord(word & 0xfffff);
  }

  addText(text: string): void {
    let [first, second] = [0x811c9dc5, text.length];
    for (let i = 0; i < text.length; i++) {
      const code = text.charCodeAt(i);
      first = Math.imul(first ^ code, 0x01000193);
      second = (Math.imul(second, 0x2c1b3c6d) + code) | 0;
    }
    this.#addWord(first);
    this.#addWord(second);
  }

  /** Returns the hash of what was added, and starts the next row. */
  finishRow(): number {
    const fingerprint = combineWords(this.#low, this.#high);
    this.#low = 1;
    this.#high = 2;
    return fingerprint;
  }
}

/** The fingerprint of format version 1, which hashes the encoded row. */
export function hashEncodedRow({ rowStarts, indices, values }: SparseMatrix, row: number): number {
  let [low, high] = [1, 2];
  for (let at = rowStarts[row]; at < rowStarts[row + 1]; at++) {
    const amount = (values[at] * 2 ** 29) | 0;
    low = mixBits(low + amount) + indices[at];
    high = Math.imul(high ^ low, 0x9e3779b1) + amount;
  }
  return combineWords(low, high);
}
