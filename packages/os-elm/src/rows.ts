// Validates the rows that callers pass in.
import { FewlabelError } from '@fewlabel/core';
import { fromRows, toFloat64, type FloatArray, type Matrix } from '@fewlabel/linalg-core';
import { messages } from './messages.js';

/** Rows of numbers, as a matrix or as arrays of equal length. */
export type Inputs = Matrix<FloatArray> | readonly ArrayLike<number>[];

export interface Rows {
  /** The input values of each row. */
  readonly inputs: Inputs;
  /** The sample weight of each row. Default: 1. */
  readonly weights?: ArrayLike<number>;
}

/**
 * Rows to unlearn. With forgetting, `positions` has the model's `position` when each was learned.
 */
export type WithPositions<Data> = Data & { readonly positions?: ArrayLike<number> };

/** Keeps every sum of squares finite, so that learning cannot fail halfway. */
const MAX_MAGNITUDE = 1e30;

export function toMatrix(source: Inputs, name: string, columns?: number): Matrix {
  const dense = 'data' in source ? source : fromRows(source);
  if (columns !== undefined && dense.columns !== columns) {
    if (dense.rows === 0) return { rows: 0, columns, data: new Float64Array(0) };
    throw new FewlabelError(
      'SHAPE_MISMATCH',
      messages.columnCountMismatch({ name, expected: columns, columnCount: dense.columns }),
    );
  }
  const { data } = dense;
  for (let at = 0; at < data.length; at++) {
    if (Math.abs(data[at]) <= MAX_MAGNITUDE) continue;
    const message = messages.valueOutOfRange({ name, max: MAX_MAGNITUDE, value: String(data[at]) });
    const location = {
      row: Math.floor(at / dense.columns) + 1,
      column: String((at % dense.columns) + 1),
    };
    throw new FewlabelError('NOT_FINITE', message, location);
  }
  return dense.data instanceof Float64Array ? (dense as Matrix) : toFloat64(dense);
}

export function checkLength(
  values: ArrayLike<unknown> | undefined,
  rows: number,
  name: string,
): void {
  if (values && values.length !== rows) {
    throw new FewlabelError(
      'SHAPE_MISMATCH',
      messages.lengthMismatch({ name, rowCount: rows, length: values.length }),
    );
  }
}

export function checkWeights(weights: ArrayLike<number> | undefined, rows: number): void {
  checkLength(weights, rows, 'weights');
  for (let row = 0; weights && row < rows; row++) {
    if (weights[row] >= 0 && weights[row] <= MAX_MAGNITUDE) continue;
    const message = messages.invalidWeight({ max: MAX_MAGNITUDE, value: String(weights[row]) });
    throw new FewlabelError('INVALID_DATA', message, { row: row + 1 });
  }
}

/** A copy with each row times the square root of its weight, or `source` itself without weights. */
export function applyRowWeights(source: Matrix, weights?: ArrayLike<number>): Matrix {
  if (!weights) return source;
  const { rows, columns, data } = source;
  const weighted = new Float64Array(data.length);
  for (let i = 0, at = 0; i < rows; i++) {
    const root = Math.sqrt(weights[i]);
    for (const end = at + columns; at < end; at++) weighted[at] = root * data[at];
  }
  return { rows, columns, data: weighted };
}
