// Names temporary files after the process that writes them, so that a killed process's files can be removed.
import { hash, randomBytes } from 'node:crypto';
import { readdir, readlink, rm } from 'node:fs/promises';
import { hostname } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { hasErrorCode } from '../errors.js';

/** Identifies the host and PID namespace, within which process ids are comparable. */
async function getHostTag(): Promise<string> {
  const namespace = await readlink('/proc/self/ns/pid').catch(() => '');
  return hash('sha256', hostname() + namespace).slice(0, 6);
}

function hasExited(pid: number): boolean {
  try {
    return !process.kill(pid, 0);
  } catch (error) {
    return hasErrorCode(error, 'ESRCH');
  }
}

/**
 * Creates a name for a temporary file or directory, and removes those that exited processes left
 * for the same `path`.
 *
 * @param path - The final path.
 * @returns An unused path in the same directory.
 * @example
 * const temporaryPath = await claimTemporaryPath('out.mp4');
 */
export async function claimTemporaryPath(path: string): Promise<string> {
  const directory = dirname(path);
  const hostTag = await getHostTag();
  const prefix = `${basename(path)}.${hostTag}_`;
  for (const name of await readdir(directory).catch(() => [])) {
    const pid = name.startsWith(prefix) && /^(\d+)_\w{8}\.tmp$/.exec(name.slice(prefix.length));
    if (pid && hasExited(Number(pid[1])))
      await rm(join(directory, name), { recursive: true }).catch(() => undefined);
  }
  return `${path}.${hostTag}_${process.pid}_${randomBytes(4).toString('hex')}.tmp`;
}
