// Dense row-major matrices on one typed array.
import { FewlabelError } from '@fewlabel/core';
import type { Message } from '@fewlabel/core/messages';
import { messages } from '../messages.js';

/** The element storage of a matrix. */
export type FloatArray = Float32Array | Float64Array;

/** A dense matrix as a plain record, which can be saved or sent to a worker. */
export interface Matrix<Data extends FloatArray = Float64Array> {
  /** The row count. */
  readonly rows: number;
  /** The column count. */
  readonly columns: number;
  /** The entries in row-major order: entry (i, j) is `data[i * columns + j]`. */
  readonly data: Data;
}

type Shape = Pick<Matrix, 'rows' | 'columns'>;

export function formatShape({ rows, columns }: Shape): string {
  return `${rows}×${columns}`;
}

/** Throws `SHAPE_MISMATCH` unless the parameter `name` has the shape `rows` × `columns`. */
export function checkDimensions(name: string, actual: Shape, rows: number, columns: number): void {
  if (actual.rows === rows && actual.columns === columns) return;
  const shapes = { expected: formatShape({ rows, columns }), shape: formatShape(actual) };
  throw new FewlabelError('SHAPE_MISMATCH', messages.unexpectedShape({ name, ...shapes }));
}

/** Throws `SHAPE_MISMATCH` unless the product of `left` and `right` is defined. */
export function checkProductShapes(left: Shape, right: Shape): void {
  if (left.columns === right.rows) return;
  const shapes = { left: formatShape(left), right: formatShape(right) };
  throw new FewlabelError('SHAPE_MISMATCH', messages.productShapeMismatch(shapes));
}

export function checkIndex(axis: 'row' | 'column', index: number, count: number): void {
  if (Number.isInteger(index) && index >= 0 && index < count) return;
  throw new FewlabelError(
    'SHAPE_MISMATCH',
    messages.indexOutOfRange({ axis, index: String(index), count }),
  );
}

/**
 * Wraps a typed array as a matrix, without copying it.
 *
 * @param rows - The row count.
 * @param columns - The column count.
 * @param data - The entries in row-major order.
 * @returns The matrix.
 * @throws `SHAPE_MISMATCH` unless `data` has `rows * columns` entries.
 * @example
 * matrix(1, 2, Float64Array.of(3, 4));
 */
export function matrix<Data extends FloatArray>(
  rows: number,
  columns: number,
  data: Data,
): Matrix<Data> {
  const hasValidShape =
    Number.isInteger(rows) && Number.isInteger(columns) && rows >= 0 && columns >= 0;
  if (hasValidShape && rows * columns === data.length) return { rows, columns, data };
  const shape = formatShape({ rows, columns });
  throw new FewlabelError(
    'SHAPE_MISMATCH',
    messages.dataLengthMismatch({ length: data.length, shape }),
  );
}

/**
 * Creates a float64 matrix of zeros.
 *
 * @param rows - The row count.
 * @param columns - The column count.
 * @returns The matrix.
 * @example
 * zeros(2, 3).data.length; // 6
 */
export function zeros(rows: number, columns: number): Matrix {
  return matrix(rows, columns, new Float64Array(rows * columns));
}

/** Zeros in the precision of `like`. */
export function createZerosLike<Data extends FloatArray>(
  like: Matrix<Data>,
  rows: number,
  columns: number,
): Matrix<Data> {
  const ArrayType = like.data.constructor as new (length: number) => Data;
  return { rows, columns, data: new ArrayType(rows * columns) };
}

/**
 * Creates an identity matrix.
 *
 * @param size - The row and column count.
 * @returns The matrix.
 * @example
 * toRows(identity(2)); // [[1, 0], [0, 1]]
 */
export function identity(size: number): Matrix {
  const result = zeros(size, size);
  for (let i = 0; i < size; i++) result.data[i * (size + 1)] = 1;
  return result;
}

/**
 * Copies rows of numbers into a float64 matrix.
 *
 * @param rows - Rows of equal length.
 * @returns The matrix.
 * @throws `SHAPE_MISMATCH` if the lengths differ.
 * @example
 * fromRows([[1, 2], [3, 4]]);
 */
