// Synthetic videos of a rendered figure, whose actions and their times are known.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createReadStream } from 'node:fs';
import { mkdtempDisposable, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { extname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { FewlabelError, writeOutputFile, type OverwriteOptions } from '@fewlabel/core';
import { messages } from '../messages.js';
import { Canvas, type Color } from './canvas.js';
import { drawFigure, type Figure } from './figure.js';

const FRAME_RATE = 10;
const TRANSITION_SECONDS = 0.5;

/** An action and its duration. `empty` hides the figure. */
export type Scene = readonly [action: 'empty' | 'stand' | 'squat' | 'reach', seconds: number];

/** One figure in a video. */
export interface Actor {
  /** The figure's actions, in order. */
  readonly script: readonly Scene[];
  /** The horizontal position, as a fraction of the frame's width. Default: 0.5. */
  readonly x?: number;
  /** The height, as a fraction of the frame's height. Default: 0.7. */
  readonly size?: number;
  /** The shirt's red, green and blue values, from 0 to 255. Default: red. */
  readonly shirt?: Color;
}

type FrameSize = readonly [width: number, height: number];

function getFigure(
  { script, x = 0.5, size = 0.7, shirt = [200, 70, 50] }: Actor,
  time: number,
  canvas: Canvas,
): Figure | undefined {
  for (const [action, seconds] of script) {
    if (time < seconds) {
      const depth = Math.min(1, Math.min(time, seconds - time) / TRANSITION_SECONDS);
      const [squat, reach] = ['squat', 'reach'].map((name) => (action === name ? depth : 0));
      const feet = [x * canvas.width, 0.92 * canvas.height] as const;
      return action === 'empty'
        ? undefined
        : { feet, height: size * canvas.height, shirt, squat, reach };
    }
    time -= seconds;
  }
  return undefined;
}

function* renderFrames(
  actors: readonly Actor[],
  [width, height]: FrameSize,
): Generator<Uint8Array> {
  const seconds = actors[0].script.reduce((sum, scene) => sum + scene[1], 0);
  for (let frame = 0; frame < seconds * FRAME_RATE; frame++) {
    const canvas = new Canvas(width, height);
    canvas.fillRows(0, [206, 204, 196]);
    canvas.fillRows(0.75 * height, [150, 146, 138]);
    for (const actor of actors) {
      const figure = getFigure(actor, frame / FRAME_RATE, canvas);
      if (figure) drawFigure(canvas, figure);
    }
    yield canvas.pixels;
  }
}

async function encodeVideo(
  path: string,
  frames: Iterable<Uint8Array>,
  [width, height]: FrameSize,
): Promise<void> {
  const args = `-v error -y -f rawvideo -pix_fmt rgb24 -s ${width}x${height} -r ${FRAME_RATE} -i - -preset veryfast -pix_fmt yuv420p`;
  const ffmpeg = spawn('ffmpeg', [...args.split(' '), `file:${path}`], {
    stdio: ['pipe', 'ignore', 'pipe'],
  });
  await once(ffmpeg, 'spawn').catch((cause: unknown) => {
    throw new FewlabelError('MISSING_PROGRAM', messages.ffmpegMissing(), { cause });
  });
  // When ffmpeg exits early the pipe fails with EPIPE, and its standard error has the cause.
  const [[status], output, pipeError] = await Promise.all([
    once(ffmpeg, 'close'),
    text(ffmpeg.stderr),
    pipeline(frames, ffmpeg.stdin).catch((error: unknown) => error),
  ]);
  if (status !== 0)
    throw new FewlabelError('UNAVAILABLE', messages.ffmpegFailed({ output: output.trim() }));
  if (pipeError) throw pipeError;
}

/**
 * Writes a video at 10 frames per second with the system's ffmpeg.
 *
 * @param file - The output path. Its extension selects the container, and `.mp4` gives H.264.
 * @param actors - The figures. The video is as long as the first one's script.
 * @param frameSize - The width and height in pixels. Default: 384 by 240.
 * @param options - Whether an existing file may be overwritten.
 * @returns A promise that resolves when the file is on disk.
 * @throws `MISSING_PROGRAM` without ffmpeg; `UNAVAILABLE` if it fails; `UNSAFE_OUTPUT`.
 * @example
 * await writeSyntheticVideo('squat.mp4', [{ script: [['stand', 1], ['squat', 2]] }]);
 */
export async function writeSyntheticVideo(
  file: string,
  actors: readonly Actor[],
  frameSize: FrameSize = [384, 240],
  options?: OverwriteOptions,
): Promise<void> {
  // ffmpeg selects the container by extension, and the atomic write's temporary file has another.
  await using tempDirectory = await mkdtempDisposable(join(tmpdir(), 'fewlabel-example-'));
  const encodedPath = join(tempDirectory.path, `video${extname(file)}`);
  await encodeVideo(encodedPath, renderFrames(actors, frameSize), frameSize);
  await writeOutputFile(
    file,
    (handle) => writeFile(handle, createReadStream(encodedPath)),
    options,
  );
}
