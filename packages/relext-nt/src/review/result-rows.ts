// Examples with their results, for `writeExamples`, and the interpretation of such rows when read back.
import {
  checkExamples,
  labelKey,
  type ExampleInput,
  type RelationExample,
} from '@fewlabel/relation-data';
import * as z from 'zod';
import type { RelationPrediction } from '../classifier/network.js';
import type { Verdict } from '../denoising/label-status.js';

type Fields<Shape> = { [Name in keyof Shape]: Shape[Name] };

/** An example with the denoiser's verdict. */
export type JudgedExample = Fields<
  RelationExample &
    Omit<Verdict, 'label'> & {
      /** A copy of `relation`, from which a later correction is detected. */
      proposed: string;
    }
>;

/** An example with the model's prediction. */
export type PredictedExample = Fields<
  RelationExample & {
    /** The predicted label. */
    relation: string;
    /** Its probability. */
    confidence: number;
    /** Further relations predicted for the pair, separated by `; `. Absent if there are none. */
    otherRelations?: string;
    /** The label that the example had, if any. */
    given?: string;
    /** A copy of `relation`, from which a later correction is detected. */
    proposed: string;
  }
>;

/** An example to review. */
export type QueuedExample = Fields<
  RelationExample & {
    /** The label that the example had, if any. */
    given?: string;
    /** The model's prediction. */
    suggested: string;
    /** The weight of the row's review in the score. */
    samplingWeight: number;
  }
>;

const entitySchema = z.object({
  name: z.string(),
  pos: z.tuple([z.int(), z.int()]),
  type: z.string().optional(),
});

/** Validates a `JudgedExample` that was stored as JSON. */
export const judgedExampleSchema: z.ZodType<JudgedExample> = z.object({
  text: z.string(),
  h: entitySchema,
  t: entitySchema,
  relation: z.string(),
  id: z.string().optional(),
  line: z.int().optional(),
  extra: z.record(z.string(), z.unknown()).optional(),
  verdict: z.enum(['kept', 'relabelled', 'dropped']),
  given: z.string(),
  proposed: z.string(),
  suggested: z.string(),
  score: z.number(),
});

const RESULT_FIELDS = [
  'verdict',
  'given',
  'proposed',
  'suggested',
  'score',
  'confidence',
  'otherRelations',
  'samplingWeight',
];
/** A confidence from the same model and precision is reproduced to within float32 rounding. */
const CONFIDENCE_TOLERANCE = 1e-6;

/** Reads a field of `extra` as text. An empty field is `undefined`. */
export function getField(example: RelationExample, name: string): string | undefined {
  const value = example.extra?.[name];
  return value === undefined || value === null ? undefined : String(value).trim() || undefined;
}

function isPredictionRow({ extra = {} }: RelationExample): boolean {
  return 'confidence' in extra && ('proposed' in extra || 'given' in extra);
}

/** Whether `relation` differs from the label that `denoise` or `predict` wrote. */
function isCorrected(example: RelationExample): boolean {
  const proposed = getField(example, 'proposed');
  return proposed !== undefined && labelKey(proposed) !== labelKey(example.relation ?? '');
}

/** Returns `relation`, unless that is an uncorrected prediction: then `given`, if the row has it. */
export function getTrueLabel(example: RelationExample): string | undefined {
  return isPredictionRow(example) && !isCorrected(example)
    ? getField(example, 'given')
    : example.relation;
}

/** Returns `relation`, unless it is still the label that `denoise` or `predict` wrote. */
export function getReviewedLabel(example: RelationExample): string | undefined {
  const isResult = isPredictionRow(example) || getField(example, 'proposed') !== undefined;
  return isResult && !isCorrected(example) ? undefined : example.relation;
}

/** Version 0.1 wrote only `relation` and `confidence` for an unlabelled row. Such a row repeats `prediction`. */
export function isUnmarkedPrediction(
  example: RelationExample,
  prediction: RelationPrediction,
): boolean {
  const confidence = Number(getField(example, 'confidence'));
  return (
    !isPredictionRow(example) &&
    example.relation === prediction.relation &&
    !Number.isInteger(confidence) &&
    Math.abs(confidence - prediction.confidence) < CONFIDENCE_TOLERANCE
  );
}

