// Maps a recording's path to its content digests, to avoid rehashing it and to find its entries after it is deleted.
import { realpath, rm } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import type { CacheDirectory } from './cache-directory.js';
import { fileSignatureSchema, type FileSignature } from './file-signature.js';
import { digestSchema, hashValue } from './hash.js';
import { PATH_INDEX } from './layout.js';

const entrySchema = z.object({
  /** Every digest that the path has had, latest first. */
  digests: z.array(digestSchema).min(1),
  /** The signature that implies the latest digest. It is absent if the file was too new to trust it. */
  signature: fileSignatureSchema.optional(),
});

/** Resolves symbolic links in the longest prefix of `path` that exists. */
async function resolveExistingPrefix(path: string): Promise<string> {
  return realpath(path).catch(async () =>
    dirname(path) === path
      ? path
      : join(await resolveExistingPrefix(dirname(path)), basename(path)),
  );
}

export class PathIndex {
  constructor(private readonly directory: CacheDirectory) {}

  /** Links are resolved in the parent only, so that the key is the same after `file` is deleted. */
  async #getEntryFile(file: string): Promise<string> {
    const key = hashValue([await resolveExistingPrefix(dirname(resolve(file))), basename(file)]);
    return join(this.directory.root, PATH_INDEX, key.slice(0, 3), `${key}.json`);
  }

  async #readEntry(file: string): Promise<z.output<typeof entrySchema> | undefined> {
    return this.directory.readJson(await this.#getEntryFile(file), entrySchema);
  }

  /** Returns the digest of `file`, if it was recorded with this `signature`. */
  async findDigest(file: string, signature: FileSignature): Promise<string | undefined> {
    const entry = await this.#readEntry(file);
    return isDeepStrictEqual(entry?.signature, signature) ? entry?.digests[0] : undefined;
  }

  async listDigests(file: string): Promise<string[]> {
    return (await this.#readEntry(file))?.digests ?? [];
  }

  async addDigest(file: string, digest: string, signature?: FileSignature): Promise<void> {
    const digests = [...new Set([digest, ...(await this.listDigests(file))])];
    await this.directory.writeJson(await this.#getEntryFile(file), { digests, signature });
  }

  async deletePath(file: string): Promise<void> {
    await rm(await this.#getEntryFile(file), { force: true });
  }
}
