// The safetensors format: a JSON header, then raw little-endian arrays.
import { open } from 'node:fs/promises';
import * as z from 'zod';
import { FewlabelError } from '../errors.js';
import { messages } from '../messages/catalog.js';

const ARRAY_TYPES = { F64: Float64Array, F32: Float32Array, I32: Int32Array, U8: Uint8Array };
const DTYPES = ['F64', 'F32', 'I32', 'U8'] as const; // widest first, which keeps every array aligned
const LENGTH_BYTES = 8;
const MAX_HEADER_BYTES = 10_000_000;
/** A file is held in one buffer. */
const MAX_FILE_BYTES = 4e9;
const READ_BYTES = 2 ** 30;

export type TensorData = Float64Array | Float32Array | Int32Array | Uint8Array;

export function isTensorData(value: unknown): value is TensorData {
  return ArrayBuffer.isView(value) && DTYPES.some((dtype) => value instanceof ARRAY_TYPES[dtype]);
}

const sizeSchema = z.int().min(0);
const headerSchema = z.record(
  z.string(),
  z.object({
    dtype: z.string(),
    shape: z.array(sizeSchema),
    data_offsets: z.tuple([sizeSchema, sizeSchema]),
  }),
);

/** One tensor of a safetensors file. */
export interface StoredTensor {
  /** As the format spells it, such as `F32` or `BF16`. */
  readonly dtype: string;
  /** The size of each dimension. */
  readonly shape: readonly number[];
  /** The little-endian values, as a view of the file's bytes. */
  readonly bytes: Buffer<ArrayBuffer>;
}

/** The file's bytes as consecutive chunks, which share memory with the one-dimensional tensors. */
export function encodeSafetensors(tensors: ReadonlyMap<string, TensorData>): Uint8Array[] {
  const entries: [string, object][] = [];
  const chunks: Uint8Array[] = [];
  let offset = 0;
  for (const dtype of DTYPES) {
    for (const [name, data] of tensors) {
      if (!(data instanceof ARRAY_TYPES[dtype])) continue;
      const end = offset + data.byteLength;
      entries.push([name, { dtype, shape: [data.length], data_offsets: [offset, end] }]);
      chunks.push(new Uint8Array(data.buffer, data.byteOffset, data.byteLength));
      offset = end;
    }
  }
  const json = Buffer.from(JSON.stringify(Object.fromEntries(entries)));
  const header = Buffer.alloc(LENGTH_BYTES + Math.ceil(json.length / 8) * 8, ' ');
  header.writeBigUInt64LE(BigInt(header.length - LENGTH_BYTES));
  json.copy(header, LENGTH_BYTES);
  return [header, ...chunks];
}

export function checkTensorBytes(byteCount: number, file: string): void {
  if (byteCount <= MAX_FILE_BYTES) return;
  const detail = messages.tensorFileTooLarge({ byteCount, maxBytes: MAX_FILE_BYTES });
  throw new FewlabelError('LIMIT_EXCEEDED', detail, { file });
}

/**
 * Reads a tensor file, including one over the 2 GiB limit of `readFile`.
 *
 * @param path - A safetensors file.
 * @returns Its bytes, aligned for typed array views.
 * @throws `LIMIT_EXCEEDED` above 4 GB.
 * @example
 * const bytes = await readTensorFile('model.safetensors');
 */
export async function readTensorFile(path: string): Promise<Buffer<ArrayBuffer>> {
  await using file = await open(path);
  const { size } = await file.stat();
  checkTensorBytes(size, path);
  const bytes = Buffer.allocUnsafeSlow(size);
  for (let done = 0; done < size;) {
    const { bytesRead } = await file.read(bytes, done, Math.min(size - done, READ_BYTES), done);
    if (bytesRead === 0) return bytes.subarray(0, done);
    done += bytesRead;
  }
  return bytes;
}

function parseHeader(json: string): z.output<typeof headerSchema> {
  try {
    const header = JSON.parse(json);
    delete header.__metadata__;
    return headerSchema.parse(header);
  } catch (cause) {
    throw new RangeError('the header is corrupt', { cause });
  }
}

/**
 * Lists the tensors of a safetensors file, without copying them.
 *
 * @param file - The file's bytes.
 * @returns The type, shape and bytes of each tensor, by name.
 * @throws `RangeError` if the file is corrupt or in another format.
 * @example
 * listSafetensors(await readTensorFile('model.safetensors')).get('embeddings')?.shape;
 */
export function listSafetensors(file: Buffer<ArrayBuffer>): Map<string, StoredTensor> {
  if (file.toString('latin1', LENGTH_BYTES, LENGTH_BYTES + 1) !== '{')
    throw new RangeError('this is not a safetensors file');
  const dataStart = LENGTH_BYTES + Number(file.readBigUInt64LE());
  if (dataStart > MAX_HEADER_BYTES)
    throw new RangeError(`the header is over the limit of ${MAX_HEADER_BYTES / 1e6} MB`);
  const entries = Object.entries(parseHeader(file.toString('utf8', LENGTH_BYTES, dataStart))).sort(
    ([, { data_offsets: a }], [, { data_offsets: b }]) => a[0] - b[0] || a[1] - b[1],
  );
  const tensors = new Map<string, StoredTensor>();
  let covered = dataStart;
  for (const [name, entry] of entries) {
    const [start, end] = entry.data_offsets.map((offset) => dataStart + offset);
    if (start !== covered || end < start)
      throw new RangeError('its tensors overlap or leave a gap');
    tensors.set(name, { dtype: entry.dtype, shape: entry.shape, bytes: file.subarray(start, end) });
    covered = end;
  }
  if (covered > file.length) throw new RangeError('the file is truncated');
  if (covered < file.length)
    throw new RangeError('the file has trailing bytes after its last tensor');
  return tensors;
}

/** Views of what `encodeSafetensors` wrote. `file` must start on an 8-byte boundary. */
export function decodeSafetensors(file: Buffer<ArrayBuffer>): Map<string, TensorData> {
  const tensors = new Map<string, TensorData>();
  for (const [name, { dtype, bytes }] of listSafetensors(file)) {
    const ArrayType = ARRAY_TYPES[z.enum(DTYPES).parse(dtype)];
    tensors.set(
      name,
      new ArrayType(bytes.buffer, bytes.byteOffset, bytes.length / ArrayType.BYTES_PER_ELEMENT),
    );
  }
  return tensors;
}
