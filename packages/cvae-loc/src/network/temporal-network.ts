// The default network: an embedding and an attention for each stream, then temporal convolutions
// over all streams, with heads for the labels and for the extent of an action.
import type { Random } from '@fewlabel/core';
import {
  tf,
  zeros,
  type Feed,
  type Graph,
  type NamedValues,
  type Scope,
} from '@fewlabel/nn-runtime';
import {
  getStreamWidth,
  type EncodedSequence,
  type StreamLayout,
} from '../features/stream-encoder.js';
import { CLASSIFIER, applyDense, computeMaximum, initDenseLayers } from './layers.js';

/** The shape of a default network. */
export interface Architecture {
  readonly streams: readonly StreamLayout[];
  /** The width of each stream's embedding. */
  readonly embeddingSize: number;
  /** The distance between the taps of each convolution, in snippets. */
  readonly dilations: readonly number[];
  /** The weight of the softmax head in the scores, from 0 to 1. The sigmoid head has the rest. */
  readonly exclusiveWeight: number;
  /** Whether taps beyond a sequence repeat its end, as in format version 1, instead of reflecting. For detection only. */
  readonly repeatsEnds?: boolean;
}

export interface DropoutRates {
  readonly input: number;
  readonly hidden: number;
}

export const NO_DROPOUT: DropoutRates = { input: 0, hidden: 0 };
const ATTENTION_SIZE = 32;
const INITIAL_LOGIT = -2;
/** The softmax head, whose last column is the background. */
const EXCLUSIVE_CLASSIFIER = `${CLASSIFIER}/exclusive`;
/** A predicted distance to a boundary is between e^−5 and e^5 snippets. */
const MAX_LOG_DISTANCE = 5;

/** The first stream has no suffix, as in format version 1. */
function getEmbeddingName(stream: number): string {
  return `embedding${stream || ''}`;
}

export function initTemporalWeights(
  { streams, embeddingSize, dilations }: Architecture,
  labelCount: number,
  random: Random,
): NamedValues {
  const width = streams.length * embeddingSize;
  const sizes = Object.fromEntries([
    ...streams.flatMap((layout, stream) => [
      [getEmbeddingName(stream), [getStreamWidth(layout), embeddingSize]],
      [`attention${stream}/convolution`, [3 * embeddingSize, ATTENTION_SIZE]],
      [`attention${stream}/output`, [ATTENTION_SIZE, 1]],
    ]),
    ...dilations.map((_, layer) => [`convolution${layer}`, [3 * width, width]]),
    [CLASSIFIER, [width, labelCount]],
    [EXCLUSIVE_CLASSIFIER, [width, labelCount + 1]],
    ['extent', [width, 2]],
  ]);
  const weights = initDenseLayers(sizes, random);
  weights[`${CLASSIFIER}/bias`].data.fill(INITIAL_LOGIT);
  return weights;
}

/** The attention's convolution has a dilation of 1. */
function listTapDistances({ dilations }: Architecture): number[] {
  return [...new Set([1, ...dilations])];
}

export function declareSequenceInputs(
  architecture: Architecture,
  viewCount: number,
): Graph['inputs'] {
  return Object.fromEntries([
    ...architecture.streams.flatMap((layout, stream) =>
      Array.from({ length: viewCount }, (_, view) => [
        `stream${stream}/view${view}`,
        { shape: ['snippets', getStreamWidth(layout)] },
      ]),
    ),
    ...listTapDistances(architecture).flatMap((distance) =>
      [`taps${distance}`, `readers${distance}`].map((name) => [
        name,
        { shape: ['snippets', 3], dtype: 'int32' },
      ]),
    ),
  ]);
}

/** A sequence, and the rows of it to use, which may repeat or skip rows to change its speed. */
export interface SampledSequence {
  readonly sequence: EncodedSequence;
  readonly rows: readonly number[];
}

/**
 * Returns the row that each of a snippet's three taps reads and, for each row, the three taps that
 * read it. With reflection at the ends of each sequence, there are always exactly three.
 */
function createTaps(
  lengths: readonly number[],
  distance: number,
  repeatsEnds = false,
): Int32Array[] {
  const total = lengths.reduce((sum, length) => sum + length);
  const [indices, readers, counts] = [3 * total, 3 * total, total].map(
    (size) => new Int32Array(size),
  );
  let start = 0;
  for (const length of lengths) {
    for (let tap = 3 * start; tap < 3 * (start + length); tap++) {
      const position = Math.floor(tap / 3) - start + ((tap % 3) - 1) * distance;
      const phase = Math.abs(position + 0.5) % (2 * length);
      const offset = repeatsEnds
        ? Math.max(0, Math.min(length - 1, position))
        : Math.min(phase, 2 * length - phase) - 0.5;
      const row = (indices[tap] = start + offset);
      readers[3 * row + (counts[row]++ % 3)] = tap;
    }
    start += length;
  }
  return [indices, readers];
}

