// Least squares and the pseudo-inverse, from a QR factorization and a Jacobi SVD of its triangle.
import { FewlabelError } from '@fewlabel/core';
import { messages } from '../messages.js';
import { withScratch, type Heap, type Pointer } from '../wasm/heap.js';
import { createReflector, putNormalized, reflect } from './householder.js';
import {
  checkDimensions,
  checkFinite,
  getEpsilon,
  identity,
  matrix,
  rowSquaredNorms,
  scaleColumns,
  formatShape,
  transpose,
  zeros,
  type FloatArray,
  type Matrix,
} from '../dense/matrix.js';
import { multiply } from '../dense/product.js';

const MAX_SWEEPS = 60;

/**
 * One-sided Jacobi: orthogonalizes the rows of `square`, and applies each rotation to `rotations`.
 */
function orthogonalizeRows(heap: Heap, size: number, square: Pointer, rotations: Pointer): void {
  const { dot, rotate } = heap.kernels;
  const stride = size * 8;
  for (let sweep = 0; sweep < MAX_SWEEPS; sweep++) {
    const norms = rowSquaredNorms(matrix(size, size, heap.view(square, size * size)));
    let hasConverged = true;
    for (let i = 0; i < size; i++) {
      for (let j = i + 1; j < size; j++) {
        const innerProduct = dot(size, square + i * stride, square + j * stride);
        const negligible = size * Number.EPSILON * Math.sqrt(Math.abs(norms[i] * norms[j]));
        if (Math.abs(innerProduct) <= negligible + 1e-60) continue;
        hasConverged = false;
        const ratio = (norms[i] - norms[j]) / (2 * innerProduct);
        const tangent = (ratio < 0 ? -1 : 1) / (Math.abs(ratio) + Math.sqrt(1 + ratio * ratio));
        const cosine = 1 / Math.sqrt(1 + tangent * tangent);
        rotate(size, cosine, cosine * tangent, square + i * stride, square + j * stride);
        rotate(size, cosine, cosine * tangent, rotations + i * stride, rotations + j * stride);
        norms[i] += tangent * innerProduct;
        norms[j] -= tangent * innerProduct;
      }
    }
    if (hasConverged) return;
  }
  throw new FewlabelError(
    'NO_CONVERGENCE',
    messages.noConvergence({ algorithm: 'Jacobi SVD', iterationCount: MAX_SWEEPS }),
  );
}

/** For A with at least as many rows as columns: A = QR, as Qᵀ and R. */
function factorizeQr(heap: Heap, a: Matrix<FloatArray>): { qT: Matrix; r: Matrix; unit: number } {
  const { rows, columns } = a;
  const { pointer, unit } = putNormalized(heap, transpose(a).data);
  const q = heap.zeros(rows * columns);
  const r = zeros(columns, columns);
  const offset = (column: number, row: number): number => (column * rows + row) * 8;
  for (let j = 0; j < columns; j++) {
    for (let k = 0; k < j; k++) {
      reflect(heap, rows - k, pointer + offset(k, k), pointer + offset(j, k));
      r.data[k * columns + j] = heap.f64[(pointer + offset(j, k)) / 8];
    }
    r.data[j * columns + j] = createReflector(heap, rows - j, pointer + offset(j, j));
    heap.f64[(q + offset(j, j)) / 8] = 1;
    for (let k = j; k >= 0; k--) reflect(heap, rows - k, pointer + offset(k, k), q + offset(j, k));
  }
  return { qT: matrix(columns, rows, heap.take(q, rows * columns)), r, unit };
}

function invert(a: Matrix<FloatArray>): { inverse: Matrix; rank: number } {
  if (a.rows < a.columns) {
    const { inverse, rank } = invert(transpose(a));
    return { inverse: transpose(inverse), rank };
  }
  const size = a.columns;
  return withScratch((heap) => {
    const { qT, r, unit } = factorizeQr(heap, a);
    // UᵀR = ΣVᵀ, so R⁺ = (ΣVᵀ)ᵀ Σ⁻² Uᵀ.
    const pointers = [heap.put(r.data), heap.put(identity(size).data)];
    orthogonalizeRows(heap, size, pointers[0], pointers[1]);
    const [scaledVT, uT] = pointers.map((at) => matrix(size, size, heap.take(at, size * size)));
    const squares = rowSquaredNorms(scaledVT);
    const cutoff = Math.max(...squares) * (a.rows * getEpsilon(a)) ** 2;
    const factors = squares.map((square) => (square > cutoff ? 1 / square / unit : 0));
    const inverse = multiply(multiply(scaleColumns(transpose(scaledVT), factors), uT), qT);
    return { inverse, rank: factors.filter((factor) => factor > 0).length };
  });
}

/**
 * Computes the Moore–Penrose inverse. Singular values within rounding error of 0 count as 0.
 *
 * @param a - A matrix of any shape and rank.
 * @returns A⁺, in float64.
 * @throws `NOT_FINITE` or `NO_CONVERGENCE`.
 * @example
 * pseudoInverse(fromRows([[2, 0]])); // [[0.5], [0]]
 */
export function pseudoInverse(a: Matrix<FloatArray>): Matrix {
  checkFinite(a);
  return invert(a).inverse;
}

/**
 * Finds the X that minimizes ‖AX − B‖. For a wide A, it is the solution of minimum norm.
 *
 * @param a - A matrix of full rank. Use `pseudoInverse` for any other.
 * @param b - The right-hand sides, one per column.
 * @returns X, in float64.
 * @throws `SINGULAR_MATRIX` if `a` is rank-deficient; `SHAPE_MISMATCH`; `NOT_FINITE`;
 *   `NO_CONVERGENCE`.
 * @example
 * leastSquares(fromRows([[1], [1]]), fromRows([[1], [3]])); // [[2]]
 */
export function leastSquares(a: Matrix<FloatArray>, b: Matrix<FloatArray>): Matrix {
  checkDimensions('b', b, a.rows, b.columns);
  checkFinite(a);
  const { inverse, rank } = invert(a);
  if (rank < Math.min(a.rows, a.columns)) {
    throw new FewlabelError(
      'SINGULAR_MATRIX',
      messages.rankDeficient({ shape: formatShape(a), rank }),
    );
  }
  return multiply(inverse, { ...b, data: new Float64Array(b.data) });
}
