// An instance of the WASM kernels, with a stack allocator over its memory.
import { readFileSync } from 'node:fs';
import { FewlabelError } from '@fewlabel/core';
import type { FloatArray } from '../dense/matrix.js';
import { messages } from '../messages.js';

/** A byte offset into a heap. */
export type Pointer = number;

type TriangularSolve = (
  size: number,
  r: Pointer,
  stride: number,
  width: number,
  b: Pointer,
  bStride: number,
) => void;
type SparseProduct = (
  count: number,
  indices: Pointer,
  values: Pointer,
  width: number,
  rows: Pointer,
  y: Pointer,
) => void;
type Elementwise = (length: number, x: Pointer) => void;

/** The functions of assembly/index.ts, which documents them. */
interface Kernels {
  readonly memory: { readonly buffer: ArrayBuffer; grow(pages: number): number };
  readonly HEAP_START: { readonly value: number };
  multiply(
    size: number,
    rows: number,
    columns: number,
    depth: number,
    a: Pointer,
    transposeA: boolean,
    b: Pointer,
    transposeB: boolean,
    c: Pointer,
    upperOnly: boolean,
  ): void;
  dot(length: number, x: Pointer, y: Pointer): number;
  addScaled(length: number, factor: number, x: Pointer, y: Pointer): void;
  scale(length: number, factor: number, x: Pointer): void;
  rotate(length: number, cosine: number, sine: number, x: Pointer, y: Pointer): void;
  addRows(
    count: number,
    indices: Pointer,
    factors: Pointer,
    width: number,
    rows: Pointer,
    y: Pointer,
  ): void;
  gatherRows: SparseProduct;
  scatterRows: SparseProduct;
  listNonZeros(length: number, x: Pointer, indices: Pointer, values: Pointer): number;
  factorize(size: number, a: Pointer, stride: number): number;
  solveForward: TriangularSolve;
  solveBackward: TriangularSolve;
  solveVectorForward(size: number, r: Pointer, x: Pointer): void;
  solveVectorBackward(size: number, r: Pointer, x: Pointer): void;
  update(size: number, r: Pointer, x: Pointer): void;
  downdate(size: number, r: Pointer, p: Pointer, carry: Pointer): void;
  exp: Elementwise;
  sigmoid: Elementwise;
  relu: Elementwise;
}

// TypeScript declares WebAssembly only with the browser's types.
declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => object;
  Instance: new (module: object) => { exports: Kernels };
};

const PAGE_BYTES = 65536;
const MAX_BYTES = 2 ** 31 - PAGE_BYTES;
const compiled = new WebAssembly.Module(
  readFileSync(new URL('../../dist/kernels.wasm', import.meta.url)),
);

export class Heap {
  readonly kernels = new WebAssembly.Instance(compiled).exports;
  /** A view of all memory. Any allocation may replace it and detach other views. */
  f64 = new Float64Array(0);
  #top = this.kernels.HEAP_START.value;

  /** Runs `work`, then frees all that it allocated. */
  runScoped<Result>(work: (heap: Heap) => Result): Result {
    const top = this.#top;
    try {
      return work(this);
    } finally {
      this.#top = top;
    }
  }

  /** Uninitialized bytes, padded so that SIMD loops can overrun the end. */
  allocate(bytes: number): Pointer {
    const pointer = this.#top;
    const top = pointer + (Math.floor((bytes + 8) / 64) + 1) * 64;
    if (top > MAX_BYTES) {
      throw new FewlabelError('LIMIT_EXCEEDED', messages.memoryLimit({ byteCount: top }));
    }
    if (top > this.f64.byteLength) {
      const { memory } = this.kernels;
      const requestedBytes = Math.min(MAX_BYTES, top * 1.25);
      memory.grow(Math.max(0, Math.ceil((requestedBytes - memory.buffer.byteLength) / PAGE_BYTES)));
      this.f64 = new Float64Array(memory.buffer);
    }
    this.#top = top;
    return pointer;
  }

  /** `length` float64 zeros. */
  zeros(length: number): Pointer {
    const pointer = this.allocate(length * 8);
    this.f64.fill(0, pointer / 8, pointer / 8 + length);
    return pointer;
  }

  /** Copies numbers in, as float64. */
  put(values: ArrayLike<number>): Pointer {
    const pointer = this.allocate(values.length * 8);
    this.f64.set(values, pointer / 8);
    return pointer;
  }

  /** Copies an array in, keeping its element type. */
  putRaw(values: FloatArray | Int32Array): Pointer {
    const pointer = this.allocate(values.byteLength);
    this.viewLike(values, pointer, values.length).set(values);
    return pointer;
  }

  view(pointer: Pointer, length: number): Float64Array {
    return this.f64.subarray(pointer / 8, pointer / 8 + length);
  }

  /** A view with the element type of `like`. */
  viewLike<Data extends FloatArray | Int32Array>(
    like: Data,
    pointer: Pointer,
    length: number,
  ): Data {
    const ArrayType = like.constructor as new (
      from: ArrayBuffer,
      at: number,
      length: number,
    ) => Data;
    return new ArrayType(this.f64.buffer, pointer, length);
  }

  /** Copies float64 numbers out. */
  take(pointer: Pointer, length: number): Float64Array {
    return this.f64.slice(pointer / 8, pointer / 8 + length);
  }
}

/** WASM memory never shrinks, so a shared heap that grew past this size is discarded. */
const MAX_RETAINED_BYTES = 48 * 2 ** 20;
let shared = new Heap();

/** Runs `work` on the heap that all one-off operations share. */
export function withScratch<Result>(work: (heap: Heap) => Result): Result {
  try {
    return shared.runScoped(work);
  } finally {
    if (shared.f64.byteLength > MAX_RETAINED_BYTES) shared = new Heap();
  }
}
