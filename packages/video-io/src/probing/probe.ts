// Reads a video file's metadata with ffprobe.
import { json } from 'node:stream/consumers';
import { FewlabelError, type Message } from '@fewlabel/core';
import { sizeOfFile } from '@fewlabel/table-io';
import { getInputArguments } from '../ffmpeg/arguments.js';
import { startProgram } from '../ffmpeg/process.js';
import { checkLimit } from '../limits.js';
import { messages } from '../messages.js';
import { isMpegStream, isRawStream, type VideoMetadata } from './metadata.js';
import { FRAME_RATE_RANGE, readStatedFrameRate } from './raw-streams.js';
import { isTruncated } from './truncation.js';

/** In these containers time 0 is the start of the video stream, even if the audio starts earlier. */
const STREAMING_CONTAINERS = ['mpegts', 'mpeg', 'dhav', 'ogg'];

interface ProbedFormat {
  readonly format_name: string;
  readonly duration?: string;
  readonly start_time?: string;
  readonly nb_streams: number;
  readonly tags?: { readonly creation_time?: string };
}

interface ProbedStream {
  readonly width: number;
  readonly height: number;
  readonly duration?: string;
  readonly start_time?: string;
  readonly nb_frames?: string;
  readonly sample_aspect_ratio?: string;
  readonly avg_frame_rate: string;
  readonly time_base: string;
  readonly color_space?: string;
  readonly color_transfer?: string;
  readonly color_primaries?: string;
  readonly tags?: { readonly DURATION?: string };
  readonly side_data_list?: readonly { readonly rotation?: number }[];
}

function keepPositive(value: number): number | undefined {
  return value > 0 && value < Infinity ? value : undefined;
}

function parseRatio(text = ''): number | undefined {
  const [numerator, denominator] = text.split(/[/:]/).map(Number);
  return keepPositive(numerator / denominator);
}

/** Seconds from the start of the file to the stated end of the video stream, or NaN. */
function getVideoEnd(container: string, format: ProbedFormat, stream: ProbedStream): number {
  const start = Number(format.start_time) || 0;
  // ffprobe shortens a truncated AVI's duration, but its header still counts every frame.
  if (container === 'avi') return Number(stream.nb_frames) * (parseRatio(stream.time_base) ?? NaN);
  if (container === 'mov') return Number(stream.start_time) + Number(stream.duration) - start;
  if (container === 'matroska' && stream.tags?.DURATION)
    return stream.tags.DURATION.split(':').reduce((sum, field) => 60 * sum + +field, 0) - start;
  // An MPEG stream's duration is estimated from its two ends, and a file's includes its audio.
  return format.nb_streams === 1 && !isMpegStream(container)
    ? Number(format.duration) - start
    : NaN;
}

/**
 * Reads the size, duration, frame rate and time origin of a file's first video stream.
 *
 * @param file - The video file.
 * @param signal - Cancels the call.
 * @param frameRate - For a raw H.264 or H.265 stream, the frames per second. By default the stream must state it.
 * @returns The metadata.
 * @throws `UNREADABLE_FILE` if the file is missing, empty, not a video, or a raw stream without a
 * frame rate, `INVALID_OPTION` for a `frameRate` that is out of range or for another kind of file,
 * `LIMIT_EXCEEDED` if its frames are too large, and `MISSING_PROGRAM` without ffprobe.
 * @example
 * const { width, height, duration } = await probeVideo('monday.mp4');
 */
export async function probeVideo(
  file: string,
  signal?: AbortSignal,
  frameRate?: number,
): Promise<VideoMetadata> {
  const { min, max } = FRAME_RATE_RANGE;
  if (frameRate !== undefined && !(frameRate >= min && frameRate <= max))
    throw new FewlabelError(
      'INVALID_OPTION',
      messages.frameRateRange({ min, max, value: `${frameRate}` }),
    );
  const createError = (detail: Message): FewlabelError =>
    new FewlabelError('UNREADABLE_FILE', detail, { file });
  const size = await sizeOfFile(file);
  if (size === 0) throw createError(messages.emptyFile());
  let isIndexMissing = false;
  const { output, finished } = await startProgram(
    'ffprobe',
    [
      ...'-of json -show_format -show_streams -select_streams V:0'.split(' '),
      ...getInputArguments(file),
    ],
    {
      signal,
      file,
      onLog: ({ text }) => (isIndexMissing ||= text.includes('moov atom not found')),
    },
  );
  const report = await json(output).catch(() => undefined);
  if (!(await finished))
    throw createError(isIndexMissing ? messages.missingMp4Index() : messages.unknownContainer());
  const { format, streams } = report as { format: ProbedFormat; streams: ProbedStream[] };
  const [stream] = streams;
  if (!stream?.width) throw createError(messages.noVideoStream());
  checkLimit('framePixels', stream.width * stream.height, file);
  const displayWidth = Math.round(stream.width * (parseRatio(stream.sample_aspect_ratio) ?? 1));
  const isRotated = stream.side_data_list?.some(
    ({ rotation = 0 }) => Math.abs(rotation) % 180 === 90,
  );
  const [width, height] = isRotated ? [stream.height, displayWidth] : [displayWidth, stream.height];
  const [container] = format.format_name.split(',');
  const isRaw = isRawStream(container);
  if (frameRate !== undefined && !isRaw)
    throw new FewlabelError('INVALID_OPTION', messages.frameRateForContainer(), { file });
  const averageRate = isRaw
    ? (frameRate ?? (await readStatedFrameRate(file, container, signal)))
    : parseRatio(stream.avg_frame_rate);
  if (isRaw && averageRate === undefined) throw createError(messages.missingFrameRate());
  const fileStartTime = Number(format.start_time ?? 0);
  const videoStartTime = Number(stream.start_time ?? fileStartTime);
  const origin = STREAMING_CONTAINERS.includes(container) ? videoStartTime : fileStartTime;
  return {
    width,
    height,
    container,
    duration: keepPositive(getVideoEnd(container, format, stream)),
    fileDuration: keepPositive(Number(format.duration)),
    frameRate: averageRate,
    // AVI has no timestamps, and those that ffmpeg generates may start late.
    origin: container === 'avi' ? undefined : origin,
    videoStartTime,
    isTruncated: await isTruncated(file, size, container),
    createdAt: format.tags?.creation_time,
    colorSpace: stream.color_space,
    colorTransfer: stream.color_transfer,
    colorPrimaries: stream.color_primaries,
  };
}
