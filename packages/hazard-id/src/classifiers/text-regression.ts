// The rows and categories of a text model, as a ridge regression on what the category priors leave unexplained.
import { mixBits, type RunControls } from '@fewlabel/core';
import {
  getSparseRow,
  rowOf,
  stackSparseVectors,
  zeros,
  type Matrix,
  type SparseVector,
} from '@fewlabel/linalg-core';
import { MAX_KERNEL_ROWS, SparseRidge, type RidgeRow } from '@fewlabel/os-elm';
import { PriorScorer } from './category-prior.js';
import { FeatureWeighting, type FeatureLayout } from './feature-weighting.js';
import type { TextCategory, TextState } from './text-state.js';

export type RegressionState = Pick<
  TextState,
  | 'forgetting'
  | 'position'
  | 'retainedFraction'
  | 'weighting'
  | 'categories'
  | 'positions'
  | 'labelIndices'
  | 'features'
  | 'coefficients'
>;

/** A learned row's position, or the name of the category whose name is the row. */
type RowKey = number | string;

/** The memory budget of the rows: features, targets and coefficients of 8 bytes each, 256 MB. */
const MAX_STORED_VALUES = 32_000_000;
const RETENTION_STEP = 0.9;
/** Over the budget, a category keeps up to this many rows regardless of the sampling. */
const MIN_RETAINED_ROWS = 500;
/** With forgetting, a row is dropped below this weight. */
const MIN_ROW_WEIGHT = 1e-4;
export const FOLD_COUNT = 5;

function hashPosition(position: number, seed: number): number {
  return mixBits(mixBits(position + 1) + seed) >>> 0;
}

export class TextRegression {
  readonly forgetting: number;
  position: number;
  weighting: FeatureWeighting;
  categories: readonly TextCategory[];
  solver: SparseRidge<RowKey>;
  /** The labels of each retained row, by position. */
  readonly rows = new Map<number, readonly string[]>();
  #retainedFraction: number;
  #priorScorer?: PriorScorer;

