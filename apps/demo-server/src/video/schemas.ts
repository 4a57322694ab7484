// The schemas of video projects and their recordings: requests, responses and stored job results.
import * as z from 'zod';
import {
  createListSchema,
  message,
  name,
  requirement,
  strings,
  warningFields,
} from '../projects/schemas.js';
import { action, finding, forbiddenFinding, round, segment, verdict } from './round-schemas.js';
import { site, storedZone } from './site-schemas.js';

export const tags = z.array(name).max(200).nullable();
const errorFields = { problem: z.string().optional(), problemDetail: message.optional() };
const seconds = z.number().min(0).optional();

export const trainingMethod = z
  .enum(['full', 'update', 'postures'])
  .describe(
    '`full` trains on the tags and corrections. `update` adds the corrections to the current model, in seconds. `postures` needs no tags, and detects standing, walking, sitting and squatting',
  );

export const model = z.object({
  videos: z.int(),
  seconds: z.number(),
  labels: createListSchema(z.object({ label: z.string(), examples: z.int() })),
  skipped: createListSchema(
    z.object({ video: z.string(), problem: z.string(), problemDetail: message }),
  ),
  heldOut: z
    .object({ recordings: z.int(), meanAveragePrecision: z.number() })
    .optional()
    .describe('The score on training clips that were held out'),
  ...warningFields,
});

const learnedEdits = createListSchema(z.object({ id: z.int(), upload: z.uuid() })).default([]);

/** The result of a training job. `baseEdits` are the `edits` that its last full training included. */
export const storedModel = model.extend({ edits: learnedEdits, baseEdits: learnedEdits });

export const correction = z.strictObject({
  labels: z.array(name).min(1).max(20).readonly(),
  start: seconds,
  end: seconds,
  time: seconds.describe('One instant of the action, instead of `start` and `end`'),
  absent: z.boolean().optional().describe('Whether the actions do not occur there'),
  zone: name.optional(),
});
export const corrections = z
  .array(correction)
  .min(1)
  .max(20)
  .readonly()
  .describe('Applied in order. To relabel or move an action, mark it absent and add another');
export const edit = z.object({ id: z.int(), upload: z.uuid(), corrections });

export const overview = site.extend({
  model: model.optional(),
  modelVersion: z.int().describe('How many models the project has had'),
  unlearnedEdits: z.int().describe('The edits that were made or undone since the last training'),
  checklist: createListSchema(requirement).describe('Default: every action once'),
  checklistProblem: z.string().optional(),
  checklistProblemDetail: message.optional(),
  hasCameras: z.boolean().describe('Whether the operator has configured live cameras'),
  recordings: createListSchema(
    z.object({
      upload: z.uuid(),
      duration: z.number(),
      found: strings,
      camera: z.string().optional(),
      modelVersion: z.int().describe('The version of the model that checked it'),
      needsZones: z
        .boolean()
        .describe('Whether a zone or presence step of the checklist is still to be checked'),
      verdict: verdict
        .optional()
        .describe('Of the recording alone. Absent if the checklist names a camera or a zone'),
      roundVerdicts: createListSchema(verdict).describe('Of the rounds that it is in, each once'),
      ...errorFields,
    }),
  ).describe('The recordings that have a detection'),
});

const timelineFields = {
  timeline: createListSchema(action).describe('The actions, with the corrections applied'),
  candidates: createListSchema(action).optional().describe('Actions below the model’s threshold'),
  inView: createListSchema(segment).optional().describe('When a person is in view'),
};

export const recording = z.object({
  duration: z.number(),
  labels: strings,
  ...timelineFields,
  activity: createListSchema(z.number()).describe(
    'The attention curve: how likely any action is, in each snippet',
  ),
  snippetSeconds: z.number(),
  unread: createListSchema(segment),
  ...errorFields,
  camera: z.string().optional(),
  modelVersion: z.int(),
  cameraZones: createListSchema(storedZone).describe('The zones of its camera'),
  zones: createListSchema(z.object({ name: z.string(), ...timelineFields })).describe(
    'What was detected in each zone of the checklist',
  ),
  edits: createListSchema(edit),
  round: z
    .object({
      verdict,
      findings: createListSchema(finding),
      forbidden: createListSchema(forbiddenFinding).optional(),
    })
    .optional()
    .describe('The recording checked alone. Absent if the checklist names a camera or a zone'),
  rounds: createListSchema(round).describe('The rounds that it is in. A training clip is in none'),
});

export const poses = z.object({
  edges: createListSchema(z.tuple([z.int(), z.int()]).readonly()).describe(
    'The pairs of joints that a skeleton connects',
  ),
  people: createListSchema(
    createListSchema(
      z.object({
        time: z.number(),
        joints: createListSchema(createListSchema(z.number())).describe(
          'x and y as fractions of the frame, and the visibility',
        ),
      }),
    ),
  ).describe('The samples of each person'),
});

export const playback = z.object({
  needsConversion: z
    .boolean()
    .describe(
      'Whether a browser would play the original out of sync with its timeline, and no converted copy exists yet',
    ),
});

export type Playback = z.output<typeof playback>;
export type Tags = z.output<typeof tags>;
export type TrainingMethod = z.output<typeof trainingMethod>;
export type Model = z.output<typeof model>;
export type StoredModel = z.output<typeof storedModel>;
export type Correction = z.output<typeof correction>;
export type Edit = z.output<typeof edit>;
export type Overview = z.output<typeof overview>;
export type Recording = z.output<typeof recording>;
export type Poses = z.output<typeof poses>;
