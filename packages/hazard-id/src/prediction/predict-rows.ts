// Predicts a table, one chunk of rows at a time.
import {
  createWarningFields,
  reportProgress,
  type Message,
  type WarningFields,
} from '@fewlabel/core';
import type { Classification, RankedLabel, SolveOptions } from '@fewlabel/os-elm';
import type { Table, TableRow } from '@fewlabel/table-io';
import { readChunks } from '../columns/reports.js';
import { TableEncoder } from '../encoding/table-encoder.js';
import { messages } from '../messages/index.js';
import type { PredictSettings } from '../options.js';
import type { Pipeline } from '../pipeline.js';
import { findEvidence, type Evidence } from './evidence.js';

/** The prediction for one report. Its warnings are cells that could not be parsed, and text that resembles no category. */
export interface HazardPrediction extends WarningFields {
  /** The predicted categories, likeliest first. Exactly one unless the model is multi-label. */
  readonly labels: string[];
  /** Their probability; for several, the mean. */
  readonly confidence: number;
  /** Whether the text resembles no category. The default text model then gives a confidence of at most 0.25. */
  readonly unfamiliar: boolean;
  /** With `minPrecision`: whether it can be accepted unread. An unfamiliar report never is. */
  readonly accepted?: boolean;
  /** Every category: the predicted ones, then the rest by falling probability. */
  readonly ranking: RankedLabel[];
  /** The words and fields that support the first category, strongest first. */
  readonly evidence: Evidence[];
}

/** A chunk of `HazardModel.predictChunks`. Its warnings are about the whole table, and the same in each chunk. */
export interface PredictionChunk extends WarningFields {
  /** The table's rows. */
  readonly rows: readonly TableRow[];
  /** One prediction per row. */
  readonly predictions: HazardPrediction[];
}

/** In a smaller table, a column may be empty by chance, so its rows do not repeat the table's warning. */
const MIN_ROWS_FOR_EMPTY_COLUMN = 5;

export function computeConfidence({ labels, ranking }: Classification): number {
  return ranking
    .slice(0, labels.length)
    .reduce((sum, { probability }) => sum + probability / labels.length, 0);
}

export async function predictRows(
  pipeline: Pipeline,
  source: TableEncoder,
  rows: readonly TableRow[],
  maxEvidenceCount: number,
  commonWarnings: readonly Message[] = [],
  solveOptions?: SolveOptions,
): Promise<HazardPrediction[]> {
  const { encoder, classifier } = pipeline;
  const { encoded, words, warnings: cellWarnings } = await source.encodeRows(rows);
  const classifications = await classifier.predict(encoded, solveOptions);
  const labels = classifications.map(({ ranking }) => ranking[0]?.label);
  const evidence =
    maxEvidenceCount > 0 && classifier.labels.length > 0
      ? await findEvidence(pipeline, source, { rows, encoded, words, labels }, maxEvidenceCount)
      : [];
  const warnings = rows.map(() => [...commonWarnings]);
  for (const { index, detail } of cellWarnings) warnings[index].push(detail);
  return classifications.map((classification, i) => {
    const columns = encoded.indices.subarray(encoded.rowStarts[i], encoded.rowStarts[i + 1]);
    const hasNoTerms =
      !encoder.ngrams &&
      encoder.state.fields.length === 0 &&
      columns.every((column) => column >= encoder.firstBucket);
    const unfamiliar = classification.isUnfamiliar || hasNoTerms;
    if (unfamiliar && words[i].length === 0) warnings[i].push(messages.noWords());
    else if (unfamiliar)
      warnings[i].push(hasNoTerms ? messages.noKnownWords() : messages.resemblesNoCategory());
    return {
      labels: classification.labels,
      confidence: computeConfidence(classification),
      unfamiliar,
      ranking: classification.ranking,
      evidence: evidence[i] ?? [],
      ...createWarningFields(warnings[i]),
    };
  });
}

/** Reads the table, and yields one task per chunk, so that the caller can queue it with the model's other calls. */
export async function* createPredictionTasks(
  initialPipeline: Pipeline,
  table: Table,
  settings: PredictSettings,
): AsyncGenerator<(pipeline: Pipeline) => Promise<PredictionChunk>> {
  const source = new TableEncoder(initialPipeline.encoder, table, settings);
  let done = 0;
  for await (const rows of readChunks(table)) {
    await reportProgress(settings, { stage: messages.predicting(), done });
    done += rows.length;
    const warnings = await source.checkEmptyColumns(rows);
    const rowWarnings = done >= MIN_ROWS_FOR_EMPTY_COLUMN ? warnings : [];
    yield async (pipeline) => ({
      rows,
      predictions: await predictRows(pipeline, source, rows, settings.evidence, rowWarnings, {
        signal: settings.signal,
      }),
      ...createWarningFields(warnings),
    });
  }
}
