// Tokens for characters that a vocabulary lacks, such as Tibetan in bert-base-chinese.
import { Random } from '@fewlabel/core';
import { zeros } from '@fewlabel/nn-runtime';
import type { Pretrained } from './pretrained.js';
import type { TextTokenizer } from './tokenizer.js';

/** A character belongs to the first group that it matches. Stored models depend on the order and on BUCKET_COUNT. */
const SCRIPT_GROUPS = [/\p{sc=Tibetan}/u, /\p{sc=Han}/u, /[\p{L}\p{M}\p{N}]/u, /[^]/u];
/** Tokens per group. The consonants, vowels and subjoined letters of Tibetan, U+0F40 to U+0FBC, get one each. */
const BUCKET_COUNT = 128;
/** The deviations of a group's and of a token's random offset, relative to the unknown token's embedding. */
const [GROUP_DEVIATION, TOKEN_DEVIATION] = [0.7, 0.5];

/**
 * Appends rows for `encodeWithFallback` to the word embeddings. Each is the unknown token's embedding, plus a
 * random vector for its script and one for itself, so that fine-tuning can distinguish both.
 *
 * @param pretrained - An encoder whose vocabulary has an unknown token. It is not modified.
 * @returns The extended encoder, and the id of the first added token.
 * @example
 * const { encoder, fallbackStart } = addFallbackTokens(await loadPretrained('google-bert/bert-base-chinese'));
 */
export function addFallbackTokens(pretrained: Pretrained): {
  encoder: Pretrained;
  fallbackStart: number;
} {
  const { data, shape } = pretrained.weights['embedding.words'];
  const [fallbackStart, width] = shape;
  const table = zeros(fallbackStart + SCRIPT_GROUPS.length * BUCKET_COUNT, width);
  table.data.set(data);
  const unknown = data.subarray((pretrained.tokenizer.unknown ?? 0) * width).subarray(0, width);
  const scale = Math.hypot(...unknown) / Math.sqrt(width);
  const random = new Random();
  const addNoise = (vector: Float32Array, deviation: number): Float32Array =>
    vector.map((value) => value + random.normal(0, deviation * scale));
  for (let group = 0, id = fallbackStart; group < SCRIPT_GROUPS.length; group++) {
    const center = addNoise(unknown, GROUP_DEVIATION);
    for (let bucket = 0; bucket < BUCKET_COUNT; bucket++)
      table.data.set(addNoise(center, TOKEN_DEVIATION), id++ * width);
  }
  const weights = { ...pretrained.weights, 'embedding.words': table };
  return { encoder: { ...pretrained, weights }, fallbackStart };
}

/**
 * Tokenizes a word character by character, with a fallback token for each character that is not in the vocabulary.
 *
 * @param tokenizer - The encoder's tokenizer.
 * @param word - A word for which `tokenizer.encode` gives an unknown token.
 * @param fallbackStart - From `addFallbackTokens`.
 * @returns The ids, none of which is the unknown token.
 * @example
 * const ids = encodeWithFallback(tokenizer, 'སྒྲོལ', fallbackStart);
 */
export function encodeWithFallback(
  tokenizer: TextTokenizer,
  word: string,
  fallbackStart: number,
): number[] {
  return [...word].flatMap((character) => {
    const ids = tokenizer.encode(character);
    // Accent stripping would drop a combining mark, which in Tibetan is a vowel or a subjoined letter.
    if (ids.length > 0 && !ids.some((id) => id === tokenizer.unknown)) return ids;
    const group = SCRIPT_GROUPS.findIndex((pattern) => pattern.test(character));
    const bucket = (character.codePointAt(0) as number) % BUCKET_COUNT;
    return fallbackStart + group * BUCKET_COUNT + bucket;
  });
}
