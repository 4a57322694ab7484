// Detects target leakage: a column that was derived from the label.
import { isMissing } from '@fewlabel/table-io';
import type { ColumnKind } from './column-kinds.js';
import { normalizeCategory, type LabelledRow } from './labels.js';
import { memoize } from './memoize.js';
import { sampleEvenly } from './reports.js';

const SAMPLED_ROW_COUNT = 2000;
/** A column that is empty in more than 75% of the rows cannot inflate a score by much. */
const MIN_NON_EMPTY_FRACTION = 0.25;
/** The fraction of rows whose cell must be the name of their label. */
const MIN_NAMING_FRACTION = 0.7;
/** The same for a cell that only contains the name. */
const MIN_MENTION_FRACTION = 0.95;
/** The highest error rate of value -> label that counts as a leak. A weaker predictor is used. */
const MAX_LOOKUP_ERROR = 0.05;
/** The highest error rate of label -> value that counts as a merged copy of the label. */
const MAX_MERGE_ERROR = 0.03;
/** Either mapping must also remove 85% of the errors of always answering the most frequent value. */
const MAX_RELATIVE_ERROR = 0.15;
const MIN_BASELINE_ERROR_COUNT = 8;
/** Values of this mean length are narratives, which determine their label without leaking it. */
const MIN_NARRATIVE_BYTES = 20;

function countMinority(values: readonly string[]): number {
  const groups = Map.groupBy(values, (value) => value).values();
  return values.length - groups.reduce((max, { length }) => Math.max(max, length), 0);
}

/** Whether `keys` determine `values`, among the rows whose key occurs at least twice. */
function isFunctionalDependency(
  keys: readonly string[],
  values: readonly string[],
  maxError: number,
): boolean {
  const groups = [...Map.groupBy(values, (_, i) => keys[i]).values()].filter(
    ({ length }) => length > 1,
  );
  const tested = groups.flat();
  // With fewer than 3 rows a key, the majority of each key is right by construction too often.
  if (tested.length < values.length / 2 || tested.length < 3 * groups.length) return false;
  const errorCount = groups.reduce((sum, group) => sum + countMinority(group), 0);
  const baselineErrorCount = countMinority(tested);
  return (
    baselineErrorCount >= MIN_BASELINE_ERROR_COUNT &&
    errorCount <= maxError * tested.length &&
    errorCount <= MAX_RELATIVE_ERROR * baselineErrorCount
  );
}

/**
 * Whether a column names the label, determines it (a recoded or finer copy), or is determined by it
 * (a merged copy). `isMainText` marks the longest text column, which is never a leak.
 */
export function revealsLabel(
  allRows: readonly LabelledRow[],
  column: number,
  kind: ColumnKind,
  isMainText: boolean,
): boolean {
  if (isMainText || kind === 'date') return false;
  const normalize = memoize(normalizeCategory);
  const sample = sampleEvenly(allRows, SAMPLED_ROW_COUNT);
  const distinctCount = new Set(sample.map(({ cells }) => cells[column])).size;
  const labelSetCount = new Set(sample.map(({ labels }) => labels.join('\n'))).size;
  // A measurement with many values may determine the label through a threshold.
  if (kind === 'number' && distinctCount > 2 * labelSetCount + 1) return false;
  const nonEmpty = sample.filter(({ cells }) => !isMissing(cells[column]));
  const canTestNonEmpty =
    nonEmpty.length < sample.length && nonEmpty.length >= MIN_NON_EMPTY_FRACTION * sample.length;

  return (canTestNonEmpty ? [sample, nonEmpty] : [sample]).some((rows) => {
    const values = rows.map(({ cells }) => normalize(cells[column]));
    const labelSets = rows.map(({ labels }) => labels.join('\n'));
    if (kind !== 'number' && countMinority(labelSets) >= 2) {
      const computeFraction = (test: (value: string, label: string) => boolean): number =>
        rows.filter(({ labels }, i) => labels.some((label) => test(values[i], normalize(label))))
          .length / rows.length;
      const majorityFraction = 1 - countMinority(labelSets) / rows.length;
      const minFraction = Math.max(MIN_NAMING_FRACTION, (1 + majorityFraction) / 2);
      if (computeFraction((value, label) => value === label) >= minFraction) return true;
      const mentions = (value: string, label: string): boolean =>
        Buffer.byteLength(label) > 2 && value.includes(label);
      if (kind === 'text')
        return computeFraction(mentions) >= Math.max(MIN_MENTION_FRACTION, minFraction);
    }
    if (kind === 'text') return false;
    const distinct = [...new Set(values)];
    const isNarrative =
      distinct.length > labelSetCount &&
      Buffer.byteLength(distinct.join('')) >= MIN_NARRATIVE_BYTES * distinct.length;
    return (
      (!isNarrative && isFunctionalDependency(values, labelSets, MAX_LOOKUP_ERROR)) ||
      isFunctionalDependency(labelSets, values, MAX_MERGE_ERROR)
    );
  });
}