export function fromRows(rows: readonly ArrayLike<number>[]): Matrix {
  const result = zeros(rows.length, rows[0]?.length ?? 0);
  rows.forEach((row, i) => {
    if (row.length !== result.columns) {
      const detail = messages.raggedRows({
        row: i + 1,
        length: row.length,
        expected: result.columns,
      });
      throw new FewlabelError('SHAPE_MISMATCH', detail);
    }
    result.data.set(row, i * result.columns);
  });
  return result;
}

/**
 * Copies a matrix into arrays.
 *
 * @param source - The matrix.
 * @returns One array per row.
 * @example
 * toRows(zeros(1, 2)); // [[0, 0]]
 */
export function toRows(source: Matrix<FloatArray>): number[][] {
  return Array.from({ length: source.rows }, (_, i) => Array.from(rowOf(source, i)));
}

/**
 * Copies a matrix in single precision.
 *
 * @param source - The matrix.
 * @returns The float32 copy.
 * @example
 * toFloat32(identity(2));
 */
export function toFloat32(source: Matrix<FloatArray>): Matrix<Float32Array> {
  return { rows: source.rows, columns: source.columns, data: new Float32Array(source.data) };
}

/**
 * Copies a matrix in double precision.
 *
 * @param source - The matrix.
 * @returns The float64 copy.
 * @example
 * toFloat64(matrix(1, 1, Float32Array.of(2)));
 */
export function toFloat64(source: Matrix<FloatArray>): Matrix {
  return { rows: source.rows, columns: source.columns, data: new Float64Array(source.data) };
}

/**
 * Returns one row without copying it.
 *
 * @param source - The matrix.
 * @param row - The 0-based row index.
 * @returns A view of the row's entries.
 * @example
 * rowOf(identity(2), 1); // Float64Array [0, 1]
 */
export function rowOf<Data extends FloatArray>(source: Matrix<Data>, row: number): Data {
  const { columns, data } = source;
  return data.subarray(row * columns, (row + 1) * columns) as Data;
}

/**
 * Returns consecutive rows without copying them.
 *
 * @param source - The matrix.
 * @param start - The first row index.
 * @param end - The index after the last row. It is clamped to the row count.
 * @returns A view of the rows.
 * @example
 * rowRange(identity(3), 1, 10).rows; // 2
 */
export function rowRange<Data extends FloatArray>(
  source: Matrix<Data>,
  start: number,
  end: number,
): Matrix<Data> {
  if (start === 0 && end >= source.rows) return source;
  const { columns, data } = source;
  const rows = Math.max(0, Math.min(end, source.rows) - start);
  return { rows, columns, data: data.subarray(start * columns, (start + rows) * columns) as Data };
}

/**
 * Copies rows by index.
 *
 * @param source - The matrix.
 * @param rows - Row indices. The index −1 gives a row of zeros.
 * @returns A matrix with one row per index.
 * @throws `SHAPE_MISMATCH` for an index out of range.
 * @example
 * selectRows(identity(3), [2, 0]);
 */
export function selectRows<Data extends FloatArray>(
  source: Matrix<Data>,
  rows: readonly number[],
): Matrix<Data> {
  const result = createZerosLike(source, rows.length, source.columns);
  rows.forEach((row, i) => {
    if (row === -1) return;
    checkIndex('row', row, source.rows);
    result.data.set(rowOf(source, row), i * source.columns);
  });
  return result;
}

/**
 * Copies columns by index.
 *
 * @param source - The matrix.
 * @param columns - Column indices. The index −1 gives a column of zeros.
 * @returns A matrix with one column per index.
 * @throws `SHAPE_MISMATCH` for an index out of range.
 * @example
 * selectColumns(identity(3), [2, -1]);
 */
export function selectColumns(source: Matrix, columns: readonly number[]): Matrix {
  for (const column of columns) if (column !== -1) checkIndex('column', column, source.columns);
  const result = zeros(source.rows, columns.length);
  for (let i = 0, at = 0; i < source.rows; i++) {
    for (const column of columns) {
      result.data[at++] = column < 0 ? 0 : source.data[i * source.columns + column];
    }
  }
  return result;
}

/**
 * Transposes a matrix.
 *
 * @param source - The matrix.
 * @returns A copy in the same precision.
 * @example
 * transpose(zeros(2, 3)).rows; // 3
 */
