// Writes an H.264 copy of a video whose playback time equals the time of `visitFrames`.
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import {
  claimTemporaryPath,
  createProgress,
  FewlabelError,
  type RunControls,
} from '@fewlabel/core';
import {
  formatOriginExpression,
  getColorFilters,
  getDecoderInputArguments,
  toFileUrl,
} from './ffmpeg/arguments.js';
import { startProgram } from './ffmpeg/process.js';
import { checkLimit } from './limits.js';
import { messages } from './messages.js';
import type { VideoMetadata } from './probing/metadata.js';
import { findTimestampJumps, MAX_JITTER_SECONDS, type TimestampJumps } from './probing/packets.js';
import { probeVideo } from './probing/probe.js';

const ENCODING = '-c:v libx264 -preset veryfast -pix_fmt yuv420p -fps_mode vfr -c:a aac'.split(' ');
/**
 * A second output, of one line for each frame. If this process is killed, writing it fails and ffmpeg
 * exits. ffmpeg ignores a failure to write progress or log lines.
 */
const WATCHDOG_OUTPUT = '-fps_mode vfr -flush_packets 1 -f framecrc pipe:1'.split(' ');
const MISSING_GLYPH = /failed to find any fallback with glyph 0x(\w+)/;
const BROWSER_CONTAINERS = ['mov', 'matroska'];
/** A first timestamp within this many seconds of 0 is the delay of B-frames or of the audio encoder. */
const START_TOLERANCE_SECONDS = 0.1;

/** The options of `transcodeVideo`. */
export interface TranscodeOptions extends RunControls {
  /** The output container. */
  readonly container: 'mp4' | 'mov' | 'matroska';
  /** Gives an ASS script to draw on frames of this aspect ratio. By default nothing is drawn. */
  readonly createSubtitles?: (aspectRatio: number) => string;
  /** The duration in seconds, as the total of progress reports. The default is the stated duration. */
  readonly duration?: number;
  /** For a raw H.264 or H.265 stream, the frames per second. The default is the rate that it states. */
  readonly frameRate?: number;
}

/** A setpts expression that subtracts the origin and replaces each jump with the step before it. */
export function buildTimestampExpression({ origin }: VideoMetadata, jumps: TimestampJumps): string {
  const shifted = `PTS-${formatOriginExpression(origin)}`;
  if (!jumps.hasJumps) return shifted;
  const step = 'PTS-PREV_INPTS';
  const maxGap = Math.min(jumps.maxGapSeconds, Number.MAX_SAFE_INTEGER);
  const isJump = `lt(${step},-${MAX_JITTER_SECONDS}/TB)+gt(${step},${maxGap}/TB)`;
  return `'if(isnan(PREV_INPTS),${shifted},PREV_OUTPTS+if(${isJump},min(ld(0),1/TB),st(0,${step})))'`;
}

function buildArguments(
  video: string,
  outputFile: string,
  metadata: VideoMetadata,
  jumps: TimestampJumps,
  { container, createSubtitles }: TranscodeOptions,
): string[] {
  const { width, height, origin, videoStartTime } = metadata;
  const timestamps = buildTimestampExpression(metadata, jumps);
  // Players disagree about a video stream that starts after 0, so its first frame is shown from 0.
  const startsLate = origin !== undefined && videoStartTime - origin > START_TOLERANCE_SECONDS;
  const commonFilters = [
    `setpts=${timestamps}`,
    ...(startsLate ? ["setpts='if(N,PTS,0)'"] : []),
    ...getColorFilters(metadata),
  ];
  const videoFilters = [
    ...commonFilters,
    `scale=${width + (width % 2)}:${height + (height % 2)},setsar=1`,
    ...(createSubtitles ? ['ass=subtitles.ass'] : []),
  ];
  return [
    ...'-nostats -progress pipe:1 -copyts -y'.split(' '),
    // Filters that are reinitialized at a change of frame size lose the state of setpts.
    ...(jumps.hasJumps || startsLate ? ['-reinit_filter:v', '0'] : []),
    ...getDecoderInputArguments(video, metadata),
    ...['-map', '0:V:0', '-map', '0:a:0?', '-vf', videoFilters.join()],
    ...['-af', `asetpts=${timestamps},atrim=start=0`],
    ...[...ENCODING, '-f', container, toFileUrl(outputFile)],
    ...['-map', '0:V:0', '-vf', [...commonFilters, 'scale=2:2:flags=neighbor'].join()],
    ...WATCHDOG_OUTPUT,
  ];
}