/** Moves the result fields of an in-memory row into `extra`, where a file reader puts them. */
export function nestResultFields<Example extends Pick<RelationExample, 'extra'>>(
  example: Example,
): Example {
  const fields = Object.entries(example ?? {}).filter(([name]) => RESULT_FIELDS.includes(name));
  return fields.length === 0
    ? example
    : { ...example, extra: { ...example.extra, ...Object.fromEntries(fields) } };
}

/** Validates labelled examples, and retains the result fields of rows from `withVerdict` or `withPrediction`. */
export function checkResultRows(examples: readonly ExampleInput[]): RelationExample[] {
  return checkExamples(Array.isArray(examples) ? examples.map(nestResultFields) : examples, {
    labelled: true,
  });
}

/**
 * Removes an earlier result, except for the original or corrected label, which becomes `given`.
 * The user's own fields with the names of result fields get the prefix `source_`.
 */
function removeResult(example: RelationExample): RelationExample & { given?: string } {
  const { extra = {}, relation } = example;
  const isResult = isPredictionRow(example) || ('given' in extra && 'proposed' in extra);
  const isQueued = 'suggested' in extra && 'samplingWeight' in extra;
  const fields = Object.entries(extra).flatMap(([name, value]) => {
    if (!RESULT_FIELDS.includes(name)) return [[name, value]];
    return isResult || isQueued ? [] : [[`source_${name}`, value]];
  });
  const label = isResult && !isCorrected(example) ? getField(example, 'given') : relation;
  return {
    ...example,
    extra: Object.fromEntries(fields),
    ...(label !== undefined && { given: label }),
  };
}

/**
 * Adds a verdict to an example.
 *
 * @param example - A distant example.
 * @param result - Its verdict.
 * @returns A row for `writeExamples`, whose `relation` is the label to train on.
 * @example
 * const rows = distant.map((example, row) => withVerdict(example, verdicts[row]));
 */
export function withVerdict(example: RelationExample, result: Verdict): JudgedExample {
  const { label, verdict, given: originalLabel, ...rest } = result;
  const row = removeResult(example);
  return {
    ...row,
    relation: label,
    verdict,
    given: row.given ?? originalLabel,
    proposed: label,
    ...rest,
  };
}

/**
 * Adds a prediction to an example.
 *
 * @param example - The example.
 * @param prediction - The model's prediction for it.
 * @returns A row for `writeExamples`, whose `relation` is the prediction and `given` any earlier label.
 * @example
 * const rows = examples.map((example, row) => withPrediction(example, predictions[row]));
 */
export function withPrediction(
  example: RelationExample,
  prediction: Pick<RelationPrediction, 'relation' | 'confidence'> & Partial<RelationPrediction>,
): PredictedExample {
  const { relation, confidence, relations = [] } = prediction;
  const others = relations.length > 1 && { otherRelations: relations.slice(1).join('; ') };
  return { ...removeResult(example), relation, confidence, proposed: relation, ...others };
}

/**
 * Prepares an example for review.
 *
 * @param example - The example that `entry.index` refers to.
 * @param entry - Its entry in the queue.
 * @returns A row for `writeExamples`. Its `relation` is empty, so that `learn` skips it until it is reviewed.
 * @example
 * const rows = (await model.queue(examples)).map((entry) => withQueueEntry(examples[entry.index], entry));
 */
export function withQueueEntry(
  example: RelationExample,
  entry: { readonly relation: string; readonly samplingWeight: number },
): QueuedExample {
  const { relation: suggested, samplingWeight } = entry;
  return { ...removeResult(example), relation: '', suggested, samplingWeight };
}

/** Whether the row's verdict is "dropped", and its label has not been corrected since. */
export function isStillDropped(example: RelationExample): boolean {
  return (
    labelKey(getField(example, 'verdict') ?? '') === labelKey('dropped') && !isCorrected(example)
  );
}
