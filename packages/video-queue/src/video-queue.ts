// The submitter: sends jobs to workers, and times out if Redis or the workers stay unavailable.
import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { createProgress, FewlabelError, parseOptions, type RunControls } from '@fewlabel/core';
import type { Job, JobRunner } from '@fewlabel/cvae-loc';
import { Queue } from 'bullmq';
import { Redis } from 'ioredis';
import pLimit from 'p-limit';
import { AvailabilityTimeout } from './availability-timeout.js';
import { createJobError } from './failures.js';
import { JobTracker } from './job-tracker.js';
import { messages } from './messages.js';
import { queueSchema, type QueueOptions, type QueueSettings } from './options.js';
import { RedisServer } from './redis.js';
import { SharedDirectory } from './shared-directory.js';

const MAX_JOBS_IN_REDIS = 1000;
const JOB_POLL_MS = 100;
const AVAILABILITY_POLL_MS = 500;
const SHUTDOWN_TIMEOUT_MS = 2000;

/**
 * A `JobRunner` that sends jobs to `runWorker` processes through Redis.
 *
 * @example
 * await using runner = await VideoQueue.connect('redis://queue-host', { shared: '/mnt/archive' });
 * const model = await ActionModel.load('model', { runner });
 * const detections = await model.predict(files);
 */
export class VideoQueue implements JobRunner, AsyncDisposable {
  readonly #client: Redis;
  readonly #queue: Queue<Job, string>;
  readonly #tracker: JobTracker;
  readonly #limit = pLimit(MAX_JOBS_IN_REDIS);
  readonly #shutdown = new AbortController();
  readonly #polling: Promise<void>;
  #hasWorkers = true;
  #hasResponded = true;

  private constructor(
    private readonly server: RedisServer,
    private readonly directory: SharedDirectory,
    settings: QueueSettings,
  ) {
    // Connection errors are ignored here, because `#monitorAvailability` times the missing responses.
    this.#client = new Redis(server.options).on('error', () => undefined);
    this.#queue = new Queue(directory.queueName, { connection: this.#client });
    this.#queue.on('error', () => undefined);
    this.#tracker = new JobTracker(this.#queue);
    setMaxListeners(0, this.#shutdown.signal);
    this.#polling = this.#pollJobs().catch((error) => {
      const detail = messages.commandFailed(server.describeError(error));
      this.#shutdown.abort(new FewlabelError('UNAVAILABLE', detail));
    });
    this.#monitorAvailability(settings);
  }

  /**
   * Connects to the queue of a shared directory.
   *
   * @param url - `redis://[user:password@]host[:port][/database]`, or `rediss://` for TLS.
   * @param options - The shared directory, the password and the timeout.
   * @returns A runner, to pass to `ActionModel.train` or `ActionModel.load`.
   * @throws `UNAVAILABLE` if Redis cannot be used now; `INVALID_OPTION` for an invalid URL or directory.
   * @example
   * const runner = await VideoQueue.connect('redis://queue-host', { shared: '/mnt/archive' });
   */
  static async connect(url: string, options?: QueueOptions): Promise<VideoQueue> {
    const settings = parseOptions(queueSchema, options);
    const server = new RedisServer(url, settings.password);
    await server.checkConnection();
    return new VideoQueue(server, await SharedDirectory.open(settings.shared), settings);
  }

  /** The default cache: `.fewlabel-cache` in the shared directory. */
  get cache(): string {
    return this.directory.cache;
  }

  /** The absolute path of the shared directory, whose group and permissions the cache inherits. */
  get sharedDirectory(): string {
    return this.directory.root;
  }

  /**
   * Checks that workers can access a path.
   *
   * @param path - A path on this machine.
   * @returns A promise that resolves if `path` is inside the shared directory.
   * @throws `INVALID_OPTION` if it is outside.
   * @example
   * await runner.checkPath('/mnt/archive/cam1/0800.mp4');
   */
  async checkPath(path: string): Promise<void> {
    await this.directory.toRelativePath(path);
  }

  /**
   * Submits a job and waits for a worker to finish it. `ActionModel` calls this method.
   *
   * @param job - A job with this machine's paths.
   * @param controls - `signal` and `onProgress`.
   * @returns The SHA-256 digest of the video.
   * @throws `UNREADABLE_FILE` if the video causes the failure; `UNAVAILABLE` if a worker does, or
   *   after `waitSeconds` without Redis or a worker; `DISPOSED` after `close`.
   * @example
   * const digest = await runner.run(job, { signal });
   */
  async run(job: Job, controls: RunControls): Promise<string> {
    const signal = AbortSignal.any([this.#shutdown.signal, controls.signal ?? []].flat());
    const stage = messages.runningJob({ kind: job.task.kind });
    const onProgress = (done: number): void =>
      controls.onProgress?.(createProgress({ stage, done, total: 1 }));
    const exported = await this.directory.exportJob(job);
    const result = await this.#limit(() => this.#tracker.submitJob(exported, onProgress, signal));
    if ('digest' in result) return result.digest;
    throw createJobError(result.failure, job.paths.video);
  }

  async #pollJobs(): Promise<void> {
    for (let iteration = 0; !this.#shutdown.signal.aborted; iteration++) {
      await this.#tracker.syncJobs();
      this.#hasResponded = true;
      if (iteration % (AVAILABILITY_POLL_MS / JOB_POLL_MS) === 0 && !this.#tracker.isEmpty) {
        this.#hasWorkers = (await this.#queue.getWorkersCount()) > 0;
        await this.#tracker.pollProgress();
      }
      await sleep(JOB_POLL_MS);
    }
    await this.#tracker.syncJobs();
  }

  #monitorAvailability(settings: QueueSettings): void {
    const server = this.server.name;
    const redisTimeout = new AvailabilityTimeout(
      { outage: messages.redisUnresponsive({ server }), recovery: messages.redisRecovered() },
      settings,
    );
    const workerTimeout = new AvailabilityTimeout(
      {
        outage: messages.noWorker({ server, directory: this.directory.root }),
        recovery: messages.workerConnected(),
      },
      settings,
    );
    const timer = setInterval(() => {
      if (this.#hasResponded) redisTimeout.markAvailable();
      if (this.#hasWorkers) workerTimeout.markAvailable();
      if (!this.#tracker.isEmpty && !(this.#hasResponded && this.#hasWorkers)) {
        const timeout = this.#hasResponded ? workerTimeout : redisTimeout;
        const error = timeout.markUnavailable(AVAILABILITY_POLL_MS);
        if (error) this.#shutdown.abort(error);
      }
      this.#hasResponded = false;
    }, AVAILABILITY_POLL_MS);
    this.#shutdown.signal.addEventListener('abort', () => clearInterval(timer));
  }

  /**
   * Removes the jobs that no worker has started, and disconnects.
   *
   * @returns A promise that resolves within 2 seconds, even if Redis is unresponsive.
   * @example
   * await runner.close();
   */
  async close(): Promise<void> {
    this.#shutdown.abort(new FewlabelError('DISPOSED', messages.queueClosed()));
    await Promise.race([this.#polling, sleep(SHUTDOWN_TIMEOUT_MS, undefined, { ref: false })]);
    this.#client.disconnect();
  }

  /**
   * Calls `close` at the end of an `await using` block.
   *
   * @returns The promise of `close`.
   * @example
   * await using runner = await VideoQueue.connect(url);
   */
  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }
}
