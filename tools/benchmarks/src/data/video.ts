// The videos and the model with which video commands are timed.
import { execFileSync } from 'node:child_process';
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readManifest } from '@fewlabel/cvae-loc';
import { writeTable } from '@fewlabel/table-io';
import { argv } from '../harness/arguments.js';
import { createOutputPath, getCachedPath } from '../harness/files.js';
import { runCommand } from '../harness/processes.js';
import { resolveInput } from '../harness/settings.js';

export const SPEED_MODEL_VIDEO_COUNT = 6;

export function runFfmpeg(args: readonly string[]): void {
  execFileSync('ffmpeg', ['-v', 'error', '-y', ...args]);
}

/** Concatenates `files` in a loop until `outputFile` lasts `seconds`. */
function concatenateVideos(files: readonly string[], seconds: number, outputFile: string): void {
  const listFile = createOutputPath('list.txt');
  writeFileSync(
    listFile,
    files
      .map((file) => `file '${file.replaceAll("'", "'\\''")}'\n`)
      .join('')
      .repeat(200),
  );
  runFfmpeg(argv`-f concat -safe 0 -i ${listFile} -t ${seconds} -c copy ${outputFile}`);
}

/** Intel's room video with synthetic noise, at 25 fps: 135 s empty, then 15 s with a person, in a loop. */
export function getQuietVideo(height: number, seconds: number): Promise<string> {
  const encodeSegment = (start: number, end: number): Promise<string> =>
    getCachedPath(`room-${height}-${start}.mp4`, (file) => {
      const source = resolveInput('data', 'video/misc/one-by-one-person-detection.mp4');
      const filter = `trim=${start}:${end},setpts=PTS-STARTPTS,scale=-2:${height},fps=25,noise=c0s=6:c0f=t`;
      runFfmpeg(
        argv`-i ${source} -an -vf ${filter} -preset veryfast -g 50 -b:v ${3.5 * height ** 2} ${file}`,
      );
    });
  return getCachedPath(`quiet-${height}-${seconds}.mp4`, async (file) => {
    const [empty, occupied] = [await encodeSegment(0, 5), await encodeSegment(5, 20)];
    concatenateVideos([...Array<string>(27).fill(empty), occupied], seconds, file);
  });
}

/** Spliced BIISC, which has a person in every frame. */
export function getBusyVideo(seconds: number): Promise<string> {
  return getCachedPath(`busy-${seconds}.mp4`, (file) => {
    const directory = resolveInput('spliced', 'test');
    concatenateVideos(
      readdirSync(directory).map((name) => join(directory, name)),
      seconds,
      file,
    );
  });
}

/** Writes a manifest of the first SPEED_MODEL_VIDEO_COUNT spliced training videos. */
export async function writeSmallManifest(): Promise<string> {
  const examples = (await readManifest(resolveInput('spliced', 'train.csv'))).slice(
    0,
    SPEED_MODEL_VIDEO_COUNT,
  );
  const file = createOutputPath('manifest.csv');
  await writeTable(
    file,
    ['video', 'labels'],
    [examples.map(({ video, labels }) => [video, labels.join(';')])],
  );
  return file;
}

/** A briefly trained model: detection time does not depend on training size. */
export function getVideoModel(): Promise<string> {
  return getCachedPath('video', async (directory) =>
    runCommand(argv`video train ${await writeSmallManifest()} --epochs 20 --out ${directory}`),
  );
}
