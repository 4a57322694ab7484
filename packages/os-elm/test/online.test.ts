import { Random } from '@fewlabel/core';
import { expectClose } from '@fewlabel/test-kit';
import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { ElmClassifier, ElmRegressor } from '../src';
import { solveBatchWeights, createBlobs, slice } from './data';

const OPTIONS = { nodes: 25, ridge: 0.01 };
const data = createBlobs(700);

async function expectBatchFit(model, rows) {
  expectClose(await model.outputWeights(), await solveBatchWeights(model, rows), 1e-6);
}

describe('online learning equals one batch fit', () => {
  it.each(['rbf', 'sigmoid', 'relu'])(
    'row by row from a single row, with %s nodes',
    async (activation) => {
      const model = await ElmClassifier.train(slice(data, 0, 1), { ...OPTIONS, activation });
      for (let row = 1; row < 200; row++) {
        await model.predict([data.inputs[row - (row % 2)]]);
        await model.learn(slice(data, row, row + 1));
      }
      expect(model.labels).toEqual(['a', 'b', 'c']);
      await expectBatchFit(model, slice(data, 0, 200));
    },
  );

  it('after preparing to learn, which changes no weight', async () => {
    const trained = await ElmClassifier.train(slice(data, 0, 100), OPTIONS);
    await trained.outputWeights();
    await trained.learn(slice(data, 100, 101));
    const model = ElmClassifier.fromState(await trained.toState());
    await model.prepareToLearn();
    expect(await model.outputWeights()).toEqual(await trained.outputWeights());
    await model.learn(slice(data, 101, 102));
    await expectBatchFit(model, slice(data, 0, 102));
  });

  it('for any blocks, weights and reads in between', async () => {
    const step = fc.record({
      size: fc.constantFrom(0, 1, 2, 30, 64, 65, 520),
      read: fc.boolean(),
      weight: fc.constantFrom(1, 0, 0.5, 3),
    });
    const property = fc.property(fc.array(step, { maxLength: 8 }), async (steps) => {
      const model = await ElmClassifier.train(slice(data, 0, 10), OPTIONS);
      const weights = new Array(10).fill(1);
      for (const { size, read, weight } of steps) {
        const block = slice(data, weights.length, weights.length + size);
        weights.push(...block.labels.map(() => weight));
        await model.learn({ ...block, weights: block.labels.map(() => weight) });
        if (read) await model.outputWeights();
      }
      await expectBatchFit(model, { ...slice(data, 0, weights.length), weights });
    });
    await fc.assert(property, { seed: 1, numRuns: 25 });
  });

  it('for regression with large targets', async () => {
    const inputs = Array.from({ length: 200 }, (_, i) => [((i * 37) % 200) / 33]);
    const rows = { inputs, targets: inputs.map(([x]) => 1e6 + Math.sin(x)) };
    const model = await ElmRegressor.train(slice(rows, 0, 100), { nodes: 30 });
    await model.learn(slice(rows, 100));
    expectClose(
      await model.predict([[1], [4]]),
      [1, 4].map((x) => ({ values: [1e6 + Math.sin(x)] })),
      0.03,
    );
  });
});

describe('unlearning', () => {
  it('gives the fit without those rows, and drops a label with its last row', async () => {
    const model = await ElmClassifier.train(slice(data, 0, 100), OPTIONS);
    const typo = { inputs: [[9, 9, 9, 9]], labels: ['typo'] };
    await model.learn(typo);
    expect(model.labels).toContain('typo');
    await model.unlearn(typo);
    await model.unlearn(slice(data, 0, 40));
    expect([model.labels, model.counts]).toEqual([
      ['a', 'b', 'c'],
      [20, 20, 20],
    ]);
    await expectBatchFit(model, slice(data, 40, 100));
  });

  it.each([
    [{ inputs: [[50, 50, 50, 50]], labels: ['a'] }, /cannot all have been learned/],
    [{ inputs: [data.inputs[0]], labels: ['z'] }, /fewer rows/],
  ])('rejects rows that were never learned, and changes nothing', async (rows, message) => {
    const model = await ElmClassifier.train(slice(data, 0, 100), OPTIONS);
    await expect(model.unlearn(rows)).rejects.toThrow(message);
    await expectBatchFit(model, slice(data, 0, 100));
  });
});

