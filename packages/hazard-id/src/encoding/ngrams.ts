// Hashed word and character n-grams of a text. Saved models depend on these hashes.
import { mixBits } from '@fewlabel/core';
import type { SparseBuilder } from '@fewlabel/linalg-core';
import { hashText, stemWord } from '../columns/words.js';
import { getTokenKind, groupTokens } from './segmentation.js';

export interface NgramState {
  /** A power of two. The first quarter is for words, the second for word pairs, and the rest for character n-grams. */
  readonly bucketCount: number;
}

/** Character n-grams are taken from this many characters of a word. */
const MAX_WORD_LENGTH = 40;
const SPACE = 32;
const STEM_CACHE_SIZE = 2 ** 16;
const SUBLINEAR_COUNTS = Float64Array.from({ length: 256 }, (_, count) => 1 + Math.log(count));

/** A direct-mapped cache of triples: two hashes of a word, and the hash of its stem. It is faster than a `Map` of strings. */
const stemCache = new Int32Array(3 * STEM_CACHE_SIZE);

function hashStem(word: string): number {
  let first = 0x811c9dc5 | 0;
  let second = word.length;
  for (let i = 0; i < word.length; i++) {
    const code = word.charCodeAt(i);
    first = Math.imul(first ^ code, 0x01000193);
    second = (Math.imul(second, 0x2c1b3c6d) + code) | 0;
  }
  const at = 3 * (mixBits(first) & (STEM_CACHE_SIZE - 1));
  if (stemCache[at] !== first || stemCache[at + 1] !== second) {
    stemCache[at] = first;
    stemCache[at + 1] = second;
    stemCache[at + 2] = hashText(stemWord(word));
  }
  return stemCache[at + 2];
}

function combineHashes(first: number, second: number): number {
  return mixBits((Math.imul(first, 0x9e3779b1) + second) | 0);
}

/** The n-grams of one text, in reusable buffers. An entry is a distinct bucket, in order of first occurrence. */
class NgramCounter {
  entryCount = 0;
  occurrenceCount = 0;
  /** These two are by entry. */
  buckets = new Int32Array(0);
  counts = new Int32Array(0);
  /** For each occurrence, its entry and the first and last token that it covers. */
  occurrences = new Int32Array(0);
  /** An open-addressing hash table from a bucket to 1 + its entry. */
  #table = new Int32Array(0);
  #mask = 0;

  reset(maxOccurrenceCount: number): void {
    const size = 2 ** Math.ceil(Math.log2(maxOccurrenceCount + 1));
    if (size > this.buckets.length) {
      [this.buckets, this.counts] = [new Int32Array(size), new Int32Array(size)];
      [this.occurrences, this.#table] = [new Int32Array(3 * size), new Int32Array(2 * size)];
    }
    this.#table.fill(0, 0, 2 * size);
    this.#mask = 2 * size - 1;
    this.entryCount = this.occurrenceCount = 0;
  }

  addOccurrence(bucket: number, firstToken: number, lastToken: number): void {
    const table = this.#table;
    let slot = bucket & this.#mask;
    while (table[slot] !== 0 && this.buckets[table[slot] - 1] !== bucket)
      slot = (slot + 1) & this.#mask;
    if (table[slot] === 0) {
      this.buckets[this.entryCount] = bucket;
      this.counts[this.entryCount] = 0;
      table[slot] = ++this.entryCount;
    }
    const entry = table[slot] - 1;
    const at = 3 * this.occurrenceCount++;
    this.counts[entry]++;
    this.occurrences[at] = entry;
    this.occurrences[at + 1] = firstToken;
    this.occurrences[at + 2] = lastToken;
  }
}

export class NgramHasher {
  /** The number of buckets for words, and also for word pairs. */
  readonly wordBucketCount: number;
  readonly #counter = new NgramCounter();

  constructor(readonly state: NgramState) {
    this.wordBucketCount = state.bucketCount / 4;
  }

  #getCharacterBucket(hash: number): number {
    return 2 * this.wordBucketCount + (hash & (2 * this.wordBucketCount - 1));
  }

