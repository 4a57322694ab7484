// Sparse matrices in compressed sparse row (CSR) format.
import { checkIndex, zeros, type FloatArray, type Matrix } from '../dense/matrix.js';

/** A matrix in compressed sparse row (CSR) format. Repeated entries of one position are summed. */
export interface SparseMatrix {
  /** The row count. */
  readonly rows: number;
  /** The column count. */
  readonly columns: number;
  /** Row i has the entries from `rowStarts[i]` up to `rowStarts[i + 1]`. */
  readonly rowStarts: Int32Array;
  /** The column index of each entry. */
  readonly indices: Int32Array;
  /** The value of each entry. */
  readonly values: FloatArray;
}

/** Below this many entries, a loop is faster than creating views to copy. */
const MIN_BULK_COPY_LENGTH = 32;

function growArray<Data extends Int32Array | FloatArray>(array: Data): Data {
  const ArrayType = array.constructor as new (length: number) => Data;
  const larger = new ArrayType(Math.ceil(array.length * 1.5) + 64);
  larger.set(array);
  return larger;
}

/** Builds a sparse matrix row by row. */
export class SparseBuilder {
  /** The number of finished rows. */
  rows = 0;
  #entries = 0;
  #rowStarts = new Int32Array(2);
  #indices = new Int32Array(0);
  #values: FloatArray;

  /**
   * Creates a builder without rows.
   *
   * @param columns - The column count.
   * @param precision - The type of the values.
   * @example
   * const builder = new SparseBuilder(1000, 'float32');
   */
  constructor(
    readonly columns: number,
    precision: 'float32' | 'float64' = 'float64',
  ) {
    this.#values = precision === 'float32' ? new Float32Array(0) : new Float64Array(0);
  }

  #growEntries(): void {
    this.#indices = growArray(this.#indices);
    this.#values = growArray(this.#values);
  }

  /**
   * Adds an entry to the current row.
   *
   * @param column - The column index.
   * @param value - The value.
   * @throws `SHAPE_MISMATCH` for an index out of range.
   * @example
   * builder.add(7, 0.5);
   */
  add(column: number, value: number): void {
    checkIndex('column', column, this.columns);
    if (this.#entries === this.#indices.length) this.#growEntries();
    this.#indices[this.#entries] = column;
    this.#values[this.#entries++] = value;
  }

  /**
   * Finishes the current row.
   *
   * @example
   * builder.endRow();
   */
  endRow(): void {
    if (++this.rows === this.#rowStarts.length) this.#rowStarts = growArray(this.#rowStarts);
    this.#rowStarts[this.rows] = this.#entries;
  }

  /**
   * Adds the entries of another matrix's row, and finishes the current row.
   *
   * @param source - The matrix.
   * @param row - The row index in `source`.
   * @throws `SHAPE_MISMATCH` for an index out of range.
   * @example
   * builder.copyRow(termCounts, 0);
   */
  copyRow(source: SparseMatrix, row: number): void {
    const { rows, rowStarts, indices, values } = source;
    checkIndex('row', row, rows);
    const [start, end] = [rowStarts[row], rowStarts[row + 1]];
    if (source.columns > this.columns || end - start < MIN_BULK_COPY_LENGTH)
      for (let at = start; at < end; at++) this.add(indices[at], values[at]);
    else {
      while (this.#entries + end - start > this.#indices.length) this.#growEntries();
      this.#indices.set(indices.subarray(start, end), this.#entries);
      this.#values.set(values.subarray(start, end), this.#entries);
      this.#entries += end - start;
    }
    this.endRow();
  }

  /**
   * Removes the last rows and any unfinished row.
   *
   * @param rows - The number of rows to keep.
   * @example
   * builder.truncate(0);
   */
  truncate(rows: number): void {
    this.rows = Math.min(this.rows, rows);
    this.#entries = this.#rowStarts[this.rows];
  }

  /**
   * Returns the finished rows without copying them.
   *
   * @returns A view of the builder's arrays.
   * @example
   * const termCounts = builder.build();
   */
  build(): SparseMatrix {
    const entries = this.#rowStarts[this.rows];
    return {
      rows: this.rows,
      columns: this.columns,
      rowStarts: this.#rowStarts.subarray(0, this.rows + 1),
      indices: this.#indices.subarray(0, entries),
      values: this.#values.subarray(0, entries),
    };
  }
}

/**
 * Copies rows of a sparse matrix by index.
 *
 * @param source - The matrix.
 * @param rows - Row indices.
 * @returns A matrix with one row per index.
 * @throws `SHAPE_MISMATCH` for an index out of range.
 * @example
 * selectSparseRows(termCounts, [2, 0]);
 */
export function selectSparseRows(source: SparseMatrix, rows: readonly number[]): SparseMatrix {
  const precision = source.values instanceof Float32Array ? 'float32' : 'float64';
  const builder = new SparseBuilder(source.columns, precision);
  for (const row of rows) builder.copyRow(source, row);
  return builder.build();
}

/**
 * Converts a sparse matrix to a dense one.
 *
 * @param source - The matrix.
 * @returns A float64 copy.
 * @example
 * toRows(toDense(builder.build()));
 */
export function toDense(source: SparseMatrix): Matrix {
  const { rows, columns, rowStarts, indices, values } = source;
  const result = zeros(rows, columns);
  for (let i = 0; i < rows; i++) {
    for (let at = rowStarts[i]; at < rowStarts[i + 1]; at++) {
      result.data[i * columns + indices[at]] += values[at];
    }
  }
  return result;
}

/**
 * Transposes a sparse matrix.
 *
 * @param source - The matrix.
 * @returns A copy in the same precision.
 * @example
 * const byTerm = transposeSparse(termCounts);
 */
export function transposeSparse(source: SparseMatrix): SparseMatrix {
  const rowStarts = new Int32Array(source.columns + 1);
  for (const column of source.indices) rowStarts[column + 1]++;
  for (let j = 0; j < source.columns; j++) rowStarts[j + 1] += rowStarts[j];
  const next = rowStarts.slice();
  const indices = source.indices.slice();
  const values = source.values.slice();
  for (let i = 0; i < source.rows; i++) {
    for (let at = source.rowStarts[i]; at < source.rowStarts[i + 1]; at++) {
      const to = next[source.indices[at]]++;
      indices[to] = i;
      values[to] = source.values[at];
    }
  }
  return { rows: source.columns, columns: source.rows, rowStarts, indices, values };
}
