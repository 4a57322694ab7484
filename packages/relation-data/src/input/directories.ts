// Lists the files under a directory.
import { readdir, realpath, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { FewlabelError } from '@fewlabel/core';
import { messages } from '../messages/index.js';

/** Hidden entries, the lock files of Microsoft Office, and directories that tools generate. */
const IGNORED_NAME = /^(?:\.|~\$|(?:node_modules|__MACOSX)$)/;

export async function isDirectory(path: string): Promise<boolean> {
  return (await stat(path).catch(() => undefined))?.isDirectory() ?? false;
}

/** The files at any depth, in natural sort order. A directory that links reach twice is listed once. */
export async function listFiles(directory: string, visited = new Set<string>()): Promise<string[]> {
  const target = await realpath(directory);
  if (visited.has(target)) return [];
  visited.add(target);
  const names = await readdir(directory).catch((cause: Error) => {
    const detail = messages.unreadableDirectory({ reason: cause.message });
    throw new FewlabelError('UNREADABLE_FILE', detail, { file: directory, cause });
  });
  const files: string[][] = [];
  for (const name of names.sort(new Intl.Collator('en', { numeric: true }).compare)) {
    if (IGNORED_NAME.test(name)) continue;
    const path = join(directory, name);
    files.push((await isDirectory(path)) ? await listFiles(path, visited) : [path]);
  }
  return files.flat();
}
