// The stored values of a TensorFlow Lite tensor. Field numbers are those of its schema.fbs.
import { FewlabelError } from '@fewlabel/core';
import { messages } from '../messages.js';
import { createUnsupportedError } from './tflite-operators.js';
import { countElements } from '../graph/values.js';
import type { FlatTable } from './flat-table.js';

const TENSOR = { shape: 0, type: 1, buffer: 2, sparsity: 6 };
const DIMENSION = { isSparse: 0, segments: 2, indices: 4 };
const [FLOAT32, FLOAT16, INT32] = [0, 1, 2];
const INDEX_ARRAYS = [Int32Array, Uint16Array, Uint8Array];

export function getShape(tensor: FlatTable): number[] {
  return tensor.readIntegers(TENSOR.shape);
}

/** A union takes two fields: its type, counted from 1, and then its table. */
function readIndexVector(dimension: FlatTable, field: number): ArrayLike<number> {
  const IndexArray = INDEX_ARRAYS[dimension.readByte(field) - 1];
  const vector = dimension.readTable(field + 1) as FlatTable;
  return new IndexArray(vector.readBytes(0, IndexArray.BYTES_PER_ELEMENT));
}

/** Expands weights whose last axis is stored as compressed rows. */
function densify(values: Float32Array, shape: number[], sparsity: FlatTable): Float32Array {
  const dimensions = sparsity.readTables(2);
  const sparseAxis = dimensions.findIndex((axis) => axis.readByte(DIMENSION.isSparse));
  const isInOrder = sparsity.readIntegers(0).every((axis, index) => axis === index);
  if (!isInOrder || dimensions.length !== shape.length || sparseAxis !== shape.length - 1)
    throw new FewlabelError('INVALID_MODEL', messages.unsupportedSparsity());
  const segments = readIndexVector(dimensions[sparseAxis], DIMENSION.segments);
  const indices = readIndexVector(dimensions[sparseAxis], DIMENSION.indices);
  const dense = new Float32Array(countElements(shape));
  for (let row = 0; row + 1 < segments.length; row++) {
    for (let i = segments[row]; i < segments[row + 1]; i++)
      dense[row * shape[sparseAxis] + indices[i]] = values[i];
  }
  return dense;
}

/** Reads a constant tensor as dense float32. Returns `undefined` for a computed tensor. */
export function readStoredValues(
  tensor: FlatTable,
  buffers: FlatTable[],
): Float32Array | undefined {
  const bytes = buffers[tensor.readInteger(TENSOR.buffer)].readBytes(0);
  const type = tensor.readByte(TENSOR.type);
  if (![FLOAT32, FLOAT16, INT32].includes(type)) throw createUnsupportedError('TensorType', type);
  if (bytes.byteLength === 0) return undefined;
  if (type === INT32) return Float32Array.from(new Int32Array(bytes));
  const values = new Float32Array(type === FLOAT16 ? new Float16Array(bytes) : bytes);
  const sparsity = tensor.readTable(TENSOR.sparsity);
  return sparsity ? densify(values, getShape(tensor), sparsity) : values;
}
