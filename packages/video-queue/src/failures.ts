// A job's failure as data. BullMQ stores only a string, so it travels from the worker as JSON.
import { hostname } from 'node:os';
import {
  createTextMessage,
  FewlabelError,
  messageSchema,
  serializeError,
  type Message,
} from '@fewlabel/core';
import { describeRecordingError } from '@fewlabel/cvae-loc';
import * as z from 'zod';
import { messages } from './messages.js';

/** A job fails after its lock has expired more often than this. */
export const MAX_STALL_COUNT = 3;

const failureSchema = z.object({
  /** A recording's failure is listed with that file, and a worker's ends the run. */
  source: z.enum(['recording', 'worker']),
  detail: messageSchema,
});

export interface JobFailure {
  readonly source: 'recording' | 'worker';
  readonly detail: Message;
}

/** An error that has neither a fewlabel nor a system code is a crash, and is attributed to the recording. */
export function createFailure(error: unknown, video?: string): JobFailure {
  const failure = video === undefined ? undefined : describeRecordingError(video, error);
  if (failure) return { source: 'recording', detail: failure };
  const { detail } = serializeError(error);
  return (error as { code?: string } | undefined)?.code
    ? { source: 'worker', detail: messages.workerFailed({ host: hostname(), cause: detail }) }
    : { source: 'recording', detail };
}

/** Decodes the failure of a BullMQ job. BullMQ itself fails a job that stalled too often. */
export function readFailure(job: { failedReason: string; stalledCounter: number }): JobFailure {
  try {
    return failureSchema.parse(JSON.parse(job.failedReason));
  } catch {
    const count = job.stalledCounter;
    const detail =
      count > MAX_STALL_COUNT
        ? messages.jobStalled({ count })
        : createTextMessage(job.failedReason);
    return { source: 'recording', detail };
  }
}

/** Creates the error that the submitter throws. `video` is its own path of the recording. */
export function createJobError({ source, detail }: JobFailure, video: string): FewlabelError {
  return source === 'worker'
    ? new FewlabelError('UNAVAILABLE', detail)
    : new FewlabelError('UNREADABLE_FILE', detail, { file: video });
}
