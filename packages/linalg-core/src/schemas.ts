// Schemas for matrices in stored state.
import { tensorSchemas, withMessage } from '@fewlabel/core';
import * as z from 'zod';
import { formatShape, type Matrix } from './dense/matrix.js';
import { messages } from './messages.js';
import type { SparseMatrix } from './sparse/sparse-matrix.js';

const dimensions = { rows: z.int().nonnegative(), columns: z.int().nonnegative() };

/** A loop, because `every` is slow on the millions of indices of a text model. */
function areInRange(indices: Int32Array, columnCount: number): boolean {
  for (let at = 0; at < indices.length; at++)
    if (indices[at] < 0 || indices[at] >= columnCount) return false;
  return true;
}

/** Validates a stored float64 `Matrix`, including the length of its data. */
export const matrixSchema: z.ZodType<Matrix> = z
  .object({ ...dimensions, data: tensorSchemas.float64 })
  .superRefine((stored, context) => {
    const { length } = stored.data;
    if (length === stored.rows * stored.columns) return;
    const detail = messages.dataLengthMismatch({ length, shape: formatShape(stored) });
    context.addIssue({ code: 'custom', ...withMessage(detail) });
  });

/** Validates a stored `SparseMatrix`, including its row offsets and column indices. */
export const sparseMatrixSchema: z.ZodType<SparseMatrix> = z
  .object({
    ...dimensions,
    rowStarts: tensorSchemas.int32,
    indices: tensorSchemas.int32,
    values: z.union([tensorSchemas.float64, tensorSchemas.float32]),
  })
  .superRefine((stored, context) => {
    const { rows, columns, rowStarts, indices, values } = stored;
    const isValid =
      rowStarts.length === rows + 1 &&
      rowStarts.every((start, row) => start >= (rowStarts[row - 1] ?? 0)) &&
      rowStarts[rows] === indices.length &&
      values.length === indices.length &&
      areInRange(indices, columns);
    if (isValid) return;
    const detail = messages.invalidSparseMatrix({ shape: formatShape(stored) });
    context.addIssue({ code: 'custom', ...withMessage(detail) });
  });
