// The schemas of rounds, their overrides, the day's board and the live cameras.
import * as z from 'zod';
import { LIMITS } from '../options.js';
import { createListSchema, message, name, projectParams, strings } from '../projects/schemas.js';

/** The `day` of the rounds whose start is unknown. */
export const UNDATED = 'undated';

export const segment = z
  .tuple([z.number(), z.number()])
  .readonly()
  .describe('Start and end, in seconds');
export const action = z.object({
  label: z.string(),
  score: z.number(),
  segment,
  corrected: z.boolean().optional().describe('Whether a correction added or confirmed it'),
});
export const verdict = z.enum(['pass', 'fail', 'missed', 'unknown']);
export const day = z.union([z.iso.date(), z.literal(UNDATED)]);
export const roundParams = projectParams.extend({ round: z.string().regex(/^[\da-f]{16}$/) });

const location = { camera: z.string().optional(), zone: z.string().optional() };
const evidence = action.extend(location);
const observation = z.object({
  action: z.string(),
  ...location,
  seconds: z.number(),
  evidence: createListSchema(evidence),
});
export const finding = observation.extend({
  shortfall: z.enum(['not seen', 'too few', 'too short', 'out of order']).optional(),
  required: z.object({ count: z.number(), seconds: z.number() }),
});
export const forbiddenFinding = observation.extend({ occurred: z.boolean() });

export const override = z.strictObject({
  verdict,
  note: z.string().trim().min(1).max(LIMITS.noteCharacters),
  author: name.optional(),
});

export const storedOverride = z.object({
  id: z.int(),
  round: z.string(),
  /** With `startTime`, identifies the round even if a later upload changes its camera's name. */
  upload: z.uuid().optional(),
  startTime: z.number().optional(),
  override,
});

export const round = z.object({
  key: z.string().describe('The round’s id in a path'),
  id: z.string().describe('The round’s id in `fewlabel video check`'),
  verdict: verdict.describe('The supervisor’s verdict, if there is an override'),
  camera: z.string().optional(),
  start: z.string().optional().describe('Such as `2027-01-04 08:00:00`'),
  startTime: z.number().optional().describe('Seconds since 1970'),
  duration: z.number(),
  needsReview: z.boolean(),
  probability: z.number().optional().describe('How likely it is that the round was complete'),
  override: z
    .object({
      id: z.int(),
      originalVerdict: verdict,
      note: z.string(),
      author: z.string().optional(),
    })
    .optional(),
  isLive: z.boolean().describe('Whether it comes from the live cameras, and not from uploads'),
  models: createListSchema(z.int()).describe('The versions of the models that checked its uploads'),
  recordings: createListSchema(
    z.object({
      upload: z.uuid(),
      camera: z.string().optional(),
      offset: z.number().describe('The recording’s start, in seconds from the round’s start'),
      duration: z.number(),
    }),
  ),
  findings: createListSchema(finding),
  forbidden: createListSchema(forbiddenFinding),
  moments: createListSchema(evidence.extend({ detected: z.boolean() })).describe(
    'The uncertain actions that would settle the verdict',
  ),
  inView: createListSchema(segment).optional().describe('When a person was in view'),
  unread: createListSchema(segment),
  problems: strings,
  problemDetails: createListSchema(message),
});

export const roundDetails = round.extend({
  footage: createListSchema(
    z.object({
      camera: z.string(),
      offset: z.number().describe('The start of its `media`, in seconds from the round’s start'),
    }),
  ).describe('The cameras whose footage of a live round is retained'),
});

export const board = z.object({
  days: createListSchema(z.object({ day, rounds: z.int(), needsReview: z.int() })).describe(
    'The days that have rounds, the latest first',
  ),
  day: day.optional(),
  rounds: createListSchema(round).describe('Those that need review first, then by start'),
  problems: strings.describe('Why some recordings are in no round'),
  problemDetails: createListSchema(message),
});

export const live = z.object({
  isWatching: z.boolean().describe('Whether this project watches the cameras'),
  hasDirectory: z.boolean().describe('Whether the operator has set a recorder’s directory'),
  cameras: createListSchema(
    z.object({
      name: z.string(),
      state: z.enum(['stopped', 'connecting', 'online', 'offline']),
      reasonDetail: message.optional(),
    }),
  ),
  warningDetails: createListSchema(message),
  errorDetail: message.optional().describe('Why watching has stopped. It starts again by itself'),
});

export type Verdict = z.output<typeof verdict>;
export type Override = z.output<typeof override>;
export type StoredOverride = z.output<typeof storedOverride>;
export type Round = z.output<typeof round>;
export type RoundDetails = z.output<typeof roundDetails>;
export type Board = z.output<typeof board>;
export type Live = z.output<typeof live>;
