import { readFileSync } from 'node:fs';
import { Random } from '@fewlabel/core';
import { fromRows, leastSquares, toRows } from '@fewlabel/linalg-core';
import { expectClose } from '@fewlabel/test-kit';
import { expect, it } from 'vitest';
import {
  calibrateScores,
  classifyScores,
  ElmClassifier,
  MAX_KERNEL_ROWS,
  SparseRidge,
} from '../src';
import { createBlobs, slice } from './data';

function toSparseVector(row) {
  const indices = Int32Array.from([...row.keys()].filter((j) => row[j] !== 0));
  return { indices, values: Float32Array.from(indices, (j) => row[j]) };
}

function addRows(model, { inputs, targets }, keys, ridge = 0.3) {
  for (const key of keys)
    model.addRow(key, {
      features: toSparseVector(inputs[key]),
      targets: Float64Array.from(targets[key]),
      ridge,
    });
}

it("matches scikit-learn's Ridge and its leave-one-out refits, in a batch and one row at a time", async () => {
  const fixture = JSON.parse(
    readFileSync(new URL('fixtures/sparse-ridge.json', import.meta.url), 'utf8'),
  );
  const keys = [...fixture.inputs.keys()];
  const [batch, online] = [0, 1].map(() => new SparseRidge(fixture.inputs[0].length, 3));
  addRows(batch, fixture, keys);
  await batch.solve();
  for (const key of keys.toReversed()) {
    addRows(online, fixture, [key]);
    await online.solve();
  }
  online.addRow(-1, {
    features: toSparseVector([1, 0, 2]),
    targets: Float64Array.of(5, 5, 5),
    ridge: 1,
  });
  await online.solve();
  online.removeRow(-1);
  await online.solve();
  for (const model of [batch, online]) {
    expectClose(toRows(model.copyWeights()), fixture.weights);
    expectClose(toRows(await model.computeHeldOutResiduals(keys)), fixture.residuals);
  }
});

it('solves many rows by coordinate descent, to the least-squares solution', async () => {
  const random = new Random(0);
  const inputs = Array.from({ length: MAX_KERNEL_ROWS + 100 }, () =>
    Array.from({ length: 30 }, () => (random.integer(5) === 0 ? 0.375 : 0)),
  );
  const data = { inputs, targets: inputs.map((row) => [row[0] + random.normal(0, 0.1)]) };
  const solveDirectly = (count) => {
    const penalty = inputs[0].map((_, i) => inputs[0].map((_, j) => Number(i === j)));
    return leastSquares(
      fromRows([...inputs.slice(0, count), ...penalty]),
      fromRows([...data.targets.slice(0, count), ...penalty.map(() => [0])]),
    );
  };
  const [model, keys] = [new SparseRidge(30, 1), [...inputs.keys()]];
  addRows(model, data, keys.slice(0, -10), 1);
  await model.solve();
  addRows(model, data, keys.slice(-10), 1);
  await model.solve({ maxExactRows: 100 });
  expect(model.isSolved).toBe(false);
  await model.solve();
  expectClose(model.copyWeights(), solveDirectly(inputs.length));
  const { data: residuals } = await model.computeHeldOutResiduals(keys.slice(1000));
  const { data: weights } = solveDirectly(1000);
  const expected = inputs[1000].reduce(
    (rest, value, j) => rest - value * weights[j],
    data.targets[1000][0],
  );
  expect(residuals[0]).toBeCloseTo(expected, 2);
});

it('rejects an invalid row without a change', () => {
  const model = new SparseRidge(2, 1);
  for (const row of [[0, 0, 1], [NaN]])
    expect(() =>
      model.addRow(0, { features: toSparseVector(row), targets: Float64Array.of(1), ridge: 1 }),
    ).toThrow('feature indices');
  expect(model.rowCount).toBe(0);
});

it('favors a rare class without raising its confidence above its accuracy', () => {
  const model = { labels: ['common', 'rare'], counts: [900, 100], multiLabel: false };
  const scores = fromRows(
    Array.from({ length: 1000 }, (_, i) => (i < 500 ? [0.55, 0.45] : [0.95, 0.05])),
  );
  const targets = fromRows(
    Array.from({ length: 1000 }, (_, i) => (i % 100 < (i < 500 ? 45 : 5) ? [0, 1] : [1, 0])),
  );
  const [{ labels, ranking }] = classifyScores(
    scores,
    model,
    calibrateScores(scores, targets, model),
  );
  expect(labels).toEqual(['rare']);
  expect(ranking[0].probability).toBeCloseTo(0.45, 1);
});

it('gives the leave-one-out prediction that unlearning the row gives', async () => {
  const data = createBlobs(60);
  const model = await ElmClassifier.train(data, { nodes: 10 });
  const heldOut = await model.predictLeaveOneOut(slice(data, 0, 1));
  await model.unlearn(slice(data, 0, 1));
  expectClose(heldOut, await model.predict(data.inputs.slice(0, 1)));
});

it('merges classes as if they had been learned under one name', async () => {
  const data = createBlobs(60);
  const model = await ElmClassifier.train(data, { nodes: 10 });
  const direct = model.blank();
  await direct.learn({
    ...data,
    labels: data.labels.map((label) => (label === 'a' ? 'a' : 'merged')),
  });
  await model.renameLabels(
    new Map([
      ['b', 'merged'],
      ['c', 'merged'],
    ]),
  );
  expect([model.labels, model.counts]).toEqual([
    ['a', 'merged'],
    [20, 40],
  ]);
  expectClose(await model.outputWeights(), await direct.outputWeights());
});

it('has no training row as an RBF center', async () => {
  const data = createBlobs(40);
  const { weights, scaling } = (await ElmClassifier.train(data)).layer.state;
  const rows = toRows(weights);
  for (let node = 0; node < weights.columns; node++) {
    const center = [0, 1, 2, 3].map(
      (j) => rows[j][node] / (-2 * rows[4][node]) / scaling.factors[j] + scaling.means[j],
    );
    expect(
      Math.min(
        ...data.inputs.map((row) => Math.hypot(...row.map((value, j) => value - center[j]))),
      ),
    ).toBeGreaterThan(0.01);
  }
});
