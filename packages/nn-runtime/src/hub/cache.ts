// The cached files of one model, in the layout of huggingface_hub:
// models--<owner>--<name>/{refs/main, snapshots/<revision>/<file>, .no_exist/<revision>/<file>}.
import { existsSync } from 'node:fs';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { PRIVATE_FILE_MODE, replaceFile } from '@fewlabel/core';
import { getCacheRoots, getFewlabelHubDirectory } from './environment.js';
import { COMMIT_HASH, isHtmlFile } from './verification.js';

/** The revision of a model from a mirror that reports no commit hash. */
export const DEFAULT_BRANCH = 'main';

async function readRef(directory: string): Promise<string | undefined> {
  const ref = (
    await readFile(join(directory, 'refs', DEFAULT_BRANCH), 'utf8').catch(() => '')
  ).trim();
  return COMMIT_HASH.test(ref) || ref === DEFAULT_BRANCH ? ref : undefined;
}

export class ModelCache {
  readonly #directories: readonly string[];
  /** Where fewlabel 0.1 stored the model's files, with no revision. */
  readonly #legacyDirectory: string;

  constructor(model: string) {
    const name = model.replace('/', '--');
    this.#directories = getCacheRoots().map((root) => join(root, `models--${name}`));
    this.#legacyDirectory = join(getFewlabelHubDirectory(), name);
  }

  /** The directory that receives downloads. */
  get directory(): string {
    return this.#directories[0];
  }

  /** The weights were downloaded last, so a legacy directory without them is incomplete and unused. */
  get hasLegacyCopy(): boolean {
    return existsSync(join(this.#legacyDirectory, 'model.safetensors'));
  }

  /** Returns the pinned revision and the directory that pins it. */
  async readPin(): Promise<{ revision: string; directory: string } | undefined> {
    for (const directory of this.#directories) {
      const revision = await readRef(directory);
      if (revision !== undefined) return { revision, directory };
    }
    return undefined;
  }

  async #createParentDirectory(file: string): Promise<void> {
    // Existing directories, which other Hugging Face clients may share, keep their permissions.
    await mkdir(dirname(file), { recursive: true, mode: 0o700 });
  }

  /** An existing pin is not replaced, as another client may have set it. */
  async writePin(revision: string): Promise<void> {
    if (await this.readPin()) return;
    const file = join(this.directory, 'refs', DEFAULT_BRANCH);
    await this.#createParentDirectory(file);
    await replaceFile(file, (handle) => handle.writeFile(revision), { mode: PRIVATE_FILE_MODE });
  }

  /** Creates the parent directory of a file to download, and returns the file's path. */
  async prepareTarget(revision: string, name: string): Promise<string> {
    const target = join(this.directory, 'snapshots', revision, name);
    await this.#createParentDirectory(target);
    return target;
  }

  async findFile(revision: string | undefined, name: string): Promise<string | undefined> {
    // Version 0.1 could cache an HTML error page under a file's name.
    const legacyFile = join(this.#legacyDirectory, name);
    if (this.hasLegacyCopy && existsSync(legacyFile) && !(await isHtmlFile(legacyFile)))
      return legacyFile;
    if (revision === undefined) return undefined;
    return this.#directories
      .map((directory) => join(directory, 'snapshots', revision, name))
      .find(existsSync);
  }

  isMarkedMissing(revision: string | undefined, name: string): boolean {
    if (this.hasLegacyCopy && existsSync(join(this.#legacyDirectory, `${name}.absent`)))
      return true;
    return (
      revision !== undefined &&
      this.#directories.some((directory) =>
        existsSync(join(directory, '.no_exist', revision, name)),
      )
    );
  }

  async markMissing(revision: string, name: string): Promise<void> {
    const marker = join(this.directory, '.no_exist', revision, name);
    await this.#createParentDirectory(marker);
    await writeFile(marker, '', { mode: PRIVATE_FILE_MODE });
  }
}
