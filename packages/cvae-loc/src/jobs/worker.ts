// Runs jobs that another process submitted, and keeps the networks loaded between jobs.
import { FewlabelError, parseOptions, Turns, type RunControls } from '@fewlabel/core';
import type { Engine } from '@fewlabel/nn-runtime';
import { checkFfmpegInstalled } from '@fewlabel/video-io';
import { createModelEngine } from '../detection/detector.js';
import { CacheDirectory } from '../features/cache/cache-directory.js';
import { FeatureCache } from '../features/cache/feature-cache.js';
import { NPY_FEATURE_SET } from '../features/cache/layout.js';
import { createNpyFeatureSet, openVideoFeatureSet } from '../features/feature-set.js';
import { messages } from '../messages.js';
import { runtimeSchema, type RuntimeOptions } from '../options.js';
import type { Job } from './job.js';
import { LocalJobRunner } from './local-runner.js';

/** The worker side of a `JobRunner`. It runs jobs one at a time, in the order of submission. */
export class JobWorker {
  readonly #queue = new Turns();
  #current?: { readonly key: string; readonly runner: LocalJobRunner };

  private constructor(
    private readonly runtime: RuntimeOptions,
    private readonly engine: Engine,
  ) {}

  /**
   * Creates a worker, after checking that this machine can run jobs.
   *
   * @param options - The engine, device and thread count.
   * @returns A worker with no networks loaded yet.
   * @throws `INVALID_OPTION`, or `MISSING_PROGRAM` if ffmpeg is absent or too old.
   * @example
   * const worker = await JobWorker.start({ threads: 1 });
   */
  static async start(options?: RuntimeOptions): Promise<JobWorker> {
    const runtime = parseOptions(runtimeSchema, options);
    await checkFfmpegInstalled();
    return new JobWorker(runtime, createModelEngine(runtime));
  }

  /**
   * Runs a job and writes its result to the job's cache.
   *
   * @param job - A job whose paths are valid on this machine.
   * @param controls - `signal` and `onProgress`.
   * @returns The SHA-256 digest of the video.
   * @throws `INVALID_MODEL` if this worker's networks or version differ from the submitter's, and
   *   `UNREADABLE_FILE`, `INVALID_DATA` or `DISK_FULL`.
   * @example
   * const digest = await worker.perform(jobSchema.parse(payload));
   */
  perform(job: Job, controls: RunControls = {}): Promise<string> {
    return this.#queue.take(async () => {
      // Loading the networks cannot be aborted, and can outlast the caller's shutdown timeout.
      controls.signal?.throwIfAborted();
      const runner = await this.#getRunner(job);
      const [expected, actual] = [job.features, runner.featureSet.name];
      if (actual !== expected)
        throw new FewlabelError('INVALID_MODEL', messages.featureSetMismatch({ expected, actual }));
      return runner.run(job, controls);
    });
  }

  /** Reuses the previous job's runner if the feature set and the paths are the same. */
  async #getRunner({ paths, features }: Job): Promise<LocalJobRunner> {
    const key = JSON.stringify([features, paths.cache, paths.backbone]);
    if (this.#current?.key === key) return this.#current.runner;
    await this.#disposeRunner();
    const featureSet =
      features === NPY_FEATURE_SET
        ? createNpyFeatureSet()
        : await openVideoFeatureSet(paths.backbone);
    const cache = new FeatureCache(new CacheDirectory(paths.cache), featureSet.name);
    const runner = new LocalJobRunner(featureSet, cache, this.engine, this.runtime);
    this.#current = { key, runner };
    return runner;
  }

  async #disposeRunner(): Promise<void> {
    const runner = this.#current?.runner;
    this.#current = undefined;
    await runner?.dispose();
  }

  /**
   * Releases the networks, after the pending jobs have finished.
   *
   * @returns A promise that resolves once they are released.
   * @example
   * await worker.dispose();
   */
  dispose(): Promise<void> {
    return this.#queue.take(() => this.#disposeRunner());
  }
}
