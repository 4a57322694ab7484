// Selects and initializes the trainable weights, and merges them back into the encoder.
import type { Random } from '@fewlabel/core';
import { zeros, type NamedValues, type Parameter, type Values } from '@fewlabel/nn-runtime';
import { DENSE_LAYERS, type Encoder } from '@fewlabel/text-encoder';

export interface Tuning {
  /** `lora` adds a low-rank change to each dense layer (Hu et al. 2021). `full` trains the weights themselves. */
  readonly tuning: 'lora' | 'full';
  /** How many of the top layers are tuned. The default is all, and for `full` the embeddings too. */
  readonly layers?: number;
}

const RANK = 16;
const HEAD_DEVIATION = 0.01;

export function createRandomTensor(shape: number[], draw: () => number): Values {
  return { shape, data: zeros(...shape).data.map(draw) };
}

function listTopLayers({ architecture }: Encoder, count = Infinity): string[] {
  const all = Array.from({ length: architecture.layers }, (_, index) => `layer${index}`);
  return all.slice(Math.max(0, all.length - count));
}

/** Creates LoRA adapters with B = 0, for the top `layers` layers or for all. */
function initializeAdapters(
  encoder: Encoder,
  layers: number | undefined,
  random: Random,
): Record<string, Parameter> {
  const adapters: Record<string, Parameter> = {};
  for (const layer of listTopLayers(encoder, layers)) {
    for (const dense of DENSE_LAYERS) {
      const name = `${layer}.${dense}`;
      const [outputs, inputs] = encoder.weights[`${name}.weight`].shape;
      adapters[`${name}.down`] = createRandomTensor(
        [RANK, inputs],
        () => random.uniform(-1, 1) / Math.sqrt(inputs),
      );
      adapters[`${name}.up`] = zeros(outputs, RANK);
    }
  }
  return adapters;
}

export function initializeSoftmaxHead(
  featureCount: number,
  classPriors: readonly number[],
  random: Random,
): Record<string, Parameter> {
  return {
    'head.weight': createRandomTensor([classPriors.length, featureCount], () =>
      random.normal(0, HEAD_DEVIATION),
    ),
    // The bias starts at the log priors. From zero, the encoder would first fit them by collapsing its outputs.
    'head.bias': { shape: [classPriors.length], data: Float32Array.from(classPriors, Math.log) },
  };
}

/** The trainable parameters of the encoder. */
export function initializeTunedWeights(
  encoder: Encoder,
  { tuning, layers }: Tuning,
  random: Random,
): Record<string, Parameter> {
  const { weights } = encoder;
  if (tuning === 'lora') return initializeAdapters(encoder, layers, random);
  if (layers === undefined) return weights;
  const parameters: Record<string, Parameter> = {};
  for (const layer of listTopLayers(encoder, layers)) {
    for (const name in weights) if (name.startsWith(`${layer}.`)) parameters[name] = weights[name];
  }
  return parameters;
}

/** W + B A, four ranks at a time. */
function addAdapter({ data, shape }: Values, down: Float32Array, up: Float32Array): Values {
  const [outputs, inputs] = shape;
  const merged = data.slice();
  for (let output = 0; output < outputs; output++) {
    const row = merged.subarray(output * inputs, (output + 1) * inputs);
    for (let rank = 0; rank < RANK; rank += 4) {
      const [a, b, c, d] = up.subarray(output * RANK + rank);
      for (let i = 0, at = rank * inputs; i < inputs; i++, at++) {
        row[i] +=
          a * down[at] +
          b * down[at + inputs] +
          c * down[at + 2 * inputs] +
          d * down[at + 3 * inputs];
      }
    }
  }
  return { data: merged, shape };
}

/** The weights of the tuned network, with no adapters left. */
export function mergeParameters(weights: NamedValues, parameters: NamedValues): NamedValues {
  const merged = { ...weights };
  for (const [name, { data, shape }] of Object.entries(parameters)) {
    const layer = name.slice(0, name.lastIndexOf('.'));
    if (name.endsWith('.up'))
      merged[`${layer}.weight`] = addAdapter(
        weights[`${layer}.weight`],
        parameters[`${layer}.down`].data,
        data,
      );
    else if (!name.endsWith('.down')) merged[name] = { data, shape };
  }
  return merged;
}
