// The public interface of @fewlabel/linalg-core.
export { Cholesky } from './factorization/cholesky.js';
export { applyElementwise } from './dense/elementwise.js';
export { gramLarge, multiplyLarge } from './dense/large-product.js';
export { leastSquares, pseudoInverse } from './factorization/least-squares.js';
export {
  checkFinite,
  columnMoments,
  fromRows,
  identity,
  matrix,
  rowOf,
  rowRange,
  rowSquaredNorms,
  scaleColumns,
  selectColumns,
  selectRows,
  toFloat32,
  toFloat64,
  toRows,
  transpose,
  zeros,
  type FloatArray,
  type Matrix,
} from './dense/matrix.js';
export { gram, multiply, type ProductOptions } from './dense/product.js';
export { ResidentMatrix } from './wasm/resident-matrix.js';
export {
  selectSparseRows,
  SparseBuilder,
  toDense,
  transposeSparse,
  type SparseMatrix,
} from './sparse/sparse-matrix.js';
export { multiplySparse, sampleProduct } from './sparse/sparse-product.js';
export {
  computeSparseKernel,
  getSparseRow,
  stackSparseVectors,
  type SparseVector,
} from './sparse/sparse-vector.js';
export { WeightTable } from './sparse/weight-table.js';
export { symmetricEigen, type SymmetricEigen } from './factorization/symmetric-eigen.js';
export {
  truncatedSvd,
  type TruncatedSvd,
  type TruncatedSvdOptions,
} from './factorization/truncated-svd.js';

export { matrixSchema, sparseMatrixSchema } from './schemas.js';
