// The server's handle on a worker process, which is forked for its first task.
import { fork, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import type { RunControls } from '@fewlabel/core';
import { createBirpc, type BirpcReturn } from 'birpc';
import { createHttpError, HttpError } from '../http/http-error.js';
import { messages } from '../messages.js';
import { LIMITS } from '../options.js';
import type { ModuleName, ServerFunctions, Task, Tasks, WorkerFunctions } from './protocol.js';

type TaskInput<Function> = Function extends Task<infer Input> ? Input : never;
type TaskResult<Function> = Function extends Task<never, infer Result> ? Awaited<Result> : never;
type Remote = BirpcReturn<WorkerFunctions, ServerFunctions>;

/** A process that has not exited this long after `stop` is killed. */
const SHUTDOWN_TIMEOUT_MS = 3000;

export class Worker implements AsyncDisposable {
  #process?: { readonly child: ChildProcess; readonly remote: Remote };
  readonly #controlsByCall = new Map<number, RunControls>();
  #lastCallId = 0;
  #pendingCallCount = 0;

  constructor(private readonly onExit?: () => void) {}

  #startProcess(): Remote {
    const child = fork(new URL('main.js', import.meta.url), {
      execArgv: [],
      stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
    });
    const remote = createBirpc<WorkerFunctions, ServerFunctions>(
      {
        reportProgress: (callId, progress) =>
          this.#controlsByCall.get(callId)?.onProgress?.(progress),
      },
      {
        // A send error means that the process has exited, and `handleExit` rejects the call.
        post: (message) => child.send(message, () => undefined),
        on: (listener) => child.on('message', listener),
        timeout: -1,
      },
    );
    const handleExit = (): void => {
      remote.$close(createHttpError('WORKER_STOPPED', messages.workerExited()));
      if (this.#process?.child !== child) return;
      this.#process = undefined;
      this.onExit?.();
    };
    child.on('exit', handleExit).on('error', handleExit);
    this.#process = { child, remote };
    return remote;
  }

  async runTask<Name extends ModuleName, Key extends keyof Tasks<Name> & string>(
    module: Name,
    task: Key,
    input: TaskInput<Tasks<Name>[Key]>,
    controls?: RunControls,
  ): Promise<TaskResult<Tasks<Name>[Key]>> {
    controls?.signal?.throwIfAborted();
    if (this.#pendingCallCount >= LIMITS.pendingCalls)
      throw createHttpError('BUSY', messages.tooManyRequests({ maxCount: LIMITS.pendingCalls }));
    const remote = this.#process?.remote ?? this.#startProcess();
    const callId = controls ? ++this.#lastCallId : 0;
    const abortTask = (): void => void remote.abortTask.asEvent(callId).catch(() => undefined);
    if (controls) this.#controlsByCall.set(callId, controls);
    controls?.signal?.addEventListener('abort', abortTask);
    this.#pendingCallCount++;
    try {
      const reply = await remote.runTask(module, task, input, callId);
      if ('error' in reply) throw new HttpError(reply.error);
      return reply.result as TaskResult<Tasks<Name>[Key]>;
    } finally {
      this.#pendingCallCount--;
      this.#controlsByCall.delete(callId);
      controls?.signal?.removeEventListener('abort', abortTask);
    }
  }

  /** Ends the process. Pending tasks reject with WORKER_STOPPED. */
  async stop(): Promise<void> {
    if (!this.#process) return;
    const { child } = this.#process;
    const timer = setTimeout(() => child.kill('SIGKILL'), SHUTDOWN_TIMEOUT_MS);
    if (child.connected) child.disconnect();
    await once(child, 'exit').finally(() => clearTimeout(timer));
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.stop();
  }
}
