import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Random } from '@fewlabel/core';
import { expectClose, createTempDirectory, slowTest } from '@fewlabel/test-kit';
import { describe, expect, it } from 'vitest';
import { Parameters, tf, Trainer } from '../src/index.js';
import { engines } from './engines.js';
import pytorch from './fixtures/adamw.json';

const createValues = (list, ...shape) => ({ data: Float32Array.from(list), shape });
const selectRows = (list, width, items) =>
  createValues(
    items.flatMap((item) => list.slice(item * width, (item + 1) * width)),
    items.length,
    width,
  );
const data = {
  items: 5,
  feeds: (items) => [
    { x: selectRows(pytorch.inputs, 3, items), y: selectRows(pytorch.targets, 2, items) },
  ],
};
const SETTINGS = { epochs: 6, learningRate: 0.3, warmUp: 0.3, weightDecay: 0.1, clipNorm: 2 };

describe.each(engines)('training on the %s engine', (_, engine) => {
  async function fit(options, dropout = 0) {
    const parameters = new Parameters({
      weight: createValues(pytorch.weight, 3, 2),
      bias: createValues(pytorch.bias, 2),
    });
    const trainer = await Trainer.create(engine, {
      parameters,
      inputs: { x: { shape: ['rows', 3] }, y: { shape: ['rows', 2] } },
      loss(scope) {
        const { x, y, weight, bias } = scope.inputs;
        return tf.sum(
          tf.square(tf.sub(tf.add(tf.matMul(scope.dropout(x, dropout), weight), bias), y)),
        );
      },
    });
    const extra = typeof options === 'function' ? options(parameters) : options;
    const epochs = await trainer
      .fit(data, { ...SETTINGS, ...extra })
      .finally(() => trainer.dispose());
    return { weights: [...parameters.data], epochs };
  }

  it("takes PyTorch's AdamW steps, with or without accumulation", async () => {
    expectClose((await fit({})).weights, pytorch.trained, 1e-5);
    expectClose((await fit({ batchSize: 2, accumulation: 3 })).weights, pytorch.trained, 1e-5);
  });

  it('follows the seed', async () => {
    const first = await fit({ batchSize: 2, seed: 1 }, 0.2);
    expect(await fit({ batchSize: 2, seed: 1 }, 0.2)).toEqual(first);
    expect(await fit({ batchSize: 2, seed: 2 }, 0.2)).not.toEqual(first);
  });

  it('resumes mid-epoch to the result of an uninterrupted run, and only for the same fingerprint', async () => {
    const [checkpoint, controller] = [
      { folder: createTempDirectory(), fingerprint: 'one' },
      new AbortController(),
    ];
    const recordSteps = async (options) => {
      const steps = [];
      const result = await fit(
        {
          batchSize: 2,
          onProgress: ({ done, total, resumed }) =>
            steps.push(resumed && done === total ? 'finished' : done),
          ...options,
        },
        0.2,
      );
      return { result, first: steps[0] };
    };
    const { result } = await recordSteps({});
    await expect(
      recordSteps({
        checkpoint,
        signal: controller.signal,
        onProgress: ({ done }) => done === 7 && controller.abort(),
      }),
    ).rejects.toThrow('aborted');
    expect(await recordSteps({ checkpoint })).toEqual({ result, first: 7 });
    expect(await recordSteps({ checkpoint })).toEqual({ result, first: 'finished' });
    expect(await recordSteps({ checkpoint: { ...checkpoint, fingerprint: 'two' } })).toEqual({
      result,
      first: 0,
    });
  });

  it('rejects a checkpoint directory that holds other files', async () => {
    const directory = createTempDirectory();
    await writeFile(join(directory, 'notes.txt'), 'mine');
    await expect(fit({ checkpoint: { folder: directory, fingerprint: '' } })).rejects.toMatchObject(
      {
        code: 'UNSAFE_OUTPUT',
      },
    );
  });

  it('stops early, with the latest weights that were near the best', async () => {
    const [scores, seen] = [[0.1, 0.8, 0.78, 0.6, 0.5, 0.9], []];
    const { weights, epochs } = await fit((parameters) => ({
      tolerance: 0.05,
      patience: 2,
      validate: async () => scores[seen.push([...parameters.data]) - 1],
    }));
    expect(epochs.map(({ score }) => score)).toEqual([0.8, 0.78, 0.6, 0.5]);
    expect(weights).toEqual(seen[2]);
  });

  slowTest('restores the early-stopping state from a checkpoint', async () => {
    const checkpoint = { folder: createTempDirectory(), fingerprint: 'one' };
    const controller = new AbortController();
    const createOptions = (scores) => ({ patience: 2, validate: async () => scores.shift() });
    const expected = await fit(createOptions([0.1, 0.8, 0.6, 0.5]));
    const options = { ...createOptions([0.1, 0.8, 0.6, 0.5]), checkpoint };
    const onProgress = ({ done }) => done === 2 && controller.abort();
    await expect(fit({ ...options, signal: controller.signal, onProgress })).rejects.toThrow(
      'aborted',
    );
    expect(await fit(options)).toEqual(expected);
  });

  it('reports divergence', async () => {
    await expect(fit({ learningRate: 1e30 })).rejects.toMatchObject({ code: 'NO_CONVERGENCE' });
  });
});

it.each(engines)(
  'keeps the moments of plain Adam between single steps on %s',
  async (_, engine) => {
    const parameters = new Parameters({ w: createValues([1], 1, 1) });
    const trainer = await Trainer.create(engine, {
      parameters,
      inputs: { x: { shape: [] } },
      loss: ({ inputs }) => tf.sum(tf.mul(inputs.w, inputs.x)),
    });
    for (const gradient of [30, -10])
      await trainer.step({ x: createValues([gradient]) }, 1, 0.1, new Random());
    const second = (0.09 * 30 - 0.1 * 10) / 0.19 / Math.sqrt((0.999 * 900 + 100) / 1.999);
    expectClose(parameters.data[0], 1 - 0.1 - 0.1 * second, 1e-5);
  },
);
