// Products, Cholesky and truncated SVD against numpy and ml-matrix, on synthetic matrices.
import { writeFileSync } from 'node:fs';
import { Random } from '@fewlabel/core';
import { gram, matrix, scaleColumns, type Matrix } from '@fewlabel/linalg-core';
import { createOutputPath } from '../harness/files.js';
import { runInterleaved, runJob, runPeerJob, type Measurement } from '../harness/processes.js';
import { isSelected, selectPeers } from '../harness/settings.js';
import type { MatrixTask } from '../jobs/linear-algebra.js';
import type { Rows } from '../reporting/values.js';
import { checkClose, createComparisonRows } from './comparison.js';

type Operation = MatrixTask['operation'];

const CASES: [name: string, Operation, rowCount: number, columnCount: number, rank?: number][] = [
  ['Product', 'product', 100, 100],
  ['Product', 'product', 1000, 1000],
  ['Product in float32', 'product32', 1000, 1000],
  ['Cholesky and solve', 'cholesky', 100, 100],
  ['Cholesky and solve', 'cholesky', 1000, 1000],
  ['SVD of rank 10', 'svd', 200, 50, 10],
  ['SVD of rank 20', 'svd', 2000, 500, 20],
];
const TOLERANCES = { product: 1e-12, product32: 1e-4, cholesky: 1e-8, svd: 1e-3 };
const PEERS: Record<string, (task: MatrixTask) => Measurement<number[]>> = {
  numpy: (task) => runPeerJob('linear_algebra', 'time_operation', task),
  'ml-matrix': (task) => runJob('linear-algebra', 'timeMlMatrix', task),
};

function createOperand(operation: Operation, rowCount: number, columnCount: number): Matrix {
  const random = new Random(rowCount);
  const sampleMatrix = (height: number): Matrix =>
    matrix(
      height,
      columnCount,
      Float64Array.from({ length: height * columnCount }, () => random.normal()),
    );
  if (operation === 'cholesky') return gram(sampleMatrix(2 * rowCount));
  if (operation !== 'svd') return sampleMatrix(rowCount);
  // Scaling column j by 1 / (j + 1) gives singular values that decay like those of a TF-IDF matrix.
  return scaleColumns(
    sampleMatrix(rowCount),
    Array.from({ length: columnCount }, (_, j) => 1 / (j + 1)),
  );
}

export function* compareLinearAlgebra(): Rows {
  for (const [name, operation, rowCount, columnCount, rank] of CASES) {
    const taskName = `${name}, ${rowCount}×${columnCount}`;
    if (!isSelected(taskName)) continue;
    const task: MatrixTask = {
      operation,
      rowCount,
      columnCount,
      rank,
      file: createOutputPath('matrix'),
    };
    writeFileSync(task.file, createOperand(operation, rowCount, columnCount).data);
    const peerNames = selectPeers(operation === 'product32' ? ['numpy'] : Object.keys(PEERS));
    const [run, ...peerRuns] = runInterleaved([
      () => runJob<number[]>('linear-algebra', 'timeLinalgCore', task),
      ...peerNames.map((peerName) => () => PEERS[peerName](task)),
    ]);
    yield* createComparisonRows(
      taskName,
      run,
      peerRuns.map((peer, i) => ({
        ...peer,
        name: peerNames[i],
        agreement: checkClose(run.result, peer.result, TOLERANCES[operation]),
      })),
    );
  }
}
