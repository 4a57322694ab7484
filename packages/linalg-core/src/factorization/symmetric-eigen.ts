// Eigenvalues and eigenvectors of a symmetric matrix: tridiagonalize, then shifted QR steps.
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
  selectRows,
  formatShape,
  transpose,
  type FloatArray,
  type Matrix,
} from '../dense/matrix.js';

/** The result of `symmetricEigen`. */
export interface SymmetricEigen {
  /** The eigenvalues, in descending order. */
  readonly values: Float64Array;
  /** One orthonormal eigenvector per column. */
  readonly vectors: Matrix;
}

interface Tridiagonal {
  readonly diagonal: Float64Array;
  /** Entry i couples i and i + 1. */
  readonly coupling: Float64Array;
  /** Qᵀ, where A = Q T Qᵀ. */
  readonly basis: Pointer;
}

const STEPS_PER_VALUE = 40;

function tridiagonalize(heap: Heap, size: number, a: Pointer): Tridiagonal {
  const { addScaled, dot } = heap.kernels;
  const offset = (row: number, column: number): number => (row * size + column) * 8;
  const diagonal = new Float64Array(size);
  const coupling = new Float64Array(size);
  const w = heap.allocate(size * 8);
  const basis = heap.put(identity(size).data);
  const { f64 } = heap;
  for (let k = 0; k < size; k++) {
    diagonal[k] = f64[(a + offset(k, k)) / 8];
    const rest = size - k - 1;
    const v = a + offset(k, k + 1);
    coupling[k] = createReflector(heap, rest, v);
    // The reflected block is B − vwᵀ − wvᵀ, with w = Bv − (vᵀBv / 2) v.
    for (let i = 0; i < rest; i++) f64[w / 8 + i] = dot(rest, a + offset(k + 1 + i, k + 1), v);
    addScaled(rest, -dot(rest, v, w) / 2, v, w);
    for (let i = 0; i < rest; i++) {
      addScaled(rest, -f64[v / 8 + i], w, a + offset(k + 1 + i, k + 1));
      addScaled(rest, -f64[w / 8 + i], v, a + offset(k + 1 + i, k + 1));
    }
  }
  for (let row = 1; row < size; row++) {
    for (let k = row - 1; k >= 0; k--) {
      reflect(heap, size - k - 1, a + offset(k, k + 1), basis + offset(row, k + 1));
    }
  }
  return { diagonal, coupling, basis };
}

/** One implicit QR step with Wilkinson's shift on rows `first` to `last`. */
function chaseBulge(
  heap: Heap,
  { diagonal, coupling, basis }: Tridiagonal,
  first: number,
  last: number,
): void {
  const size = diagonal.length;
  const gap = (diagonal[last - 1] - diagonal[last]) / 2;
  const tail = coupling[last - 1];
  const shift = diagonal[last] - tail ** 2 / (gap + (gap < 0 ? -1 : 1) * Math.hypot(gap, tail));
  let lead = diagonal[first] - shift;
  let bulge = coupling[first];
  for (let k = first; k < last; k++) {
    const radius = Math.sqrt(lead * lead + bulge * bulge);
    const cosine = radius > 0 ? lead / radius : 1;
    const sine = radius > 0 ? bulge / radius : 0;
    if (k > first) coupling[k - 1] = radius;
    const mixed = sine * (diagonal[k + 1] - diagonal[k]) + 2 * cosine * coupling[k];
    diagonal[k] += sine * mixed;
    diagonal[k + 1] -= sine * mixed;
    lead = coupling[k] = cosine * mixed - coupling[k];
    bulge = sine * coupling[k + 1];
    coupling[k + 1] *= cosine;
    heap.kernels.rotate(size, cosine, sine, basis + k * size * 8, basis + (k + 1) * size * 8);
  }
}

function diagonalize(heap: Heap, tridiagonal: Tridiagonal): void {
  const { coupling } = tridiagonal;
  let stepsLeft = STEPS_PER_VALUE * coupling.length;
  for (let last = coupling.length - 1; last > 0;) {
    let first = last;
    while (first > 0 && Math.abs(coupling[first - 1]) > Number.EPSILON) first--;
    if (first > 0) coupling[first - 1] = 0;
    if (first === last) last--;
    else if (stepsLeft-- > 0) chaseBulge(heap, tridiagonal, first, last);
    else
      throw new FewlabelError(
        'NO_CONVERGENCE',
        messages.noConvergence({
          algorithm: 'QR',
          iterationCount: STEPS_PER_VALUE * coupling.length,
        }),
      );
  }
}

/**
 * Computes the eigendecomposition A = V diag(values) Vᵀ, in float64.
 *
 * @param a - A symmetric matrix.
 * @returns The eigenvalues and eigenvectors.
 * @throws `INVALID_DATA` if `a` is not symmetric; `SHAPE_MISMATCH`; `NOT_FINITE`; `NO_CONVERGENCE`.
 * @example
 * symmetricEigen(fromRows([[2, 1], [1, 2]])).values; // [3, 1]
 */
export function symmetricEigen(a: Matrix<FloatArray>): SymmetricEigen {
  const size = a.rows;
  checkDimensions('a', a, size, size);
  checkFinite(a);
  return withScratch((heap) => {
    const { pointer, unit } = putNormalized(heap, a.data);
    const tolerance = Math.sqrt(getEpsilon(a)) * unit;
    if (transpose(a).data.some((value, at) => Math.abs(value - a.data[at]) > tolerance)) {
      throw new FewlabelError('INVALID_DATA', messages.notSymmetric({ shape: formatShape(a) }));
    }
    const tridiagonal = tridiagonalize(heap, size, pointer);
    diagonalize(heap, tridiagonal);
    const { diagonal, basis } = tridiagonal;
    const order = [...diagonal.keys()].sort((i, j) => diagonal[j] - diagonal[i]);
    return {
      values: Float64Array.from(order, (i) => diagonal[i] * unit),
      vectors: transpose(selectRows(matrix(size, size, heap.view(basis, size * size)), order)),
    };
  });
}
