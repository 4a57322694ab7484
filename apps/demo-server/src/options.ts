// The server's options and limits.
import { functionOption, withMessage } from '@fewlabel/core';
import * as z from 'zod';
import { messages } from './messages.js';

export const LIMITS = {
  jsonBytes: 4 * 2 ** 20,
  nameCharacters: 255,
  queuedJobs: 100,
  /** Pending calls for each worker process. */
  pendingCalls: 2000,
  predictedReports: 1000,
  batchedReviews: 1000,
  categories: 2000,
  checklistSteps: 500,
  scheduleRows: 10_000,
  zones: 200,
  zonePoints: 100,
  noteCharacters: 2000,
  poseSeconds: 120,
};

export const serverOptions = z.strictObject({
  /** The directory of the database, uploads and models. Default: `fewlabel-data`. */
  data: z.string().min(1).default('fewlabel-data'),
  /** The address to listen on. Default: `127.0.0.1`. */
  host: z.string().min(1).default('127.0.0.1'),
  /** The port to listen on; 0 selects a free one. Default: 4680. */
  port: z.int().min(0).max(65_535).default(4680),
  /** The access token. Required on an address other than loopback, and behind a proxy. */
  token: z
    .string()
    .refine((token) => /^[\w.~-]{16,}$/.test(token), withMessage(messages.tokenFormat()))
    .optional(),
  /** The maximum number of concurrent jobs. Default: 2. */
  jobs: z.int().min(1).max(64).default(2),
  /** The maximum size of an upload, in megabytes. Default: 8000. */
  maxUpload: z.number().positive().default(8000),
  /** The encoder for relations, as a Hugging Face name or a directory. Default: by language and size. */
  encoder: z.string().min(1).optional(),
  /** The learning rate for relations. Default: derived from the encoder's width. */
  learningRate: z.number().positive().optional(),
  /** The sentence encoder for hazard narratives. Default: `sentence-transformers/all-MiniLM-L6-v2`. */
  sentenceEncoder: z.string().min(1).default('sentence-transformers/all-MiniLM-L6-v2'),
  /** The static encoder for hazard narratives, as a Hugging Face name or a directory. Default: by language. */
  staticEncoder: z.string().min(1).optional(),
  /** A table with the columns `camera` and `url`: the RTSP cameras that a video project may watch. Default: none. */
  cameras: z.string().min(1).optional(),
  /** The password of the cameras whose `url` has a user name and no password. Default: none. */
  cameraPassword: z.string().optional(),
  /** A recorder's growing directory that a video project may watch. Default: none. */
  recorderDirectory: z.string().min(1).optional(),
  /** Without a schedule, the time without a person that ends a live round. Default: 60, or 300 through several cameras. */
  idleSeconds: z.number().min(1).max(3600).optional(),
  /** How many days of live footage and rounds are retained. Default: 7. */
  retentionDays: z.number().positive().optional(),
  /** The maximum size of the retained live footage, in gigabytes. Default: 10. */
  maxGigabytes: z.number().positive().optional(),
  /** Called with each error that the request's input did not cause. */
  onError: functionOption<(error: unknown) => void>().optional(),
});

/** The options of {@link startServer}. */
export type ServerOptions = z.input<typeof serverOptions>;
export type Settings = z.output<typeof serverOptions>;
