// Copies the value of a vertically merged cell, which the file stores once, to each of its rows.
import { isNonEmpty } from '../header/detect-header.js';
import { checkLimit } from '../limits.js';
import type { RowSource, TableRow } from '../table.js';
import { streamPart } from './archive.js';
import { parseColumnIndex } from './cells.js';
import type { Sheet } from './workbook.js';

interface Merge {
  readonly column: number;
  readonly lastLine: number;
}

/** The vertical merges, by their first line. */
type Merges = Map<number, Merge[]>;

const MERGE = /<(?:\w+:)?mergeCell\s+ref=["']([A-Z]{1,3})(\d+):[A-Z]{1,3}(\d+)["']/g;
const MAX_TAG_LENGTH = 100;

/** Scans for merges, which follow the rows in a sheet. A text search is faster than parsing. */
export async function readMerges(file: string, sheet: Sheet): Promise<Merges> {
  const merges: Merges = new Map();
  let [unfinished, count] = ['', 0];
  const write = (chunk: string): void => {
    const text = unfinished + chunk;
    unfinished = /<[^<>]*$/.exec(text.slice(-MAX_TAG_LENGTH))?.[0] ?? '';
    if (!text.includes('mergeCell')) return;
    const completeTags = text.slice(0, text.length - unfinished.length);
    for (const [, letters, first, last] of completeTags.matchAll(MERGE)) {
      if (+last <= +first) continue;
      checkLimit('xlsxMerges', ++count, { file });
      const merge = { column: parseColumnIndex(letters), lastLine: +last };
      merges.getOrInsert(+first, []).push(merge);
    }
  };
  const chunks = streamPart(file, sheet.part, { write }, 'xlsxSheetBytes');
  while (!(await chunks.next()).done);
  return merges;
}

/** Wraps `source` so that the merges below `headerLine` are filled in. Blank rows stay blank. */
export function fillMergedCells(source: RowSource, merges: Merges, headerLine: number): RowSource {
  if (merges.size === 0) return source;
  return async function* () {
    let open: (Merge & { text: string; numberFormat?: string })[] = [];
    function fillRow(row: TableRow): TableRow {
      if (row.line <= headerLine || !row.cells.some(isNonEmpty)) return row;
      const cells = [...row.cells];
      let numberFormats = row.numberFormats?.slice();
      open = open.filter(({ lastLine }) => lastLine >= row.line);
      for (const { column, text, numberFormat } of open) {
        while (cells.length <= column) cells.push('');
        cells[column] = text;
        if (numberFormat ?? numberFormats) (numberFormats ??= [])[column] = numberFormat;
      }
      for (const merge of merges.get(row.line) ?? [])
        if (cells[merge.column])
          open.push({
            ...merge,
            text: cells[merge.column],
            numberFormat: numberFormats?.[merge.column],
          });
      return { cells, line: row.line, ...(numberFormats && { numberFormats }) };
    }
    for await (const rows of source()) yield rows.map(fillRow);
  };
}
