// Reads the successive short files of a live camera with one tracker, and without the cache.
import { hasErrorCode, Turns } from '@fewlabel/core';
import {
  computeCoverage,
  FrameSkipper,
  mergeDecodeResults,
  probeVideo,
  roundToMillisecond,
  shiftDecodeResult,
  visitFrames,
  type Crop,
  type DecodeResult,
  type Segment,
  type VideoMetadata,
} from '@fewlabel/video-io';
import type { ChunkResult } from '../cache/feature-cache.js';
import { computeChunkCoverage } from '../chunks/join.js';
import { FULL_VIDEO } from '../chunks/plan.js';
import { startExtraction, type Extraction, type Extractor, type StepFrame } from '../extractor.js';
import { POSE_RATE, type FeatureKind } from '../feature-kind.js';
import type { Rows } from '../npy.js';
import type { FeatureTrack } from '../track.js';
import { MAX_PEOPLE, PERSON_WIDTH } from './pose-rows.js';

const ROW_WIDTH = MAX_PEOPLE * PERSON_WIDTH;
/** A longer interval between the last row of a file and the next file is missing footage. */
const MAX_REPEAT_SECONDS = 0.9;

/** The features of one or more successive files of a live camera, held in memory. */
export interface SegmentTrack extends FeatureTrack {
  /** What decoding observed, from which `concatenateTracks` computes the coverage of several files. */
  readonly observations: ChunkResult & { readonly metadata: VideoMetadata };
  /** The previous file again, if it seemed quiet until this file showed a change. `concatenateTracks` uses it. */
  readonly previous?: SegmentTrack;
}

interface StreamState {
  readonly extraction: Extraction;
  readonly skipper: FrameSkipper;
  readonly frameSize: string;
  stepCount: number;
  /** The last file, if only its key frames were decoded. */
  skipped?: { readonly file: string; readonly metadata: VideoMetadata };
}

function createRows(rows: readonly Float32Array[]): Rows {
  return {
    length: rows.length,
    width: ROW_WIDTH,
    read(start, count) {
      const values = new Float32Array(count * ROW_WIDTH);
      rows.slice(start, start + count).forEach((row, i) => values.set(row, i * ROW_WIDTH));
      return values;
    },
  };
}

function shiftSegments(segments: readonly Segment[], seconds: number): Segment[] {
  return segments
    .map(([start, end]): Segment => [
      Math.max(0, roundToMillisecond(start + seconds)),
      roundToMillisecond(end + seconds),
    ])
    .filter(([start, end]) => start < end);
}

/** The pose tracker of one live camera, from `PoseReader.openStream`. */
export class PoseStream {
  readonly #queue = new Turns();
  #state?: StreamState;

  /** @internal `PoseReader.openStream` creates a stream. */
  constructor(
    private readonly loadExtractor: () => Promise<Extractor>,
    private readonly kind: FeatureKind,
    private readonly settings: { readonly crop?: Crop; readonly threads?: number },
  ) {}

  /**
   * Reads the camera's next file. A person who was tracked at the end of the previous file keeps
   * their track. Calls run in order. Keep the previous file until this call ends: if only its key
   * frames were decoded, a change at the start of this file has it decoded in full.
   *
   * @param file - A video that starts with a key frame.
   * @param options - `signal` cancels the call.
   * @returns Its features, with times from the start of this file.
   * @throws `UNREADABLE_FILE`, `LIMIT_EXCEEDED` or `MISSING_PROGRAM`. The stream is then reset.
   * @example
   * const { inView } = describePeople(await stream.readSegment('segment-0001.ts'));
   */
  readSegment(
    file: string,
    options: { readonly signal?: AbortSignal } = {},
  ): Promise<SegmentTrack> {
    return this.#queue.take(() => this.#readFile(file, options.signal));
  }

