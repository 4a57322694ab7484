// Loads the WebAssembly kernels that are compiled from assembly/.
import { readFileSync } from 'node:fs';

interface Kernels {
  readonly memory: { readonly buffer: ArrayBuffer; grow(pageCount: number): number };
  readonly CHUNK_BYTES: { readonly value: number };
  sumOfSquares(length: number): number;
  update(length: number, ...factors: readonly number[]): void;
  sampleLine(...parameters: readonly number[]): void;
}

// TypeScript declares WebAssembly only with the browser's types.
declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => object;
  Instance: new (module: object) => { exports: Kernels };
};

const compiled = new WebAssembly.Module(
  readFileSync(new URL('../dist/kernels.wasm', import.meta.url)),
);

/** Each instance has a separate memory. */
export function instantiateKernels(): Kernels {
  return new WebAssembly.Instance(compiled).exports;
}
