// The open review sessions, each in a worker process. A missing one is restored from the database.
import type { DataDirectory } from '../storage/data-directory.js';
import type { Store } from '../storage/store.js';
import { Worker } from '../workers/worker.js';
import * as schemas from './schemas.js';

/** Exceeded only while every open session is in use. */
const MAX_OPEN_SESSIONS = 4;

interface Session {
  readonly worker: Worker;
  readonly trainingJobId: string;
  readonly ready: Promise<void>;
  activeCallCount: number;
  lastUsed: number;
}

export class SessionPool {
  readonly #sessions = new Map<string, Session>();
  #useCount = 0;

  constructor(
    private readonly store: Store,
    private readonly paths: DataDirectory,
  ) {}

  #openSession(projectId: string): Session {
    const { store, paths } = this;
    const { jobId, result: model } = store.getTrainingResult(
      store.getProject(projectId, 'hazard').id,
      schemas.model,
    );
    const additions = store
      .listResults(projectId, 'add', schemas.addition)
      .map(({ result }) => result);
    const unregisterSession = (): void =>
      void (this.#sessions.get(projectId) === session && this.#sessions.delete(projectId));
    const worker = new Worker(unregisterSession);
    const ready = worker.runTask('hazard', 'restoreSession', {
      directory: paths.getJobPath(projectId, jobId),
      date: model.choices.date,
      tables: [model.choices, ...additions].map(({ table, conflicts, editedRows, newRows }) => ({
        input: paths.getInputFile(store.getUpload(projectId, table)),
        conflictOptions: { conflicts, editedRows, newRows },
      })),
      reviews: store.reviews.listReviews(jobId),
      categoryChanges: store.hazard.listCategoryChanges(jobId),
      cachesEmbeddings: model.choices.sentences,
    });
    ready.catch(() => {
      unregisterSession();
      return worker.stop();
    });
    const session = { worker, trainingJobId: jobId, ready, activeCallCount: 0, lastUsed: 0 };
    const [leastRecentlyUsed] = [...this.#sessions]
      .filter(([, { activeCallCount }]) => activeCallCount === 0)
      .sort((a, b) => a[1].lastUsed - b[1].lastUsed);
    if (this.#sessions.size >= MAX_OPEN_SESSIONS && leastRecentlyUsed)
      void this.closeSession(leastRecentlyUsed[0]);
    this.#sessions.set(projectId, session);
    return session;
  }

  async useSession<Result>(
    projectId: string,
    callback: (worker: Worker, trainingJobId: string) => Promise<Result>,
  ): Promise<Result> {
    const session = this.#sessions.get(projectId) ?? this.#openSession(projectId);
    session.activeCallCount++;
    session.lastUsed = ++this.#useCount;
    try {
      await session.ready;
      return await callback(session.worker, session.trainingJobId);
    } finally {
      session.activeCallCount--;
    }
  }

  /** Call whenever the session's state may differ from the database. */
  async closeSession(projectId: string): Promise<void> {
    const session = this.#sessions.get(projectId);
    this.#sessions.delete(projectId);
    await session?.worker.stop();
  }

  async closeAll(): Promise<void> {
    await Promise.all([...this.#sessions.keys()].map((projectId) => this.closeSession(projectId)));
  }
}
