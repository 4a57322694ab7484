// The reviews that a model has learned, and the schema of their stored form. No text is stored.
import { tensorSchemas } from '@fewlabel/core';
import type { ConfidenceInterval } from '@fewlabel/metrics';
import { valuesSchema } from '@fewlabel/nn-runtime';
import * as z from 'zod';
import type { Head, HeadSample } from './head-update.js';

/** A score estimated from reviewed rows, as fractions, without "no relation". */
export interface ReviewScore {
  /** The number of reviewed entity pairs that it is computed from. */
  readonly rows: number;
  /** The micro-F1, with each row weighted by its `samplingWeight`. */
  readonly microF1: number;
  /** The 95% confidence interval of `microF1`. */
  readonly interval: ConfidenceInterval;
  /** The micro-F1 on the same rows without the reviews or, from `scoreVerdicts`, without denoising. */
  readonly before: number;
}

/** One reviewed entity pair in one sentence. */
export interface Review extends HeadSample {
  /** A hash of the sentence and the two mentions. */
  readonly mentionHash: string;
  /** A hash of the sentence. Its rows share a cross-validation fold. */
  readonly sentenceHash: string;
  /** From `hashRows`, so that evaluation can exclude the row. */
  readonly rowHash: string;
  readonly samplingWeight: number;
  /** Whether the row was not among the training examples. Only such rows are scored. */
  readonly isUnseen: boolean;
}

export interface ReviewState {
  /** The head before any review. Every update starts from it, so the order of the reviews has no effect. */
  readonly trainedHead: Head;
  readonly rows: readonly Review[];
  readonly score?: ReviewScore;
  /** The rows are gold rows of the training call, so training again loses nothing. */
  readonly isFromTraining?: boolean;
}

/** These keys are on disk. */
export const reviewStateSchema: z.ZodType<ReviewState> = z.object({
  trainedHead: z.object({ 'head.weight': valuesSchema, 'head.bias': valuesSchema }),
  rows: z.array(
    z.object({
      mentionHash: z.hex(),
      sentenceHash: z.hex(),
      rowHash: z.hex(),
      samplingWeight: z.number().positive(),
      isUnseen: z.boolean(),
      labels: z.array(z.int().min(0)).min(1),
      features: tensorSchemas.float32,
    }),
  ),
  isFromTraining: z.boolean().optional(),
  score: z
    .object({
      rows: z.int().min(0),
      microF1: z.number(),
      interval: z.object({ lower: z.number(), upper: z.number() }),
      before: z.number(),
    })
    .optional(),
});
