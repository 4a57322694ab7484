// The stored form of detections and truth. These keys are on users' disks: add to them, and never rename one.
import { messageSchema, withMessage } from '@fewlabel/core';
import { getProblemDetail } from '@fewlabel/video-io';
import * as z from 'zod';
import { messages } from '../messages.js';
import type { Detection } from './detection.js';

export const FORMAT_VERSION = 1;

/** THUMOS14 stores times as strings. */
const numberSchema = z.preprocess(
  (value) => (typeof value === 'string' && value.trim() !== '' ? Number(value) : value),
  z.number(),
);
const segmentSchema = z
  .tuple([numberSchema, numberSchema])
  .refine(([start, end]) => start <= end, withMessage(messages.reversedSegment()));
const annotationSchema = z.object({ label: z.string(), segment: segmentSchema });
const actionsSchema = z.array(annotationSchema.extend({ score: numberSchema }));

/** Parses an object into a Map. `z.record` would drop a key named `__proto__`. */
function createMapSchema<Value extends z.ZodType>(
  valueSchema: Value,
): z.ZodType<Map<string, z.output<Value>>> {
  const isObject = (value: unknown): boolean =>
    typeof value === 'object' && value !== null && !Array.isArray(value);
  return z
    .custom<object>(isObject, withMessage(messages.expectedVideoObject()))
    .transform((value) => new Map(Object.entries(value)))
    .pipe(z.map(z.string(), valueSchema as z.ZodType<z.output<Value>, unknown>));
}

const zoneDetectionSchema = z.object({
  name: z.string(),
  polygon: z.array(z.tuple([z.number(), z.number()])),
  timeline: actionsSchema,
  candidates: actionsSchema.optional(),
  inView: z.array(segmentSchema),
  unread: z.array(segmentSchema),
  problem: z.string().optional(),
  problemDetail: messageSchema.optional(),
});

const recordingSchema = z.object({
  file: z.string(),
  createdAt: z.string().optional(),
  inTrainingSet: z.boolean().optional(),
  duration: z.number().min(0),
  unread: z.array(segmentSchema),
  problem: z.string().optional(),
  problemDetail: messageSchema.optional(),
  labels: z.array(z.string()),
  timeline: actionsSchema,
  candidates: actionsSchema.optional(),
  snippetSeconds: z.number().positive(),
  activity: z.array(z.number()),
  zones: z.array(zoneDetectionSchema).optional(),
  inView: z.array(segmentSchema).optional(),
});

/** Validates one `Detection` that was stored as JSON. A `problem` always gets its `problemDetail`. */
export const detectionSchema: z.ZodType<Detection> = recordingSchema
  .extend({ proposals: actionsSchema })
  .transform((stored) => ({ ...stored, problemDetail: getProblemDetail(stored) }));

export const resultsFileSchema = z.object({
  results: createMapSchema(actionsSchema),
  fewlabel: z
    .object({
      version: z
        .number()
        .refine(
          (version) => version === FORMAT_VERSION,
          withMessage(messages.unsupportedVersion({ supported: FORMAT_VERSION })),
        ),
      recordings: createMapSchema(recordingSchema),
    })
    .optional(),
});

export const truthFileSchema = z.object({
  database: createMapSchema(
    z.object({ subset: z.string().optional(), annotations: z.array(annotationSchema) }),
  ),
});