/** Concatenates the sequences without padding. */
export function packSequences(
  samples: readonly SampledSequence[],
  architecture: Architecture,
): Feed {
  const total = samples.reduce((sum, { rows }) => sum + rows.length, 0);
  const views = architecture.streams.flatMap((layout, stream) =>
    samples[0].sequence.streams[stream].map((_, view) => {
      const width = getStreamWidth(layout);
      const packed = zeros(total, width);
      let offset = 0;
      for (const { sequence, rows } of samples) {
        const source = sequence.streams[stream][view];
        for (const row of rows)
          packed.data.set(source.subarray(row * width, (row + 1) * width), width * offset++);
      }
      return [`stream${stream}/view${view}`, packed];
    }),
  );
  const lengths = samples.map(({ rows }) => rows.length);
  const taps = listTapDistances(architecture).flatMap((distance) => {
    const [indices, readers] = createTaps(lengths, distance, architecture.repeatsEnds);
    return [
      [`taps${distance}`, { data: indices, shape: [total, 3] }],
      [`readers${distance}`, { data: readers, shape: [total, 3] }],
    ];
  });
  return Object.fromEntries([...views, ...taps]);
}

/** A convolution of width 3. The gradient of its gather is another gather, which is faster than a scatter. */
export function applyConvolution(
  { inputs }: Scope,
  name: string,
  x: tf.Tensor,
  distance: number,
): tf.Tensor {
  const [length, width] = x.shape as number[];
  const gatherRows = (rows: tf.Tensor, indices: string): tf.Tensor =>
    tf.gather(rows, tf.reshape(inputs[`${indices}${distance}`], [length * 3]));
  const gatherTaps = tf.customGrad((rows) => ({
    value: tf.reshape(gatherRows(rows as tf.Tensor, 'taps'), [length, 3 * width]),
    gradFunc(dy: tf.Tensor) {
      const byReader = gatherRows(tf.reshape(dy, [length * 3, width]), 'readers');
      return tf
        .split(tf.reshape(byReader, [length, 3 * width]), 3, 1)
        .reduce((sum, part) => tf.add(sum, part));
    },
  }));
  return applyDense(inputs, name, gatherTaps(x));
}

/** One [snippets, embeddingSize] tensor for each stream. Max pooling over the views makes it invariant to mirroring. */
export function computeEmbeddings(
  scope: Scope,
  { streams }: Architecture,
  dropout: DropoutRates,
): tf.Tensor[] {
  const { inputs } = scope;
  return streams.map((_, stream) =>
    [inputs[`stream${stream}/view0`], inputs[`stream${stream}/view1`]]
      .filter(Boolean)
      .map((view) =>
        scope.gelu(
          applyDense(inputs, getEmbeddingName(stream), scope.dropout(view, dropout.input)),
        ),
      )
      .reduce(computeMaximum),
  );
}

/** The [snippets, streams × embeddingSize] input of the heads. */
export function computeContext(
  scope: Scope,
  embeddings: tf.Tensor[],
  { dilations }: Architecture,
  dropout: DropoutRates,
): tf.Tensor {
  let hidden = embeddings.length > 1 ? tf.concat(embeddings, 1) : embeddings[0];
  for (const [layer, distance] of dilations.entries())
    hidden = tf.add(
      hidden,
      scope.gelu(applyConvolution(scope, `convolution${layer}`, hidden, distance)),
    );
  return scope.dropout(hidden, dropout.hidden);
}

/** Every tensor has one row for each snippet. */
export interface NetworkOutputs {
  /** Each stream's embedding, before dropout. */
  readonly embeddings: readonly tf.Tensor[];
  /** Each stream's λ: the probability that the snippet shows an action. */
  readonly attentions: readonly tf.Tensor[];
  /** Their mean. */
  readonly attention: tf.Tensor;
  /** For a sigmoid over the labels, which may coincide. */
  readonly logits: tf.Tensor;
  /** For a softmax over the labels and the background. */
  readonly exclusiveLogits: tf.Tensor;
  /** The distances to the start and the end of the action, in snippets. */
  readonly extents: tf.Tensor;
}

export function computeOutputs(
  scope: Scope,
  architecture: Architecture,
  dropout: DropoutRates,
): NetworkOutputs {
  const { inputs } = scope;
  const embeddings = computeEmbeddings(scope, architecture, dropout);
  const dropped = embeddings.map((embedding) => scope.dropout(embedding, dropout.hidden));
  const attentions = dropped.map((embedding, stream) => {
    const hidden = tf.relu(applyConvolution(scope, `attention${stream}/convolution`, embedding, 1));
    return tf.sigmoid(applyDense(inputs, `attention${stream}/output`, hidden));
  });
  const context = computeContext(scope, dropped, architecture, dropout);
  const logDistances = tf.div(tf.add(applyDense(inputs, 'extent', context), 1), MAX_LOG_DISTANCE);
  return {
    embeddings,
    attentions,
    attention: tf.div(
      attentions.reduce((sum, value) => tf.add(sum, value)),
      attentions.length,
    ),
    logits: applyDense(inputs, CLASSIFIER, context),
    exclusiveLogits: applyDense(inputs, EXCLUSIVE_CLASSIFIER, context),
    extents: tf.exp(tf.mul(tf.tanh(logDistances), MAX_LOG_DISTANCE)),
  };
}
