// Writes predictions as columns added to the user's table.
import { createWarningFields, parseOptions, type WarningFields } from '@fewlabel/core';
import {
  writeTableWithColumns,
  type OutputRow,
  type Table,
  type TableRow,
} from '@fewlabel/table-io';
import { createPredictionColumnNames } from '../columns/output-columns.js';
import type { HazardModel } from '../model.js';
import { writePredictionsOptions, type WritePredictionsOptions } from '../options.js';
import type { HazardPrediction } from './predict-rows.js';

/** The result of `writePredictions`. Its warnings are about the whole table. */
export interface WrittenPredictions extends WarningFields {
  /** The number of rows written. */
  readonly rows: number;
  /** The number of rows with a value in the `warnings` column. */
  readonly rowsWithWarnings: number;
  /** With `minPrecision`: the number of rows that can be accepted unread. */
  readonly accepted?: number;
}

const RANKED_CATEGORY_COUNT = 3;

/**
 * Formats a prediction as table cells.
 *
 * @param prediction - A result of `HazardModel.predict`.
 * @param separator - Joins several labels. Pass `model.schema.multiLabel`.
 * @returns One cell for each of `PREDICTION_COLUMNS`, and `yes` or `no` if it has `accepted`.
 * @example
 * const cells = predictionCells(prediction, model.schema.multiLabel);
 */
export function predictionCells(prediction: HazardPrediction, separator = ';'): OutputRow {
  const { labels, confidence, ranking, evidence, warnings, accepted } = prediction;
  return [
    labels.join(separator),
    Math.round(confidence * 1000) / 1000,
    ranking
      .slice(0, Math.max(RANKED_CATEGORY_COUNT, labels.length))
      .map(({ label, probability }) => `${label} ${Math.round(probability * 100)}%`)
      .join('; '),
    evidence
      .map(({ column, value }) => (column === null ? value : `${column}=${value || '(empty)'}`))
      .join('; '),
    warnings.join('; '),
    ...(accepted === undefined ? [] : [accepted ? 'yes' : 'no']),
  ];
}

/**
 * Writes a copy of a table with `PREDICTION_COLUMNS` added. From XLSX to XLSX, the copy is the whole workbook.
 *
 * @param model - A trained model.
 * @param table - The reports, from `openTable`.
 * @param file - The output path. Its extension chooses the format.
 * @param options - As for `predict`, and `overwrite`.
 * @returns The number of rows, and warnings.
 * @throws `UNSAFE_OUTPUT` if `file` is the input or has the user's changes; the errors of `predict`.
 * @example
 * await writePredictions(model, await openTable('new.xlsx'), 'sorted.xlsx');
 */
export async function writePredictions(
  model: HazardModel,
  table: Table,
  file: string,
  options?: WritePredictionsOptions,
): Promise<WrittenPredictions> {
  const { overwrite, ...settings } = parseOptions(writePredictionsOptions, options);
  const result = { rows: 0, rowsWithWarnings: 0, ...createWarningFields([]) };
  const hasAccepted = settings.minPrecision !== undefined;
  let accepted = 0;
  async function* createBatches(): AsyncGenerator<{ row: TableRow; values: OutputRow }[]> {
    for await (const { rows, predictions, warningDetails } of model.predictChunks(
      table,
      settings,
    )) {
      result.rows += rows.length;
      accepted += predictions.filter((prediction) => prediction.accepted).length;
      result.rowsWithWarnings += predictions.filter(({ warnings }) => warnings.length > 0).length;
      Object.assign(result, createWarningFields(warningDetails));
      yield rows.map((row, i) => ({
        row,
        values: predictionCells(predictions[i], model.schema.multiLabel),
      }));
    }
  }
  await writeTableWithColumns(
    file,
    table,
    createPredictionColumnNames(table.columns, hasAccepted),
    createBatches(),
    { overwrite },
  );
  return hasAccepted ? { ...result, accepted } : result;
}
