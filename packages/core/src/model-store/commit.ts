// Writes a manifest and its tensors to a model directory. Renaming the manifest commits the save.
import { readdir, realpath, rm, stat, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { FewlabelError, hasErrorCode } from '../errors.js';
import { syncDirectory } from '../fs/directories.js';
import { replaceFile } from '../fs/replace-file.js';
import { messages } from '../messages/catalog.js';
import {
  MANIFEST_NAME,
  readManifest,
  requireNotUpdated,
  WORKING_FILE,
  type Manifest,
} from './manifest.js';

const LOCK_NAME = `${MANIFEST_NAME}.lock`;
const LOCK = { staleMs: 5000, pollMs: 50 };

/** Identifies one save of one directory. */
export interface ModelRevision {
  /** The real path of the model directory. */
  readonly directory: string;
  /** The name of the tensor file, which is unique to the save. */
  readonly tensorFile: string;
}

interface CommitOptions {
  readonly basedOn?: ModelRevision;
  readonly overwrite: boolean;
  /** The mode of the files of a first save. Later saves retain the existing modes. */
  readonly mode?: number;
}

function createConflictError(directory: string): FewlabelError {
  return new FewlabelError('MODEL_CHANGED', messages.modelChanged(), { file: directory });
}

/** Retries on ELOCKED only: the library's `retries` would also retry on a full or read-only disk. */
async function acquireLock(directory: string): Promise<() => Promise<void>> {
  const { lock } = await import('proper-lockfile');
  for (;;) {
    try {
      return await lock(directory, {
        lockfilePath: join(directory, LOCK_NAME),
        stale: LOCK.staleMs,
        onCompromised: () => undefined, // `removeStaleFiles` makes that case safe
      });
    } catch (error) {
      if (!hasErrorCode(error, 'ELOCKED')) throw error;
      await setTimeout(LOCK.pollMs);
    }
  }
}

/**
 * The lock of a suspended process expires, so two saves can both hold it. Each removes the other's
 * temporary manifest before it reads the current one, so at most one of them commits.
 * Returns the current manifest, and removes every tensor file that it does not name.
 */
async function removeStaleFiles(
  directory: string,
  temporaryManifest: string,
): Promise<Manifest | undefined> {
  const others = (await readdir(directory)).filter(
    (name) => WORKING_FILE.test(name) && name !== LOCK_NAME && name !== basename(temporaryManifest),
  );
  const removeFiles = (names: string[]): Promise<unknown> =>
    Promise.all(names.map((name) => rm(join(directory, name), { force: true })));
  await removeFiles(others.filter((name) => name.endsWith('.tmp')));
  const current = await readManifest(directory).catch((error: Error) => {
    if (!hasErrorCode(error.cause, 'ENOENT')) throw error;
    return undefined;
  });
  await removeFiles(others.filter((name) => name !== current?.tensorFile));
  return current;
}

export async function commitModel(
  directory: string,
  manifest: Manifest,
  tensorBytes: readonly Uint8Array[],
  { basedOn, overwrite, mode }: CommitOptions,
): Promise<void> {
  const tensorPath = join(directory, manifest.tensorFile);
  const isSameDirectory = basedOn?.directory === (await realpath(directory));
  const releaseLock = await acquireLock(directory);
  let replacedPath: string | undefined;
  try {
    await replaceFile(
      join(directory, MANIFEST_NAME),
      async (manifestFile, temporaryPath) => {
        const current = await removeStaleFiles(directory, temporaryPath);
        if (current && isSameDirectory && current.tensorFile !== basedOn.tensorFile)
          throw createConflictError(directory);
        if (current && !isSameDirectory && !overwrite) requireNotUpdated(current, directory);
        replacedPath = current && join(directory, current.tensorFile);
        const replaced = replacedPath && (await stat(replacedPath).catch(() => undefined));
        await replaceFile(
          tensorPath,
          async (file) => {
            if (replaced) await file.chmod(replaced.mode).catch(() => undefined);
            await writeFile(file, tensorBytes);
          },
          { mode },
        );
        await manifestFile.writeFile(JSON.stringify(manifest));
      },
      { mode },
    );
  } catch (error) {
    await rm(tensorPath, { force: true });
    throw hasErrorCode((error as Error).cause, 'ENOENT') ? createConflictError(directory) : error;
  } finally {
    await releaseLock().catch(() => undefined); // the lock may have expired
  }
  await syncDirectory(directory);
  if (replacedPath) await rm(replacedPath, { force: true });
}
