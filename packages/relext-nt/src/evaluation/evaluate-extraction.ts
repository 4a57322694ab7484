// Scores extraction from raw sentences that the model has not seen.
import { createWarningFields, FewlabelError, type WarningFields } from '@fewlabel/core';
import { labelKey, type RelationExample } from '@fewlabel/relation-data';
import * as z from 'zod';
import { ClassList } from '../classifier/class-list.js';
import { extractSchema } from '../extraction/extract.js';
import type { Extractor } from '../extraction/extractor.js';
import { messages } from '../messages.js';
import { getTrueLabel } from '../review/result-rows.js';
import { createRowMatcher } from './row-hashes.js';
import { compareTriples, scoreTriples, type TripleScores } from './triple-scores.js';

export const evaluateExtractionSchema = extractSchema.omit({ byLine: true }).extend({
  /** Also score the sentences that the model was trained on. Default: false. */
  includeTrained: z.boolean().default(false),
});

/** Options of `RelationModel.evaluateExtraction`: those of `extract` except `byLine`, and `includeTrained`. */
export type EvaluateExtractionOptions = z.input<typeof evaluateExtractionSchema>;

/** The result of `RelationModel.evaluateExtraction`. */
export interface ExtractionEvaluation extends TripleScores, WarningFields {
  /** The confidence threshold that was applied. */
  readonly minConfidence: number;
  /** The numbers of rows that were not scored. A sentence is excluded with all of its rows. */
  readonly excluded: {
    /** Rows of sentences that were used for training or calibration. */
    readonly trained: number;
    /** Rows of sentences in which a row has a prediction but no true label. */
    readonly unlabelled: number;
  };
}

/** Removes every sentence that has a matching row. */
function excludeSentences(
  examples: readonly RelationExample[],
  isMatch: (example: RelationExample) => boolean,
): RelationExample[] {
  const texts = new Set(examples.filter(isMatch).map(({ text }) => text));
  return examples.filter(({ text }) => !texts.has(text));
}

export async function evaluateExtraction(
  extractor: Extractor,
  trainedRowHashes: Uint8Array | undefined,
  examples: readonly RelationExample[],
  { includeTrained, ...settings }: z.output<typeof evaluateExtractionSchema>,
): Promise<ExtractionEvaluation> {
  if (examples.length === 0)
    throw new FewlabelError('INVALID_DATA', messages.noEvaluationExamples());
  const unseen =
    trainedRowHashes && !includeTrained
      ? excludeSentences(examples, createRowMatcher(trainedRowHashes))
      : examples;
  const labelled = excludeSentences(unseen, (example) => getTrueLabel(example) === undefined).map(
    (example) => ({ ...example, relation: getTrueLabel(example) }),
  );
  const excluded = {
    trained: examples.length - unseen.length,
    unlabelled: unseen.length - labelled.length,
  };
  if (labelled.length === 0)
    throw new FewlabelError('INVALID_DATA', messages.allRowsExcluded(excluded));

  const { names, negativeLabels } = extractor.classes.labels;
  const { isNoRelation } = new ClassList(names, [...negativeLabels, ...settings.negativeLabel]);
  // A declared label may be the file's own form of "no relation", which the model does not have.
  const negativeLabel = settings.negativeLabel.filter(
    (label) =>
      extractor.classes.findRelation(label) !== undefined ||
      !labelled.some(({ relation }) => labelKey(relation ?? '') === labelKey(label)),
  );
  const comparison = await compareTriples(extractor, labelled, isNoRelation, {
    ...settings,
    negativeLabel,
    byLine: true,
  });
  const labels = [...new Set(comparison.expected)].filter(
    (relation) => extractor.classes.findRelation(relation) === undefined,
  );
  const warnings = [
    ...comparison.extraction.warningDetails,
    !trainedRowHashes && !includeTrained && messages.trainingRowsUnknown(),
    excluded.unlabelled > 0 && messages.predictionsExcluded({ rowCount: excluded.unlabelled }),
    labels.length > 0 && messages.unknownLabels({ labels }),
  ];
  return {
    ...scoreTriples(comparison),
    minConfidence: comparison.extraction.minConfidence,
    excluded,
    ...createWarningFields(warnings.filter((warning) => warning !== false)),
  };
}
