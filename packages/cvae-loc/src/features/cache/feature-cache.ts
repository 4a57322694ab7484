// Reads and writes the cache entries of one feature set, keyed by each recording's content digest.
import { join } from 'node:path';
import { FewlabelError, type FileWriter } from '@fewlabel/core';
import { detectionSchema, type Detection } from '@fewlabel/inspection';
import { decodeResultSchema, type Crop } from '@fewlabel/video-io';
import * as z from 'zod';
import { messages } from '../../messages.js';
import { planSchema, type Chunk, type Plan } from '../chunks/plan.js';
import { openNpy, type Rows } from '../npy.js';
import type { CacheDirectory } from './cache-directory.js';

/** Recorded for a chunk whose frames would differ from those of a single pass over the video. */
export const NOT_SEEKABLE = 'not-seekable';

const chunkResultSchema = z.object({
  decodeResult: decodeResultSchema,
  smallFigureSegments: z.array(z.tuple([z.number(), z.number()]).readonly()),
});
const chunkEntrySchema = z.union([chunkResultSchema, z.literal(NOT_SEEKABLE)]);
/** Validates without rebuilding the objects, so that key order and output files equal a local run's. */
const cachedDetectionSchema = z.custom<Detection>(
  (value) => detectionSchema.safeParse(value).success,
);

/** What extraction reports about a chunk, besides its rows. */
export type ChunkResult = z.output<typeof chunkResultSchema>;

export interface CachedChunk extends ChunkResult {
  readonly chunk: Chunk;
  /** The first `chunk.warmUp` rows precede the chunk. */
  readonly rows: Rows;
}

function formatCropSuffix(crop?: Crop): string {
  return crop ? `-crop-${[crop.left, crop.top, crop.right, crop.bottom].join('-')}` : '';
}

export class FeatureCache {
  readonly #path: string;

  constructor(
    readonly directory: CacheDirectory,
    featureSetName: string,
  ) {
    this.#path = join(directory.root, featureSetName);
  }

  #getChunkPath(digest: string, { first, end, crop }: Chunk): string {
    return join(this.#path, digest, `${first}-${end ?? 'end'}${formatCropSuffix(crop)}`);
  }

  #getPlanFile(digest: string): string {
    return join(this.#path, digest, 'plan.json');
  }

  #getDetectionFile(digest: string, modelDigest: string, crop?: Crop): string {
    return join(this.#path, digest, `detection-${modelDigest}${formatCropSuffix(crop)}.json`);
  }

  readPlan(digest: string): Promise<Plan | undefined> {
    return this.directory.readJson(this.#getPlanFile(digest), planSchema);
  }

  writePlan(digest: string, plan: Plan): Promise<void> {
    return this.directory.writeJson(this.#getPlanFile(digest), plan);
  }

  /** Returns `undefined` if either file of the chunk is absent or corrupt. */
  async readChunk(
    digest: string,
    chunk: Chunk,
  ): Promise<CachedChunk | typeof NOT_SEEKABLE | undefined> {
    const path = this.#getChunkPath(digest, chunk);
    const entry = await this.directory.readJson(`${path}.json`, chunkEntrySchema);
    if (entry === undefined || entry === NOT_SEEKABLE) return entry;
    try {
      return { ...entry, chunk, rows: openNpy(`${path}.npy`) };
    } catch {
      return undefined;
    }
  }

  /** The rows are not visible to `readChunk` until `commitChunk` is called. */
  writeChunkRows(digest: string, chunk: Chunk, writeNpy: FileWriter): Promise<void> {
    return this.directory.writeFile(`${this.#getChunkPath(digest, chunk)}.npy`, writeNpy);
  }

  commitChunk(
    digest: string,
    chunk: Chunk,
    result: ChunkResult | typeof NOT_SEEKABLE,
  ): Promise<void> {
    return this.directory.writeJson(`${this.#getChunkPath(digest, chunk)}.json`, result);
  }

  readDetection(digest: string, modelDigest: string, crop?: Crop): Promise<Detection | undefined> {
    return this.directory.readJson(
      this.#getDetectionFile(digest, modelDigest, crop),
      cachedDetectionSchema,
    );
  }

  /** Stores the detection without its path, which differs between machines and between copies. */
  writeDetection(
    digest: string,
    modelDigest: string,
    detection: Detection,
    crop?: Crop,
  ): Promise<void> {
    const file = this.#getDetectionFile(digest, modelDigest, crop);
    return this.directory.writeJson(file, { ...detection, file: '' });
  }

  /** Returns `entry`, which a finished job must have written. */
  requireEntry<Entry>(entry: Entry | undefined): Entry {
    if (entry !== undefined) return entry;
    throw new FewlabelError('UNREADABLE_FILE', messages.cacheEntryMissing(), { file: this.#path });
  }
}
