// Reads the small tables that describe recordings, checklists and schedules.
import { FewlabelError, type Message } from '@fewlabel/core';
import {
  findColumn,
  normalizeName,
  openTable,
  tryFindColumn,
  type DecimalMark,
  type OpenOptions,
  type Table,
} from '@fewlabel/table-io';
import { messages } from '../messages.js';

/** How a table is read: its `sheet`, `delimiter`, `headerRow` and `encoding`. */
export type LayoutOptions = Omit<OpenOptions, 'expectColumns'>;

/** One row from `readRecords`. */
export interface TableRecord<Name extends string> {
  /** Each column's trimmed text, which is empty if the column is absent. */
  readonly cells: Readonly<Record<Name, string>>;
  /** The table's decimal mark, if it is known. */
  readonly decimalMark?: DecimalMark;
  /** Creates an `INVALID_DATA` error that names the file, this row and `column`. */
  createError(column: Name, detail: Message): FewlabelError;
}

/** The columns that `readRecords` reads. */
export interface RecordColumns<Name extends string> {
  /** Each column's accepted headers. The first is used in errors. */
  readonly names: Readonly<Record<Name, readonly string[]>>;
  /** The columns that must be present. */
  readonly required: readonly NoInfer<Name>[];
  /** Whether another column is ignored, and not rejected. By default all are ignored. */
  readonly mayIgnore?: (column: string) => boolean;
  /** The columns that hold durations, in which Excel's reading of `1:10` is rejected. */
  readonly durations?: readonly NoInfer<Name>[];
}

/** The accepted headers of the columns that several tables have. */
export const COLUMN_NAMES = {
  video: ['video', 'file', 'path', 'filename', '视频', '文件'],
  start: ['start', 'start time', 'start seconds', 'start (s)', 'from', 'begin', '开始', '开始时间'],
  end: ['end', 'end time', 'end seconds', 'end (s)', 'to', 'stop', '结束', '结束时间'],
  camera: ['camera', '摄像头', '摄像机'],
  zone: ['zone', '区域'],
};

const YES_VALUES = ['yes', 'y', 'true', '1', '是', '禁止'];
const NO_VALUES = ['no', 'n', 'false', '0', '否', ''];

/** An empty cell is `false`. */
export function parseYesOrNo<Name extends string>(
  { cells, createError }: TableRecord<Name>,
  column: Name,
): boolean {
  const value = normalizeName(cells[column]);
  if (YES_VALUES.includes(value) || NO_VALUES.includes(value)) return YES_VALUES.includes(value);
  throw createError(column, messages.invalidYesOrNo({ value: cells[column] }));
}

export function isNoteColumn(column: string): boolean {
  return /^((note|comment|remark|detail)s?|description|inspector|round|name|id|no\.?|备注|说明|序号)$/i.test(
    column,
  );
}

/**
 * Excel stores a typed `1:10` as 01:10:00, and `0:30` as 00:30:00. A time cell of full minutes is
 * therefore ambiguous, unless its format shows it as minutes and seconds.
 */
function isAmbiguousExcelTime(cell: string, numberFormat = ''): boolean {
  if (!/[hs]/i.test(numberFormat) || !/^(?!00:00)\d+:\d\d:00$/.test(cell)) return false;
  return /h/i.test(numberFormat) || !cell.startsWith('00:');
}

/** In a table of one column, only its name distinguishes the header from a title above it. */
async function openWithHeader(
  file: string,
  expectColumns: string[],
  layout?: LayoutOptions,
): Promise<Table> {
  const table = await openTable(file, { ...layout, expectColumns });
  const isHeader = (columns: readonly string[]): boolean =>
    expectColumns.some((name) => tryFindColumn({ columns, file }, name) !== undefined);
  if (table.columns.length > 1 || isHeader(table.columns) || layout?.headerRow) return table;
  for await (const rows of table.batches()) {
    const header = rows.find(({ cells }) => isHeader(cells));
    if (header) return openTable(file, { ...layout, expectColumns, headerRow: header.line });
  }
  return table;
}

/**
 * Reads a small table into memory, with its columns under fixed names.
 *
 * @param file - A CSV, TSV, XLSX or JSONL file.
 * @param columns - The columns to read.
 * @param layout - The sheet, delimiter, header row and encoding, where they are not detected.
 * @returns One record for each row.
 * @throws `UNKNOWN_COLUMN` for a missing or unexpected column, `INVALID_DATA` for a table without
 * rows or an ambiguous Excel time, and `UNREADABLE_FILE`.
 * @example
 * const records = await readRecords('tags.csv', { names: { video: ['video'] }, required: ['video'] });
 */
export async function readRecords<Name extends string>(
  file: string,
  columns: RecordColumns<Name>,
  layout?: LayoutOptions,
): Promise<TableRecord<Name>[]> {
  const { names, required, mayIgnore = () => true, durations = [] } = columns;
  const entries = Object.entries(names) as [Name, readonly string[]][];
  const table = await openWithHeader(
    file,
    entries.flatMap(([, headers]) => headers),
    layout,
  );
  const indices = entries.map(([name, headers]) => {
    const index = headers
      .map((header) => tryFindColumn(table, header))
      .find((i) => i !== undefined);
    return [name, index ?? (required.includes(name) ? findColumn(table, headers[0]) : -1)] as const;
  });
  const unknownColumn = table.columns.find(
    (header, i) => !indices.some(([, index]) => index === i) && !mayIgnore(header),
  );
  if (unknownColumn !== undefined) {
    const detail = messages.unknownColumn({ columns: Object.keys(names) });
    throw new FewlabelError('UNKNOWN_COLUMN', detail, { file, column: unknownColumn });
  }
  const records: TableRecord<Name>[] = [];
  for await (const rows of table.batches()) {
    for (const { cells, line, numberFormats } of rows) {
      const createError = (column: Name, detail: Message): FewlabelError =>
        new FewlabelError('INVALID_DATA', detail, { file, row: line, column });
      const namedCells = indices.map(([name, index]) => {
        const value = cells[index]?.trim() ?? '';
        if (durations.includes(name) && isAmbiguousExcelTime(value, numberFormats?.[index]))
          throw createError(name, messages.excelTime({ value }));
        return [name, value];
      });
      const { decimalMark } = table;
      records.push({ cells: Object.fromEntries(namedCells), decimalMark, createError });
    }
  }
  if (records.length === 0)
    throw new FewlabelError('INVALID_DATA', messages.emptyTable(), { file });
  return records;
}
