// Progress reports and cancellation for long calls.
import { setImmediate } from 'node:timers/promises';
import { createTextMessage } from './messages/catalog.js';
import type { Message } from './messages/message.js';

/** What `onProgress` receives. */
export interface Progress {
  /** The current stage in English, such as "evolving". */
  readonly stage: string;
  /** The same stage, with its code and parameters. */
  readonly stageDetail: Message;
  /** The units of work that are finished in this stage. */
  readonly done: number;
  /** The units of work in this stage. It is absent while unknown. */
  readonly total?: number;
  /** Set once, when `done` comes from a checkpoint. */
  readonly resumed?: boolean;
}

/** What a long call reports. */
export interface ProgressUpdate extends Omit<Progress, 'stage' | 'stageDetail'> {
  /** A message from a package's catalog. Plain text is not translated. */
  readonly stage: Message | string;
}

/** The options that every long call takes. */
export interface RunControls {
  /** Aborts the call, which then rejects with the signal's reason. */
  readonly signal?: AbortSignal;
  /** Receives the current stage and how much of it is done. */
  readonly onProgress?: (progress: Progress) => void;
}

/**
 * Creates the argument of `onProgress`.
 *
 * @param update - The stage, and the finished and total units of work.
 * @returns The same, with the stage as text and as data.
 * @example
 * onProgress?.(createProgress({ stage: messages.reading(), done: 10 }));
 */
export function createProgress(update: ProgressUpdate): Progress {
  const { stage } = update;
  const stageDetail = typeof stage === 'string' ? createTextMessage(stage) : stage;
  return { ...update, stage: stageDetail.text, stageDetail };
}

/**
 * Reports progress, and yields to the event loop.
 *
 * @param controls - The call's `signal` and `onProgress`.
 * @param update - The stage, and the finished and total units of work.
 * @throws The reason of `controls.signal`, once it is aborted.
 * @example
 * await reportProgress(options, { stage: messages.training(), done: epoch, total: epochCount });
 */
export async function reportProgress(controls: RunControls, update: ProgressUpdate): Promise<void> {
  controls.onProgress?.(createProgress(update));
  await setImmediate();
  controls.signal?.throwIfAborted();
}
