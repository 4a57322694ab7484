// These tests run WebGPU on SwiftShader, and compare it with the CPU.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { Random } from '@fewlabel/core';
import { createTempDirectory, expectClose } from '@fewlabel/test-kit';
import { InferenceSession } from 'onnxruntime-node';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { createEngine, mapRecord, Parameters, tf, Trainer, zeros } from '../src/index.js';
import { createRandomValues, swiftShaderManifest } from './engines.js';

const WIDTH = 16;
const LAYERS = [...Array(8).keys()];
const frozenWeights = createRandomValues([WIDTH, WIDTH]);
const data = {
  items: 8,
  feeds: (items) => [{ x: createRandomValues([items.length, WIDTH], items[0] + 1) }],
};

/** It has more parameters than a shader has buffer bindings. */
function createObjective() {
  const layers = LAYERS.flatMap((layer) => [
    [`weight${layer}`, createRandomValues([WIDTH, WIDTH], layer + 2)],
    [`bias${layer}`, { ...zeros(WIDTH), rateFactor: 3 }],
  ]);
  return {
    parameters: new Parameters(Object.fromEntries(layers)),
    inputs: { x: { shape: ['rows', WIDTH] } },
    loss(scope) {
      const { inputs } = scope;
      let hidden = inputs.x;
      for (const layer of LAYERS) {
        const product = tf.add(tf.matMul(hidden, inputs[`weight${layer}`]), inputs[`bias${layer}`]);
        hidden = tf.add(hidden, scope.dropout(tf.mul(tf.tanh(tf.mul(product, 0.1)), 0.5), 0.2));
      }
      return tf.sum(tf.square(scope.frozenDense(hidden, frozenWeights)));
    },
  };
}

async function train(engineOptions, run) {
  const objective = createObjective();
  const trainer = await Trainer.create(
    createEngine({ precision: 'float32', ...engineOptions }),
    objective,
  );
  const result = await run(trainer, objective.parameters).finally(() => trainer.dispose());
  return { result, weights: objective.parameters.data };
}

it.runIf(process.platform === 'linux' && process.env.CI)('has SwiftShader in CI', () => {
  expect(swiftShaderManifest).toBeDefined();
});

describe.runIf(swiftShaderManifest)('WebGPU', () => {
  it("gives the CPU's losses and weights, with dropout, clipping, decay and rate factors", async () => {
    const run = async (trainer, parameters) => {
      const validate = async () => -parameters.data[0];
      const options = {
        epochs: 2,
        learningRate: 0.01,
        batchSize: 2,
        accumulation: 2,
        weightDecay: 0.5,
      };
      const epochs = await trainer.fit(data, { ...options, validate, tolerance: 9 });
      const loss = await trainer.step(data.feeds([0, 1])[0], 2, 0.01, new Random(1));
      return [...epochs.flatMap((epoch) => [epoch.loss / 1e3, epoch.score]), loss / 1e3];
    };
    const [actual, expected] = [await train({ device: 'webgpu' }, run), await train({}, run)];
    expectClose(actual.result, expected.result, 1e-4);
    expectClose(actual.weights, expected.weights, 1e-3);
    expect(expected.weights).not.toEqual(createObjective().parameters.data);
  });

  it('moves only the batch and a few numbers between host and device in a step', async () => {
    const runSpy = vi.spyOn(InferenceSession.prototype, 'run');
    onTestFinished(() => runSpy.mockRestore());
    const countHostValues = (tensors) =>
      Object.values(
        mapRecord(tensors, (tensor) => (tensor.location === 'cpu' ? tensor.size : 0)),
      ).reduce((sum, size) => sum + size);
    const counts = [];
    const onProgress = () => {
      const runs = runSpy.mock.calls.map(([feed], i) => [
        feed,
        runSpy.mock.settledResults[i].value,
      ]);
      counts.push(runs.flat().reduce((sum, tensors) => sum + countHostValues(tensors), 0));
      runSpy.mockClear();
    };
    await train({ device: 'webgpu' }, (trainer) =>
      trainer.fit(data, { epochs: 1, learningRate: 0.01, batchSize: 2, onProgress }),
    );
    // The batch, four integers for each mask, five factors, the loss and the norm.
    expect(counts.at(-1)).toBe(2 * WIDTH + 4 * LAYERS.length + 7);
  });

  it('names the option to change if the adapter has no float16', async () => {
    const run = (trainer) => trainer.step(data.feeds([0])[0], 1, 0.01, new Random(1));
    await expect(train({ device: 'webgpu', precision: 'float16' }, run)).rejects.toThrow(
      /precision to "float32"/,
    );
  });

  it.skipIf(['/dev/dri', '/dev/nvidiactl'].some(existsSync))(
    'rejects a software adapter that the user did not name',
    () => {
      const directory = createTempDirectory();
      const manifest = JSON.parse(readFileSync(swiftShaderManifest, 'utf8'));
      manifest.ICD.library_path = resolve(dirname(swiftShaderManifest), manifest.ICD.library_path);
      mkdirSync(join(directory, 'vulkan/icd.d'), { recursive: true });
      writeFileSync(join(directory, 'vulkan/icd.d/swiftshader.json'), JSON.stringify(manifest));
      const script = `
      const { checkRuntime, createEngine } = await import(${JSON.stringify(new URL('../dist/index.js', import.meta.url))});
      const graph = { inputs: { x: { shape: [1] } }, build: ({ inputs }) => ({ y: inputs.x }) };
      const error = await createEngine({ device: 'webgpu' }).compile(graph).catch((error) => error);
      console.log(JSON.stringify([error.detail?.code, await checkRuntime('webgpu')]));`;
      const env = { ...process.env, VK_DRIVER_FILES: undefined, XDG_DATA_DIRS: directory };
      const output = execFileSync(process.execPath, ['--input-type=module', '-e', script], { env });
      expect(JSON.parse(String(output))).toMatchObject([
        'runtime.softwareAdapter',
        { works: false, reason: { code: 'runtime.onlySoftwareAdapter' } },
      ]);
    },
  );
});
