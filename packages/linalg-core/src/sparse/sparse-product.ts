// Products of a sparse and a dense matrix, in float64.
import { withScratch, type Heap, type Pointer } from '../wasm/heap.js';
import {
  checkDimensions,
  checkOperandFinite,
  checkProductShapes,
  matrix,
  rowOf,
  type FloatArray,
  type Matrix,
} from '../dense/matrix.js';
import type { SparseMatrix } from './sparse-matrix.js';

/** Copies only the rows in `indices` to the heap, and maps `indices` to their new positions. */
function putIndexedRows(
  heap: Heap,
  source: Matrix<FloatArray>,
  indices: Int32Array,
): { dense: Pointer; renumbered: Int32Array } {
  const slots = new Int32Array(source.rows).fill(-1);
  const renumbered = new Int32Array(indices.length);
  const used: number[] = [];
  for (let at = 0; at < indices.length; at++) {
    if (slots[indices[at]] < 0) slots[indices[at]] = used.push(indices[at]) - 1;
    renumbered[at] = slots[indices[at]];
  }
  const dense = heap.allocate(used.length * source.columns * 8);
  used.forEach((row, i) => heap.f64.set(rowOf(source, row), dense / 8 + i * source.columns));
  return { dense, renumbered };
}

/**
 * Computes AB for a sparse A, in float64.
 *
 * @param a - The sparse left operand.
 * @param b - The dense right operand.
 * @returns The dense product.
 * @throws `SHAPE_MISMATCH` or `NOT_FINITE`.
 * @example
 * const projected = multiplySparse(termCounts, components);
 */
export function multiplySparse(a: SparseMatrix, b: Matrix<FloatArray>): Matrix {
  checkProductShapes(a, b);
  const { rows, rowStarts } = a;
  const { columns } = b;
  const product = withScratch((heap) => {
    const { dense, renumbered } = putIndexedRows(heap, b, a.indices);
    const indices = heap.putRaw(renumbered);
    const values = heap.put(a.values);
    const out = heap.zeros(rows * columns);
    for (let i = 0; i < rows; i++) {
      const start = rowStarts[i];
      const count = rowStarts[i + 1] - start;
      heap.kernels.addRows(
        count,
        indices + start * 4,
        values + start * 8,
        columns,
        dense,
        out + i * columns * 8,
      );
    }
    return { rows, columns, data: heap.take(out, rows * columns) };
  });
  checkOperandFinite(product, 'product');
  return product;
}

/**
 * Computes only the entries of ABᵀ at the positions of a sparse pattern (SDDMM).
 *
 * @param pattern - The positions. Its values are ignored.
 * @param a - A matrix with one row per row of `pattern`.
 * @param b - A matrix with one row per column of `pattern`.
 * @returns One value per entry of `pattern`, in its order.
 * @throws `SHAPE_MISMATCH` or `NOT_FINITE`.
 * @example
 * const termGradients = sampleProduct(termCounts, gradients, components);
 */
export function sampleProduct(
  pattern: SparseMatrix,
  a: Matrix<FloatArray>,
  b: Matrix<FloatArray>,
): Float64Array {
  const { rows, rowStarts, indices } = pattern;
  const depth = a.columns;
  checkDimensions('a', a, rows, depth);
  checkDimensions('b', b, pattern.columns, depth);
  const samples = new Float64Array(indices.length);
  withScratch((heap) => {
    const { dense, renumbered } = putIndexedRows(heap, b, indices);
    const left = heap.put(a.data);
    for (let i = 0; i < rows; i++) {
      for (let at = rowStarts[i]; at < rowStarts[i + 1]; at++) {
        samples[at] = heap.kernels.dot(
          depth,
          left + i * depth * 8,
          dense + renumbered[at] * depth * 8,
        );
      }
    }
  });
  checkOperandFinite(matrix(1, samples.length, samples), 'product');
  return samples;
}
