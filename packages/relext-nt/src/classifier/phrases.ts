// Hashed n-grams around an entity pair, which a softmax head may read after the span network's features.
import { crc32 } from 'node:zlib';
import { zeros, type Feed, type Graph, type NamedValues } from '@fewlabel/nn-runtime';
import {
  getPairContext,
  listFeatures,
  type MarkedText,
  type SparseVector,
} from '../denoising/context-features.js';
import { PAIR_WIDTH } from '../extraction/span-heads.js';

/** The number of hash buckets. Stored models depend on it, and on the features' names. */
export const PHRASE_WIDTH = 4096;

/** Whether the last `PHRASE_WIDTH` columns of the softmax head in `weights` are for phrases. */
export function hasPhraseColumns(weights: NamedValues): boolean {
  return weights['head.weight'].shape[1] === PAIR_WIDTH + PHRASE_WIDTH;
}

/** An index may occur more than once. The hash also gives each value a sign, so collisions cancel on average. */
export function hashPhrase(pair: MarkedText): SparseVector {
  const features = listFeatures(getPairContext(pair));
  const hashes = Array.from(features.keys(), (name) => crc32(name));
  return {
    indices: Int32Array.from(hashes, (hash) => hash % PHRASE_WIDTH),
    values: Float32Array.from(features.values(), (value, i) => (hashes[i] >>> 31 ? -value : value)),
  };
}

/**
 * Computes the `phrases` input of an exported model: the words between and beside each pair, without its names.
 *
 * @param pairs - Each has a `text`, and the code point offsets `h.pos` and `t.pos`.
 * @returns A row of 4,096 values for each pair, concatenated.
 * @example
 * const phrases = encodePhrases([{ text: 'Acme buys Bolt.', h: { pos: [0, 4] }, t: { pos: [10, 14] } }]);
 */
export function encodePhrases(pairs: readonly MarkedText[]): Float32Array {
  const { data } = zeros(pairs.length, PHRASE_WIDTH);
  pairs.forEach((pair, row) => {
    const { indices, values } = hashPhrase(pair);
    indices.forEach((index, i) => (data[row * PHRASE_WIDTH + index] += values[i]));
  });
  return data;
}

export const PHRASE_INPUT: Graph['inputs'] = { phrases: { shape: ['pairs', PHRASE_WIDTH] } };

/** The `PHRASE_INPUT`. */
export function packPhrases(pairs: readonly MarkedText[]): Feed {
  return { phrases: { data: encodePhrases(pairs), shape: [pairs.length, PHRASE_WIDTH] } };
}
