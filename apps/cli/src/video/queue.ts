// The worker command, and the queue connection of the commands that submit jobs. BullMQ loads only here.
import { FewlabelError, type Message } from '@fewlabel/core';
import type { JobRunner } from '@fewlabel/cvae-loc';
import type { WorkerOptions } from '@fewlabel/video-queue';
import {
  clearProgress,
  createRunControls,
  printWarning,
  sanitizeText,
  writeOutput,
} from '../terminal.js';
import type { JsonResults } from './json-results.js';
import { messages } from './messages.js';
import { describeJob } from './summaries.js';

export interface QueueFlags {
  readonly queue?: string;
  readonly shared?: string;
  readonly wait?: number;
}

const connectionOptions = {
  /** Unlike a command line, the environment is not visible to other users. */
  password: process.env.FEWLABEL_REDIS_PASSWORD || undefined,
  onNotice(_text: string, notice: Message): void {
    clearProgress();
    printWarning(notice);
  },
};

/** Calls `callback` with the remaining flags and, if `queue` is set, with its connection as `runner`. */
export async function withQueue<Flags extends QueueFlags, Result>(
  { queue, shared, wait, ...flags }: Flags,
  callback: (options: Omit<Flags, keyof QueueFlags> & { runner?: JobRunner }) => Promise<Result>,
): Promise<Result> {
  if (queue === undefined && (shared ?? wait) !== undefined) {
    const option = shared === undefined ? 'wait' : 'shared';
    throw new FewlabelError('INVALID_OPTION', messages.queueRequired({ option }));
  }
  if (queue === undefined) return callback(flags);
  const { VideoQueue } = await import('@fewlabel/video-queue');
  await using runner = await VideoQueue.connect(queue, {
    ...connectionOptions,
    shared,
    waitSeconds: wait,
  });
  return await callback({ ...flags, runner });
}

export async function serveQueue({
  queue,
  json,
  ...options
}: WorkerOptions & { queue: string; json?: boolean }): Promise<void> {
  const { signal } = createRunControls();
  const printEvent = (event: JsonResults['worker'], text: string): void =>
    void writeOutput(`${json ? JSON.stringify(event) : sanitizeText(text)}\n`);
  const { runWorker } = await import('@fewlabel/video-queue');
  await runWorker(queue, {
    ...options,
    ...connectionOptions,
    signal,
    onReady: ({ redis, shared }) =>
      printEvent({ state: 'ready', redis, shared }, `Taking jobs from ${redis} for ${shared}.`),
    onJob(report) {
      if (json || report.state !== 'started') printEvent(report, describeJob(report));
    },
  });
  signal?.throwIfAborted();
}
