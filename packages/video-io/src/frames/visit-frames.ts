// Streams a video's frames at a constant rate, each at the step of its timestamp.
import { FewlabelError } from '@fewlabel/core';
import { MAX_HOLD_SECONDS, type DecodeResult } from '../coverage/decode-result.js';
import { FrameAnalyzer } from '../coverage/frame-analyzer.js';
import type { Frame } from '../coverage/frame-grid.js';
import { checkLimit } from '../limits.js';
import { messages } from '../messages.js';
import type { VideoMetadata } from '../probing/metadata.js';
import { findTimestampJumps, MAX_JITTER_SECONDS, type TimestampJumps } from '../probing/packets.js';
import type { Segment } from '../segments.js';
import { decodeWithSkipping, type FrameSkipper } from '../skipping/frame-skipper.js';
import {
  decodeFrames,
  STEP_TOLERANCE,
  type ProcessOptions,
  type FrameRange,
  type Sampling,
} from './decode.js';

const FULL_RANGE: FrameRange = { startStep: 0, firstReportedStep: 0, endStep: Infinity, seek: 0 };

/** The options of `visitFrames`. */
export interface DecodeOptions extends ProcessOptions {
  /** The steps to decode. The default is all. */
  readonly range?: FrameRange;
  /** Skips the decoding of footage in which nothing changes. Its steps are visited as `'same'`. */
  readonly skipper?: FrameSkipper;
}

/** Thrown if the frames of a `range` would differ from those of one pass. Decode the video without a range. */
export class NotSeekableError extends Error {
  /**
   * Creates the error.
   *
   * @param reason - Why the range cannot be decoded by itself.
   * @example
   * throw new NotSeekableError('the timestamps jump backward');
   */
  constructor(reason: string) {
    super(reason);
    this.name = 'NotSeekableError';
  }
}

/**
 * Calls `visit` once for each step of `1 / sampling.rate` seconds, in order. Where the timestamps
 * jump, the steps continue from the last frame.
 *
 * @param file - The video file.
 * @param metadata - Its metadata, from `probeVideo`.
 * @param sampling - The rate and the frame size.
 * @param visit - Takes the step's frame, `'same'` if the previous frame is still shown, or `undefined`
 * where footage is missing. The frame's pixels are overwritten after the call.
 * @param options - The range, skipper, thread count and abort signal.
 * @returns What was observed, for `computeCoverage`.
 * @throws `UNREADABLE_FILE` if no frame can be decoded, `LIMIT_EXCEEDED` if the video is too long,
 * `MISSING_PROGRAM` without ffmpeg, and `NotSeekableError`.
 * @example
 * const metadata = await probeVideo(file);
 * const sampling = { rate: 5, width: 320, height: 180 };
 * const result = await visitFrames(file, metadata, sampling, async (frame) => console.log(frame));
 */
export async function visitFrames(
  file: string,
  metadata: VideoMetadata,
  sampling: Sampling,
  visit: (frame: Frame | 'same' | undefined) => Promise<void>,
  options: DecodeOptions = {},
): Promise<DecodeResult> {
  const { rate } = sampling;
  const { range, signal, threads, skipper } = options;
  const { startStep, firstReportedStep, endStep, seek } = range ?? FULL_RANGE;
  const errors = new Map<number, string>();
  const gaps: Segment[] = [];
  const analyzer = new FrameAnalyzer(sampling);
  /** For each frame after a jump, the seconds that were added to its timestamp. */
  const timeOffsets = new Map<number, number>();
  let jumps: TimestampJumps | undefined;
  let [nextStep, stepOffset] = [0, 0];

  const visitEmptySteps = async (end: number, isSkipped = false): Promise<void> => {
    const isMissing = !isSkipped && end - nextStep > MAX_HOLD_SECONDS * rate;
    if (isMissing) gaps.push([nextStep / rate, end / rate]);
    const frame = isMissing || nextStep === 0 ? undefined : 'same';
    for (let step = Math.max(nextStep, startStep); step < Math.min(end, endStep); step++)
      await visit(frame);
    nextStep = end;
  };
  // Packets are scanned only at the first gap, and findKeyFrames gives no range for a file with jumps.
  const isJump = async (seconds: number): Promise<boolean> => {
    if (seconds < -MAX_JITTER_SECONDS) return true;
    if (seconds <= MAX_HOLD_SECONDS || nextStep === 0 || range) return false;
    jumps ??= await findTimestampJumps(file, metadata, signal);
    return seconds > jumps.maxGapSeconds;
  };

  const onError = (time: number, text: string): void => void errors.set(time, text);
  const pass = { signal, threads, seek, origin: range?.origin, onError };
  const frames = skipper
    ? decodeWithSkipping({ file, metadata, sampling, range, pass, analyzer }, skipper)
    : decodeFrames(file, metadata, sampling, pass);
  for await (const { frame, time, isKeyFrame, isAfterSkip } of frames) {
    const decodedStep = Math.floor(time * rate + STEP_TOLERANCE);
    if (seek > 0 && nextStep === 0) {
      if (decodedStep > startStep) throw new NotSeekableError('the seek passed startStep');
      nextStep = Math.max(0, decodedStep);
    }
    if (!isAfterSkip && (await isJump((decodedStep + stepOffset - nextStep) / rate))) {
      if (range) throw new NotSeekableError('the timestamps jump backward');
      stepOffset = nextStep - decodedStep;
    }
    if (stepOffset !== 0) timeOffsets.set(time, stepOffset / rate);
    const step = decodedStep + stepOffset;
    if (step < nextStep) {
      if (isKeyFrame && step === nextStep - 1) analyzer.addKeyFrame(frame, step / rate);
      continue;
    }
    checkLimit('videoHours', step / rate / 3600, file);
    await visitEmptySteps(step, isAfterSkip);
    analyzer.addFrame(frame, [step / rate, (step + 1) / rate], time + stepOffset / rate, {
      isKeyFrame,
      isAfterSkip,
    });
    if (step >= startStep && step < endStep) await visit(isAfterSkip ? 'same' : frame);
    nextStep++;
    if (step >= endStep) break;
  }
  if (range && nextStep <= (endStep < Infinity ? endStep : firstReportedStep))
    throw new NotSeekableError('the frames end before the range does');
  if (nextStep === 0) {
    const detail = messages.noDecodableFrame({ cause: errors.get(0) });
    throw new FewlabelError('UNREADABLE_FILE', detail, { file });
  }
  const lastFrameSeconds = Math.min(MAX_HOLD_SECONDS, 1 / (metadata.frameRate ?? rate));
  await visitEmptySteps(nextStep - 1 + Math.max(1, Math.round(lastFrameSeconds * rate)));
  const errorTimes = [...errors.keys()].map((time) => time + (timeOffsets.get(time) ?? 0));
  const reported: Segment = [firstReportedStep / rate, endStep / rate];
  return {
    end: nextStep / rate,
    gaps: gaps.filter(([, end]) => end > reported[0]),
    errorTimes: errorTimes.filter((time) => time >= reported[0] && time < reported[1]),
    ...analyzer.getObservations(reported),
  };
}
