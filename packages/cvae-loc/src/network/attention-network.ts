// The paper's network for one stream: self-attention that gives λ, a linear classifier, and their losses.
import type { Random } from '@fewlabel/core';
import {
  mapRecord,
  tf,
  zeros,
  type Feed,
  type Graph,
  type NamedValues,
  type Scope,
  type Values,
} from '@fewlabel/nn-runtime';
import { scaleInto, type Scaler } from '../features/scaler.js';
import { countSnippets, type Sequence, type Span } from '../features/sequences.js';
import { CLASSIFIER, applyDense, initDenseLayers, createRandomMatrix } from './layers.js';

const HEAD_COUNT = 4;
const [BACKGROUND_WEIGHT, GUIDE_WEIGHT] = [0.03, 0.1];
const MASK_PENALTY = 1e4;
/** The total width of the heads' queries, keys and values, at most. */
const MAX_INNER_WIDTH = 32;
/** The standard deviation and the mean over time that the logits of λ are given. */
const [LOGIT_DEVIATION, LOGIT_MEAN] = [2, -2];

/** The classifier's last column is the background. */
export function initAttentionWeights(
  width: number,
  labels: number,
  random: Random,
  scale = 1,
): NamedValues {
  const inner = HEAD_COUNT * Math.ceil(Math.min(width, MAX_INNER_WIDTH) / HEAD_COUNT);
  const sizes = {
    query: [width, inner],
    key: [width, inner],
    attention: [width, 1],
    [CLASSIFIER]: [width, labels + 1],
  } as const;
  const weights = {
    ...initDenseLayers(sizes, random),
    value: createRandomMatrix(width, inner, random),
    output: createRandomMatrix(inner, width, random),
  };
  return mapRecord(weights, ({ data, shape }) => ({
    data: data.map((value) => scale * value),
    shape,
  }));
}

export function declarePaddedInputs(width: number): Graph['inputs'] {
  return { features: { shape: ['bags', 'time', width] }, mask: { shape: ['bags', 'time', 1] } };
}

/**
 * Concatenates one stream's columns of each bag's sequences and pads them to the longest bag.
 * Overwrites `reusableBuffer` if it is large enough.
 */
export function padBags(
  bags: readonly (readonly Sequence[])[],
  scaler: Scaler,
  [first, end]: Span,
  reusableBuffer?: ArrayBufferLike,
): Feed {
  const time = Math.max(...bags.map(countSnippets));
  const size = bags.length * time * (end - first);
  const isLargeEnough =
    reusableBuffer && reusableBuffer.byteLength >= size * Float32Array.BYTES_PER_ELEMENT;
  const data = isLargeEnough
    ? new Float32Array(reusableBuffer, 0, size).fill(0)
    : new Float32Array(size);
  const [features, mask] = [
    { data, shape: [bags.length, time, end - first] },
    zeros(bags.length, time, 1),
  ];
  bags.forEach((sequences, bag) => {
    let row = bag * time;
    for (const { views, length } of sequences) {
      scaleInto(scaler, views[0], features.data.subarray(row * (end - first)), first, end);
      mask.data.fill(1, row, (row += length));
    }
  });
  return { features, mask };
}

export function flattenBags(x: tf.Tensor): tf.Tensor {
  return tf.reshape(x, [x.shape[0] * (x.shape[1] as number), x.shape[2] as number]);
}

/**
 * The self-attention's logit of λ, as [bags, time, 1]. All that follows the value projection is linear and ends in one number, so
 * those three matrices are multiplied together first. The result and its gradients are the same.
 */
function computeSelfAttention(scope: Scope, dropout: number): tf.Tensor {
  const { inputs } = scope;
  const [bags, time, width] = inputs.features.shape;
  const [x, size] = [flattenBags(inputs.features), (inputs.value.shape[1] as number) / HEAD_COUNT];
  const splitHeads = (rows: tf.Tensor, headSize: number): tf.Tensor =>
    tf.transpose(tf.reshape(rows, [bags, time, HEAD_COUNT, headSize]), [0, 2, 1, 3]);
  const [query, key] = ['query', 'key'].map((name) =>
    splitHeads(applyDense(inputs, name, x), size),
  );
  const padding = tf.reshape(tf.mul(tf.sub(inputs.mask, 1), MASK_PENALTY), [bags, 1, 1, time]);
  const attentionWeights = tf.softmax(
    tf.add(tf.mul(tf.matMul(query, key, false, true), size ** -0.5), padding),
  );
  const readout = tf.reshape(tf.matMul(inputs.output, inputs['attention/kernel']), [
    HEAD_COUNT,
    size,
  ]);
  const folded = tf.sum(tf.mul(tf.reshape(inputs.value, [width, HEAD_COUNT, size]), readout), 2);
  const mixed = tf.matMul(
    scope.dropout(attentionWeights, dropout),
    splitHeads(tf.matMul(x, folded), 1),
  );
  return tf.add(tf.sum(mixed, 1), inputs['attention/bias']);
}

