// Random access to the rows of NumPy .npy files, and the header for writing one.
import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { FewlabelError, type Message } from '@fewlabel/core';
import { checkLimit } from '../limits.js';
import { messages } from '../messages.js';

const MAGIC = '\x93NUMPY';
export const HEADER_BYTES = 128;
const MAX_HEADER_BYTES = 4096;
/** By bytes per value. */
const DECODERS: Readonly<Record<string, (bytes: Uint8Array) => Float32Array>> = {
  2: ({ buffer }) => new Float32Array(new Float16Array(buffer)),
  4: ({ buffer }) => new Float32Array(buffer),
  8: ({ buffer }) => new Float32Array(new Float64Array(buffer)),
};

export interface Rows {
  readonly length: number;
  readonly width: number;
  read(start: number, count: number): Float32Array;
}

export function encodeNpyHeader(length: number, width: number): Buffer {
  const fields = `{'descr': '<f4', 'fortran_order': False, 'shape': (${length}, ${width}), }`;
  const size = String.fromCharCode(HEADER_BYTES - 10, 0);
  return Buffer.from(`${`${MAGIC}\x01\x00${size}${fields}`.padEnd(HEADER_BYTES - 1)}\n`, 'latin1');
}

function withFile<Result>(file: string, callback: (descriptor: number) => Result): Result {
  const descriptor = openSync(file, 'r');
  try {
    return callback(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

function readBytes(descriptor: number, position: number, count: number): Buffer {
  const bytes = Buffer.allocUnsafeSlow(count);
  return bytes.subarray(0, readSync(descriptor, bytes, 0, count, position));
}

/** Opens a [snippets, features] array of 16, 32 or 64-bit floats, in C or Fortran order. */
export function openNpy(file: string): Rows {
  const createError = (detail: Message): FewlabelError =>
    new FewlabelError('INVALID_DATA', detail, { file });
  const [head, size] = withFile(file, (descriptor) => [
    readBytes(descriptor, 0, MAX_HEADER_BYTES).toString('latin1'),
    fstatSync(descriptor).size,
  ]);
  const textStart = head[6] === '\x01' ? 10 : 12;
  const dataStart = textStart + head.charCodeAt(8) + 256 * head.charCodeAt(9);
  const header = head.slice(textStart, dataStart);
  const shapeText = /'shape': *\(([\d, ]*)\)/.exec(header)?.[1];
  if (!head.startsWith(MAGIC) || shapeText === undefined) throw createError(messages.notNpy());
  const dtype = /'descr': *'([^']*)'/.exec(header)?.[1] ?? '';
  if (!/^<f[248]$/.test(dtype)) throw createError(messages.npyType({ dtype }));
  const itemBytes = Number(dtype.at(-1));
  const shape = (shapeText.match(/\d+/g) ?? []).map(Number);
  const [length, width] = shape;
  if (shape.length !== 2 || length * width === 0)
    throw createError(messages.npyShape({ shape: shape.join(', ') }));
  checkLimit('featureWidth', width, { file });
  const expectedSize = dataStart + length * width * itemBytes;
  if (size < expectedSize) throw createError(messages.npyTruncated({ size, expectedSize }));
  const isFortranOrder = /'fortran_order': *True/.test(header);
  const readValues = (descriptor: number, first: number, count: number): Float32Array =>
    DECODERS[itemBytes](readBytes(descriptor, dataStart + first * itemBytes, count * itemBytes));
  return {
    length,
    width,
    read: (start, count) =>
      withFile(file, (descriptor) => {
        if (!isFortranOrder) return readValues(descriptor, start * width, count * width);
        const rows = new Float32Array(count * width);
        for (let j = 0; j < width; j++)
          readValues(descriptor, j * length + start, count).forEach(
            (x, i) => (rows[i * width + j] = x),
          );
        return rows;
      }),
  };
}
