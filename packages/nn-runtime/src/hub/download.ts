// Downloads one file, with retries. A partial file is kept, so that a retry or a later run resumes it.
import { hash } from 'node:crypto';
import { constants, existsSync } from 'node:fs';
import { open, readdir, rename, rm, stat, type FileHandle } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { FewlabelError, PRIVATE_FILE_MODE, reportProgress, type RunControls } from '@fewlabel/core';
import { messages } from '../messages.js';
import {
  HttpError,
  InvalidContentError,
  isHtmlName,
  type HubClient,
  type RemoteFile,
} from './client.js';
import { computeChecksums, isHtmlFile } from './verification.js';

export interface Download extends RunControls {
  readonly client: HubClient;
  readonly url: string;
  readonly remote: RemoteFile;
  readonly target: string;
}

/** Consecutive attempts that receive no new byte. */
const MAX_ATTEMPTS = 4;
const INITIAL_DELAY_MS = 200;
/** The hub's rate limit has a window of five minutes. */
const MAX_DELAY_MS = 300_000;
/** A resumed download refetches and compares this many bytes, as a mirror may send no ETag. */
const OVERLAP_BYTES = 65_536;

/** Returns the delay in milliseconds before the next attempt, or `undefined` if `error` is permanent. */
export function getRetryDelay(error: unknown, failureCount: number): number | undefined {
  const isDiskError = error instanceof Error && 'syscall' in error;
  if (isDiskError || error instanceof InvalidContentError || failureCount >= MAX_ATTEMPTS)
    return undefined;
  const backoff = INITIAL_DELAY_MS * 2 ** failureCount;
  if (!(error instanceof HttpError)) return backoff;
  const { status, headers } = error.response;
  if (status !== 408 && status !== 429 && status < 500) return undefined;
  // `t` is the number of seconds until the next window, as in `RateLimit: "resolvers";r=0;t=55`.
  const untilReset = status === 429 && /;\s*t=(\d+)/.exec(headers.get('RateLimit') ?? '')?.[1];
  const seconds = Number(headers.get('Retry-After') ?? untilReset);
  return Math.min(Math.max(1000 * seconds || 0, backoff), MAX_DELAY_MS);
}

/** Repeats `attempt` after transient errors. An increase of `getProgress()` resets the failure count. */
export async function runWithRetries<Result>(
  attempt: () => Promise<Result>,
  signal: AbortSignal | undefined,
  getProgress: () => Promise<number> = async () => 0,
): Promise<Result> {
  let [failureCount, maxProgress] = [0, 0];
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      signal?.throwIfAborted();
      const progress = await getProgress();
      [failureCount, maxProgress] =
        progress > maxProgress ? [0, progress] : [failureCount + 1, maxProgress];
      const delay = getRetryDelay(error, failureCount);
      if (delay === undefined) throw error;
      await setTimeout(delay, undefined, { signal });
    }
  }
}

async function matchesFileContent(
  file: FileHandle,
  bytes: Uint8Array,
  position: number,
): Promise<boolean> {
  const { buffer } = await file.read(Buffer.alloc(bytes.length), 0, bytes.length, position);
  return buffer.equals(bytes);
}

/** Writes by position, so two processes that download one file write equal bytes at equal offsets. */
async function fetchRemainder(download: Download, partialFile: string): Promise<void> {
  const { size } = download.remote;
  const file = await open(partialFile, constants.O_RDWR | constants.O_CREAT, PRIVATE_FILE_MODE);
  try {
    const { size: storedSize } = await file.stat();
    const start = Math.max(0, Math.min(storedSize, size) - OVERLAP_BYTES);
    const { response } = await download.client.request(download.url, `${start}-`);
    const stage = messages.downloading({ name: basename(download.target) });
    let done = response.status === 206 ? start : 0;
    for await (const bytes of response.body ?? []) {
      const overlap = bytes.subarray(0, Math.max(0, storedSize - done));
      if (done + bytes.length > size || !(await matchesFileContent(file, overlap, done))) {
        await rm(partialFile, { force: true });
        throw new FewlabelError('UNREADABLE_FILE', messages.remoteFileChanged());
      }
      for (let offset = overlap.length; offset < bytes.length;)
        offset += (await file.write(bytes, offset, bytes.length - offset, done + offset))
          .bytesWritten;
      done += bytes.length;
      await reportProgress(download, { stage, done, total: size });
    }
    await file.sync();
  } finally {
    await file.close();
  }
}

function getFileSize(file: string): Promise<number> {
  return stat(file).then(
    ({ size }) => size,
    () => 0,
  );
}

/** Deletes a partial file with the wrong content. After a resumed attempt, a mismatch is retried from byte 0. */
async function verifyContent(
  { remote, target }: Download,
  partialFile: string,
  wasResumed: boolean,
): Promise<void> {
  const { size, checksum: expected } = remote;
  if (!isHtmlName(target) && (await isHtmlFile(partialFile))) {
    await rm(partialFile, { force: true });
    throw new InvalidContentError('UNREADABLE_FILE', messages.htmlResponse());
  }
  const received = await getFileSize(partialFile);
  if (received !== size)
    throw new FewlabelError('UNREADABLE_FILE', messages.downloadTruncated({ received, size }));
  if (expected === undefined) return;
  const checksums = await computeChecksums(partialFile, size, expected);
  if (checksums.includes(expected)) return;
  await rm(partialFile, { force: true });
  const detail = messages.checksumMismatch({ expected, actual: checksums[0] });
  throw new (wasResumed ? FewlabelError : InvalidContentError)('UNREADABLE_FILE', detail);
}

async function removePartialFiles(target: string): Promise<void> {
  for (const name of await readdir(dirname(target))) {
    if (name.startsWith(`${basename(target)}.`) && name.endsWith('.part'))
      await rm(join(dirname(target), name), { force: true });
  }
}

/** Creates `target`, whose directory must exist, only from complete and verified content. */
export async function downloadFile(download: Download): Promise<void> {
  const { target, remote, signal } = download;
  const version = hash('sha256', `${remote.size} ${remote.checksum ?? remote.etag}`).slice(0, 12);
  const partialFile = `${target}.${version}.part`;
  const attemptDownload = async (): Promise<void> => {
    if (existsSync(target)) return;
    try {
      const wasResumed = existsSync(partialFile);
      await fetchRemainder(download, partialFile);
      await verifyContent(download, partialFile, wasResumed);
      await rename(partialFile, target);
    } catch (error) {
      // If `target` exists, a concurrent download has renamed the partial file.
      if (!existsSync(target)) throw error;
    }
  };
  await runWithRetries(attemptDownload, signal, () => getFileSize(partialFile));
  await removePartialFiles(target);
}
