// Reads and writes JSON Lines: one object per line.
import { FewlabelError } from '@fewlabel/core';
import { deduplicateNames } from '../header/column-names.js';
import { messages } from '../messages.js';
import { formatCell, TEXT_FORMAT } from '../values/formatted-cells.js';
import { parseJsonAt } from './parse-json.js';
import { collectKeys, convertRecordToRow, type DataRecord } from './records.js';
import {
  splitIntoBatches,
  type OpenOptions,
  type OutputCell,
  type Table,
  type TableOutput,
  type TableRow,
} from '../table.js';
import { readLines } from '../files/text-file.js';

interface NumberedRecord {
  readonly record: DataRecord;
  readonly line: number;
}

async function* readRecords(file: string, encoding?: string): AsyncGenerator<NumberedRecord[]> {
  const expected = messages.jsonLines();
  for await (const lines of readLines(file, encoding)) {
    yield lines.map(({ text, line }) => ({
      record: parseJsonAt(text, expected, { file, row: line }) as DataRecord,
      line,
    }));
  }
}

/** Marks the JSON strings that look like numbers as text, so that XLSX output keeps their type. */
function markNumericStrings(
  row: TableRow,
  record: DataRecord,
  columns: readonly string[],
): TableRow {
  let numberFormats: string[] | undefined;
  for (let index = 0; index < columns.length; index++) {
    const value = record[columns[index]];
    if (typeof value === 'string' && /^-?\d[\d.]*$/.test(value))
      (numberFormats ??= [])[index] = TEXT_FORMAT;
  }
  return numberFormats ? Object.assign(row, { numberFormats }) : row;
}

/** Reads the whole file once to collect the columns, because any line may add a key. */
export async function openJsonl(file: string, { encoding }: OpenOptions): Promise<Table> {
  const keys = new Set<string>();
  for await (const records of readRecords(file, encoding)) {
    for (const { record, line } of records) collectKeys(record, keys, { file, row: line });
  }
  if (keys.size === 0) throw new FewlabelError('INVALID_DATA', messages.emptyTable(), { file });
  const table = { file, columns: [...keys] };
  return {
    ...table,
    decimalMark: '.',
    async *batches() {
      for await (const records of readRecords(file, encoding)) {
        yield* splitIntoBatches(
          records.map(({ record, line }) =>
            markNumericStrings(convertRecordToRow(record, table, line), record, table.columns),
          ),
        );
      }
    },
  };
}

function encodeCell(cell: OutputCell): string {
  return JSON.stringify(typeof cell === 'object' ? formatCell(cell) : cell);
}

export async function* encodeJsonl({ columns, batches }: TableOutput): AsyncGenerator<string> {
  const keys = deduplicateNames(columns).map((column) => `${JSON.stringify(column)}:`);
  for await (const rows of batches) {
    yield rows
      .map((row) => `{${row.map((cell, at) => keys[at] + encodeCell(cell)).join(',')}}\n`)
      .join('');
  }
}
