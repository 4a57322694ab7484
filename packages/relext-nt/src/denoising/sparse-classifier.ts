// A linear softmax classifier on sparse features, trained by negative training with AdaGrad.
import type { Random } from '@fewlabel/core';
import { applySoftmax } from '../classifier/softmax.js';
import type { SparseVector } from './context-features.js';

export interface SparseTarget {
  /** The classes that the row may have. Every other class is a complementary label. */
  readonly labels: readonly number[];
  readonly weight: number;
  /** With true, the loss is the cross-entropy of the labels instead. */
  readonly isPositive: boolean;
}

export interface SparseSample extends SparseTarget {
  readonly vector: SparseVector;
}

const EPOCHS = 5;
const LEARNING_RATE = 0.6;
/** The loss is a sum over rows plus L2_PENALTY · ‖W‖² / 2. */
const L2_PENALTY = 0.5;
const FLOOR = 1e-6;

/**
 * Replaces `probabilities` by the gradient of the sample's loss with respect to the logits. The loss of
 * negative training is −Σ log(1 − pₖ) over all complementary labels k, so none needs to be sampled.
 */
export function computeLogitGradient(
  probabilities: Float64Array,
  { labels, weight, isPositive }: SparseTarget,
): void {
  if (isPositive) {
    for (const label of labels) probabilities[label] -= 1 / labels.length;
    for (let k = 0; k < probabilities.length; k++) probabilities[k] *= weight;
    return;
  }
  const getOdds = (k: number): number =>
    labels.includes(k) ? 0 : probabilities[k] / (1 + FLOOR - probabilities[k]);
  let totalOdds = 0;
  for (let k = 0; k < probabilities.length; k++) totalOdds += getOdds(k);
  for (let k = 0; k < probabilities.length; k++)
    probabilities[k] = weight * (getOdds(k) - probabilities[k] * totalOdds);
}

export class SparseClassifier {
  /** [featureCount, classCount], row-major. */
  readonly weights: Float32Array;
  readonly biases: Float64Array;

  constructor(
    private readonly featureCount: number,
    private readonly classCount: number,
  ) {
    this.weights = new Float32Array(featureCount * classCount);
    this.biases = new Float64Array(classCount);
  }

  predict(
    { indices, values }: SparseVector,
    output = new Float64Array(this.classCount),
  ): Float64Array {
    const { weights, classCount } = this;
    output.set(this.biases);
    for (let i = 0; i < indices.length; i++) {
      const [offset, value] = [indices[i] * classCount, values[i]];
      for (let k = 0; k < classCount; k++) output[k] += value * weights[offset + k];
    }
    applySoftmax(output);
    return output;
  }

  fit(samples: readonly SparseSample[], random: Random): void {
    const { classCount, featureCount, weights, biases } = this;
    const rowCounts = new Int32Array(featureCount);
    const classSizes = new Float64Array(classCount).fill(1);
    for (const { vector, labels, weight } of samples) {
      for (const index of vector.indices) rowCounts[index]++;
      for (const label of labels) classSizes[label] += weight;
    }
    biases.set(classSizes.map(Math.log));
    // AdaGrad's sums of squared gradients. Starting at 1 bounds a step by LEARNING_RATE times the gradient.
    const weightSquares = new Float32Array(weights.length).fill(1);
    const biasSquares = new Float64Array(classCount).fill(1);
    const gradient = new Float64Array(classCount);
    for (let epoch = 0; epoch < EPOCHS; epoch++) {
      for (const row of random.permutation(samples.length)) {
        const { indices, values } = samples[row].vector;
        this.predict(samples[row].vector, gradient);
        computeLogitGradient(gradient, samples[row]);
        for (let i = 0; i < indices.length; i++) {
          // Each row that has a feature applies an equal part of that feature's penalty.
          const decay = L2_PENALTY / rowCounts[indices[i]];
          for (let k = 0, at = indices[i] * classCount; k < classCount; k++, at++) {
            const step = values[i] * gradient[k] + decay * weights[at];
            weightSquares[at] += step * step;
            weights[at] -= (LEARNING_RATE * step) / Math.sqrt(weightSquares[at]);
          }
        }
        for (let k = 0; k < classCount; k++) {
          biasSquares[k] += gradient[k] ** 2;
          biases[k] -= (LEARNING_RATE * gradient[k]) / Math.sqrt(biasSquares[k]);
        }
      }
    }
  }
}
