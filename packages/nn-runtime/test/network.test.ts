import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { expectClose, createTempDirectory } from '@fewlabel/test-kit';
import * as fc from 'fast-check';
import { Builder } from 'flatbuffers';
import { describe, expect, it } from 'vitest';
import { FlatTable } from '../src/import/flat-table.js';
import { exportOnnx, loadNetwork, tf } from '../src/index.js';

const litert = JSON.parse(readFileSync(new URL('fixtures/litert.json', import.meta.url), 'utf8'));
const resolvePackagedFile = (name) =>
  createRequire(import.meta.url).resolve(`@mediapipe/pose/${name}`);

async function sampleOutputs(name, options?) {
  const network = await loadNetwork(resolvePackagedFile(name), options);
  const shape = network.inputShape as number[];
  const data = new Float32Array(3 * shape[1] ** 2).map((_, i) => 0.5 + 0.5 * Math.sin(i / 50));
  const outputs = await network.run({ data, shape });
  await network.dispose();
  return outputs.map(({ data }) => [
    ...data.filter((_, i) => i % Math.max(1, Math.floor(data.length / 40)) === 0),
  ]);
}

describe('loadNetwork', () => {
  it.each(Object.keys(litert))('runs %s as LiteRT does', async (name) => {
    const outputs = await sampleOutputs(name);
    expect(outputs).toHaveLength(litert[name].length);
    litert[name].forEach((expected, i) =>
      expectClose(outputs[i], expected, 5e-4 * Math.max(...expected.map(Math.abs))),
    );
  });

  it('computes only the requested outputs', async () => {
    const name = 'pose_landmark_full.tflite';
    expectClose(
      await sampleOutputs(name, { outputs: [4, 1] }),
      [litert[name][4], litert[name][1]],
      1e-3,
    );
  });

  it('runs an ONNX file', async () => {
    const file = join(createTempDirectory(), 'sum.onnx');
    writeFileSync(
      file,
      exportOnnx({
        inputs: { x: { shape: ['rows', 2] } },
        build: ({ inputs }) => ({ sum: tf.sum(inputs.x, 1) }),
      }),
    );
    const network = await loadNetwork(file);
    expect(network.inputShape).toEqual(['rows', 2]);
    expect([
      ...(await network.run({ data: Float32Array.of(1, 2, 3, 4), shape: [2, 2] }))[0].data,
    ]).toEqual([3, 7]);
  });

  it.each([0, 6, 5000, 3_000_000])(
    'rejects a file truncated to %i bytes, and names it',
    async (length) => {
      const file = join(createTempDirectory(), 'cut.tflite');
      writeFileSync(
        file,
        readFileSync(resolvePackagedFile('pose_landmark_full.tflite')).subarray(0, length),
      );
      await expect(loadNetwork(file)).rejects.toMatchObject({
        code: 'INVALID_MODEL',
        location: { file },
      });
    },
  );
});

it('reads back any table that FlatBuffers builds, and rejects a truncated vector', async () => {
  const property = fc.property(
    fc.integer(),
    fc.array(fc.integer(), { minLength: 1 }),
    (number, list) => {
      const builder = new Builder();
      builder.startVector(4, list.length, 4);
      list.toReversed().forEach((item) => builder.addInt32(item));
      const vector = builder.endVector();
      builder.startObject(3);
      builder.addFieldInt32(0, number, 0);
      builder.addFieldOffset(2, vector, 0);
      builder.finish(builder.endObject(), 'TEST');
      const bytes = builder.asUint8Array();
      const table = FlatTable.readRoot(bytes, 'TEST');
      expect([table.readInteger(0), table.readInteger(1, -1), table.readIntegers(2)]).toEqual([
        number,
        -1,
        list,
      ]);
      expect(() => FlatTable.readRoot(bytes.slice(0, -1), 'TEST').readIntegers(2)).toThrow(
        'truncated',
      );
    },
  );
  await fc.assert(property, { seed: 1 });
});
