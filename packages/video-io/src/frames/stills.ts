// Captures single frames as JPEG images, at the times that `visitFrames` gives them.
import { buffer } from 'node:stream/consumers';
import { MAX_HOLD_SECONDS } from '../coverage/decode-result.js';
import { getColorFilters, getDecoderInputArguments } from '../ffmpeg/arguments.js';
import { startProgram } from '../ffmpeg/process.js';
import { VIDEO_LIMITS } from '../limits.js';
import type { VideoMetadata } from '../probing/metadata.js';
import { findKeyFrames, findTimestampJumps, type TimestampJumps } from '../probing/packets.js';
import { probeVideo } from '../probing/probe.js';
import { buildTimestampExpression } from '../transcode.js';
import { getCropFilters, type Crop } from './crop.js';
import { FRAME_LINE } from './decode.js';

const MAX_SIDE_PIXELS = 480;
/** ffmpeg limits the depth of an expression to 100, and each time adds a term. */
const MAX_TIMES_PER_PROCESS = 40;
/** A seek in an MPEG stream may end after the requested time. */
const SEEK_MARGIN_SECONDS = 2;
/** Covers the rounding of a timestamp to microseconds. */
const TOLERANCE_SECONDS = 0.001;
const NO_JUMPS: TimestampJumps = { hasJumps: false, maxGapSeconds: Infinity };
/** The end marker of one image, and the start marker of the next. */
const JPEG_BOUNDARY = Buffer.of(0xff, 0xd9, 0xff, 0xd8);

interface Still {
  readonly time: number;
  readonly image?: Buffer;
}

function splitImages(stream: Buffer): Buffer[] {
  const images: Buffer[] = [];
  for (let start = 0; start < stream.length;) {
    const boundary = stream.indexOf(JPEG_BOUNDARY, start);
    const end = boundary < 0 ? stream.length : boundary + 2;
    images.push(stream.subarray(start, end));
    start = end;
  }
  return images;
}

function buildFilters(
  metadata: VideoMetadata,
  jumps: TimestampJumps,
  times: readonly number[],
  crop?: Crop,
): string {
  const sides = crop
    ? [metadata.width * (crop.right - crop.left), metadata.height * (crop.bottom - crop.top)]
    : [metadata.width, metadata.height];
  const scale = Math.min(1, MAX_SIDE_PIXELS / Math.max(...sides));
  const size = sides.map((side) => 2 * Math.ceil((side * scale) / 2));
  const terms = times.map(
    (time) => `gte(t,${time.toFixed(6)})*not(gte(prev_t,${time.toFixed(6)}))`,
  );
  return [
    `setpts=${buildTimestampExpression(metadata, jumps)}`,
    `trim=end=${(Math.max(...times) + MAX_HOLD_SECONDS).toFixed(6)}`,
    `select='${terms.join('+')}'`,
    ...getCropFilters(crop),
    ...getColorFilters(metadata),
    `scale=${size.join(':')},setsar=1,format=yuvj420p,settb=AVTB,showinfo=checksum=0`,
  ].join();
}

/** Decodes from `seek`, and returns the frames that `filters` select. */
async function decodeStills(
  file: string,
  metadata: VideoMetadata,
  seek: number,
  filters: string,
  signal?: AbortSignal,
): Promise<Still[]> {
  const args = [
    ...['-nostats', '-copyts', '-max_pixels', `${VIDEO_LIMITS.framePixels}`],
    // Filters that are reinitialized at a change of frame size lose the state of setpts.
    ...['-reinit_filter:v', '0'],
    ...(seek > 0 ? ['-noaccurate_seek', '-ss', seek.toFixed(3)] : []),
    ...getDecoderInputArguments(file, metadata),
    ...['-map', '0:V:0', '-vf', filters],
    ...'-threads 1 -fps_mode passthrough -c:v mjpeg -q:v 6 -f image2pipe pipe:1'.split(' '),
  ];
  const frameTimes: number[] = [];
  using program = await startProgram('ffmpeg', args, {
    file,
    signal,
    onLog({ source, text }) {
      const match = source.includes('showinfo') && FRAME_LINE.exec(text);
      if (match) frameTimes.push(Number(match[1]) / 1e6);
    },
  });
  const images = splitImages(await buffer(program.output));
  await program.finished;
  return frameTimes.map((time, i) => ({ time, image: images[i] }));
}

/**
 * Captures the first frame at or after each time, as a JPEG image of at most 480 pixels a side.
 *
 * @param file - The video file.
 * @param times - Times in seconds, on the time axis of `visitFrames`, in any order.
 * @param signal - Cancels the call.
 * @param crop - The part of the frame to capture. Default: all of it.
 * @returns One image for each time, or `undefined` if no frame follows it within 3 s.
 * @throws The errors of `probeVideo` and `findKeyFrames`.
 * @example
 * const [image] = await captureStills('monday.mp4', [12.5]);
 */
export async function captureStills(
  file: string,
  times: readonly number[],
  signal?: AbortSignal,
  crop?: Crop,
): Promise<(Buffer | undefined)[]> {
  const probed = await probeVideo(file, signal);
  const keyFrames = await findKeyFrames(file, probed, signal);
  const metadata = { ...probed, origin: probed.origin ?? keyFrames?.origin };
  const jumps = keyFrames ? NO_JUMPS : await findTimestampJumps(file, metadata, signal);
  const getSeekTime = (time: number): number => {
    const keyFrame = keyFrames?.times.findLast(({ presentationTime }) => presentationTime <= time);
    return Math.max(0, (keyFrame?.decodeTime ?? 0) - SEEK_MARGIN_SECONDS);
  };
  const images = new Map<number, Buffer | undefined>();
  for (const [seek, group] of Map.groupBy(new Set(times), getSeekTime)) {
    group.sort((a, b) => a - b);
    for (let start = 0; start < group.length; start += MAX_TIMES_PER_PROCESS) {
      const batch = group.slice(start, start + MAX_TIMES_PER_PROCESS);
      const stills = await decodeStills(
        file,
        metadata,
        seek,
        buildFilters(metadata, jumps, batch, crop),
        signal,
      );
      for (const time of batch) {
        const still = stills.find((frame) => frame.time >= time - TOLERANCE_SECONDS);
        if (still && still.time <= time + MAX_HOLD_SECONDS) images.set(time, still.image);
      }
    }
  }
  return times.map((time) => images.get(time));
}
