// Deletes what is cached about one recording.
import { existsSync } from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { hasErrorCode, parseOptions } from '@fewlabel/core';
import * as z from 'zod';
import { CacheDirectory } from './cache-directory.js';
import { hashFile } from './hash.js';
import { isObsoleteFeatureSet, isVideoFeatureSet, NPY_FEATURE_SET } from './layout.js';
import { PathIndex } from './path-index.js';

const optionsSchema = z.strictObject({
  /** The cache directory that was used for training or prediction. Default: `video` in fewlabel's cache. */
  cache: z.string().optional(),
});

/** The options of `deleteCachedFeatures`. */
export type DeleteCachedFeaturesOptions = z.input<typeof optionsSchema>;

function ignoreMissing(error: unknown): string[] {
  if (hasErrorCode(error, 'ENOENT')) return [];
  throw error;
}

/**
 * Deletes the cached poses, features and detections of a recording, for every backbone and for every
 * content that its path has had. It writes nothing, so it works on a full disk.
 *
 * Entries are keyed by content, so an identical copy of the recording is decoded again on its next
 * use. Feature directories of earlier cache versions are deleted entirely: they are never read, and
 * have no index by path.
 *
 * @param video - The path that was passed to `train` or `predict`. The file may already be deleted.
 * @param options - The cache directory.
 * @returns The number of directories deleted, which is 0 if nothing was cached.
 * @throws `INVALID_OPTION` for an unknown option, and the system's error if a deletion fails.
 * @example
 * await rm('monday.mp4');
 * await deleteCachedFeatures('monday.mp4');
 */
export async function deleteCachedFeatures(
  video: string,
  options?: DeleteCachedFeaturesOptions,
): Promise<number> {
  const directory = new CacheDirectory(parseOptions(optionsSchema, options).cache);
  const names = await readdir(directory.root).catch(ignoreMissing);
  if (names.length === 0) return 0;
  const index = new PathIndex(directory);
  // The file may have been cached under another path, before it was renamed.
  const currentDigest = await hashFile(video).catch(ignoreMissing);
  const digests = [...new Set((await index.listDigests(video)).concat(currentDigest))];
  const paths = names
    .filter((name) => isVideoFeatureSet(name) || name === NPY_FEATURE_SET)
    .flatMap((name) => (isObsoleteFeatureSet(name) ? name : digests.map((id) => join(name, id))))
    .map((name) => join(directory.root, name))
    .filter(existsSync);
  for (const path of paths) await rm(path, { recursive: true, force: true });
  await index.deletePath(video);
  return paths.length;
}
