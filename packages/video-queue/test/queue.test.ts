import { cpSync, mkdirSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { ActionModel } from '@fewlabel/cvae-loc';
import { createTempDirectory, slowTest } from '@fewlabel/test-kit';
import { TestRedis } from '@fewlabel/test-kit/video';
import { Queue } from 'bullmq';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { readFailure } from '../src/failures.js';
import { runWorker, VideoQueue } from '../src/index.js';
import { RedisServer } from '../src/redis.js';
import { SharedDirectory } from '../src/shared-directory.js';

const STORED = fileURLToPath(new URL('../../cvae-loc/test/fixtures/stored/', import.meta.url));
const waitUntil = (check) => vi.waitFor(check, { timeout: 50_000 });

/** A shared directory with .npy features, which make jobs fast, and a model outside it. */
async function setUpSite(...redisSettings) {
  const root = createTempDirectory();
  const [shared, modelDirectory] = [join(root, 'shared'), join(root, 'model')];
  const file = join(shared, 'round.npy');
  cpSync(join(STORED, 'round.npy'), file);
  cpSync(join(STORED, 'paper'), modelDirectory, { recursive: true });
  const redis = await TestRedis.start(root, ...redisSettings);
  onTestFinished(() => redis.kill());
  const [reports, notices] = [[], []];
  return {
    ...{ root, shared, modelDirectory, file, redis, reports, notices },
    expected: await (await ActionModel.load(modelDirectory)).predict([file]),
    async createSubmitter(options = {}) {
      const onNotice = (notice) => notices.push(notice);
      const runner = await VideoQueue.connect(redis.url, { shared, onNotice, ...options });
      onTestFinished(() => runner.close());
      return Object.assign(await ActionModel.load(modelDirectory, { runner }), { runner });
    },
    async startWorker({ onJob, ...options } = {}) {
      const stop = new AbortController();
      let running;
      await new Promise((onReady) => {
        const report = (event) => (reports.push(event), onJob?.(event));
        const settings = { shared, threads: 1, signal: stop.signal, onReady, onJob: report };
        running = runWorker(redis.url, { ...settings, ...options });
      });
      onTestFinished(() => (stop.abort(), running));
    },
    /** BullMQ's own view of the queue. */
    async openQueue() {
      const connection = { host: '127.0.0.1', port: redis.port };
      const queue = new Queue((await SharedDirectory.open(shared)).queueName, { connection });
      queue.on('error', () => undefined);
      onTestFinished(() => queue.close());
      return queue;
    },
  };
}
const listJobKinds = (reports, state) =>
  reports.filter((event) => event.state === state).map(({ kind }) => kind);

describe('jobs', () => {
  it('are shared by two submitters, and continue after another aborts', async () => {
    const { file, expected, reports, createSubmitter, startWorker, openQueue } = await setUpSite();
    const [aborted, ...remaining] = [
      await createSubmitter(),
      await createSubmitter(),
      await createSubmitter(),
    ];
    const [queue, stop] = [await openQueue(), new AbortController()];
    const abortedPrediction = aborted.predict([file], { signal: stop.signal });
    await waitUntil(async () => expect(await queue.getWaitingCount()).toBe(1));
    const results = Promise.all(remaining.map((model) => model.predict([file])));
    stop.abort();
    await expect(abortedPrediction).rejects.toThrow(/abort/);
    await aborted.runner.close();
    await waitUntil(async () => expect(await queue.getWaitingCount()).toBe(1));
    await startWorker();
    expect(await results).toEqual([expected, expected]);
    expect(listJobKinds(reports, 'failed')).toEqual([]);
  });

  it('use the model that was submitted, and a new model gets its own results', async () => {
    const { file, modelDirectory, expected, createSubmitter, startWorker } = await setUpSite();
    const model = await createSubmitter();
    const examples = [{ video: file, labels: ['other'], start: 5, end: 13 }];
    const other = await ActionModel.train(examples, { epochs: 1 });
    const result = model.predict([file]);
    await other.save(modelDirectory, { overwrite: true });
    await startWorker();
    expect(await result).toEqual(expected);
    expect(await (await createSubmitter()).predict([file])).toEqual(await other.predict([file]));
  });

  slowTest('are retried with exponential backoff, and then listed with the reason', async () => {
    const { shared, file, expected, reports, createSubmitter, startWorker, openQueue } =
      await setUpSite();
    writeFileSync(join(shared, 'bad.npy'), 'no');
    await startWorker();
    const [bad, good] = await (await createSubmitter()).predict([join(shared, 'bad.npy'), file]);
    expect([bad.problem, good]).toEqual(['not a NumPy .npy file', expected[0]]);
    expect(bad.problemDetail.code).toBe('action.notNpy');
    expect(listJobKinds(reports, 'failed')).toHaveLength(4);
    const [{ timestamp, finishedOn }] = await (await openQueue()).getFailed();
    expect(finishedOn - timestamp).toBeGreaterThanOrEqual(1000 + 2000 + 4000);
  });

  it('succeed after a transient failure', async () => {
    const { shared, file, expected, reports, createSubmitter, startWorker } = await setUpSite();
    // While a file has this name, the worker cannot cache its detection.
    const blockingFile = join(shared, '.fewlabel-cache/npy');
    mkdirSync(join(shared, '.fewlabel-cache'));
    writeFileSync(blockingFile, '');
    await startWorker({ onJob: ({ state }) => state === 'failed' && rmSync(blockingFile) });
    expect(await (await createSubmitter()).predict([file])).toEqual(expected);
    expect(reports.find(({ reason }) => reason).reason).toMatch(
      /^the worker on .* failed: .*ENOTDIR/,
    );
  });

  slowTest('end the run, and name the host, if the worker causes every failure', async () => {
    const { shared, file, createSubmitter, startWorker } = await setUpSite();
    mkdirSync(join(shared, '.fewlabel-cache'));
    writeFileSync(join(shared, '.fewlabel-cache/npy'), '');
    await startWorker();
    await expect((await createSubmitter()).predict([file])).rejects.toMatchObject({
      code: 'UNAVAILABLE',
      detail: { code: 'queue.workerFailed', params: { host: hostname() } },
    });
  });

  it('return to the queue if the worker is stopped as they start', async () => {
    const { shared, file, redis, reports, createSubmitter, openQueue } = await setUpSite();
    (await createSubmitter()).predict([file]).catch(() => undefined); // rejects when the test closes the queue
    const controller = new AbortController();
    const onJob = (report) => (reports.push(report), controller.abort());
    await runWorker(redis.url, { shared, signal: controller.signal, onJob });
    expect(reports.map(({ state }) => state)).toEqual(['started']);
    expect(await (await openQueue()).getJobCounts('wait', 'active')).toMatchObject({
      wait: 1,
      active: 0,
    });
  });

  it('fail without retries if the payload is invalid', async () => {
    const { startWorker, openQueue } = await setUpSite();
    const queue = await openQueue();
    await queue.add('plan', { task: { kind: 'plan' } }, { attempts: 4 });
    await startWorker();
    await waitUntil(async () => expect(await queue.getFailedCount()).toBe(1));
    const [failed] = await queue.getFailed();
    expect([failed.attemptsMade, readFailure(failed).detail.text]).toEqual([
      1,
      expect.stringContaining('paths'),
    ]);
  });

  slowTest('are added again if Redis loses them', async () => {
    const { file, redis, expected, notices, createSubmitter, startWorker } = await setUpSite();
    const result = (await createSubmitter()).predict([file]);
    await waitUntil(() => expect(notices.join()).toMatch(/no worker is connected/));
    await redis.kill();
    await redis.restart();
    await startWorker();
    expect(await result).toEqual(expected);
  });
});

describe('the shared directory', () => {
  it('has one queue, however many open it at once', async () => {
    const directory = createTempDirectory();
    const opened = await Promise.all(
      Array.from({ length: 8 }, () => SharedDirectory.open(directory)),
    );
    expect(new Set(opened.map(({ queueName }) => queueName)).size).toBe(1);
    expect(readdirSync(directory)).toEqual(['.fewlabel-id']);
  });

  it('contains every path that a submitter sends and that a worker accesses', async () => {
    const { root, shared, reports, createSubmitter, startWorker, openQueue } = await setUpSite();
    const outside = join(root, 'private.npy');
    cpSync(join(STORED, 'round.npy'), outside);
    symlinkSync(root, join(shared, 'link'));
    await expect((await createSubmitter()).predict([outside])).rejects.toThrow(
      /outside the shared/,
    );
    const [queue, signature] = [await openQueue(), { size: 0, modified: 0, changed: 0 }];
    const names = ['../private.npy', outside, 'link/private.npy', 'link/new/directory'];
    for (const name of names) {
      for (const field of ['video', 'cache', 'backbone']) {
        const paths = { video: 'round.npy', cache: 'cache', [field]: name };
        await queue.add('plan', { paths, signature, features: 'npy', task: { kind: 'plan' } });
      }
    }
    await startWorker();
    await waitUntil(() => expect(listJobKinds(reports, 'failed')).toHaveLength(3 * names.length));
    expect(reports.filter(({ reason }) => reason && !reason.includes('outside the'))).toEqual([]);
  });
});

describe('the submitter fails with a clear error', () => {
  it('when no worker has its directory, and leaves no job behind', async () => {
    const { file, reports, createSubmitter, startWorker, openQueue } = await setUpSite();
    await startWorker({ shared: createTempDirectory() });
    const model = await createSubmitter({ waitSeconds: 2 });
    await expect(model.predict([file])).rejects.toThrow(/no worker is connected .*fewlabel worker/);
    const queue = await openQueue();
    await waitUntil(async () => expect(await queue.getWaitingCount()).toBe(0));
    expect(reports).toEqual([]);
  });

  it('when Redis stops, or is not running', async () => {
    const { file, redis, createSubmitter } = await setUpSite();
    const model = await createSubmitter({ waitSeconds: 1 });
    await redis.kill();
    await expect(model.predict([file])).rejects.toThrow(/Redis at 127.0.0.1:\d+ does not respond/);
    await expect(createSubmitter()).rejects.toThrow(
      /cannot use Redis at 127.0.0.1:\d+: .*ECONNREFUSED/,
    );
  });

  it('when the password is wrong, without showing it', async () => {
    const { redis } = await setUpSite('--requirepass', 'se/cr#et');
    const check = async (password, rest = '') =>
      new RedisServer(redis.url.replace('//', `//:${password}@`) + rest).checkConnection();
    await check('se%2Fcr%23et', '/1');
    await new RedisServer(redis.url, 'se/cr#et').checkConnection();
    await expect(check('se%2Fcr%23et', '/99')).rejects.toThrow(/out of range/);
    await expect(check('')).rejects.toThrow(/NOAUTH/);
    await expect(check('hunter2')).rejects.toThrow(/^(?!.*hunter2).*WRONGPASS/);
    await expect(check('se/cr#et')).rejects.toThrow(/^(?!.*se\/cr).*%2F/);
  });
});
