// Token ids and vectors of a pretrained encoder, for comparison with transformers.
import { createEngine, type EngineOptions } from '@fewlabel/nn-runtime';
import { packPassages } from './packing.js';
import { EncoderPass, PASSAGE_INPUTS } from './bert.js';
import { loadPretrained } from './pretrained.js';

/** One text's result from `encodeTokens`. */
export interface EncodedText {
  /** The token ids, including the start and end tokens. */
  readonly ids: number[];
  /** The last layer's vector for each token, concatenated. */
  readonly vectors: Float32Array;
}

/**
 * Encodes a few short texts in one run, to check an encoder against its reference implementation.
 *
 * @param encoder - A directory, or a name on Hugging Face.
 * @param texts - Texts that fit the encoder's maximum length.
 * @param options - The engine's options.
 * @returns The ids and vectors of each text.
 * @throws The errors of `loadPretrained`; `INVALID_OPTION`.
 * @example
 * const [{ ids, vectors }] = await encodeTokens('google-bert/bert-base-cased', ['Smoke rose.']);
 */
export async function encodeTokens(
  encoder: string,
  texts: readonly string[],
  options?: EngineOptions,
): Promise<EncodedText[]> {
  const pretrained = await loadPretrained(encoder);
  const {
    tokenizer,
    architecture: { width },
  } = pretrained;
  const passages = texts.map((text) => [
    tokenizer.start,
    ...tokenizer.encodeExact(text),
    tokenizer.end,
  ]);
  const { feed, starts } = packPassages(passages);
  const program = await createEngine(options).compile({
    inputs: PASSAGE_INPUTS,
    build: (scope) => ({ vectors: new EncoderPass(scope, pretrained).run() }),
  });
  const { vectors } = await program.run(feed).finally(() => program.dispose());
  return passages.map((ids) => {
    const start = (starts.get(ids) as number) * width;
    return { ids, vectors: vectors.data.slice(start, start + ids.length * width) };
  });
}
