// Decides which sheet column each output column is written to.
import { checkLimit } from '../../limits.js';
import type { UpdateBatches, WorksheetLocation } from '../../table.js';
import { streamPart } from '../archive.js';
import { parseColumnIndex } from '../cells.js';
import { createTagPattern, getAttribute, getRange, type CellRange } from './xml-tags.js';

/** The input of `patchWorkbook`. */
export interface PatchRequest {
  readonly inputFile: string;
  readonly outputFile: string;
  readonly worksheet: WorksheetLocation;
  /** The column names of the input table. */
  readonly tableColumns: readonly string[];
  /** The names of the columns to set. */
  readonly columns: readonly string[];
  readonly batches: UpdateBatches;
}

/** All column indices are 0-based positions in the sheet. */
export interface PatchPlan extends PatchRequest {
  /** The sheet column of each entry of `columns`. */
  readonly targetColumns: readonly number[];
  readonly appendedNames: readonly string[];
  /** The last column of the input table. */
  readonly lastTableColumn: number;
  readonly firstAppendedColumn: number;
  readonly lastAppendedColumn: number;
  /** The merged ranges below the header that intersect a column that is updated in place. */
  readonly updatedMerges: readonly CellRange[];
}

const FORMULA_CELL = /<(?:\w+:)?c(\s[^>]*)(?<!\/)>\s*<(?:\w+:)?f[\s/>]/g;
const MERGE_TAG = createTagPattern('mergeCell');
/** Chunks are scanned with this overlap, so that no tag is missed at a chunk boundary. */
const OVERLAP_LENGTH = 300;

/** Finds the merged ranges and the last column with a formula, from the header row down. */
async function scanSheet({
  inputFile: file,
  worksheet,
}: PatchRequest): Promise<{ merges: CellRange[]; lastFormulaColumn: number }> {
  const merges = new Map<string, CellRange>();
  let lastFormulaColumn = -1;
  let overlap = '';
  const write = (chunk: string): void => {
    const text = overlap + chunk;
    overlap = text.slice(-OVERLAP_LENGTH);
    for (const [, attributes] of text.matchAll(FORMULA_CELL)) {
      const address = getAttribute(attributes, 'r') ?? '';
      if (Number(address.replace(/^\D+/, '')) >= worksheet.headerLine)
        lastFormulaColumn = Math.max(lastFormulaColumn, parseColumnIndex(address));
    }
    if (!text.includes('mergeCell')) return;
    for (const [tag] of text.matchAll(MERGE_TAG)) merges.set(tag, getRange(tag));
    checkLimit('xlsxMerges', merges.size, { file });
  };
  const chunks = streamPart(file, worksheet.part, { write }, 'xlsxSheetBytes');
  while (!(await chunks.next()).done);
  return {
    merges: [...merges.values()].filter(({ lastLine }) => lastLine >= worksheet.headerLine),
    lastFormulaColumn,
  };
}

export async function createPatchPlan(request: PatchRequest): Promise<PatchPlan> {
  const { worksheet, tableColumns, columns } = request;
  const { merges, lastFormulaColumn } = await scanSheet(request);
  const lastTableColumn = worksheet.firstColumn + tableColumns.length - 1;
  // A formula with an empty result, or a merged range, can occupy cells right of the table.
  const firstAppendedColumn =
    1 +
    merges.reduce(
      (max, { lastColumn }) => Math.max(max, lastColumn),
      Math.max(lastTableColumn, lastFormulaColumn),
    );
  const appendedNames = columns.filter((name) => !tableColumns.includes(name));
  const lastAppendedColumn = firstAppendedColumn + appendedNames.length - 1;
  checkLimit('columns', lastAppendedColumn + 1, { file: request.outputFile });
  const targetColumns = columns.map((name) =>
    appendedNames.includes(name)
      ? firstAppendedColumn + appendedNames.indexOf(name)
      : worksheet.firstColumn + tableColumns.indexOf(name),
  );
  const updatedMerges = merges.filter(
    ({ firstLine, firstColumn, lastColumn }) =>
      firstLine > worksheet.headerLine &&
      targetColumns.some((column) => column >= firstColumn && column <= lastColumn),
  );
  return {
    ...request,
    targetColumns,
    appendedNames,
    lastTableColumn,
    firstAppendedColumn,
    lastAppendedColumn,
    updatedMerges,
  };
}
