// Decodes only the key frames while they show the same scene and the caller needs no frames.
import type { DecodeResult } from '../coverage/decode-result.js';
import {
  FrameAnalyzer,
  MAX_REPEATED_CHANGE,
  MIN_NOISY_CHANGE,
} from '../coverage/frame-analyzer.js';
import {
  decodeFrames,
  type DecodedFrame,
  type DecodePass,
  type FrameRange,
  type ProcessOptions,
  type Sampling,
} from '../frames/decode.js';
import { isRawStream, type VideoMetadata } from '../probing/metadata.js';
import { scanPackets, type PacketGroup } from '../probing/packets.js';
import type { Segment } from '../segments.js';
import {
  getMinSkipSeconds,
  getSeekTime,
  isSkippable,
  MAX_KEY_INTERVAL_SECONDS,
} from './intervals.js';
import { KeyFrameComparator, type KeyFrameChange } from './key-frame-comparator.js';

/** Covers the rounding of timestamps. */
const TOLERANCE_SECONDS = 0.001;
/** Key frames count as live while they differ by this fraction of those of a decoded, noisy interval. */
const MIN_NOISE_RATIO = 0.75;
/**
 * Large frames that no other frame refers to are never decoded if a step has `framesPerStep` frames.
 * Encoders put at most three of them in a row, so each step keeps a frame.
 */
const REFERENCE_ONLY = { framesPerStep: 4, minPixels: 1280 * 720 };
/** Packets are read this far past a range, to find the neighbors of its last interval. */
const SCAN_MARGIN_SECONDS = 15;

/**
 * Lets `visitFrames` skip quiet footage. Use one for each video, or for the successive files of one
 * camera.
 *
 * @example
 * const skipper = new FrameSkipper(() => !tracker.hasPerson);
 * await visitFrames(file, metadata, sampling, visit, { skipper });
 */
export class FrameSkipper {
  readonly #comparator = new KeyFrameComparator();
  #isQuiet = false;
  /** The `noise` of the last decoded interval, if its other frames had sensor noise. */
  #liveNoise?: number;

  /**
   * Creates a skipper that has seen no frame.
   *
   * @param canSkip - Whether the caller can do without the frames of a segment, in seconds from the
   *   start of the file, if nothing changes in it. It must be false while a person is in view.
   * @example
   * new FrameSkipper(() => true);
   */
  constructor(readonly canSkip: (segment: Segment) => boolean) {}

  /** Whether the noise shows a live camera, or the image has no detail in which to look for it. */
  #isLive({ noise = Infinity }: KeyFrameChange): boolean {
    const minNoise = MIN_NOISE_RATIO * (this.#liveNoise ?? Infinity);
    return noise > MIN_NOISY_CHANGE || noise >= Math.max(MAX_REPEATED_CHANGE, minNoise);
  }

  /** Otherwise only the frames between two key frames can tell a frozen image from a still room. */
  #isExplained(change: KeyFrameChange): boolean {
    return (
      change.isSameScene && (this.#isLive(change) || Number(change.noise) < MAX_REPEATED_CHANGE)
    );
  }

  /** @internal Takes the key frame after a decoded interval, and returns whether skipping can start. */
  addDecodedFrame({ frame, time }: DecodedFrame, { state }: FrameAnalyzer): boolean {
    const change = this.#comparator.addDecodedFrame(frame, time);
    this.#liveNoise = state.isNoiseless ? undefined : change.noise;
    const isQuiet = this.#isExplained(change) && !state.isLowRate;
    this.#isQuiet = isQuiet && this.#isLive(change) && !state.hasNoSignal;
    return isQuiet;
  }

  /** @internal Returns whether the interval before this key frame can remain undecoded. */
  addSkippedFrame({ frame, time }: DecodedFrame): boolean {
    return this.#comparator.addSkippedFrame(frame, time, (change) => this.#isExplained(change));
  }

