// The columns that fewlabel adds to a user's table, and how they are recognized when it is read again.
import { FewlabelError } from '@fewlabel/core';
import { parseNumber, tryFindColumn, type Table, type TableRow } from '@fewlabel/table-io';
import { messages } from '../messages/index.js';
import { areLabelsEqual, type LabelReader } from './labels.js';

/** The columns that `writePredictions` adds, in the order of `predictionCells`. */
export const PREDICTION_COLUMNS = ['predicted', 'confidence', 'ranking', 'evidence', 'warnings'];

/** The column that follows them with `minPrecision`. */
export const ACCEPTED_COLUMN = 'accepted';

/** The columns that a review session's export adds. */
export const REVIEW_COLUMNS = ['review status', 'predicted category', 'prediction confidence'];

const PREDICTED_NAME = /^predicted(_\d+)?$/i;
const RANKING_ENTRY = /(.+?) (\d+)%(?:; |$)/gs;

/** The columns that an earlier prediction wrote, if at least three of them remain. */
export function findPredictionColumns(columns: readonly string[]): string[] {
  const found = columns.filter((name) => PREDICTION_COLUMNS.includes(name.replace(/_\d+$/, '')));
  if (found.length < 3) return [];
  return [...found, ...columns.filter((name) => name.replace(/_\d+$/, '') === ACCEPTED_COLUMN)];
}

/** The indices of all columns except those that a review session's export added. */
export function findUserColumns(columns: readonly string[]): number[] {
  const added = REVIEW_COLUMNS.map((name) => columns.lastIndexOf(name));
  return [...columns.keys()].filter((column) => added.includes(-1) || !added.includes(column));
}

/** `PREDICTION_COLUMNS` and optionally `ACCEPTED_COLUMN`, with a numeric suffix if the table already has any of those names. */
export function createPredictionColumnNames(
  columns: readonly string[],
  hasAccepted = false,
): string[] {
  const baseNames = hasAccepted ? [...PREDICTION_COLUMNS, ACCEPTED_COLUMN] : PREDICTION_COLUMNS;
  const existing = new Set(columns.map((name) => name.trim().toLowerCase()));
  for (let copy = 1; ; copy++) {
    const names = baseNames.map((name) => (copy === 1 ? name : `${name}_${copy}`));
    if (!names.some((name) => existing.has(name))) return names;
  }
}

function isPredictedColumn(name: string): boolean {
  return PREDICTED_NAME.test(name) || name === REVIEW_COLUMNS[1];
}

/** Rejects a label column that holds predictions, unless `allReviewed` is set. */
export function checkLabelSource(table: Table, column: number, allReviewed?: boolean): void {
  if (allReviewed || !isPredictedColumn(table.columns[column])) return;
  const location = { file: table.file, column: table.columns[column] };
  throw new FewlabelError('INVALID_OPTION', messages.labelIsPrediction(), location);
}

/**
 * For a `predicted` column that was corrected in place, creates a test for rows that still have the
 * prediction: the first k labels of `ranking`, where their mean probability is `confidence`.
 * Returns `undefined` for any other column, and if `ranking` was deleted.
 */
export function createUnreviewedTest(
  table: Table,
  column: number,
  reader: LabelReader,
): ((row: TableRow, labels: readonly string[]) => boolean) | undefined {
  const match = PREDICTED_NAME.exec(table.columns[column]);
  if (!match) return undefined;
  const [rankingColumn, confidenceColumn] = ['ranking', 'confidence'].map((name) =>
    tryFindColumn(table, name + (match[1] ?? '')),
  );
  if (rankingColumn === undefined) return undefined;
  return ({ cells }, labels) => {
    const entries = [...cells[rankingColumn].matchAll(RANKING_ENTRY)].slice(0, labels.length);
    if (!areLabelsEqual(reader.normalizeLabels(entries.map(([, label]) => label)), labels))
      return false;
    const confidence = parseNumber((cells[confidenceColumn ?? -1] ?? '').replace(',', '.'), '.');
    const mean = entries.reduce((sum, [, , percent]) => sum + +percent / 100, 0) / entries.length;
    // `ranking` is rounded to 0.01 and `confidence` to 0.001.
    return confidence === undefined || Math.abs(confidence - mean) <= 0.006;
  };
}
