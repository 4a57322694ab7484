// The options of submitters and workers.
import { controlOptions, functionOption, type Message } from '@fewlabel/core';
import type { Job } from '@fewlabel/cvae-loc';
import * as z from 'zod';

/** What `onJob` receives when a job starts or ends. */
export interface JobReport {
  /** The event. A failed job is retried up to three times. */
  readonly state: 'started' | 'done' | 'failed';
  /** `plan`, `extract` or `detect`. */
  readonly kind: Job['task']['kind'];
  /** The video's path, relative to the shared directory. */
  readonly video: string;
  /** For `extract`, the index of the chunk's first snippet. */
  readonly first?: number;
  /** The time since the job started. */
  readonly seconds: number;
  /** Why the job failed, in English. */
  readonly reason?: string;
  /** The same reason, with its code and parameters. */
  readonly reasonDetail?: Message;
}

export type NoticeListener = (text: string, detail: Message) => void;

const secondsSchema = z.number().min(1).max(1_000_000);

const commonSchema = z.strictObject({
  /** This machine's path of the shared directory. Default: the current directory. */
  shared: z.string().default('.'),
  /** The Redis password, for a URL without one. */
  password: z.string().optional(),
  /** Called when Redis or the workers become unavailable or recover, with the notice as text and as data. */
  onNotice: functionOption<NoticeListener>().optional(),
});

export const queueSchema = commonSchema.extend({
  /** The timeout for Redis being unresponsive, or for no worker being connected. Default: 60. */
  waitSeconds: secondsSchema.default(60),
});

export const workerSchema = commonSchema.extend({
  /** How long an unresponsive worker keeps its job before another takes it. Default: 30. */
  lockSeconds: secondsSchema.default(30),
  /** `onnx` (the default) or `tensorflow`. */
  engine: z.string().optional(),
  /** The ONNX Runtime execution provider. Default: `cpu`. */
  device: z.string().optional(),
  /** The thread count of ONNX Runtime, and of ffmpeg's decoder and filters. Default: one per core. */
  threads: z.number().optional(),
  /** Returns the current job to the queue, and ends the call. */
  signal: controlOptions.signal,
  /** Called once connected, with the Redis host and port and the shared directory's absolute path. */
  onReady: functionOption<(connection: { redis: string; shared: string }) => void>().optional(),
  /** Called when each job starts and ends. */
  onJob: functionOption<(report: JobReport) => void>().optional(),
});

/** The options of `VideoQueue.connect`. */
export type QueueOptions = z.input<typeof queueSchema>;
/** The options of `runWorker`. */
export type WorkerOptions = z.input<typeof workerSchema>;
export type QueueSettings = z.output<typeof queueSchema>;
