// Dense layers, whose weights are inputs of the graph.
import type { Random } from '@fewlabel/core';
import { tf, zeros, type NamedValues, type Values } from '@fewlabel/nn-runtime';

export type Weights = Readonly<Record<string, tf.Tensor>>;

/** Samples uniformly from ±1 / √inputs. */
export function createRandomMatrix(inputs: number, outputs: number, random: Random): Values {
  const [matrix, bound] = [zeros(inputs, outputs), 1 / Math.sqrt(inputs)];
  for (let i = 0; i < matrix.data.length; i++) matrix.data[i] = random.uniform(-bound, bound);
  return matrix;
}

/** Initializes dense layers, each specified as [inputs, outputs]. */
export function initDenseLayers(
  sizes: Record<string, readonly [number, number]>,
  random: Random,
): NamedValues {
  return Object.fromEntries(
    Object.entries(sizes).flatMap(([name, [inputs, outputs]]) => [
      [`${name}/kernel`, createRandomMatrix(inputs, outputs, random)],
      [`${name}/bias`, zeros(outputs)],
    ]),
  );
}

export function applyDense(weights: Weights, name: string, x: tf.Tensor): tf.Tensor {
  return tf.add(tf.matMul(x, weights[`${name}/kernel`]), weights[`${name}/bias`]);
}

export function computeMaximum(a: tf.Tensor, b: tf.Tensor): tf.Tensor {
  return tf.add(a, tf.relu(tf.sub(b, a)));
}

/** The prefix of the name of every layer whose first columns are the labels. */
export const CLASSIFIER = 'classifier';

/**
 * Copies the `base` weights. `baseColumns[label]` is the label's classifier column in `base`, or
 * -1 for a new label, which keeps its `initial` weights.
 */
export function transferWeights(
  initial: NamedValues,
  base: NamedValues,
  baseColumns: readonly number[],
): NamedValues {
  const entries = Object.entries(initial).map(([name, values]) => {
    const baseValues = base[name];
    if (!baseValues || !name.startsWith(CLASSIFIER)) return [name, baseValues ?? values];
    const [width, baseWidth] = [values, baseValues].map(({ shape }) => shape.at(-1) as number);
    const data = values.data.map((value, i) => {
      // A column after the labels is the background class, which is last in both models.
      const column = baseColumns[i % width] ?? baseWidth - 1;
      return column < 0 ? value : baseValues.data[Math.floor(i / width) * baseWidth + column];
    });
    return [name, { ...values, data }];
  });
  return Object.fromEntries(entries);
}
