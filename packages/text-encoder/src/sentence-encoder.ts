// A sentence-transformers model: one vector for a text of any length.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { controlOptions, parseOptions, Turns } from '@fewlabel/core';
import { createEngine, engineOptions, ModelRepository } from '@fewlabel/nn-runtime';
import * as z from 'zod';
import { EncoderPass, PASSAGE_INPUTS } from './bert.js';
import { packPassages } from './packing.js';
import { poolTokens, readPoolingModes, type PoolingMode } from './pooling.js';
import { readPretrained } from './pretrained.js';
import { isStaticModel, loadStaticModel } from './static-encoder.js';

/** Sentence models are trained on short passages, and attention is quadratic in the length. */
const MAX_PASSAGE_TOKENS = 128;
const MAX_TEXT_TOKENS = 2048;
/** Bounds the tokenizer's work, at 16 characters per token. */
const MAX_TEXT_LENGTH = 16 * MAX_TEXT_TOKENS;

const optionsSchema = z.strictObject({ ...engineOptions, ...controlOptions });

/** Options of `loadSentenceEncoder`: those of the engine, and the controls for the download. */
export type SentenceEncoderOptions = z.input<typeof optionsSchema>;

/** A loaded sentence model. */
export interface SentenceEncoder {
  /** The name on Hugging Face, or the directory's absolute path. */
  readonly name: string;
  /** The pooling modes, whose results are concatenated. */
  readonly pooling: readonly PoolingMode[];
  /** Pools the vectors of the first 2,048 tokens of `text` into one vector of length 1. */
  encode(text: string): Promise<Float32Array>;
  /** Returns this encoder with mean pooling, which fewlabel 0.1 used for every model. Both share one session. */
  withMeanPooling(): SentenceEncoder;
  /** Releases the session after the pending calls. */
  dispose(): void;
}

/** Splits `ids` into chunks of nearly equal length, at most `maxLength`. */
function splitEvenly(ids: readonly number[], maxLength: number): number[][] {
  const count = Math.max(1, Math.ceil(ids.length / maxLength));
  const size = Math.ceil(ids.length / count);
  return Array.from({ length: count }, (_, i) => ids.slice(i * size, (i + 1) * size));
}

/**
 * Loads a BERT, RoBERTa or XLM-R sentence model (Reimers and Gurevych 2019) with its pooling setting.
 * Each text is encoded in a separate run, so its vector never depends on other texts.
 * It also loads a static model2vec model, which needs no engine and gives zeros for a text with no known token.
 *
 * @param model - A directory, or a name on Hugging Face.
 * @param options - The engine's options, `signal` and `onProgress`.
 * @returns The encoder.
 * @throws The errors of `loadPretrained`; `INVALID_OPTION`.
 * @example
 * const encoder = await loadSentenceEncoder('sentence-transformers/all-MiniLM-L6-v2');
 * const vector = await encoder.encode('Smoke in the cabin');
 */
export async function loadSentenceEncoder(
  model: string,
  options?: SentenceEncoderOptions,
): Promise<SentenceEncoder> {
  const { signal, onProgress, ...engineSettings } = parseOptions(optionsSchema, options);
  const repository = await ModelRepository.open(model, { signal, onProgress });
  const name = existsSync(model) ? resolve(model) : model;
  const queue = new Turns();
  if (await isStaticModel(repository)) {
    const embedText = await loadStaticModel(repository);
    const encoder: SentenceEncoder = {
      name,
      pooling: ['mean'],
      encode: (text) => queue.take(async () => embedText(text)),
      withMeanPooling: () => encoder,
      dispose: () => queue.close(),
    };
    return encoder;
  }
  const engine = createEngine(engineSettings);
  const pretrained = await readPretrained(repository);
  const modelPooling = await readPoolingModes(repository);
  const { tokenizer, architecture, weights } = pretrained;
  const maxChunkLength = Math.min(MAX_PASSAGE_TOKENS, weights['embedding.positions'].shape[0]) - 2;
  const program = await engine.compile({
    inputs: PASSAGE_INPUTS,
    build: (scope) => ({ vectors: new EncoderPass(scope, pretrained).run() }),
  });

  async function encodeText(text: string, pooling: readonly PoolingMode[]): Promise<Float32Array> {
    const ids = tokenizer.encode(text.slice(0, MAX_TEXT_LENGTH)).slice(0, MAX_TEXT_TOKENS);
    const passages = splitEvenly(ids, maxChunkLength).map((chunk) => [
      tokenizer.start,
      ...chunk,
      tokenizer.end,
    ]);
    const { feed, starts } = packPassages(passages);
    const { vectors } = await program.run(feed);
    const ranges = Array.from(starts, ([{ length }, start]) => ({ start, length }));
    return poolTokens(pooling, vectors.data, architecture.width, ranges);
  }

  const createEncoder = (pooling: readonly PoolingMode[]): SentenceEncoder => ({
    name,
    pooling,
    encode: (text) => queue.take(() => encodeText(text, pooling)),
    withMeanPooling: () => createEncoder(['mean']),
    dispose: () => queue.close(() => program.dispose()),
  });
  return createEncoder(modelPooling);
}
