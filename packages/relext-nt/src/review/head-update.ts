// Refits the classifier's linear head to reviewed rows, with a Gaussian prior around the trained head.
import type { NamedValues, Values } from '@fewlabel/nn-runtime';
import { hasPhraseColumns, PHRASE_WIDTH } from '../classifier/phrases.js';
import { applySoftmax } from '../classifier/softmax.js';
import type { SparseVector } from '../denoising/context-features.js';
import { addScaled, computeDot, minimize, type Objective } from './lbfgs.js';

/** A type alias, so that it is assignable to `NamedValues`. */
export type Head = { readonly 'head.weight': Values; readonly 'head.bias': Values };

export interface HeadSample {
  readonly features: Float32Array;
  /** The row's classes, which share its target equally. */
  readonly labels: readonly number[];
}

/**
 * Prior standard deviations: of a logit's change for a typical row through the network's features and through
 * the phrases, of a bias, of the trained logits' factor, and of the phrase head's weight.
 */
const DEVIATIONS = { network: 1.5, phrases: 2.2, bias: 2, factor: 0.2, mixture: 1 };

export function pickHead(weights: NamedValues): Head {
  return { 'head.weight': weights['head.weight'], 'head.bias': weights['head.bias'] };
}

/** The head from `addPhraseHead`, if the model has one. */
export function pickPhraseHead(weights: NamedValues): Head | undefined {
  const { 'phrase.weight': weight, 'phrase.bias': bias } = weights;
  return weight && { 'head.weight': weight, 'head.bias': bias };
}

function computeLogits(head: Head, features: Float32Array): Float64Array {
  const { data } = head['head.weight'];
  return Float64Array.from(
    head['head.bias'].data,
    (bias, k) => bias + computeDot(features, data.subarray(k * features.length)),
  );
}

export function applyHead(head: Head, features: Float32Array): Float64Array {
  const probabilities = computeLogits(head, features);
  applySoftmax(probabilities);
  return probabilities;
}

/**
 * Returns a center and a scale for each column, so that each group of columns has its prior deviation as its norm.
 * The phrase columns are not centered, so that they stay sparse.
 */
function standardizeColumns(
  head: Head,
  samples: readonly HeadSample[],
): { centers: Float64Array; scales: Float64Array } {
  const width = head['head.weight'].shape[1];
  const networkWidth = hasPhraseColumns(head) ? width - PHRASE_WIDTH : width;
  const [centers, scales] = [new Float64Array(width), new Float64Array(width)];
  for (const { features } of samples)
    addScaled(centers.subarray(0, networkWidth), 1 / samples.length, features);
  for (const [first, end, deviation] of [
    [0, networkWidth, DEVIATIONS.network],
    [networkWidth, width, DEVIATIONS.phrases],
  ]) {
    let variance = 0;
    for (const { features } of samples)
      for (let j = first; j < end; j++)
        variance += (features[j] - centers[j]) ** 2 / samples.length;
    const groupCenters = centers.subarray(first, end);
    if (variance > 1e-12 * computeDot(groupCenters, groupCenters))
      scales.fill(deviation / Math.sqrt(variance), first, end);
  }
  return { centers, scales };
}

/**
 * The new logits are (1 + a − c) · trained logits + c · alternative logits + ΔW · scales · (features − centers) + Δb.
 * The parameters are a, c, ΔW and Δb, each divided by its prior deviation, so that the penalty is half their squared norm.
 */
export async function refitHead(
  trained: Head,
  samples: readonly HeadSample[],
  onIteration: () => Promise<void>,
  alternative = trained,
): Promise<Head> {
  if (samples.length === 0) return trained;
  const [classCount, width] = trained['head.weight'].shape;
  const { centers, scales } = standardizeColumns(trained, samples);
  // The last column is the bias.
  const inputs = samples.map(({ features }): SparseVector => {
    const columns = [...features.keys()].filter((j) => features[j] !== centers[j]);
    return {
      indices: Int32Array.of(...columns, width),
      values: Float32Array.of(
        ...columns.map((j) => scales[j] * (features[j] - centers[j])),
        DEVIATIONS.bias,
      ),
    };
  });
  const [trainedLogits, alternativeLogits] = [trained, alternative].map((head) =>
    samples.map(({ features }) => computeLogits(head, features)),
  );

  const factorIndex = classCount * (width + 1);
  const mixValues = (point: Float64Array, trainedValue: number, alternativeValue: number): number =>
    trainedValue * (1 + DEVIATIONS.factor * point[factorIndex]) +
    (alternativeValue - trainedValue) * DEVIATIONS.mixture * point[factorIndex + 1];
  const objective: Objective = (point, gradient) => {
    let loss = computeDot(point, point) / 2;
    gradient.set(point);
    samples.forEach(({ labels }, row) => {
      const { indices, values } = inputs[row];
      const logits = trainedLogits[row].map((z, k) => {
        let sum = mixValues(point, z, alternativeLogits[row][k]);
        for (let i = 0; i < indices.length; i++)
          sum += values[i] * point[k * (width + 1) + indices[i]];
        return sum;
      });
      for (const label of labels) loss -= logits[label] / labels.length;
      loss += applySoftmax(logits);
      const residuals = logits;
      for (const label of labels) residuals[label] -= 1 / labels.length;
      residuals.forEach((residual, k) => {
        for (let i = 0; i < indices.length; i++)
          gradient[k * (width + 1) + indices[i]] += residual * values[i];
      });
      const trainedSlope = computeDot(residuals, trainedLogits[row]);
      gradient[factorIndex] += DEVIATIONS.factor * trainedSlope;
      gradient[factorIndex + 1] +=
        DEVIATIONS.mixture * (computeDot(residuals, alternativeLogits[row]) - trainedSlope);
    });
    return loss;
  };

  const point = await minimize(objective, factorIndex + 2, onIteration);
  const changes = Array.from({ length: classCount }, (_, k) =>
    scales.map((scale, j) => scale * point[k * (width + 1) + j]),
  );
  const weight = trained['head.weight'].data.map(
    (value, index) =>
      mixValues(point, value, alternative['head.weight'].data[index]) +
      changes[Math.floor(index / width)][index % width],
  );
  const bias = trained['head.bias'].data.map(
    (value, k) =>
      mixValues(point, value, alternative['head.bias'].data[k]) +
      DEVIATIONS.bias * point[k * (width + 1) + width] -
      computeDot(centers, changes[k]),
  );
  return {
    'head.weight': { data: weight, shape: [classCount, width] },
    'head.bias': { data: bias, shape: [classCount] },
  };
}
