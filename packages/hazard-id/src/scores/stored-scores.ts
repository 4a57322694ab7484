// The held-out scores of a training report, and their stored form.
import type { ClassificationScores } from '@fewlabel/metrics';
import * as z from 'zod';
import type { ModelScores } from './model-scores.js';

/** The scores that training measured. A model of format version 1 has only those of `ClassificationScores`. */
export interface HeldOutScores
  extends ClassificationScores, Partial<Omit<ModelScores, keyof ClassificationScores>> {
  /** Whether a fraction of the rows was held out once, or each row in one of five folds. */
  readonly method?: 'holdOut' | 'crossValidation';
}

const interval = z.object({ lower: z.number(), upper: z.number() });
const overallShape = { accuracy: z.number(), microF1: z.number(), macroF1: z.number() };

const labelSchema = z.object({
  label: z.string(),
  support: z.number(),
  precision: z.number(),
  recall: z.number(),
  f1: z.number(),
  intervals: z.object({ precision: interval, recall: interval, f1: interval }),
});

const estimatedScoresSchema = z.object({
  rows: z.number(),
  ...overallShape,
  labels: z.array(labelSchema),
  confusion: z.array(z.object({ truth: z.string(), predicted: z.string(), rows: z.number() })),
  intervals: z.object({ accuracy: interval, microF1: interval, macroF1: interval }),
  baseline: z.object({ labels: z.array(z.string()), ...overallShape }),
});

export const heldOutScoresSchema: z.ZodType<HeldOutScores> = estimatedScoresSchema
  .partial({ intervals: true, baseline: true })
  .extend({
    labels: z.array(labelSchema.partial({ intervals: true })),
    coverage: z
      .array(
        z.object({
          minPrecision: z.number(),
          threshold: z.number().optional(),
          coverage: z.number(),
          precision: z.number().optional(),
        }),
      )
      .optional(),
    parents: estimatedScoresSchema.optional(),
    method: z.enum(['holdOut', 'crossValidation']).optional(),
  });

/** The scores without the entries that name a label outside `names`. */
export function redactScores<Scores extends HeldOutScores>(
  scores: Scores,
  names: ReadonlySet<string>,
): Scores {
  const { labels, confusion, baseline, parents } = scores;
  return {
    ...scores,
    labels: labels.filter(({ label }) => names.has(label)),
    confusion: confusion.filter(({ truth, predicted }) => names.has(truth) && names.has(predicted)),
    ...(baseline && {
      baseline: { ...baseline, labels: baseline.labels.filter((label) => names.has(label)) },
    }),
    ...(parents && { parents: redactScores(parents, names) }),
  };
}
