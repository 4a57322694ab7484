// Held-out scores of a text model's learned rows, and the calibration that is fitted to them.
import type { RunControls } from '@fewlabel/core';
import { rowOf, zeros, type Matrix } from '@fewlabel/linalg-core';
import { calibrateScores, MAX_KERNEL_ROWS, type ScoreCalibration } from '@fewlabel/os-elm';
import { FOLD_COUNT, type TextRegression } from './text-regression.js';
import type { TextState } from './text-state.js';

type Labels = readonly (readonly string[])[];
export type CalibrationState = Pick<
  TextState,
  'calibration' | 'calibratedRowCount' | 'changeCount'
>;

/** Folds are scored until they have this many rows: for scores and thresholds, and for the three parameters of a single-label calibration. */
const MIN_SAMPLE_ROWS = 2500;
const MIN_SINGLE_LABEL_ROWS = 800;
/** Above `MAX_KERNEL_ROWS`, the model is calibrated again when this fraction of its rows has changed. */
const RECALIBRATION_FRACTION = 0.5;

export class TextValidation {
  calibration: ScoreCalibration;
  #calibratedRowCount: number;
  #changeCount: number;
  /** By fold, the held-out scores by position. Any change clears it. */
  readonly #folds = new Map<number, Map<number, Float64Array>>();

  constructor(
    private readonly model: TextRegression,
    state: CalibrationState,
  ) {
    this.calibration = state.calibration;
    this.#calibratedRowCount = state.calibratedRowCount;
    this.#changeCount = state.changeCount;
  }

  /** Call when `count` rows or categories have changed. */
  recordChanges(count: number): void {
    this.#changeCount += count;
    this.#folds.clear();
  }

  /** Makes the next `updateCalibration` fit it again, however few rows have changed. */
  invalidateCalibration(): void {
    this.#calibratedRowCount = 0;
    this.recordChanges(1);
  }

  /** Call when the categories have changed. A removed category's curve would retain its name. */
  recordCategoryChange(): void {
    const names = new Set(this.model.labels);
    if (this.calibration.multiLabel)
      this.calibration = {
        ...this.calibration,
        curves: this.calibration.curves.filter(({ label }) => names.has(label)),
      };
    this.recordChanges(1);
  }

  async getFoldScores(fold: number, controls?: RunControls): Promise<Map<number, Float64Array>> {
    const scores = this.#folds.get(fold) ?? (await this.model.scoreFold(fold, controls));
    this.#folds.set(fold, scores);
    return scores;
  }

  /** Without its only row, an undeclared class would not exist: such a row represents the classes not yet seen. */
  excludeSingletons(scores: Matrix, labels: Labels): Matrix {
    if (this.calibration.multiLabel) return scores;
    this.model.categories.forEach(({ name, count, isDeclared }, k) => {
      if (count !== 1 || isDeclared) return;
      for (let i = 0; i < scores.rows; i++)
        if (labels[i][0] === name) rowOf(scores, i)[k] = -Infinity;
    });
    return scores;
  }

  async sampleScores(
    controls?: RunControls,
    minRowCount = MIN_SAMPLE_ROWS,
  ): Promise<{ positions: number[]; labels: Labels; scores: Matrix }> {
    let entries: [number, Float64Array][] = [];
    for (let fold = 0; fold < FOLD_COUNT && entries.length < minRowCount; fold++)
      entries = entries.concat([...(await this.getFoldScores(fold, controls))]);
    const scores = zeros(entries.length, this.model.categories.length);
    entries.forEach(([, row], i) => rowOf(scores, i).set(row));
    const positions = entries.map(([position]) => position);
    const labels = positions.map((position) => this.model.rows.get(position) ?? []);
    return { positions, labels, scores: this.excludeSingletons(scores, labels) };
  }

  /**
   * The queue balances the categories, so without a row it would have asked for another of that category.
   * Leave-one-out omits that replacement. This restores its effect on the intercept: residual / row count.
   */
  correctQueueBias(scores: Matrix, labels: Labels, queuedFraction: number): void {
    const factor = queuedFraction / this.model.solver.rowCount;
    labels.forEach((rowLabels, i) => {
      const row = rowOf(scores, i);
      this.model.encodeLabels(rowLabels).forEach((target, k) => {
        if (Number.isFinite(row[k])) row[k] += factor * (target - row[k]);
      });
    });
  }

  /** Fits the calibration to held-out scores. */
  fitCalibration(scores: Matrix, labels: Labels): void {
    const { model } = this;
    const targets = zeros(scores.rows, scores.columns);
    labels.forEach((rowLabels, i) => rowOf(targets, i).set(model.encodeLabels(rowLabels)));
    this.calibration = calibrateScores(scores, targets, {
      labels: model.labels,
      counts: model.counts,
      multiLabel: this.calibration.multiLabel,
    });
    this.#calibratedRowCount = model.rows.size;
    this.#changeCount = 0;
  }

  /** Fits the calibration again if the model is solved and enough rows have changed. */
  async updateCalibration(controls?: RunControls): Promise<void> {
    const { solver } = this.model;
    const maxChangeCount =
      solver.rowCount <= MAX_KERNEL_ROWS ? 0 : RECALIBRATION_FRACTION * this.#calibratedRowCount;
    if (!solver.isSolved || this.#changeCount <= maxChangeCount) return;
    const { scores, labels } = await this.sampleScores(
      controls,
      this.calibration.multiLabel ? MIN_SAMPLE_ROWS : MIN_SINGLE_LABEL_ROWS,
    );
    this.fitCalibration(scores, labels);
  }

  toState(): CalibrationState {
    return {
      calibration: this.calibration,
      calibratedRowCount: this.#calibratedRowCount,
      changeCount: this.#changeCount,
    };
  }
}
