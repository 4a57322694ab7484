// Finds the categories whose recent reports exceed what chance explains.
import { adjustPValues, computeBinomialTail, computeHypergeometricTail } from '@fewlabel/metrics';

/** A category that is rising beyond chance. */
export interface RisingCategory {
  /** The category. */
  readonly label: string;
  /** The first day of the recent periods, in ISO 8601. */
  readonly since: string;
  /** Its reports from that day on. */
  readonly count: number;
  /** How many it would have had at its earlier rate per day. */
  readonly expected: number;
  /** The p-value, adjusted for the number of categories and windows. It is at most 0.05. */
  readonly pValue: number;
}

export interface PeriodCounts {
  readonly start: string;
  /** The number of reports for each label. */
  readonly counts: readonly number[];
  readonly reportCount: number;
  /** The part of the period that the reports cover, in any one unit of time. */
  readonly duration: number;
}

const SIGNIFICANCE_LEVEL = 0.05;
/** The recent windows, as fractions of the periods. Each has at least one period. */
const WINDOW_FRACTIONS = [0, 1 / 8, 1 / 4, 1 / 2];

function sumPeriods(
  periods: readonly PeriodCounts[],
  getValue: (period: PeriodCounts) => number,
): number {
  return periods.reduce((sum, period) => sum + getValue(period), 0);
}

/**
 * Compares the last `length` periods with the earlier ones. The p-value is the larger of two: that of the
 * count per day, and that of the proportion of reports. More reporting alone, or a fall elsewhere, is then no rise.
 */
function testWindow(
  periods: readonly PeriodCounts[],
  labelIndex: number,
  length: number,
): Omit<RisingCategory, 'label'> {
  const recent = periods.slice(-length);
  const sumBoth = (getValue: (period: PeriodCounts) => number): number[] =>
    [recent, periods].map((selected) => sumPeriods(selected, getValue));
  const [count, total] = sumBoth(({ counts }) => counts[labelIndex]);
  const [recentReports, allReports] = sumBoth(({ reportCount }) => reportCount);
  const [recentDuration, duration] = sumBoth((period) => period.duration);
  const expected = ((total - count) * recentDuration) / (duration - recentDuration);
  // A category that every report has cannot change its proportion.
  const proportionPValue =
    total < allReports ? computeHypergeometricTail(count, allReports, total, recentReports) : 0;
  return {
    since: recent[0].start,
    count,
    expected,
    pValue: Math.max(
      proportionPValue,
      computeBinomialTail(count, total, recentDuration / duration),
    ),
  };
}

/** Adjusts for the windows by Bonferroni's method, and for the categories by Holm's. The lowest p-value is first. */
export function findRisingCategories(
  labels: readonly string[],
  periods: readonly PeriodCounts[],
): RisingCategory[] {
  if (periods.length < 2) return [];
  const lengths = [
    ...new Set(
      WINDOW_FRACTIONS.map((fraction) => Math.max(1, Math.floor(fraction * periods.length))),
    ),
  ];
  const tests = labels.map(
    (_, k) =>
      lengths
        .map((length) => testWindow(periods, k, length))
        .sort((a, b) => a.pValue - b.pValue)[0],
  );
  return adjustPValues(tests.map(({ pValue }) => pValue * lengths.length))
    .map((pValue, k) => ({ label: labels[k], ...tests[k], pValue }))
    .filter(({ pValue }) => pValue <= SIGNIFICANCE_LEVEL)
    .sort((a, b) => a.pValue - b.pValue);
}