  async #readFile(file: string, signal?: AbortSignal): Promise<SegmentTrack> {
    const lastState = this.#state;
    this.#state = undefined;
    const metadata = await probeVideo(file, signal);
    const frameSize = `${metadata.width}x${metadata.height}`;
    const state =
      lastState?.frameSize === frameSize ? lastState : await this.#createState(metadata, frameSize);
    const options = { signal, threads: this.settings.threads };
    const { skipped, skipper, extraction } = state;
    const { result, isStartUnchanged } = await skipper.skipFile(
      file,
      metadata,
      extraction.sampling,
      options,
    );
    let previous: SegmentTrack | undefined;
    if (skipped && !isStartUnchanged)
      previous = await this.#trackFile(state, skipped.file, skipped.metadata, signal).catch(
        (error: unknown) => {
          // The caller may have deleted the previous file.
          if (hasErrorCode(error, 'UNREADABLE_FILE')) return undefined;
          throw error;
        },
      );
    const track = await this.#trackFile(state, file, metadata, signal, result);
    state.skipped = result && { file, metadata };
    this.#state = state;
    return { ...track, previous };
  }

  async #createState(metadata: VideoMetadata, frameSize: string): Promise<StreamState> {
    const chunk = { ...FULL_VIDEO, crop: this.settings.crop };
    const extraction = startExtraction(await this.loadExtractor(), metadata, chunk);
    const skipper = new FrameSkipper(
      ([, end]) => extraction.canSkipUntil?.(state.stepCount / POSE_RATE + end) ?? false,
    );
    const state: StreamState = { extraction, skipper, frameSize, stepCount: 0 };
    return state;
  }

  /** Decodes the file, unless `quietResult` says that nothing changes in it. */
  async #trackFile(
    state: StreamState,
    file: string,
    metadata: VideoMetadata,
    signal?: AbortSignal,
    quietResult?: DecodeResult,
  ): Promise<SegmentTrack> {
    const { crop, threads } = this.settings;
    const { extraction, skipper, stepCount } = state;
    const rows: Float32Array[] = [];
    const appendRow = (row?: Float32Array): void => void (row && rows.push(row));
    const visit = async (frame: StepFrame): Promise<void> =>
      appendRow(await extraction.addFrame(frame));
    const decodeResult =
      quietResult ??
      (await visitFrames(file, metadata, extraction.sampling, visit, { signal, threads, skipper }));
    for (
      let step = 0;
      quietResult && step < Math.max(1, Math.round(quietResult.end * POSE_RATE));
      step++
    )
      await visit('same');
    state.stepCount += rows.length;
    const smallFigureSegments = shiftSegments(
      extraction.getSmallFigureSegments?.() ?? [],
      -stepCount / POSE_RATE,
    );
    const observations = { metadata, decodeResult, smallFigureSegments };
    return {
      ...{ file, kind: this.kind, rows: createRows(rows), observations },
      ...computeChunkCoverage([observations], metadata),
      view: { aspectRatio: metadata.width / metadata.height, crop },
    };
  }

  /**
   * Discards the tracker's state once the pending calls have finished. Call it after an outage.
   *
   * @example
   * stream.reset();
   */
  reset(): void {
    void this.#queue.take(async () => (this.#state = undefined));
  }
}

/**
 * Joins successive files of one stream, without gaps. A frozen image that is too short to be
 * reported in one file is reported in the joined track.
 *
 * @param tracks - At least one result of `readSegment`, in order.
 * @param starts - When each starts, in seconds from the start of the first. Rows are dropped or
 *   repeated to fit. Default: each starts after the last row of the previous one.
 * @returns One track, with the first one's `file`.
 * @example
 * const track = concatenateTracks([first, second], [0, 10]);
 */
export function concatenateTracks(
  tracks: readonly SegmentTrack[],
  starts?: readonly number[],
): FeatureTrack {
  const rows: Float32Array[] = [];
  const results = tracks.map((original, i): ChunkResult => {
    const revised = tracks[i + 1]?.previous;
    const track = revised?.file === original.file ? revised : original;
    const { metadata, decodeResult, smallFigureSegments } = track.observations;
    const [start, nextStart] = [rows.length / POSE_RATE, starts?.[i + 1]];
    const stepCount =
      nextStart === undefined ? track.rows.length : Math.round(nextStart * POSE_RATE) - rows.length;
    for (let step = 0; step < stepCount; step++)
      rows.push(track.rows.read(Math.min(step, track.rows.length - 1), 1));
    const { end } = decodeResult;
    const missingEnd = Math.max(
      computeCoverage(metadata, decodeResult).duration,
      stepCount / POSE_RATE,
    );
    const gaps = [...decodeResult.gaps];
    if (missingEnd - end > MAX_REPEAT_SECONDS) gaps.push([end, missingEnd]);
    return {
      decodeResult: shiftDecodeResult({ ...decodeResult, gaps }, start),
      smallFigureSegments: shiftSegments(smallFigureSegments, start),
    };
  });
  const [{ file, kind, view, observations }] = tracks;
  const duration = rows.length / POSE_RATE;
  const merged = {
    ...mergeDecodeResults(results.map((result) => result.decodeResult)),
    end: duration,
  };
  const coverage = computeChunkCoverage(
    [
      {
        decodeResult: merged,
        smallFigureSegments: results.flatMap((result) => result.smallFigureSegments),
      },
    ],
    { ...observations.metadata, duration, fileDuration: duration, isTruncated: false },
  );
  return { file, kind, view, rows: createRows(rows), ...coverage };
}
