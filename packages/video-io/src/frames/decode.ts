// Runs ffmpeg to decode, sample and scale a video, and pairs each frame with its timestamp.
import { EventEmitter, once } from 'node:events';
import type { Readable } from 'node:stream';
import type { Frame } from '../coverage/frame-grid.js';
import {
  formatOriginExpression,
  getColorFilters,
  getDecoderInputArguments,
} from '../ffmpeg/arguments.js';
import { startProgram } from '../ffmpeg/process.js';
import { VIDEO_LIMITS } from '../limits.js';
import type { VideoMetadata } from '../probing/metadata.js';
import { getCropFilters, type Crop } from './crop.js';

/** The fraction of a step that is added before flooring, so that a rounded timestamp stays in its step. */
export const STEP_TOLERANCE = 0.02;
export const FRAME_LINE = /^n: *\d+ +pts: *(-?\d+).* iskey:(\d)/;

/** How often frames are sampled, and the size that they are scaled to. */
export interface Sampling {
  /** Steps per second. */
  readonly rate: number;
  /** The frame width in pixels. */
  readonly width: number;
  /** The frame height in pixels. */
  readonly height: number;
  /** The part of the frame that is scaled to that size. Default: all of it. */
  readonly crop?: Crop;
}

/** A range of a video's steps, for decoding a long video in chunks. */
export interface FrameRange {
  /** The first step to visit. */
  readonly startStep: number;
  /** The first step that the `DecodeResult` describes. Earlier steps belong to the previous chunk. */
  readonly firstReportedStep: number;
  /** The step after the last one to visit, or `Infinity`. */
  readonly endStep: number;
  /** The time at which decoding starts, in seconds. It must not be after `startStep`'s key frame. */
  readonly seek: number;
  /** The `origin` from `findKeyFrames`. */
  readonly origin?: number;
}

/** The options of one ffmpeg process. */
export interface ProcessOptions {
  /** Cancels the call. */
  readonly signal?: AbortSignal;
  /** Threads for the decoder and for the filters. By default ffmpeg chooses. */
  readonly threads?: number;
}

export interface DecodePass extends ProcessOptions, Partial<Pick<FrameRange, 'seek' | 'origin'>> {
  /** The frames that the decoder discards: all but key frames, or those that no other frame refers to. */
  readonly discard?: 'nokey' | 'noref';
  /** Takes each decoding error, with the time of the frame before it. */
  onError(time: number, text: string): void;
}

interface FrameTiming {
  /** Seconds from the origin. */
  readonly time: number;
  readonly isKeyFrame: boolean;
}

export interface DecodedFrame extends FrameTiming {
  readonly frame: Frame;
  /** Whether this is a key frame, and the frames since the previous one were not decoded. */
  readonly isAfterSkip?: boolean;
}

/** Splits a stream into blocks of `size` bytes. Every block is yielded in the same buffer. */
async function* readBlocks(stream: Readable, size: number): AsyncGenerator<Uint8Array> {
  const block = Buffer.allocUnsafe(size);
  let blockOffset = 0;
  for await (const chunk of stream as AsyncIterable<Buffer>) {
    for (let chunkOffset = 0; chunkOffset < chunk.length;) {
      const byteCount = chunk.copy(block, blockOffset, chunkOffset);
      chunkOffset += byteCount;
      blockOffset = (blockOffset + byteCount) % size;
      if (blockOffset === 0) yield block;
    }
  }
}

/** Selects frames, converts them to RGB and logs their timestamps in microseconds. */
function buildFilters(
  { rate, width, height, crop }: Sampling,
  metadata: VideoMetadata,
  origin = metadata.origin,
): string {
  const formatStep = (time: string): string => `floor(${time}*${rate}+${STEP_TOLERANCE})`;
  const isFirstInStep = `not(eq(${formatStep('t')},${formatStep('prev_selected_t')}))`;
  // Freeze detection compares key frames. Variable 0 holds the second of the last one, plus 1.
  const isFirstKeyFrameInSecond = 'if(key*not(eq(floor(t)+1,ld(0))),1+0*st(0,floor(t)+1))';
  return [
    `setpts=PTS-${formatOriginExpression(origin)}`,
    `select='${isFirstInStep}+${isFirstKeyFrameInSecond}'`,
    ...getCropFilters(crop),
    ...getColorFilters(metadata),
    // Scaling and then converting takes half the time of doing both in one filter.
    `scale=${width}:${height}:flags=area,format=yuv420p,scale,format=rgb24`,
    'settb=AVTB,showinfo=checksum=0',
  ].join();
}

/** Yields the first frame of each step, and the first key frame of each second. */
export async function* decodeFrames(
  file: string,
  metadata: VideoMetadata,
  sampling: Sampling,
  { signal, threads, seek, origin, discard, onError }: DecodePass,
): AsyncGenerator<DecodedFrame> {
  const { width, height } = sampling;
  const args = [
    // Without -copyts, ffmpeg closes the gaps in an MPEG stream.
    ...['-nostats', '-copyts', '-max_pixels', `${VIDEO_LIMITS.framePixels}`],
    ...(threads ? ['-threads', `${threads}`, '-filter_threads', `${threads}`] : []),
    ...(seek ? ['-noaccurate_seek', '-ss', seek.toFixed(3)] : []),
    ...(discard ? ['-skip_frame', discard] : []),
    ...getDecoderInputArguments(file, metadata),
    ...['-map', '0:V:0', '-vf', buildFilters(sampling, metadata, origin)],
    ...'-threads 1 -fps_mode passthrough -f rawvideo pipe:1'.split(' '),
  ];
  const timings: FrameTiming[] = [];
  const log = new EventEmitter();
  let [lastTime, hasError, isAbandoned] = [0, false, false];
  using program = await startProgram('ffmpeg', args, {
    file,
    signal,
    onLog({ source, isError, text }) {
      const match = source.includes('showinfo') && FRAME_LINE.exec(text);
      if (match) {
        lastTime = Number(match[1]) / 1e6;
        timings.push({ time: lastTime, isKeyFrame: match[2] === '1' });
        log.emit('frame');
      }
      // The rawvideo muxer reports non-monotonic timestamps, which are not decoding errors.
      else if (isError && !isAbandoned && !source.includes('rawvideo')) {
        hasError = true;
        onError(lastTime, text);
      }
    },
  });
  for await (const pixels of readBlocks(program.output, width * height * 3)) {
    if (timings.length === 0) await once(log, 'frame', { signal });
    // If the consumer stops here, the pipe closes, and ffmpeg's write error is not a decoding error.
    let isResumed = false;
    try {
      yield { frame: { pixels, width, height }, ...(timings.shift() as FrameTiming) };
      isResumed = true;
    } finally {
      isAbandoned = !isResumed;
    }
  }
  if (!(await program.finished) && !hasError)
    throw new Error('ffmpeg failed without logging an error');
}
