// Fits what a text model fixes before it learns: document frequencies, category priors and settings.
import { Random, type RunControls } from '@fewlabel/core';
import {
  getSparseRow,
  rowOf,
  SparseBuilder,
  zeros,
  type SparseMatrix,
} from '@fewlabel/linalg-core';
import { calibrateScores } from '@fewlabel/os-elm';
import { sampleEvenly } from '../columns/reports.js';
import type { RowEncoder } from '../encoding/row-encoder.js';
import { fitFamiliarityThreshold } from './familiarity.js';
import { FeatureWeighting, type TextSettings } from './feature-weighting.js';
import type { DeclaredCategory } from './row-classifier.js';
import {
  createDefaultSettings,
  MAX_SEARCH_LABELS,
  MAX_SEARCH_ROWS,
  MIN_SEARCH_ROWS,
  searchSettings,
} from './settings-search.js';
import { createCategories } from './text-categories.js';
import { TextRegression, type RegressionState } from './text-regression.js';
import type { TextState } from './text-state.js';

export interface TextDesignRows {
  readonly encoder: RowEncoder;
  /** Every sampled row, with or without labels. */
  readonly encoded: SparseMatrix;
  /** The rows whose labels may be used, and those labels. */
  readonly training: readonly number[];
  readonly labels: readonly (readonly string[])[];
  readonly taxonomy: readonly DeclaredCategory[];
  /** The other categories of the sample, in order of first occurrence. */
  readonly otherLabels: readonly string[];
  /** The number of rows that the model will learn. */
  readonly rowCount: number;
}

type SearchControls = RunControls & { readonly seed: number };

const MAX_PRIOR_ROWS = 2000;

function getDefaultSettings({ state }: RowEncoder, isMultiLabel: boolean): TextSettings {
  return createDefaultSettings({
    isMultiLabel,
    hasEmbedding: state.sentences !== undefined,
    hasFields: state.fields.length > 0,
  });
}

/** Searches on a random sample of the model's rows. With too few rows or too many labels, it returns the defaults. */
export async function fitSettings(
  encoder: RowEncoder,
  model: TextRegression,
  isMultiLabel: boolean,
  controls: SearchControls,
): Promise<TextSettings> {
  const defaults = getDefaultSettings(encoder, isMultiLabel);
  const { categories } = model;
  if (model.rows.size < MIN_SEARCH_ROWS || categories.length > MAX_SEARCH_LABELS) return defaults;
  const positions = [...model.rows.keys()];
  const sample = new Random(controls.seed)
    .permutation(positions.length)
    .slice(0, MAX_SEARCH_ROWS)
    .map((i) => positions[i]);
  const keys = [...sample, ...categories.map(({ name }) => name)];
  const features = keys.map((key) => model.getFeatures(key));
  const [targets, priors] = [
    zeros(keys.length, categories.length),
    zeros(sample.length, categories.length),
  ];
  keys.forEach((key, i) => rowOf(targets, i).set(model.getIndicators(key)));
  sample.forEach((_, i) => model.addPriorScores(features[i], 1, rowOf(priors, i)));
  return searchSettings({ features, targets, priors }, model.weighting, defaults, controls);
}

/** Rounded to 0.001, since an exact mean minus the remaining rows would give an unlearned row. */
function computeEmbeddingMean(
  { firstSentenceColumn, width }: RowEncoder,
  { indices, values }: SparseMatrix,
): Float32Array {
  const sums = new Float32Array(width - firstSentenceColumn);
  // One more row of zeros keeps the mean of equal embeddings from being the embedding.
  let count = 1;
  for (let at = 0; at < indices.length && sums.length > 0; at++) {
    if (indices[at] >= firstSentenceColumn) sums[indices[at] - firstSentenceColumn] += values[at];
    if (indices[at] === firstSentenceColumn) count++;
  }
  return sums.map((sum) => Math.round((sum / count) * 1000) / 1000);
}

/** Returns the state of a model that has the categories of the sample and has learned no rows. */
export async function designTextModel(
  rows: TextDesignRows,
  isMultiLabel: boolean,
  controls: SearchControls,
): Promise<TextState> {
  const { encoder, encoded, training, labels } = rows;
  const vectors = Array.from({ length: encoded.rows }, (_, row) => getSparseRow(encoded, row));
  const base = {
    settings: getDefaultSettings(encoder, isMultiLabel),
    embeddingMean: computeEmbeddingMean(encoder, encoded),
  };
  const weighting = FeatureWeighting.fit(encoder, vectors, base);
  const reports = encoder.sentences
    ? sampleEvenly(vectors, MAX_PRIOR_ROWS).map((row) => weighting.computeFeatures(row))
    : [];
  const definitions = [
    ...rows.taxonomy.map(({ name, description }) => ({
      name,
      description,
      isDeclared: true,
      count: 0,
    })),
    ...rows.otherLabels.map((name) => ({ name, isDeclared: false, count: 0 })),
  ];
  const { categories, features } = await createCategories(encoder, weighting, definitions, reports);
  const empty: RegressionState = {
    forgetting: 1,
    position: 0,
    retainedFraction: 1,
    weighting: weighting.state,
    categories: [],
    positions: new Int32Array(0),
    labelIndices: [],
    features: new SparseBuilder(encoder.width + 1, 'float32').build(),
    coefficients: zeros(0, 0),
  };
  const [searched, model] = [
    new TextRegression(encoder, empty),
    new TextRegression(encoder, empty),
  ];
  searched.setCategories(categories, features);
  const sample = new Random(controls.seed).permutation(training.length).slice(0, MAX_SEARCH_ROWS);
  searched.addRows(
    sample.map((i) => labels[i]),
    (i) => weighting.computeFeatures(vectors[training[sample[i]]]),
  );
  const settings = await fitSettings(encoder, searched, isMultiLabel, controls);
  model.setCategories(categories, features);
  model.setWeighting(new FeatureWeighting(encoder, { ...weighting.state, settings }));
  await model.solver.solve();
  const none = zeros(0, categories.length);
  const scoredLabels = {
    labels: categories.map(({ name }) => name),
    counts: categories.map(() => 0),
    multiLabel: isMultiLabel,
  };
  return {
    ...model.toState(),
    familiarityThreshold: fitFamiliarityThreshold(vectors, weighting),
    seed: controls.seed,
    fittedRowCount: rows.rowCount,
    calibration: calibrateScores(none, none, scoredLabels),
    calibratedRowCount: 0,
    changeCount: 0,
  };
}
