// Searches for the scale of each column in the distance between reports.
import { Random, reportProgress, type RunControls } from '@fewlabel/core';
import { minimize } from '@fewlabel/de-optimizer';
import {
  Cholesky,
  columnMoments,
  gramLarge,
  multiply,
  rowRange,
  scaleColumns,
  selectColumns,
  toFloat64,
  zeros,
  type Matrix,
} from '@fewlabel/linalg-core';
import { chooseRidge, leaveOneOut, marginLoss, type HiddenLayer } from '@fewlabel/os-elm';
import { messages } from '../messages/index.js';
import { createRadialLayer } from './radial-layer.js';

/** The inputs that come from one column. */
export interface InputGroup {
  readonly start: number;
  readonly end: number;
}

export interface Scales {
  /** A factor for each input in a group. The scaled inputs have a total variance of 1. */
  readonly scales: Float64Array;
  readonly gamma: number;
  readonly ridge: number;
}

type SearchControls = RunControls & { readonly seed: number };

const SEARCH_NODES = 200;
const GAMMA = 1.5;
/** Keeps a column that is nearly always the same from dominating the rows where it is not. */
const VARIANCE_FLOOR = 0.05;
/** The scale of a column with zero variance: non-zero, so that later rows can use it. */
const CONSTANT_SCALE = 0.3;
const RELEVANCE_ROUNDS = 3;
const RELEVANCE_POWER = 0.35;
const EVOLVED_GROUPS = 8;
/** The budget of all fitness evaluations together. */
const MAX_MULTIPLICATIONS = 3e9;
const MIN_EVALUATIONS = 15;
/** Regularization: the loss is multiplied by 1 + CORRECTION_PENALTY × ‖corrections‖² / row count. */
const CORRECTION_PENALTY = 20;
const MIN_SEARCH_ROWS = 50;

/** A small network for the search, centered on the first `SEARCH_NODES` shuffled rows. It is never stored. */
class SurrogateNetwork {
  readonly #inputs: Matrix;
  readonly #variances: Float64Array;

  constructor(
    inputs: Matrix,
    readonly targets: Matrix,
    readonly groups: readonly InputGroup[],
  ) {
    this.#inputs = selectColumns(inputs, [...Array(groups.at(-1)?.end ?? 0).keys()]);
    this.#variances = columnMoments(this.#inputs).variances;
  }

  get multiplicationsPerTrial(): number {
    const { rows, columns } = this.#inputs;
    return rows * (SEARCH_NODES + Math.min(columns, rows)) ** 2;
  }

