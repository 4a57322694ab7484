// Writes a user's output without replacing the user's own work. For each output path, a record in
// the cache holds the SHA-256 of the content that fewlabel last wrote there, and then the path.
import { createHash, hash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { open, readdir, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { FewlabelError } from '../errors.js';
import { messages } from '../messages/catalog.js';
import { createPrivateDirectory, getCacheDirectory, PRIVATE_FILE_MODE } from './directories.js';
import { replaceFile, resolveLinks, type FileWriter } from './replace-file.js';

const READ_BUFFER_BYTES = 2 ** 20;
/** A write prunes the records when its record's name starts with this: for one path in 256. */
const PRUNE_PREFIX = '00';

/** The option of every call that writes a user's output. */
export interface OverwriteOptions {
  /** Also replace content that fewlabel did not write, or that has changed since. Default: false. */
  readonly overwrite?: boolean;
}

function getRecordDirectory(): string {
  return join(getCacheDirectory(), 'outputs');
}

async function getRecordPath(path: string): Promise<string> {
  return join(getRecordDirectory(), hash('sha256', await resolveLinks(path)));
}

async function hashFile(path: string): Promise<string> {
  const digest = createHash('sha256');
  const buffer = Buffer.allocUnsafeSlow(READ_BUFFER_BYTES);
  await using file = await open(path);
  for (;;) {
    const { bytesRead } = await file.read(buffer);
    if (bytesRead === 0) return digest.digest('hex');
    digest.update(buffer.subarray(0, bytesRead));
  }
}

async function readRecord(recordPath: string): Promise<{ digests: string[]; path: string }> {
  const [digests, ...pathLines] = (await readFile(recordPath, 'utf8')).split('\n');
  return { digests: digests.split(' '), path: pathLines.join('\n') };
}

/** Removes the records of deleted outputs. A file is absent during its first write, so new records remain. */
export async function pruneRecords(minAgeMs = 86_400_000): Promise<void> {
  for (const name of await readdir(getRecordDirectory())) {
    const recordPath = join(getRecordDirectory(), name);
    if (Date.now() - (await stat(recordPath)).mtimeMs < minAgeMs) continue;
    if (!existsSync((await readRecord(recordPath)).path)) await rm(recordPath);
  }
}

/** Without a writable cache the output is still written, and replacing it needs `overwrite`. */
async function writeRecord(path: string, digests: readonly string[]): Promise<void> {
  try {
    const [recordPath, target] = [await getRecordPath(path), await resolveLinks(path)];
    await createPrivateDirectory(getRecordDirectory());
    await writeFile(recordPath, `${digests.join(' ')}\n${target}`, { mode: PRIVATE_FILE_MODE });
    if (basename(recordPath).startsWith(PRUNE_PREFIX)) await pruneRecords();
  } catch {
    // A missing record makes `checkOverwrite` reject the file.
  }
}

/** The digest of the file at `path`, if fewlabel wrote it. Undefined for a missing or empty file. */
async function requireRecordedContent(path: string): Promise<string | undefined> {
  const existing = await stat(path).catch(() => undefined);
  if (!existing?.isFile() || existing.size === 0) return undefined;
  const record = await readRecord(await getRecordPath(path)).catch(() => undefined);
  if (record === undefined)
    throw new FewlabelError('UNSAFE_OUTPUT', messages.outputExists(), { file: path });
  const digest = await hashFile(path).catch(() => undefined);
  if (digest !== undefined && record.digests.includes(digest)) return digest;
  throw new FewlabelError('UNSAFE_OUTPUT', messages.outputModified(), { file: path });
}

/**
 * Checks that `writeOutputFile` may replace a file, so that a caller can fail before long work.
 *
 * @param path - The output file.
 * @param overwrite - Skips the check.
 * @throws `UNSAFE_OUTPUT` if the file has content that fewlabel did not write.
 * @example
 * await checkOverwrite('sorted.csv', options.overwrite);
 */
export async function checkOverwrite(path: string, overwrite = false): Promise<void> {
  if (!overwrite) await requireRecordedContent(path);
}

/**
 * Writes a user's output atomically. It replaces only an empty file, or one that fewlabel wrote at
 * this path and that has not changed since.
 *
 * @param path - The output file.
 * @param write - Fills the temporary file.
 * @param options - `overwrite` replaces any file.
 * @throws `UNSAFE_OUTPUT`, also if the file changes while `write` runs, and the errors of `replaceFile`.
 * @example
 * await writeOutputFile('graph.ttl', (file) => file.writeFile(turtle), { overwrite });
 */
export async function writeOutputFile(
  path: string,
  write: FileWriter,
  options: OverwriteOptions = {},
): Promise<void> {
  await checkOverwrite(path, options.overwrite);
  let digest = '';
  await replaceFile(path, async (file, temporaryPath) => {
    await write(file, temporaryPath);
    // Hashing overlaps the flush, which leaves nothing to write for that of `replaceFile`.
    [digest] = await Promise.all([hashFile(temporaryPath), file.sync()]);
    const previousDigest = options.overwrite ? undefined : await requireRecordedContent(path);
    // Both digests are valid until the rename, so that a rerun after a kill is accepted.
    await writeRecord(path, previousDigest ? [previousDigest, digest] : [digest]);
  });
  await writeRecord(path, [digest]);
}
