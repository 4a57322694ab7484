// Detects changes to a file from its size and timestamps, without reading it.
import { stat } from 'node:fs/promises';
import { FewlabelError } from '@fewlabel/core';
import { sizeOfFile } from '@fewlabel/table-io';
import * as z from 'zod';
import { messages } from '../../messages.js';

/** The timestamp resolution of the coarsest file systems (FAT). */
const TIMESTAMP_RESOLUTION_MS = 2000;

export const fileSignatureSchema = z.strictObject({
  size: z.number(),
  /** mtime, in milliseconds. */
  modified: z.number(),
  /** ctime, in milliseconds. Unlike mtime, programs cannot set it. */
  changed: z.number(),
});

export type FileSignature = z.output<typeof fileSignatureSchema>;

export async function readFileSignature(file: string): Promise<FileSignature> {
  const size = await sizeOfFile(file);
  const { mtimeMs, ctimeMs } = await stat(file);
  return { size, modified: mtimeMs, changed: ctimeMs };
}

/** Whether the last change is old enough that any further change alters the signature. */
export function isStable({ changed }: FileSignature): boolean {
  return Date.now() - changed > TIMESTAMP_RESOLUTION_MS;
}

/**
 * Asserts that `file` matches `expected`, which another machine may have read. Returns a function
 * that asserts that the file has not been modified since this call.
 */
export async function watchFile(
  file: string,
  expected: FileSignature,
): Promise<() => Promise<void>> {
  const assertMatches = async (
    { size, modified }: FileSignature,
    toleranceMs: number,
  ): Promise<FileSignature> => {
    const actual = await readFileSignature(file);
    if (actual.size === size && Math.abs(actual.modified - modified) <= toleranceMs) return actual;
    throw new FewlabelError('UNREADABLE_FILE', messages.fileChanged(), { file });
  };
  const initial = await assertMatches(expected, TIMESTAMP_RESOLUTION_MS);
  return async () => void (await assertMatches(initial, 0));
}
