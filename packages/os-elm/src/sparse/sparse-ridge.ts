// The output weights of an OS-ELM whose hidden layer is too wide for HᵀH, such as hashed n-grams.
import { FewlabelError, type RunControls } from '@fewlabel/core';
import { rowOf, WeightTable, zeros, type Matrix, type SparseVector } from '@fewlabel/linalg-core';
import { messages } from '../messages.js';
import {
  runCoordinateDescent,
  SOLUTION_RULE,
  updateLocally,
  VALIDATION_RULE,
  type DualRow,
} from './coordinate-descent.js';
import { FeatureSlots } from './feature-slots.js';
import { KernelInverse } from './kernel-inverse.js';

/** A training row of a `SparseRidge`. */
export interface RidgeRow {
  /** The features. */
  readonly features: SparseVector;
  /** One target per output. */
  readonly targets: Float64Array;
  /** The L2 penalty divided by the row's weight. */
  readonly ridge: number;
  /** The row's dual coefficients from `getRow`, to restore a solution. Default: zeros. */
  readonly coefficients?: Float64Array;
}

/** Options of `SparseRidge.solve`. */
export interface SolveOptions extends RunControls {
  /** With more rows, a change of under a tenth of them gets only a local update. Default: no limit. */
  readonly maxExactRows?: number;
  /** Stops coordinate descent at a root mean square residual of 0.05, for a model that is only scored. Default: false. */
  readonly isApproximate?: boolean;
}

/** Up to this many rows, `SparseRidge` uses the closed form and has exact leave-one-out predictions. */
export const MAX_KERNEL_ROWS = 1000;

const MAX_LOCAL_FRACTION = 0.1;

/** Returns NaN if an index is not below `featureCount`. */
function computeSquaredNorm({ indices, values }: SparseVector, featureCount: number): number {
  let squaredNorm = 0;
  for (let at = 0; at < indices.length; at++) {
    if (indices[at] >>> 0 >= featureCount) return NaN;
    squaredNorm += values[at] * values[at];
  }
  return squaredNorm;
}

/**
 * Ridge regression in its dual form, W = Xᵀ(XXᵀ + Λ)⁻¹T, on rows that are added and removed by key.
 * After `solve`, W is that of one batch fit: in closed form up to `MAX_KERNEL_ROWS` rows, and above
 * that by coordinate descent, to a root mean square residual of at most 0.003.
 *
 * @example
 * const model = new SparseRidge<number>(1000, 1);
 * model.addRow(0, { features, targets: Float64Array.of(1), ridge: 0.3 });
 * await model.solve();
 */
export class SparseRidge<Key> {
  readonly #rows = new Map<Key, DualRow>();
  /** Rows and `#weights` are indexed by slot, not by feature. */
  readonly #slots: FeatureSlots;
  #outputCount: number;
  /** Xᵀα, built on first use. */
  #weights?: WeightTable;
  #kernel = new KernelInverse();
  readonly #pending = new Set<DualRow>();
  #changeCount = 0;
  #entryCount = 0;

  /**
   * Creates a model with no rows.
   *
   * @param featureCount - A number greater than every feature index.
   * @param outputCount - The number of targets per row.
   * @example
   * const model = new SparseRidge<string>(2 ** 20, 4);
   */
  constructor(
    readonly featureCount: number,
    outputCount: number,
  ) {
    this.#slots = new FeatureSlots(featureCount);
    this.#outputCount = outputCount;
  }

  /** The number of rows. */
  get rowCount(): number {
    return this.#rows.size;
  }

  /** The number of features of all rows together. */
  get entryCount(): number {
    return this.#entryCount;
  }

  /** Whether the weights are those of a batch fit to the current rows. */
  get isSolved(): boolean {
    return this.#changeCount === 0;
  }

  /**
   * Counts the rows that have a feature.
   *
   * @param feature - The feature index.
   * @returns The count.
   * @example
   * model.countRows(17);
   */
  countRows(feature: number): number {
    return this.#slots.countRows(feature);
  }

