// Encodes number, date and category columns as inputs of about 0 to 1.
import { normalizeCategory } from '../columns/labels.js';
import { memoize } from '../columns/memoize.js';

/** Piecewise-linear encoding: one input per bin, which rises from 0 to 1 between two knots. */
export interface ScaleField {
  readonly name: string;
  readonly kind: 'number' | 'date';
  /** The bin edges, in increasing order. */
  readonly knots: readonly number[];
  /** For a date, the indices into `CYCLES` whose sine and cosine follow the bins. */
  readonly cycles: readonly number[];
  /** The inputs of a missing value: the means, then an indicator if training had missing values. */
  readonly whenMissing: readonly number[];
}

/** One-hot encoding. */
export interface CategoryField {
  readonly name: string;
  readonly kind: 'category';
  /** One value per input. `null` is a value that unlearning erased. */
  readonly levels: readonly (string | null)[];
}

export type Field = ScaleField | CategoryField;

const DAY_MS = 86_400_000;
const CYCLES = [365.2425 * DAY_MS, 7 * DAY_MS, DAY_MS];
/** A knot is a value that this many rows have, or the rounded mean of this many adjacent values. */
const ROWS_PER_KNOT = 5;

export function getFieldWidth(field: Field): number {
  return field.kind === 'category' ? field.levels.length : field.whenMissing.length;
}

/** The end of each separately scaled group of a field's inputs: a date's bins, and each of its cycles. */
export function getGroupEnds(field: Field): number[] {
  const cycleStarts =
    field.kind === 'category' ? [] : field.cycles.map((_, i) => field.knots.length - 1 + 2 * i);
  return [...cycleStarts, getFieldWidth(field)];
}

/** Rounds a stored mean to 0.01. An exact mean, minus the remaining rows, would give an unlearned row. */
export function roundMean(mean: number): number {
  return Math.round(mean * 100) / 100;
}

/** Calls `addInput` for each non-zero input of `value`. Beyond the outer knots, the input saturates by tanh. */
export function encodeValue(
  { knots, cycles }: Pick<ScaleField, 'knots' | 'cycles'>,
  value: number,
  addInput: (input: number, amount: number) => void,
): void {
  const binCount = knots.length - 1;
  for (let bin = 0; bin < binCount; bin++) {
    const fraction = (value / 2 - knots[bin] / 2) / (knots[bin + 1] / 2 - knots[bin] / 2);
    if (fraction > 1) addInput(bin, bin === binCount - 1 ? 1 + Math.tanh(fraction - 1) : 1);
    else if (fraction > 0) addInput(bin, fraction);
    else if (fraction < 0 && bin === 0) addInput(bin, Math.tanh(fraction));
    else break;
  }
  for (let i = 0; i < cycles.length; i++) {
    const angle = (2 * Math.PI * value) / CYCLES[cycles[i]];
    addInput(binCount + 2 * i, (1 + Math.sin(angle)) / 2);
    addInput(binCount + 2 * i + 1, (1 + Math.cos(angle)) / 2);
  }
}

/** The power of ten that is at most half of `range`. */
function getRoundingStep(range: number): number {
  return 10 ** Math.floor(Math.log10(range / 2));
}

/** Replaces a quantile that fewer than `ROWS_PER_KNOT` rows have, so that no knot is one row's value. */
function anonymizeKnot(sorted: Float64Array, quantile: number): number {
  const first = sorted.indexOf(quantile);
  if (sorted[first + ROWS_PER_KNOT - 1] === quantile) return quantile;
  const start = Math.max(0, Math.min(first - 2, sorted.length - ROWS_PER_KNOT));
  const neighbors = sorted.subarray(start, start + ROWS_PER_KNOT);
  const mean = neighbors.reduce((sum, value) => sum + value / neighbors.length, 0);
  const step = getRoundingStep(neighbors[neighbors.length - 1] - neighbors[0]);
  return step > 0 && Number.isFinite(step) ? (Math.floor(mean / step) + 0.5) * step : mean;
}

/** Quantiles, with each repeated value counted for at most one bin's number of rows. */
function chooseKnots(sorted: Float64Array, binCount: number): number[] {
  if (sorted.length === 0) return [0, 1];
  const maxRunLength = Math.ceil(sorted.length / binCount);
  const thinned = sorted.filter((value, i) => sorted[i - maxRunLength] !== value);
  const quantiles = Array.from({ length: binCount + 1 }, (_, i) =>
    anonymizeKnot(sorted, thinned[Math.round((i * (thinned.length - 1)) / binCount)]),
  );
  const knots = [...new Set(quantiles)].sort((a, b) => a - b);
  if (knots.length > 1) return knots;
  const [knot] = knots;
  const halfWidth = 5 * getRoundingStep(sorted[sorted.length - 1] - sorted[0]);
  return halfWidth > 0 ? [knot - halfWidth, knot + halfWidth] : [knot, knot + Math.abs(knot) + 1];
}

export function fitScaleField(
  name: string,
  kind: ScaleField['kind'],
  values: readonly (number | undefined)[],
  binCount: number,
): ScaleField {
  const sorted = new Float64Array(values.filter((value) => value !== undefined)).sort();
  const knots = chooseKnots(sorted, binCount);
  const range = sorted[sorted.length - 1] - sorted[0];
  const variesWithin = (period: number): boolean =>
    range >= period && sorted.some((time) => (time - sorted[0]) % period !== 0);
  const cycles =
    kind === 'date' ? [...CYCLES.keys()].filter((cycle) => variesWithin(CYCLES[cycle])) : [];
  const sums = new Array<number>(knots.length - 1 + 2 * cycles.length).fill(0);
  const addToSum = (input: number, amount: number): void => void (sums[input] += amount);
  for (const value of sorted) encodeValue({ knots, cycles }, value, addToSum);
  const means = sums.map((sum) => roundMean(sum / (sorted.length || 1)));
  return {
    name,
    kind,
    knots,
    cycles,
    whenMissing: sorted.length < values.length ? [...means, 1] : means,
  };
}

/** Assigns `maxLevelCount` inputs to the columns' most frequent values. A value in one row, or in all, gets none. */
export function fitCategoryFields(
  columns: readonly { name: string; cells: readonly string[] }[],
  maxLevelCount: number,
): CategoryField[] {
  const normalize = memoize(normalizeCategory);
  const candidates = columns.flatMap(({ cells }, column) => {
    const counts = new Map<string, number>();
    for (const key of cells.map(normalize)) counts.set(key, (counts.get(key) ?? 0) + 1);
    return Array.from(counts, ([level, count]) => ({ column, level, count })).filter(
      ({ count }) => count > 1 && count < cells.length,
    );
  });
  const retained = candidates
    .sort((a, b) => b.count - a.count)
    .slice(0, Math.max(maxLevelCount, 2 * columns.length));
  return columns.map(({ name }, index) => ({
    name,
    kind: 'category',
    levels: retained.filter(({ column }) => column === index).map(({ level }) => level),
  }));
}
