// The HI-OSELM paper's search: each member of the population is a whole hidden layer.
import { Random, type RunControls } from '@fewlabel/core';
import { minimize } from '@fewlabel/de-optimizer';
import { columnMoments, matrix, type Matrix } from '@fewlabel/linalg-core';
import { HiddenLayer, rbfWeights } from '@fewlabel/os-elm';
import { PaperFitness } from './paper-fitness.js';

export { PAPER_RIDGE } from './paper-fitness.js';

/** The options of `evolvePaperLayer`. */
export interface PaperSearch extends RunControls {
  /** The number of hidden nodes. */
  readonly nodes: number;
  /** For each input, whether the factor table lists it. Default: none. */
  readonly listed?: readonly boolean[];
  /** 0 gives the best of the first population. Default 50. */
  readonly generations?: number;
  /** The seed of the first population and of the search. */
  readonly seed: number;
}

const POPULATION_SIZE = 20;
/** The paper leaves b's range open. These are multiples of the mean ‖x − a‖². */
const WIDTH_RANGE = [0.5, 2];

/** The expected ‖x − a‖² between a row and a center as first drawn. */
function computeMeanSquaredDistance(inputs: Matrix, listed: readonly boolean[]): number {
  const { means, variances } = columnMoments(inputs);
  return means.reduce(
    (sum, mean, j) => sum + variances[j] + (mean - (listed[j] ? 0.75 : 0.25)) ** 2 + 1 / 48,
    0,
  );
}

function createLayer(member: Float64Array, nodes: number, inputs: number): HiddenLayer {
  const centers = matrix(nodes, inputs, member.subarray(0, nodes * inputs));
  const weights = rbfWeights(centers, (node) => 1 / member[nodes * inputs + node]);
  return new HiddenLayer({
    activation: 'rbf',
    inputs,
    weights,
    gain: 1,
    firstLink: inputs,
    intercept: 0,
  });
}

/**
 * Evolves the nodes exp(−‖x − a‖² / b) to the lowest training RMSE on ±1 targets.
 *
 * @param inputs - One row per sample, with values in [0, 1].
 * @param targets - One row per sample and one column per class, with values 0 or 1.
 * @param options - The size, prior, length and seed of the search.
 * @returns The best hidden layer, for the `layer` option of `ElmClassifier`.
 * @throws `INVALID_OPTION` for an invalid `generations` or `seed`.
 * @example
 * const layer = await evolvePaperLayer(inputs, targets, { nodes: 200, seed: 0 });
 */
export async function evolvePaperLayer(
  inputs: Matrix,
  targets: Matrix,
  options: PaperSearch,
): Promise<HiddenLayer> {
  const { nodes, listed = [], generations = 50, seed, ...controls } = options;
  const random = new Random(seed);
  const coordinates = nodes * inputs.columns;
  const [minWidth, maxWidth] = WIDTH_RANGE.map(
    (factor) => factor * computeMeanSquaredDistance(inputs, listed),
  );
  const drawMember = (): Float64Array => {
    const member = new Float64Array(coordinates + nodes);
    for (let at = 0; at < coordinates; at++)
      member[at] = (listed[at % inputs.columns] ? 1 : 0.5) - random.uniform(0, 0.5);
    for (let at = coordinates; at < member.length; at++)
      member[at] = random.uniform(minWidth, maxWidth);
    return member;
  };
  const fitness = new PaperFitness(inputs, targets, nodes, POPULATION_SIZE);
  const { x } = await minimize(
    { batch: (members) => fitness.evaluatePopulation(members) },
    {
      algorithm: 'paper',
      bounds: new Array(coordinates + nodes).fill([0, 1]).fill([minWidth, maxWidth], coordinates),
      populationSize: POPULATION_SIZE,
      initialPopulation: Array.from({ length: POPULATION_SIZE }, drawMember),
      maxGenerations: generations,
      seed,
      ...controls,
    },
  );
  return createLayer(x, nodes, inputs.columns);
}
