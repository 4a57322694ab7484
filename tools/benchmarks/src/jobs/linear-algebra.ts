// Products and factorizations, in linalg-core and in ml-matrix.
import { readFileSync } from 'node:fs';
import {
  Cholesky,
  matrix,
  multiplyLarge,
  toFloat32,
  truncatedSvd,
  type Matrix,
} from '@fewlabel/linalg-core';
import { CholeskyDecomposition, Matrix as MlMatrix, SingularValueDecomposition } from 'ml-matrix';
import { timeRepeatedly, type Timed } from '../harness/timing.js';

export interface MatrixTask {
  readonly operation: 'product' | 'product32' | 'cholesky' | 'svd';
  /** Float64 entries, row by row. */
  readonly file: string;
  readonly rowCount: number;
  readonly columnCount: number;
  readonly rank?: number;
}

function readMatrix({ file, rowCount, columnCount }: MatrixTask): Matrix {
  return matrix(rowCount, columnCount, new Float64Array(new Uint8Array(readFileSync(file)).buffer));
}

/** The result is the first row of A A, the solution of A x = 1, or the singular values. */
export async function timeLinalgCore(task: MatrixTask): Promise<Timed<number[]>> {
  const a = readMatrix(task);
  const [a32, b] = [toFloat32(a), matrix(a.rows, 1, new Float64Array(a.rows).fill(1))];
  const operations = {
    product: async () => (await multiplyLarge(a, a)).data.subarray(0, a.columns),
    product32: async () => (await multiplyLarge(a32, a32)).data.subarray(0, a.columns),
    cholesky: () => new Cholesky(a).solve(b).data,
    svd: async () => (await truncatedSvd(a, task.rank as number)).values,
  };
  const { seconds, result } = await timeRepeatedly<ArrayLike<number>>(operations[task.operation]);
  return { seconds, result: Array.from(result) };
}

/** ml-matrix has neither float32 nor a truncated SVD. */
export function timeMlMatrix(task: MatrixTask): Promise<Timed<number[]>> {
  const a = MlMatrix.from1DArray(task.rowCount, task.columnCount, readMatrix(task).data);
  const ones = MlMatrix.ones(task.rowCount, 1);
  return timeRepeatedly(() => {
    if (task.operation === 'cholesky') return new CholeskyDecomposition(a).solve(ones).to1DArray();
    if (task.operation === 'svd')
      return new SingularValueDecomposition(a).diagonal.slice(0, task.rank);
    return a.mmul(a).getRow(0);
  });
}
