// Converts the raw rows of a CSV file or a sheet to a table with a header and rectangular rows.
import { FewlabelError } from '@fewlabel/core';

import { deduplicateNames, getHeaderNames, isGroupRow } from './column-names.js';
import { createDataRowFilter } from './data-rows.js';
import { chooseHeader, getRowExtent, isNonEmpty } from './detect-header.js';
import { checkLimit } from '../limits.js';
import { messages } from '../messages.js';
import {
  splitIntoBatches,
  type HeaderLocation,
  type OpenOptions,
  type RowSource,
  type Table,
  type TableRow,
} from '../table.js';

const SAMPLE_ROWS = 100;

/** A file's first non-blank rows, and the parse error that ended the sample early, if any. */
export interface Sample {
  readonly rows: readonly TableRow[];
  readonly parseError?: FewlabelError;
}

export async function takeSample(
  file: string,
  source: RowSource,
  { headerRow = 1 }: OpenOptions,
): Promise<Sample> {
  const rows: TableRow[] = [];
  try {
    for await (const chunk of source()) {
      for (const row of chunk) {
        // A trailing delimiter adds a cell.
        checkLimit('columns', row.cells.length - 1, { file, row: row.line });
        if (row.line < headerRow - 1 || !row.cells.some(isNonEmpty)) continue;
        if (rows.push(row) === SAMPLE_ROWS) return { rows };
      }
    }
  } catch (error) {
    if (error instanceof FewlabelError && error.location.row) return { rows, parseError: error };
    throw error;
  }
  return { rows };
}

function requireHeader(file: string, { rows, parseError }: Sample, options: OpenOptions): number {
  if (parseError) throw parseError;
  const { index, alternativeIndex } = chooseHeader(rows, options);
  if (index < 0) {
    const row = options.headerRow;
    const message = row ? messages.emptyHeaderRow({ headerRow: row }) : messages.emptyTable();
    throw new FewlabelError('INVALID_DATA', message, { file, row });
  }
  const { line, cells } = rows[index];
  if (alternativeIndex !== undefined) {
    const message = messages.ambiguousHeaderRow({
      row: line,
      alternativeRow: rows[alternativeIndex].line,
    });
    throw new FewlabelError('INVALID_DATA', message, { file });
  }
  if (cells.some((cell) => cell.includes('\0'))) {
    const message = messages.nulInHeader();
    throw new FewlabelError('UNREADABLE_FILE', message, { file, row: line });
  }
  return index;
}

/** Creates the table in `source`, without blank rows or the empty columns at its sides. */
export function createGridTable(
  file: string,
  source: RowSource,
  sample: Sample,
  options: OpenOptions,
): { table: Table; location: HeaderLocation } {
  const index = requireHeader(file, sample, options);
  const header = sample.rows[index];
  const names = getHeaderNames(header, sample.rows[index - 1]);
  // Rows longer than the header are errors, and must not widen the table.
  const body = sample.rows.slice(index + 1).filter(({ cells }) => cells.length <= names.length);
  const rows = [{ cells: names, line: header.line }, ...body];
  const start = Math.min(...rows.map(({ cells }) => cells.findIndex(isNonEmpty)));
  const end = Math.max(...rows.map(getRowExtent));
  checkLimit('columns', end - start, { file, row: header.line });
  const columns = deduplicateNames(names.slice(start, end));
  const isData = createDataRowFilter(header, sample.rows.slice(index + 1));

  function alignRow(row: TableRow): TableRow {
    const { cells, line, numberFormats } = row;
    if (start === 0 && cells.length === end) return row;
    const stray = cells.findIndex((cell, at) => (at < start || at >= end) && isNonEmpty(cell));
    if (stray >= 0) {
      const message = messages.cellOutsideHeader({
        cell: stray + 1,
        text: cells[stray].slice(0, 40),
        headerRow: header.line,
      });
      throw new FewlabelError('INVALID_DATA', message, { file, row: line });
    }
    const aligned = { cells: columns.map((_, at) => cells[start + at] ?? ''), line };
    return numberFormats ? { ...aligned, numberFormats: numberFormats.slice(start, end) } : aligned;
  }

  const table: Table = {
    file,
    columns,
    async *batches() {
      for await (const chunk of source()) {
        for (const batch of splitIntoBatches(chunk.filter(isData))) yield batch.map(alignRow);
      }
    },
  };
  const hasGroupRow = isGroupRow(sample.rows[index - 1], header);
  return { table, location: { headerLine: header.line, firstColumn: start, hasGroupRow } };
}
