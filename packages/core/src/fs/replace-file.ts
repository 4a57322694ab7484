// Replaces a file atomically: a reader, or a crash, sees either the old content or the new.
import { open, readlink, realpath, rename, rm, stat, type FileHandle } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { hasErrorCode } from '../errors.js';
import { claimTemporaryPath } from './temporary-path.js';
import { explainWriteError } from './write-errors.js';

/** Fills a temporary file, through its handle or its path. */
export type FileWriter = (file: FileHandle, temporaryPath: string) => Promise<unknown>;

/** The absolute path that `path` refers to after symbolic links, whether or not that file exists. */
export async function resolveLinks(path: string): Promise<string> {
  try {
    return await realpath(path);
  } catch (error) {
    if (!hasErrorCode(error, 'ENOENT')) throw explainWriteError(error, path);
  }
  const directory = await realpath(dirname(path)).catch(() => resolve(dirname(path)));
  const target = await readlink(path).catch(() => undefined);
  return target ? resolveLinks(resolve(directory, target)) : join(directory, basename(path));
}

/**
 * Writes a temporary file, flushes it and renames it to `path`, or to the target of a symbolic link
 * at `path`. An existing file's permissions are retained. For a user's output, use `writeOutputFile`.
 *
 * @param path - The file to create or replace.
 * @param write - Fills the temporary file.
 * @param options - `mode` is the permissions of a file that does not exist yet.
 * @throws `DISK_FULL`, or `INVALID_OPTION` for an unwritable path. The old file is then unchanged.
 * @example
 * await replaceFile('state.json', (file) => file.writeFile('{}'));
 */
export async function replaceFile(
  path: string,
  write: FileWriter,
  options: { readonly mode?: number } = {},
): Promise<void> {
  const target = await resolveLinks(path);
  const temporaryPath = await claimTemporaryPath(target);
  const existing = await stat(target).catch(() => undefined);
  let file: FileHandle | undefined;
  try {
    file = await open(temporaryPath, 'wx', existing?.mode ?? options.mode);
    // Some file systems have no permissions.
    if (existing) await file.chmod(existing.mode).catch(() => undefined);
    await write(file, temporaryPath);
    await file.sync();
    await file.close();
    await rename(temporaryPath, target);
  } catch (error) {
    await file?.close().catch(() => undefined);
    if (file) await rm(temporaryPath, { force: true });
    // `write` may also fail on another file. An error on a handle has no path.
    const { syscall, path: failedPath = temporaryPath } = (error ?? {}) as NodeJS.ErrnoException;
    throw syscall && failedPath === temporaryPath ? explainWriteError(error, path) : error;
  }
}