/** Returns λ as [bags, time, 1]. */
export type AttentionFunction = (scope: Scope, dropout: number) => tf.Tensor;

/** λ exactly as the paper describes it, which models of format version 1 use. */
export function computePlainAttention(scope: Scope, dropout: number): tf.Tensor {
  return tf.mul(tf.sigmoid(computeSelfAttention(scope, dropout)), scope.inputs.mask);
}

/**
 * λ with a residual connection, and with its logits standardized over time. Pooling divides by Σλ,
 * so no classification loss fixes the scale of λ, which otherwise drifts to 0 except for a few spikes.
 */
export function computeStandardizedAttention(scope: Scope, dropout: number): tf.Tensor {
  const { features, mask, 'attention/kernel': kernel } = scope.inputs;
  const residual = tf.reshape(tf.matMul(flattenBags(features), kernel), mask.shape);
  const logits = tf.add(computeSelfAttention(scope, dropout), residual);
  const averageOverTime = (x: tf.Tensor): tf.Tensor => tf.expandDims(poolWeightedMean(x, mask), 1);
  const centered = tf.sub(logits, averageOverTime(logits));
  const deviation = tf.sqrt(tf.add(averageOverTime(tf.square(centered)), 1e-4));
  const standardized = tf.div(centered, deviation);
  return tf.mul(tf.sigmoid(tf.add(tf.mul(standardized, LOGIT_DEVIATION), LOGIT_MEAN)), mask);
}

/** Returns logits of shape [bags, time, labels + 1]. */
export function computeClassLogits({ inputs }: Scope): tf.Tensor {
  const [bags, time] = inputs.features.shape;
  const logits = applyDense(inputs, CLASSIFIER, flattenBags(inputs.features));
  return tf.reshape(logits, [bags, time as number, logits.shape[1] as number]);
}

/** The weighted mean over time. The classifier is linear, so pooling its logits equals classifying pooled features. */
export function poolWeightedMean(values: tf.Tensor, weights: tf.Tensor): tf.Tensor {
  return tf.div(tf.sum(tf.mul(values, weights), 1), tf.add(tf.sum(weights, 1), 1e-6));
}

/** Gaussian weights, σ = 1, between every two snippets. */
export function createSmoothingMatrix(time: number): Values {
  const { data, shape } = zeros(time, time);
  return {
    shape,
    data: data.map((_, i) => Math.exp(-((Math.floor(i / time) - (i % time)) ** 2) / 2)),
  };
}

export function declareLossInputs(labels: number): Graph['inputs'] {
  return { targets: { shape: ['bags', labels + 1] }, smoothing: { shape: ['time', 'time'] } };
}

/** L_e + γ₂ L_guide, as [bags, 1]. `targets` is 1 at each label, or at the background if there is none. */
export function computeDiscriminativeLoss(scope: Scope, attention: tf.Tensor): tf.Tensor {
  const { mask, targets, smoothing } = scope.inputs;
  const logits = computeClassLogits(scope);
  const [bags, , classes] = logits.shape;
  const isBackground = scope.constant({
    data: new Float32Array(classes).fill(1, -1),
    shape: [classes],
  });
  const computeCrossEntropy = (weights: tf.Tensor, target: tf.Tensor): tf.Tensor =>
    tf.neg(tf.sum(tf.mul(tf.logSoftmax(poolWeightedMean(logits, weights)), target), 1, true));
  const activation = scope.fixed(() => {
    const smoothOverTime = (x: tf.Tensor): tf.Tensor => tf.matMul(tf.expandDims(smoothing, 0), x);
    return tf.div(
      smoothOverTime(tf.mul(tf.softmax(logits), mask)),
      tf.add(smoothOverTime(mask), 1e-6),
    );
  });
  const targetClasses = tf.reshape(tf.mul(targets, tf.sub(1, isBackground)), [bags, 1, classes]);
  const guides = [
    scope.fixed(() => tf.max(tf.mul(activation, targetClasses), 2, true)),
    scope.fixed(() => tf.sub(1, tf.sum(tf.mul(activation, isBackground), 2, true))),
  ].map((guide) => poolWeightedMean(tf.abs(tf.sub(attention, guide)), mask));
  const foreground = computeCrossEntropy(attention, tf.div(targets, tf.sum(targets, 1, true)));
  const background = computeCrossEntropy(tf.sub(mask, attention), isBackground);
  return tf.add(
    tf.add(foreground, tf.mul(background, BACKGROUND_WEIGHT)),
    tf.mul(tf.add(guides[0], guides[1]), GUIDE_WEIGHT),
  );
}
