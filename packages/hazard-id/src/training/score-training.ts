// Predicts training rows from the other rows: a held-out fraction, or every row by cross-validation.
import { Random, reportProgress, type RunControls } from '@fewlabel/core';
import { selectSparseRows } from '@fewlabel/linalg-core';
import type { Split } from '@fewlabel/metrics';
import { TextClassifier } from '../classifiers/text-classifier.js';
import { messages } from '../messages/index.js';
import type { TrainSettings } from '../options.js';
import { createScoredRow, MIN_SCORED_ROWS, type ScoredRow } from '../scores/model-scores.js';
import type { FittedPreprocessing } from './fit-preprocessing.js';

const BLOCK_ROWS = 2048;
/** With forgetting, the rows are split into this many periods, each scored by the model at its end. */
const PERIOD_COUNT = 50;
/** With fewer rows, a held-out fifth would have under 100. */
const CROSS_VALIDATION_ROW_LIMIT = 500;
const FOLD_COUNT = 5;

async function predictSplit(
  { pipeline, createClassifier, rows, encoded }: FittedPreprocessing,
  split: Split,
  controls: RunControls,
): Promise<ScoredRow[]> {
  const classifier = await createClassifier(pipeline.classifier.forgetting);
  const periodLength =
    classifier.forgetting < 1 ? Math.ceil(rows.length / PERIOD_COUNT) : rows.length;
  const scored: ScoredRow[] = [];
  for (let start = 0; start < rows.length; start += periodLength) {
    const [training, heldOut] = [split.training, split.heldOut].map((indices) =>
      indices.filter((row) => row >= start && row < start + periodLength),
    );
    for (let done = 0; done < training.length; done += BLOCK_ROWS) {
      await reportProgress(controls, {
        stage: messages.scoring(),
        done: start + done,
        total: rows.length,
      });
      const block = training.slice(done, done + BLOCK_ROWS);
      await classifier.learn({
        encoded: selectSparseRows(encoded, block),
        labels: block.map((row) => rows[row].labels),
      });
    }
    const examples = {
      encoded: selectSparseRows(encoded, heldOut),
      labels: heldOut.map((row) => rows[row].labels),
    };
    const { signal } = controls;
    const predictions = await (classifier instanceof TextClassifier
      ? classifier.predictValidationRows(examples, { signal })
      : classifier.predict(examples.encoded, { signal }));
    heldOut.forEach((row, i) => scored.push(createScoredRow(rows[row].labels, predictions[i])));
  }
  return scored;
}

/** Stratified folds, in which the copies of a report stay together. */
function createFolds({ rows, duplicateKeys }: FittedPreprocessing, seed: number): Split[] {
  const groups = [...Map.groupBy(rows.keys(), (row) => duplicateKeys[row]).values()];
  if (groups.length < MIN_SCORED_ROWS) return [];
  const shuffled = new Random(seed).permutation(groups.length).map((index) => groups[index]);
  const ordered = [
    ...Map.groupBy(shuffled, ([row]) => JSON.stringify(rows[row].labels)).values(),
  ].flat();
  const folds = new Map(
    ordered.flatMap((group, rank) => group.map((row) => [row, rank % FOLD_COUNT])),
  );
  return Array.from({ length: FOLD_COUNT }, (_, fold) => ({
    training: [...rows.keys()].filter((row) => folds.get(row) !== fold),
    heldOut: [...rows.keys()].filter((row) => folds.get(row) === fold),
  }));
}

export async function predictTrainingRows(
  fitted: FittedPreprocessing,
  settings: TrainSettings,
): Promise<{ method: 'holdOut' | 'crossValidation'; rows: ScoredRow[] }> {
  const { holdOut, recipe, forgetting, seed } = settings;
  // The paper recipe evolves its whole hidden layer on the labels, so only rows outside that search can be scored.
  const crossValidates =
    holdOut === undefined &&
    recipe === 'default' &&
    forgetting === 1 &&
    fitted.rows.length < CROSS_VALIDATION_ROW_LIMIT;
  const rows: ScoredRow[] = [];
  for (const split of crossValidates ? createFolds(fitted, seed) : [fitted.split])
    if (split.heldOut.length > 0) rows.push(...(await predictSplit(fitted, split, settings)));
  return { method: crossValidates ? 'crossValidation' : 'holdOut', rows };
}
