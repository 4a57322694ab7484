// Scores a model on rows that it has not seen, against labels that it did not produce.
import {
  controlOptions,
  createWarningFields,
  FewlabelError,
  type Message,
  type WarningFields,
} from '@fewlabel/core';
import { getMentionKey, type RelationExample } from '@fewlabel/relation-data';
import * as z from 'zod';
import { checkNegativeLabels, ClassList, negativeLabelOption } from '../classifier/class-list.js';
import type { RelationPrediction } from '../classifier/network.js';
import { messages } from '../messages.js';
import { getTrueLabel, isUnmarkedPrediction } from '../review/result-rows.js';
import type { ReviewState } from '../review/review-state.js';
import { alignLabelSets } from './align-labels.js';
import { createRowMatcher } from './row-hashes.js';
import { scorePredictions, type RelationEvaluation } from './scores.js';

export const evaluateSchema = z.strictObject({
  /** Labels that mean "no relation", besides NA and the like and those declared in training. */
  negativeLabel: negativeLabelOption,
  /** Also score the rows that the model was trained on, as a benchmark's fixed test set requires. Default: false. */
  includeTrained: z.boolean().default(false),
  ...controlOptions,
});

/** Options of `RelationModel.evaluate`. */
export type EvaluateOptions = z.input<typeof evaluateSchema>;

/** The result of `RelationModel.evaluate`. `rows` counts only the scored rows. */
export interface EvaluationResult extends RelationEvaluation, WarningFields {
  /** The numbers of rows that were not scored. */
  readonly excluded: {
    /** Rows that were used for training or early stopping, or learned as reviews. */
    readonly trained: number;
    /** Rows of `predict`'s output that have a prediction but no true label. */
    readonly unlabelled: number;
  };
  /** True labels that the model does not have. Their rows count as errors. */
  readonly unknownLabels: readonly string[];
}

interface EvaluatedModel {
  readonly relations: readonly string[];
  readonly negativeLabels: readonly string[];
  readonly trainedRowHashes?: Uint8Array;
  readonly reviews?: ReviewState;
}

/** The hashes of the training rows and of the reviewed rows. */
export function getLearnedRowHashes({ trainedRowHashes, reviews }: EvaluatedModel): Uint8Array {
  const reviewed = reviews?.rows.map(({ rowHash }) => Uint8Array.fromHex(rowHash)) ?? [];
  return Buffer.concat([trainedRowHashes ?? new Uint8Array(), ...reviewed]);
}

export async function evaluateExamples(
  model: EvaluatedModel,
  examples: readonly RelationExample[],
  { negativeLabel, includeTrained }: z.output<typeof evaluateSchema>,
  predictRows: (rows: readonly RelationExample[]) => Promise<RelationPrediction[]>,
): Promise<EvaluationResult> {
  if (examples.length === 0)
    throw new FewlabelError('INVALID_DATA', messages.noEvaluationExamples());
  const { relations, negativeLabels, trainedRowHashes } = model;
  checkNegativeLabels(negativeLabel, [
    ...relations,
    ...negativeLabels,
    ...examples.flatMap((row) => getTrueLabel(row) ?? []),
  ]);
  const classes = new ClassList(relations, [...negativeLabels, ...negativeLabel]);
  const isTrained = includeTrained ? () => false : createRowMatcher(getLearnedRowHashes(model));
  const unseen = examples.filter((example) => !isTrained(example));
  const predictions = await predictRows(unseen);
  const scored = unseen.flatMap((example, row) => {
    const label = getTrueLabel(example);
    if (label === undefined || isUnmarkedPrediction(example, predictions[row])) return [];
    return {
      truth: relations[classes.findIndex(label)] ?? label,
      predicted: predictions[row].relations,
      pairKey: getMentionKey(example),
    };
  });
  const excluded = {
    trained: examples.length - unseen.length,
    unlabelled: unseen.length - scored.length,
  };
  if (scored.length === 0)
    throw new FewlabelError('INVALID_DATA', messages.allRowsExcluded(excluded));

  const { truth, predicted } = alignLabelSets(scored, relations[classes.noRelation]);
  const unknownLabels = [...new Set(truth)].filter((label) => classes.findIndex(label) < 0);
  const warnings: Message[] = [];
  if (!trainedRowHashes && !includeTrained) warnings.push(messages.trainingRowsUnknown());
  if (excluded.unlabelled > 0)
    warnings.push(messages.predictionsExcluded({ rowCount: excluded.unlabelled }));
  if (unknownLabels.length > 0) warnings.push(messages.unknownLabels({ labels: unknownLabels }));
  if (classes.noRelation < 0) warnings.push(messages.noNegativeLabel());
  return {
    ...scorePredictions(truth, predicted, classes.isNoRelation),
    rows: scored.length,
    excluded,
    unknownLabels,
    ...createWarningFields(warnings),
  };
}