describe('merging', () => {
  it('gives the fit to all shards, whose labels may differ', async () => {
    const model = await ElmClassifier.train(slice(data, 0, 50), OPTIONS);
    const shard = model.blank();
    const others = {
      inputs: data.inputs.slice(50, 90),
      labels: data.labels.slice(50, 90).map((label) => (label === 'a' ? 'd' : label)),
    };
    await shard.learn(others);
    await model.merge(ElmClassifier.fromState(structuredClone(await shard.toState())));
    await expectBatchFit(model, {
      inputs: data.inputs.slice(0, 90),
      labels: [...data.labels.slice(0, 50), ...others.labels],
    });
  });

  it('works for regressors', async () => {
    const rows = { inputs: data.inputs, targets: data.inputs.map(([x, y]) => [x * y, x]) };
    const [merged, sequential] = [
      await ElmRegressor.train(slice(rows, 0, 50)),
      await ElmRegressor.train(slice(rows, 0, 50)),
    ];
    const shard = merged.blank();
    await Promise.all([
      shard.learn(slice(rows, 50)),
      sequential.learn(slice(rows, 50)),
      merged.merge(shard),
    ]);
    expectClose(await merged.outputWeights(), await sequential.outputWeights());
  });

  it('rejects another layer', async () => {
    const [first, second] = await Promise.all(
      [1, 2].map((seed) => ElmClassifier.train(data, { ...OPTIONS, seed })),
    );
    await expect(first.merge(second)).rejects.toThrow(/layers differ/);
  });
});

describe('forgetting', () => {
  const forgetting = 0.98;
  // The half-life is 35 rows, and ages count from its last multiple.
  const getDecayedWeights = (rows) =>
    Array.from({ length: rows }, (_, row) => forgetting ** (rows - (rows % 35) - row));

  it.each([1, 7, 300])(
    'equals a batch fit with decaying weights, in blocks of %i',
    async (size) => {
      const model = await ElmClassifier.train(slice(data, 0, 20), { ...OPTIONS, forgetting });
      for (let row = 20; row < 320; row += size) {
        await model.learn(slice(data, row, Math.min(320, row + size)));
        await model.outputWeights();
      }
      await expectBatchFit(model, { ...slice(data, 0, 320), weights: getDecayedWeights(320) });
    },
  );

  it('unlearns a row at the weight that it has decayed to', async () => {
    const model = await ElmClassifier.train(slice(data, 0, 100), { ...OPTIONS, forgetting });
    await expect(model.unlearn(slice(data, 60, 61))).rejects.toThrow(/position/);
    await model.unlearn({ ...slice(data, 60, 61), positions: [60] });
    await expectBatchFit(model, {
      ...slice(data, 0, 100),
      weights: getDecayedWeights(100).with(60, 0),
    });
  });

  it(
    'follows a drift, and has bounded weights after a million rows with a long constant input',
    { timeout: 120_000 },
    async () => {
      const random = new Random(5);
      const block = (flipped, still) => {
        const inputs = Array.from({ length: 50 }, () =>
          still ? [1, 1] : [random.normal(), random.normal()],
        );
        return { inputs, labels: inputs.map(([x]) => (x > 0 === flipped ? 'left' : 'right')) };
      };
      const model = await ElmClassifier.train(block(false), { nodes: 20, forgetting: 0.99 });
      let largest = 0;
      while (model.position < 1e6) {
        await model.learn(
          block(model.position > 9e5, model.position > 2e5 && model.position < 8e5),
        );
        largest = Math.max(largest, ...(await model.outputWeights()).data.map(Math.abs));
      }
      expect(largest).toBeLessThan(20);
      expect(
        (
          await model.predict([
            [1.5, 0],
            [-1.5, 0],
          ])
        ).flatMap(({ labels }) => labels),
      ).toEqual(['left', 'right']);
    },
  );
});

it.each([
  [{ inputs: [[1, 2, NaN, 4]], labels: ['new'] }, 'NOT_FINITE'],
  [{ inputs: [[1, 2, 1e200, 4]], labels: ['new'] }, 'NOT_FINITE'],
  [{ inputs: [[1, 2]], labels: ['new'] }, 'SHAPE_MISMATCH'],
  [{ inputs: [[1, 2, 3, 4]], labels: [] }, 'SHAPE_MISMATCH'],
  [{ inputs: [[1, 2, 3, 4]], labels: [['new']] }, 'INVALID_DATA'],
  [{ inputs: [[1, 2, 3, 4]], labels: [7] }, 'INVALID_DATA'],
  [{ inputs: [[1, 2, 3, 4]], labels: ['new'], weights: [-1] }, 'INVALID_DATA'],
])('bad rows are rejected and change nothing (case %#)', async (rows, code) => {
  const model = await ElmClassifier.train(slice(data, 0, 30), OPTIONS);
  await expect(model.learn(rows)).rejects.toMatchObject({ code });
  expect(model.labels).toEqual(['a', 'b', 'c']);
  await expectBatchFit(model, slice(data, 0, 30));
});
