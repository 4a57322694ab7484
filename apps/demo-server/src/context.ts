// The services that route handlers use.
import type {
  FastifyBaseLogger,
  FastifyInstance,
  RawReplyDefaultExpression,
  RawRequestDefaultExpression,
  RawServerDefault,
} from 'fastify';
import type { ZodTypeProvider } from 'fastify-type-provider-zod';
import type { SessionPool } from './hazard/session-pool.js';
import type { Settings } from './options.js';
import type { DataDirectory } from './storage/data-directory.js';
import type { Store } from './storage/store.js';
import type { LiveWatcher } from './video/watcher.js';
import type { JobQueue } from './workers/job-queue.js';
import type { Worker } from './workers/worker.js';

export type App = FastifyInstance<
  RawServerDefault,
  RawRequestDefaultExpression,
  RawReplyDefaultExpression,
  FastifyBaseLogger,
  ZodTypeProvider
>;

export interface Context {
  readonly settings: Settings;
  readonly store: Store;
  readonly paths: DataDirectory;
  readonly jobs: JobQueue;
  readonly sessions: SessionPool;
  /** Runs short file tasks, such as previews and exports, outside the server's event loop. */
  readonly fileWorker: Worker;
  /** Reads the poses for the player. It is separate, since a pose that is not cached takes long. */
  readonly poseWorker: Worker;
  readonly watcher: LiveWatcher;
}
