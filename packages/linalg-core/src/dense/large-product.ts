// Products that select their engine by size: onnxruntime-node for large ones, WASM otherwise.
import { createZerosLike, type FloatArray, type Matrix } from './matrix.js';
import { loadRuntime, multiplyOnRuntime } from './onnx-product.js';
import { checkProduct, gram, multiply, getProductShape, type ProductOptions } from './product.js';

/** The multiplication count from which onnxruntime is faster, including its call overhead. */
const MIN_NATIVE_MULTIPLICATIONS = 2e6;

async function multiplyNatively<Data extends FloatArray>(
  a: Matrix<Data>,
  b: Matrix<Data>,
  options: ProductOptions,
): Promise<Matrix<Data> | undefined> {
  const { rows, columns, depth } = getProductShape(a, b, options);
  const ort =
    rows * columns * depth >= MIN_NATIVE_MULTIPLICATIONS ? await loadRuntime() : undefined;
  if (!ort) return undefined;
  const product = createZerosLike(a, rows, columns);
  await multiplyOnRuntime(ort, a, b, options, product);
  return checkProduct(product, a, b);
}

/**
 * Computes AB on onnxruntime-node if it is installed and the product is large, else on WASM.
 *
 * @param a - The left operand. Do not modify either operand until the call resolves.
 * @param b - The right operand, in the same precision.
 * @param options - Which operands to transpose.
 * @returns The product.
 * @throws `SHAPE_MISMATCH`, `NOT_FINITE` or `LIMIT_EXCEEDED`.
 * @example
 * await multiplyLarge(inputs, weights, { transposeB: true });
 */
export async function multiplyLarge<Data extends FloatArray>(
  a: Matrix<Data>,
  b: Matrix<Data>,
  options: ProductOptions = {},
): Promise<Matrix<Data>> {
  return (await multiplyNatively(a, b, options)) ?? multiply(a, b, options);
}

/**
 * Computes AᵀA on the engine that `multiplyLarge` selects.
 *
 * @param a - The matrix. Do not modify it until the call resolves.
 * @returns The Gram matrix.
 * @throws `NOT_FINITE` or `LIMIT_EXCEEDED`.
 * @example
 * await gramLarge(inputs);
 */
export async function gramLarge<Data extends FloatArray>(a: Matrix<Data>): Promise<Matrix<Data>> {
  return (await multiplyNatively(a, a, { transposeA: true })) ?? gram(a);
}
