import { Random } from '@fewlabel/core';
import { expectClose } from '@fewlabel/test-kit';
import { InferenceSession, Tensor } from 'onnxruntime-node';
import { describe, expect, it } from 'vitest';
import { createEngine, exportOnnx, tf, zeros } from '../src/index.js';
import { engines, hasTensorFlow, onnx, createRandomValues, reference, runOnce } from './engines.js';

const inputs = { x: { shape: ['rows', 4] } };
const dropping = {
  inputs,
  build: (scope) => ({ y: scope.dropout(tf.onesLike(scope.inputs.x), 0.25) }),
};

describe.each(engines)('the %s engine', (_, engine) => {
  it('applies dropout at the requested rate, with a new mask per run that the seed determines', async () => {
    const [program, feed, random] = [
      await engine.compile(dropping),
      { x: zeros(2000, 4) },
      new Random(5),
    ];
    const [first, second] = [
      await program.run(feed, { random }),
      await program.run(feed, { random }),
    ];
    expect(first.y.data.filter((value) => value === 0).length / 8000).toBeCloseTo(0.25, 1);
    expect(Math.max(...first.y.data)).toBeCloseTo(4 / 3);
    expect(second).not.toEqual(first);
    expectClose(first, await runOnce(reference, dropping, feed, { random: new Random(5) }));
  });

  it('writes into part of a given array', async () => {
    const buffer = new Float32Array(6);
    const into = { y: { data: buffer.subarray(1, 5), shape: [1, 4] } };
    await runOnce(
      engine,
      { inputs, build: ({ inputs: { x } }) => ({ y: tf.add(x, 2) }) },
      { x: zeros(1, 4) },
      { into },
    );
    expect([...buffer]).toEqual([0, 2, 2, 2, 2, 0]);
  });

  it('names an input that is missing or of the wrong shape', async () => {
    await expect(runOnce(engine, dropping, { x: zeros(2, 3) })).rejects.toThrow(
      'input x needs shape [rows,4], but got 6 values as [2,3]',
    );
    await expect(runOnce(engine, dropping, {})).rejects.toMatchObject({ code: 'SHAPE_MISMATCH' });
  });

  it("leaves the caller's TensorFlow.js as it was", async () => {
    const before = [tf.backend(), tf.memory().numTensors, tf.getGradient('Sum')];
    await runOnce(engine, dropping, { x: zeros(1, 4) }, { random: new Random() });
    expect(
      [tf.backend(), tf.memory().numTensors, tf.getGradient('Sum')].every(
        (now, i) => now === before[i],
      ),
    ).toBe(true);
  });
});

it('exports a model that runs alone, at any batch size', async () => {
  const [table, weights] = [createRandomValues([6, 4]), createRandomValues([3, 4], 2)];
  const graph = {
    inputs: { ids: { shape: ['batch'], dtype: 'int32' } },
    build: (scope) => ({
      y: scope.gelu(scope.frozenDense(tf.gather(scope.constant(table), scope.inputs.ids), weights)),
    }),
  };
  const session = await InferenceSession.create(exportOnnx(graph));
  expect(session.outputMetadata).toMatchObject([{ name: 'y', shape: ['batch', 3] }]);
  const data = Int32Array.of(5, 0, 5);
  const { y } = await session.run({ ids: new Tensor('int32', data) });
  expectClose(
    y.data,
    (await runOnce(reference, graph, { ids: { data, shape: [3] } })).y.data,
    1e-5,
  );
});

it('rejects operations whose result a trace would fix as a constant', async () => {
  const compile = (compute) =>
    onnx.compile({ inputs, build: ({ inputs: { x } }) => ({ y: compute(x) }) });
  await expect(compile((x) => tf.add(x, x.dataSync()[0]))).rejects.toThrow('cannot read');
  await expect(compile((x) => tf.ones(x.shape))).rejects.toThrow('named size');
  await expect(compile((x) => tf.div(x, x.shape[0]))).rejects.toThrow('named size');
  await expect(compile((x) => tf.concat([x, tf.ones([1, 4])]))).rejects.toThrow('named size');
  await expect(compile((x) => tf.cumsum(x))).rejects.toThrow('Cumsum');
});

it('rejects an unavailable device, and incompatible options', async () => {
  const device = process.platform === 'win32' ? 'coreml' : 'dml';
  await expect(createEngine({ device }).compile(dropping)).rejects.toThrow(
    `device ${device} cannot be used here`,
  );
  expect(() => createEngine({ engine: 'tensorflow', device: 'cuda' })).toThrow(
    'for the onnx engine',
  );
});

it.skipIf(hasTensorFlow)('says how to get the tensorflow engine', () => {
  expect(() => createEngine({ engine: 'tensorflow' })).toThrow(
    'npm install @tensorflow/tfjs-node-gpu',
  );
});
