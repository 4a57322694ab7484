// Streams predictions to standard output: JSON on request, columns on a terminal, otherwise CSV.
import {
  ACCEPTED_COLUMN,
  PREDICTION_COLUMNS,
  predictionCells,
  type HazardModel,
  type PredictOptions,
} from '@fewlabel/hazard-id';
import {
  formatCsv,
  getDisplayText,
  tryFindColumn,
  type OutputRow,
  type Table,
} from '@fewlabel/table-io';
import { alignColumns } from '../format.js';
import { printWarning, sanitizeText, writeOutput } from '../terminal.js';

export async function printPredictions(
  model: HazardModel,
  table: Table,
  options: PredictOptions,
  json?: boolean,
): Promise<void> {
  const { id, probableIds, multiLabel } = model.schema;
  const idName = id ?? probableIds.at(0);
  const idColumn = idName === undefined ? undefined : tryFindColumn(table, idName);
  const header: OutputRow = [
    idColumn === undefined ? 'row' : table.columns[idColumn],
    ...PREDICTION_COLUMNS,
    ...(options.minPrecision === undefined ? [] : [ACCEPTED_COLUMN]),
  ];
  let isFirstChunk = true;
  for await (const { rows, predictions, warningDetails } of model.predictChunks(table, options)) {
    if (isFirstChunk) warningDetails.forEach(printWarning);
    const ids = rows.map((row) =>
      idColumn === undefined ? undefined : getDisplayText(row, idColumn),
    );
    if (json) {
      const records = predictions.map((prediction, i) =>
        JSON.stringify({ row: rows[i].line, id: ids[i], ...prediction }),
      );
      await writeOutput((isFirstChunk ? '[\n' : ',\n') + records.join(',\n'));
    } else {
      const lines = predictions.map((prediction, i): OutputRow => [
        ids[i] ?? rows[i].line,
        ...predictionCells(prediction, multiLabel),
      ]);
      if (isFirstChunk) lines.unshift(header);
      await writeOutput(
        process.stdout.isTTY
          ? `${sanitizeText(alignColumns(lines.map((cells) => cells.map(String))))}\n`
          : formatCsv(lines),
      );
    }
    isFirstChunk = false;
  }
  if (json) await writeOutput(isFirstChunk ? '[]\n' : '\n]\n');
  else if (isFirstChunk) await writeOutput(formatCsv([header]));
}
