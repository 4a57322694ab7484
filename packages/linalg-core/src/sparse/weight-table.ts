// A dense matrix in WASM memory that sparse vectors read and update.
import { checkIndex } from '../dense/matrix.js';
import { Heap, type Pointer } from '../wasm/heap.js';
import type { SparseVector } from './sparse-vector.js';

/** Longer vectors are processed in segments of this many entries. */
const SEGMENT_LENGTH = 4096;

/**
 * The weights W of a linear model on sparse inputs: one float64 row per input, initially zero.
 *
 * @example
 * const weights = new WeightTable(3);
 * weights.reserveRows(1000);
 */
export class WeightTable {
  readonly #heap = new Heap();
  /** `columns`, rounded up to the SIMD width. */
  readonly #width: number;
  readonly #indices: Pointer;
  readonly #values: Pointer;
  readonly #vector: Pointer;
  readonly #table: Pointer;
  #rows = 0;
  #int32 = new Int32Array(0);
  #float32 = new Float32Array(0);

  /**
   * Creates a table with no rows.
   *
   * @param columns - The number of outputs.
   * @example
   * const weights = new WeightTable(3);
   */
  constructor(readonly columns: number) {
    this.#width = columns + (columns % 2);
    this.#indices = this.#heap.allocate(SEGMENT_LENGTH * 4);
    this.#values = this.#heap.allocate(SEGMENT_LENGTH * 4);
    this.#vector = this.#heap.zeros(this.#width);
    this.#table = this.#heap.runScoped((heap) => heap.allocate(0));
    this.reserveRows(1);
  }

  /**
   * Appends rows of zeros until the table has at least `rowCount`.
   *
   * @param rowCount - One more than the largest index of any vector that will be passed.
   * @throws `LIMIT_EXCEEDED` past 2 GB.
   * @example
   * weights.reserveRows(1000);
   */
  reserveRows(rowCount: number): void {
    if (rowCount <= this.#rows) return;
    // The table is the last allocation, so it grows in place into memory that is still zero.
    this.#heap.runScoped((heap) => heap.allocate(rowCount * this.#width * 8));
    this.#rows = rowCount;
    if (this.#int32.buffer === this.#heap.f64.buffer) return;
    this.#int32 = new Int32Array(this.#heap.f64.buffer as ArrayBuffer);
    this.#float32 = new Float32Array(this.#heap.f64.buffer as ArrayBuffer);
  }

  /**
   * Sets every weight to zero.
   *
   * @example
   * weights.clear();
   */
  clear(): void {
    this.#heap.view(this.#table, this.#rows * this.#width).fill(0);
  }

  /**
   * Gives one weight.
   *
   * @param row - The input index.
   * @param column - The output index.
   * @returns The weight.
   * @throws `SHAPE_MISMATCH` for an index outside the table.
   * @example
   * weights.getWeight(7, 0);
   */
  getWeight(row: number, column: number): number {
    checkIndex('row', row, this.#rows);
    checkIndex('column', column, this.columns);
    return this.#heap.f64[this.#table / 8 + row * this.#width + column];
  }

  #putSegment({ indices, values }: SparseVector, start: number): number {
    const fitsOneSegment = indices.length <= SEGMENT_LENGTH;
    const end = Math.min(indices.length, start + SEGMENT_LENGTH);
    this.#int32.set(fitsOneSegment ? indices : indices.subarray(start, end), this.#indices / 4);
    this.#float32.set(fitsOneSegment ? values : values.subarray(start, end), this.#values / 4);
    return end - start;
  }

  /**
   * Computes output += xᵀW.
   *
   * @param x - A vector whose indices are reserved rows. They are not checked.
   * @param output - `columns` values.
   * @example
   * weights.addProduct(x, scores);
   */
  addProduct(x: SparseVector, output: Float64Array): void {
    const { kernels, f64 } = this.#heap;
    for (let start = 0; start < x.indices.length; start += SEGMENT_LENGTH) {
      kernels.gatherRows(
        this.#putSegment(x, start),
        this.#indices,
        this.#values,
        this.#width,
        this.#table,
        this.#vector,
      );
      for (let k = 0, at = this.#vector / 8; k < this.columns; k++) output[k] += f64[at++];
    }
  }

  /**
   * Computes W += x yᵀ.
   *
   * @param x - A vector whose indices are reserved rows. They are not checked.
   * @param y - `columns` values.
   * @example
   * weights.addOuterProduct(x, Float64Array.of(1, 0, -1));
   */
  addOuterProduct(x: SparseVector, y: Float64Array): void {
    const { kernels, f64 } = this.#heap;
    f64.set(y, this.#vector / 8);
    for (let start = 0; start < x.indices.length; start += SEGMENT_LENGTH)
      kernels.scatterRows(
        this.#putSegment(x, start),
        this.#indices,
        this.#values,
        this.#width,
        this.#table,
        this.#vector,
      );
  }
}
