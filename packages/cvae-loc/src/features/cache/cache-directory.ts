// File access and permissions of a cache: private to its owner, unless it is shared through a queue.
import { existsSync, type Stats } from 'node:fs';
import { chmod, chown, lstat, mkdir, readdir, readFile, stat } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import {
  createPrivateDirectory,
  hasErrorCode,
  PRIVATE_FILE_MODE,
  replaceFile,
  type FileWriter,
} from '@fewlabel/core';
import type * as z from 'zod';
import {
  getDefaultCacheRoot,
  isVideoFeatureSet,
  MODELS,
  NPY_FEATURE_SET,
  PATH_INDEX,
  SHARED_MARKER,
} from './layout.js';

const MODE = { privateDirectory: 0o700, directoryBits: 0o2777, fileBits: 0o666, all: 0o7777 };

/**
 * Adds the group and permission bits of the directory `template` to `path`, whatever the umask.
 * Failures are ignored: another user may own `path`, and some file systems have no permissions.
 */
async function inheritAccess(path: string, template: Stats): Promise<void> {
  const stats = await lstat(path);
  if (stats.isSymbolicLink()) return;
  const bits = template.mode & (stats.isDirectory() ? MODE.directoryBits : MODE.fileBits);
  if (stats.gid !== template.gid) await chown(path, -1, template.gid).catch(() => undefined);
  await chmod(path, (stats.mode | bits) & MODE.all).catch(() => undefined);
}

async function inheritAccessRecursively(path: string, template: Stats): Promise<void> {
  await inheritAccess(path, template);
  for (const entry of await readdir(path, { withFileTypes: true }).catch(() => [])) {
    const applyAccess = entry.isDirectory() ? inheritAccessRecursively : inheritAccess;
    // A concurrent job may have renamed a temporary file.
    await applyAccess(join(path, entry.name), template).catch(() => undefined);
  }
}

/** Like `mkdir -p`. Each directory that it creates inherits the access of `template`. */
async function createSharedDirectory(path: string, template: Stats): Promise<void> {
  if (!existsSync(dirname(path))) await createSharedDirectory(dirname(path), template);
  try {
    await mkdir(path);
  } catch (error) {
    if (hasErrorCode(error, 'EEXIST')) return;
    throw error;
  }
  await inheritAccess(path, template);
}

export class CacheDirectory {
  readonly root: string;

  constructor(root = getDefaultCacheRoot()) {
    this.root = resolve(root);
  }

  /** The root's status if the cache is shared, whose access new entries inherit. */
  async #getSharedTemplate(): Promise<Stats | undefined> {
    const names = await readdir(this.root).catch((): string[] => []);
    return names.includes(SHARED_MARKER) ? stat(this.root) : undefined;
  }

  /**
   * Marks the cache as shared, and gives its entries the access of `sharedDirectory`. Later writes
   * keep that access, including those of runs without a queue.
   */
  async share(sharedDirectory?: string): Promise<void> {
    if (await this.#getSharedTemplate()) return;
    if (sharedDirectory === undefined) await mkdir(this.root, { recursive: true });
    const template = await stat(sharedDirectory ?? this.root);
    await createSharedDirectory(this.root, template);
    const names = await readdir(this.root);
    const privateNames = names.filter((name) => isVideoFeatureSet(name) || name === PATH_INDEX);
    // A root that also contains the user's other files keeps its permissions.
    const cacheNames = [...privateNames, MODELS, NPY_FEATURE_SET, SHARED_MARKER];
    if (names.every((name) => cacheNames.includes(name))) await inheritAccess(this.root, template);
    for (const name of privateNames)
      await inheritAccessRecursively(join(this.root, name), template);
    await createSharedDirectory(join(this.root, SHARED_MARKER), template);
  }

  /** Gives the entries that another library wrote under `path` the access of a shared cache. */
  async shareEntries(path: string): Promise<void> {
    const template = await this.#getSharedTemplate();
    if (template) await inheritAccessRecursively(path, template);
  }

  /** Creates `path` and its missing parents. Returns the template if the cache is shared. */
  async createDirectory(path: string): Promise<Stats | undefined> {
    const template = await this.#getSharedTemplate();
    if (template) {
      await createSharedDirectory(path, template);
      return template;
    }
    await createPrivateDirectory(this.root);
    // Earlier versions created the default cache with the umask's permissions.
    if (this.root === resolve(getDefaultCacheRoot()))
      await chmod(this.root, MODE.privateDirectory).catch(() => undefined);
    await mkdir(path, { recursive: true, mode: MODE.privateDirectory });
    return undefined;
  }

  /** Creates or replaces `file` atomically. */
  async writeFile(file: string, write: FileWriter): Promise<void> {
    const template = await this.createDirectory(dirname(file));
    await replaceFile(
      file,
      async (output, temporaryPath) => {
        if (template) await inheritAccess(temporaryPath, template);
        await write(output, temporaryPath);
      },
      { mode: template ? undefined : PRIVATE_FILE_MODE },
    );
  }

  writeJson(file: string, value: unknown): Promise<void> {
    return this.writeFile(file, (output) => output.writeFile(JSON.stringify(value)));
  }

  /** Returns `undefined`, a cache miss, if `file` is absent, is corrupt or does not match `schema`. */
  async readJson<Value>(file: string, schema: z.ZodType<Value>): Promise<Value | undefined> {
    try {
      // NFS caches negative lookups until the directory is opened again.
      if (!(await readdir(dirname(file))).includes(basename(file))) return undefined;
      return schema.parse(JSON.parse(await readFile(file, 'utf8')));
    } catch {
      return undefined;
    }
  }
}
