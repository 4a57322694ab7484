// A matrix that stays in WASM memory, so that repeated small operations do not copy it.
import { FewlabelError } from '@fewlabel/core';
import { messages } from '../messages.js';
import { Heap, withScratch, type Pointer } from './heap.js';
import {
  checkDimensions,
  checkFinite,
  checkOperandFinite,
  checkProductShapes,
  rowOf,
  type Matrix,
} from '../dense/matrix.js';

/** A dedicated heap costs about as much as this many copies into the shared scratch heap. */
const MAX_SCRATCH_USES = 6;
const MAX_SCRATCH_BYTES = 2 ** 20;

/** A float64 matrix that stays in WASM memory across many small operations. */
export class ResidentMatrix {
  /** The row count. */
  readonly rows: number;
  /** The column count. */
  readonly columns: number;
  #storage: { data: Float64Array } | { heap: Heap; pointer: Pointer };
  #uses = 0;

  /**
   * Takes ownership of a matrix, without copying it.
   *
   * @param source - The matrix. The caller must not use it again.
   * @example
   * const weights = new ResidentMatrix(zeros(3, 3));
   */
  constructor(source: Matrix) {
    const { rows, columns, data } = source;
    this.rows = rows;
    this.columns = columns;
    this.#storage = { data };
  }

  /**
   * Returns the current entries without copying them.
   *
   * @returns A view that is valid until the next call on this matrix.
   * @example
   * const copy = toFloat64(weights.view());
   */
  view(): Matrix {
    const { rows, columns } = this;
    const storage = this.#storage;
    const data =
      'data' in storage ? storage.data : storage.heap.view(storage.pointer, rows * columns);
    return { rows, columns, data };
  }

  /**
   * Runs kernels on the entries. This is for use within the package.
   *
   * @param work - Receives the heap and a pointer to the entries, which it may change.
   * @returns The result of `work`.
   * @example
   * weights.use((heap, pointer) => heap.kernels.scale(9, 2, pointer));
   */
  use<Result>(work: (heap: Heap, pointer: Pointer) => Result): Result {
    const storage = this.#storage;
    if ('heap' in storage) return storage.heap.runScoped((heap) => work(heap, storage.pointer));
    if (++this.#uses > MAX_SCRATCH_USES || storage.data.byteLength > MAX_SCRATCH_BYTES) {
      const heap = new Heap();
      this.#storage = { heap, pointer: heap.put(storage.data) };
      return this.use(work);
    }
    return withScratch((heap) => {
      const pointer = heap.put(storage.data);
      const result = work(heap, pointer);
      storage.data.set(heap.view(pointer, storage.data.length));
      return result;
    });
  }

  /**
   * Multiplies `left` by this matrix, one row at a time, skipping the zeros of `left`.
   *
   * @param left - A matrix with as many columns as this one has rows.
   * @returns The product.
   * @throws `SHAPE_MISMATCH` or `NOT_FINITE`.
   * @example
   * weights.leftMultiply(fromRows([[1, 0, 0]]));
   */
  leftMultiply(left: Matrix): Matrix {
    const { rows, columns } = this;
    checkProductShapes(left, this);
    const product = this.use((heap, pointer) => {
      const source = heap.put(left.data);
      const indices = heap.allocate(rows * 4);
      const values = heap.allocate(rows * 8);
      const result = heap.zeros(left.rows * columns);
      for (let i = 0; i < left.rows; i++) {
        const count = heap.kernels.listNonZeros(rows, source + i * rows * 8, indices, values);
        heap.kernels.addRows(count, indices, values, columns, pointer, result + i * columns * 8);
      }
      return { rows: left.rows, columns, data: heap.take(result, left.rows * columns) };
    });
    checkOperandFinite(product, 'product');
    return product;
  }

  /**
   * Adds blockᵀblock to the upper triangle. Entries below the diagonal become undefined.
   *
   * @param block - A matrix with as many columns as this square matrix.
   * @throws `SHAPE_MISMATCH` or `NOT_FINITE`.
   * @example
   * weights.addGram(fromRows([[1, 2, 3]]));
   */
  addGram(block: Matrix): void {
    const size = block.columns;
    checkDimensions('this', this, size, size);
    checkFinite(block, 'block');
    this.use((heap, pointer) => {
      const source = heap.put(block.data);
      heap.kernels.multiply(8, size, size, block.rows, source, true, source, false, pointer, true);
    });
  }

  /**
   * Sets this matrix to `factor` · this + `addend`.
   *
   * @param factor - A finite scale factor.
   * @param addend - A matrix of the same shape. Default: zeros.
   * @throws `SHAPE_MISMATCH` or `NOT_FINITE`.
   * @example
   * weights.scaleAndAdd(0.5, identity(3));
   */
  scaleAndAdd(factor: number, addend?: Matrix): void {
    const { rows, columns } = this;
    if (!Number.isFinite(factor))
      throw new FewlabelError('NOT_FINITE', messages.factorNotFinite({ factor: String(factor) }));
    if (addend) {
      checkDimensions('addend', addend, rows, columns);
      checkFinite(addend, 'addend');
    }
    this.use((heap, pointer) => {
      if (factor !== 1) heap.kernels.scale(rows * columns, factor, pointer);
      if (!addend) return;
      const row = heap.allocate(columns * 8);
      for (let i = 0; i < rows; i++) {
        heap.f64.set(rowOf(addend, i), row / 8);
        heap.kernels.addScaled(columns, 1, row, pointer + i * columns * 8);
      }
    });
  }
}
