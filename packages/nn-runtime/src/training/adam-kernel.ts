// Passes arrays through the SIMD kernel of assembly/adam.ts, a chunk at a time.
import { instantiateKernels } from '../wasm.js';

type Arrays = readonly [
  gradients: Float32Array,
  weights: Float32Array,
  first: Float32Array,
  second: Float32Array,
];
type Factors = readonly [
  gradientScale: number,
  firstMomentRate: number,
  secondMomentRate: number,
  decayFactor: number,
  stepSize: number,
  epsilon: number,
];

const kernel = instantiateKernels();
const memory = new Float32Array(kernel.memory.buffer);
const CHUNK = kernel.CHUNK_BYTES.value / Float32Array.BYTES_PER_ELEMENT;

/** Updates the weights and moments at indices [start, end). */
export function updateWeights(arrays: Arrays, start: number, end: number, factors: Factors): void {
  for (let at = start; at < end; at += CHUNK) {
    const length = Math.min(CHUNK, end - at);
    arrays.forEach((array, i) => memory.set(array.subarray(at, at + length), i * CHUNK));
    kernel.update(length, ...factors);
    for (let i = 1; i < arrays.length; i++)
      arrays[i].set(memory.subarray(i * CHUNK, i * CHUNK + length), at);
  }
}

export function computeNorm(gradients: Float32Array): number {
  let sum = 0;
  for (let at = 0; at < gradients.length; at += CHUNK) {
    const chunk = gradients.subarray(at, at + CHUNK);
    memory.fill(0, chunk.length, CHUNK).set(chunk);
    sum += kernel.sumOfSquares(chunk.length);
  }
  return Math.sqrt(sum);
}
