import { truncate, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { listSafetensors, readTensorFile } from '../src';
import {
  decodeSafetensors,
  encodeSafetensors,
  type TensorData,
} from '../src/model-store/safetensors';
import { createTempDirectory, matchErrorCode } from './helpers';

const tensors = new Map<string, TensorData>([
  ['bytes', Uint8Array.of(1, 2, 3)],
  ['counts', Int32Array.of(9, -2, 9).subarray(1, 2)],
  ['权重', Float64Array.of(1)],
  ['empty', new Float64Array(0)],
  ['single', Float32Array.of(-2)],
]);

const joinChunks = (chunks: Uint8Array[]) =>
  Buffer.from(new Uint8Array(Buffer.concat(chunks)).buffer);

it('writes a length, a JSON header padded with spaces, and little-endian data without gaps', () => {
  const file = joinChunks(encodeSafetensors(tensors));
  const dataStart = 8 + Number(file.readBigUInt64LE());
  const header = file.toString('utf8', 8, dataStart);
  expect(dataStart % 8).toBe(0);
  expect(header).toMatch(/^\{.*\} *$/);
  expect(JSON.parse(header)).toEqual({
    权重: { dtype: 'F64', shape: [1], data_offsets: [0, 8] },
    empty: { dtype: 'F64', shape: [0], data_offsets: [8, 8] },
    single: { dtype: 'F32', shape: [1], data_offsets: [8, 12] },
    counts: { dtype: 'I32', shape: [1], data_offsets: [12, 16] },
    bytes: { dtype: 'U8', shape: [3], data_offsets: [16, 19] },
  });
  expect(file.toString('hex', dataStart)).toBe(
    '000000000000f03f' + '000000c0' + 'feffffff' + '010203',
  );
});

it.each([tensors, new Map()])('reads back what it wrote (%#)', (written) => {
  expect(decodeSafetensors(joinChunks(encodeSafetensors(written)))).toEqual(written);
});

it('reads back any tensors, and rejects every truncation of their file', async () => {
  const data = fc.oneof(fc.uint8Array(), fc.int32Array(), fc.float32Array(), fc.float64Array());
  await fc.assert(
    fc.property(fc.array(fc.tuple(fc.string(), data)), fc.nat(), (entries, cut) => {
      const written = new Map(entries.map(([name, values], at) => [`${at}.${name}`, values]));
      const file = joinChunks(encodeSafetensors(written));
      expect(decodeSafetensors(file)).toEqual(written);
      expect(() => listSafetensors(file.subarray(0, cut % file.length))).toThrow(RangeError);
    }),
    { seed: 1 },
  );
});

it.each([
  [[0, 4], [0, 4], 4, 'overlap'],
  [[0, 4], [8, 12], 12, 'gap'],
  [[0, 4], [4, 0], 0, 'overlap'],
  [[0, 4], [4, 8], 9, 'trailing bytes'],
  [[0, 4], [4, 2 ** 52], 8, 'truncated'],
  [[0, 4], [4, -8], 8, 'corrupt'],
])('rejects tensors at %j and %j of %i bytes', (first, second, bytes, message) => {
  const entries = [first, second].map((at) => ({ dtype: 'F32', shape: [1], data_offsets: at }));
  const header = Buffer.from(JSON.stringify({ ...entries }));
  const length = Buffer.from(BigUint64Array.of(BigInt(header.length)).buffer);
  expect(() => listSafetensors(joinChunks([length, header, Buffer.alloc(bytes)]))).toThrow(message);
});

it.skipIf(process.platform === 'win32')('rejects a huge file before reading it', async () => {
  const file = join(await createTempDirectory(), 'sparse.safetensors');
  await writeFile(file, '');
  await truncate(file, 4e9 + 1);
  await expect(readTensorFile(file)).rejects.toThrow(matchErrorCode('LIMIT_EXCEEDED'));
});
