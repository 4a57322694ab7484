// Replaces the files of a corpus directory. Its manifest records the SHA-256 of each file that a build
// wrote, so a corpus can be rebuilt after it is copied to another path or machine.
import { hash } from 'node:crypto';
import { lstat, mkdir, readdir, readFile, rename, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import {
  claimTemporaryPath,
  explainWriteError,
  FewlabelError,
  hasErrorCode,
  parseOptions,
  replaceFile,
  type OverwriteOptions,
} from '@fewlabel/core';
import * as z from 'zod';
import { messages } from '../messages.js';

export const CORPUS_FILES = {
  distant: 'distant.jsonl',
  gold: 'gold.jsonl',
  test: 'test.jsonl',
  writtenTest: 'test-written.jsonl',
  triples: 'triples.jsonl',
  entities: 'entities.csv',
  credits: 'CREDITS.md',
} as const;

const MANIFEST = 'corpus.json';
const FORMAT = 'fewlabel/thangka-corpus';
const manifestSchema = z.object({
  format: z.literal(FORMAT),
  sha256: z.record(z.string(), z.string()),
});
const overwriteOptions = z.strictObject({ overwrite: z.boolean().default(false) });

async function hashFile(file: string): Promise<string> {
  return hash('sha256', await readFile(file));
}

/** The recorded digests by file name, or `undefined` without a valid manifest. */
function readDigests(directory: string): Promise<Record<string, string> | undefined> {
  return readFile(join(directory, MANIFEST), 'utf8')
    .then((text) => manifestSchema.parse(JSON.parse(text)).sha256)
    .catch(() => undefined);
}

/**
 * Checks a directory as `writeCorpus` does, so that a caller can fail before building.
 *
 * @param directory - The corpus directory, which need not exist.
 * @param options - `overwrite` allows replacing any corpus file.
 * @returns A promise that resolves if the corpus can be written.
 * @throws `UNSAFE_OUTPUT` if a corpus file exists that no build wrote, or that has changed since;
 * `INVALID_OPTION` if the path cannot be a corpus directory.
 * @example
 * await checkCorpusDestination('corpus');
 */
export async function checkCorpusDestination(
  directory: string,
  options?: OverwriteOptions,
): Promise<void> {
  const { overwrite } = parseOptions(overwriteOptions, options);
  const entries = await readdir(directory).catch((error: unknown): string[] => {
    if (directory !== '' && hasErrorCode(error, 'ENOENT')) return [];
    throw explainWriteError(error, directory);
  });
  const digests = await readDigests(directory);
  for (const name of [MANIFEST, ...Object.values(CORPUS_FILES)]) {
    // The file system may be case-insensitive.
    for (const entry of entries.filter((other) => other.toLowerCase() === name.toLowerCase())) {
      const file = join(directory, entry);
      const stats = await stat(file).catch(() => undefined);
      if (stats?.isFile() === false)
        throw new FewlabelError('INVALID_OPTION', messages.corpusPathNotFile(), { file });
      if (overwrite || !stats?.size) continue;
      if (digests && (name === MANIFEST || digests[name] === (await hashFile(file)))) continue;
      throw new FewlabelError('UNSAFE_OUTPUT', messages.unsafeCorpusFile(), { file });
    }
  }
}

async function isSymbolicLink(path: string): Promise<boolean> {
  return (await lstat(path).catch(() => undefined))?.isSymbolicLink() ?? false;
}

/** Renames `source` to `destination`, or writes through a symbolic link at `destination`. */
async function installFile(source: string, destination: string): Promise<void> {
  if (await isSymbolicLink(destination))
    await replaceFile(destination, async (file) => file.writeFile(await readFile(source)));
  else await rename(source, destination);
}

/** Calls `write` on a staging directory, then moves its files in, with `summary` in their manifest. */
export async function replaceCorpusFiles(
  directory: string,
  summary: object,
  write: (stagingDirectory: string) => Promise<void>,
  options?: OverwriteOptions,
): Promise<void> {
  await checkCorpusDestination(directory, options);
  const stagingDirectory = await claimTemporaryPath(join(directory, '.build'));
  try {
    await mkdir(stagingDirectory, { recursive: true });
    await write(stagingDirectory);
    const sha256: Record<string, string> = {};
    for (const name of await readdir(stagingDirectory))
      sha256[name] = await hashFile(join(stagingDirectory, name));
    const manifest = JSON.stringify({ format: FORMAT, ...summary, sha256 }, null, 2);
    await replaceFile(join(stagingDirectory, MANIFEST), (file) => file.writeFile(`${manifest}\n`));
    // Removing the previous build, then installing the manifest, then the files means that an
    // interruption leaves only files that the manifest lists.
    const previousDigests = (await readDigests(directory)) ?? {};
    for (const name of Object.values(CORPUS_FILES)) {
      const file = join(directory, name);
      const isWrittenThroughLink = name in sha256 && (await isSymbolicLink(file));
      if (name in previousDigests && !isWrittenThroughLink) await rm(file, { force: true });
    }
    for (const name of [MANIFEST, ...Object.keys(sha256)])
      await installFile(join(stagingDirectory, name), join(directory, name));
  } catch (error) {
    throw explainWriteError(error, directory);
  } finally {
    await rm(stagingDirectory, { recursive: true, force: true });
  }
}
