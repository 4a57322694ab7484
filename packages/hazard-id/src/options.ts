// The options of every call, and their defaults.
import { controlOptions, functionOption, seedOption, withMessage } from '@fewlabel/core';
import { layoutOptions } from '@fewlabel/table-io';
import * as z from 'zod';
import { parsePeriodName, TIME_UNITS } from './columns/dates.js';
import { unescapeSeparator } from './columns/labels.js';
import type { SentenceEncoder } from './encoding/sentences.js';
import { messages } from './messages/index.js';
import { taxonomySchema } from './taxonomy/taxonomy.js';

const columnNames = z.array(z.string()).readonly().default([]);
const rowNumbers = z.array(z.int().min(1)).readonly().optional();

const parseShape = {
  /** How to parse 1.234, if the file's other values do not show it. */
  decimalMark: z.enum(['.', ',']).optional(),
  /** How to parse 01/02/2024, if the file's other values do not show it. */
  dateOrder: z.enum(['dmy', 'mdy']).optional(),
};

const conflictShape = {
  /** Whether each row that may be either is an edit of a known report or a new report. Default: throw. */
  conflicts: z.enum(['edit', 'new']).optional(),
  /** The numbers of such rows that are edits. It overrides `conflicts`. */
  editedRows: rowNumbers,
  /** The numbers of such rows that are new reports. It overrides `conflicts`. */
  newRows: rowNumbers,
};

const reviewedShape = {
  /** States that a label column named `predicted` was checked in every row. Default: false. */
  allReviewed: z.boolean().optional(),
};

const overwriteShape = {
  /** Also replaces an output that fewlabel did not write, or that has changed since. Default: false. */
  overwrite: z.boolean().optional(),
};

const minPrecision = z.number().min(0.5).lt(1);

const precisionShape = {
  /** Marks the predictions that can be accepted unread, so that at least this fraction of them is correct. From 0.5 to below 1. */
  minPrecision: minPrecision.optional(),
};

const countShape = {
  /** How many reports to list. Default: 20. */
  count: z.int().min(1).default(20),
};

const columnShape = {
  /** The label column, if its name differs from the one in training. */
  label: z.string().optional(),
  /** The column that identifies a report, if the model has none or its name differs. */
  id: z.string().optional(),
};

const readingOptions = z.strictObject({ ...parseShape, ...controlOptions });

export const predictOptions = readingOptions.extend({
  /** How many words and fields to give for each prediction. 0 is faster. Default: 5. */
  evidence: z.int().min(0).default(5),
  ...precisionShape,
});
export const writePredictionsOptions = predictOptions.extend(overwriteShape);
export const evaluateOptions = readingOptions.extend({ ...columnShape, ...reviewedShape });
export const auditOptions = evaluateOptions.extend(countShape);
export const unlearnOptions = readingOptions.extend({ ...columnShape, ...conflictShape });
export const learnOptions = unlearnOptions.extend(reviewedShape);

export const loadOptions = z.strictObject({
  /** Loads the sentence encoder of this name, if the model was trained with one. */
  loadEncoder: functionOption<(name: string) => Promise<SentenceEncoder>>().optional(),
});

export const saveOptions = z.strictObject({
  /** Also replaces a model that has learned since it was trained. Default: false. */
  overwrite: z.boolean().optional(),
  /** Creates the files with the umask's permissions, not for their owner alone. Default: false. */
  shared: z.boolean().optional(),
});

export const sessionOptions = z.strictObject({
  /** The column that `trend` counts by. Default: the first column of dates that vary. */
  date: z.string().optional(),
  /** Whether the model learns the labelled rows of tables after the first. Default: true. */
  learnTables: z.boolean().default(true),
});

export const storedAddOptions = z.strictObject({
  ...parseShape,
  ...conflictShape,
  /** Skips the rows without a label, which would otherwise join the queue. Default: false. */
  labelledOnly: z.boolean().default(false),
  /** This table's id column, if it was renamed and is not detected. */
  id: z.string().optional(),
  /** This table's date column, if it was renamed and is not detected. */
  date: z.string().optional(),
});
export const addOptions = storedAddOptions.extend(controlOptions);
export const addFileOptions = addOptions.extend({
  /** The file's encoding, sheet, delimiter and header row, as for `openTable`. */
  layout: z.object(layoutOptions).optional(),
});

