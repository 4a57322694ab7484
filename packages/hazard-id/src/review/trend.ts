// Counts each category over time.
import { FewlabelError } from '@fewlabel/core';
import { parsePeriodName, TIME_UNITS, type ReportDate, type TimeUnit } from '../columns/dates.js';
import { messages } from '../messages/index.js';
import { findRisingCategories, type RisingCategory } from './rising.js';

/** Counts of reports by period and category. */
export interface Trend {
  /** The option `unit`. By default, the smallest that gives at most 31 periods, or at most 60 with 5 reports each on average. */
  readonly unit: TimeUnit;
  /** The categories, the most frequent first. */
  readonly labels: readonly string[];
  /** Every period from the first to the last. A report counts for each of its labels, and `counts` follows `labels`. */
  readonly periods: readonly {
    /** The period's first day, in ISO 8601. */
    readonly start: string;
    /** The number of reports for each of `labels`. */
    readonly counts: readonly number[];
  }[];
  /** Each label's reports. Without `from` and `to`, it includes those without a date. */
  readonly totals: readonly number[];
  /** The number of reports without a date. */
  readonly undated: number;
  /** The categories that are rising beyond chance, the most certain first. */
  readonly rising: readonly RisingCategory[];
}

interface DatedLabels {
  readonly date?: ReportDate;
  readonly labels: readonly string[];
}

interface TrendRange {
  readonly unit?: TimeUnit;
  readonly from?: string;
  readonly to?: string;
}

const [MAX_SPARSE_PERIODS, MAX_DEFAULT_PERIODS, MAX_PERIODS] = [31, 60, 10_000];
const MIN_REPORTS_PER_PERIOD = 5;
const DAY_MS = 86_400_000;
/** 1970 began on a Thursday, and weeks start on Monday. */
const DAYS_BEFORE_FIRST_WEEK = 3;
const MONTHS = { month: 1, quarter: 3, year: 12 };

function getPeriodIndex(time: number, unit: TimeUnit): number {
  if (unit === 'day') return Math.floor(time / DAY_MS);
  if (unit === 'week') return Math.floor((time / DAY_MS + DAYS_BEFORE_FIRST_WEEK) / 7);
  const date = new Date(time);
  return Math.floor((12 * (date.getUTCFullYear() - 1970) + date.getUTCMonth()) / MONTHS[unit]);
}

function getPeriodStart(period: number, unit: TimeUnit): number {
  if (unit === 'day') return period * DAY_MS;
  if (unit === 'week') return (7 * period - DAYS_BEFORE_FIRST_WEEK) * DAY_MS;
  return Date.UTC(1970, period * MONTHS[unit]);
}

/** The start of the day, month or year after `date`. */
function getEndTime({ time, precision }: ReportDate): number {
  return getPeriodStart(getPeriodIndex(time, precision) + 1, precision);
}

function countPeriods(start: number, end: number, unit: TimeUnit): number {
  return start < end ? getPeriodIndex(end - 1, unit) - getPeriodIndex(start, unit) + 1 : 0;
}

function selectRange(
  reports: readonly DatedLabels[],
  { from = '', to = '' }: TrendRange,
): readonly DatedLabels[] {
  const [first, last] = [from, to].map(parsePeriodName);
  if (!first && !last) return reports;
  const [start, end] = [first?.time ?? -Infinity, last ? getEndTime(last) : Infinity];
  if (start >= end) throw new FewlabelError('INVALID_OPTION', messages.reversedRange({ from, to }));
  return reports.filter(({ date }) => date && date.time >= start && date.time < end);
}

function chooseUnit(
  dates: readonly ReportDate[],
  start: number,
  end: number,
  requested?: TimeUnit,
): TimeUnit {
  const units = TIME_UNITS.slice(
    dates.reduce((index, { precision }) => Math.max(index, TIME_UNITS.indexOf(precision)), 0),
  );
  const limit = Math.max(
    MAX_SPARSE_PERIODS,
    Math.min(MAX_DEFAULT_PERIODS, dates.length / MIN_REPORTS_PER_PERIOD),
  );
  const unit =
    requested ?? units.find((candidate) => countPeriods(start, end, candidate) <= limit) ?? 'year';
  if (!units.includes(unit))
    throw new FewlabelError('INVALID_OPTION', messages.unitTooFine({ unit, precision: units[0] }));
  const count = countPeriods(start, end, unit);
  if (count > MAX_PERIODS)
    throw new FewlabelError(
      'LIMIT_EXCEEDED',
      messages.tooManyPeriods({ count, limit: MAX_PERIODS }),
    );
  return unit;
}

/** The periods run from the first report in the range to the last. */
export function countOverTime(allReports: readonly DatedLabels[], range: TrendRange = {}): Trend {
  const reports = selectRange(allReports, range);
  const dates = reports.flatMap(({ date }) => date ?? []);
  const start = dates.reduce(
    (first, { time }) => Math.min(first, getPeriodStart(getPeriodIndex(time, 'day'), 'day')),
    Infinity,
  );
  const end = dates.reduce((last, date) => Math.max(last, getEndTime(date)), -Infinity);
  const unit = chooseUnit(dates, start, end, range.unit);
  const totals = new Map<string, number>();
  for (const { labels } of reports)
    for (const label of labels) totals.set(label, (totals.get(label) ?? 0) + 1);
  const ranked = [...totals].sort((a, b) => b[1] - a[1]);
  const labelIndices = new Map(ranked.map(([label], index) => [label, index]));
  const origin = getPeriodIndex(start, unit);
  const periods = Array.from({ length: countPeriods(start, end, unit) }, (_, i) => {
    const [periodStart, periodEnd] = [
      getPeriodStart(origin + i, unit),
      getPeriodStart(origin + i + 1, unit),
    ];
    return {
      start: new Date(periodStart).toISOString().slice(0, 10),
      counts: ranked.map(() => 0),
      reportCount: 0,
      duration: Math.min(end, periodEnd) - Math.max(start, periodStart),
    };
  });
  for (const { date, labels } of reports) {
    if (!date || labels.length === 0) continue;
    const period = periods[getPeriodIndex(date.time, unit) - origin];
    period.reportCount++;
    for (const label of labels) period.counts[labelIndices.get(label) as number]++;
  }
  const labels = [...labelIndices.keys()];
  return {
    unit,
    labels,
    periods: periods.map((period) => ({ start: period.start, counts: period.counts })),
    totals: ranked.map(([, total]) => total),
    undated: allReports.filter(({ date }) => !date).length,
    rising: findRisingCategories(labels, periods),
  };
}
