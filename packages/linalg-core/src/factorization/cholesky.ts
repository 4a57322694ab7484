// The Cholesky factorization A = RᵀR, with rank-one updates and downdates.
import { FewlabelError } from '@fewlabel/core';
import { messages } from '../messages.js';
import type { Heap, Pointer } from '../wasm/heap.js';
import {
  checkDimensions,
  checkFinite,
  checkOperandFinite,
  getEpsilon,
  rowOf,
  formatShape,
  zeros,
  type FloatArray,
  type Matrix,
} from '../dense/matrix.js';
import { ResidentMatrix } from '../wasm/resident-matrix.js';

const INVERSE_BAND = 96;

/** The factorization A = RᵀR of a symmetric positive definite matrix, in float64. */
export class Cholesky {
  /** The row and column count. */
  readonly size: number;
  readonly #upper: ResidentMatrix;
  #isValid = false;

  /**
   * Factorizes A + shift · I.
   *
   * @param a - A square matrix. Only its upper triangle is read.
   * @param shift - A value to add to the diagonal.
   * @throws `SINGULAR_MATRIX` if the matrix is not positive definite to working precision;
   *   `SHAPE_MISMATCH`; `NOT_FINITE`.
   * @example
   * const factor = new Cholesky(fromRows([[4, 2], [2, 3]]));
   */
  constructor(a: Matrix<FloatArray>, shift = 0) {
    this.size = a.rows;
    this.#upper = new ResidentMatrix(zeros(a.rows, a.rows));
    this.refactor(a, shift);
  }

