// The schemas of a hazard model's scores and learning curve.
import * as z from 'zod';
import { createListSchema, scores, strings } from '../projects/schemas.js';

const interval = z
  .object({ lower: z.number(), upper: z.number() })
  .describe('A 95% confidence interval');

const estimatedScores = scores.extend({
  intervals: z.object({ accuracy: interval, microF1: interval, macroF1: interval }),
  baseline: z
    .object({ labels: strings, accuracy: z.number(), microF1: z.number(), macroF1: z.number() })
    .describe('The scores of always predicting `labels`, the most frequent category'),
});

export const modelScores = estimatedScores.extend({
  coverage: createListSchema(
    z.object({
      minPrecision: z.number(),
      threshold: z
        .number()
        .optional()
        .describe('The lowest accepted confidence. Absent if no row is accepted'),
      coverage: z.number().describe('The fraction of rows that are accepted'),
      precision: z.number().optional().describe('The fraction of the accepted rows that are right'),
    }),
  ),
  parents: estimatedScores
    .optional()
    .describe('The scores with each category replaced by its parent'),
});

export const sessionScores = z.object({
  current: modelScores
    .optional()
    .describe(
      'By cross-validation, on the reports that arrived labelled and the random sample that the queue draws. Absent if those are fewer than 10',
    ),
  curve: createListSchema(
    z.object({
      rows: z.int().describe('The number of labelled reports'),
      accuracy: z.number(),
      macroF1: z.number(),
      interval,
      baseline: z.number().describe('The accuracy of always predicting the most frequent category'),
    }),
  ),
});

export const acceptance = z.object({
  waiting: z.int(),
  accepted: z.int().describe('How many of the waiting reports can be accepted unread'),
  threshold: z.number().optional().describe('The lowest accepted confidence'),
});

export type Acceptance = z.output<typeof acceptance>;
export type EstimatedScores = z.output<typeof estimatedScores>;
export type ModelScores = z.output<typeof modelScores>;
export type SessionScores = z.output<typeof sessionScores>;
