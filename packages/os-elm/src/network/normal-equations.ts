// The sums HᵀH and HᵀT, which are the sufficient statistics of ridge regression.
import {
  gramLarge,
  multiply,
  multiplyLarge,
  ResidentMatrix,
  rowOf,
  selectColumns,
  zeros,
  type Matrix,
} from '@fewlabel/linalg-core';

export interface EquationsState {
  /** The upper triangle of HᵀH, row by row. */
  readonly packedGram: Float64Array;
  readonly cross: Matrix;
}

/** Returns `ridge`, raised if necessary above the rounding error of the Gram matrix. */
export function getStableRidge({ rows: size, data }: Matrix, ridge: number): number {
  let largest = 0;
  for (let i = 0; i < size; i++) largest = Math.max(largest, data[i * (size + 1)]);
  return Math.max(ridge, 8 * size * Number.EPSILON * largest);
}

export class NormalEquations {
  cross: Matrix;
  /** Unpacked on first use, so a model that only predicts never unpacks it. */
  #gram: ResidentMatrix | Float64Array;

  constructor({ packedGram, cross }: EquationsState) {
    this.#gram = packedGram;
    this.cross = { ...cross, data: cross.data.slice() };
  }

  static createEmptyState(width: number, outputs: number): EquationsState {
    return {
      packedGram: new Float64Array((width * (width + 1)) / 2),
      cross: zeros(width, outputs),
    };
  }

  get #resident(): ResidentMatrix {
    if (this.#gram instanceof ResidentMatrix) return this.#gram;
    const size = this.cross.rows;
    const gram = zeros(size, size);
    for (let i = 0, at = 0; i < size; i++)
      rowOf(gram, i).set(this.#gram.subarray(at, (at += size - i)), i);
    return (this.#gram = new ResidentMatrix(gram));
  }

  /** A view whose upper triangle is HᵀH, valid until the next change. */
  get gram(): Matrix {
    return this.#resident.view();
  }

  #addCross({ data }: Matrix, sign: number): void {
    const sums = this.cross.data;
    for (let at = 0; at < sums.length; at++) sums[at] += sign * data[at];
  }

  addSmallBlock(hidden: Matrix, targets: Matrix): void {
    this.#resident.addGram(hidden);
    this.#addCross(multiply(hidden, targets, { transposeA: true }), 1);
  }

  /** Adds rows, or subtracts them if `sign` is −1. */
  async addLargeBlock(hidden: Matrix, targets: Matrix, sign: 1 | -1 = 1): Promise<void> {
    const gram = await gramLarge(hidden);
    const cross = await multiplyLarge(hidden, targets, { transposeA: true });
    if (sign < 0) for (let at = 0; at < gram.data.length; at++) gram.data[at] *= -1;
    this.#resident.scaleAndAdd(1, gram);
    this.#addCross(cross, sign);
  }

  /** Adds another model's sums. `columns` gives its column for each output here, or −1. */
  addState(state: EquationsState, columns: readonly number[]): void {
    this.#resident.scaleAndAdd(1, new NormalEquations(state).gram);
    this.#addCross(selectColumns(state.cross, columns), 1);
  }

  scale(factor: number): void {
    this.#resident.scaleAndAdd(factor);
    this.#addCross(this.cross, factor - 1);
  }

  toState(): EquationsState {
    const cross = { ...this.cross, data: this.cross.data.slice() };
    if (this.#gram instanceof Float64Array) return { packedGram: this.#gram, cross };
    const { gram } = this;
    const packedGram = new Float64Array((gram.rows * (gram.rows + 1)) / 2);
    for (let i = 0, at = 0; i < gram.rows; at += gram.rows - i++)
      packedGram.set(rowOf(gram, i).subarray(i), at);
    return { packedGram, cross };
  }
}
