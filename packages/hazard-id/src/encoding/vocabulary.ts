// The terms of the text columns, for the paper recipe and format version 1, and each report's weights.
import type { SparseBuilder } from '@fewlabel/linalg-core';
import { memoize } from '../columns/memoize.js';
import { hashText, splitWords, stemWord } from '../columns/words.js';

export interface VocabularyState {
  /** One term per slot. `null` is a term that unlearning erased. */
  readonly terms: readonly (string | null)[];
  /** The inverse document frequency of each term, then that of unknown terms. Without it, weights are 1. */
  readonly idf?: Float32Array;
}

export type TermCount = [term: string, textCount: number];

const MAX_CACHED_WORDS = 200_000;

/** Each term with its document frequency, the most frequent first. */
export function countTerms(texts: readonly string[]): TermCount[] {
  const counters = new Map<string, { textCount: number; lastText: number }>();
  const getCounter = memoize(
    (word) => counters.getOrInsert(stemWord(word), { textCount: 0, lastText: -1 }),
    MAX_CACHED_WORDS,
  );
  texts.forEach((text, index) => {
    for (const word of splitWords(text)) {
      const counter = getCounter(word);
      if (counter.lastText !== index) counter.textCount++;
      counter.lastText = index;
    }
  });
  return Array.from(counters, ([term, { textCount }]): TermCount => [term, textCount]).sort(
    (a, b) => b[1] - a[1],
  );
}

/** Maps each word to a slot: its term's, or for an unknown term one of the hash buckets after the terms. */
export class Vocabulary {
  readonly #getSlot: (word: string) => number;
  readonly #counts: Int32Array;

  constructor(
    private readonly state: VocabularyState,
    bucketCount: number,
  ) {
    const termCount = state.terms.length;
    const slots = new Map<string | null, number>();
    state.terms.forEach((term, slot) => slots.set(term, slot));
    this.#getSlot = memoize((word) => {
      const term = stemWord(word);
      return slots.get(term) ?? (bucketCount > 0 ? termCount + (hashText(term) % bucketCount) : -1);
    }, MAX_CACHED_WORDS);
    this.#counts = new Int32Array(termCount + bucketCount);
  }

  /** Adds the L2-normalized weights of `words` to the builder's current row. Returns each entry's first word. */
  encodeWords(words: readonly string[], builder: SparseBuilder, offset: number): string[] {
    const [counts, { terms, idf }] = [this.#counts, this.state];
    const slots: number[] = [];
    const firstWords: string[] = [];
    for (const word of words) {
      const slot = this.#getSlot(word);
      if (slot < 0 || counts[slot]++ > 0) continue;
      slots.push(slot);
      firstWords.push(word);
    }
    const weights = slots.map((slot) =>
      idf ? (1 + Math.log(counts[slot])) * idf[Math.min(slot, terms.length)] : 1,
    );
    const norm = idf ? Math.sqrt(weights.reduce((sum, weight) => sum + weight * weight, 0)) : 1;
    slots.forEach((slot, i) => {
      builder.add(offset + slot, weights[i] / norm);
      counts[slot] = 0;
    });
    return firstWords;
  }
}
