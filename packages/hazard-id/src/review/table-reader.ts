// Reads and checks a table for a review session, without changing the session's reports.
import type { Message } from '@fewlabel/core';
import type { SparseBuilder } from '@fewlabel/linalg-core';
import { findColumn, tryFindColumn, type Table, type TableRow } from '@fewlabel/table-io';
import { inferDateColumn, readDates, type ReportDate } from '../columns/dates.js';
import { LabelReader } from '../columns/labels.js';
import { findPredictionColumns, findUserColumns } from '../columns/output-columns.js';
import type { ParseOptions } from '../columns/value-reader.js';
import type { TableEncoder } from '../encoding/table-encoder.js';
import { listNewColumns, type KnownIds } from '../identity/identity-columns.js';
import type { TableRowIdentity } from '../identity/known-rows.js';
import { RowReader } from '../identity/row-reader.js';
import { messages } from '../messages/index.js';
import type { AddSettings } from '../options.js';
import type { Pipeline } from '../pipeline.js';

/** A table of a session, with the indices of its columns that have a role. */
export interface SessionTable {
  readonly table: Table;
  readonly encoder: TableEncoder;
  readonly labelColumn?: number;
  readonly idColumn?: number;
  readonly dateColumn?: number;
}

/** A row as it appears in one table. */
export interface ReportVersion {
  readonly source: SessionTable;
  readonly row: TableRow;
}

/** `labels` are those in the table. */
export interface SessionRow extends TableRowIdentity, ReportVersion {
  readonly date?: ReportDate;
  /** Its row in the session's encodings. */
  readonly encodingRow: number;
}

/** The date column and date order that the first table sets for later tables. */
export interface TableDefaults {
  readonly dateColumn?: string;
  readonly parseOptions?: ParseOptions;
}

export interface ReadContext {
  readonly firstTable?: Table;
  readonly defaults: TableDefaults;
  readonly knownIds: KnownIds;
  /** The rows' inputs are appended to it. */
  readonly encodings: SparseBuilder;
  checkRowCount(rowCount: number): void;
}

export interface ReadTable {
  readonly source: SessionTable;
  readonly reader: RowReader;
  readonly rows: readonly SessionRow[];
  /** Whether `rows` has every row of the table. */
  readonly isComplete: boolean;
  readonly defaults: TableDefaults;
  readonly warnings: readonly Message[];
}

const SAMPLED_ROW_COUNT = 200;

/** Warns of a column that holds the model's categories under another name. */
function checkRenamedLabel(
  { schema, classifier }: Pipeline,
  table: Table,
  rows: readonly TableRow[],
): Message[] {
  const reader = new LabelReader(schema.multiLabel, classifier.labels);
  const excludedNames = findPredictionColumns(table.columns);
  const column = findUserColumns(table.columns).find((index) => {
    const isInput = schema.columns.some(({ name }) => tryFindColumn(table, name) === index);
    if (isInput || excludedNames.includes(table.columns[index])) return false;
    const labels = rows.slice(0, SAMPLED_ROW_COUNT).flatMap((row) => reader.readLabels(row, index));
    return labels.filter((label) => classifier.labels.includes(label)).length > 0.8 * labels.length;
  });
  return column === undefined
    ? []
    : [messages.renamedLabelColumn({ name: table.columns[column], expected: schema.label })];
}

/** The named column; else the session's; else, in a later table, a date column that the first did not have. */
function findDateColumn(
  table: Table,
  rows: readonly TableRow[],
  name: string | undefined,
  { firstTable, defaults: { dateColumn } }: ReadContext,
): number | undefined {
  if (name !== undefined) return findColumn(table, name);
  if (!firstTable)
    return dateColumn === undefined
      ? inferDateColumn(table, rows)?.index
      : findColumn(table, dateColumn);
  if (dateColumn === undefined) return undefined;
  return (
    tryFindColumn(table, dateColumn) ??
    inferDateColumn(table, rows, listNewColumns(table, firstTable.columns))?.index
  );
}

export async function readTable(
  pipeline: Pipeline,
  table: Table,
  settings: AddSettings,
  context: ReadContext,
): Promise<ReadTable> {
  const { encodings, defaults, knownIds } = context;
  const reader = new RowReader(pipeline, table, { ...settings, labelledOnly: false, knownIds });
  const firstEncodingRow = encodings.rows;
  const rows: TableRow[] = [];
  const identities: TableRowIdentity[] = [];
  for await (const chunk of reader.readChunks(messages.readingReports())) {
    context.checkRowCount(rows.push(...chunk.rows));
    identities.push(...chunk.identities);
    for (const row of chunk.rows.keys()) encodings.copyRow(chunk.encoded, row);
  }

  const { encoder, labelColumn, idColumn, warnings } = reader;
  const dateColumn = findDateColumn(table, rows, settings.date, context);
  const dateName = table.columns[dateColumn ?? -1] as string | undefined;
  const parsed =
    dateName === undefined
      ? undefined
      : await readDates(
          table,
          rows,
          dateName,
          settings,
          defaults.parseOptions ?? pipeline.encoder.state.parseOptions,
        );
  const expected = defaults.dateColumn;
  if (dateName && expected && !settings.date && tryFindColumn(table, expected) === undefined)
    warnings.push(messages.renamedColumn({ name: dateName, expected }));
  if (labelColumn === undefined) warnings.push(...checkRenamedLabel(pipeline, table, rows));
  // The model's name for the column also matches later tables whose header has no row of groups.
  const inputName = pipeline.schema.columns.find(
    ({ name }) => dateColumn !== undefined && tryFindColumn(table, name) === dateColumn,
  )?.name;

  const source = { table, encoder, labelColumn, idColumn, dateColumn };
  const sessionRows = rows
    .map((row, i) => ({
      ...identities[i],
      source,
      row,
      date: parsed?.dates[i],
      encodingRow: firstEncodingRow + i,
    }))
    .filter(({ labels }) => !settings.labelledOnly || labels.length > 0);
  return {
    source,
    reader,
    rows: sessionRows,
    isComplete: sessionRows.length === rows.length,
    defaults: {
      dateColumn: expected ?? inputName ?? dateName,
      parseOptions: parsed?.parseOptions.dateOrder ? parsed.parseOptions : defaults.parseOptions,
    },
    warnings,
  };
}
