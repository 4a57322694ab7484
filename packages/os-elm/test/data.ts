// Synthetic rows, and a batch solution that shares no code with the readout.
import { Random } from '@fewlabel/core';
import { fromRows, leastSquares, toRows } from '@fewlabel/linalg-core';

/** Three overlapping Gaussian classes. */
export function createBlobs(rows, seed = 0) {
  const random = new Random(seed);
  const classes = Array.from({ length: rows }, (_, i) => i % 3);
  return {
    inputs: classes.map((k) => [0, 1, 2, 3].map((j) => random.normal(j === k ? 2 : 0))),
    labels: classes.map((k) => 'abc'[k]),
  };
}

export function slice(data, start, end = Infinity) {
  return Object.fromEntries(
    Object.entries(data).map(([key, rows]) => [key, rows.slice(start, end)]),
  );
}

/** Ridge regression as least squares on [√w H; √λ I], by QR and SVD. */
export async function solveBatchWeights(model, { inputs, labels, weights }) {
  const root = (i) => Math.sqrt(weights?.[i] ?? 1);
  const hidden = toRows(await model.layer.outputs(fromRows(inputs))).map((row, i) =>
    row.map((h) => h * root(i)),
  );
  const targets = labels.map((rowLabels, i) =>
    model.labels.map((label) => ([rowLabels].flat().includes(label) ? root(i) : 0)),
  );
  const penalty = hidden[0].map((_, i) =>
    hidden[0].map((_, j) => (i === j ? Math.sqrt(model.ridge) : 0)),
  );
  return leastSquares(
    fromRows([...hidden, ...penalty]),
    fromRows([...targets, ...penalty.map(() => model.labels.map(() => 0))]),
  );
}
