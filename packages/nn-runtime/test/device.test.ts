// These tests mock the execution provider with the CPU, so they need no GPU.
import { execFileSync } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createTempDirectory } from '@fewlabel/test-kit';
import { InferenceSession } from 'onnxruntime-node';
import { afterEach, expect, it, vi } from 'vitest';
import { createEngine, loadNetwork, tf } from '../src/index.js';
import { runOnce } from './engines.js';

const summing = {
  inputs: { x: { shape: [2] } },
  build: ({ inputs }) => ({ sum: tf.sum(inputs.x) }),
};
const create = InferenceSession.create.bind(InferenceSession);

function mockDevice(changeSession?) {
  return vi.spyOn(InferenceSession, 'create').mockImplementation(async (model, options) => {
    const session = await create(model, { ...options, executionProviders: ['cpu'] });
    changeSession?.(session);
    return session;
  });
}

afterEach(() => void vi.restoreAllMocks());

it('names an installer that exists when the CUDA provider does not load', async () => {
  vi.spyOn(InferenceSession, 'create').mockRejectedValue(new Error('Failed to load'));
  const error = await createEngine({ device: 'cuda' })
    .compile(summing)
    .catch((error) => error);
  expect(error.code).toBe('INVALID_OPTION');
  expect(existsSync(/`node "(.+)"`/.exec(error.message)[1])).toBe(true);
});

it('rejects a device that starts but cannot compute, as without cuDNN', async () => {
  mockDevice((session) => vi.spyOn(session, 'run').mockRejectedValue(new Error('no cuDNN')));
  await expect(createEngine({ device: 'cuda' }).compile(summing)).rejects.toThrow(
    /device cuda cannot be used here.*no cuDNN$/,
  );
});

it('reports a corrupt file as a model error, not a device error', async () => {
  mockDevice();
  const file = join(createTempDirectory(), 'corrupt.onnx');
  writeFileSync(file, 'no network');
  await expect(loadNetwork(file, { device: 'webgpu' })).rejects.toMatchObject({
    code: 'INVALID_MODEL',
    location: { file },
  });
});

it('tries a device once, however many graphs it runs', async () => {
  const [created, engine] = [mockDevice(), createEngine({ device: 'tensorrt' })];
  const feed = { x: { data: Float32Array.of(1, 2), shape: [2] } };
  for (let graph = 0; graph < 2; graph++)
    expect((await runOnce(engine, summing, feed)).sum.data[0]).toBe(3);
  expect(created).toHaveBeenCalledTimes(3);
});

it.each([
  ['darwin', 'x64', 'runtime.intelMacUnsupported'],
  ['freebsd', 'x64', 'runtime.onnxBinaryMissing'],
])('explains that onnxruntime has no binary for %s-%s', (platform, arch, code) => {
  const script = `
    Object.defineProperties(process, { platform: { value: '${platform}' }, arch: { value: '${arch}' } });
    const { createEngine } = await import(${JSON.stringify(new URL('../dist/index.js', import.meta.url))});
    try { createEngine(); } catch (error) { console.log(JSON.stringify(error.detail)); }`;
  const detail = JSON.parse(
    String(execFileSync(process.execPath, ['--input-type=module', '-e', script])),
  );
  expect(detail).toMatchObject({ code, text: expect.stringContaining(`${platform}-${arch}`) });
});
