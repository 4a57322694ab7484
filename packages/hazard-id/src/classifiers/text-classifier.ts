// The default classifier of tables with text: an OS-ELM whose hidden layer is hashed n-grams and an embedding.
import type { RunControls } from '@fewlabel/core';
import {
  getSparseRow,
  rowOf,
  stackSparseVectors,
  type Matrix,
  type SparseMatrix,
  type SparseVector,
} from '@fewlabel/linalg-core';
import { classifyScores, MAX_KERNEL_ROWS, type SolveOptions } from '@fewlabel/os-elm';
import { sampleEvenly } from '../columns/reports.js';
import type { RowEncoder } from '../encoding/row-encoder.js';
import { computeFamiliarity, fitFamiliarityThreshold, markUnfamiliar } from './familiarity.js';
import { FeatureWeighting } from './feature-weighting.js';
import type {
  Attributions,
  DeclaredCategory,
  EncodedExamples,
  HeldOutRow,
  LearnedExamples,
  RowClassification,
  RowClassifier,
} from './row-classifier.js';
import { MIN_SEARCH_ROWS } from './settings-search.js';
import { CategoryEditor } from './text-categories.js';
import { fitSettings } from './text-fitting.js';
import { TextRegression } from './text-regression.js';
import type { TextCategory, TextState } from './text-state.js';
import { TextValidation } from './text-validation.js';

const MAX_FREQUENCY_ROWS = 10_000;

export class TextClassifier implements RowClassifier {
  /** Whether the fields decide more than the text does, so that an unfamiliar text does not matter. */
  isDecidedByFields = false;
  readonly #seed: number;
  readonly #model: TextRegression;
  readonly #validation: TextValidation;
  readonly #categories: CategoryEditor;
  #familiarityThreshold: number;
  #fittedRowCount: number;

