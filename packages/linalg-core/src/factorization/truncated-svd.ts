// Randomized truncated SVD (Halko, Martinsson and Tropp 2011) of a dense or sparse matrix.
import {
  controlOptions,
  parseOptions,
  Random,
  reportProgress,
  seedOption,
  type RunControls,
} from '@fewlabel/core';
import * as z from 'zod';
import { messages } from '../messages.js';
import { Cholesky } from './cholesky.js';
import { gramLarge, multiplyLarge } from '../dense/large-product.js';
import {
  scaleColumns,
  selectColumns,
  toFloat64,
  zeros,
  type FloatArray,
  type Matrix,
} from '../dense/matrix.js';
import { multiplySparse } from '../sparse/sparse-product.js';
import { transposeSparse, type SparseMatrix } from '../sparse/sparse-matrix.js';
import { symmetricEigen } from './symmetric-eigen.js';

/** Options of `truncatedSvd`. */
export interface TruncatedSvdOptions extends RunControls {
  /** More iterations are slower, and more accurate if singular values decay slowly. Default: 4. */
  readonly powerIterations?: number;
  /** The seed of the random projection. Default: 0. */
  readonly seed?: number;
}

/** The factors of A ≈ left · diag(values) · rightᵀ. */
export interface TruncatedSvd {
  /** One left singular vector per column. */
  readonly left: Matrix;
  /** The singular values, in descending order. */
  readonly values: Float64Array;
  /** One right singular vector per column. */
  readonly right: Matrix;
}

const rankSchema = z.object({ rank: z.int().min(1) });
const optionsSchema = z.strictObject({
  powerIterations: z.int().min(0).default(4),
  seed: seedOption,
  ...controlOptions,
});
const OVERSAMPLING = 10;
/** Squared singular values below this fraction of the largest are lost in a Gram matrix's rounding. */
const RELATIVE_TOLERANCE = 1e-12;

type Operator = (block: Matrix) => Matrix | Promise<Matrix>;

function createOperators(
  a: Matrix<FloatArray> | SparseMatrix,
): [forward: Operator, back: Operator] {
  if ('rowStarts' in a) {
    const transposed = transposeSparse(a);
    return [(block) => multiplySparse(a, block), (block) => multiplySparse(transposed, block)];
  }
  const dense = a.data instanceof Float64Array ? (a as Matrix) : toFloat64(a);
  return [
    (block) => multiplyLarge(dense, block),
    (block) => multiplyLarge(dense, block, { transposeA: true }),
  ];
}

/** Nearly orthonormal columns with the same span. The shift makes the Gram matrix of dependent columns positive definite. */
async function orthonormalize(block: Matrix): Promise<Matrix> {
  const products = await gramLarge(block);
  let trace = 0;
  for (let i = 0; i < products.rows; i++) trace += products.data[i * (products.rows + 1)];
  const shift = trace * RELATIVE_TOLERANCE * 10 || 1;
  return multiplyLarge(block, new Cholesky(products, shift).inverseUpper());
}

/** The leading singular triplets of a tall block, from its Gram matrix. */
async function decompose(block: Matrix, rank: number): Promise<TruncatedSvd> {
  const { values: squares, vectors } = symmetricEigen(await gramLarge(block));
  const values = squares
    .filter((square, i) => i < rank && square > squares[0] * RELATIVE_TOLERANCE)
    .map(Math.sqrt);
  const right = selectColumns(vectors, [...values.keys()]);
  const left = scaleColumns(
    await multiplyLarge(block, right),
    values.map((value) => 1 / value),
  );
  return { left, values, right };
}

/**
 * Computes the largest singular triplets by randomized SVD (Halko, Martinsson and Tropp 2011).
 *
 * @param a - A dense or sparse matrix.
 * @param rank - The maximum number of triplets, a positive integer.
 * @param options - Accuracy, seed, cancellation and progress.
 * @returns At most `rank` triplets. Singular values below 10⁻⁶ of the largest are omitted.
 * @throws `INVALID_OPTION` or `NOT_FINITE`.
 * @example
 * const { left, values, right } = await truncatedSvd(termCounts, 100);
 */
export async function truncatedSvd(
  a: Matrix<FloatArray> | SparseMatrix,
  rank: number,
  options: TruncatedSvdOptions = {},
): Promise<TruncatedSvd> {
  parseOptions(rankSchema, { rank });
  const { powerIterations, seed, ...controls } = parseOptions(optionsSchema, options);
  const [forward, back] = createOperators(a);
  const random = new Random(seed);
  const probes = zeros(a.columns, Math.min(rank + OVERSAMPLING, a.rows, a.columns));
  for (let at = 0; at < probes.data.length; at++) probes.data[at] = random.uniform(-1, 1);
  let range = await orthonormalize(await forward(probes));
  for (let done = 0; done < powerIterations; done++) {
    await reportProgress(controls, { stage: messages.factorizing(), done, total: powerIterations });
    range = await orthonormalize(await forward(await orthonormalize(await back(range))));
  }
  const basis = (await decompose(range, Infinity)).left;
  const { left, values, right } = await decompose(await back(basis), rank);
  return { left: await multiplyLarge(basis, right), values, right: left };
}
