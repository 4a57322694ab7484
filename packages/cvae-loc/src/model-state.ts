// A model's state in memory, and its stored form. The keys of format version 1 keep their names.
import {
  createTextMessage,
  createWarningFields,
  messageSchema,
  tensorSchemas,
  type ModelFormat,
} from '@fewlabel/core';
import { namedValuesSchema, valuesSchema } from '@fewlabel/nn-runtime';
import * as z from 'zod';
import type { Calibration } from './detection/calibration.js';
import type { Correction } from './detection/corrections.js';
import { digestSchema } from './features/cache/hash.js';
import { RECIPE_NAMES, type RecipeName } from './options.js';
import type { ModelSpec, TrainedModel } from './recipes/recipe.js';
import type { TrainingFiles } from './training/training-files.js';
import type { TrainingReport } from './training/training-set.js';

export interface ModelState extends TrainedModel {
  readonly recipe: RecipeName | 'postures';
  /** Whether the weights were trained by format version 1, whose networks and detection differ. */
  readonly isVersion1: boolean;
  readonly calibration?: Calibration;
  /** What `learn` has added, in order. */
  readonly corrections: readonly Correction[];
  readonly training: TrainingReport;
  readonly trainingFiles: TrainingFiles;
}

const architectureSchema = z.object({
  streams: z
    .array(z.object({ first: z.int(), end: z.int(), projection: valuesSchema.optional() }))
    .min(1)
    .readonly(),
  embeddingSize: z.int().positive(),
  exclusiveWeight: z.number().min(0).max(1),
  dilations: z.array(z.int().min(0)).readonly(),
});

const heldOutSchema = z.object({
  folds: z.int(),
  recordings: z.int(),
  meanAveragePrecision: z.number(),
  labels: z.array(
    z.object({
      label: z.string(),
      recordings: z.int(),
      averagePrecision: z.number(),
      precision: z.number(),
      recall: z.number(),
      threshold: z.number(),
    }),
  ),
});

const momentSchema = z.object({
  video: z.string(),
  label: z.string(),
  segment: z.tuple([z.number(), z.number()]),
  time: z.number(),
  confidence: z.number(),
  reason: z.enum(['missed', 'unexpected', 'uncertain']),
});

/** `warningDetails`, `problemDetail` and `trainingFiles` are absent from models of version 0.1. */
const storedStateSchema = z.object({
  labels: z.array(z.string()).min(1),
  features: z.object({
    name: z.enum(['pose', 'snippets', 'npy']),
    snippetSeconds: z.number().positive(),
    backbone: z.object({ folder: z.string(), digest: z.string() }).optional(),
  }),
  scaler: z.object({
    mean: tensorSchemas.float32,
    gain: tensorSchemas.float32,
    most: z.number(),
    deadZone: z.number().optional(),
  }),
  streams: z.array(z.enum(['rgb', 'flow'])).min(1),
  recipe: z.enum([...RECIPE_NAMES, 'postures']),
  isVersion1: z.boolean(),
  networks: z.array(namedValuesSchema),
  architecture: architectureSchema.optional(),
  timeScales: z.array(z.number().positive()).optional(),
  postures: z.array(z.int().min(-1).max(3)).optional(),
  margins: z.array(z.number().min(0)).optional(),
  calibration: z.object({ slope: z.number().positive(), offsets: z.array(z.number()) }).optional(),
  corrections: z
    .array(
      z.object({
        label: z.int().min(0),
        target: z.number(),
        keys: tensorSchemas.float32,
        squaredRadius: z.number().positive(),
      }),
    )
    .default([]),
  training: z.object({
    labels: z.array(z.object({ label: z.string(), examples: z.int() })),
    inseparable: z.array(z.array(z.string())),
    warnings: z.array(z.string()),
    warningDetails: z.array(messageSchema).optional(),
    heldOut: heldOutSchema.optional(),
    moments: z.array(momentSchema).default([]),
    videos: z.int(),
    seconds: z.number(),
    skipped: z.array(
      z.object({ video: z.string(), problem: z.string(), problemDetail: messageSchema.optional() }),
    ),
  }),
  trainingFiles: z
    .object({
      isComplete: z.boolean(),
      files: z.array(z.object({ size: z.number(), digest: digestSchema })),
    })
    .optional(),
});

type StoredState = z.output<typeof storedStateSchema>;

function decodeModelState(stored: StoredState): ModelState {
  const { training } = stored;
  const { name, snippetSeconds, backbone } = stored.features;
  const { most: clipLimit, ...scaler } = stored.scaler;
  return {
    ...stored,
    features: {
      name,
      snippetSeconds,
      backbone: backbone && { directory: backbone.folder, digest: backbone.digest },
    },
    scaler: { ...scaler, clipLimit },
    training: {
      ...training,
      ...createWarningFields(training.warningDetails ?? training.warnings.map(createTextMessage)),
      skipped: training.skipped.map(({ video, problem, problemDetail }) => ({
        video,
        problem,
        problemDetail: problemDetail ?? createTextMessage(problem),
      })),
    },
    trainingFiles: stored.trainingFiles ?? { isComplete: false, files: [] },
  };
}

/** The key order is part of checkpoint fingerprints. */
export function encodeModelSpec({
  labels,
  features: { name, snippetSeconds, backbone },
  scaler: { clipLimit, ...scaler },
  streams,
}: ModelSpec): Pick<StoredState, keyof ModelSpec> {
  return {
    labels: [...labels],
    features: {
      name,
      snippetSeconds,
      backbone: backbone && { folder: backbone.directory, digest: backbone.digest },
    },
    scaler: { ...scaler, most: clipLimit },
    streams: [...streams],
  };
}

/** Parsing with the schema guarantees that what is saved can be loaded. */
export function encodeModelState(state: ModelState): StoredState {
  return storedStateSchema.parse({ ...state, ...encodeModelSpec(state) });
}

export const MODEL_FORMAT: ModelFormat<ModelState> = {
  name: 'action-model',
  version: 2,
  migrations: { 1: (state) => ({ ...(state as object), isVersion1: true }) },
  schema: storedStateSchema.transform(decodeModelState),
};
