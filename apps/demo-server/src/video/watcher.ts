// Watches the operator's cameras for one project, in a worker process that restarts if it fails.
import { resolve } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { Message } from '@fewlabel/core/messages';
import { createHttpError, toErrorRecord } from '../http/http-error.js';
import { messages } from '../messages.js';
import type { Settings } from '../options.js';
import type { DataDirectory } from '../storage/data-directory.js';
import type { Store } from '../storage/store.js';
import { Worker } from '../workers/worker.js';
import { getTrainedProjectInput } from './project-input.js';
import type { Live } from './round-schemas.js';
import { isSameName } from './site-schemas.js';
import type { WatchInput } from './tasks/live-tasks.js';

const RESTART_DELAY_MS = 10_000;
/** How long the task may take to close its recordings before its process is stopped. */
const STOP_TIMEOUT_MS = 10_000;

interface Session {
  readonly input: WatchInput;
  readonly controller: AbortController;
  worker?: Worker;
  error?: Message;
}

/** Reads the operator's table of cameras. Returns undefined if there is nothing to watch. */
export async function readLiveSources(
  settings: Settings,
): Promise<WatchInput['sources'] | undefined> {
  const {
    cameras: file,
    cameraPassword: password,
    recorderDirectory,
    idleSeconds,
    retentionDays,
    maxGigabytes,
  } = settings;
  if (file === undefined && recorderDirectory === undefined) return undefined;
  const cameras =
    file === undefined ? undefined : await (await import('@fewlabel/inspection')).readCameras(file);
  return {
    cameras,
    password,
    directory: recorderDirectory && resolve(recorderDirectory),
    idleSeconds,
    retentionDays,
    maxGigabytes,
  };
}

export class LiveWatcher {
  #session?: Session;
  /** Resolves when the last session's process has exited. */
  #completion: Promise<void> = Promise.resolve();
  #isClosed = false;

  constructor(
    private readonly store: Store,
    private readonly paths: DataDirectory,
    readonly sources?: WatchInput['sources'],
  ) {}

  #findProjectId(): string | undefined {
    return this.store.listProjects().find(({ id }) => this.store.video.getSettings(id).isWatching)
      ?.id;
  }

  #getInput(): WatchInput | undefined {
    const { sources, store, paths } = this;
    const projectId = sources && !this.#isClosed ? this.#findProjectId() : undefined;
    if (!sources || projectId === undefined) return undefined;
    const { models, checklist, zones, schedule, fileNames, cache, liveDirectory } =
      getTrainedProjectInput({ store, paths }, projectId);
    return {
      ...{ sources, checklist, schedule, fileNames, cache, liveDirectory },
      // Drawing a zone that the checklist does not use must not interrupt the streams.
      zones: zones.filter(({ name }) => checklist.some(({ zone }) => isSameName(name, zone))),
      trainingDirectory: models[0].directory,
    };
  }

  async #runSession(session: Session): Promise<void> {
    const { signal } = session.controller;
    while (!signal.aborted) {
      {
        await using worker = new Worker();
        const stopLater = (): void =>
          void globalThis.setTimeout(() => void worker.stop(), STOP_TIMEOUT_MS).unref();
        signal.addEventListener('abort', stopLater);
        session.worker = worker;
        await worker
          .runTask('videoLive', 'watchCameras', session.input, { signal })
          .catch((error) => {
            session.error = toErrorRecord(error).detail;
          });
        session.worker = undefined;
        signal.removeEventListener('abort', stopLater);
      }
      await setTimeout(RESTART_DELAY_MS, undefined, { signal }).catch(() => undefined);
    }
  }

  /**
   * Starts, stops or restarts the worker if the stored settings differ from those that it runs with.
   * The promise resolves when the previous worker has exited.
   */
  synchronize(): Promise<void> {
    const input = this.#getInput();
    if (isDeepStrictEqual(input, this.#session?.input))
      return input ? Promise.resolve() : this.#completion;
    this.#session?.controller.abort();
    const previous = this.#completion;
    const session = (this.#session = input && { input, controller: new AbortController() });
    if (session) this.#completion = previous.then(() => this.#runSession(session));
    return previous;
  }

  /** Only one project watches at a time, since each would open every stream again. */
  async setWatching(projectId: string, isWatching: boolean): Promise<void> {
    if (isWatching) {
      if (!this.sources) throw createHttpError('CONFLICT', messages.noCameras());
      getTrainedProjectInput({ store: this.store, paths: this.paths }, projectId);
      const watchingId = this.#findProjectId() ?? projectId;
      if (watchingId !== projectId)
        throw createHttpError(
          'CONFLICT',
          messages.camerasInUse({ project: this.store.getProject(watchingId).name }),
        );
    }
    this.store.video.updateSettings(projectId, { isWatching });
    await this.synchronize();
  }

  async getStatus(projectId: string): Promise<Live> {
    const session = this.store.video.getSettings(projectId).isWatching ? this.#session : undefined;
    const status = await session?.worker
      ?.runTask('videoLive', 'getWatchStatus', undefined)
      .catch(() => undefined);
    // The error stays visible during the next attempt, until that has succeeded.
    if (session && status?.isReady) session.error = undefined;
    const state = session && !session.error ? 'connecting' : 'stopped';
    const configured = this.sources?.cameras?.map(({ name }) => ({ name, state }) as const) ?? [];
    const cameras = new Map(
      [...configured, ...(status?.cameras ?? [])].map((camera) => [camera.name, camera]),
    );
    return this.paths.redactPaths({
      isWatching: session !== undefined,
      hasDirectory: this.sources?.directory !== undefined,
      cameras: [...cameras.values()],
      warningDetails: status?.warningDetails ?? [],
      errorDetail: session?.error,
    });
  }

  close(): Promise<void> {
    this.#isClosed = true;
    return this.synchronize();
  }
}
