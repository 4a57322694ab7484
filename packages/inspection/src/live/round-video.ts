// Joins the files that a watch retained of one round.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { controlOptions, FewlabelError, parseOptions, writeOutputFile } from '@fewlabel/core';
import { checkDestination } from '@fewlabel/table-io';
import { checkFfmpegInstalled } from '@fewlabel/video-io';
import * as z from 'zod';
import { messages } from '../messages.js';
import type { Round } from '../rounds/round.js';

const FFMPEG_ARGUMENTS = [
  '-v error -nostdin -y -protocol_whitelist pipe,file -format_whitelist concat,mov,matroska,avi,mpegts,mpeg,flv,dhav',
  '-f concat -safe 0 -i pipe:0 -map 0:v:0 -c copy -movflags +faststart -f mp4',
].flatMap((line) => line.split(' '));

const roundVideoSchema = z.strictObject({
  /** One of the round's cameras. The default is the first that has footage. */
  camera: z.string().optional(),
  /** Allows replacing a file that fewlabel did not write, or that has changed. The default is `false`. */
  overwrite: z.boolean().optional(),
  /** Cancels the call. */
  signal: controlOptions.signal,
});

/** The options of `writeRoundVideo`. */
export type RoundVideoOptions = z.input<typeof roundVideoSchema>;

/**
 * Joins one camera's files of a round into one MP4, without encoding. A frame is held during a gap.
 *
 * @param file - An `.mp4` path.
 * @param round - A round from `watchRounds` or `readWatchedRounds`.
 * @param options - `camera`, `overwrite` and `signal`.
 * @returns The `offset` at which the video starts, in seconds from the start of the round.
 * @throws `UNREADABLE_FILE` if its footage is past the retention, `UNSAFE_OUTPUT` and `MISSING_PROGRAM`.
 * @example
 * const { offset } = await writeRoundVideo('round.mp4', round);
 */
export async function writeRoundVideo(
  file: string,
  round: Round,
  options?: RoundVideoOptions,
): Promise<{ offset: number }> {
  const { camera, overwrite, signal } = parseOptions(roundVideoSchema, options);
  // A line break in a path would end its line of the script.
  const existing = round.recordings.filter(
    ({ file: path, duration }) => duration > 0 && !/[\r\n]/.test(path) && existsSync(path),
  );
  const recordings = existing.filter(
    (recording) => recording.camera === (camera ?? existing[0].camera),
  );
  const error = new FewlabelError('UNREADABLE_FILE', messages.noRoundFootage({ id: round.id }));
  if (recordings.length === 0) throw error;
  const inputs = recordings.map((recording) => recording.file);
  await checkDestination(file, { extensions: ['.mp4'], inputs, overwrite });
  await checkFfmpegInstalled();
  const script = recordings.map(({ file: path, offset, duration }, i) => {
    const seconds = (recordings.at(i + 1)?.offset ?? offset + duration) - offset;
    return `file 'file:${resolve(path).replaceAll("'", String.raw`'\''`)}'\nduration ${seconds.toFixed(3)}\n`;
  });
  const joinFiles = async (_: unknown, tempPath: string): Promise<void> => {
    const args = [...FFMPEG_ARGUMENTS, `file:${tempPath}`];
    const ffmpeg = spawn('ffmpeg', args, { signal, stdio: ['pipe', 'ignore', 'ignore'] });
    ffmpeg.stdin.on('error', () => undefined).end(script.join(''));
    const [status] = await once(ffmpeg, 'close');
    if (status !== 0) throw error;
  };
  await writeOutputFile(file, joinFiles, { overwrite });
  return { offset: recordings[0].offset };
}
