// The entry point of a worker process, which runs the tasks that the server requests.
import { enableCompileCache } from 'node:module';
import type { RunControls } from '@fewlabel/core';
import { createBirpc } from 'birpc';
import { toErrorRecord } from '../http/http-error.js';
import {
  TASK_MODULES,
  type ModuleName,
  type ServerFunctions,
  type Task,
  type WorkerFunctions,
} from './protocol.js';

const PROGRESS_INTERVAL_MS = 100;
const controllers = new Map<number, AbortController>();
const loadedModules: Partial<Record<ModuleName, object>> = {};

// Each job starts a process, which compiles the same task modules.
enableCompileCache();
// Whatever a task or its ffmpeg writes is private to the server's user.
process.umask(0o077);

function createControls(callId: number): RunControls {
  const controller = new AbortController();
  controllers.set(callId, controller);
  let [lastTime, lastStage] = [0, ''];
  return {
    signal: controller.signal,
    onProgress(progress) {
      const stage = progress.stageDetail.code;
      if (stage === lastStage && Date.now() - lastTime < PROGRESS_INTERVAL_MS) return;
      [lastTime, lastStage] = [Date.now(), stage];
      void server.reportProgress.asEvent(callId, progress);
    },
  };
}

const server = createBirpc<ServerFunctions, WorkerFunctions>(
  {
    async runTask(module, task, input, callId) {
      const controls = callId ? createControls(callId) : {};
      try {
        const tasks = (loadedModules[module] ??= await TASK_MODULES[module]()) as Record<
          string,
          Task<unknown>
        >;
        return { result: await tasks[task](input, controls) };
      } catch (error) {
        return { error: toErrorRecord(error) };
      } finally {
        controllers.delete(callId);
      }
    },
    abortTask: (callId) => controllers.get(callId)?.abort(),
  },
  {
    post: (message) => process.send?.(message, () => undefined),
    on: (listener) => process.on('message', listener),
  },
);

// Ctrl-C signals the process group, but the server decides when its workers exit.
process.on('SIGINT', () => undefined);
process.on('disconnect', () => {
  // Aborting kills any ffmpeg process that a task has started.
  for (const controller of controllers.values()) controller.abort();
  process.exit();
});