  /**
   * Adds a row, or replaces the row with the same key. The weights change at the next `solve`.
   *
   * @param key - Identifies the row.
   * @param row - The row. The model keeps its arrays, so do not modify them.
   * @throws `INVALID_DATA` for a feature index out of range, a value that is not finite, a ridge that is not positive or a wrong number of targets.
   * @example
   * model.addRow('a', { features, targets: Float64Array.of(1, 0), ridge: 0.3 });
   */
  addRow(key: Key, { features, targets, ridge, coefficients }: RidgeRow): void {
    const [{ featureCount }, outputCount] = [this, this.#outputCount];
    const squaredNorm = computeSquaredNorm(features, featureCount);
    const isValid = ridge > 0 && targets.length === outputCount && targets.every(Number.isFinite);
    if (!isValid || !Number.isFinite(squaredNorm))
      throw new FewlabelError(
        'INVALID_DATA',
        messages.invalidSparseRow({ featureCount, outputCount }),
      );
    this.removeRow(key);
    const indices = this.#slots.addRow(features.indices);
    const row = {
      indices,
      values: features.values,
      squaredNorm,
      ridge,
      targets,
      coefficients: coefficients ?? new Float64Array(outputCount),
    };
    this.#rows.set(key, row);
    this.#entryCount += indices.length;
    if (coefficients) this.#weights = undefined;
    if (coefficients) return;
    this.#pending.add(row);
    this.#changeCount++;
  }

  /**
   * Removes a row and its term of the weights. The other rows adjust at the next `solve`.
   *
   * @param key - The row's key. An unknown key is ignored.
   * @example
   * model.removeRow('a');
   */
  removeRow(key: Key): void {
    const row = this.#rows.get(key);
    if (!row) return;
    if (!this.#pending.delete(row))
      this.#weights?.addOuterProduct(
        row,
        row.coefficients.map((value) => -value),
      );
    this.#slots.removeRow(row.indices);
    this.#rows.delete(key);
    this.#entryCount -= row.indices.length;
    this.#changeCount++;
  }

  /**
   * Gives a row as it was added, with its current coefficients.
   *
   * @param key - The row's key.
   * @returns The row, or `undefined` for an unknown key. Do not modify its arrays.
   * @example
   * const { features, coefficients } = model.getRow('a')!;
   */
  getRow(key: Key): Required<RidgeRow> | undefined {
    const row = this.#rows.get(key);
    if (!row) return undefined;
    const { values, targets, ridge, coefficients } = row;
    const indices = this.#slots.getFeatures(row.indices);
    return { features: { indices, values }, targets, ridge, coefficients };
  }

  /**
   * Changes the outputs, and every row's targets.
   *
   * @param sources - For each new output, the old output to start the solver from, or −1.
   * @param getTargets - Returns a row's new targets.
   * @example
   * model.setTargets([0, -1], (key) => Float64Array.of(1, 0));
   */
  setTargets(sources: readonly number[], getTargets: (key: Key) => Float64Array): void {
    this.#outputCount = sources.length;
    for (const [key, row] of this.#rows) {
      const { coefficients } = row;
      row.targets = getTargets(key);
      row.coefficients = Float64Array.from(sources, (source) => coefficients[source] ?? 0);
    }
    this.#weights = undefined;
    this.#changeCount++;
  }

  /**
   * Changes every row's ridge, as forgetting does.
   *
   * @param getRidge - Returns a row's L2 penalty divided by its weight.
   * @example
   * model.setRidges(() => 1);
   */
  setRidges(getRidge: (key: Key) => number): void {
    for (const [key, row] of this.#rows) row.ridge = getRidge(key);
    this.#kernel = new KernelInverse();
    this.#changeCount = Infinity;
  }

  #getWeights(rebuilds = false): WeightTable {
    const isStale = rebuilds || !this.#weights;
    const weights = this.#weights ?? new WeightTable(this.#outputCount);
    if (rebuilds) weights.clear();
    weights.reserveRows(this.#slots.size);
    if (isStale)
      for (const row of this.#rows.values())
        if (!this.#pending.has(row)) weights.addOuterProduct(row, row.coefficients);
    return (this.#weights = weights);
  }

  #updateLocally(): void {
    if (this.#pending.size === 0) return;
    const [weights, pending] = [this.#getWeights(), [...this.#pending]];
    this.#pending.clear();
    updateLocally([...this.#rows.values()], pending, weights, this.#entryCount);
  }

  /**
   * Updates the weights for the rows that were added and removed.
   *
   * @param options - Run controls, and how exact the solution must be.
   * @returns A promise that resolves when the weights are updated.
   * @throws The reason of an aborted `signal`. The next call then continues.
   * @example
   * await model.solve({ maxExactRows: 1000 });
   */
  async solve(options: SolveOptions = {}): Promise<void> {
    if (this.isSolved) return;
    const { maxExactRows = Infinity, isApproximate, ...controls } = options;
    if (this.rowCount > maxExactRows && this.#changeCount <= MAX_LOCAL_FRACTION * this.rowCount)
      return this.#updateLocally();
    const rows = [...this.#rows.values()];
    if (rows.length <= MAX_KERNEL_ROWS) {
      this.#kernel.setRows(rows, this.#slots.size);
      this.#kernel.solve(this.#outputCount);
      this.#pending.clear();
      this.#getWeights(true);
    } else {
      this.#kernel = new KernelInverse();
      const weights = this.#getWeights();
      this.#pending.clear();
      await runCoordinateDescent(
        rows,
        weights,
        isApproximate ? VALIDATION_RULE : SOLUTION_RULE,
        controls,
      );
    }
    this.#changeCount = 0;
  }

  /**
   * Computes XW with the current weights.
   *
   * @param rows - The feature vectors.
   * @returns One row of outputs per vector.
   * @example
   * const scores = model.predict([features]);
   */
  predict(rows: readonly SparseVector[]): Matrix {
    const [weights, slots, scores] = [
      this.#getWeights(),
      this.#slots,
      zeros(rows.length, this.#outputCount),
    ];
    const maxLength = rows.reduce((longest, { indices }) => Math.max(longest, indices.length), 0);
    const [knownSlots, knownValues] = [new Int32Array(maxLength), new Float32Array(maxLength)];
    rows.forEach(({ indices, values }, i) => {
      let count = 0;
      for (let at = 0; at < indices.length; at++) {
        const slot = slots.findSlot(indices[at]);
        if (slot < 0) continue;
        knownSlots[count] = slot;
        knownValues[count++] = values[at];
      }
      weights.addProduct(
        { indices: knownSlots.subarray(0, count), values: knownValues.subarray(0, count) },
        rowOf(scores, i),
      );
    });
    return scores;
  }

  /**
   * Gives one current weight per feature, for explanations.
   *
   * @param features - The feature indices.
   * @param output - The output index.
   * @returns The weights. A feature that no row has had has weight 0.
   * @example
   * const [weight] = model.getFeatureWeights([17], 0);
   */
  getFeatureWeights(features: ArrayLike<number>, output: number): Float64Array {
    const [weights, result] = [this.#getWeights(), new Float64Array(features.length)];
    for (let at = 0; at < result.length; at++) {
      const slot = this.#slots.findSlot(features[at]);
      if (slot >= 0) result[at] = weights.getWeight(slot, output);
    }
    return result;
  }

  /**
   * Copies the current weights.
   *
   * @returns W, with a row for each feature that some row has, in increasing order of feature index.
   * @example
   * const { rows, columns, data } = model.copyWeights();
   */
  copyWeights(): Matrix {
    const [weights, slots] = [this.#getWeights(), this.#slots.listUsedSlots()];
    const result = zeros(slots.length, this.#outputCount);
    for (let i = 0, at = 0; i < slots.length; i++)
      for (let k = 0; k < result.columns; k++) result.data[at++] = weights.getWeight(slots[i], k);
    return result;
  }

  /**
   * Computes residuals (target − prediction) of rows under a fit that excludes them. Up to
   * `MAX_KERNEL_ROWS` rows, each is excluded alone (leave-one-out). With more, they are excluded together.
   *
   * @param keys - The rows' keys.
   * @param controls - Cancellation and progress.
   * @returns One row of residuals per key.
   * @throws `INVALID_DATA` for an unknown key; the reason of an aborted `signal`.
   * @example
   * const residuals = await model.computeHeldOutResiduals(['a', 'b']);
   */
  async computeHeldOutResiduals(keys: readonly Key[], controls: RunControls = {}): Promise<Matrix> {
    const heldOut = keys.map((key) => {
      const row = this.#rows.get(key);
      if (!row)
        throw new FewlabelError('INVALID_DATA', messages.unknownRowKey({ key: String(key) }));
      return row;
    });
    const residuals = zeros(keys.length, this.#outputCount);
    if (this.rowCount <= MAX_KERNEL_ROWS) {
      // Restored coefficients have no inverse yet.
      this.#kernel.setRows([...this.#rows.values()], this.#slots.size);
      await this.solve(controls);
      const diagonal = this.#kernel.getDiagonal();
      heldOut.forEach((row, i) =>
        rowOf(residuals, i).set(row.coefficients.map((value) => value / (diagonal.get(row) ?? 1))),
      );
      return residuals;
    }
    const remaining = new Set(this.#rows.values()).difference(new Set(heldOut));
    const training = Array.from(remaining, (row) => ({
      ...row,
      coefficients: new Float64Array(this.#outputCount),
    }));
    const weights = new WeightTable(this.#outputCount);
    weights.reserveRows(this.#slots.size);
    await runCoordinateDescent(training, weights, VALIDATION_RULE, controls);
    heldOut.forEach((row, i) => {
      const residual = rowOf(residuals, i);
      weights.addProduct(row, residual);
      residual.forEach((score, k) => (residual[k] = row.targets[k] - score));
    });
    return residuals;
  }
}
