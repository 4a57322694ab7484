// The schemas of what a site defines: its checklist, zones, schedule and file names. They also
// validate stored rows, so a key can be renamed only with a migration.
import { withMessage } from '@fewlabel/core';
import * as z from 'zod';
import { messages } from '../messages.js';
import { LIMITS } from '../options.js';
import { createListSchema, name, requirement } from '../projects/schemas.js';

const DAY_SECONDS = 86_400;
/** The start of the year 10000, in seconds since 1970. */
const MAX_TIME = 253_402_300_800;
const fraction = z.number().min(0).max(1);

export const checklist = z.array(requirement).max(LIMITS.checklistSteps).readonly();

export const zone = z.strictObject({
  name,
  camera: name.optional().describe('Default: every camera'),
  polygon: z
    .array(z.tuple([fraction, fraction]).readonly())
    .min(3)
    .max(LIMITS.zonePoints)
    .readonly()
    .describe('The corners, as fractions of the frame’s width and height'),
});
export const storedZone = zone.extend({ id: z.int() });

const scheduledRound = z
  .strictObject({
    start: z
      .number()
      .min(0)
      .max(MAX_TIME)
      .describe('Seconds since 1970 or, for a daily round, since midnight'),
    end: z.number().max(MAX_TIME).describe('A daily round that passes midnight ends after 86,400'),
    daily: z.boolean().optional(),
    weekdays: z
      .array(z.int().min(1).max(7))
      .min(1)
      .readonly()
      .optional()
      .describe('From 1 for Monday to 7 for Sunday. Default: all'),
    camera: name.optional().describe('Default: every camera'),
    repeatedWindow: z.tuple([z.number(), z.number()]).readonly().optional(),
  })
  .refine(
    ({ start, end, daily }) =>
      start < end && (!daily || (start <= DAY_SECONDS && end - start <= DAY_SECONDS)),
    withMessage(messages.invalidScheduleRow()),
  );
export const schedule = z.array(scheduledRound).max(LIMITS.scheduleRows).readonly();

export const fileNames = z
  .strictObject({
    namePattern: name.optional().describe('Such as `{camera}_%Y%m%d_%H%M%S`'),
    dateOrder: z.enum(['dmy', 'mdy']).optional(),
  })
  .describe('How to read the camera and the start from a recording’s name. Default: detected');

export const settings = z.object({
  schedule: schedule.default([]),
  fileNames: fileNames.default({}),
  isWatching: z.boolean().default(false),
});

export const site = z.object({
  zones: createListSchema(storedZone),
  schedule: schedule.describe('If empty, each run of consecutive recordings is a round'),
  fileNames,
  timeZone: z.string().describe('The server’s time zone, in which all times are given'),
});

export type Zone = z.output<typeof zone>;
export type StoredZone = z.output<typeof storedZone>;
export type ScheduledRound = z.output<typeof scheduledRound>;
export type FileNames = z.output<typeof fileNames>;
export type VideoSettings = z.output<typeof settings>;

/** Compares zone names, ignoring case, character width and repeated spaces. */
export function isSameName(first: string, second = ''): boolean {
  const normalize = (name: string): string =>
    name.normalize('NFKC').toLowerCase().replace(/\s+/g, ' ');
  return normalize(first) === normalize(second);
}
