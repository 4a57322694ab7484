// Decides which segments of a video are unusable, and says why.
import { createTextMessage, type Message } from '@fewlabel/core';
import { messages } from '../messages.js';
import { isMpegStream, type VideoMetadata } from '../probing/metadata.js';
import {
  formatTime,
  getSegmentLength,
  mergeSegments,
  roundToMillisecond,
  subtractSegments,
  type Segment,
} from '../segments.js';
import { MAX_HOLD_SECONDS, type DecodeResult } from './decode-result.js';
import { MIN_FRAME_RATE } from './frame-analyzer.js';

/** A file whose frames end more than this before its stated duration is truncated. */
const DURATION_TOLERANCE_SECONDS = 1;
/** A decoding error corrupts the frames for about this long. */
const CORRUPTION_SECONDS = 2;
/** A drop in frame rate of at most this length is ignored. */
const MAX_LOW_RATE_SECONDS = 4;
/** A heavily compressed live scene can go this long without a new pixel value. */
const MAX_NOISELESS_SECONDS = 6;
/** A variable-rate recorder that idles at a low rate shows motion only in the first and last frame. */
const MAX_IDLE_MOTION_FRAMES = 2;
/** A frozen image can give one noisy pair of key frames, while the encoder's quantizer settles. */
const MIN_NOISY_KEY_FRAME_PAIRS = 2;
/** Blinking text counts as motion for one frame, which interrupts a no-signal segment this long. */
const MAX_BLINK_SECONDS = 0.25;
const MAX_LISTED_SEGMENTS = 3;

/** How much of a video is usable. */
export interface Coverage {
  /** The duration in seconds, including an unreadable end. */
  readonly duration: number;
  /** The segments that are missing or unusable, in order. */
  readonly unread: readonly Segment[];
  /** The reasons for `unread`, in English. */
  readonly problem?: string;
  /** `problem` as a message that can be translated. */
  readonly problemDetail?: Message;
}

/**
 * Gives the problem of a coverage or detection as a message, also where only its text was stored.
 *
 * @param coverage - A coverage or a detection.
 * @returns The message, or `undefined` if there is no problem.
 * @example
 * getProblemDetail({ problem: 'the file is empty' })?.text; // 'the file is empty'
 */
export function getProblemDetail(
  coverage: Pick<Coverage, 'problem' | 'problemDetail'>,
): Message | undefined {
  const { problem, problemDetail } = coverage;
  return problemDetail ?? (problem ? createTextMessage(problem) : undefined);
}

function addUnreadSegments(
  coverage: Coverage,
  segments: readonly Segment[],
  problem: Message,
): Coverage {
  const previous = getProblemDetail(coverage);
  const problemDetail = previous
    ? messages.problemList({ problems: [previous, problem] })
    : problem;
  const unread = mergeSegments([
    ...coverage.unread,
    ...segments.map(([start, end]): Segment => [
      roundToMillisecond(start),
      roundToMillisecond(Math.min(end, coverage.duration)),
    ]),
  ]);
  return { ...coverage, unread, problem: problemDetail.text, problemDetail };
}

/**
 * Adds unusable segments to a coverage.
 *
 * @param coverage - The coverage so far.
 * @param segments - The unusable segments, in order. There may be none.
 * @param reason - A noun phrase, such as "a frozen image".
 * @returns A coverage whose `unread` includes the segments, and whose problem names the reason.
 * @example
 * markUnread({ duration: 60, unread: [] }, [[3, 8]], messages.frozenImage()).problem;
 * // 'a frozen image in 00:00:03–00:00:08'
 */
export function markUnread(
  coverage: Coverage,
  segments: readonly Segment[],
  reason: Message,
): Coverage {
  if (segments.length === 0) return coverage;
  const times = segments
    .slice(0, MAX_LISTED_SEGMENTS)
    .map((segment) => segment.map((time) => formatTime(time)).join('–'));
  const problem = messages.unreadSegments({ reason, times, segmentCount: segments.length });
  return addUnreadSegments(coverage, segments, problem);
}

/**
 * Tells whether decoding ended in an error, as it does for a truncated file or a failing disk.
 *
 * @param result - The result of `visitFrames`.
 * @returns Whether there was a decoding error in the last 5 seconds.
 * @example
 * if (hasErrorAtEnd(result)) result = await visitFrames(file, metadata, sampling, visit);
 */
export function hasErrorAtEnd(result: DecodeResult): boolean {
  const earliest = result.end - MAX_HOLD_SECONDS - CORRUPTION_SECONDS;
  return result.errorTimes.some((time) => time >= earliest);
}

function keepLongerThan(seconds: number, segments: readonly Segment[]): Segment[] {
  return mergeSegments(segments).filter(
    (segment) => roundToMillisecond(getSegmentLength(segment)) > seconds,
  );
}