  /**
   * Factorizes another matrix of the same size in the same memory.
   *
   * @param a - A square matrix. Only its upper triangle is read.
   * @param shift - A value to add to the diagonal.
   * @throws The errors of the constructor. All other methods then throw until a `refactor`
   *   succeeds.
   * @example
   * factor.refactor(identity(2), 0.1);
   */
  refactor(a: Matrix<FloatArray>, shift = 0): void {
    const { size } = this;
    checkDimensions('a', a, size, size);
    this.#isValid = this.#upper.use((heap, r) => {
      heap.f64.set(a.data, r / 8);
      const roots = new Float64Array(size);
      for (let i = 0; i < size; i++)
        roots[i] = Math.sqrt((heap.f64[r / 8 + i * (size + 1)] += shift));
      if (!heap.kernels.factorize(size, r, size * 8)) return false;
      return size === 0 || this.#estimateInverseNorm(heap, r, roots) * size * getEpsilon(a) < 0.25;
    });
    if (this.#isValid) return;
    checkFinite(a);
    throw new FewlabelError(
      'SINGULAR_MATRIX',
      messages.notPositiveDefinite({ shape: formatShape(a) }),
    );
  }

  /** Estimates ‖A⁻¹‖ for A scaled to a unit diagonal, by a step of inverse iteration. */
  #estimateInverseNorm(heap: Heap, r: Pointer, roots: Float64Array): number {
    const { size } = this;
    const x = heap.put(roots.map((root, i) => root * Math.cos(i * i)));
    heap.kernels.solveVectorForward(size, r, x);
    const forward = heap.kernels.dot(size, x, x);
    heap.kernels.solveVectorBackward(size, r, x);
    const scaled = heap.view(x, size).reduce((sum, value, i) => sum + (value * roots[i]) ** 2, 0);
    return scaled / forward;
  }

  #checkValid(): void {
    if (this.#isValid) return;
    throw new FewlabelError('SINGULAR_MATRIX', messages.invalidFactor());
  }

  #checkOperand(name: string, operand: Matrix<FloatArray>): void {
    this.#checkValid();
    checkDimensions(name, operand, this.size, operand.columns);
    checkFinite(operand);
  }

  /**
   * Copies the upper triangular factor.
   *
   * @returns R.
   * @throws `SINGULAR_MATRIX` after a failed `refactor`.
   * @example
   * const r = factor.upper();
   */
  upper(): Matrix {
    this.#checkValid();
    const source = this.#upper.view();
    const result = zeros(this.size, this.size);
    for (let i = 0; i < this.size; i++) rowOf(result, i).set(rowOf(source, i).subarray(i), i);
    return result;
  }

  /**
   * Inverts the upper triangular factor.
   *
   * @returns R⁻¹, for which xᵀA⁻¹x = ‖xᵀR⁻¹‖².
   * @throws `SINGULAR_MATRIX` after a failed `refactor`.
   * @example
   * const leverages = rowSquaredNorms(multiply(inputs, factor.inverseUpper()));
   */
  inverseUpper(): Matrix {
    this.#checkValid();
    const { size } = this;
    const result = zeros(size, size);
    this.#upper.use((heap, r) => {
      const band = heap.allocate(size * INVERSE_BAND * 8);
      // A band of columns needs only the part of R above and left of its last diagonal entry.
      for (let left = 0; left < size; left += INVERSE_BAND) {
        const width = Math.min(INVERSE_BAND, size - left);
        const columns = heap.view(band, (left + width) * width).fill(0);
        for (let j = 0; j < width; j++) columns[(left + j) * width + j] = 1;
        heap.kernels.solveBackward(left + width, r, size * 8, width, band, width * 8);
        for (let i = 0; i < left + width; i++) {
          result.data.set(columns.subarray(i * width, (i + 1) * width), i * size + left);
        }
      }
    });
    return result;
  }

  /**
   * Solves AX = B.
   *
   * @param b - The right-hand sides, one per column.
   * @returns A⁻¹B.
   * @throws `SHAPE_MISMATCH` or `NOT_FINITE`; `SINGULAR_MATRIX` after a failed `refactor`.
   * @example
   * new Cholesky(fromRows([[4, 2], [2, 3]])).solve(fromRows([[6], [5]])); // [[1], [1]]
   */
  solve(b: Matrix<FloatArray>): Matrix {
    this.#checkOperand('b', b);
    const { size } = this;
    const { columns } = b;
    const solution = this.#upper.use((heap, r) => {
      const x = heap.put(b.data);
      heap.kernels.solveForward(size, r, size * 8, columns, x, columns * 8);
      heap.kernels.solveBackward(size, r, size * 8, columns, x, columns * 8);
      return { rows: size, columns, data: heap.take(x, size * columns) };
    });
    checkOperandFinite(solution, 'solution');
    return solution;
  }

  /**
   * Applies the rank-one update A ← A + xxᵀ.
   *
   * @param x - A vector of length `size`.
   * @returns A⁻¹x for the new A, which is the gain of recursive least squares.
   * @throws `SHAPE_MISMATCH` or `NOT_FINITE`, without changing the factor.
   * @example
   * const gain = factor.update(Float64Array.of(1, 3));
   */
  update(x: FloatArray): Float64Array {
    this.#checkOperand('x', { rows: x.length, columns: 1, data: x });
    return this.#upper.use((heap, r) => {
      const vector = heap.put(x);
      if (heap.kernels.dot(this.size, vector, vector) === Infinity) {
        throw new FewlabelError('NOT_FINITE', messages.overflow({ operation: 'update' }));
      }
      heap.kernels.update(this.size, r, vector);
      heap.kernels.solveVectorBackward(this.size, r, vector);
      return heap.take(vector, this.size);
    });
  }

  /**
   * Applies the rank-one downdate A ← A − xxᵀ.
   *
   * @param x - A vector of length `size`.
   * @throws `SINGULAR_MATRIX` if the result is not positive definite; `SHAPE_MISMATCH`;
   *   `NOT_FINITE`. The factor is then unchanged.
   * @example
   * factor.downdate(Float64Array.of(1, 3));
   */
  downdate(x: FloatArray): void {
    this.#checkOperand('x', { rows: x.length, columns: 1, data: x });
    const { size } = this;
    this.#upper.use((heap, r) => {
      const vector = heap.put(x);
      heap.kernels.solveVectorForward(size, r, vector);
      if (!(1 - heap.kernels.dot(size, vector, vector) > 1e3 * size * Number.EPSILON)) {
        throw new FewlabelError('SINGULAR_MATRIX', messages.invalidDowndate());
      }
      heap.kernels.downdate(size, r, vector, heap.zeros(size));
    });
  }
}
