import { once } from 'node:events';
import { readFile, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { createTempDirectory } from '@fewlabel/test-kit';
import * as fc from 'fast-check';
import { expect, it, onTestFinished } from 'vitest';
import { stubHubEnvironment } from './mock-hub.js';
import { findModelFile, readWeights } from '../src/index.js';

const TYPES = fileURLToPath(new URL('fixtures/types.safetensors', import.meta.url));

/** A hub on loopback whose one model has one file. */
async function startHub() {
  const hub = { requests: 0, body: '0123456789' };
  const server = createServer(({ url, headers }, response) => {
    hub.requests++;
    if (!url.startsWith('/acme/tiny/')) response.writeHead(401).end('no such model');
    else if (!url.endsWith('/resolve/main/vocab.txt'))
      response.writeHead(404, { 'X-Error-Code': 'EntryNotFound' }).end();
    else if (headers.range === 'bytes=0-0')
      response.writeHead(206, { 'Content-Range': 'bytes 0-0/10' }).end('0');
    else response.end(hub.body);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  stubHubEnvironment({ HF_ENDPOINT: `http://127.0.0.1:${server.address().port}/` });
  onTestFinished(() => void server.close());
  return hub;
}

it('downloads the first file that a model has, once', async () => {
  const hub = await startHub();
  const file = await findModelFile('acme/tiny', ['tokenizer.json', 'vocab.txt']);
  expect(await readFile(file, 'utf8')).toBe('0123456789');
  hub.requests = 0;
  expect(await findModelFile('acme/tiny', ['tokenizer.json', 'vocab.txt'])).toBe(file);
  expect(hub.requests).toBe(0);
  expect(await findModelFile('acme/tiny', ['config.json'])).toBeUndefined();
});

it('does not cache a download that was truncated', async () => {
  const hub = await startHub();
  hub.body = '01234';
  await expect(findModelFile('acme/tiny', ['vocab.txt'])).rejects.toThrow('got 5 of 10 bytes');
  hub.body = '0123456789';
  expect(await readFile(await findModelFile('acme/tiny', ['vocab.txt']), 'utf8')).toBe(hub.body);
});

it('explains a wrong name, and does not treat a path as a name', async () => {
  const hub = await startHub();
  await expect(findModelFile('./missing/directory', ['vocab.txt'])).rejects.toThrow(
    'neither a directory nor',
  );
  expect(await findModelFile(createTempDirectory(), ['vocab.txt'])).toBeUndefined();
  expect(hub.requests).toBe(0);
  await expect(findModelFile('acme/other', ['vocab.txt'])).rejects.toThrow('Check the name');
});

it('reads the float types that PyTorch saves', async () => {
  const values = { data: Float32Array.of(1.5, -2, 0, 2 ** -20, 1024, -0.375), shape: [2, 3] };
  expect(Object.fromEntries(await readWeights(TYPES))).toEqual({
    single: values,
    half: values,
    brain: values,
  });
});

it('rejects weights that are truncated or of another format', async () => {
  const file = join(createTempDirectory(), 'model.safetensors');
  for (const content of [(await readFile(TYPES)).subarray(0, -4), 'version https://git-lfs', '']) {
    await writeFile(file, content);
    await expect(readWeights(file)).rejects.toMatchObject({
      code: 'INVALID_MODEL',
      location: { file },
    });
  }
});

it('converts any normal float16 as shifting its bits does', async () => {
  const file = join(createTempDirectory(), 'half.safetensors');
  const header = JSON.stringify({ x: { dtype: 'F16', shape: [1], data_offsets: [0, 2] } });
  const fields = [fc.nat(1), fc.integer({ min: 1, max: 30 }), fc.nat(1023)];
  const property = fc.asyncProperty(...fields, async (sign, exponent, fraction) => {
    const half = Uint16Array.of((sign << 15) | (exponent << 10) | fraction);
    const single = Uint32Array.of((sign << 31) | ((exponent + 112) << 23) | (fraction << 13));
    await writeFile(file, [BigUint64Array.of(BigInt(header.length)), header, half]);
    expect((await readWeights(file)).get('x').data).toEqual(new Float32Array(single.buffer));
  });
  await fc.assert(property, { seed: 1 });
});