  /**
   * Decodes only the key frames of a camera's next file, if the previous file ended quietly. The
   * frames after the last key frame are confirmed by the first key frame of the next file.
   *
   * @param file - A video that starts with a key frame.
   * @param metadata - Its metadata, from `probeVideo`.
   * @param sampling - That of the previous files.
   * @param options - The thread count and abort signal.
   * @returns `result` if nothing changed. Otherwise the file needs `visitFrames`, and so does a skipped
   *   previous file unless `isStartUnchanged`.
   * @throws `MISSING_PROGRAM` without ffmpeg.
   * @example
   * const { result } = await skipper.skipFile(file, metadata, sampling);
   */
  async skipFile(
    file: string,
    metadata: VideoMetadata,
    sampling: Sampling,
    options: ProcessOptions = {},
  ): Promise<{ readonly result?: DecodeResult; readonly isStartUnchanged: boolean }> {
    const end = metadata.duration ?? metadata.fileDuration;
    if (!this.#isQuiet || end === undefined) return { isStartUnchanged: false };
    const canSkip = !metadata.isTruncated && this.canSkip([0, end]);
    let [lastTime, isStartUnchanged, isQuiet] = [0, false, true];
    const onError = (): void => void (isQuiet = false);
    const accept = (change: KeyFrameChange): boolean => change.isSameScene && this.#isLive(change);
    const frames = decodeFrames(file, metadata, sampling, {
      ...options,
      discard: 'nokey',
      onError,
    });
    for await (const { frame, time } of frames) {
      const maxTime = isStartUnchanged ? lastTime + MAX_KEY_INTERVAL_SECONDS : 1 / sampling.rate;
      const isUnchanged = time <= maxTime && this.#comparator.addSkippedFrame(frame, time, accept);
      isStartUnchanged ||= isUnchanged;
      isQuiet &&= isUnchanged && canSkip;
      if (!isQuiet) break;
      lastTime = time;
    }
    this.#isQuiet = isQuiet && isStartUnchanged && end - lastTime <= MAX_KEY_INTERVAL_SECONDS;
    if (!this.#isQuiet) return { isStartUnchanged };
    const observations = new FrameAnalyzer(sampling).getObservations([0, end]);
    return { result: { end, gaps: [], errorTimes: [], ...observations }, isStartUnchanged };
  }
}

interface Source {
  readonly file: string;
  readonly metadata: VideoMetadata;
  readonly sampling: Sampling;
  readonly range?: FrameRange;
  readonly pass: DecodePass;
  /** The consumer has given it every frame by the time that the generator resumes. */
  readonly analyzer: FrameAnalyzer;
}

/** Returns no groups if a seek would be ambiguous. */
async function readGroups({
  file,
  metadata,
  sampling,
  range,
  pass,
}: Source): Promise<PacketGroup[]> {
  if (metadata.origin === undefined || isRawStream(metadata.container)) return [];
  const segment: Segment | undefined = range && [
    range.seek,
    range.endStep / sampling.rate + SCAN_MARGIN_SECONDS,
  ];
  const { groups, hasJumps } = await scanPackets(file, metadata, pass.signal, segment);
  return hasJumps ? [] : groups;
}

/** The key frame at `time`, and those after it that can be reached by skipping. */
function planSkip(
  groups: readonly PacketGroup[],
  time: number,
  skipper: FrameSkipper,
): PacketGroup[] {
  const first = groups.findIndex((group) => Math.abs(group.time - time) <= TOLERANCE_SECONDS);
  if (first < 0) return [];
  let last = first;
  while (isSkippable(groups, last) && skipper.canSkip([groups[last].time, groups[last + 1].time]))
    last++;
  return groups.slice(first, last + 1);
}

/** Yields the key frames of `plan` after the first, until one shows a change. Returns the last unchanged one. */
async function* decodeKeyFrames(
  { file, metadata, sampling, pass }: Source,
  plan: readonly PacketGroup[],
  skipper: FrameSkipper,
): AsyncGenerator<DecodedFrame, PacketGroup> {
  let [index, hasError] = [0, false];
  const frames = decodeFrames(file, metadata, sampling, {
    ...pass,
    seek: getSeekTime(metadata, plan[1]),
    discard: 'nokey',
    // A seek between two key frames logs errors before the first frame.
    onError: (time) => void (hasError ||= time > plan[0].time),
  });
  for await (const decoded of frames) {
    if (decoded.time <= plan[index].time + TOLERANCE_SECONDS) continue;
    const isExpected = Math.abs(decoded.time - plan[index + 1].time) <= TOLERANCE_SECONDS;
    if (!isExpected || hasError || !skipper.addSkippedFrame(decoded)) break;
    yield { ...decoded, isAfterSkip: true };
    if (++index === plan.length - 1) break;
  }
  return plan[index];
}

/** Yields the frames after the key frame of `start`. If the seek misses it, decodes from the first seek again. */
async function* resumeDecoding(
  { file, metadata, sampling, pass }: Source,
  start: PacketGroup,
): AsyncGenerator<DecodedFrame> {
  const onError: DecodePass['onError'] = (time, text) => {
    if (time >= start.time - TOLERANCE_SECONDS) pass.onError(time, text);
  };
  for (const seek of [getSeekTime(metadata, start), pass.seek]) {
    let hasStarted = seek === pass.seek;
    for await (const decoded of decodeFrames(file, metadata, sampling, {
      ...pass,
      seek,
      onError,
    })) {
      const isNew = decoded.time > start.time + TOLERANCE_SECONDS;
      if (isNew && !hasStarted) break;
      hasStarted = true;
      if (isNew) yield decoded;
    }
    if (hasStarted) return;
  }
}

/** Like `decodeFrames`, but alternates between decoding every frame and decoding only key frames. */
export async function* decodeWithSkipping(
  original: Source,
  skipper: FrameSkipper,
): AsyncGenerator<DecodedFrame> {
  const { file, metadata, sampling, analyzer } = original;
  const isReferenceOnly =
    metadata.width * metadata.height >= REFERENCE_ONLY.minPixels &&
    (metadata.frameRate ?? 0) >= REFERENCE_ONLY.framesPerStep * sampling.rate;
  const pass: DecodePass = { ...original.pass, discard: isReferenceOnly ? 'noref' : undefined };
  const source = { ...original, pass };
  const minSeconds = getMinSkipSeconds(metadata);
  const end = metadata.duration ?? metadata.fileDuration ?? Infinity;
  let groups: PacketGroup[] | undefined;
  let frames = decodeFrames(file, metadata, sampling, pass);
  for (;;) {
    let plan: PacketGroup[] | undefined;
    for await (const decoded of frames) {
      yield decoded;
      const { time, isKeyFrame } = decoded;
      if (!isKeyFrame || !skipper.addDecodedFrame(decoded, analyzer)) continue;
      // The frames after the last key frame are always decoded.
      const isNearEnd = time + minSeconds + MAX_KEY_INTERVAL_SECONDS > end;
      if (isNearEnd || !skipper.canSkip([time, time + minSeconds])) continue;
      const candidate = planSkip((groups ??= await readGroups(source)), time, skipper);
      if (candidate.length < 2 || candidate[candidate.length - 1].time - time < minSeconds)
        continue;
      plan = candidate;
      break;
    }
    if (!plan) return;
    frames = resumeDecoding(source, yield* decodeKeyFrames(source, plan, skipper));
  }
}