  computeScales(weights: readonly number[]): Float64Array {
    const scales = new Float64Array(this.#inputs.columns);
    let total = 0;
    this.groups.forEach(({ start, end }, group) => {
      const variance = this.#variances.subarray(start, end).reduce((sum, value) => sum + value, 0);
      const scale =
        variance > 0
          ? weights[group] / Math.sqrt(Math.max(variance, VARIANCE_FLOOR))
          : CONSTANT_SCALE;
      scales.fill(scale, start, end);
      total += variance * scale * scale;
    });
    return scales.map((scale) => scale / Math.sqrt(Math.max(total, VARIANCE_FLOOR)));
  }

  async buildLayer(
    scales: Float64Array,
    gamma: number,
  ): Promise<{ inputs: Matrix; layer: HiddenLayer; hidden: Matrix }> {
    const inputs = scaleColumns(toFloat64(this.#inputs), scales);
    return {
      inputs,
      ...(await createRadialLayer(
        rowRange(inputs, 0, SEARCH_NODES),
        inputs.columns,
        gamma,
        inputs,
      )),
    };
  }

  /** Each group's effect on the fitted scores: the root mean square of gradient × standard deviation. */
  async computeRelevance(
    weights: readonly number[],
    guess: number,
    random: Random,
    controls: RunControls,
  ): Promise<{ relevance: number[]; ridge: number }> {
    const { targets } = this;
    const scales = this.computeScales(weights);
    const { inputs, layer, hidden } = await this.buildLayer(scales, GAMMA);
    const search = { rows: inputs.rows, guess, signal: controls.signal };
    const { ridge } = await chooseRidge(
      await leaveOneOut(hidden, targets),
      (scores) => marginLoss(scores, targets),
      search,
    );
    const beta = new Cholesky(await gramLarge(hidden), ridge).solve(
      multiply(hidden, targets, { transposeA: true }),
    );
    // Random signs combine all outputs in one gradient pass (Hutchinson's estimator).
    const signs = zeros(inputs.rows, targets.columns);
    for (let at = 0; at < signs.data.length; at++) signs.data[at] = random.uniform() < 0.5 ? -1 : 1;
    const gradients = await layer.gradients(inputs, multiply(signs, beta, { transposeB: true }));
    const { means, variances } = columnMoments(gradients);
    const effects = scales.map(
      (scale, j) => (variances[j] + means[j] ** 2) * this.#variances[j] * scale * scale,
    );
    const relevance = this.groups.map(({ start, end }) =>
      Math.sqrt(effects.subarray(start, end).reduce((sum, effect) => sum + effect, 0)),
    );
    return { relevance, ridge };
  }
}

/** Evolves γ, the ridge, the exponent of the relevance weights, and a correction for each leading column. */
async function evolveScales(
  surrogate: SurrogateNetwork,
  weights: readonly number[],
  ridge: number,
  { seed, signal, onProgress }: SearchControls,
): Promise<Scales> {
  const { targets } = surrogate;
  const leading = [...weights.keys()]
    .sort((a, b) => weights[b] - weights[a])
    .slice(0, EVOLVED_GROUPS);
  const decodeMember = ([logGamma, logRidge, power, ...corrections]: Float64Array): Scales => {
    const evolved = weights.map((weight) => weight ** power);
    leading.forEach((group, i) => (evolved[group] *= Math.exp(corrections[i])));
    return {
      scales: surrogate.computeScales(evolved),
      gamma: GAMMA * Math.exp(logGamma),
      ridge: ridge * Math.exp(logRidge),
    };
  };
  const initialPopulation = [1, 2, 3].map((power) => [0, 0, power, ...leading.map(() => 0)]);
  const evaluationBudget = Math.min(
    12 * initialPopulation[0].length,
    Math.floor(MAX_MULTIPLICATIONS / surrogate.multiplicationsPerTrial),
  );
  const maxEvaluations = Math.max(MIN_EVALUATIONS, evaluationBudget);
  const computeFitness = async (member: Float64Array): Promise<number> => {
    const trial = decodeMember(member);
    const { hidden } = await surrogate.buildLayer(trial.scales, trial.gamma);
    const loss = marginLoss(await (await leaveOneOut(hidden, targets))(trial.ridge), targets);
    const corrections = member.subarray(3).reduce((sum, correction) => sum + correction ** 2, 0);
    return loss * (1 + (CORRECTION_PENALTY * corrections) / targets.rows);
  };
  const bounds = [[-1.5, 1.5], [-3, 3], [0, 3.5], ...leading.map(() => [-1, 1])];
  const { x } = await minimize(computeFitness, {
    bounds,
    initialPopulation: initialPopulation,
    initialSpread: 0.25,
    populationSize: 6,
    maxEvaluations,
    seed,
    signal,
    onProgress,
  });
  return decodeMember(x);
}

/** Gradients give every column an initial weight; evolution then lowers the leave-one-out error. */
export async function searchScales(
  inputs: Matrix,
  targets: Matrix,
  groups: readonly InputGroup[],
  controls: SearchControls,
): Promise<Scales> {
  const surrogate = new SurrogateNetwork(inputs, targets, groups);
  const random = new Random(controls.seed);
  let weights = groups.map(() => 1);
  let ridge = 0.3;
  if (inputs.rows < MIN_SEARCH_ROWS || groups.length < 2)
    return { scales: surrogate.computeScales(weights), gamma: GAMMA, ridge };
  for (let done = 0; done < RELEVANCE_ROUNDS; done++) {
    await reportProgress(controls, {
      stage: messages.weightingColumns(),
      done,
      total: RELEVANCE_ROUNDS,
    });
    const round = await surrogate.computeRelevance(weights, ridge, random, controls);
    const ratios = round.relevance;
    const mean = ratios.reduce((sum, ratio) => sum + ratio, 0) / ratios.length;
    weights = ratios.map((ratio) => (mean > 0 ? ratio / mean + 0.01 : 1) ** RELEVANCE_POWER);
    ridge = round.ridge;
  }
  return evolveScales(surrogate, weights, ridge, controls);
}
