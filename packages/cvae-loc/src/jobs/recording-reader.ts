// Reads the features of recordings from the cache, and submits a job for each entry that is missing.
import { existsSync, statSync } from 'node:fs';
import { FewlabelError, type Message, type RunControls } from '@fewlabel/core';
import type { Crop } from '@fewlabel/video-io';
import { NOT_SEEKABLE, type FeatureCache } from '../features/cache/feature-cache.js';
import {
  isStable,
  readFileSignature,
  type FileSignature,
} from '../features/cache/file-signature.js';
import { hashFile } from '../features/cache/hash.js';
import { PathIndex } from '../features/cache/path-index.js';
import { joinChunks } from '../features/chunks/join.js';
import { FULL_VIDEO, type Chunk } from '../features/chunks/plan.js';
import { isNpy } from '../features/feature-kind.js';
import type { FeatureSet } from '../features/feature-set.js';
import { openNpyTrack, type FeatureTrack } from '../features/track.js';
import { messages } from '../messages.js';
import type { Job, JobRunner } from './job.js';
import { mapWithProgress } from './map-with-progress.js';
import { describeRecordingError } from './recording-error.js';

/** The maximum number of pending jobs, which is enough for hundreds of workers. */
const REMOTE_CONCURRENCY = { recordings: 512, chunks: 64 };
const LOCAL_CONCURRENCY = { recordings: 1, chunks: 1 };

export interface Recording {
  readonly file: string;
  readonly signature: FileSignature;
  /** The SHA-256 of its content, once known. */
  digest?: string;
  /** The part of the frame that is read. Default: all of it. */
  readonly crop?: Crop;
}

/** The result for one recording, or the reason why it cannot be used. */
export type RecordingResult<Value> =
  { readonly value: Value; readonly failure?: undefined } | { readonly failure: Message };

export interface ReaderOptions {
  /** Whether a long video is extracted in chunks. Default: true. */
  readonly split?: boolean;
  /** Whether the runner uses other processes, which share the cache. Default: false. */
  readonly isRemote?: boolean;
}

/** Returns the digest of the recording, and hashes it in this process if no job has. */
export async function getContentDigest(
  recording: Recording,
  signal?: AbortSignal,
): Promise<string> {
  return (recording.digest ??= await hashFile(recording.file, signal));
}

export class RecordingReader {
  readonly #concurrency: typeof LOCAL_CONCURRENCY;
  readonly #pathIndex: PathIndex;

  constructor(
    readonly featureSet: FeatureSet,
    readonly cache: FeatureCache,
    private readonly runner: JobRunner,
    readonly options: ReaderOptions = {},
  ) {
    this.#concurrency = options.isRemote ? REMOTE_CONCURRENCY : LOCAL_CONCURRENCY;
    this.#pathIndex = new PathIndex(cache.directory);
  }

  get #readsNpy(): boolean {
    return this.featureSet.kind.name === 'npy';
  }

  /** Before any job is submitted, rejects paths that remote workers cannot access, and shares the cache. */
  async prepareRunner(files: readonly string[]): Promise<void> {
    if (!this.options.isRemote) return;
    const { directory } = this.cache;
    const backbone = this.featureSet.kind.backbone?.directory ?? [];
    for (const path of [...files.filter(existsSync), directory.root].concat(backbone))
      await this.runner.checkPath(path);
    await directory.share(this.runner.sharedDirectory);
  }

  async openRecording(file: string, crop?: Crop): Promise<Recording> {
    if (existsSync(file) && statSync(file).isDirectory())
      throw new FewlabelError('INVALID_DATA', messages.noVideoInDirectory(), { file });
    if (crop && this.#readsNpy)
      throw new FewlabelError('INVALID_OPTION', messages.cropNeedsVideo());
    const signature = await readFileSignature(file);
    if (isNpy(file) === this.#readsNpy) return { file, signature, crop };
    const detail = this.#readsNpy ? messages.expectedNpy() : messages.expectedVideo();
    throw new FewlabelError('INVALID_DATA', detail, { file });
  }

  /** Maps each file. An error that a file causes becomes its `failure`, and any other is rethrown. */
  mapRecordings<Value>(
    files: readonly string[],
    controls: RunControls,
    mapRecording: (recording: Recording, controls: RunControls) => Promise<Value>,
    crop?: Crop,
  ): Promise<RecordingResult<Value>[]> {
    const concurrency = this.#concurrency.recordings;
    return mapWithProgress(files, concurrency, controls, async (file, fileControls) => {
      try {
        return { value: await mapRecording(await this.openRecording(file, crop), fileControls) };
      } catch (error) {
        const failure = describeRecordingError(file, error);
        if (!failure) throw error;
        return { failure };
      }
    });
  }

  runTask(
    { file, signature }: Recording,
    task: Job['task'],
    controls: RunControls,
  ): Promise<string> {
    const { kind, name: features } = this.featureSet;
    const paths = {
      video: file,
      cache: this.cache.directory.root,
      backbone: kind.backbone?.directory,
    };
    return this.runner.run({ paths, signature, features, task }, controls);
  }

  /** Returns the recording's digest, and ensures that a video's plan is cached. */
  async planRecording(recording: Recording, { signal }: RunControls): Promise<string> {
    const { file, signature } = recording;
    const known = recording.digest ?? (await this.#pathIndex.findDigest(file, signature));
    if (known && (this.#readsNpy || (await this.cache.readPlan(known))))
      return (recording.digest = known);
    const stableSignature = isStable(signature) ? signature : undefined;
    const digest = await this.runTask(recording, { kind: 'plan' }, { signal });
    // A full or read-only cache must still serve the entries that it has.
    await this.#pathIndex.addDigest(file, digest, stableSignature).catch(() => undefined);
    return (recording.digest = digest);
  }

  async readTrack(recording: Recording, controls: RunControls): Promise<FeatureTrack> {
    const { cache, featureSet } = this;
    if (this.#readsNpy) return openNpyTrack(recording.file, featureSet.kind);
    const digest = await this.planRecording(recording, controls);
    const plan = cache.requireEntry(await cache.readPlan(digest));
    const applyCrop = (chunk: Chunk): Chunk =>
      recording.crop ? { ...chunk, crop: recording.crop } : chunk;
    const readChunks = async (chunks: readonly Chunk[]): Promise<FeatureTrack> => {
      const concurrency = this.#concurrency.chunks;
      const entries = await mapWithProgress(
        chunks.map(applyCrop),
        concurrency,
        controls,
        async (chunk, jobControls) => {
          const cached = await cache.readChunk(digest, chunk);
          if (cached) return cached;
          await this.runTask(recording, { kind: 'extract', digest, chunk }, jobControls);
          return cache.requireEntry(await cache.readChunk(digest, chunk));
        },
      );
      return entries.every((entry) => entry !== NOT_SEEKABLE)
        ? joinChunks(recording.file, entries, plan.metadata, featureSet.kind)
        : readChunks([FULL_VIDEO]);
    };
    const isSinglePass =
      this.options.split === false || (await cache.readChunk(digest, applyCrop(FULL_VIDEO)));
    return readChunks(isSinglePass ? [FULL_VIDEO] : plan.chunks);
  }

  /** Returns each file's track and recording, or its failure. */
  async readTracks(
    files: readonly string[],
    controls: RunControls,
  ): Promise<RecordingResult<{ track: FeatureTrack; recording: Recording }>[]> {
    if (!this.#readsNpy) await this.prepareRunner(files);
    return this.mapRecordings(files, controls, async (recording, fileControls) => ({
      track: await this.readTrack(recording, fileControls),
      recording,
    }));
  }
}
