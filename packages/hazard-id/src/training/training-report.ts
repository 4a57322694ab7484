// What training chose and measured.
import { createWarningFields, messageSchema, type WarningFields } from '@fewlabel/core';
import * as z from 'zod';
import type { ExcludedColumn, InputColumn } from '../columns/column-choice.js';
import { messages } from '../messages/index.js';
import { heldOutScoresSchema, redactScores, type HeldOutScores } from '../scores/stored-scores.js';

/** The value of `HazardModel.training`. */
export interface TrainingReport extends WarningFields {
  /** The number of reports that were learned. */
  readonly rows: number;
  /** Rows that were skipped for having no label. */
  readonly unlabelled: number;
  /** The input columns. */
  readonly columns: readonly InputColumn[];
  /** The columns that training excluded by itself. */
  readonly leftOut: readonly ExcludedColumn[];
  /** Scores on rows that the scored model had not learned. Absent if fewer than 10 different reports would be scored. */
  readonly heldOut?: HeldOutScores;
}

export const inputColumnsSchema = z.array(
  z.object({ name: z.string(), kind: z.enum(['number', 'date', 'category', 'text']) }),
);

/** Format version 1 stored a reason only as one of these texts. */
const VERSION_1_REASONS = new Map([
  ['empty', messages.reasonEmpty],
  ['looks like an id', messages.reasonId],
  ['written by predict', messages.reasonPrediction],
  ['written by a review desk', messages.reasonExport],
]);

/** Validates a stored `TrainingReport`, and adds the message details that format version 1 did not store. */
export const trainingReportSchema: z.ZodType<TrainingReport> = z
  .object({
    rows: z.int(),
    unlabelled: z.int(),
    columns: inputColumnsSchema,
    leftOut: z.array(
      z.object({ name: z.string(), reason: z.string(), reasonDetail: messageSchema.optional() }),
    ),
    warnings: z.array(messageSchema),
    warningDetails: z.array(messageSchema).optional(),
    heldOut: heldOutScoresSchema.optional(),
  })
  .transform(({ leftOut, warnings, warningDetails, ...report }) => ({
    ...report,
    leftOut: leftOut.map(({ name, reason, reasonDetail }) => ({
      name,
      reason,
      reasonDetail:
        reasonDetail ?? VERSION_1_REASONS.get(reason)?.() ?? messageSchema.parse(reason),
    })),
    ...createWarningFields(warningDetails ?? warnings),
  }));

/** The report without what may quote an unlearned row: the warnings, and the scores of labels not in `labels`. */
export function redactTrainingReport(
  report: TrainingReport,
  labels: readonly string[],
): TrainingReport {
  const heldOut = report.heldOut && redactScores(report.heldOut, new Set(labels));
  return { ...report, ...createWarningFields([]), heldOut };
}
