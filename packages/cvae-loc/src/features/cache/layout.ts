// The names in a cache directory:
//
//   <feature set>/<content digest>/   plan.json, each chunk's .npy and .json, detection-<model>.json
//   path-index/                       the content digests of each path
//   models/<model digest>/            model copies for workers
//   .shared                           present if several users write to the cache
import { join } from 'node:path';
import { getCacheDirectory } from '@fewlabel/core';
import { DECODER_VERSION } from '@fewlabel/video-io';

/** Increment it whenever the same frames and networks would give different rows or unread segments. */
const EXTRACTOR_VERSION = 3;
/** A change of either version makes the existing entries obsolete. */
const CACHE_VERSION = EXTRACTOR_VERSION + DECODER_VERSION;
const VIDEO_FEATURE_SET = /^(?:pose|snippets)-(\d+)-[0-9a-f]{16}$/;

export const NPY_FEATURE_SET = 'npy';
export const PATH_INDEX = 'path-index';
export const MODELS = 'models';
export const SHARED_MARKER = '.shared';

export function getDefaultCacheRoot(): string {
  return join(getCacheDirectory(), 'video');
}

export function getFeatureSetName(kindName: string, networkDigest: string): string {
  return `${kindName}-${CACHE_VERSION}-${networkDigest}`;
}

export function isVideoFeatureSet(name: string): boolean {
  return VIDEO_FEATURE_SET.test(name);
}

/** Whether an earlier version wrote the directory `name`. Such entries are never read. */
export function isObsoleteFeatureSet(name: string): boolean {
  return Number(VIDEO_FEATURE_SET.exec(name)?.[1]) < CACHE_VERSION;
}
