// Pretrained weights from safetensors files, as float32.
import { readFile } from 'node:fs/promises';
import {
  describeError,
  FewlabelError,
  listSafetensors,
  parseStoredState,
  readTensorFile,
  type StoredTensor,
} from '@fewlabel/core';
import * as z from 'zod';
import { countElements, type Values } from '../graph/values.js';
import type { ModelRepository } from '../hub/repository.js';
import { messages } from '../messages.js';

const shardIndexSchema = z.object({ weight_map: z.record(z.string(), z.string()) });

/** Returns arguments for a typed-array view of `bytes`, copying them only if they are misaligned. */
function alignBytes(bytes: Uint8Array, elementSize: number): [ArrayBufferLike, number, number] {
  const aligned = bytes.byteOffset % elementSize === 0 ? bytes : new Uint8Array(bytes);
  return [aligned.buffer, aligned.byteOffset, aligned.length / elementSize];
}

/** A bfloat16 is the upper half of a float32. */
function convertBfloat16(halves: Uint16Array): Float32Array {
  const bits = new Uint32Array(halves.length);
  for (let i = 0; i < bits.length; i++) bits[i] = halves[i] << 16;
  return new Float32Array(bits.buffer);
}

function toFloat32({ dtype, bytes }: StoredTensor): Float32Array | undefined {
  if (dtype === 'F32') return new Float32Array(...alignBytes(bytes, 4));
  if (dtype === 'F64') return new Float32Array(new Float64Array(...alignBytes(bytes, 8)));
  if (dtype === 'F16') return new Float32Array(new Float16Array(...alignBytes(bytes, 2)));
  if (dtype === 'BF16') return convertBfloat16(new Uint16Array(...alignBytes(bytes, 2)));
  return undefined;
}

function createReadError(file: string, cause: unknown): FewlabelError {
  if (cause instanceof FewlabelError && cause.location?.file !== undefined) return cause;
  const detail = messages.weightsUnreadable({ reason: describeError(cause) });
  return new FewlabelError('INVALID_MODEL', detail, { file, cause });
}

/**
 * Reads the floating-point tensors of a safetensors file. Tensors of other types are skipped.
 *
 * @param file - The file's path.
 * @returns The F16, BF16, F32 and F64 tensors as float32, by name.
 * @throws `INVALID_MODEL` for a missing or corrupt file; `LIMIT_EXCEEDED` for one that is too large.
 * @example
 * const weights = await readWeights('model.safetensors');
 */
export async function readWeights(file: string): Promise<Map<string, Values>> {
  try {
    const weights = new Map<string, Values>();
    for (const [name, tensor] of listSafetensors(await readTensorFile(file))) {
      const data = toFloat32(tensor);
      if (!data) continue;
      if (data.length !== countElements(tensor.shape)) {
        const detail = messages.tensorSizeMismatch({
          name,
          valueCount: data.length,
          shape: tensor.shape.join(),
        });
        throw new FewlabelError('INVALID_MODEL', detail, { file });
      }
      weights.set(name, { data, shape: tensor.shape });
    }
    return weights;
  } catch (cause) {
    throw createReadError(file, cause);
  }
}

async function readShardNames(indexFile: string): Promise<Set<string>> {
  try {
    const json: unknown = JSON.parse(await readFile(indexFile, 'utf8'));
    return new Set(Object.values(parseStoredState(shardIndexSchema, json, indexFile).weight_map));
  } catch (cause) {
    throw createReadError(indexFile, cause);
  }
}

/**
 * Reads a pretrained model's `model.safetensors`, or the shards of `model.safetensors.index.json`.
 *
 * @param repository - The model.
 * @returns The floating-point tensors as float32, by name.
 * @throws `INVALID_MODEL` for missing or corrupt weights; `UNREADABLE_FILE` if a download fails.
 * @example
 * const weights = await readModelWeights(await ModelRepository.open('google-bert/bert-base-cased'));
 */
export async function readModelWeights(repository: ModelRepository): Promise<Map<string, Values>> {
  const file = await repository.requireFile(['model.safetensors', 'model.safetensors.index.json']);
  if (!file.endsWith('.json')) return readWeights(file);
  const weights = new Map<string, Values>();
  for (const shard of await readShardNames(file)) {
    for (const [name, values] of await readWeights(await repository.requireFile([shard])))
      weights.set(name, values);
  }
  return weights;
}
