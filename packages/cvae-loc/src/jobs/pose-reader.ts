// Reads the poses in recordings and live segments, without a model.
import { resolve } from 'node:path';
import { controlOptions, FewlabelError, parseOptions, Turns } from '@fewlabel/core';
import { createEngine, engineOptions } from '@fewlabel/nn-runtime';
import { cropSchema } from '@fewlabel/video-io';
import * as z from 'zod';
import { CacheDirectory } from '../features/cache/cache-directory.js';
import { FeatureCache } from '../features/cache/feature-cache.js';
import { openVideoFeatureSet } from '../features/feature-set.js';
import { PoseStream } from '../features/pose/pose-stream.js';
import type { FeatureTrack } from '../features/track.js';
import { messages } from '../messages.js';
import { LocalJobRunner } from './local-runner.js';
import { RecordingReader } from './recording-reader.js';

const readerSchema = z.strictObject({
  /** A directory of pose networks. Default: BlazePose. */
  backbone: z.string().optional(),
  /** The feature cache directory. Default: `video` in fewlabel's cache. */
  cache: z.string().optional(),
  /** The ONNX Runtime execution provider. Default: `cpu`. */
  device: engineOptions.device,
  /** The thread count of ONNX Runtime and ffmpeg. Default: one per core. */
  threads: engineOptions.threads,
});
const streamSchema = z.strictObject({
  /** The part of the frame that is read. Default: all of it. */
  crop: cropSchema.optional(),
});
const trackSchema = streamSchema.extend(controlOptions);

/** The options of `PoseReader.open`. */
export type PoseReaderOptions = z.input<typeof readerSchema>;
/** The options of `PoseReader.readTrack`. */
export type ReadTrackOptions = z.input<typeof trackSchema>;

/** Tracks the people in videos. It shares its cache with the models that read poses. */
export class PoseReader {
  readonly #queue = new Turns();

  private constructor(
    private readonly runner: LocalJobRunner,
    private readonly reader: RecordingReader,
    private readonly threads?: number,
  ) {}

  /**
   * Creates a reader. Its networks load on first use.
   *
   * @param options - The networks, cache and runtime.
   * @returns The reader.
   * @throws `INVALID_OPTION`; `UNREADABLE_FILE` if `backbone` holds no networks.
   * @example
   * const poses = await PoseReader.open({ threads: 1 });
   */
  static async open(options?: PoseReaderOptions): Promise<PoseReader> {
    const { backbone, cache, ...runtime } = parseOptions(readerSchema, options);
    const featureSet = await openVideoFeatureSet(backbone);
    if (featureSet.kind.name !== 'pose')
      throw new FewlabelError('INVALID_OPTION', messages.posesRequired(), { file: backbone });
    const featureCache = new FeatureCache(new CacheDirectory(cache), featureSet.name);
    const runner = new LocalJobRunner(featureSet, featureCache, createEngine(runtime), runtime);
    return new PoseReader(
      runner,
      new RecordingReader(featureSet, featureCache, runner),
      runtime.threads,
    );
  }

  /**
   * Reads the poses of a recording, from the cache if they are there.
   *
   * @param file - The path of a video.
   * @param options - `crop`, `signal` and `onProgress`.
   * @returns Its features, for `describePeople`.
   * @throws `UNREADABLE_FILE`, `INVALID_DATA`, `INVALID_OPTION`, `MISSING_PROGRAM`, `DISK_FULL` or `DISPOSED`.
   * @example
   * const { people } = describePeople(await poses.readTrack('monday.mp4'));
   */
  async readTrack(file: string, options?: ReadTrackOptions): Promise<FeatureTrack> {
    const { crop, ...controls } = parseOptions(trackSchema, options);
    return this.#queue.take(async () =>
      this.reader.readTrack(await this.reader.openRecording(resolve(file), crop), controls),
    );
  }

  /**
   * Starts a tracker for the successive files of one live camera. Several streams can be read at once.
   *
   * @param options - `crop`.
   * @returns The stream, which is valid until `dispose`.
   * @throws `INVALID_OPTION`.
   * @example
   * const track = await poses.openStream().readSegment('segment-0001.ts');
   */
  openStream(options?: Pick<ReadTrackOptions, 'crop'>): PoseStream {
    const { runner, threads } = this;
    const { crop } = parseOptions(streamSchema, options);
    return new PoseStream(() => runner.loadExtractor(), runner.featureSet.kind, { crop, threads });
  }

  /**
   * Releases the networks after the pending `readTrack` calls have finished.
   *
   * @example
   * poses.dispose();
   */
  dispose(): void {
    this.#queue.close(() => this.runner.dispose());
  }
}
