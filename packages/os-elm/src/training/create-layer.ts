// Creates a random hidden layer, scaled to the training data.
import { Random } from '@fewlabel/core';
import { columnMoments, scaleColumns, selectRows, zeros, type Matrix } from '@fewlabel/linalg-core';
import { HiddenLayer, type LayerState } from '../network/hidden-layer.js';
import type { ElmSettings } from '../options.js';
import { GROUP_SIZE, sampleCenters } from './rbf-centers.js';

type Scaling = NonNullable<LayerState['scaling']>;

const INTERCEPT = 10;
/** For inputs of total variance 1, where the mean squared distance between rows is 2. */
const GAMMA = 1;
/** The standard deviation of an affine node's pre-activation over the data. */
const AFFINE_SPREAD = 1.5;
/**
 * Limits the gain of nodes that are nearly constant on the first rows, since later rows may vary.
 */
const MAX_GAIN = 10;
const MAX_CENTER_ROWS = 2000;

function sum(values: Float64Array): number {
  return values.reduce((total, value) => total + value, 0);
}

/**
 * Builds the layer weights of the RBF nodes exp(−γ‖x − center‖²).
 *
 * @param centers - One row per node.
 * @param getGamma - Returns γ for a node index.
 * @returns The `weights` of a `LayerState`.
 * @example
 * rbfWeights(fromRows([[0, 0], [1, 1]]), () => 0.5);
 */
export function rbfWeights(centers: Matrix, getGamma: (node: number) => number): Matrix {
  const { rows: nodes, columns: inputs, data } = centers;
  const weights = zeros(inputs + 2, nodes);
  for (let node = 0; node < nodes; node++) {
    const gamma = getGamma(node);
    let squaredNorm = 0;
    for (let j = 0; j < inputs; j++) {
      const value = data[node * inputs + j];
      weights.data[j * nodes + node] = 2 * gamma * value;
      squaredNorm += value * value;
    }
    weights.data[inputs * nodes + node] = -gamma;
    weights.data[(inputs + 1) * nodes + node] = -gamma * squaredNorm;
  }
  return weights;
}

/**
 * Completes a layer with an intercept, and with the gain that gives its nodes a total variance of 1
 * on `inputs`. One ridge then suits both nodes and direct links, for any node count.
 *
 * @param design - The activation, weights, first direct link and optional scaling.
 * @param inputs - Sample rows.
 * @returns The layer, and its outputs for `inputs`.
 * @example
 * const { layer } = await balancedLayer({ activation: 'rbf', weights, firstLink: 0 }, inputs);
 */
export async function balancedLayer(
  design: Omit<LayerState, 'gain' | 'intercept' | 'inputs'>,
  inputs: Matrix,
): Promise<{ layer: HiddenLayer; hidden: Matrix }> {
  const state = { ...design, inputs: inputs.columns, gain: 1, intercept: INTERCEPT };
  const hidden = await new HiddenLayer(state).outputs(inputs);
  const nodes = design.weights.columns;
  const variance = sum(columnMoments(hidden).variances.subarray(0, nodes));
  const gain = variance > 0 ? Math.min(MAX_GAIN, 1 / Math.sqrt(variance)) : 1;
  scaleColumns(hidden, new Float64Array(hidden.columns).fill(1).fill(gain, 0, nodes));
  return { layer: new HiddenLayer({ ...state, gain }), hidden };
}

/** Up to `MAX_CENTER_ROWS` rows in random order, scaled. */
function sampleScaledRows(
  inputs: Matrix,
  { means, factors }: Scaling,
  count: number,
  random: Random,
): Matrix {
  const rows = selectRows(
    inputs,
    random.permutation(inputs.rows).slice(0, Math.min(count, MAX_CENTER_ROWS)),
  );
  const { columns, data } = rows;
  return {
    ...rows,
    data: data.map((value, at) => (value - means[at % columns]) * factors[at % columns]),
  };
}

function sampleAffineWeights(inputs: number, nodes: number, random: Random): Matrix {
  const weights = zeros(inputs + 2, nodes);
  for (let at = 0; at < inputs * nodes; at++) weights.data[at] = random.normal(0, AFFINE_SPREAD);
  for (let node = 0; node < nodes; node++)
    weights.data[(inputs + 1) * nodes + node] = random.normal();
  return weights;
}

/** Scales the inputs to a total variance of 1, and draws nodes for them. */
export async function createRandomLayer(
  inputs: Matrix,
  { nodes, activation, directLinks, seed }: ElmSettings,
): Promise<HiddenLayer> {
  const random = new Random(seed);
  const { means, variances } = columnMoments(inputs);
  // A constant column has no variance, so it is scaled by its magnitude.
  const factors = variances.map(
    (variance, j) => 1 / Math.sqrt(inputs.columns * (variance || means[j] ** 2 + 1)),
  );
  const scaling = { means, factors };
  const weights =
    activation === 'rbf'
      ? rbfWeights(
          await sampleCenters(
            sampleScaledRows(inputs, scaling, GROUP_SIZE * nodes, random),
            nodes,
            seed,
          ),
          () => GAMMA,
        )
      : sampleAffineWeights(inputs.columns, nodes, random);
  const firstLink = directLinks ? 0 : inputs.columns;
  return (await balancedLayer({ activation, scaling, weights, firstLink }, inputs)).layer;
}
