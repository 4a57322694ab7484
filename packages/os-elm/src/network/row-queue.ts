// Buffers rows for batch processing, which is several times faster than one row at a time.
import { rowRange, selectColumns, zeros, type Matrix } from '@fewlabel/linalg-core';

export class RowQueue {
  rows = 0;
  readonly #values: Matrix;
  #targets: Matrix;

  constructor(
    readonly capacity: number,
    width: number,
    outputs: number,
  ) {
    this.#values = zeros(capacity, width);
    this.#targets = zeros(capacity, outputs);
  }

  /** A view, valid until the next `push` after `rows` is reset. */
  get values(): Matrix {
    return rowRange(this.#values, 0, this.rows);
  }

  get targets(): Matrix {
    return rowRange(this.#targets, 0, this.rows);
  }

  hasCapacityFor({ rows }: Matrix): boolean {
    return this.rows + rows <= this.capacity;
  }

  push(values: Matrix, targets: Matrix): void {
    this.#values.data.set(values.data, this.rows * values.columns);
    this.#targets.data.set(targets.data, this.rows * targets.columns);
    this.rows += values.rows;
  }

  selectOutputs(columns: readonly number[]): void {
    this.#targets = selectColumns(this.#targets, columns);
  }
}
