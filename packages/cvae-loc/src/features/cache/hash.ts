// SHA-256 digests, which are the keys of the cache.
import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import * as z from 'zod';

export const digestSchema = z.string().regex(/^[0-9a-f]{64}$/);

export async function hashFile(file: string, signal?: AbortSignal): Promise<string> {
  const hash = createHash('sha256');
  await pipeline(createReadStream(file, { highWaterMark: 1 << 20 }), hash, { signal });
  return hash.digest('hex');
}

/** Hashes a structure of JSON values and typed arrays. */
export function hashValue(value: unknown): string {
  const hash = createHash('sha256');
  const text = JSON.stringify(value, (_, item) => {
    if (!ArrayBuffer.isView(item)) return item;
    hash.update(new Uint8Array(item.buffer, item.byteOffset, item.byteLength));
    return item.byteLength;
  });
  return hash.update(text).digest('hex');
}
