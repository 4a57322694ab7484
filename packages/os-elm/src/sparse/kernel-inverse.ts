// The closed form of ridge regression on few rows: P = (XXᵀ + Λ)⁻¹, updated one row at a time.
import {
  Cholesky,
  computeSparseKernel,
  multiply,
  rowOf,
  zeros,
  type Matrix,
} from '@fewlabel/linalg-core';
import type { DualRow } from './coordinate-descent.js';

/** A new factorization costs about as much as one update per this many rows. */
const ROWS_PER_UPDATE = 16;

export class KernelInverse {
  #rows: DualRow[] = [];
  #inverse = zeros(0, 0);

  /** Borders P with a row, through the Schur complement. */
  #addRow(row: DualRow, dense: Float32Array): void {
    const size = this.#rows.length;
    row.indices.forEach((index, at) => (dense[index] += row.values[at]));
    const products = zeros(size, 1);
    this.#rows.forEach(({ indices, values }, i) => {
      let sum = 0;
      for (let at = 0; at < indices.length; at++) sum += values[at] * dense[indices[at]];
      products.data[i] = sum;
    });
    for (const index of row.indices) dense[index] = 0;
    const gains = Float64Array.of(...multiply(this.#inverse, products).data, -1);
    const complement = products.data.reduce(
      (rest, product, i) => rest - product * gains[i],
      row.squaredNorm + row.ridge,
    );
    const next = zeros(size + 1, size + 1);
    for (let i = 0; i <= size; i++) {
      const [output, factor] = [rowOf(next, i), gains[i] / complement];
      if (i < size) output.set(rowOf(this.#inverse, i));
      for (let j = 0; j <= size; j++) output[j] += factor * gains[j];
    }
    this.#inverse = next;
    this.#rows.push(row);
  }

  #removeRow(row: DualRow): void {
    const index = this.#rows.indexOf(row);
    this.#rows.splice(index, 1);
    const size = this.#rows.length;
    const [pivot, next] = [rowOf(this.#inverse, index), zeros(size, size)];
    for (let i = 0; i < size; i++) {
      const [input, output] = [rowOf(this.#inverse, i < index ? i : i + 1), rowOf(next, i)];
      const factor = input[index] / pivot[index];
      for (let j = 0, to = 0; j <= size; j++)
        if (j !== index) output[to++] = input[j] - factor * pivot[j];
    }
    this.#inverse = next;
  }

  #factorize(rows: readonly DualRow[], dimension: number): void {
    const kernel = computeSparseKernel(rows, dimension);
    rows.forEach(({ ridge }, i) => (kernel.data[i * (rows.length + 1)] += ridge));
    const root = new Cholesky(kernel).inverseUpper();
    this.#inverse = multiply(root, root, { transposeB: true });
    this.#rows = [...rows];
  }

  /** Makes P that of `rows`, whose indices are below `dimension`. */
  setRows(rows: readonly DualRow[], dimension: number): void {
    const [current, next] = [new Set(this.#rows), new Set(rows)];
    const [removed, added] = [current.difference(next), next.difference(current)];
    if (removed.size + added.size > rows.length / ROWS_PER_UPDATE)
      return this.#factorize(rows, dimension);
    for (const row of removed) this.#removeRow(row);
    const dense = new Float32Array(added.size > 0 ? dimension : 0);
    for (const row of added) this.#addRow(row, dense);
  }

  /** Sets each row's coefficients to α = PT. */
  solve(outputCount: number): void {
    const targets = zeros(this.#rows.length, outputCount);
    this.#rows.forEach((row, i) => rowOf(targets, i).set(row.targets));
    const solution: Matrix = multiply(this.#inverse, targets);
    this.#rows.forEach((row, i) => row.coefficients.set(rowOf(solution, i)));
  }

  /** For each row, Pᵢᵢ. Its leave-one-out residual is αᵢ / Pᵢᵢ. */
  getDiagonal(): Map<DualRow, number> {
    return new Map(
      this.#rows.map((row, i) => [row, this.#inverse.data[i * (this.#rows.length + 1)]]),
    );
  }
}
