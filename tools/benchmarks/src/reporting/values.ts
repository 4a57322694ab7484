// The rows that benchmarks yield, and the rounding and formatting of their values.
import { z } from 'zod';
import { computeMean } from '../harness/timing.js';

const quantitySchema = z.strictObject({
  value: z.number(),
  min: z.number().optional(),
  max: z.number().optional(),
  /** Percent, seconds or a ratio. */
  unit: z.enum(['%', 's', 'x']).optional(),
});

export const rowSchema = z.strictObject({
  /** Distinguishes the tables of a benchmark that has several. */
  table: z.string().optional(),
  /** Identifies the row by column title: a later result with equal labels replaces it. */
  labels: z.record(z.string(), z.union([z.string(), z.number()])),
  values: z.record(z.string(), z.union([z.string(), z.number(), quantitySchema]).optional()),
  /** An agreement check failed. */
  failed: z.boolean().optional(),
});

export type Quantity = z.infer<typeof quantitySchema>;
export type Row = z.infer<typeof rowSchema>;
export type Rows = Iterable<Row> | AsyncIterable<Row>;

export function roundToDigits(value: number, digits = 3): number {
  return Number(value.toPrecision(digits));
}

/** The mean of `samples`, with their range if they differ after rounding. */
export function summarizeSamples(
  samples: readonly number[],
  round: (value: number) => number = roundToDigits,
): Quantity {
  const [value, min, max] = [computeMean(samples), Math.min(...samples), Math.max(...samples)].map(
    (sample) => round(sample),
  );
  return min === max ? { value } : { value, min, max };
}

export function toPercent(fractions: number | readonly number[]): Quantity {
  const round = (fraction: number): number => Number((100 * fraction).toFixed(1));
  return { ...summarizeSamples([fractions].flat(), round), unit: '%' };
}

export function toSeconds(seconds: number): Quantity {
  return { value: roundToDigits(seconds), unit: 's' };
}

export function toRatio(ratio: number): Quantity {
  return { value: roundToDigits(ratio, ratio < 1 ? 2 : 3), unit: 'x' };
}

export function formatNumber(value: number): string {
  return value.toLocaleString('en', { maximumFractionDigits: 6 });
}

function formatMagnitude(value: number, unit: Quantity['unit']): string {
  if (unit === '%') return value.toFixed(1);
  if (unit === 'x') return `${value}x`;
  if (unit === 's') {
    const [scale, symbol] = value < 1e-3 ? [1e6, 'µs'] : value < 1 ? [1e3, 'ms'] : [1, 's'];
    return `${formatNumber(value * scale)} ${symbol}`;
  }
  return value === 0 || (value >= 0.01 && value < 1e4) ? String(value) : value.toExponential(1);
}

export function formatValue(cell: Row['values'][string]): string {
  if (cell === undefined) return '';
  if (typeof cell === 'string') return cell;
  if (typeof cell === 'number') return formatNumber(cell);
  const { value, min, max, unit } = cell;
  const mean = formatMagnitude(value, unit);
  if (min === undefined || max === undefined) return mean;
  return `${mean} (${formatMagnitude(min, unit)}–${formatMagnitude(max, unit)})`;
}
