// The types that every format is read into and written from.
import type { DecimalMark } from './values/numbers.js';

/** One data row of a table. */
export interface TableRow {
  /** One cell per column, `''` when empty. */
  readonly cells: readonly string[];
  /** The 1-based row number, as a spreadsheet shows it. */
  readonly line: number;
  /** Excel number format codes by column index, for the cells that have one. `@` marks text. */
  readonly numberFormats?: readonly (string | undefined)[];
  /**
   * The elements of each cell that was an array in JSONL or a record, by column index. The cell has
   * them joined with `;`. This property is not enumerable, so `{ ...row }` does not copy it.
   */
  readonly lists?: ReadonlyMap<number, readonly string[]>;
}

/** The position of a table's header in its grid of cells. */
export interface HeaderLocation {
  /** The 1-based number of the row that contains the column names. */
  readonly headerLine: number;
  /** The 0-based grid index of the table's first column. */
  readonly firstColumn: number;
  /** Whether the row above the header contains group names. */
  readonly hasGroupRow: boolean;
}

/** The position of a table in an XLSX workbook. */
export interface WorksheetLocation extends HeaderLocation {
  /** The path of the sheet's XML part in the archive. */
  readonly part: string;
}

/** Named columns and a repeatable stream of rows. */
export interface Table {
  /** The source path. Absent for a table in memory. */
  readonly file?: string;
  /** Unique column names. */
  readonly columns: readonly string[];
  /** The decimal mark that the format implies. A column's values may contradict it. */
  readonly decimalMark?: DecimalMark;
  /** The delimiter of a text file with several columns. */
  readonly delimiter?: string;
  /** The table's position, if `file` is a workbook. */
  readonly worksheet?: WorksheetLocation;
  /** Reads the rows from the start. Leaving the loop early closes the file. */
  batches(): AsyncIterable<readonly TableRow[]>;
}

/** Options of `openTable`. */
export interface OpenOptions {
  /** A `TextDecoder` label such as `gb18030` or `utf-16le`. Default: UTF-8. */
  readonly encoding?: string;
  /** A sheet's name, or its 1-based position. Default: detected. */
  readonly sheet?: string | number;
  /** One character, or `tab`. Default: detected. */
  readonly delimiter?: string;
  /** The 1-based number of the row that contains the column names. Default: detected. */
  readonly headerRow?: number;
  /** Column names that the caller needs: a hint for detecting the delimiter, header and sheet. */
  readonly expectColumns?: readonly string[];
}

/** Reads all rows of a file, titles and header included, in chunks of any size. */
export type RowSource = () => AsyncIterable<readonly TableRow[]>;

/** An input cell with its number format, as `getOutputCell` returns it. */
export interface FormattedCell {
  /** The cell as in `TableRow.cells`, such as `0.125`. */
  readonly value: string;
  /** An Excel number format code such as `0.0%`, or `@` for text. */
  readonly numberFormat: string;
}

/** A cell to write. */
export type OutputCell = string | number | FormattedCell;

/** A row to write, with one cell per column. */
export type OutputRow = readonly OutputCell[];

/** Rows to write, in batches of any size. */
export type OutputBatches = AsyncIterable<readonly OutputRow[]> | Iterable<readonly OutputRow[]>;

/** An input row and the values that `writeTableWithColumns` sets in it. */
export interface RowUpdate {
  /** The row as `table.batches()` returned it. */
  readonly row: TableRow;
  /** One value per output column. `undefined` leaves the cell unchanged. */
  readonly values: readonly (OutputCell | undefined)[];
}

/** Row updates in the table's order, in batches of any size. */
export type UpdateBatches = AsyncIterable<readonly RowUpdate[]> | Iterable<readonly RowUpdate[]>;

/** The input of a format's encoder. */
export interface TableOutput {
  /** The output path, for error locations and extension-specific rules. */
  readonly file: string;
  readonly columns: readonly string[];
  readonly batches: OutputBatches;
  /** The table whose delimiter and decimal mark the output uses. */
  readonly like?: Table;
}

const MAX_BATCH_ROWS = 1000;

/** Splits `rows` into non-empty batches of equal size, each of at most 1,000 rows. */
export function* splitIntoBatches(rows: readonly TableRow[]): Generator<readonly TableRow[]> {
  const size = Math.ceil(rows.length / Math.ceil(rows.length / MAX_BATCH_ROWS));
  for (let start = 0; start < rows.length; start += size) yield rows.slice(start, start + size);
}