  constructor(
    private readonly encoder: RowEncoder,
    state: TextState,
  ) {
    this.#seed = state.seed;
    this.#model = new TextRegression(encoder, state);
    this.#validation = new TextValidation(this.#model, state);
    this.#categories = new CategoryEditor(encoder, this.#model, () =>
      this.#validation.recordCategoryChange(),
    );
    this.#familiarityThreshold = state.familiarityThreshold;
    this.#fittedRowCount = state.fittedRowCount;
  }

  get labels(): readonly string[] {
    return this.#model.labels;
  }

  get counts(): readonly number[] {
    return this.#model.counts;
  }

  get thresholds(): readonly number[] {
    const { calibration } = this.#validation;
    if (!calibration.multiLabel) return [];
    const { curves, pooled } = calibration;
    return this.labels.map(
      (name) => (curves.find(({ label }) => label === name) ?? pooled).threshold,
    );
  }

  get position(): number {
    return this.#model.position;
  }

  get forgetting(): number {
    return this.#model.forgetting;
  }

  get weighting(): FeatureWeighting {
    return this.#model.weighting;
  }

  /** Whether the retained rows have doubled since the settings were fitted, and are enough to fit them. */
  get isRefitDue(): boolean {
    return this.#model.rows.size >= Math.max(MIN_SEARCH_ROWS, 2 * this.#fittedRowCount);
  }

  #updateCounts(labels: readonly (readonly string[])[], change: 1 | -1): void {
    const byName = new Map(this.#model.categories.map((category) => [category.name, category]));
    for (const label of labels.flat()) (byName.get(label) as TextCategory).count += change;
    this.#validation.recordChanges(labels.length);
  }

  declareCategories(declared: readonly DeclaredCategory[]): Promise<void> {
    return this.#categories.declareCategories(declared);
  }

  async learn({ encoded, labels }: EncodedExamples): Promise<void> {
    await this.#categories.addMissingCategories(labels.flat());
    this.#model.addRows(labels, (row) =>
      this.weighting.computeFeatures(getSparseRow(encoded, row)),
    );
    this.#updateCounts(labels, 1);
  }

  async unlearn({ labels, positions }: LearnedExamples): Promise<void> {
    for (const position of positions) this.#model.removeRow(position);
    this.#updateCounts(labels, -1);
    this.removeEmptyCategories();
  }

  removeEmptyCategories(): void {
    this.#categories.removeEmptyCategories();
  }

  async renameLabels(
    names: ReadonlyMap<string, string>,
    counts: ReadonlyMap<string, number>,
  ): Promise<void> {
    await this.#categories.renameCategories(names, counts);
    this.#validation.invalidateCalibration();
    // A renamed output starts from zero weights, which a session's local updates would not correct.
    await this.solve();
  }

  #sampleFeatures(maxCount: number): SparseVector[] {
    const positions = sampleEvenly([...this.#model.rows.keys()], maxCount);
    return positions.map((position) => this.#model.getFeatures(position));
  }

  /** Erases the document frequencies of the n-grams and values that no retained row has. */
  eraseUnusedColumns(): void {
    const model = this.#model;
    const { layout, state } = model.weighting;
    const isUsed = (_: number, i: number): boolean => model.solver.countRows(state.columns[i]) > 0;
    const [columns, frequencies] = [state.columns.filter(isUsed), state.frequencies.filter(isUsed)];
    if (columns.length === state.columns.length) return;
    model.weighting = new FeatureWeighting(layout, { ...state, columns, frequencies });
    // The n-grams of unlabelled reports are erased too, which makes every text less familiar.
    this.#familiarityThreshold = Math.min(
      this.#familiarityThreshold,
      fitFamiliarityThreshold(this.#sampleFeatures(MAX_KERNEL_ROWS), model.weighting),
    );
  }

  /** Fits the document frequencies, the settings and the calibration again, to the retained rows. */
  async refit(controls: RunControls = {}): Promise<void> {
    const model = this.#model;
    const { layout, state } = model.weighting;
    const settings = await fitSettings(
      this.encoder,
      model,
      this.#validation.calibration.multiLabel,
      {
        ...controls,
        seed: this.#seed,
      },
    );
    // The frequencies of a larger table of unlabelled rows are better estimates, so they stay.
    if (Math.min(model.rows.size, MAX_FREQUENCY_ROWS) > state.documentCount) {
      const sample = this.#sampleFeatures(MAX_FREQUENCY_ROWS);
      model.setWeighting(FeatureWeighting.fit(layout, sample, { ...state, settings }));
      this.#familiarityThreshold = fitFamiliarityThreshold(sample, model.weighting);
    } else model.setWeighting(new FeatureWeighting(layout, { ...state, settings }));
    this.#fittedRowCount = model.rows.size;
    this.#validation.invalidateCalibration();
    await this.solve(controls);
  }

  async solve(options?: SolveOptions): Promise<void> {
    await this.#model.solver.solve(options);
    await this.#validation.updateCalibration(options);
  }

  async prepareToLearn(): Promise<void> {
    await this.solve();
    if (this.#model.solver.rowCount <= MAX_KERNEL_ROWS) await this.#validation.getFoldScores(0);
    this.#model.solver.predict([]);
  }

  /** With `heldOutLabels`, the rows are learned ones, which must not count towards their own n-grams and category. */
  #classify(
    scores: Matrix,
    getFeatures: (row: number) => SparseVector,
    heldOutLabels?: readonly (readonly string[])[],
  ): RowClassification[] {
    const { weighting, solver, labels, counts } = this.#model;
    const selfCount = heldOutLabels ? 1 : 0;
    const heldOutClasses = heldOutLabels?.map(([label]) => labels.indexOf(label));
    const { fieldWeight } = weighting.state.settings;
    const usesText = !this.isDecidedByFields && fieldWeight < 1;
    const isUnfamiliar = (row: number): boolean =>
      (computeFamiliarity(getFeatures(row), weighting, solver, selfCount) ??
        (fieldWeight > 0 ? 1 : 0)) <= this.#familiarityThreshold;
    return classifyScores(
      scores,
      { labels, counts },
      this.#validation.calibration,
      heldOutClasses,
    ).map((classification, i) =>
      usesText && isUnfamiliar(i)
        ? markUnfamiliar(classification)
        : { ...classification, isUnfamiliar: false },
    );
  }

  #computeFeatures(encoded: SparseMatrix): SparseVector[] {
    return Array.from({ length: encoded.rows }, (_, row) =>
      this.weighting.computeFeatures(getSparseRow(encoded, row)),
    );
  }

  async predict(encoded: SparseMatrix, options?: SolveOptions): Promise<RowClassification[]> {
    await this.solve(options);
    const features = this.#computeFeatures(encoded);
    return this.#classify(this.#model.computeScores(features), (row) => features[row]);
  }

  /**
   * Predicts rows that were held out of training, with an approximate solution. A large single-label
   * model calibrates on them instead of on folds, since its predicted labels do not depend on that.
   */
  async predictValidationRows(
    { encoded, labels }: EncodedExamples,
    controls: RunControls,
  ): Promise<RowClassification[]> {
    const [model, options] = [this.#model, { ...controls, isApproximate: true }];
    if (
      this.#validation.calibration.multiLabel ||
      model.solver.rowCount <= MAX_KERNEL_ROWS ||
      model.forgetting < 1
    )
      return this.predict(encoded, options);
    await model.solver.solve(options);
    const features = this.#computeFeatures(encoded);
    const scores = model.computeScores(features);
    this.#validation.fitCalibration(scores, labels);
    return this.#classify(scores, (row) => features[row]);
  }

  async predictHeldOut(
    { encoded, labels, positions }: LearnedExamples,
    controls?: RunControls,
  ): Promise<RowClassification[]> {
    await this.solve(controls);
    const [model, features] = [this.#model, this.#computeFeatures(encoded)];
    // A row that was not retained is already held out.
    const scores = model.computeScores(features);
    for (const [i, position] of positions.entries()) {
      const heldOut =
        model.rows.has(position) &&
        (await this.#validation.getFoldScores(model.getFold(position), controls)).get(position);
      if (heldOut) rowOf(scores, i).set(heldOut);
    }
    return this.#classify(
      this.#validation.excludeSingletons(scores, labels),
      (row) => features[row],
      labels,
    );
  }

  async sampleHeldOut(controls?: RunControls, queuedFraction = 0): Promise<HeldOutRow[]> {
    await this.solve(controls);
    const { positions, labels, scores } = await this.#validation.sampleScores(controls);
    if (queuedFraction > 0) this.#validation.correctQueueBias(scores, labels, queuedFraction);
    const predictions = this.#classify(
      scores,
      (row) => this.#model.getFeatures(positions[row]),
      labels,
    );
    return predictions.map((prediction, i) => ({
      position: positions[i],
      labels: labels[i],
      prediction,
    }));
  }

  async attributeScores(encoded: SparseMatrix, labels: readonly string[]): Promise<Attributions> {
    const [entries, names] = [new Float64Array(encoded.indices.length), this.labels];
    this.#computeFeatures(encoded).forEach(({ indices, values }, row) => {
      const weights = this.#model.solver.getFeatureWeights(indices, names.indexOf(labels[row]));
      for (let at = 0, start = encoded.rowStarts[row]; at < values.length - 1; at++)
        entries[start + at] = weights[at] * values[at];
    });
    return { entries };
  }

  weightRows(encoded: SparseMatrix): SparseMatrix {
    const withoutIntercept = this.#computeFeatures(encoded).map(({ indices, values }) => ({
      indices: indices.subarray(0, -1),
      values: values.subarray(0, -1),
    }));
    return stackSparseVectors(withoutIntercept, encoded.columns);
  }

  async outputWeights(): Promise<Matrix> {
    await this.solve();
    return this.#model.solver.copyWeights();
  }

  async toState(): Promise<TextState> {
    await this.solve();
    return {
      ...this.#model.toState(),
      ...this.#validation.toState(),
      seed: this.#seed,
      familiarityThreshold: this.#familiarityThreshold,
      fittedRowCount: this.#fittedRowCount,
    };
  }
}