  /** Counts the 4-grams of `word` with a space on each side. Lengths 2 to 5 together gave no higher F1. */
  #countCharacterNgrams(word: string, tokenIndex: number): void {
    const length = Math.min(word.length, MAX_WORD_LENGTH);
    // The last four UTF-16 code units, two in each.
    let earlier = 0;
    let later = SPACE;
    for (let i = 0; i <= length; i++) {
      earlier = (earlier << 16) | (later >>> 16);
      later = (later << 16) | (i < length ? word.charCodeAt(i) : SPACE);
      if (i < 2) continue;
      const bucket = this.#getCharacterBucket(combineHashes(mixBits(earlier), later));
      this.#counter.addOccurrence(bucket, tokenIndex, tokenIndex);
    }
  }

  /** Counts words, then word pairs, then character n-grams. Without spaces, a character pair counts as a word. */
  #countNgrams(tokens: readonly string[]): NgramCounter {
    const [counter, mask] = [this.#counter, this.wordBucketCount - 1];
    const kinds = tokens.map(getTokenKind);
    const hashes = new Int32Array(tokens.length);
    let maxOccurrenceCount = 0;
    for (let i = 0; i < tokens.length; i++) {
      hashes[i] = kinds[i] === 'word' ? hashStem(tokens[i]) : hashText(tokens[i]);
      maxOccurrenceCount += 1 + Math.min(tokens[i].length, MAX_WORD_LENGTH);
    }
    counter.reset(maxOccurrenceCount);
    for (let i = 0; i < tokens.length; i++) {
      if (kinds[i] === 'pair') counter.addOccurrence(hashes[i] & mask, i - 1, i + 1);
      else if (kinds[i] === 'word' || (kinds[i - 1] !== 'pair' && kinds[i + 1] !== 'pair'))
        counter.addOccurrence(hashes[i] & mask, i, i);
    }
    for (let i = 1; i < tokens.length; i++) {
      if (kinds[i] !== 'word' || kinds[i - 1] !== 'word') continue;
      const bucket = this.wordBucketCount + (combineHashes(hashes[i - 1], hashes[i]) & mask);
      counter.addOccurrence(bucket, i - 1, i);
    }
    for (let i = 0; i < tokens.length; i++) {
      if (kinds[i] === 'word') this.#countCharacterNgrams(tokens[i], i);
      else if (kinds[i] === 'character')
        counter.addOccurrence(this.#getCharacterBucket(hashes[i]), i, i);
      else if (kinds[i + 2] === 'pair') {
        const bucket = this.#getCharacterBucket(combineHashes(hashes[i], hashes[i + 2]));
        counter.addOccurrence(bucket, i - 1, i + 3);
      }
    }
    return counter;
  }

  /** Adds 1 + log(count) of each n-gram of `tokens`, a result of `splitWords`, to the builder's current row. */
  encodeWords(
    tokens: readonly string[],
    builder: Pick<SparseBuilder, 'add'>,
    offset: number,
  ): void {
    const { entryCount, buckets, counts } = this.#countNgrams(tokens);
    for (let entry = 0; entry < entryCount; entry++)
      builder.add(
        offset + buckets[entry],
        SUBLINEAR_COUNTS[Math.min(counts[entry], SUBLINEAR_COUNTS.length - 1)],
      );
  }

  /** Distributes `attributions`, one per entry that `encodeWords` added, over the whole words that the n-grams cover. */
  attributeWords(tokens: readonly string[], attributions: Float64Array): Map<string, number> {
    const { occurrenceCount, occurrences, counts } = this.#countNgrams(tokens);
    const weights = new Float64Array(tokens.length);
    for (let at = 0; at < 3 * occurrenceCount; at += 3) {
      const entry = occurrences[at];
      const first = occurrences[at + 1];
      const last = occurrences[at + 2];
      // In a run without spaces, the characters are every second token.
      const stride = last - first < 2 ? 1 : 2;
      const weight = attributions[entry] / counts[entry] / ((last - first) / stride + 1);
      for (let i = first; i <= last; i += stride) weights[i] += weight;
    }
    const firstForms = new Map<number | string, string>();
    const totals = new Map<string, number>();
    for (const [word, first, last] of groupTokens(tokens)) {
      const form = firstForms.getOrInsert(
        getTokenKind(tokens[first]) === 'word' ? hashStem(word) : word,
        word,
      );
      let total = totals.get(form) ?? 0;
      for (let i = first; i <= last; i++) total += weights[i];
      totals.set(form, total);
    }
    return totals;
  }
}
