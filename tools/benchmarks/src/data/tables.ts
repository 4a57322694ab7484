// Tables in memory.
import { fromRows, rowRange, type Matrix } from '@fewlabel/linalg-core';
import { openTable } from '@fewlabel/table-io';

export interface TableData {
  readonly columns: readonly string[];
  readonly rows: (readonly string[])[];
}

export interface NumericRows {
  readonly inputs: Matrix;
  readonly labels: readonly string[];
}

export async function readTable(file: string): Promise<TableData> {
  const table = await openTable(file);
  const batches = await Array.fromAsync(table.batches());
  return { columns: table.columns, rows: batches.flat().map(({ cells }) => cells) };
}

export async function readColumn(file: string, name: string): Promise<string[]> {
  const { columns, rows } = await readTable(file);
  const index = columns.indexOf(name);
  if (index < 0) throw new Error(`${file} has no column "${name}"`);
  return rows.map((cells) => cells[index]);
}

/** Reads numeric columns followed by one label column. */
export async function readNumericRows(file: string): Promise<NumericRows> {
  const { rows } = await readTable(file);
  return {
    inputs: fromRows(rows.map((cells) => cells.slice(0, -1).map(Number))),
    labels: rows.map((cells) => cells[cells.length - 1]),
  };
}

export function sliceRows(
  { inputs, labels }: NumericRows,
  start: number,
  end: number,
): NumericRows {
  return { inputs: rowRange(inputs, start, end), labels: labels.slice(start, end) };
}
