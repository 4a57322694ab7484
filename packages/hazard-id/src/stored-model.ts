// The stored form of a model: the schema of format version 2, and the migration from version 1.
import { parseStoredState, tensorSchemas, type ModelFormat } from '@fewlabel/core';
import { sparseMatrixSchema } from '@fewlabel/linalg-core';
import { classifierStateSchema } from '@fewlabel/os-elm';
import * as z from 'zod';
import { textStateSchema } from './classifiers/text-state.js';
import { FORMAT_VERSION, type PipelineState } from './pipeline.js';
import {
  inputColumnsSchema,
  trainingReportSchema,
  type TrainingReport,
} from './training/training-report.js';

export interface ModelState extends PipelineState {
  readonly training: TrainingReport;
}

const { float32, float64, int32 } = tensorSchemas;
const strings = z.array(z.string());
const numbers = z.array(z.number());
const namePairs = z.array(z.tuple([z.string(), z.string()]));
const erasableNames = z.array(z.string().nullable());

const fieldsSchema = z.array(
  z.discriminatedUnion('kind', [
    z.object({
      name: z.string(),
      kind: z.enum(['number', 'date']),
      knots: numbers,
      cycles: numbers,
      whenMissing: numbers,
    }),
    z.object({ name: z.string(), kind: z.literal('category'), levels: erasableNames }),
  ]),
);

const stateSchema: z.ZodType<ModelState> = z.object({
  schema: z.object({
    label: z.string(),
    multiLabel: z.string().optional(),
    id: z.string().optional(),
    probableIds: strings,
    columns: inputColumnsSchema,
    recipe: z.enum(['default', 'paper']),
    parents: namePairs.optional(),
    formerNames: namePairs.optional(),
  }),
  encoder: z.object({
    fields: fieldsSchema,
    textColumns: strings,
    completeColumns: strings,
    vocabulary: z.object({ terms: erasableNames, idf: float32.optional() }),
    buckets: z.int().min(0),
    parseOptions: z
      .object({ decimalMark: z.enum(['.', ',']), dateOrder: z.enum(['dmy', 'mdy']) })
      .partial(),
    fingerprintSource: z.enum(['cells', 'encoding']),
    sentences: z.object({ name: z.string(), probe: float32 }).optional(),
    ngrams: z
      .object({
        bucketCount: z
          .int()
          .min(4)
          .max(2 ** 24),
      })
      .optional(),
  }),
  inputLayer: z
    .object({
      scales: float64,
      means: float64,
      svdComponents: z.object({ rows: z.int(), columns: z.int(), data: float32 }).optional(),
      svdScale: z.number(),
      buckets: z.int().min(0),
    })
    .optional(),
  classifier: classifierStateSchema.optional(),
  textClassifier: textStateSchema.optional(),
  denseWeight: z.number().min(0).max(1).optional(),
  rowIndex: z.object({
    fingerprints: float64,
    dateHashes: int32,
    contextHashes: int32,
    labelSetIndices: int32,
    labelSets: z.array(strings),
    idHashes: z.array(int32),
    ids: strings,
    positions: int32,
    encodings: sparseMatrixSchema,
    columnCounts: int32.optional(),
    referenceColumns: z
      .object({ names: strings, date: z.string().optional(), context: strings })
      .optional(),
  }),
  trainedVersion: z.int(),
  isUpdated: z.boolean(),
  trainingOutcomes: z.object({ confidences: float64, correct: tensorSchemas.uint8 }).optional(),
  training: trainingReportSchema,
});

/** The keys that the migration reads. `stateSchema` then validates the result. */
const version1Schema = z.looseObject({
  encoder: z.looseObject({ fields: fieldsSchema, vocabulary: z.looseObject({}) }),
  inputLayer: z.looseObject({}),
  ledger: z.looseObject({ fingerprints: float64 }),
});

function migrateVersion1(stored: unknown): unknown {
  const {
    encoder,
    inputLayer,
    ledger: rowIndex,
    ...state
  } = parseStoredState(version1Schema, stored);
  const { fields, vocabulary } = encoder;
  const unknownHashes = new Int32Array(rowIndex.fingerprints.length);
  // A field has an input for missing values only if training had any.
  const completeFields = fields.filter((field) =>
    field.kind === 'category'
      ? field.levels.length > 0 && !field.levels.includes('')
      : field.whenMissing.length === field.knots.length - 1 + 2 * field.cycles.length,
  );
  return {
    ...state,
    encoder: {
      ...encoder,
      completeColumns: completeFields.map(({ name }) => name),
      vocabulary: { terms: vocabulary.terms, idf: vocabulary['rarities'] },
      parseOptions: encoder['conventions'],
      fingerprintSource: 'encoding',
    },
    inputLayer: {
      ...inputLayer,
      svdComponents: inputLayer['topics'],
      svdScale: inputLayer['topicScale'],
    },
    rowIndex: {
      ...rowIndex,
      labelSetIndices: rowIndex['labelSetAt'],
      idHashes: rowIndex['tags'],
      dateHashes: unknownHashes,
      contextHashes: unknownHashes,
    },
    trainedVersion: 1,
    // Version 1 did not record it, so the model is protected as if it had learned.
    isUpdated: true,
  };
}

export const MODEL_FORMAT: ModelFormat<ModelState> = {
  name: 'hazard',
  version: FORMAT_VERSION,
  schema: stateSchema,
  migrations: { 1: migrateVersion1 },
};
