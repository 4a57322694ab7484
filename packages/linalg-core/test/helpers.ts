// Naive arithmetic to compare with, and assertions on matrices.
import { Random } from '@fewlabel/core';
import { expect } from 'vitest';
import { SparseBuilder, toFloat32, toFloat64, zeros, type FloatArray, type Matrix } from '../src';

type Any = Matrix<FloatArray>;

export const PRECISIONS = [
  { precision: 'float64', convert: toFloat64 as (source: Any) => Any },
  { precision: 'float32', convert: toFloat32 as (source: Any) => Any },
] as const;

export const runs = (numRuns: number) => ({ seed: 1, numRuns });
export const matchCode = (code: string) => expect.objectContaining({ code });
export const asRow = (values: ArrayLike<number>) => build(1, values.length, (_, j) => values[j]);

export function build(rows: number, columns: number, entry: (i: number, j: number) => number) {
  const result = zeros(rows, columns);
  for (let i = 0; i < rows; i++) {
    for (let j = 0; j < columns; j++) result.data[i * columns + j] = entry(i, j);
  }
  return result;
}

export const at = (source: Any, i: number, j: number) => source.data[i * source.columns + j];

/** Integers from −4 to 4, whose products are exact in both precisions. */
export function integers(rows: number, columns: number, seed = 0) {
  const random = new Random(seed);
  return build(rows, columns, () => random.integer(9) - 4);
}

export function normals(rows: number, columns: number, seed = 0) {
  const random = new Random(seed);
  return build(rows, columns, () => random.normal());
}

export const flipped = (source: Any) =>
  build(source.columns, source.rows, (i, j) => at(source, j, i));
export const scaled = (source: Any, factor: number) =>
  build(source.rows, source.columns, (i, j) => at(source, i, j) * factor);
export const sum = (a: Any, b: Any) =>
  build(a.rows, a.columns, (i, j) => at(a, i, j) + at(b, i, j));
export const getUpperTriangle = (source: Any) =>
  build(source.rows, source.columns, (i, j) => (j < i ? 0 : at(source, i, j)));
export const diagonal = (values: ArrayLike<number>) =>
  build(values.length, values.length, (i, j) => (i === j ? values[i] : 0));

export function multiplyNaively(first: Any, ...rest: Any[]) {
  return rest.reduce<Matrix>(
    ({ rows, columns: depth, data: left }, { columns, data: right }) =>
      build(rows, columns, (i, j) => {
        let total = 0;
        for (let k = 0; k < depth; k++) total += left[i * depth + k] * right[k * columns + j];
        return total;
      }),
    toFloat64(first),
  );
}

export function toSparse(source: Any, precision: 'float32' | 'float64' = 'float64') {
  const builder = new SparseBuilder(source.columns, precision);
  for (let i = 0; i < source.rows; i++) {
    for (let j = 0; j < source.columns; j++)
      if (at(source, i, j) !== 0) builder.add(j, at(source, i, j));
    builder.endRow();
  }
  return builder.build();
}

/** Equal shapes, and entries that differ by at most `tolerance` times the largest expected one. */
export function expectClose(actual: Any, expected: Any, tolerance = 0) {
  expect([actual.rows, actual.columns, actual.data.length]).toEqual([
    expected.rows,
    expected.columns,
    expected.data.length,
  ]);
  let error = 0;
  let largest = 0;
  for (let i = 0; i < expected.data.length; i++) {
    error = Math.max(error, Math.abs(actual.data[i] - expected.data[i]));
    largest = Math.max(largest, Math.abs(expected.data[i]));
  }
  expect(error).toBeLessThanOrEqual(tolerance * largest);
}
