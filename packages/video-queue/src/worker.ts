// The worker: takes jobs from Redis, one at a time, until it is aborted.
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseOptions, parseStoredState, type Message, type Progress } from '@fewlabel/core';
import { jobSchema, JobWorker, type Job, type RuntimeOptions } from '@fewlabel/cvae-loc';
import { UnrecoverableError, WaitingError, Worker, type Job as QueuedJob } from 'bullmq';
import { createFailure, MAX_STALL_COUNT } from './failures.js';
import { messages } from './messages.js';
import {
  workerSchema,
  type JobReport,
  type NoticeListener,
  type WorkerOptions,
} from './options.js';
import { RedisServer } from './redis.js';
import { SharedDirectory } from './shared-directory.js';

const PROGRESS_INTERVAL_MS = 1000;
const SHUTDOWN_TIMEOUT_MS = 2000;

function createProgressSender(queued: QueuedJob): (progress: Progress) => void {
  let lastSentAt = performance.now();
  return ({ done, total }) => {
    if (!total || performance.now() - lastSentAt < PROGRESS_INTERVAL_MS) return;
    lastSentAt = performance.now();
    queued.updateProgress(done / total).catch(() => undefined);
  };
}

/** An invalid payload fails without retries. */
function parsePayload(queued: QueuedJob): Job {
  try {
    return parseStoredState(jobSchema, queued.data, undefined, 'INVALID_DATA');
  } catch (error) {
    throw new UnrecoverableError(JSON.stringify(createFailure(error)));
  }
}

async function processJob(
  queued: QueuedJob,
  jobWorker: JobWorker,
  directory: SharedDirectory,
  { signal, onJob }: Pick<WorkerOptions, 'signal' | 'onJob'>,
): Promise<string> {
  const payload = parsePayload(queued);
  const { task, paths } = payload;
  const startedAt = performance.now();
  const reportState = (state: JobReport['state'], reasonDetail?: Message): void =>
    onJob?.({
      ...{ state, kind: task.kind, video: paths.video, reason: reasonDetail?.text, reasonDetail },
      first: task.kind === 'extract' ? task.chunk.first : undefined,
      seconds: Math.round(performance.now() - startedAt) / 1000,
    });
  let job: Job | undefined;
  try {
    reportState('started');
    job = await directory.importJob(payload);
    const digest = await jobWorker.perform(job, {
      signal,
      onProgress: createProgressSender(queued),
    });
    reportState('done');
    return digest;
  } catch (cause) {
    if (signal?.aborted) {
      await queued.moveToWait(queued.token);
      throw new WaitingError();
    }
    const failure = createFailure(cause, job?.paths.video);
    reportState('failed', failure.detail);
    throw new Error(JSON.stringify(failure), { cause });
  }
}

/** Reports each distinct Redis error once between two jobs, however often the client reconnects. */
function reportRedisErrors(worker: Worker, server: RedisServer, onNotice?: NoticeListener): void {
  const reportedCauses = new Set<string>();
  worker.on('active', () => reportedCauses.clear());
  worker.on('error', (error) => {
    const params = server.describeError(error);
    if (reportedCauses.has(params.cause)) return;
    reportedCauses.add(params.cause);
    const notice = messages.retryingRedis(params);
    onNotice?.(notice.text, notice);
  });
}

/**
 * Runs the jobs of a shared directory's queue until `signal` is aborted, and then returns its current
 * job to the queue. Once started, it waits indefinitely for an unavailable Redis.
 *
 * @param url - `redis://[user:password@]host[:port][/database]`, or `rediss://` for TLS.
 * @param options - The shared directory, the runtime and the listeners.
 * @returns A promise that resolves after `signal` is aborted.
 * @throws At start-up only: `UNAVAILABLE` if Redis cannot be used, `MISSING_PROGRAM` without ffmpeg,
 *   or `INVALID_OPTION`.
 * @example
 * await runWorker('redis://queue-host', { shared: '/mnt/archive', threads: 1, signal });
 */
export async function runWorker(url: string, options?: WorkerOptions): Promise<void> {
  const settings = parseOptions(workerSchema, options);
  const { engine, device, threads, lockSeconds, signal = new AbortController().signal } = settings;
  const server = new RedisServer(url, settings.password);
  await server.checkConnection();
  const directory = await SharedDirectory.open(settings.shared);
  const jobWorker = await JobWorker.start({ engine, device, threads } as RuntimeOptions);
  let currentJob: Promise<unknown> = Promise.resolve();
  const worker = new Worker(
    directory.queueName,
    (queued) => (currentJob = processJob(queued, jobWorker, directory, settings)),
    {
      connection: server.options,
      lockDuration: Math.round(1000 * lockSeconds),
      stalledInterval: Math.round((1000 * lockSeconds) / 4),
      maxStalledCount: MAX_STALL_COUNT,
    },
  );
  reportRedisErrors(worker, server, settings.onNotice);
  worker.once('ready', () => settings.onReady?.({ redis: server.name, shared: directory.root }));
  if (!signal.aborted) await once(signal, 'abort');
  await worker.pause(true);
  await jobWorker.dispose();
  await Promise.race([
    currentJob.catch(() => undefined),
    sleep(SHUTDOWN_TIMEOUT_MS, 0, { ref: false }),
  ]);
  await worker.close(true);
}
