// The options of training, loading and predicting.
import { controlOptions, seedOption, withMessage } from '@fewlabel/core';
import { engineOptions } from '@fewlabel/nn-runtime';
import * as z from 'zod';
import type { JobRunner } from './jobs/job.js';
import { messages } from './messages.js';

export const RECIPE_NAMES = ['default', 'paper'] as const;
export type RecipeName = (typeof RECIPE_NAMES)[number];

export const runtimeSchema = z.strictObject({
  /** `onnx` (the default) or `tensorflow`. Features are always computed by ONNX Runtime. */
  engine: engineOptions.engine,
  /** The ONNX Runtime execution provider. Default: `cpu`. */
  device: engineOptions.device,
  /** The thread count of ONNX Runtime, and of ffmpeg's decoder and filters. Default: one per core. */
  threads: engineOptions.threads,
});

export const loadSchema = runtimeSchema.extend({
  /** A directory of feature networks. Default: the one that the model was trained with, or BlazePose. */
  backbone: z.string().optional(),
  /** The feature cache directory. Default: the runner's, or `video` in fewlabel's cache. */
  cache: z.string().optional(),
  /** If false, a long video is decoded in one pass instead of in chunks, with the same result. Default: true. */
  split: z.boolean().optional(),
  /** Computes features and detections elsewhere, as `VideoQueue` does. Default: this process. */
  runner: z
    .custom<JobRunner>(
      (value) => Object(value).run instanceof Function,
      withMessage(messages.expectedRunner()),
    )
    .optional(),
});

export const trainSchema = loadSchema.extend({
  /** `default`, or `paper` for the published method. Default: that of `from`, or `default`. */
  recipe: z.enum(RECIPE_NAMES).optional(),
  /** A model directory. Training starts from its weights, with its recipe and features. */
  from: z.string().optional(),
  /** A checkpoint directory. The same call resumes from it, until `removeCheckpoints` clears it. */
  checkpoints: z.string().min(1).optional(),
  /** The number of passes over the examples. Default: it depends on their number. */
  epochs: z.int().min(1).optional(),
  /** Whether to train the conditional VAE. Default: true for `paper` only. */
  cvae: z.boolean().optional(),
  /** For .npy features, the time between rows in seconds. Default: 0.64. */
  snippetSeconds: z.number().min(0.01).max(3600).optional(),
  /** For .npy features, 2 if a row is RGB followed by flow. Default: 2 for 2,048 columns, else 1. */
  streams: z.literal([1, 2]).optional(),
  /** The same seed gives the same model. Default: 0. */
  seed: seedOption,
  ...controlOptions,
});

export const saveSchema = z.strictObject({
  /** Also replaces a model that is protected, such as one saved by version 0.1. Default: false. */
  overwrite: z.boolean().optional(),
});

/** The options of `JobWorker.start`. */
export type RuntimeOptions = z.input<typeof runtimeSchema>;
/** The options of `ActionModel.load`. */
export type LoadOptions = z.input<typeof loadSchema>;
/** The options of `ActionModel.train`. */
export type TrainOptions = z.input<typeof trainSchema>;
/** The options of `model.save` and `ActionModel.checkDestination`. */
export type SaveOptions = z.input<typeof saveSchema>;
export type TrainSettings = z.output<typeof trainSchema>;
