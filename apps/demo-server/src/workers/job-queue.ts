// Runs long jobs with limited concurrency, each in a separate worker process.
import {
  createPrivateDirectory,
  syncDirectory,
  type Progress,
  type RunControls,
} from '@fewlabel/core';
import PQueue from 'p-queue';
import { createHttpError, toErrorRecord } from '../http/http-error.js';
import { messages } from '../messages.js';
import { LIMITS, type Settings } from '../options.js';
import type { Job, JobKind } from '../projects/schemas.js';
import { removeRecursively, type DataDirectory } from '../storage/data-directory.js';
import type { Store } from '../storage/store.js';
import { locateDetections } from '../video/detection-files.js';
import { Worker } from './worker.js';

export interface JobContext {
  /** The job's output directory. See `removeStaleDirectories` for how long it is retained. */
  readonly directory: string;
  readonly controls: RunControls;
  /** Runs a task in the job's worker process. */
  readonly runTask: Worker['runTask'];
}

export interface JobDefinition {
  /** The id of the upload that the job reads. */
  readonly uploadId?: string;
  /** Does the work. The result is stored with the job. */
  run(context: JobContext): Promise<unknown>;
  /** Called with the final status, after it is stored. */
  onEnd?(status: Job['status']): void;
}

interface ActiveJob {
  readonly job: Job;
  readonly controller: AbortController;
  readonly completion: Promise<void>;
  progress?: Progress;
}

export class JobQueue {
  readonly #queue: PQueue;
  readonly #activeJobs = new Map<string, ActiveJob>();
  #isClosing = false;

  constructor(
    private readonly store: Store,
    private readonly paths: DataDirectory,
    private readonly settings: Settings,
  ) {
    this.#queue = new PQueue({ concurrency: settings.jobs });
  }

  attachProgress(job: Job): Job {
    const progress = this.#activeJobs.get(job.id)?.progress;
    return { ...job, progress: progress && this.paths.redactPaths(progress) };
  }

  listActiveJobs(projectId: string): Job[] {
    return Array.from(this.#activeJobs.values(), ({ job }) => job).filter(
      (job) => job.project === projectId,
    );
  }

  /** Stores the job and queues it. A project runs one job at a time, apart from conversions. */
  startJob(projectId: string, kind: JobKind, definition: JobDefinition): Job {
    const isConflicting = (other: Job): boolean =>
      kind === 'convert'
        ? other.kind === kind && other.upload === definition.uploadId
        : other.kind !== 'convert';
    if (this.listActiveJobs(projectId).some(isConflicting))
      throw createHttpError('CONFLICT', messages.jobRunning());
    if (this.#queue.size >= LIMITS.queuedJobs || this.#isClosing)
      throw createHttpError('BUSY', messages.tooManyJobs({ maxCount: LIMITS.queuedJobs }));
    const job = this.store.addJob(projectId, kind, definition.uploadId);
    const controller = new AbortController();
    // p-queue frees a slot as soon as its signal aborts, so that signal is used only while the job
    // is queued. A running job holds its slot until its process has exited.
    const queueController = new AbortController();
    const dequeueJob = (): void => queueController.abort();
    controller.signal.addEventListener('abort', dequeueJob);
    const completion = this.#queue
      .add(
        () => {
          controller.signal.removeEventListener('abort', dequeueJob);
          return this.#runJob(job, definition, controller.signal);
        },
        { signal: queueController.signal, priority: kind === 'convert' ? 1 : 0 },
      )
      .then((result) => this.#endJob(job, definition, 'done', { result }))
      .catch((error) => this.#failJob(job, definition, error, controller.signal.aborted))
      .then(() => this.removeStaleDirectories(projectId))
      .catch((error) => this.settings.onError?.(error));
    this.#activeJobs.set(job.id, { job, controller, completion });
    return job;
  }

  async #runJob(
    { id, project }: Job,
    definition: JobDefinition,
    signal: AbortSignal,
  ): Promise<unknown> {
    this.store.setJobStatus(id, 'running');
    const directory = this.paths.getJobPath(project, id);
    await createPrivateDirectory(directory);
    await syncDirectory(this.paths.getProjectPath(project, 'jobs'));
    const onProgress = (progress: Progress): void =>
      void Object.assign(this.#activeJobs.get(id) ?? {}, { progress });
    const controls = { signal, onProgress };
    await using worker = new Worker();
    signal.addEventListener('abort', () => void worker.stop());
    const runTask: Worker['runTask'] = (module, task, input) =>
      worker.runTask(module, task, input, controls);
    return this.paths.redactPaths(await definition.run({ directory, controls, runTask }));
  }

  #endJob(
    { id }: Job,
    definition: JobDefinition,
    status: Job['status'],
    details?: Parameters<Store['setJobStatus']>[2],
  ): void {
    this.store.setJobStatus(id, status, details);
    this.#activeJobs.delete(id);
    definition.onEnd?.(status);
  }

  async #failJob(
    job: Job,
    definition: JobDefinition,
    error: unknown,
    isAborted: boolean,
  ): Promise<void> {
    try {
      // Partial output is removed first, since it may have filled the disk.
      await removeRecursively(this.paths.getJobPath(job.project, job.id));
      if (isAborted)
        return this.#endJob(job, definition, this.#isClosing ? 'interrupted' : 'cancelled');
      const { statusCode, detail } = toErrorRecord(error);
      if (statusCode === 500 || statusCode === 503) this.settings.onError?.(error);
      this.#endJob(job, definition, 'failed', { error: this.paths.redactPaths(detail) });
    } finally {
      this.#activeJobs.delete(job.id);
    }
  }

  /**
   * Retains the directories of active jobs, of every extraction, of each kind's last success, and of
   * each video model that holds a recording's current detection.
   */
  async removeStaleDirectories(projectId: string): Promise<void> {
    const jobs = this.store.listJobs(projectId);
    const models = jobs
      .filter(({ kind, status }) => kind === 'train' && status === 'done')
      .map(({ id }) => ({ id, directory: this.paths.getJobPath(projectId, id) }));
    const modelByRecording = await locateDetections(
      models.reverse(),
      this.store.listUploads(projectId, 'recording'),
    );
    const usedModelIds = new Set(modelByRecording.values().map(({ id }) => id));
    for (const { id, kind, status } of jobs) {
      const latest = jobs.findLast((other) => other.kind === kind && other.status === 'done');
      const isActive = status === 'waiting' || status === 'running';
      const isRetained =
        id === latest?.id || usedModelIds.has(id) || (kind === 'extract' && status === 'done');
      if (!isActive && !isRetained) await removeRecursively(this.paths.getJobPath(projectId, id));
    }
  }

  /** Cancels a job, and deletes it with its result. */
  async removeJob({ id, project }: Job): Promise<void> {
    await this.cancelJob(id);
    this.store.removeJob(id);
    await removeRecursively(this.paths.getJobPath(project, id));
  }

  /** Resolves once the job has stopped. */
  async cancelJob(id: string): Promise<void> {
    const activeJob = this.#activeJobs.get(id);
    activeJob?.controller.abort();
    await activeJob?.completion;
  }

  async close(): Promise<void> {
    this.#isClosing = true;
    await Promise.all([...this.#activeJobs.keys()].map((id) => this.cancelJob(id)));
  }
}
