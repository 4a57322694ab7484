// Selects and opens the sheet of a workbook that contains the table.
import { FewlabelError } from '@fewlabel/core';
import { countExpected, normalizeName } from '../header/find-column.js';
import { createGridTable, takeSample, type Sample } from '../header/grid.js';
import { chooseHeader, countDistinct } from '../header/detect-header.js';
import { messages } from '../messages.js';
import type { OpenOptions, RowSource, Table } from '../table.js';
import { readMerges, fillMergedCells } from './merged-cells.js';
import { readSheetRows } from './sheet-rows.js';
import { readWorkbook, type Sheet, type Workbook } from './workbook.js';

interface Candidate {
  readonly sheet: Sheet;
  readonly source: RowSource;
  readonly sample: Sample;
  /** Higher for more of the expected names, then for several columns, then for any content. */
  readonly rank: number;
}

async function inspectSheet(
  workbook: Workbook,
  sheet: Sheet,
  options: OpenOptions,
): Promise<Candidate> {
  const source: RowSource = () => readSheetRows(workbook, sheet);
  const { rows: ragged, parseError } = await takeSample(workbook.file, source, options);
  // A sheet is a rectangle, although the file omits empty cells.
  const length = Math.max(...ragged.map(({ cells }) => cells.length));
  const rows = ragged.map(({ cells, line }) => ({
    cells: Array.from({ length }, (_, at) => cells[at] ?? ''),
    line,
  }));
  const { index, alternativeIndex } = chooseHeader(rows, options);
  const header = rows[alternativeIndex ?? index];
  const matchCount = header ? countExpected(header.cells, options.expectColumns) : 0;
  const shape = header ? Math.min(countDistinct(header), 2) : 0;
  const rank = matchCount > 0 ? 2 + matchCount : shape;
  return { sheet, source, sample: { rows, parseError }, rank };
}

function listCandidateSheets({ file, sheets }: Workbook, requested: OpenOptions['sheet']): Sheet[] {
  if (requested === undefined) return sheets.filter(({ hidden }) => !hidden);
  const isRequested = (name: string): boolean =>
    typeof requested === 'string' && normalizeName(name) === normalizeName(requested);
  const sheet = sheets.find(({ name }) => isRequested(name)) ?? sheets[Number(requested) - 1];
  if (sheet) return [sheet];
  const message = messages.unknownSheet({
    sheet: requested,
    sheets: sheets.map(({ name }) => name),
  });
  throw new FewlabelError('INVALID_OPTION', message, { file });
}

async function createSheetTable(
  file: string,
  { sheet, source, sample }: Candidate,
  options: OpenOptions,
): Promise<Table> {
  const { index } = chooseHeader(sample.rows, options);
  if (sample.parseError || index < 0) return createGridTable(file, source, sample, options).table;
  const merges = await readMerges(file, sheet);
  const { line } = sample.rows[index];
  // A name that is merged with the cell below shows a header of two rows.
  const hasSecondRow = merges.has(line) && sample.rows[index + 1]?.line === line + 1;
  const headerRow = options.headerRow ?? (hasSecondRow ? line + 1 : undefined);
  const mergedSource = fillMergedCells(source, merges, headerRow ?? line);
  const { table, location } = createGridTable(file, mergedSource, sample, {
    ...options,
    headerRow,
  });
  return { ...table, worksheet: { ...location, part: sheet.part } };
}

export async function openXlsx(file: string, options: OpenOptions): Promise<Table> {
  const workbook = await readWorkbook(file);
  const candidates: Candidate[] = [];
  for (const sheet of listCandidateSheets(workbook, options.sheet)) {
    candidates.push(await inspectSheet(workbook, sheet, options));
  }
  const topRank = Math.max(...candidates.map(({ rank }) => rank));
  const best = candidates.filter(({ rank }) => rank === topRank);
  if (best.length === 0)
    throw new FewlabelError('INVALID_DATA', messages.noVisibleSheet(), { file });
  if (best.length > 1 && topRank > 0) {
    const message = messages.ambiguousSheet({ sheets: best.map(({ sheet }) => sheet.name) });
    throw new FewlabelError('INVALID_DATA', message, { file });
  }
  return { ...(await createSheetTable(file, best[0], options)), decimalMark: '.' };
}