export const reviewOptions = z.strictObject({
  /** Rejects different labels for a report that already has labels. Default: false. */
  keepDecided: z.boolean().default(false),
});

export const queueOptions = z.strictObject({
  /** Limits `lastReview` to this reviewer's reviews. */
  reviewer: z.string().optional(),
  ...controlOptions,
});

const periodName = z
  .string()
  .refine((text) => parsePeriodName(text) !== undefined, withMessage(messages.invalidPeriod()));

export const trendOptions = z.strictObject({
  /** Whether reports without a label count under their predictions. Default: true. */
  predicted: z.boolean().default(true),
  /** The length of a period. Default: see `Trend.unit`. */
  unit: z.enum(TIME_UNITS).optional(),
  /** The first year, month or day to count, such as `2024-03`. Default: that of the first report. */
  from: periodName.optional(),
  /** The last year, month or day to count. Default: that of the last report. */
  to: periodName.optional(),
  /** Counts each category under its parent in the taxonomy. Default: false. */
  byParent: z.boolean().default(false),
  ...controlOptions,
});

export const exportOptions = z.strictObject({
  ...precisionShape,
  ...overwriteShape,
  ...controlOptions,
});
export const writeQueueOptions = z.strictObject({
  ...countShape,
  ...overwriteShape,
  ...controlOptions,
});
export const sessionAuditOptions = z.strictObject({ ...countShape, ...controlOptions });
export const acceptanceOptions = z.strictObject({ minPrecision, ...controlOptions });

export const searchOptions = z.strictObject({
  /** Words that must all occur in the report's cells or its review, in any letter case. */
  text: z.string().optional(),
  /** A category that the review must have. */
  label: z.string().optional(),
  /** The reviewer who made it. */
  reviewer: z.string().optional(),
  /** How many matches to skip. Default: 0. */
  offset: z.int().min(0).default(0),
  ...countShape,
});

export const clusterOptions = z.strictObject({
  /** The number of clusters, up to 100. Default: 8. */
  count: z.int().min(1).max(100).default(8),
  ...controlOptions,
});

const designOptions = readingOptions.extend({
  /** The column of categories. Rows without one are skipped. */
  label: z.string(),
  /** Free-text columns. If any is named, only these, `features` and `categories` are used. */
  text: columnNames,
  /** Columns to use even if they look like ids or reveal the label. */
  features: columnNames,
  /** Columns to use as categories, such as codes made of digits. */
  categories: columnNames,
  /** Columns to exclude. */
  ignore: columnNames,
  /** The separator of the labels in a cell, if a row can have several. `\n` is a line break. */
  multiLabel: z.string().min(1).transform(unescapeSeparator).optional(),
  /** `paper` is the method as published. Default: `default`. */
  recipe: z.enum(['default', 'paper']).default('default'),
  /** The number of hidden nodes, up to 4,000. The default recipe has nodes only for columns that are not text. Default: 800; 200 for the paper recipe; 100 for a stream. */
  nodes: z.int().min(1).max(4000).optional(),
  /** For the paper recipe: terms by domain. Default: `HAZARD_FACTORS`. */
  factors: z.record(z.string(), z.array(z.string()).readonly()).optional(),
  /** Adds a sentence embedding of the text columns to the inputs. */
  encoder: z
    .custom<SentenceEncoder>(
      (value) => typeof (value as SentenceEncoder)?.encode === 'function',
      withMessage(messages.expectedEncoder()),
    )
    .optional(),
  /** Categories that the model learns from their names and descriptions, so that it needs few labelled rows or none. */
  taxonomy: taxonomySchema.optional(),
  /** The same seed and rows give the same model. Default: 0. */
  seed: seedOption,
  ...reviewedShape,
});

const forgetting = z.number().min(0.5).max(1);

export const clusterTableOptions = readingOptions.extend({
  ...clusterOptions.shape,
  /** The free-text columns. */
  text: z.array(z.string()).min(1).readonly(),
  /** A sentence encoder, with which reports are also compared by meaning. */
  encoder: designOptions.shape.encoder,
});

