// The column layout of an encoded row: field inputs, terms, hash buckets, n-grams, then the sentence vector.
// Format version 1 has no n-grams, and has the sentence vector before the terms.
import type { SparseBuilder, SparseMatrix } from '@fewlabel/linalg-core';
import { normalizeCategory } from '../columns/labels.js';
import { memoize } from '../columns/memoize.js';
import type { ParseOptions } from '../columns/value-reader.js';
import { hashText } from '../columns/words.js';
import { getFieldWidth, type CategoryField, type Field } from './fields.js';
import { NgramHasher, type NgramState } from './ngrams.js';
import type { SentenceLayer, SentenceState } from './sentences.js';
import { Vocabulary, type VocabularyState } from './vocabulary.js';

export interface EncoderState {
  readonly fields: readonly Field[];
  /** Their words are counted together. */
  readonly textColumns: readonly string[];
  /** The inputs that had a value in nearly every training row. */
  readonly completeColumns: readonly string[];
  readonly vocabulary: VocabularyState;
  /** The number of hash buckets, for terms and category values that have no column. */
  readonly buckets: number;
  /** The defaults for a table whose cells do not show how to parse them. */
  readonly parseOptions: ParseOptions;
  /** What a row's fingerprint hashes. Models of format version 1 hashed the encoded row. */
  readonly fingerprintSource: 'cells' | 'encoding';
  readonly sentences?: SentenceState;
  /** In the default text model, which has no terms. */
  readonly ngrams?: NgramState;
}

/** One row of a sparse matrix. */
export interface EncodedRow {
  readonly matrix: SparseMatrix;
  readonly row: number;
}

const MIN_EDIT_COSINE = 0.5;
/** The fraction of one text's squared weight that the other contains: 1 for a truncated text. */
const MIN_EDIT_CONTAINMENT = 0.7;

function toEntries(
  { matrix, row }: EncodedRow,
  endColumn: number,
  idf?: Float32Array,
): Map<number, number> {
  const entries = new Map<number, number>();
  for (let at = matrix.rowStarts[row]; at < matrix.rowStarts[row + 1]; at++) {
    const column = matrix.indices[at];
    if (column < endColumn) entries.set(column, matrix.values[at] * (idf?.[column] ?? 1));
  }
  return entries;
}

export class RowEncoder {
  /** The first column of each field, then the end of the last field. */
  readonly offsets: readonly number[];
  readonly firstTerm: number;
  readonly firstBucket: number;
  readonly firstNgram: number;
  readonly firstSentenceColumn: number;
  /** The end of the columns that tell whether two rows are one report: without word pairs and character n-grams. */
  readonly identityWidth: number;
  readonly width: number;
  readonly ngrams?: NgramHasher;
  readonly vocabulary: Vocabulary;
  /** For each category field, a function from a cell to the column that it sets, or −1. */
  readonly columnFinders: readonly (((cell: string) => number) | undefined)[];

  constructor(
    readonly state: EncoderState,
    readonly sentences?: SentenceLayer,
  ) {
    const offsets = [0];
    state.fields.forEach((field, i) => offsets.push(offsets[i] + getFieldWidth(field)));
    this.offsets = offsets;
    const [fieldWidth, sentenceWidth] = [
      offsets[state.fields.length],
      state.sentences?.probe.length ?? 0,
    ];
    this.ngrams = state.ngrams && new NgramHasher(state.ngrams);
    this.firstTerm = fieldWidth + (state.ngrams ? 0 : sentenceWidth);
    this.firstBucket = this.firstTerm + state.vocabulary.terms.length;
    this.firstNgram = this.firstBucket + state.buckets;
    this.identityWidth = this.firstNgram + (this.ngrams?.wordBucketCount ?? 0);
    this.firstSentenceColumn = state.ngrams
      ? this.firstNgram + state.ngrams.bucketCount
      : fieldWidth;
    this.width = state.ngrams ? this.firstSentenceColumn + sentenceWidth : this.firstNgram;
    this.vocabulary = new Vocabulary(state.vocabulary, state.buckets);
    this.columnFinders = state.fields.map((field, i) =>
      field.kind === 'category' ? this.#createColumnFinder(field, i) : undefined,
    );
  }

  #createColumnFinder({ levels }: CategoryField, index: number): (cell: string) => number {
    const { buckets } = this.state;
    return memoize((cell) => {
      const key = normalizeCategory(cell);
      const level = levels.indexOf(key);
      if (level >= 0) return this.offsets[index] + level;
      return buckets > 0 && key !== ''
        ? this.firstBucket + (hashText(key, index + 1) % buckets)
        : -1;
    }, 5000);
  }

  /** Adds a text's entries to the builder's current row. Returns the `words` of `EncodedRows`. */
  encodeText(
    words: readonly string[],
    sentence: ArrayLike<number>,
    builder: SparseBuilder,
  ): readonly string[] {
    this.ngrams?.encodeWords(words, builder, this.firstNgram);
    for (let j = 0; j < sentence.length; j++)
      builder.add(this.firstSentenceColumn + j, sentence[j]);
    return this.ngrams || words.length === 0
      ? words
      : this.vocabulary.encodeWords(words, builder, this.firstTerm);
  }

  /** A copy with the same layout, without the terms and category values of unused columns. */
  eraseColumns(isUnused: (column: number) => boolean): RowEncoder {
    const { state, offsets, firstTerm } = this;
    const eraseNames = (names: readonly (string | null)[], offset: number): (string | null)[] =>
      names.map((name, i) => (isUnused(offset + i) ? null : name));
    const fields = state.fields.map((field, i) =>
      field.kind === 'category'
        ? { ...field, levels: eraseNames(field.levels, offsets[i]) }
        : field,
    );
    const terms = eraseNames(state.vocabulary.terms, firstTerm);
    const idf = state.vocabulary.idf?.map((weight, slot) => (terms[slot] === null ? 0 : weight));
    return new RowEncoder({ ...state, fields, vocabulary: { terms, idf } }, this.sentences);
  }

  /** Whether one row could be an edit of the other: by its text or, if neither has any, by its fields. `idf` weights n-grams. */
  areSimilar(first: EncodedRow, second: EncodedRow, idf?: Float32Array): boolean {
    const { offsets, firstTerm, state } = this;
    const [a, b] = [first, second].map((side) => toEntries(side, this.identityWidth, idf));
    const sumTerms = (entries: Map<number, number>, weigh: (column: number) => number): number =>
      entries.keys().reduce((sum, column) => (column < firstTerm ? sum : sum + weigh(column)), 0);
    const square = (entries: Map<number, number>, column: number): number =>
      (entries.get(column) ?? 0) ** 2;
    const [normA, normB] = [a, b].map((side) => sumTerms(side, (column) => square(side, column)));
    if (state.textColumns.length > 0 && normA + normB > 0) {
      const product = sumTerms(a, (column) => (a.get(column) ?? 0) * (b.get(column) ?? 0));
      return (
        product / Math.sqrt(normA * normB) >= MIN_EDIT_COSINE ||
        sumTerms(b, (column) => square(a, column)) / normA >= MIN_EDIT_CONTAINMENT ||
        sumTerms(a, (column) => square(b, column)) / normB >= MIN_EDIT_CONTAINMENT
      );
    }
    const changedCount = state.fields.filter((_, field) => {
      for (let j = offsets[field]; j < offsets[field + 1]; j++)
        if (a.get(j) !== b.get(j)) return true;
      return false;
    }).length;
    return (
      changedCount < state.fields.length && changedCount <= Math.max(1, state.fields.length / 4)
    );
  }
}
