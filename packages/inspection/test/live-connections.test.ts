import { EventEmitter, once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer as createHttpServer } from 'node:http';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { createTempDirectory, runFfmpeg } from '@fewlabel/test-kit';
import { probeVideo } from '@fewlabel/video-io';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { readCameras, watchRounds, writeRoundVideo } from '../src/index.js';
import { openDatabase } from '../src/live/database.js';
import { RoundStore } from '../src/live/round-store.js';
import { deliverRounds } from '../src/live/webhook.js';
import { jsonModel, writeFootage } from './live-helpers.js';

const checklist = [{ action: 'check' }];

async function listenOnLoopback(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return `127.0.0.1:${server.address().port}`;
}

function startWatch(options) {
  const [emitter, controller] = [new EventEmitter(), new AbortController()];
  const finished = watchRounds(jsonModel, {
    ...{ state: createTempDirectory(), checklist, signal: controller.signal, ...options },
    onEvent: (event) => emitter.emit(event.type, event),
  });
  return {
    waitForEvent: async (type) => (await Promise.race([once(emitter, type), finished]))[0],
    [Symbol.asyncDispose]: () => (controller.abort(), finished),
  };
}

describe('a watch', () => {
  it('does not follow an RTSP redirect, and says why a camera is offline', async () => {
    const onOtherConnection = vi.fn((socket) => socket.destroy());
    const other = await listenOnLoopback(createServer(onOtherConnection));
    const responses = {
      moved: `302 Found\r\nLocation: rtsp://${other}/a`,
      locked: '401 Unauthorized\r\nWWW-Authenticate: Basic realm="a"',
    };
    const camera = createServer((socket) =>
      socket
        .on('error', () => undefined)
        .on('data', (request) => {
          const [, path, sequence] = /\d\/(\w+) [^]*CSeq: (\d+)/.exec(request);
          socket.write(`RTSP/1.0 ${responses[path]}\r\nCSeq: ${sequence}\r\n\r\n`);
        }),
    );
    const address = await listenOnLoopback(camera);
    for (const [name, reason] of [
      ['moved', /redirects/],
      ['locked', /user name or password/],
    ]) {
      await using watch = startWatch({
        cameras: [{ name, url: `rtsp://user:it's@${address}/${name}` }],
      });
      expect(await watch.waitForEvent('camera')).toMatchObject({
        state: 'offline',
        reason: expect.stringMatching(reason),
      });
    }
    expect(onOtherConnection).not.toHaveBeenCalled();
  });

  it('reads earlier files with since, and has its state to itself', async () => {
    const [directory, state] = [createTempDirectory(), createTempDirectory()];
    writeFootage(join(directory, 'yard_20260104_080000.mp4'), 600, [['check', 100, 110]]);
    await using watch = startWatch({ directory, state, since: '2026-01-04' });
    expect((await watch.waitForEvent('round')).round).toMatchObject({
      id: 'yard 2026-01-04 08:01:40',
      verdict: 'pass',
    });
    await expect(watchRounds(jsonModel, { directory, state, checklist })).rejects.toThrow(
      /another watch/,
    );
    await expect(
      watchRounds(jsonModel, { directory, state: directory, checklist }),
    ).rejects.toMatchObject({ code: 'UNSAFE_OUTPUT' });
  });

  it.each([
    [{ cameras: [{ name: 'a', url: 'http://user:hunter2@127.0.0.1/' }] }, /rtsp:/],
    [{ cameras: [{ name: 'a', url: 'rtsp://localhost:1/hunter2@127.0.0.1/' }] }, /Percent-encode/],
    [
      { cameras: ['a', 'A'].map((name) => ({ name, url: 'rtsp://127.0.0.1/hunter2' })) },
      /two cameras/,
    ],
    [
      {
        cameras: [{ name: 'a', url: 'rtsp://127.0.0.1/' }],
        checklist: [{ action: 'check', camera: 'b' }],
      },
      /camera "b"/,
    ],
    [{ directory: '.', webhook: 'file:hunter2' }, /http:/],
    [{ directory: '.', checklist: [{ action: 'fly' }] }, /"fly"/],
    [{ directory: '.', since: 'monday' }, /since/],
    [{}, /at least one/],
  ])('rejects %j without quoting a password', async (options, pattern) => {
    const error = await watchRounds(jsonModel, {
      state: createTempDirectory(),
      checklist,
      ...options,
    }).catch((cause) => cause);
    expect(error.message).toMatch(pattern);
    expect(JSON.stringify([error.message, error.detail])).not.toContain('hunter2');
  });

  it('reads a table of cameras, and quotes none of its cells', async () => {
    const file = join(createTempDirectory(), 'cameras.csv');
    const url = 'rtsp://user:hunter2@127.0.0.1/';
    writeFileSync(file, `Camera,URL\nyard,${url}\n`);
    expect(await readCameras(file)).toEqual([{ name: 'yard', url }]);
    for (const content of [`yard,${url}\ngate,${url}\n`, `camera,url\n${url},yard\n`]) {
      writeFileSync(file, content);
      await expect(readCameras(file)).rejects.toThrow(/^(?!.*hunter2).*expected/);
    }
  });
});

it('posts each round until it is accepted, follows no redirect, and resends none that may have arrived', async () => {
  using database = await openDatabase(createTempDirectory());
  const store = new RoundStore(database);
  for (const id of ['interrupted', 'a', 'invalid', 'b'])
    store.addRound(id, { id, videos: ['x'] }, true);
  store.setDelivery('interrupted', 'sending');
  const [statuses, requests, warnings] = [[307, 200, 422, 204], [], []];
  const controller = new AbortController();
  const address = await listenOnLoopback(
    createHttpServer(async (request, response) => {
      requests.push([request.url, (await json(request)).round, request.headers['idempotency-key']]);
      response.writeHead(statuses.shift(), { location: '/other' }).end();
      if (statuses.length === 0) controller.abort();
    }),
  );
  await deliverRounds(
    new URL(`http://${address}/hook`),
    store,
    ({ warningDetail }) => warnings.push(warningDetail.code),
    controller.signal,
  );
  expect(requests.map(([url, round]) => [url, round])).toEqual(
    ['a', 'a', 'invalid', 'b'].map((id) => ['/hook', { id }]),
  );
  expect(new Set(requests.map(([, , key]) => key)).size).toBe(3);
  expect(warnings).toEqual(
    ['Interrupted', 'Retry', 'Rejected'].map((name) => `inspection.webhook${name}`),
  );
  expect(store.findUndelivered('pending')).toBeUndefined();
});

it("joins a round's files on its time axis", async () => {
  const directory = createTempDirectory();
  const file = runFfmpeg('-f lavfi -i testsrc=s=64x48:r=5:d=2', join(directory, "it's.mp4"));
  const recordings = [
    ['deleted.mp4', -3],
    [file, -1],
    [file, 4],
  ].map(([path, offset]) => ({ file: path, camera: 'yard', offset, duration: 2 }));
  const output = join(directory, 'round.mp4');
  expect(await writeRoundVideo(output, { id: 'a', recordings })).toEqual({ offset: -1 });
  expect((await probeVideo(output)).duration).toBeCloseTo(7, 0);
  await expect(
    writeRoundVideo(output, { id: 'a', recordings }, { camera: 'gate' }),
  ).rejects.toThrow(/no retained footage/);
});
