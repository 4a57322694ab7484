// Prequential evaluation: predicts each row of a table, then learns it.
import { createWarningFields, FewlabelError, type RunControls } from '@fewlabel/core';
import { selectSparseRows, type SparseMatrix } from '@fewlabel/linalg-core';
import { predictThenLearn, type OnlineLearner, type StreamScores } from '@fewlabel/metrics';
import type { Table, TableRow } from '@fewlabel/table-io';
import type { EncodedExamples, RowClassifier } from '../classifiers/row-classifier.js';
import { findColumnRoles } from '../columns/column-choice.js';
import { LabelReader } from '../columns/labels.js';
import { readChunks } from '../columns/reports.js';
import { RowReader } from '../identity/row-reader.js';
import { messages } from '../messages/index.js';
import type { StreamSettings } from '../options.js';
import type { Pipeline } from '../pipeline.js';
import { fitPreprocessing, type FittedPreprocessing } from './fit-preprocessing.js';
import type { TrainingReport } from './training-report.js';

/** The scores of `HazardModel.stream`, and what its warm-up chose. */
export interface StreamReport extends StreamScores, Omit<TrainingReport, 'rows' | 'heldOut'> {
  /** The number of first labelled rows, which were learned and not scored. */
  readonly warmUp: number;
  /** The forgetting factor. 1 forgets nothing. */
  readonly forgetting: number;
  /** The largest absolute output weight at the end. */
  readonly largestWeight: number;
}

type Example = { input: EncodedExamples; labels: readonly string[] };

const MAX_WARM_UP_ROWS = 1000;
const WARM_UP_FRACTION = 0.2;
/** Each row costs the square of the layer's width. */
const STREAM_NODE_COUNT = 100;
const FORGETTING_FACTORS = [1, 0.995, 0.98, 0.93];
/** A smaller factor is chosen only if it raises micro-F1 by this much. */
const MIN_SCORE_GAIN = 0.01;

/** Above this many rows, a text model is solved exactly after every tenth more, and updated locally in between. */
const MAX_EXACT_ROWS = 50;

function splitExamples(
  encoded: SparseMatrix,
  rows: readonly { labels: readonly string[] }[],
): Example[] {
  return rows.map(({ labels }, i) => ({
    input: { encoded: selectSparseRows(encoded, [i]), labels: [labels] },
    labels,
  }));
}

function createLearner(classifier: RowClassifier): OnlineLearner<EncodedExamples> {
  return {
    predict: async ({ encoded }) =>
      (await classifier.predict(encoded, { maxExactRows: MAX_EXACT_ROWS }))[0].labels,
    learn: (input) => classifier.learn(input),
  };
}

/** Replays the warm-up rows with each factor, and returns the best. */
async function chooseForgetting(
  { createClassifier, encoded, rows }: FittedPreprocessing,
  { signal }: RunControls,
): Promise<number> {
  const examples = splitExamples(encoded, rows);
  let best = { forgetting: 1, score: -Infinity };
  for (const forgetting of FORGETTING_FACTORS) {
    const { microF1 } = await predictThenLearn(
      [examples],
      createLearner(await createClassifier(forgetting)),
      { signal },
    );
    if (microF1 > best.score + MIN_SCORE_GAIN) best = { forgetting, score: microF1 };
    else if (microF1 < best.score - MIN_SCORE_GAIN) break;
  }
  return best.forgetting;
}

async function readWarmUpRows(
  table: Table,
  column: number,
  settings: StreamSettings,
): Promise<TableRow[]> {
  const reader = new LabelReader(settings.multiLabel);
  const rows: TableRow[] = [];
  for await (const chunk of readChunks(table)) {
    rows.push(...chunk.filter((row) => reader.readLabels(row, column).length > 0));
    if (rows.length > (settings.warmUp ?? MAX_WARM_UP_ROWS / WARM_UP_FRACTION)) break;
  }
  const warmUp =
    settings.warmUp ??
    Math.max(2, Math.min(MAX_WARM_UP_ROWS, Math.ceil(rows.length * WARM_UP_FRACTION)));
  const location = { file: table.file, column: table.columns[column] };
  if (rows.length <= warmUp)
    throw new FewlabelError(
      'INVALID_DATA',
      messages.warmUpTooLong({ rowCount: rows.length, warmUp }),
      location,
    );
  const warmUpRows = rows.slice(0, warmUp);
  if (new Set(warmUpRows.flatMap((row) => reader.readLabels(row, column))).size < 2)
    throw new FewlabelError('INVALID_DATA', messages.warmUpHasOneCategory({ warmUp }), location);
  return warmUpRows;
}

export async function streamPipeline(
  table: Table,
  settings: StreamSettings,
): Promise<{ pipeline: Pipeline; report: StreamReport }> {
  const roles = findColumnRoles(table, settings);
  const warmUpRows = await readWarmUpRows(table, roles.label, settings);
  const nodes = settings.nodes ?? (settings.recipe === 'default' ? STREAM_NODE_COUNT : undefined);
  const sample = { rows: warmUpRows, unlabelledRows: [], total: warmUpRows.length };
  const fitted = await fitPreprocessing(table, sample, roles, { ...settings, nodes }, 0);
  const { pipeline, choice, canonicalLabels } = fitted;
  if (!settings.forgetting)
    pipeline.classifier = await fitted.createClassifier(await chooseForgetting(fitted, settings));
  const { classifier, rowIndex } = pipeline;
  // `predictThenLearn` reports the progress.
  const reader = new RowReader(pipeline, table, {
    ...settings,
    onProgress: undefined,
    labelledOnly: true,
    knownLabels: canonicalLabels,
  });

  async function* readBatches(): AsyncGenerator<Example[]> {
    for await (const { identities, encoded } of reader.readChunks(messages.reading())) {
      identities.forEach((identity, row) => rowIndex.append(identity, { matrix: encoded, row }));
      const examples = splitExamples(encoded, identities);
      const unscored = examples.splice(0, Math.max(0, warmUpRows.length - classifier.position));
      for (const { input } of unscored) await classifier.learn(input);
      yield examples;
    }
  }

  const scores = await predictThenLearn(readBatches(), createLearner(classifier), settings);
  const { data: weights } = await classifier.outputWeights();
  const report = {
    ...scores,
    warmUp: warmUpRows.length,
    unlabelled: reader.unlabelledCount,
    forgetting: classifier.forgetting,
    largestWeight: weights.reduce((largest, weight) => Math.max(largest, Math.abs(weight)), 0),
    columns: choice.columns,
    leftOut: choice.excluded,
    ...createWarningFields([...choice.warnings, ...reader.warnings]),
  };
  return { pipeline, report };
}
