// What a relation model holds, and the schema of its stored form.
import {
  createTextMessage,
  createWarningFields,
  messageSchema,
  tensorSchemas,
} from '@fewlabel/core';
import { epochReportSchema, namedValuesSchema } from '@fewlabel/nn-runtime';
import type { Encoder } from '@fewlabel/text-encoder';
import * as z from 'zod';
import type { LabelPair } from './classifier/label-sets.js';
import type { Representation } from './classifier/pair-encoder.js';
import { HASH_BYTES } from './evaluation/row-hashes.js';
import { tripleScoresSchema } from './evaluation/triple-scores.js';
import { extractorSchema, type ExtractorState } from './extraction/extractor-state.js';
import { reviewStateSchema, type ReviewState } from './review/review-state.js';
import type { TrainingReport } from './training/report.js';

export interface ModelState extends Encoder {
  readonly relations: readonly string[];
  /** The labels that were declared as "no relation" in training. */
  readonly negativeLabels: readonly string[];
  /** From `hashRows`. Absent from a model saved by version 0.1. */
  readonly trainedRowHashes?: Uint8Array;
  /** The relations that one entity pair had together in a training sentence. */
  readonly compatibleLabels?: readonly LabelPair[];
  readonly reviews?: ReviewState;
  readonly representation: Representation;
  readonly maxTokens: number;
  /** The id of the first token for characters outside the vocabulary, if the training text had any. */
  readonly fallbackStart?: number;
  /** The bytes of a tokenizer.json. */
  readonly tokenizer: Uint8Array;
  readonly training: TrainingReport;
  readonly extractor?: ExtractorState;
}

const count = z.int().min(0);
const score = z.number();

const evaluationSchema = z.object({
  rows: count,
  accuracy: score,
  microF1: score,
  macroF1: score,
  labels: z.array(
    z.object({ label: z.string(), support: count, precision: score, recall: score, f1: score }),
  ),
  confusion: z.array(z.object({ truth: z.string(), predicted: z.string(), rows: count })),
  precision: score,
  recall: score,
  interval: z.object({ lower: score, upper: score }).optional(),
  officialF1: score.optional(),
});

const stageSchema = z
  .object({
    stage: z.string(),
    stageDetail: messageSchema.optional(),
    rows: count,
    epochs: z.array(epochReportSchema),
  })
  .transform((report) => ({
    ...report,
    stageDetail: report.stageDetail ?? createTextMessage(report.stage),
  }));

const trainingSchema = z
  .object({
    recipe: z.string(),
    encoder: z.string(),
    encoderLayers: count.optional(),
    tunedLayers: count.optional(),
    goldRows: count,
    distantRows: count,
    validationRows: count.optional(),
    denoising: z.object({ kept: count, relabelled: count, dropped: count }).optional(),
    stages: z.array(stageSchema),
    heldOut: evaluationSchema.optional(),
    extraction: z
      .object({
        sentences: count,
        knownEntities: count,
        epochs: z.array(epochReportSchema),
        minConfidence: score.optional(),
        calibrated: z.boolean().optional(),
        heldOut: tripleScoresSchema.optional(),
      })
      .optional(),
    warnings: z.array(messageSchema),
    warningDetails: z.array(messageSchema).optional(),
  })
  .transform((report) => ({
    ...report,
    ...createWarningFields(report.warningDetails ?? report.warnings),
  }));

/** These keys are on disk. If an in-memory name changes, map it here and in `RelationModel.save`. */
const storedSchema = z.object({
  architecture: z.object({
    layers: z.int().min(1),
    heads: z.int().min(1),
    width: z.int().min(1),
    epsilon: z.number(),
  }),
  weights: namedValuesSchema,
  relations: z.array(z.string()).min(2),
  negativeLabels: z.array(z.string()).default([]),
  trainedRowHashes: tensorSchemas.uint8
    .refine(({ length }) => length % HASH_BYTES === 0)
    .optional(),
  compatibleLabels: z.array(z.tuple([count, count])).optional(),
  reviews: reviewStateSchema.optional(),
  representation: z.enum(['spans', 'markers', 'separate']),
  maxTokens: z.int().min(1),
  fallbackStart: count.optional(),
  tokenizer: tensorSchemas.uint8,
  training: trainingSchema,
  extractor: extractorSchema.optional(),
});

export const MODEL_FORMAT = {
  name: 'relation-model',
  version: 2,
  schema: storedSchema,
  // Version 2 adds the `spans` representation and its extractor, so every version 1 state is valid in it.
  migrations: { 1: (state: unknown): unknown => state },
};
