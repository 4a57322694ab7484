// Finds the column that holds each report's date, and parses it.
import {
  findColumn,
  isMissing,
  parseDate,
  parseNumericDate,
  type Table,
  type TableRow,
} from '@fewlabel/table-io';
import { isNamedAsDate } from './column-kinds.js';
import { sampleEvenly } from './reports.js';
import { ValueReader, type ParseOptions } from './value-reader.js';

export const TIME_UNITS = ['day', 'week', 'month', 'quarter', 'year'] as const;
export type TimeUnit = (typeof TIME_UNITS)[number];

export interface ReportDate {
  /** Milliseconds since 1970, in UTC. */
  readonly time: number;
  /** The smallest unit that the cell gives. */
  readonly precision: TimeUnit;
}

export interface DateColumn {
  readonly index: number;
  /** Whether every sampled row has the same date, as in a column with the date of an export. */
  readonly isConstant: boolean;
}

const DATE_NAME = /date|time|year|month|day|when|日期|时间|時間|年|月/i;
const YEAR_AND_MONTH = /^((?:19|20)\d\d)(?:\.0|年|[-/.年]?(0[1-9]|1[0-2])月?|[-/年]([1-9])月?)?$/;
const DAY_IN_DIGITS = /^(?:19|20)\d{6}$/;
const SAMPLED_ROW_COUNT = 200;

/** Parses 2024, 202401, 2024-01 or 2024年1月. */
export function parsePeriod(cell: string): ReportDate | undefined {
  const [, year, padded, month = padded] = YEAR_AND_MONTH.exec(cell.normalize('NFKC').trim()) ?? [];
  if (!year) return undefined;
  return { time: Date.UTC(+year, month ? +month - 1 : 0), precision: month ? 'month' : 'year' };
}

/** Parses an option such as 2024, 2024-03 or 2024-03-31. */
export function parsePeriodName(text: string): ReportDate | undefined {
  const time = /^\d{4}(?:-\d\d){0,2}$/.test(text) ? Date.parse(text) : NaN;
  if (Number.isNaN(time) || !new Date(time).toISOString().startsWith(text)) return undefined;
  return { time, precision: (['year', 'month', 'day'] as const)[text.split('-').length - 1] };
}

/** A cell of digits alone is a date only under a column name such as "year". */
function createDateTest(name: string): (cell: string) => boolean {
  const [allowsPeriods, allowsSerials] = [DATE_NAME.test(name), isNamedAsDate(name)];
  return (cell) =>
    (parseDate(cell, 'dmy') ?? parseDate(cell, 'mdy')) !== undefined ||
    (allowsPeriods && (parsePeriod(cell) !== undefined || DAY_IN_DIGITS.test(cell.trim()))) ||
    (allowsSerials && parseNumericDate(cell) !== undefined);
}

/**
 * The first of `candidates` that holds dates and has at least a quarter as many distinct values as
 * the most varied date column. A constant column is chosen only if no date column varies.
 */
export function inferDateColumn(
  { columns }: Table,
  rows: readonly TableRow[],
  candidates: readonly number[] = [...columns.keys()],
): DateColumn | undefined {
  const sample = sampleEvenly(rows, SAMPLED_ROW_COUNT);
  const dateColumns = candidates.flatMap((index) => {
    const values = sample.map(({ cells }) => cells[index]).filter((cell) => !isMissing(cell));
    const isDate = createDateTest(columns[index]);
    if (!values.slice(0, 20).some(isDate)) return [];
    const dates = values.filter(isDate);
    return dates.length > 0.8 * values.length ? [{ index, valueCount: new Set(dates).size }] : [];
  });
  const maxValueCount = Math.max(...dateColumns.map(({ valueCount }) => valueCount));
  const chosen =
    dateColumns.find(({ valueCount }) => valueCount > 1 && 4 * valueCount >= maxValueCount) ??
    dateColumns.at(0);
  return chosen && { index: chosen.index, isConstant: chosen.valueCount === 1 };
}

/** Parses each row's date. The date order is inferred as for an input column. */
export async function readDates(
  table: Table,
  rows: readonly TableRow[],
  name: string,
  userOptions: ParseOptions,
  defaults: ParseOptions,
): Promise<{ dates: (ReportDate | undefined)[]; parseOptions: ParseOptions }> {
  const column = { index: findColumn(table, name), kind: 'date' } as const;
  const reader = new ValueReader(table, [column], userOptions, defaults);
  await reader.prepare(rows);
  const parseCell = reader.createParser(column);
  const dates = rows.map(({ cells }): ReportDate | undefined => {
    const time = parseCell(cells[column.index]);
    return time === undefined ? parsePeriod(cells[column.index]) : { time, precision: 'day' };
  });
  return { dates, parseOptions: reader.parseOptions };
}