/**
 * A live camera has sensor noise, and a frozen image has none. Heavy compression removes the noise
 * between key frames, but not from them: if noiseless segments lie between noisy key frames, only
 * repeated key frames are evidence of a freeze in this recording.
 */
function findFrozenSegments(result: DecodeResult): Segment[] {
  const noiseless = keepLongerThan(MAX_NOISELESS_SECONDS, result.noiseless);
  const noisyPairs = result.noisyKeyFrames.filter(([start, end]) =>
    noiseless.some(([from, to]) => from < end && start < to),
  );
  const isNoiseRemoved = noisyPairs.length >= MIN_NOISY_KEY_FRAME_PAIRS;
  // An encoder whose output cycles is quantizing finely enough to show any noise.
  const cycling = keepLongerThan(MAX_HOLD_SECONDS, result.cycling);
  const betweenKeyFrames = isNoiseRemoved ? [] : [...noiseless, ...cycling];
  const repeated = keepLongerThan(MAX_HOLD_SECONDS, result.repeatedKeyFrames);
  return mergeSegments([...repeated, ...betweenKeyFrames], MAX_HOLD_SECONDS);
}

function findLowFrameRateSegments(result: DecodeResult): Segment[] {
  const { lowFrameRate, lowFrameRateMotionTimes, end } = result;
  // The last frame has no interval after it, and is held for up to MAX_HOLD_SECONDS.
  const [first] = lowFrameRate;
  if (first && first[0] === 0 && end - first[1] <= Math.min(MAX_HOLD_SECONDS, first[1]))
    return [[0, end]];
  return keepLongerThan(MAX_LOW_RATE_SECONDS, lowFrameRate).filter(
    ([from, to]) =>
      lowFrameRateMotionTimes.filter((time) => time > from && time <= to).length >
      MAX_IDLE_MOTION_FRAMES,
  );
}

/**
 * Finds the unusable segments of a video: gaps, no-signal screens, frozen images, a low frame rate,
 * decoding errors and a truncated end.
 *
 * @param metadata - The video's metadata, from `probeVideo`.
 * @param result - The result of `visitFrames`, or of `mergeDecodeResults`.
 * @returns The duration, the unusable segments and their reasons.
 * @example
 * const { unread, problem } = computeCoverage(metadata, await visitFrames(file, metadata, sampling, visit));
 */
export function computeCoverage(metadata: VideoMetadata, result: DecodeResult): Coverage {
  const { end, errorTimes } = result;
  const statedEnd = metadata.duration ?? metadata.fileDuration ?? end;
  const isAtEnd = (time: number): boolean => time > end - CORRUPTION_SECONDS;
  // An MPEG stream's stated duration is wrong after a timestamp jump, so it alone proves nothing.
  const endsEarly =
    statedEnd - end > DURATION_TOLERANCE_SECONDS &&
    (metadata.duration !== undefined ||
      (!isMpegStream(metadata.container) && errorTimes.some(isAtEnd)));
  const isTruncated =
    metadata.isTruncated ||
    (!endsEarly && statedEnd - end > DURATION_TOLERANCE_SECONDS && errorTimes.some(isAtEnd));
  const isStatedEndUsed = endsEarly || Math.abs(statedEnd - end) <= DURATION_TOLERANCE_SECONDS;
  // How much a truncated stream has lost is unknown, so a nominal length represents it.
  const duration = isTruncated
    ? end + DURATION_TOLERANCE_SECONDS
    : isStatedEndUsed
      ? statedEnd
      : end;

  let coverage: Coverage = { duration: roundToMillisecond(duration), unread: [] };
  const isEndMissing = isTruncated || endsEarly;
  if (isEndMissing) {
    const time = formatTime(end, 1);
    const problem = isTruncated
      ? messages.truncatedStream({ time })
      : messages.stoppedEarly({ time, duration: formatTime(duration, 1) });
    coverage = addUnreadSegments(coverage, [[end, duration]], problem);
  }
  // A stream that starts between key frames logs errors at time 0 and loses nothing.
  const corrupt = errorTimes
    .filter((time) => time > 0 && time < duration && !(isEndMissing && isAtEnd(time)))
    .map((time): Segment => [time, Math.min(duration, time + CORRUPTION_SECONDS)]);
  const noSignal = keepLongerThan(
    MAX_HOLD_SECONDS,
    mergeSegments(result.noSignal, MAX_BLINK_SECONDS),
  );
  const reasons: [readonly Segment[], Message][] = [
    [result.gaps, messages.noFootage()],
    [noSignal, messages.noSignal()],
    [
      findFrozenSegments(result).flatMap((segment) => subtractSegments(segment, noSignal)),
      messages.frozenImage(),
    ],
    [findLowFrameRateSegments(result), messages.lowFrameRate({ minFrameRate: MIN_FRAME_RATE })],
    [mergeSegments(corrupt), messages.decodingErrors()],
  ];
  for (const [segments, reason] of reasons) coverage = markUnread(coverage, segments, reason);
  return coverage;
}