  constructor(
    layout: FeatureLayout,
    state: RegressionState,
    private readonly maxStoredValues = MAX_STORED_VALUES,
  ) {
    this.forgetting = state.forgetting;
    this.position = state.position;
    this.#retainedFraction = state.retainedFraction;
    this.weighting = new FeatureWeighting(layout, state.weighting);
    this.categories = state.categories.map((category) => ({ ...category }));
    this.solver = new SparseRidge(layout.width + 1, this.categories.length);
    state.positions.forEach((position, i) =>
      this.rows.set(
        position,
        state.labelIndices[i].map((k) => this.categories[k].name),
      ),
    );
    this.#keys.forEach((key, i) =>
      this.#addToSolver(key, getSparseRow(state.features, i), rowOf(state.coefficients, i).slice()),
    );
  }

  get labels(): readonly string[] {
    return this.categories.map(({ name }) => name);
  }

  get counts(): readonly number[] {
    return this.categories.map(({ count }) => count);
  }

  get #keys(): RowKey[] {
    return [...this.rows.keys(), ...this.labels];
  }

  /** The position whose row has weight 1. It advances once per half-life. */
  get #origin(): number {
    const halfLife = Math.ceil(Math.LN2 / -Math.log(this.forgetting));
    return this.forgetting < 1 ? this.position - (this.position % halfLife) : 0;
  }

  #getRowWeight(key: RowKey): number {
    return typeof key === 'string' ? 1 : this.forgetting ** (this.#origin - key);
  }

  #getRow(key: RowKey): Required<RidgeRow> {
    return this.solver.getRow(key) as Required<RidgeRow>;
  }

  getFeatures(key: RowKey): SparseVector {
    return this.#getRow(key).features;
  }

  /** The 0/1 targets of a row with `labels`. */
  encodeLabels(labels: readonly string[]): Float64Array {
    const indicators = new Float64Array(this.categories.length);
    this.categories.forEach(({ name }, k) => (indicators[k] = labels.includes(name) ? 1 : 0));
    return indicators;
  }

  getIndicators(key: RowKey): Float64Array {
    return this.encodeLabels(typeof key === 'string' ? [key] : (this.rows.get(key) ?? []));
  }

  /** Adds `factor` times each category's prior score to `scores`. */
  addPriorScores(features: SparseVector, factor: number, scores: Float64Array): Float64Array {
    const embedding = this.weighting.getEmbedding(features);
    if (embedding.length === 0) return scores;
    this.#priorScorer ??= new PriorScorer(
      this.categories.map(({ prior }) => prior),
      embedding.length,
    );
    const priorScores = this.#priorScorer.computeScores(features, embedding);
    for (let k = 0; k < scores.length; k++) scores[k] += factor * priorScores[k];
    return scores;
  }

  #computeTargets(key: RowKey, getFeatures: () => SparseVector): Float64Array {
    const [indicators, { priorWeight }] = [this.getIndicators(key), this.weighting.state.settings];
    return typeof key === 'string' || priorWeight === 0
      ? indicators
      : this.addPriorScores(getFeatures(), -priorWeight, indicators);
  }

  #addToSolver(key: RowKey, features: SparseVector, coefficients?: Float64Array): void {
    const ridge = this.weighting.state.settings.ridge / this.#getRowWeight(key);
    this.solver.addRow(key, {
      features,
      targets: this.#computeTargets(key, () => features),
      ridge,
      coefficients,
    });
  }

  /** Replaces the categories. `nameFeatures` has the row of each new or changed one. */
  setCategories(
    categories: readonly TextCategory[],
    nameFeatures: ReadonlyMap<string, SparseVector> = new Map(),
  ): void {
    const [previous, names] = [this.labels, categories.map(({ name }) => name)];
    for (const name of new Set(previous).difference(new Set(names))) this.solver.removeRow(name);
    this.categories = categories;
    this.#priorScorer = undefined;
    this.solver.setTargets(
      names.map((name) => previous.indexOf(name)),
      (key) => this.#computeTargets(key, () => this.getFeatures(key)),
    );
    for (const [name, features] of nameFeatures) this.#addToSolver(name, features);
  }

  /** Adds rows at the next positions. Their labels must be categories. */
  addRows(
    labels: readonly (readonly string[])[],
    getFeatures: (index: number) => SparseVector,
  ): void {
    const [start, previousOrigin] = [this.position, this.#origin];
    this.position += labels.length;
    if (this.#origin > previousOrigin) {
      for (const position of this.rows.keys())
        if (this.#getRowWeight(position) < MIN_ROW_WEIGHT) this.removeRow(position);
      this.solver.setRidges((key) => this.weighting.state.settings.ridge / this.#getRowWeight(key));
    }
    labels.forEach((rowLabels, i) => {
      if (this.#getRowWeight(start + i) < MIN_ROW_WEIGHT) return;
      this.rows.set(start + i, rowLabels);
      this.#addToSolver(start + i, getFeatures(i));
    });
    if (this.#storedValueCount > this.maxStoredValues) this.#subsampleRows();
  }

  get #storedValueCount(): number {
    return this.solver.entryCount + 2 * this.solver.rowCount * this.categories.length;
  }

  /** Drops rows by the hash of their position, so that the retained rows of frequent categories are a uniform sample. */
  #subsampleRows(): void {
    const counts = new Map<string, number>();
    for (const labels of this.rows.values())
      for (const label of labels) counts.set(label, (counts.get(label) ?? 0) + 1);
    const minCount = Math.min(MIN_RETAINED_ROWS, this.rows.size / counts.size / 4);
    for (
      let pass = 0;
      this.#storedValueCount > RETENTION_STEP * this.maxStoredValues && pass < 200;
      pass++
    ) {
      if (pass > 0) this.#retainedFraction *= RETENTION_STEP;
      for (const [position, labels] of this.rows) {
        if (hashPosition(position, 1) < this.#retainedFraction * 2 ** 32) continue;
        if (labels.some((label) => (counts.get(label) ?? 0) <= minCount)) continue;
        for (const label of labels) counts.set(label, (counts.get(label) ?? 0) - 1);
        this.removeRow(position);
      }
    }
  }

  removeRow(position: number): void {
    this.rows.delete(position);
    this.solver.removeRow(position);
  }

  /** Converts every row to other features or settings. */
  setWeighting(weighting: FeatureWeighting): void {
    const [previous, previousSolver] = [this.weighting, this.solver];
    this.weighting = weighting;
    this.solver = new SparseRidge(previousSolver.featureCount, this.categories.length);
    for (const key of this.#keys) {
      const { features } = previousSolver.getRow(key) as RidgeRow;
      previousSolver.removeRow(key);
      this.#addToSolver(key, weighting.convertFeatures(features, previous));
    }
  }

  computeScores(rows: readonly SparseVector[]): Matrix {
    const scores = this.solver.predict(rows);
    rows.forEach((features, i) =>
      this.addPriorScores(features, this.weighting.state.settings.priorWeight, rowOf(scores, i)),
    );
    return scores;
  }

  /** The cross-validation fold of a row. With few rows, there is one fold, in which each row is left out alone. */
  getFold(position: number): number {
    return this.solver.rowCount <= MAX_KERNEL_ROWS ? 0 : hashPosition(position, 2) % FOLD_COUNT;
  }

  /** The held-out scores of a fold's rows, by position. */
  async scoreFold(fold: number, controls?: RunControls): Promise<Map<number, Float64Array>> {
    const positions = [...this.rows.keys()].filter((position) => this.getFold(position) === fold);
    if (positions.length === 0) return new Map();
    const residuals = await this.solver.computeHeldOutResiduals(positions, controls);
    return new Map(
      positions.map((position, i) => {
        const residual = rowOf(residuals, i);
        return [
          position,
          this.getIndicators(position).map((indicator, k) => indicator - residual[k]),
        ];
      }),
    );
  }

  /** The solver must be solved. */
  toState(): RegressionState {
    const rows = this.#keys.map((key) => this.#getRow(key));
    const coefficients = zeros(rows.length, this.categories.length);
    rows.forEach((row, i) => rowOf(coefficients, i).set(row.coefficients));
    const indices = new Map(this.categories.map(({ name }, k) => [name, k]));
    return {
      forgetting: this.forgetting,
      position: this.position,
      retainedFraction: this.#retainedFraction,
      weighting: this.weighting.state,
      categories: this.categories.map((category) => ({ ...category })),
      positions: Int32Array.from(this.rows.keys()),
      labelIndices: Array.from(this.rows.values(), (labels) =>
        labels.map((label) => indices.get(label) ?? -1),
      ),
      features: stackSparseVectors(
        rows.map(({ features }) => features),
        this.solver.featureCount,
      ),
      coefficients,
    };
  }
}
