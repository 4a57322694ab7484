// Removes reports from a model, with every word, value, label and id that only they had.
import {
  createWarningFields,
  FewlabelError,
  reportProgress,
  type Message,
  type WarningFields,
} from '@fewlabel/core';
import { SparseBuilder } from '@fewlabel/linalg-core';
import { tryFindColumn, type Table } from '@fewlabel/table-io';
import { normalizeId, readChunks, readId } from '../columns/reports.js';
import { RowReader } from '../identity/row-reader.js';
import { messages } from '../messages/index.js';
import type { Pipeline } from '../pipeline.js';
import type { LearnSettings } from './learn-table.js';
import { TableScan } from './match-table.js';
import { removeRows, type Removal } from './partial-fit.js';
import type { TrainedRow } from './training-row-index.js';

/** The result of `HazardModel.unlearn`. */
export interface UnlearnReport extends WarningFields {
  /** Reports that were removed from the model. */
  readonly removed: number;
  /** Rows that the model had not learned. */
  readonly unknown: number;
}

interface RemovalPlan {
  readonly removals: Map<TrainedRow, Removal>;
  readonly unknownCount: number;
  readonly warnings: Message[];
}

/** For a table of ids without the input columns. */
async function planById(
  { rowIndex }: Pipeline,
  table: Table,
  column: number,
  settings: LearnSettings,
): Promise<RemovalPlan> {
  const removals = new Map<TrainedRow, Removal>();
  let [done, unknownCount] = [0, 0];
  for await (const rows of readChunks(table)) {
    await reportProgress(settings, { stage: messages.readingReports(), done });
    for (const row of rows) {
      const id = readId(row, column);
      const ids = new Set([id, normalizeId(row.cells[column])]);
      const found = [...ids].flatMap((form) => rowIndex.known.findById(form));
      if (found.length > 1) {
        const location = { file: table.file, row: row.line };
        throw new FewlabelError(
          'INVALID_DATA',
          messages.ambiguousId({ id, count: found.length }),
          location,
        );
      }
      const inputs = found[0] && rowIndex.getStoredInputs(found[0]);
      if (inputs) removals.set(found[0], { row: found[0], inputs });
      else unknownCount++;
    }
    done += rows.length;
  }
  return { removals, unknownCount, warnings: [] };
}

async function planByIdentity(
  pipeline: Pipeline,
  table: Table,
  settings: LearnSettings,
): Promise<RemovalPlan> {
  const { rowIndex, encoder } = pipeline;
  const reader = new RowReader(pipeline, table, settings);
  const scan = new TableScan(pipeline, reader);
  // A row that was learned without an id has no stored inputs, so the table must supply them.
  const tableInputs = new SparseBuilder(encoder.width, 'float32');
  const rowsByFingerprint = new Map<number, number>();
  for await (const { identities, encoded } of scan.readChunks(messages.readingReports())) {
    identities.forEach(({ fingerprint }, row) => {
      if (
        rowsByFingerprint.has(fingerprint) ||
        rowIndex.known.findByFingerprint(fingerprint).length === 0
      )
        return;
      rowsByFingerprint.set(fingerprint, tableInputs.rows);
      tableInputs.copyRow(encoded, row);
    });
  }
  const matrix = tableInputs.build();
  const removals = new Map<TrainedRow, Removal>();
  let [unknownCount, irremovableCount] = [0, 0];
  for (const { known } of scan.match({
    ...settings,
    expectsKnownRows: true,
    allowsRepeatedIds: true,
  })) {
    const row = known && rowsByFingerprint.get(known.fingerprint);
    const inputs =
      known &&
      (rowIndex.getStoredInputs(known) ?? (row === undefined ? undefined : { matrix, row }));
    if (known && inputs) removals.set(known, { row: known, inputs });
    else if (known) irremovableCount++;
    else unknownCount++;
  }
  const warnings =
    irremovableCount > 0 ? [messages.oldVersionsRemain({ count: irremovableCount })] : [];
  return { removals, unknownCount: unknownCount + irremovableCount, warnings };
}

export async function unlearnTable(
  pipeline: Pipeline,
  table: Table,
  settings: LearnSettings,
): Promise<UnlearnReport> {
  const { schema, rowIndex } = pipeline;
  const idName = settings.id ?? schema.id;
  const idColumn = idName === undefined ? undefined : tryFindColumn(table, idName);
  const hasInputs = schema.columns.every(({ name }) => tryFindColumn(table, name) !== undefined);
  const { removals, unknownCount, warnings } =
    idColumn !== undefined && schema.id !== undefined && !hasInputs
      ? await planById(pipeline, table, idColumn, settings)
      : await planByIdentity(pipeline, table, settings);
  if (removals.size > 0 && removals.size === rowIndex.rowCount)
    throw new FewlabelError('INVALID_DATA', messages.unlearnAllRows({ count: removals.size }), {
      file: table.file,
    });
  settings.signal?.throwIfAborted();
  if (removals.size > 0) {
    await removeRows(pipeline, [...removals.values()]);
    pipeline.eraseUnusedColumns();
    if (pipeline.trainedVersion === 1) {
      const hasRowCenters = schema.recipe === 'default';
      warnings.push(
        messages.version1Remainder({ hasRowCenters, hasVocabulary: !rowIndex.columnCounts }),
      );
    }
  }
  return { removed: removals.size, unknown: unknownCount, ...createWarningFields(warnings) };
}
