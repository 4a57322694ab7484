// Loads a BERT, RoBERTa or XLM-R model as the transformers library saves it.
import { FewlabelError, type RunControls } from '@fewlabel/core';
import { ModelRepository, readModelWeights, type Values } from '@fewlabel/nn-runtime';
import * as z from 'zod';
import type { Architecture, Encoder } from './bert.js';
import { DEFAULT_ENCODER_SIZES } from './default-encoder.js';
import { messages } from './messages.js';
import { parseModelFile, readModelJson } from './model-files.js';
import { TextTokenizer, createWordPieceDefinition, tokenizerSettingsSchema } from './tokenizer.js';

const SUPPORTED_SETTINGS = {
  model_type: ['bert', 'roberta', 'xlm-roberta', 'camembert'],
  hidden_act: ['gelu'],
  position_embedding_type: ['absolute'],
};

const configSchema = z.object({
  model_type: z.string().default('bert'),
  num_hidden_layers: z.int().min(1),
  num_attention_heads: z.int().min(1),
  hidden_size: z.int().min(1),
  layer_norm_eps: z.number().default(1e-12),
  pad_token_id: z.int().nullish(),
});

/** For each of our layer names, the transformers layers whose weights are concatenated to form it. */
const LAYER_SOURCES = {
  attention: ['attention.self.query', 'attention.self.key', 'attention.self.value'],
  mix: ['attention.output.dense'],
  mixNorm: ['attention.output.LayerNorm'],
  expand: ['intermediate.dense'],
  contract: ['output.dense'],
  outputNorm: ['output.LayerNorm'],
};

/** A pretrained encoder with its tokenizer. */
export interface Pretrained extends Encoder {
  /** The model's tokenizer. */
  readonly tokenizer: TextTokenizer;
}

function stackTensors(tensors: readonly Values[]): Values {
  if (tensors.length === 1) return tensors[0];
  const [
    {
      data: { length },
      shape,
    },
  ] = tensors;
  const data = new Float32Array(tensors.length * length);
  tensors.forEach((tensor, index) => data.set(tensor.data, index * length));
  return { data, shape: shape.with(0, tensors.length * shape[0]) };
}

/** Drops the prefix of a task's model, and renames the gamma and beta of old files. */
function normalizeWeightName(name: string): string {
  return name
    .replace(/^(bert|roberta)\./, '')
    .replace(/\.gamma$/, '.weight')
    .replace(/\.beta$/, '.bias');
}

async function readEncoder(
  config: z.output<typeof configSchema>,
  repository: ModelRepository,
): Promise<Encoder> {
  const stored = new Map(
    [...(await readModelWeights(repository))].map(([name, values]) => [
      normalizeWeightName(name),
      values,
    ]),
  );
  const getWeight = (name: string): Values => {
    const values = stored.get(name);
    if (!values)
      throw new FewlabelError('INVALID_MODEL', messages.weightMissing({ name }), {
        file: repository.name,
      });
    return values;
  };
  const { hidden_size: width, num_hidden_layers: layers } = config;
  // RoBERTa counts positions from after its padding id. Every token is of type 0, so that is added here.
  const firstPosition = config.model_type === 'bert' ? 0 : (config.pad_token_id ?? 1) + 1;
  const tokenType = getWeight('embeddings.token_type_embeddings.weight').data;
  const positions = getWeight('embeddings.position_embeddings.weight')
    .data.subarray(firstPosition * width)
    .map((value, i) => value + tokenType[i % width]);
  const weights: Record<string, Values> = {
    'embedding.words': getWeight('embeddings.word_embeddings.weight'),
    'embedding.positions': { data: positions, shape: [positions.length / width, width] },
  };
  for (const kind of ['weight', 'bias']) {
    weights[`embedding.norm.${kind}`] = getWeight(`embeddings.LayerNorm.${kind}`);
    for (let index = 0; index < layers; index++) {
      for (const [name, sources] of Object.entries(LAYER_SOURCES)) {
        weights[`layer${index}.${name}.${kind}`] = stackTensors(
          sources.map((source) => getWeight(`encoder.layer.${index}.${source}.${kind}`)),
        );
      }
    }
  }
  return {
    weights,
    architecture: {
      layers,
      width,
      heads: config.num_attention_heads,
      epsilon: config.layer_norm_eps,
    },
  };
}

async function readTokenizer(repository: ModelRepository): Promise<TextTokenizer> {
  const file = await repository.requireFile(['tokenizer.json', 'vocab.txt']);
  if (file.endsWith('.json')) return parseModelFile(file, (text) => new TextTokenizer(text));
  const settingsFile = await repository.findFile(['tokenizer_config.json'], { optional: true });
  const settings =
    settingsFile === undefined ? {} : await readModelJson(settingsFile, tokenizerSettingsSchema);
  return parseModelFile(
    file,
    (text) => new TextTokenizer(createWordPieceDefinition(text, settings)),
  );
}

async function readConfig(repository: ModelRepository): Promise<z.output<typeof configSchema>> {
  const file = await repository.requireFile(['config.json']);
  return readModelJson(file, configSchema, SUPPORTED_SETTINGS);
}

/**
 * Reads the depth and hidden size of a model. It downloads at most config.json, and nothing for a default encoder.
 *
 * @param model - A directory, or a name on Hugging Face.
 * @param controls - Cancellation and progress for the download.
 * @returns The number of layers and the hidden size.
 * @throws The errors of `loadPretrained`.
 * @example
 * await readEncoderSize('FacebookAI/roberta-base'); // { layers: 12, width: 768 }
 */
export async function readEncoderSize(
  model: string,
  controls: RunControls = {},
): Promise<Pick<Architecture, 'layers' | 'width'>> {
  const knownSize = DEFAULT_ENCODER_SIZES.get(model);
  if (knownSize) return knownSize;
  const config = await readConfig(await ModelRepository.open(model, controls));
  return { layers: config.num_hidden_layers, width: config.hidden_size };
}

export async function readPretrained(repository: ModelRepository): Promise<Pretrained> {
  const config = await readConfig(repository);
  const tokenizer = await readTokenizer(repository);
  return { ...(await readEncoder(config, repository)), tokenizer };
}

/**
 * Loads a BERT, RoBERTa, XLM-R or CamemBERT model with safetensors weights, sharded or not.
 *
 * @param model - A directory, or a name on Hugging Face.
 * @param controls - Cancellation and progress for the downloads.
 * @returns The architecture, weights and tokenizer.
 * @throws `UNREADABLE_FILE` if a download fails; `INVALID_MODEL` for a missing, corrupt or unsupported file.
 * @example
 * const { architecture, tokenizer } = await loadPretrained('google-bert/bert-base-cased');
 */
export async function loadPretrained(
  model: string,
  controls: RunControls = {},
): Promise<Pretrained> {
  return readPretrained(await ModelRepository.open(model, controls));
}
