// The units of work on a recording, as plain data that can be sent to another machine.
import type { RunControls } from '@fewlabel/core';
import { cropSchema } from '@fewlabel/video-io';
import * as z from 'zod';
import { fileSignatureSchema } from '../features/cache/file-signature.js';
import { digestSchema } from '../features/cache/hash.js';
import { chunkSchema } from '../features/chunks/plan.js';

/** The version of the job format. It also changes when a model would give different detections. */
export const JOB_VERSION = 2;

/** Validates a job that was received from another process. */
export const jobSchema = z.strictObject({
  /** The only paths that the job reads or writes. */
  paths: z.strictObject({ video: z.string(), cache: z.string(), backbone: z.string().optional() }),
  /** The size and timestamps of the video when the job was submitted. */
  signature: fileSignatureSchema,
  /** The name of the feature set, which identifies the networks and the code version. */
  features: z.string(),
  /** The work to do. `digest` is the SHA-256 of the video, which a `plan` job returns. */
  task: z.discriminatedUnion('kind', [
    /** Hashes the video, and caches its metadata and chunk boundaries. */
    z.strictObject({ kind: z.literal('plan') }),
    /** Caches the features of one chunk. */
    z.strictObject({ kind: z.literal('extract'), digest: digestSchema, chunk: chunkSchema }),
    /** Caches the detection of the model copy whose digest is `model`. */
    z.strictObject({
      kind: z.literal('detect'),
      digest: digestSchema,
      model: digestSchema,
      crop: cropSchema.optional(),
    }),
  ]),
});

/** One unit of work. It is idempotent, and writes its result to the cache atomically. */
export type Job = z.output<typeof jobSchema>;

/** Runs jobs, in this process or on `JobWorker`s elsewhere. */
export interface JobRunner {
  /** The cache directory to use if the `cache` option is absent. */
  readonly cache: string;
  /** A directory whose group and permissions the cache inherits. Default: the umask applies. */
  readonly sharedDirectory?: string;
  /** Throws if the workers cannot access `path`. */
  checkPath(path: string): Promise<void>;
  /** Returns the video's digest. An error that the video causes has its path as `location.file`. */
  run(job: Job, controls: RunControls): Promise<string>;
}