async function runEncoder(
  video: string,
  args: readonly string[],
  cwd: string,
  { signal, onProgress, duration }: TranscodeOptions,
): Promise<void> {
  let missingCharacter: string | undefined;
  let lastError = '';
  using program = await startProgram('ffmpeg', args, {
    cwd,
    signal,
    file: video,
    onLog({ isError, text }) {
      if (isError) lastError = text;
      const character = String.fromCodePoint(parseInt(MISSING_GLYPH.exec(text)?.[1] ?? '20', 16));
      if (!/\p{L}/u.test(character)) return;
      missingCharacter = character;
      program.stop();
    },
  });
  for await (const line of createInterface({ input: program.output })) {
    const done = Number(/^out_time_us=(\d+)/.exec(line)?.[1]) / 1e6;
    if (done >= 0)
      onProgress?.(createProgress({ stage: messages.rendering(), done, total: duration }));
  }
  const isSuccessful = await program.finished;
  if (missingCharacter)
    throw new FewlabelError(
      'MISSING_PROGRAM',
      messages.missingGlyph({ character: missingCharacter }),
    );
  if (!isSuccessful) {
    const detail = messages.transcodingFailed({ cause: lastError });
    throw new FewlabelError('UNREADABLE_FILE', detail, { file: video });
  }
}

/**
 * Encodes a video as H.264 and AAC. The copy starts at time 0, keeps gaps and has no timestamp jumps.
 * It writes `outputFile` directly: `renderVideo` of `@fewlabel/inspection` adds atomic replacement
 * and overwrite protection.
 *
 * @param video - The input file.
 * @param outputFile - The file to create or replace.
 * @param options - The container, subtitles, progress listener and abort signal.
 * @returns A promise that resolves when the copy is complete.
 * @throws `UNREADABLE_FILE`, `INVALID_OPTION`, `LIMIT_EXCEEDED`, and `MISSING_PROGRAM` without ffmpeg or a needed font.
 * @example
 * await transcodeVideo('cam1.dav', 'cam1.mp4', { container: 'mp4' });
 */
export async function transcodeVideo(
  video: string,
  outputFile: string,
  options: TranscodeOptions,
): Promise<void> {
  const metadata = await probeVideo(video, options.signal, options.frameRate);
  const duration = options.duration ?? metadata.duration;
  checkLimit('videoHours', (duration ?? 0) / 3600, video);
  const jumps = await findTimestampJumps(video, metadata, options.signal);
  // ffmpeg runs in this directory, so that the ass filter names no path that would need escaping.
  const directory = await claimTemporaryPath(join(tmpdir(), 'fewlabel-captions'));
  await mkdir(directory, { mode: 0o700 });
  try {
    const subtitles = options.createSubtitles?.(metadata.width / metadata.height);
    if (subtitles !== undefined) await writeFile(join(directory, 'subtitles.ass'), subtitles);
    const args = buildArguments(video, outputFile, metadata, jumps, options);
    await runEncoder(video, args, directory, { ...options, duration });
  } finally {
    await rm(directory, { recursive: true, force: true });
  }
}

/**
 * Tells whether a browser would play a file out of step with its detections, or not open its
 * container. The copy from `transcodeVideo` never needs it. Codec support is not checked.
 *
 * @param file - The video file.
 * @param signal - Cancels the call.
 * @returns `false` for MP4, MOV, MKV or WebM whose video starts at 0 and has no timestamp jump.
 * @throws The errors of `probeVideo`.
 * @example
 * if (await needsTranscoding(file)) await transcodeVideo(file, 'copy.mp4', { container: 'mp4' });
 */
export async function needsTranscoding(file: string, signal?: AbortSignal): Promise<boolean> {
  const metadata = await probeVideo(file, signal);
  const { container, videoStartTime, origin = 0 } = metadata;
  if (!BROWSER_CONTAINERS.includes(container)) return true;
  if (Math.max(Math.abs(videoStartTime), Math.abs(origin)) > START_TOLERANCE_SECONDS) return true;
  // MP4 stores the duration of each frame, and so cannot jump backward.
  return container !== 'mov' && (await findTimestampJumps(file, metadata, signal)).hasJumps;
}
