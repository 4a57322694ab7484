// Static embeddings (model2vec): a text's vector is the mean of its tokens' rows in one table.
import { FewlabelError } from '@fewlabel/core';
import { readWeights, type ModelRepository } from '@fewlabel/nn-runtime';
import { Tokenizer } from '@huggingface/tokenizers';
import * as z from 'zod';
import { messages } from './messages.js';
import { parseModelFile, readModelJson } from './model-files.js';

/** A static model to download. */
export interface StaticEncoderChoice {
  /** Its name on Hugging Face. */
  readonly name: string;
  /** The size of its files. */
  readonly megabytes: number;
}

const ENGLISH_ENCODER = { name: 'minishlab/potion-base-8M', megabytes: 31 };
const MULTILINGUAL_ENCODER = { name: 'minishlab/potion-multilingual-128M', megabytes: 531 };
const MAX_SAMPLED_TEXTS = 500;
const MAX_NON_ASCII_FRACTION = 0.01;
const MAX_TEXT_LENGTH = 32_768;

/**
 * Selects a static encoder for `loadSentenceEncoder`, from up to 500 of the texts. It is the
 * multilingual one if over 1% of their letters are not ASCII, and otherwise the English one.
 *
 * @param texts - The texts to be encoded.
 * @returns The model's name and download size.
 * @example
 * chooseStaticEncoder(['Smoke in the cabin']).name; // 'minishlab/potion-base-8M'
 */
export function chooseStaticEncoder(texts: readonly string[]): StaticEncoderChoice {
  const stride = Math.ceil(texts.length / MAX_SAMPLED_TEXTS);
  const letters = texts
    .filter((_, index) => index % stride === 0)
    .join('')
    .replace(/\P{L}+/gu, '');
  const nonAsciiCount = letters.replace(/[a-z]+/gi, '').length;
  return nonAsciiCount > MAX_NON_ASCII_FRACTION * letters.length
    ? MULTILINGUAL_ENCODER
    : ENGLISH_ENCODER;
}

export async function isStaticModel(repository: ModelRepository): Promise<boolean> {
  const schema = z.object({
    model_type: z.string().optional(),
    architectures: z.array(z.string()).nullish(),
  });
  const config = await readModelJson(await repository.requireFile(['config.json']), schema);
  return (
    config.model_type === 'model2vec' || config.architectures?.includes('StaticModel') === true
  );
}

/** Returns a function from a text to its unit vector, which is zero for a text with no known token. */
export async function loadStaticModel(
  repository: ModelRepository,
): Promise<(text: string) => Float32Array> {
  const tokenizer = await parseModelFile(
    await repository.requireFile(['tokenizer.json']),
    (text) => new Tokenizer(JSON.parse(text), {}),
  );
  const file = await repository.requireFile(['model.safetensors']);
  const tensors = await readWeights(file);
  const embeddings = tensors.get('embeddings');
  if (embeddings?.shape.length !== 2)
    throw new FewlabelError('INVALID_MODEL', messages.weightMissing({ name: 'embeddings' }), {
      file,
    });
  const [tokenCount, width] = embeddings.shape;
  if (tensors.has('mapping') || tokenCount < (tokenizer.model?.vocab.length ?? 0))
    throw new FewlabelError(
      'INVALID_MODEL',
      messages.embeddingRowsMissing({ rowCount: tokenCount }),
      { file },
    );
  const [table, tokenWeights, unknown] = [
    embeddings.data,
    tensors.get('weights')?.data,
    tokenizer.model?.unk_token_id,
  ];
  return (text) => {
    const sums = new Float64Array(width);
    for (const id of tokenizer.encode(text.slice(0, MAX_TEXT_LENGTH), { add_special_tokens: false })
      .ids) {
      if (id === unknown || !(id < tokenCount)) continue;
      const weight = tokenWeights?.[id] ?? 1;
      for (let j = 0, at = id * width; j < width; j++) sums[j] += weight * table[at++];
    }
    const norm = Math.hypot(...sums) || 1;
    return new Float32Array(sums.map((sum) => sum / norm));
  };
}