export const trainOptions = designOptions.extend({
  /** The column of categories. Rows without one are skipped. With a `taxonomy`, it need not exist, and the default is `category`. */
  label: z.string().optional(),
  /** The column that identifies a report, so that it can be corrected later. */
  id: z.string().optional(),
  /** The factor, from 0.5 to 1, that multiplies a row's weight with each later row. Default: 1. */
  forgetting: forgetting.default(1),
  /** The fraction of rows, up to 0.5, that is scored before it is learned. Default: 0.2, or cross-validation with under 500 rows. */
  holdOut: z.number().min(0).max(0.5).optional(),
  ...conflictShape,
});

export const streamOptions = designOptions.extend({
  /** As for training. Default: the factor that scores best on the warm-up rows. */
  forgetting: forgetting.optional(),
  /** The first rows, which fit the preprocessing and are not scored. Default: a fifth, up to 1,000. */
  warmUp: z.int().min(2).max(10_000).optional(),
});

/** The options of every call that reads reports. */
export type ReadingOptions = z.input<typeof readingOptions>;
/** The answers for rows that may be either edits or new reports. */
export type ConflictOptions = z.input<z.ZodObject<typeof conflictShape>>;
/** The options of `HazardModel.train`. */
export type TrainOptions = z.input<typeof trainOptions>;
/** The options of `HazardModel.stream`. */
export type StreamOptions = z.input<typeof streamOptions>;
/** The options of `HazardModel.load` and `HazardModel.update`. */
export type LoadOptions = z.input<typeof loadOptions>;
/** The options of `HazardModel.save`. */
export type SaveOptions = z.input<typeof saveOptions>;
/** The options of `HazardModel.predict`. */
export type PredictOptions = z.input<typeof predictOptions>;
/** The options of `writePredictions`. */
export type WritePredictionsOptions = z.input<typeof writePredictionsOptions>;
/** The options of `HazardModel.evaluate`. */
export type EvaluateOptions = z.input<typeof evaluateOptions>;
/** The options of `HazardModel.learn`. */
export type LearnOptions = z.input<typeof learnOptions>;
/** The options of `HazardModel.unlearn`. */
export type UnlearnOptions = z.input<typeof unlearnOptions>;
/** The options of `HazardModel.openDesk`. */
export type SessionOptions = z.input<typeof sessionOptions>;
/** The options of `ReviewDesk.add`. */
export type AddOptions = z.input<typeof addOptions>;
/** The options of `ReviewDesk.addFile`. */
export type AddFileOptions = z.input<typeof addFileOptions>;
/** The options of `ReviewDesk.review`. */
export type ReviewOptions = z.input<typeof reviewOptions>;
/** The options of `ReviewDesk.queue`. */
export type QueueOptions = z.input<typeof queueOptions>;
/** The options of `ReviewDesk.trend`. */
export type TrendOptions = z.input<typeof trendOptions>;
/** The options of `ReviewDesk.write`. */
export type ExportOptions = z.input<typeof exportOptions>;

/** The options of `ReviewDesk.writeQueue`. */
export type WriteQueueOptions = z.input<typeof writeQueueOptions>;
/** The options of `HazardModel.audit`. */
export type AuditOptions = z.input<typeof auditOptions>;
/** The options of `ReviewDesk.audit`. */
export type SessionAuditOptions = z.input<typeof sessionAuditOptions>;
/** The options of `ReviewDesk.searchReviews`. */
export type SearchOptions = z.input<typeof searchOptions>;
/** The options of `ReviewDesk.findClusters`. */
export type ClusterOptions = z.input<typeof clusterOptions>;
/** The options of `findClusters`. */
export type ClusterTableOptions = z.input<typeof clusterTableOptions>;

export type DesignSettings = z.output<typeof designOptions> &
  ConflictOptions & { readonly id?: string; readonly forgetting?: number };
export type TrainSettings = z.output<typeof trainOptions> & { readonly label: string };
export type AuditSettings = z.output<typeof auditOptions>;
export type SearchSettings = z.output<typeof searchOptions>;
export type TrendSettings = z.output<typeof trendOptions>;
export type StreamSettings = z.output<typeof streamOptions>;
export type PredictSettings = z.output<typeof predictOptions>;
export type AddSettings = z.output<typeof addOptions>;