export function transpose<Data extends FloatArray>(source: Matrix<Data>): Matrix<Data> {
  const { rows, columns, data } = source;
  const result = createZerosLike(source, columns, rows);
  const band = 16; // rows at a time, so that reads and writes both stay in cache
  for (let top = 0; top < rows; top += band) {
    const bottom = Math.min(rows, top + band);
    for (let j = 0; j < columns; j++) {
      for (let i = top; i < bottom; i++) result.data[j * rows + i] = data[i * columns + j];
    }
  }
  return result;
}

/** Copies the upper triangle onto the lower, in place. */
export function mirrorUpper<Data extends FloatArray>(square: Matrix<Data>): Matrix<Data> {
  const { rows: size, data } = square;
  for (let i = 1; i < size; i++) {
    for (let j = 0; j < i; j++) data[i * size + j] = data[j * size + i];
  }
  return square;
}

/**
 * Multiplies each column by its factor, in place.
 *
 * @param target - The matrix to modify.
 * @param factors - One factor per column.
 * @returns `target`.
 * @example
 * scaleColumns(identity(2), [2, 3]);
 */
export function scaleColumns(target: Matrix, factors: ArrayLike<number>): Matrix {
  const { rows, columns, data } = target;
  for (let i = 0, at = 0; i < rows; i++) {
    for (let j = 0; j < columns; j++) data[at++] *= factors[j];
  }
  return target;
}

/**
 * Computes the mean and population variance of each column.
 *
 * @param source - The matrix.
 * @returns The means and variances, which are 0 for a matrix without rows.
 * @example
 * columnMoments(fromRows([[1], [3]])); // means [2], variances [1]
 */
export function columnMoments(source: Matrix): { means: Float64Array; variances: Float64Array } {
  const { rows, columns, data } = source;
  const means = new Float64Array(columns);
  const variances = new Float64Array(columns);
  if (rows === 0) return { means, variances };
  // Shifting by the first row avoids cancellation, and gives a constant column a variance of exactly 0.
  for (let i = 0, at = 0; i < rows; i++) {
    for (let j = 0; j < columns; j++) {
      const offset = data[at++] - data[j];
      means[j] += offset;
      variances[j] += offset * offset;
    }
  }
  for (let j = 0; j < columns; j++) {
    variances[j] = Math.max(0, variances[j] / rows - (means[j] / rows) ** 2);
    means[j] = data[j] + means[j] / rows;
  }
  return { means, variances };
}

/**
 * Computes the squared Euclidean norm of each row.
 *
 * @param source - The matrix.
 * @returns One value per row.
 * @example
 * rowSquaredNorms(fromRows([[3, 4]])); // [25]
 */
export function rowSquaredNorms(source: Matrix): Float64Array {
  const { rows, columns, data } = source;
  const norms = new Float64Array(rows);
  for (let i = 0, at = 0; i < rows; i++) {
    let sum = 0;
    for (const end = at + columns; at < end; at++) sum += data[at] * data[at];
    norms[i] = sum;
  }
  return norms;
}

/**
 * Checks that every entry is finite.
 *
 * @param source - The matrix.
 * @param name - The matrix's name in the error message.
 * @throws `NOT_FINITE`, with the position of the first NaN or infinity.
 * @example
 * checkFinite(weights, 'weights');
 */
export function checkFinite(source: Matrix<FloatArray>, name?: string | Message): void {
  const { columns, data } = source;
  const index = findNonFinite(data);
  if (index < 0) return;
  const detail = messages.notFinite({
    value: String(data[index]),
    row: Math.floor(index / columns) + 1,
    column: (index % columns) + 1,
    name: name ?? messages.operand({ name: 'matrix' }),
  });
  throw new FewlabelError('NOT_FINITE', detail);
}

/** As `checkFinite`, with a translated name that is built only for an error. */
export function checkOperandFinite(
  source: Matrix<FloatArray>,
  name: 'left' | 'right' | 'product' | 'solution',
): void {
  if (findNonFinite(source.data) >= 0) checkFinite(source, messages.operand({ name }));
}

function findNonFinite(data: FloatArray): number {
  for (let at = 0; at < data.length; at++) if (data[at] - data[at] !== 0) return at;
  return -1;
}

/** The relative rounding error of the matrix's precision. */
export function getEpsilon({ data }: Matrix<FloatArray>): number {
  return data instanceof Float32Array ? 2 ** -23 : Number.EPSILON;
}
