// The observations from decoding a video, or a chunk of it. They are stored as JSON in caches.
import * as z from 'zod';
import { mergeSegments, roundToMillisecond, type Segment } from '../segments.js';

/** Increases when `VideoMetadata`, `DecodeResult` or the decoded frames change. Put it in cache keys. */
export const DECODER_VERSION = 2;

/** A frame is held for at most this long. A longer interval without a frame is missing footage. */
export const MAX_HOLD_SECONDS = 3;

const segmentsSchema = z.array(z.tuple([z.number(), z.number()]).readonly());

/** Validates a `DecodeResult` that was stored as JSON. */
export const decodeResultSchema = z.object({
  /** When the last frame ends, in seconds. */
  end: z.number(),
  /** Segments without frames. */
  gaps: segmentsSchema,
  /** The time of the frame before each decoding error. */
  errorTimes: z.array(z.number()),
  /** Segments that show a no-signal screen. */
  noSignal: segmentsSchema,
  /** Segments of a detailed image in which no pixel takes a new value. */
  noiseless: segmentsSchema,
  /** The parts of `noiseless` in which pixels alternate between earlier values. */
  cycling: segmentsSchema,
  /** Motionless intervals between two key frames that are nearly identical. */
  repeatedKeyFrames: segmentsSchema,
  /** Motionless intervals between two key frames that differ in most pixels, as sensor noise does. */
  noisyKeyFrames: segmentsSchema,
  /** Segments whose frames are too far apart. */
  lowFrameRate: segmentsSchema,
  /** The times of the frames in `lowFrameRate` that show motion. */
  lowFrameRateMotionTimes: z.array(z.number()),
});

/** What `visitFrames` observed. `computeCoverage` interprets it. */
export type DecodeResult = Readonly<z.output<typeof decodeResultSchema>>;

/**
 * Combines the results of a video's chunks into that of one pass over it.
 *
 * @param results - The result of each `FrameRange`, in order.
 * @returns The combined result.
 * @example
 * const coverage = computeCoverage(metadata, mergeDecodeResults([first, second]));
 */
export function mergeDecodeResults(results: readonly DecodeResult[]): DecodeResult {
  const merge = (key: 'gaps' | 'noSignal' | 'noiseless' | 'cycling' | 'lowFrameRate'): Segment[] =>
    mergeSegments(results.flatMap((result) => result[key]));
  return {
    end: results[results.length - 1].end,
    gaps: merge('gaps'),
    errorTimes: results.flatMap((result) => result.errorTimes),
    noSignal: merge('noSignal'),
    noiseless: merge('noiseless'),
    cycling: merge('cycling'),
    repeatedKeyFrames: results.flatMap((result) => result.repeatedKeyFrames),
    noisyKeyFrames: results.flatMap((result) => result.noisyKeyFrames),
    lowFrameRate: merge('lowFrameRate'),
    lowFrameRateMotionTimes: results.flatMap((result) => result.lowFrameRateMotionTimes),
  };
}

/**
 * Adds an offset to every time of a result, so that the results of successive files can be merged.
 *
 * @param result - The result of `visitFrames`.
 * @param seconds - The time at which its file starts.
 * @returns The shifted result.
 * @example
 * mergeDecodeResults([first, shiftDecodeResult(second, first.end)]);
 */
export function shiftDecodeResult(result: DecodeResult, seconds: number): DecodeResult {
  const shiftTimes = (value: unknown): unknown =>
    Array.isArray(value) ? value.map(shiftTimes) : roundToMillisecond(Number(value) + seconds);
  return decodeResultSchema.parse(
    Object.fromEntries(Object.entries(result).map(([key, value]) => [key, shiftTimes(value)])),
  );
}
