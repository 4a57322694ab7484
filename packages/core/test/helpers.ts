import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';

export const matchErrorCode = (code: string) => expect.objectContaining({ code });

/** An empty directory that is removed after the test. */
export async function createTempDirectory() {
  const directory = await mkdtemp(join(tmpdir(), 'fewlabel-core-'));
  onTestFinished(() => rm(directory, { recursive: true }));
  return directory;
}
