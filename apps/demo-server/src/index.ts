// Starts and stops the demo server.
import { existsSync } from 'node:fs';
import { isIPv6, type AddressInfo } from 'node:net';
import { resolve } from 'node:path';
import { FewlabelError, getCacheDirectory, hasErrorCode, parseOptions } from '@fewlabel/core';
import { buildApp } from './app.js';
import type { Context } from './context.js';
import { SessionPool } from './hazard/session-pool.js';
import { isLoopback } from './http/access.js';
import { messages } from './messages.js';
import { serverOptions, type ServerOptions, type Settings } from './options.js';
import { createDataDirectory, DataDirectory } from './storage/data-directory.js';
import { Store } from './storage/store.js';
import { LiveWatcher, readLiveSources } from './video/watcher.js';
import { JobQueue } from './workers/job-queue.js';
import { Worker } from './workers/worker.js';

export type { ServerOptions };

/** A running server. */
export interface Server {
  /** The address of the pages, such as `http://127.0.0.1:4680`. */
  readonly url: string;
  /** The absolute path of the data directory. */
  readonly data: string;
  /** Stops the server. Jobs that are still running get the status `interrupted`. */
  close(): Promise<void>;
}

async function createContext(settings: Settings): Promise<Context> {
  const root = resolve(settings.data);
  const liveSources = await readLiveSources(settings);
  await createDataDirectory(root);
  const store = new Store(root);
  const encoderDirectories = [
    settings.encoder,
    settings.sentenceEncoder,
    settings.staticEncoder,
  ].flatMap((name) => (name && existsSync(name) ? resolve(name) : []));
  const paths = new DataDirectory(root, (id) => store.findUpload(id)?.name, [
    ...encoderDirectories,
    ...(liveSources?.directory ? [liveSources.directory] : []),
    getCacheDirectory(),
  ]);
  const jobs = new JobQueue(store, paths, settings);
  for (const { id } of store.listProjects()) {
    await paths.removeTempFiles(id);
    await jobs.removeStaleDirectories(id);
  }
  const sessions = new SessionPool(store, paths);
  const watcher = new LiveWatcher(store, paths, liveSources);
  return {
    settings,
    store,
    paths,
    jobs,
    sessions,
    watcher,
    fileWorker: new Worker(),
    poseWorker: new Worker(),
  };
}

/**
 * Starts the server, which serves the pages and the JSON API.
 *
 * @param options - The data directory, address, token and limits.
 * @returns The running server, once it accepts requests.
 * @throws `INVALID_OPTION` if an option is invalid, `host` is not loopback and `token` is missing,
 * or the address is unavailable. `UNREADABLE_FILE` if another server uses the data directory, or
 * its database is corrupt or from a newer version. The errors of `readCameras` for `cameras`.
 * @example
 * const { url, close } = await startServer({ data: 'fewlabel-data', port: 0 });
 */
export async function startServer(options?: ServerOptions): Promise<Server> {
  const settings = parseOptions(serverOptions, options);
  const { host, port, token } = settings;
  if (!isLoopback(host) && token === undefined)
    throw new FewlabelError('INVALID_OPTION', messages.tokenRequiredForHost({ host }));
  const context = await createContext(settings);
  const app = await buildApp(context);
  const close = async (): Promise<void> => {
    await app.close();
    await Promise.all([
      context.jobs.close(),
      context.sessions.closeAll(),
      context.fileWorker.stop(),
      context.poseWorker.stop(),
      context.watcher.close(),
    ]);
    context.store.close();
  };
  try {
    await app.listen({ host, port });
  } catch (cause) {
    await close();
    const code = ['EADDRINUSE', 'EACCES', 'EADDRNOTAVAIL', 'ENOTFOUND'].find((candidate) =>
      hasErrorCode(cause, candidate),
    );
    if (code === undefined) throw cause;
    throw new FewlabelError('INVALID_OPTION', messages.listenFailed({ host, port, code }), {
      cause,
    });
  }
  void context.watcher.synchronize();
  const url = `http://${isIPv6(host) ? `[${host}]` : host}:${(app.server.address() as AddressInfo).port}`;
  return { url, data: context.paths.root, close };
}
