// Sparse vectors, and their pairwise dot products.
import { zeros, type Matrix } from '../dense/matrix.js';
import type { SparseMatrix } from './sparse-matrix.js';

/** The non-zero entries of a vector, in any order. No index occurs twice. */
export interface SparseVector {
  /** The index of each entry. */
  readonly indices: Int32Array;
  /** The value of each entry. */
  readonly values: Float32Array;
}

/**
 * Gives one row of a sparse matrix.
 *
 * @param source - The matrix.
 * @param row - The row index.
 * @returns A view of the row. Float64 values are copied to float32.
 * @example
 * const { indices, values } = getSparseRow(termCounts, 0);
 */
export function getSparseRow(
  { rowStarts, indices, values }: SparseMatrix,
  row: number,
): SparseVector {
  const rowValues = values.subarray(rowStarts[row], rowStarts[row + 1]);
  return {
    indices: indices.subarray(rowStarts[row], rowStarts[row + 1]),
    values: rowValues instanceof Float32Array ? rowValues : Float32Array.from(rowValues),
  };
}

/**
 * Copies vectors into the rows of a sparse matrix.
 *
 * @param vectors - The rows.
 * @param columns - The number of columns, greater than every index.
 * @returns A float32 matrix.
 * @example
 * const rows = stackSparseVectors([first, second], 1000);
 */
export function stackSparseVectors(
  vectors: readonly SparseVector[],
  columns: number,
): SparseMatrix {
  const rowStarts = new Int32Array(vectors.length + 1);
  vectors.forEach(({ indices }, row) => (rowStarts[row + 1] = rowStarts[row] + indices.length));
  const [indices, values] = [
    new Int32Array(rowStarts[vectors.length]),
    new Float32Array(rowStarts[vectors.length]),
  ];
  vectors.forEach((vector, row) => {
    indices.set(vector.indices, rowStarts[row]);
    values.set(vector.values, rowStarts[row]);
  });
  return { rows: vectors.length, columns, rowStarts, indices, values };
}

/**
 * Computes the dot product of every pair of vectors, through an inverted index.
 *
 * @param vectors - The vectors.
 * @param dimension - A number greater than every index.
 * @returns The symmetric matrix XXᵀ.
 * @example
 * const kernel = computeSparseKernel([first, second], 1000);
 */
export function computeSparseKernel(vectors: readonly SparseVector[], dimension: number): Matrix {
  const size = vectors.length;
  const starts = new Int32Array(dimension + 1);
  for (const { indices } of vectors)
    for (let at = 0; at < indices.length; at++) starts[indices[at] + 1]++;
  for (let j = 0; j < dimension; j++) starts[j + 1] += starts[j];
  const ends = starts.slice();
  const [postedRows, postedValues] = [
    new Int32Array(starts[dimension]),
    new Float32Array(starts[dimension]),
  ];
  const kernel = zeros(size, size);
  const { data } = kernel;
  for (let i = 0; i < size; i++) {
    const { indices, values } = vectors[i];
    const offset = i * size;
    for (let at = 0; at < indices.length; at++) {
      const value = values[at];
      const last = ends[indices[at]]++;
      postedRows[last] = i;
      postedValues[last] = value;
      for (let posting = starts[indices[at]]; posting <= last; posting++)
        data[offset + postedRows[posting]] += value * postedValues[posting];
    }
    for (let j = 0; j < i; j++) data[j * size + i] = data[offset + j];
  }
  return kernel;
}
