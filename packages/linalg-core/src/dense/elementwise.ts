// SIMD functions of every entry of a matrix.
import { withScratch } from '../wasm/heap.js';
import type { Matrix } from './matrix.js';

/** Entries at a time, few enough to stay in the first-level cache. */
const CHUNK_LENGTH = 4096;

/**
 * Applies a function to every entry, in place. `exp` returns 0 below −200 and saturates above 709.
 *
 * @param target - The matrix to modify.
 * @param name - The function.
 * @returns `target`.
 * @example
 * applyElementwise(fromRows([[-1, 2]]), 'relu'); // [[0, 2]]
 */
export function applyElementwise(target: Matrix, name: 'exp' | 'sigmoid' | 'relu'): Matrix {
  withScratch((heap) => {
    const pointer = heap.allocate(CHUNK_LENGTH * 8);
    for (let start = 0; start < target.data.length; start += CHUNK_LENGTH) {
      const chunk = target.data.subarray(start, start + CHUNK_LENGTH);
      heap.f64.set(chunk, pointer / 8);
      heap.kernels[name](chunk.length, pointer);
      chunk.set(heap.view(pointer, chunk.length));
    }
  });
  return target;
}
