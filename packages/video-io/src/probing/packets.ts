// Finds key frames and timestamp jumps from a video's packets, without decoding it.
import { createInterface } from 'node:readline';
import { getInputArguments } from '../ffmpeg/arguments.js';
import { startProgram } from '../ffmpeg/process.js';
import { checkLimit } from '../limits.js';
import type { Segment } from '../segments.js';
import { isMpegStream, isRawStream, type VideoMetadata } from './metadata.js';

/** A backward step of at most this many seconds is jitter, and only drops frames. */
export const MAX_JITTER_SECONDS = 1;
/** MPEG timestamps have 33 bits at 90 kHz. A step of over half their range is a backward step that wrapped. */
const MAX_MPEG_GAP_SECONDS = 2 ** 32 / 90_000;
/** For this long after a key frame, an encoder may spend bytes on refining a still image. */
const REFINEMENT_SECONDS = 1;
/** Enough packets for a decoder to output its first frame. */
const FIRST_PACKETS = ['-read_intervals', '%+#64'];

/** Where decoding of a video can start. */
export interface KeyFrames {
  /** Each key frame's times, in order, in seconds from time 0. */
  readonly times: readonly { readonly presentationTime: number; readonly decodeTime: number }[];
  /** Seconds from the first packet to the last. */
  readonly seconds: number;
  /** The first frame's timestamp, for a container whose metadata has no `origin`. */
  readonly origin?: number;
}

/** The steps between timestamps that are errors of the recorder's clock, and not missing footage. */
export interface TimestampJumps {
  readonly hasJumps: boolean;
  /** A forward step of more seconds than this is such a jump. It may be infinite. */
  readonly maxGapSeconds: number;
}

/** A key frame, and the sizes of the packets between it and the next one. */
export interface PacketGroup {
  /** The key frame's presentation time in seconds, or NaN. */
  readonly time: number;
  readonly decodeTime: number;
  readonly keyBytes: number;
  interBytes: number;
  minInterBytes: number;
  /** The largest packet after the first `REFINEMENT_SECONDS`. */
  maxLateBytes: number;
  /** Whether two successive packets are more than `MAX_JITTER_SECONDS` apart. */
  hasGap?: boolean;
}

function addPacket(
  groups: PacketGroup[],
  time: number,
  decodeTime: number,
  bytes: number,
  isKeyFrame: boolean,
): void {
  const group = groups.at(-1);
  if (isKeyFrame) {
    const sizes = { keyBytes: bytes, interBytes: 0, minInterBytes: Infinity, maxLateBytes: 0 };
    groups.push({ time, decodeTime, ...sizes });
  } else if (group) {
    group.interBytes += bytes;
    group.minInterBytes = Math.min(group.minInterBytes, bytes);
    if (!(time - group.time <= REFINEMENT_SECONDS))
      group.maxLateBytes = Math.max(group.maxLateBytes, bytes);
  }
}

/** Yields the fields that `args` select, for each packet or frame of the video stream. */
async function* readEntries(
  file: string,
  args: readonly string[],
  signal?: AbortSignal,
): AsyncGenerator<string[]> {
  using program = await startProgram(
    'ffprobe',
    ['-of', 'csv=p=0', '-select_streams', 'V:0', ...args, ...getInputArguments(file)],
    { signal, file },
  );
  for await (const line of createInterface({ input: program.output }))
    if (line) yield line.split(',');
  await program.finished;
}

async function readFirstFrameTime(file: string, signal?: AbortSignal): Promise<number> {
  const args = [...FIRST_PACKETS, '-show_entries', 'frame=best_effort_timestamp_time'];
  for await (const [time] of readEntries(file, args, signal)) return Number(time);
  return NaN;
}

/**
 * Every backward step is a jump. A forward step is a jump if it wrapped, or if the step before or
 * after it is a backward one of the same size, as around a corrupt timestamp.
 */
