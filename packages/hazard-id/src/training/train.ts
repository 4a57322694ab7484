// Trains a model: fits the preprocessing on a sample, scores held-out rows, then learns the whole table.
import { createWarningFields } from '@fewlabel/core';
import { tryFindColumn, type Table } from '@fewlabel/table-io';
import { findColumnRoles } from '../columns/column-choice.js';

import { IncrementalUpdate } from '../online/learn-table.js';
import type { TrainSettings } from '../options.js';
import type { Pipeline } from '../pipeline.js';
import { collectOutcomes, computeModelScores } from '../scores/model-scores.js';
import { parseCategoryName, recordParents } from '../taxonomy/categories.js';
import { fitPreprocessing } from './fit-preprocessing.js';
import { sampleRows } from './sample.js';
import { predictTrainingRows } from './score-training.js';
import type { TrainingReport } from './training-report.js';

const DEFAULT_HOLD_OUT = 0.2;

/** The table with an empty column `name`, if it has no such column. */
function ensureColumn(table: Table, name: string): Table {
  if (tryFindColumn(table, name) !== undefined) return table;
  const { file, decimalMark, delimiter, columns } = table;
  return {
    file,
    decimalMark,
    delimiter,
    columns: [...columns, name],
    async *batches() {
      for await (const rows of table.batches())
        yield rows.map((row) => ({ ...row, lists: row.lists, cells: [...row.cells, ''] }));
    },
  };
}

export async function trainPipeline(
  source: Table,
  settings: TrainSettings,
): Promise<{ pipeline: Pipeline; report: TrainingReport }> {
  for (const { name } of settings.taxonomy ?? []) parseCategoryName(name, settings);
  const table = settings.taxonomy ? ensureColumn(source, settings.label) : source;
  const roles = findColumnRoles(table, settings);
  const sample = await sampleRows(table, roles.label, settings);
  const fitted = await fitPreprocessing(
    table,
    sample,
    roles,
    settings,
    settings.holdOut ?? DEFAULT_HOLD_OUT,
  );
  const { pipeline, choice, canonicalLabels } = fitted;
  const update = new IncrementalUpdate(pipeline, table, {
    ...settings,
    knownLabels: canonicalLabels,
  });
  if (roles.id !== undefined) await update.plan();
  const { method, rows: scoredRows } = await predictTrainingRows(fitted, settings);
  const { learned, unlabelled, warningDetails } =
    roles.id === undefined ? await update.applyWithoutMatching(sample.total) : await update.apply();
  pipeline.textClassifier?.removeEmptyCategories();
  await pipeline.classifier.solve({ signal: settings.signal, onProgress: settings.onProgress });
  recordParents(pipeline, settings.taxonomy ?? []);
  pipeline.isUpdated = false;
  const hasScores = scoredRows.length > 0;
  if (hasScores && pipeline.denseClassifier)
    pipeline.trainingOutcomes = collectOutcomes(scoredRows);
  const report = {
    rows: learned,
    unlabelled,
    columns: choice.columns,
    leftOut: choice.excluded,
    ...createWarningFields([...choice.warnings, ...warningDetails]),
    heldOut: hasScores ? { ...computeModelScores(scoredRows, pipeline.schema), method } : undefined,
  };
  return { pipeline, report };
}
