// Fits the text model's ridge and block weights by differential evolution on the leave-one-out loss.
import type { RunControls } from '@fewlabel/core';
import {
  Cholesky,
  computeSparseKernel,
  rowOf,
  rowRange,
  rowSquaredNorms,
  zeros,
  type Matrix,
  type SparseVector,
} from '@fewlabel/linalg-core';
import { marginLoss } from '@fewlabel/os-elm';
import {
  computeBlockWeights,
  type FeatureWeighting,
  type TextSettings,
} from './feature-weighting.js';

export interface SearchRows {
  /** The features of the labelled rows, and then of the category names. */
  readonly features: readonly SparseVector[];
  /** 0/1 targets for all of `features`. */
  readonly targets: Matrix;
  /** The prior scores of the labelled rows. */
  readonly priors: Matrix;
}

export const MIN_SEARCH_ROWS = 100;
export const MAX_SEARCH_ROWS = 500;
/** With more labels, the sample has too few rows of each, and the defaults are used. */
export const MAX_SEARCH_LABELS = 250;
/** The search multiplies a default by at most exp(±bound), and the fraction's odds likewise. */
const LOG_BOUNDS = {
  ridge: 1,
  characterFraction: 1.2,
  embeddingWeight: 2.5,
  fieldWeight: 2.5,
  priorWeight: 2,
};
/** The loss is multiplied by 1 + PENALTY × Σ (logarithm / bound)² / row count. */
const PENALTY = 10;
const EVALUATIONS_PER_SETTING = 7;

export function createDefaultSettings(model: {
  isMultiLabel: boolean;
  hasEmbedding: boolean;
  hasFields: boolean;
}): TextSettings {
  return {
    ridge: model.isMultiLabel ? 1.5 : 0.3,
    characterFraction: 0.5,
    embeddingWeight: model.hasEmbedding ? 0.35 : 0,
    fieldWeight: model.hasFields ? 0.2 : 0,
    priorWeight: model.hasEmbedding ? 0.045 : 0,
  };
}

function computeLeaveOneOutLoss(
  kernel: Matrix,
  { targets, priors }: SearchRows,
  { ridge, priorWeight }: TextSettings,
): number {
  const factor = new Cholesky(kernel, ridge);
  const coefficients = factor.solve({
    ...targets,
    data: targets.data.map((target, at) => target - priorWeight * (priors.data[at] ?? 0)),
  });
  const diagonal = rowSquaredNorms(factor.inverseUpper());
  const scores = zeros(priors.rows, priors.columns);
  for (let i = 0; i < scores.rows; i++) {
    const row = rowOf(coefficients, i);
    rowOf(scores, i).set(rowOf(targets, i).map((target, k) => target - row[k] / diagonal[i]));
  }
  return marginLoss(scores, rowRange(targets, 0, scores.rows));
}

/** `rows` have the features of `weighting`. A setting whose default is 0 stays 0. */
export async function searchSettings(
  rows: SearchRows,
  weighting: FeatureWeighting,
  defaults: TextSettings,
  { seed, signal, onProgress }: RunControls & { readonly seed: number },
): Promise<TextSettings> {
  const { minimize } = await import('@fewlabel/de-optimizer');
  const blocks = rows.features.map((features) => weighting.splitBlocks(features));
  const kernels = computeBlockWeights(weighting.state.settings).flatMap((weight, block) =>
    weight > 0
      ? [
          {
            block,
            weight,
            data: computeSparseKernel(
              blocks.map((row) => row[block]),
              weighting.idf.length,
            ).data,
          },
        ]
      : [],
  );
  const names = (Object.keys(LOG_BOUNDS) as (keyof TextSettings)[]).filter(
    (name) => defaults[name] > 0,
  );
  const decodeMember = (member: Float64Array): TextSettings => {
    const settings = { ...defaults };
    names.forEach((name, i) => (settings[name] *= Math.exp(member[i] * LOG_BOUNDS[name])));
    return {
      ...settings,
      characterFraction:
        settings.characterFraction / (settings.characterFraction + 1 - defaults.characterFraction),
    };
  };
  const kernel = zeros(blocks.length, blocks.length);
  const computeFitness = (member: Float64Array): number => {
    const settings = decodeMember(member);
    const [weights, sums] = [computeBlockWeights(settings), kernel.data.fill(0)];
    for (const { block, weight, data } of kernels) {
      const factor = weights[block] / weight;
      for (let at = 0; at < sums.length; at++) sums[at] += factor * data[at];
    }
    const distance = member.reduce((sum, value) => sum + value * value, 0);
    return (
      computeLeaveOneOutLoss(kernel, rows, settings) * (1 + (PENALTY * distance) / rows.priors.rows)
    );
  };
  const { x } = await minimize(computeFitness, {
    bounds: names.map(() => [-1, 1]),
    initialPopulation: [names.map(() => 0)],
    initialSpread: 0.25,
    populationSize: 6,
    maxEvaluations: EVALUATIONS_PER_SETTING * names.length,
    seed,
    signal,
    onProgress,
  });
  return decodeMember(x);
}
