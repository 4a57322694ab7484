import { once } from 'node:events';
import { readdir, readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { dirname } from 'node:path';
import { Random } from '@fewlabel/core';

import { expect, it, onTestFinished } from 'vitest';
import { HttpError } from '../src/hub/client.js';
import { getRetryDelay } from '../src/hub/download.js';
import { stubHubEnvironment } from './mock-hub.js';
import { findModelFile } from '../src/index.js';

const SIZE = 600_000;

function createWeights(seed) {
  const random = new Random(seed);
  return Buffer.from(Uint8Array.from({ length: SIZE }, () => random.integer(256)));
}

/** A mirror on loopback, with no ETag and a bare 404. Each download consumes the next of `faults`. */
async function startMirror(settings = {}) {
  const mirror = { body: createWeights(1), faults: [], starts: [], requests: 0, ...settings };
  const server = createServer(({ url, headers }, response) => {
    mirror.requests++;
    mirror.authorization = headers.authorization;
    if (url !== '/acme/tiny/resolve/main/weights') return response.writeHead(404).end();
    const [first, last] = mirror.ignoresRanges ? [] : headers.range.match(/\d+/g).map(Number);
    const bytes = mirror.body.subarray(first, last === 0 ? 1 : undefined);
    const isProbe = headers.range === 'bytes=0-0';
    const fault = isProbe ? undefined : mirror.faults.shift();
    if (!isProbe) mirror.starts.push(first);
    if (typeof fault === 'number') return response.writeHead(fault).end();
    const range = { 'Content-Range': `bytes ${first}-${first + bytes.length - 1}/${SIZE}` };
    response.writeHead(first === undefined ? 200 : 206, {
      'Content-Length': bytes.length,
      ...(first !== undefined && range),
    });
    if (!fault) return response.end(bytes);
    mirror.hangUp = () => response.destroy();
    response.write(bytes.subarray(0, SIZE / 2));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  stubHubEnvironment({
    HF_ENDPOINT: `http://127.0.0.1:${server.address().port}`,
    HF_TOKEN: 'mirror-token',
  });
  onTestFinished(() => void server.close().closeAllConnections());
  return mirror;
}

const findWeights = (controls?) => findModelFile('acme/tiny', ['weights'], controls);
const callAtMidpoint = (act) => ({ onProgress: ({ done }) => done === SIZE / 2 && act() });

async function interrupt(mirror) {
  const controller = new AbortController();
  mirror.faults.push('stall');
  await expect(
    findWeights({ signal: controller.signal, ...callAtMidpoint(() => controller.abort()) }),
  ).rejects.toThrow('aborted');
}

async function expectComplete(file, mirror) {
  expect((await readFile(file)).equals(mirror.body)).toBe(true);
  expect(await readdir(dirname(file))).toEqual(['weights']);
}

it('resumes an interrupted download', async () => {
  const mirror = await startMirror();
  await interrupt(mirror);
  await expectComplete(await findWeights(), mirror);
  expect(mirror.starts).toEqual([0, SIZE / 2 - 65_536]);
  expect(mirror.authorization).toBe('Bearer mirror-token');
});

it('retries after a broken connection and a busy server', async () => {
  const mirror = await startMirror({ faults: ['stall', 429] });
  await expectComplete(await findWeights(callAtMidpoint(() => mirror.hangUp())), mirror);
  expect(mirror.starts.map(Boolean)).toEqual([false, true, true]);
});

it.each([{ body: createWeights(2) }, { ignoresRanges: true }])(
  'does not mix two versions when the file or the server has changed (%#)',
  async (change) => {
    const mirror = await startMirror();
    await interrupt(mirror);
    Object.assign(mirror, change);
    await expectComplete(await findWeights(), mirror);
  },
);

it('lets two downloads of one file run at once', async () => {
  const mirror = await startMirror();
  const [first, second] = await Promise.all([findWeights(), findWeights()]);
  expect(second).toBe(first);
  await expectComplete(first, mirror);
});

it('does not retry after HTTP 403', async () => {
  const mirror = await startMirror({ faults: [403] });
  await expect(findWeights()).rejects.toThrow(/HTTP 403.*HF_TOKEN/);
  expect(mirror.starts).toHaveLength(1);
});

it('records missing optional files, so that it loads offline', async () => {
  const mirror = await startMirror();
  await expect(findModelFile('acme/typo', ['weights'])).rejects.toThrow('Check the name');
  await findWeights();
  expect(await findModelFile('acme/tiny', ['settings'], { optional: true })).toBeUndefined();
  mirror.requests = 0;
  expect(await findModelFile('acme/tiny', ['settings'], { optional: true })).toBeUndefined();
  expect(mirror.requests).toBe(0);
});

it.each([
  [429, { RateLimit: '"resolvers";r=0;t=240' }, 240_000],
  [429, { 'Retry-After': '7' }, 7000],
  [429, { 'Retry-After': '9000' }, 300_000],
  [503, { RateLimit: '"resolvers";r=2990;t=240' }, 400],
])('waits after a %i with %j', (status, headers, milliseconds) => {
  expect(getRetryDelay(new HttpError(new Response(null, { status, headers })), 1)).toBe(
    milliseconds,
  );
});
