// Scores a model on the labelled rows of a table that it has not learned.
import { createWarningFields, FewlabelError, type WarningFields } from '@fewlabel/core';
import type { Table } from '@fewlabel/table-io';
import { MIN_DISTINCT_FRACTION } from '../identity/content-matching.js';
import { RowReader } from '../identity/row-reader.js';
import { messages } from '../messages/index.js';
import { TableScan } from '../online/match-table.js';
import type { EvaluateOptions } from '../options.js';
import type { Pipeline } from '../pipeline.js';
import { findOutcomes, MIN_DISTINCT_TEXT_FRACTION } from '../scores/held-out.js';
import {
  computeModelScores,
  createScoredRow,
  type ModelScores,
  type ScoredRow,
} from '../scores/model-scores.js';

/** The result of `HazardModel.evaluate`. `rows` counts the rows that were scored. */
export interface Evaluation extends ModelScores, WarningFields {
  /** Rows that were excluded for having no label. */
  readonly unlabelled: number;
  /** Rows that were excluded because the model has learned them, or a copy of their inputs. */
  readonly trained: number;
}

export async function evaluatePipeline(
  pipeline: Pipeline,
  table: Table,
  settings: EvaluateOptions,
): Promise<Evaluation> {
  const { classifier, encoder, rowIndex } = pipeline;
  const reader = new RowReader(pipeline, table, { ...settings, labelledOnly: true });
  const scan = new TableScan(pipeline, reader);
  const predicted: ScoredRow[] = [];
  for await (const { encoded, identities } of scan.readChunks(messages.evaluating()))
    for (const [i, prediction] of (await classifier.predict(encoded)).entries())
      predicted.push(createScoredRow(identities[i].labels, prediction));

  const { known } = rowIndex;
  const hasText = encoder.state.textColumns.length > 0;
  const excludesCopies =
    known.distinctFraction >= (hasText ? MIN_DISTINCT_TEXT_FRACTION : MIN_DISTINCT_FRACTION);
  const unseen: ScoredRow[] = [];
  let trained = 0;
  scan.match({ infersAnswers: true, allowsRepeatedIds: true }).forEach((match, i) => {
    const { fingerprint } = scan.identities[i];
    if (match.known || (excludesCopies && known.findByFingerprint(fingerprint).length > 0))
      trained++;
    else unseen.push(predicted[i]);
  });
  if (trained === predicted.length) {
    const detail =
      trained > 0 ? messages.noUnseenRows({ count: trained }) : messages.noLabelledRows();
    const column = trained > 0 ? undefined : table.columns[reader.labelColumn ?? -1];
    throw new FewlabelError('INVALID_DATA', detail, { file: table.file, column });
  }
  const scores = computeModelScores(
    unseen,
    pipeline.schema,
    await findOutcomes(pipeline, settings),
  );
  const unknownLabels = scores.labels
    .map(({ label }) => label)
    .filter((label) => !classifier.labels.includes(label));
  const warnings = reader.warnings;
  if (unknownLabels.length > 0) warnings.push(messages.unknownLabels({ labels: unknownLabels }));
  return {
    ...scores,
    unlabelled: reader.unlabelledCount,
    trained,
    ...createWarningFields(warnings),
  };
}
