// Writes a table file of any supported format atomically.
import { writeFile } from 'node:fs/promises';
import { FewlabelError, parseOptions, withMessage, writeOutputFile } from '@fewlabel/core';
import * as z from 'zod';
import { checkDestination } from './files/destination.js';
import { getTableFormat, TABLE_EXTENSIONS } from './formats.js';
import { messages } from './messages.js';
import type { OutputBatches, OutputCell, OutputRow, Table, UpdateBatches } from './table.js';
import { getOutputCell } from './values/formatted-cells.js';

/** Options of `writeTable`. */
export interface WriteOptions {
  /** The input table. The output uses its delimiter and decimal mark, and never replaces its file. */
  readonly like?: Table;
  /** Replaces a file that fewlabel did not write, or that has changed since. Default: false. */
  readonly overwrite?: boolean;
}

const writeOptions = z.strictObject({
  like: z
    .custom<Table>((value) => typeof value === 'object', withMessage(messages.expectedTable()))
    .optional(),
  overwrite: z.boolean().optional(),
});

/** Passes `batches` through, and throws at the first row without `columnCount` cells. */
async function* checkCellCounts<Row>(
  file: string,
  columnCount: number,
  batches: AsyncIterable<readonly Row[]> | Iterable<readonly Row[]>,
  countCells: (row: Row) => number,
): AsyncGenerator<readonly Row[]> {
  let firstLine = 2;
  for await (const rows of batches) {
    const index = rows.findIndex((row) => countCells(row) !== columnCount);
    if (index >= 0) {
      const detail = messages.cellCountMismatch({
        cellCount: countCells(rows[index]),
        columnCount,
      });
      throw new FewlabelError('SHAPE_MISMATCH', detail, { file, row: firstLine + index });
    }
    firstLine += rows.length;
    yield rows;
  }
}

/**
 * Streams rows into a file atomically, in the format of its extension.
 *
 * @param file - The output path, with one of `TABLE_EXTENSIONS`.
 * @param columns - The column names.
 * @param batches - The rows, each with one cell per column.
 * @param options - The input table, and whether to overwrite.
 * @returns A promise that resolves when the file is complete.
 * @throws `UNSAFE_OUTPUT` or `INVALID_OPTION` as `checkDestination` does; `SHAPE_MISMATCH` for a
 *   row of another length; `LIMIT_EXCEEDED` past the limits of XLSX; `DISK_FULL`.
 * @example
 * await writeTable('scores.xlsx', ['id', 'score'], [[['007', 0.93]]]);
 */
export async function writeTable(
  file: string,
  columns: readonly string[],
  batches: OutputBatches,
  options?: WriteOptions,
): Promise<void> {
  const { like, overwrite } = parseOptions(writeOptions, options);
  await checkDestination(file, { extensions: TABLE_EXTENSIONS, inputs: [like?.file], overwrite });
  const checked = checkCellCounts(file, columns.length, batches, (row) => row.length);
  const content = await getTableFormat(file).encode({ file, columns, batches: checked, like });
  await writeOutputFile(file, (handle) => writeFile(handle, content), { overwrite });
}

/** Converts updates to complete rows. `indices` has the output column of each value. */
async function* applyUpdates(
  batches: UpdateBatches,
  indices: readonly number[],
): AsyncGenerator<OutputRow[]> {
  for await (const updates of batches) {
    yield updates.map(({ row, values }) => {
      const cells: OutputCell[] = row.cells.map((_, index) => getOutputCell(row, index));
      indices.forEach((column, index) => (cells[column] = values[index] ?? cells[column] ?? ''));
      return cells;
    });
  }
}

/**
 * Writes a copy of `table` with columns added or updated. From XLSX to XLSX, the copy is the whole
 * input workbook, with its other sheets, titles, formats, formulas, hyperlinks and merged cells.
 *
 * @param file - The output path, with one of `TABLE_EXTENSIONS`.
 * @param table - The input table.
 * @param columns - The columns to set. A name in `table.columns` is updated in place, and any other
 *   is appended.
 * @param batches - Every row of `table`, in order, with one value per entry of `columns`.
 * @param options - Whether to overwrite.
 * @returns A promise that resolves when the file is complete.
 * @throws The errors of `writeTable`; `INVALID_DATA` if the rows do not match the input sheet.
 * @example
 * async function* countCells(table) {
 *   for await (const rows of table.batches())
 *     yield rows.map((row) => ({ row, values: [row.cells.filter(Boolean).length] }));
 * }
 * const table = await openTable('reports.xlsx');
 * await writeTableWithColumns('counted.xlsx', table, ['cells'], countCells(table));
 */
export async function writeTableWithColumns(
  file: string,
  table: Table,
  columns: readonly string[],
  batches: UpdateBatches,
  options?: Pick<WriteOptions, 'overwrite'>,
): Promise<void> {
  const { overwrite } = parseOptions(writeOptions.omit({ like: true }), options);
  const name = columns.find((column, index) => columns.indexOf(column) !== index);
  if (name !== undefined)
    throw new FewlabelError('INVALID_OPTION', messages.duplicateOutputColumn({ name }), { file });
  const allColumns = [...new Set([...table.columns, ...columns])];
  const checked = checkCellCounts(file, columns.length, batches, ({ values }) => values.length);
  if (!table.file || !table.worksheet || !/\.xlsx$/i.test(file)) {
    const indices = columns.map((column) => allColumns.indexOf(column));
    return writeTable(file, allColumns, applyUpdates(checked, indices), { like: table, overwrite });
  }
  await checkDestination(file, { extensions: TABLE_EXTENSIONS, inputs: [table.file], overwrite });
  const { patchWorkbook } = await import('./xlsx/patch/patch-workbook.js');
  const content = patchWorkbook({
    inputFile: table.file,
    outputFile: file,
    worksheet: table.worksheet,
    tableColumns: table.columns,
    columns,
    batches: checked,
  });
  await writeOutputFile(file, (handle) => writeFile(handle, content), { overwrite });
}
