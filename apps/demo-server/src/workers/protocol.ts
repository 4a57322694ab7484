// The remote procedure calls between the server and its worker processes.
import type { Progress, RunControls } from '@fewlabel/core';
import type { ErrorRecord } from '../http/http-error.js';

/** Each export of these modules is a task: a function of a JSON input and the run controls. */
export const TASK_MODULES = {
  hazard: () => import('../hazard/tasks.js'),
  relations: () => import('../relations/tasks.js'),
  labels: () => import('../relations/label-tasks.js'),
  graph: () => import('../relations/graph-tasks.js'),
  video: () => import('../video/tasks/result-tasks.js'),
  videoModel: () => import('../video/tasks/model-tasks.js'),
  videoLive: () => import('../video/tasks/live-tasks.js'),
  examples: () => import('../examples/tasks.js'),
};

export type ModuleName = keyof typeof TASK_MODULES;
export type Tasks<Name extends ModuleName> = Awaited<ReturnType<(typeof TASK_MODULES)[Name]>>;
export type Task<Input = never, Result = unknown> = (input: Input, controls: RunControls) => Result;
export type TaskReply = { readonly result: unknown } | { readonly error: ErrorRecord };

export interface WorkerFunctions {
  /** `callId` identifies the call in `abortTask` and `reportProgress`. It is 0 for a call without controls. */
  runTask(module: ModuleName, task: string, input: unknown, callId: number): Promise<TaskReply>;
  abortTask(callId: number): void;
}

export interface ServerFunctions {
  reportProgress(callId: number, progress: Progress): void;
}
