// Temporary and cached files.
import { existsSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { settings } from './settings.js';

const tempDirectory = mkdtempSync(join(tmpdir(), 'fewlabel-benchmarks-'));
process.on('exit', () => rmSync(tempDirectory, { recursive: true }));

/** A path in a directory that is removed at exit. */
export function getTempPath(name = ''): string {
  return join(tempDirectory, name);
}

export function createTempDirectory(): string {
  return mkdtempSync(getTempPath('directory-'));
}

/** A path that does not exist yet, so that no command needs `--overwrite`. */
export function createOutputPath(name: string): string {
  return join(createTempDirectory(), name);
}

/** Calls `create` unless `name` exists under `--cache`, or was created earlier in this run. */
export async function getCachedPath(
  name: string,
  create: (path: string) => unknown,
): Promise<string> {
  const directory = resolve(settings.cache ?? getTempPath('cache'));
  mkdirSync(directory, { recursive: true });
  const path = join(directory, name);
  if (!existsSync(path)) await create(path);
  return path;
}
