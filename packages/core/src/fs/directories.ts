// Creates, locates and syncs the directories in which fewlabel stores data.
import { mkdir, open } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { hasErrorCode } from '../errors.js';

/** The mode of a file that only its owner can read and write. */
export const PRIVATE_FILE_MODE = 0o600;
const PRIVATE_DIRECTORY_MODE = 0o700;

/**
 * Creates a directory that only its owner can open. Missing parents get the default mode, and an
 * existing directory keeps its mode.
 *
 * @param path - The directory.
 * @example
 * await createPrivateDirectory(join(getCacheDirectory(), 'features'));
 */
export async function createPrivateDirectory(path: string): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  await mkdir(path, { recursive: true, mode: PRIVATE_DIRECTORY_MODE });
}

/**
 * Locates the cache of downloads, computed features and output records.
 *
 * @returns `FEWLABEL_CACHE`, or else `fewlabel` in `XDG_CACHE_HOME` or `~/.cache`.
 * @example
 * const featureDirectory = join(getCacheDirectory(), 'features');
 */
export function getCacheDirectory(): string {
  const { FEWLABEL_CACHE, XDG_CACHE_HOME } = process.env;
  return FEWLABEL_CACHE || join(XDG_CACHE_HOME || join(homedir(), '.cache'), 'fewlabel');
}

/**
 * Flushes a directory's entries, so that a rename in it survives a power failure. It does nothing on
 * Windows, and on file systems that do not support it.
 *
 * @param path - The directory.
 * @example
 * await rename(tempFile, file);
 * await syncDirectory(dirname(file));
 */
export async function syncDirectory(path: string): Promise<void> {
  if (process.platform === 'win32') return;
  await using handle = await open(path);
  await handle.sync().catch((error: unknown) => {
    if (!hasErrorCode(error, 'EINVAL', 'ENOTSUP')) throw error;
  });
}
