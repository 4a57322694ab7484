// The options of `Trainer.fit`.
import { controlOptions, functionOption, messageSchema, seedOption } from '@fewlabel/core';
import * as z from 'zod';
import { messages } from '../messages.js';

export const fitSchema = z.strictObject({
  /** The maximum number of passes over the items. */
  epochs: z.int().min(1),
  /** The peak learning rate. */
  learningRate: z.number().positive(),
  /** Items per batch. Default: 32. */
  batchSize: z.int().min(1).default(32),
  /** Batches per optimizer step. Default: 1. */
  accumulation: z.int().min(1).default(1),
  /** The fraction of the steps over which the learning rate rises. Default: 0.1. */
  warmUp: z.number().min(0).max(1).default(0.1),
  /** Decoupled weight decay, applied to matrices only. Default: 0.01. */
  weightDecay: z.number().min(0).default(0.01),
  /** The maximum global gradient norm. Default: 1. */
  clipNorm: z.number().positive().default(1),
  /** Adam's bias correction. Without it, the optimizer is BertAdam. Default: true. */
  biasCorrection: z.boolean().default(true),
  /** Scores the current weights, higher being better. Enables early stopping. */
  validate: functionOption<() => Promise<number>>().optional(),
  /** How far below the best score an epoch may be and still count as no worse. Default: 0. */
  tolerance: z.number().min(0).default(0),
  /** Consecutive worse epochs after which training stops. Default: 3. */
  patience: z.int().min(1).default(3),
  /** The directory and fingerprint of the checkpoint to save and resume. Default: none. */
  checkpoint: z.strictObject({ folder: z.string(), fingerprint: z.string() }).optional(),
  /** The stage that progress reports name. Default: "training". */
  stage: messageSchema.default(() => messages.training()),
  /** Determines the item order and the dropout masks. Default: 0. */
  seed: seedOption,
  ...controlOptions,
});

/** Options of `Trainer.fit`. */
export type FitOptions = z.input<typeof fitSchema>;
export type FitSettings = z.output<typeof fitSchema>;
