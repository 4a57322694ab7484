// Householder reflections I − vvᵀ (‖v‖² = 2) and scaling, shared by the orthogonal factorizations.
import type { Heap, Pointer } from '../wasm/heap.js';
import type { FloatArray } from '../dense/matrix.js';

/**
 * Overwrites x with the v that reflects x onto the first axis. Returns the reflected first entry.
 */
export function createReflector(heap: Heap, length: number, x: Pointer): number {
  const norm = Math.sqrt(heap.kernels.dot(length, x, x));
  if (norm < 1e-140) {
    heap.view(x, length).fill(0);
    return 0;
  }
  const first = heap.f64[x / 8];
  const reflectedValue = first > 0 ? -norm : norm;
  heap.f64[x / 8] = first - reflectedValue;
  heap.kernels.scale(length, 1 / Math.sqrt(norm * (norm + Math.abs(first))), x);
  return reflectedValue;
}

export function reflect({ kernels }: Heap, length: number, reflector: Pointer, x: Pointer): void {
  kernels.addScaled(length, -kernels.dot(length, reflector, x), reflector, x);
}

/** Copies `data` to the heap, divided by its largest magnitude so that squares stay in range. */
export function putNormalized(heap: Heap, data: FloatArray): { pointer: Pointer; unit: number } {
  let unit = 1e-300;
  for (let at = 0; at < data.length; at++) unit = Math.max(unit, Math.abs(data[at]));
  const pointer = heap.put(data);
  heap.kernels.scale(data.length, 1 / unit, pointer);
  return { pointer, unit };
}