function classifySteps(steps: readonly number[], container: string): TimestampJumps {
  const forwardJumps = steps.filter(
    (step, i) =>
      step > 0 &&
      ((isMpegStream(container) && step > MAX_MPEG_GAP_SECONDS) ||
        [steps[i - 1], steps[i + 1]].some((other) => Math.abs(step + other) <= MAX_JITTER_SECONDS)),
  );
  const smallestJump = forwardJumps.reduce((min, step) => Math.min(min, step), Infinity);
  return {
    hasJumps: forwardJumps.length > 0 || steps.some((step) => step < 0),
    maxGapSeconds: Math.max(MAX_JITTER_SECONDS, smallestJump - MAX_JITTER_SECONDS),
  };
}

/** Reads the packets of `range`, in seconds, or else of the complete file. */
export async function scanPackets(
  file: string,
  { origin = 0, container }: VideoMetadata,
  signal?: AbortSignal,
  range?: Segment,
): Promise<KeyFrames & TimestampJumps & { groups: PacketGroup[] }> {
  const groups: PacketGroup[] = [];
  const times: KeyFrames['times'][number][] = [];
  const largeSteps: number[] = [];
  let [first, previous, last] = [Infinity, NaN, -Infinity];
  const bounds = range?.map((time) =>
    time > 0 && time < Infinity ? (origin + time).toFixed(3) : '',
  );
  const args = [
    ...(bounds?.some(Boolean) ? ['-read_intervals', bounds.join('%')] : []),
    ...['-show_entries', 'packet=pts_time,dts_time,size,flags'],
  ];
  for await (const [pts, dts, size, flags] of readEntries(file, args, signal)) {
    const decodeTime = Number(dts) - origin;
    if (groups.length > 0 && decodeTime - previous > MAX_JITTER_SECONDS)
      groups[groups.length - 1].hasGap = true;
    addPacket(groups, Number(pts) - origin, decodeTime, Number(size), flags?.startsWith('K'));
    if (Number.isNaN(decodeTime)) continue;
    if (Math.abs(decodeTime - previous) > MAX_JITTER_SECONDS)
      largeSteps.push(decodeTime - previous);
    [first, previous, last] = [Math.min(first, decodeTime), decodeTime, Math.max(last, decodeTime)];
    if (flags?.startsWith('K'))
      times.push({ presentationTime: Number(pts) - origin || decodeTime, decodeTime });
  }
  return {
    times,
    groups,
    seconds: last - Math.max(0, first),
    ...classifySteps(largeSteps, container),
  };
}

export function findTimestampJumps(
  file: string,
  metadata: VideoMetadata,
  signal?: AbortSignal,
): Promise<TimestampJumps> {
  return scanPackets(file, metadata, signal);
}

/**
 * Lists the key frames of a video, at which a `FrameRange` can start decoding.
 *
 * @param file - The video file.
 * @param metadata - Its metadata, from `probeVideo`.
 * @param signal - Cancels the call.
 * @returns The key frames, or `undefined` if the timestamps jump, so that a seek is ambiguous,
 * or if the file is a raw stream, which has none.
 * @throws `LIMIT_EXCEEDED` if the video is too long, and `MISSING_PROGRAM` without ffprobe.
 * @example
 * const keyFrames = await findKeyFrames(file, await probeVideo(file));
 */
export async function findKeyFrames(
  file: string,
  metadata: VideoMetadata,
  signal?: AbortSignal,
): Promise<KeyFrames | undefined> {
  if (isRawStream(metadata.container)) return undefined;
  const { times, seconds, hasJumps } = await scanPackets(file, metadata, signal);
  if (hasJumps) return undefined;
  checkLimit('videoHours', seconds / 3600, file);
  const origin = metadata.origin === undefined ? await readFirstFrameTime(file, signal) : undefined;
  return Number.isNaN(origin) ? undefined : { times, seconds, origin };
}
