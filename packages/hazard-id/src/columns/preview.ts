// The first rows of a table, with the likely role of each column.
import { findColumn, getDisplayText, type Table, type TableRow } from '@fewlabel/table-io';
import { detectIdColumn, inferColumnKind, type ColumnKind } from './column-kinds.js';
import { inferDateColumn } from './dates.js';
import { inferSeparator } from './label-checks.js';
import { findPredictionColumns, findUserColumns } from './output-columns.js';

/** The result of `previewTable`. */
export interface TablePreview {
  /** Each column's name and inferred kind. An empty column has no kind. */
  readonly columns: readonly { readonly name: string; readonly kind?: ColumnKind }[];
  /** The first 5 rows, with each cell truncated to 200 characters. */
  readonly rows: readonly (readonly string[])[];
  /** Likely values for the options of the same names. */
  readonly suggested: {
    /** The column of categories. It may be empty. */
    readonly label?: string;
    /** The separator in that column: `;`, `|`, `、` or the two characters `\n`. */
    readonly multiLabel?: string;
    /** The column that identifies a report. */
    readonly id?: string;
    /** The column of report dates. It is never a constant one. */
    readonly date?: string;
    /** The longest text column, if there is one. */
    readonly text: readonly string[];
  };
}

const [SAMPLED_ROW_COUNT, SHOWN_ROW_COUNT, MAX_CELL_LENGTH] = [1000, 5, 200];
const LABEL_NAME =
  /label|categor|class|hazard|outcome|domain|factor|primary problem|类别|分类|类型|标签/i;
const CATEGORY_NAME = /label|categor|类别|分类|标签/i;
/** Shorter texts are more often names or lists of codes than narratives. */
const MIN_NARRATIVE_BYTES = 30;

async function readFirstRows(table: Table): Promise<TableRow[]> {
  const rows: TableRow[] = [];
  for await (const batch of table.batches()) if (rows.push(...batch) >= SAMPLED_ROW_COUNT) break;
  return rows;
}

function suggestSeparator(cells: readonly string[]): string | undefined {
  if (cells.some((cell) => /[;；]/.test(cell))) return ';';
  const separator = inferSeparator(cells, 1);
  // Category names often contain commas.
  return separator === ',' ? undefined : separator;
}

/**
 * Reads the first 1,000 rows of a table and suggests training options.
 *
 * @param table - A table from `openTable` or `tableFromRecords`.
 * @returns Its columns, its first rows and the suggested options.
 * @throws `INVALID_DATA` or `UNREADABLE_FILE` if the rows cannot be read.
 * @example
 * const { suggested } = await previewTable(await openTable('reports.xlsx'));
 */
export async function previewTable(table: Table): Promise<TablePreview> {
  const rows = await readFirstRows(table);
  const columns = table.columns.map((name, column) => {
    const cells = rows.map((row) => row.cells[column]);
    const meanBytes = cells.reduce((sum, cell) => sum + Buffer.byteLength(cell), 0) / cells.length;
    return { name, kind: inferColumnKind(name, cells), cells, meanBytes };
  });
  const id = columns.find(
    ({ name, kind, cells }) =>
      kind &&
      detectIdColumn(name, kind, cells, rows.length) === 'certain' &&
      cells.every((cell) => cell.trim()) &&
      new Set(cells).size === cells.length,
  );
  const [narrative] = columns
    .filter(({ kind, meanBytes }) => kind === 'text' && meanBytes >= MIN_NARRATIVE_BYTES)
    .sort((a, b) => b.meanBytes - a.meanBytes);
  const predictionColumns = findPredictionColumns(table.columns);
  const others = findUserColumns(table.columns)
    .map((column) => columns[column])
    .filter((column) => column.kind && column !== id && column !== narrative)
    .filter(({ name }) => !predictionColumns.includes(name));
  const named = others.findLast(({ name }) => LABEL_NAME.test(name));
  const empty = findUserColumns(table.columns)
    .map((column) => columns[column])
    .filter(({ kind }) => !kind);
  // An empty "category" is what the user wants filled in, unless a column with such a name has values.
  const emptyCategory = others.some(({ name }) => CATEGORY_NAME.test(name))
    ? undefined
    : empty.findLast(({ name }) => CATEGORY_NAME.test(name));
  const label =
    emptyCategory ??
    named ??
    empty.findLast(({ name }) => LABEL_NAME.test(name)) ??
    others.findLast(({ kind }) => kind === 'category') ??
    empty.at(-1);
  const date = inferDateColumn(table, rows);
  return {
    columns: columns.map(({ name, kind }) => ({ name, kind })),
    rows: rows
      .slice(0, SHOWN_ROW_COUNT)
      .map((row) => row.cells.map((_, i) => getDisplayText(row, i).slice(0, MAX_CELL_LENGTH))),
    suggested: {
      label: label?.name,
      multiLabel: label && suggestSeparator(label.cells),
      id: id?.name,
      date: date && !date.isConstant ? table.columns[date.index] : undefined,
      text: narrative ? [narrative.name] : [],
    },
  };
}

/**
 * Reads the texts of a table's first rows, from which `chooseStaticEncoder` selects an encoder.
 *
 * @param table - A table from `openTable` or `tableFromRecords`.
 * @param columns - The text columns. Without any, the columns that look like text.
 * @returns One text for each of the first 1,000 rows.
 * @throws `UNKNOWN_COLUMN`; `INVALID_DATA` or `UNREADABLE_FILE` if the rows cannot be read.
 * @example
 * const { name, megabytes } = chooseStaticEncoder(await sampleTexts(table, ['narrative']));
 */
export async function sampleTexts(
  table: Table,
  columns: readonly string[] = [],
): Promise<string[]> {
  const rows = await readFirstRows(table);
  const isText = (index: number): boolean =>
    inferColumnKind(
      table.columns[index],
      rows.map(({ cells }) => cells[index]),
    ) === 'text';
  const indices =
    columns.length > 0
      ? columns.map((name) => findColumn(table, name))
      : [...table.columns.keys()].filter(isText);
  return rows
    .slice(0, SAMPLED_ROW_COUNT)
    .map(({ cells }) => indices.map((index) => cells[index]).join(' '));
}
