// Dense products on the WASM kernels.
import { FewlabelError } from '@fewlabel/core';
import { messages } from '../messages.js';
import { withScratch } from '../wasm/heap.js';
import {
  checkOperandFinite,
  formatShape,
  mirrorUpper,
  type FloatArray,
  type Matrix,
} from './matrix.js';

/** Options of `multiply` and `multiplyLarge`. */
export interface ProductOptions {
  /** Uses Aᵀ as the left operand. Default: false. */
  readonly transposeA?: boolean;
  /** Uses Bᵀ as the right operand. Default: false. */
  readonly transposeB?: boolean;
}

export function getProductShape(
  a: Matrix<FloatArray>,
  b: Matrix<FloatArray>,
  { transposeA, transposeB }: ProductOptions,
): { rows: number; columns: number; depth: number } {
  const [rows, depth] = transposeA ? [a.columns, a.rows] : [a.rows, a.columns];
  const [bDepth, columns] = transposeB ? [b.columns, b.rows] : [b.rows, b.columns];
  if (depth !== bDepth) {
    const left = formatShape(a) + (transposeA ? 'ᵀ' : '');
    const right = formatShape(b) + (transposeB ? 'ᵀ' : '');
    throw new FewlabelError('SHAPE_MISMATCH', messages.productShapeMismatch({ left, right }));
  }
  if (a.data.constructor !== b.data.constructor)
    throw new FewlabelError('SHAPE_MISMATCH', messages.precisionMismatch());
  return { rows, columns, depth };
}

/**
 * Throws if `a` or `b` contains NaN or infinity. Such an entry propagates to a full row or column
 * of `product`, so the first row and column are checked. So is the diagonal, where a Gram matrix
 * overflows first.
 */
export function checkProduct<Data extends FloatArray>(
  product: Matrix<Data>,
  a: Matrix<Data>,
  b: Matrix<Data>,
): Matrix<Data> {
  const { rows, columns, data } = product;
  let nonFinite = 0;
  for (let at = 0; at < data.length; at += at < columns ? 1 : columns) nonFinite += data[at] * 0;
  for (let i = Math.min(rows, columns) - 1; i > 0; i--) nonFinite += data[i * (columns + 1)] * 0;
  if (nonFinite === 0) return product;
  checkOperandFinite(a, 'left');
  checkOperandFinite(b, 'right');
  throw new FewlabelError('NOT_FINITE', messages.overflow({ operation: 'multiply' }));
}

function runProduct<Data extends FloatArray>(
  a: Matrix<Data>,
  b: Matrix<Data>,
  options: ProductOptions,
  upperOnly: boolean,
): Matrix<Data> {
  const { rows, columns, depth } = getProductShape(a, b, options);
  const { transposeA = false, transposeB = false } = options;
  const size = a.data.BYTES_PER_ELEMENT;
  return withScratch((heap) => {
    const left = heap.putRaw(a.data);
    const right = a === b ? left : heap.putRaw(b.data);
    const out = heap.zeros(Math.ceil((rows * columns * size) / 8));
    heap.kernels.multiply(
      size,
      rows,
      columns,
      depth,
      left,
      transposeA,
      right,
      transposeB,
      out,
      upperOnly,
    );
    return { rows, columns, data: heap.viewLike(a.data, out, rows * columns).slice() as Data };
  });
}

/**
 * Computes AB on WASM, in the operands' precision.
 *
 * @param a - The left operand.
 * @param b - The right operand, in the same precision.
 * @param options - Which operands to transpose.
 * @returns The product.
 * @throws `SHAPE_MISMATCH`, `NOT_FINITE` or `LIMIT_EXCEEDED`.
 * @example
 * multiply(fromRows([[1, 2]]), fromRows([[3], [4]])); // [[11]]
 */
export function multiply<Data extends FloatArray>(
  a: Matrix<Data>,
  b: Matrix<Data>,
  options: ProductOptions = {},
): Matrix<Data> {
  return checkProduct(runProduct(a, b, options, false), a, b);
}

/**
 * Computes AᵀA on WASM, with half the multiplications of `multiply`.
 *
 * @param a - The matrix.
 * @returns The Gram matrix.
 * @throws `NOT_FINITE` or `LIMIT_EXCEEDED`.
 * @example
 * gram(fromRows([[3], [4]])); // [[25]]
 */
export function gram<Data extends FloatArray>(a: Matrix<Data>): Matrix<Data> {
  return checkProduct(mirrorUpper(runProduct(a, a, { transposeA: true }, true)), a, a);
}
