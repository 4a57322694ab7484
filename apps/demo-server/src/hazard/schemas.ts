// The schemas of hazard projects: requests, responses and stored job results.
import { withMessage } from '@fewlabel/core';
import * as z from 'zod';
import { messages } from '../messages.js';
import { createListSchema, message, strings, warningFields } from '../projects/schemas.js';
import { taxonomy } from './category-schemas.js';
import { modelScores } from './score-schemas.js';

const column = z.string().min(1);
const kind = z.enum(['number', 'date', 'category', 'text']);

export const preview = z.object({
  columns: createListSchema(z.object({ name: z.string(), kind: kind.optional() })),
  rows: createListSchema(strings),
  suggested: z.object({
    label: column.optional(),
    multiLabel: z.string().optional(),
    id: column.optional(),
    date: column.optional(),
    text: strings,
  }),
});

export const encoder = z.object({
  name: z.string(),
  megabytes: z
    .number()
    .optional()
    .describe('The size of its download. Absent if the server was started with this encoder'),
});

const rowNumbers = createListSchema(z.int().min(1));

/** The user's answer to the error `hazard.rowConflicts`. */
export const conflictOptions = z.strictObject({
  conflicts: z
    .enum(['edit', 'new'])
    .optional()
    .describe('Whether an ambiguous row is an edit of a known report or a new report'),
  editedRows: rowNumbers.optional().describe('Row numbers that are edits. Overrides `conflicts`'),
  newRows: rowNumbers
    .optional()
    .describe('Row numbers that are new reports. Overrides `conflicts`'),
});

export const reviewer = z
  .string()
  .min(1)
  .max(100)
  .optional()
  .describe(
    'An id that the client chooses. With it, undo applies only to that client’s own reviews',
  );

export const trainingOptions = conflictOptions
  .extend({
    table: z.uuid(),
    label: column.describe('The column of categories. With `taxonomy`, it need not exist'),
    taxonomy: taxonomy
      .optional()
      .describe(
        'Categories to learn from their names, with few labelled rows or none. An empty list starts with no category',
      ),
    text: createListSchema(column)
      .default([])
      .describe('Narratives. With any, only these and `features` are read'),
    features: createListSchema(column)
      .default([])
      .describe('Columns to use, even if they look like ids or reveal the label'),
    ignore: createListSchema(column).default([]),
    id: column.optional(),
    date: column.optional().describe('The column that the trend counts by'),
    multiLabel: z
      .string()
      .min(1)
      .max(8)
      .optional()
      .describe('The separator of several labels in a cell. `\\n` is a line break'),
    sentences: z
      .boolean()
      .default(false)
      .describe('Also read the narratives with a sentence encoder'),
    embeddings: z
      .boolean()
      .default(false)
      .describe('Also read the narratives with a static encoder, which is downloaded on first use'),
  })
  .refine(
    ({ sentences, embeddings }) => !(sentences && embeddings),
    withMessage(messages.twoEncoders()),
  );

export const model = z.object({
  choices: trainingOptions,
  rows: z.int(),
  unlabelled: z.int(),
  columns: createListSchema(z.object({ name: z.string(), kind })),
  leftOut: createListSchema(
    z.object({ name: z.string(), reason: z.string(), reasonDetail: message }),
  ),
  ...warningFields,
  heldOut: modelScores
    .partial({ intervals: true, baseline: true, coverage: true })
    .extend({ method: z.enum(['holdOut', 'crossValidation']).optional() })
    .optional(),
});

export const addition = z.object({
  ...conflictOptions.shape,
  table: z.uuid(),
  waiting: z.int(),
  labelled: z.int(),
  known: z.int(),
  corrected: z.int(),
  ...warningFields,
});

export const overview = z.object({
  model: model.optional(),
  additions: createListSchema(addition),
});

export const prediction = z.object({
  labels: strings,
  confidence: z.number(),
  unfamiliar: z.boolean().describe('Whether the report resembles no category'),
  ranking: createListSchema(z.object({ label: z.string(), probability: z.number() })),
  evidence: createListSchema(
    z.object({ column: z.string().nullable(), value: z.string(), weight: z.number() }),
  ),
  ...warningFields,
});

const summary = z.object({
  key: z.string(),
  id: z.string().optional(),
  row: z.int(),
  date: z.string().optional(),
  excerpt: z.string(),
  labels: strings,
});

export const cluster = z.object({
  size: z.int(),
  words: strings.describe('Its typical words'),
  reports: createListSchema(summary.omit({ labels: true })).describe('Its most typical reports'),
});

export const pastReviews = z.object({
  total: z.int().describe('The number of matching reviews'),
  reviews: createListSchema(summary),
});

export const audit = z.object({
  rows: z.int().describe('The number of labelled reports that were checked'),
  disagreements: z.int().describe('How many of them the model would label differently'),
  suspects: createListSchema(summary.extend({ suggested: strings, score: z.number() })),
});

export const review = z.object({ key: z.string(), labels: strings });

export const queue = z.object({
  waiting: z.int(),
  reviewed: z.int(),
  reports: createListSchema(summary.extend({ confidence: z.number() })),
  lastReview: review.optional(),
});

export const report = summary.extend({
  cells: createListSchema(
    z.object({
      column: z.string(),
      isText: z.boolean(),
      pieces: createListSchema(z.object({ text: z.string(), marked: z.boolean() })),
    }),
  ),
  prediction,
  similar: createListSchema(summary),
});

export const timeUnit = z.enum(['day', 'week', 'month', 'quarter', 'year']);

export const trend = z.object({
  column: z.string().optional(),
  unit: timeUnit,
  labels: strings,
  periods: createListSchema(z.object({ start: z.string(), counts: createListSchema(z.int()) })),
  totals: createListSchema(z.int()),
  undated: z.int(),
  rising: createListSchema(
    z.object({
      label: z.string(),
      since: z.string(),
      count: z.int(),
      expected: z.number(),
      pValue: z.number(),
    }),
  ).describe('The categories whose count since `since` exceeds `expected` beyond chance'),
});

export type Preview = z.output<typeof preview>;
export type ConflictOptions = z.output<typeof conflictOptions>;
export type TrainingOptions = z.output<typeof trainingOptions>;
export type Model = z.output<typeof model>;
export type Addition = z.output<typeof addition>;
export type Overview = z.output<typeof overview>;
export type Queue = z.output<typeof queue>;
export type Report = z.output<typeof report>;
export type Trend = z.output<typeof trend>;
export type Encoder = z.output<typeof encoder>;
export type Cluster = z.output<typeof cluster>;
export type PastReviews = z.output<typeof pastReviews>;
export type Audit = z.output<typeof audit>;
export type ReportSummary = z.output<typeof summary>;
