// Adds jobs to a BullMQ queue and polls for their results. Unlike events, polling survives a Redis restart.
import { hash, randomUUID } from 'node:crypto';
import type { Job } from '@fewlabel/cvae-loc';
import type { JobsOptions, Queue } from 'bullmq';
import { readFailure, type JobFailure } from './failures.js';

/** Redis retains at most `count` finished jobs, for `age` seconds. */
const RETENTION = { age: 3600, count: 10_000 };
const JOB_OPTIONS: JobsOptions = {
  attempts: 4,
  backoff: { type: 'exponential', delay: 1000 },
  removeOnComplete: RETENTION,
  removeOnFail: RETENTION,
  stackTraceLimit: 0,
};

export type JobResult = { readonly digest: string } | { readonly failure: JobFailure };

interface PendingJob {
  readonly job: Job;
  /** Absent until the job is added to Redis. */
  id?: string;
  onProgress(fraction: number): void;
  settle(result: JobResult): void;
}

export class JobTracker {
  readonly #pending = new Set<PendingJob>();
  /** Aborted jobs that have yet to be removed from Redis. */
  readonly #cancelled: PendingJob[] = [];

  constructor(private readonly queue: Queue<Job, string>) {}

  get isEmpty(): boolean {
    return this.#pending.size === 0;
  }

  submitJob(
    job: Job,
    onProgress: PendingJob['onProgress'],
    signal: AbortSignal,
  ): Promise<JobResult> {
    signal.throwIfAborted();
    return new Promise((resolve, reject) => {
      const cancel = (): void => {
        this.#pending.delete(pending);
        this.#cancelled.push(pending);
        reject(signal.reason);
      };
      const settle = (result: JobResult): void => {
        this.#pending.delete(pending);
        signal.removeEventListener('abort', cancel);
        resolve(result);
      };
      const pending: PendingJob = { job, onProgress, settle };
      this.#pending.add(pending);
      signal.addEventListener('abort', cancel);
    });
  }

  /** Removes cancelled jobs, adds missing ones and settles finished ones. Calls must not overlap. */
  async syncJobs(): Promise<void> {
    // BullMQ does not remove an active job. Another submitter that needs a removed job adds it again.
    await Promise.all(this.#cancelled.splice(0).map(({ id }) => id && this.queue.remove(id)));
    const unfinished = new Set(await this.queue.getRanges(['wait', 'active', 'delayed'], 0, -1));
    const finishedOrMissing = [...this.#pending].filter(({ id = '' }) => !unfinished.has(id));
    await Promise.all(finishedOrMissing.map((pending) => this.#syncJob(pending)));
  }

  async #syncJob(pending: PendingJob): Promise<void> {
    const stored = pending.id === undefined ? undefined : await this.queue.getJob(pending.id);
    if (!stored) pending.id = await this.#addJob(pending.job);
    else if (stored.returnvalue) pending.settle({ digest: stored.returnvalue });
    else if (stored.finishedOn) pending.settle({ failure: readFailure(stored) });
  }

  /** Returns the new job's id, or that of an identical unfinished job. */
  async #addJob(job: Job): Promise<string | undefined> {
    const deduplication = { id: hash('sha256', JSON.stringify(job)) };
    // BullMQ's default ids restart from 1 if Redis loses its data, and would then be ambiguous.
    const options = { ...JOB_OPTIONS, jobId: randomUUID(), deduplication };
    return (await this.queue.add(job.task.kind, job, options)).id;
  }

  async pollProgress(): Promise<void> {
    const fractions = new Map(
      (await this.queue.getActive()).map((job) => [job?.id, job?.progress]),
    );
    for (const { id, onProgress } of this.#pending)
      if (fractions.has(id)) onProgress(Number(fractions.get(id)));
  }
}
