// Recordings and detections for the video project of the version 1 fixture, whose labels are squat and reach.
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeSyntheticVideo } from '@fewlabel/example-data';
import { createTempDirectory } from '@fewlabel/test-kit';
import { PROJECTS, RESPONSES } from './format-1.js';

export const VIDEO_PATH = `/video/${PROJECTS.video}`;

/** The figure stands for 2 seconds before each move and after the last, and each move takes 3. */
export async function writeRecording(moves) {
  const file = join(createTempDirectory(), 'round.mp4');
  const script = [
    ...moves.flatMap((move) => [
      ['stand', 2],
      [move, 3],
    ]),
    ['stand', 2],
  ];
  await writeSyntheticVideo(file, [{ script, x: 0.5 }]);
  return file;
}

/** Runs ffmpeg with `file` in place of the word INPUT in `options`, and returns the output's bytes. */
export function transcodeRecording(file, extension, options) {
  const args = options.split(' ').map((arg) => (arg === 'INPUT' ? file : arg));
  execFileSync('ffmpeg', ['-v', 'error', ...args, `${file}.${extension}`]);
  return readFileSync(`${file}.${extension}`);
}

/** Uploads a recording with a given detection by the stored model, so that no network runs. */
export async function addDetectedRecording(
  server,
  name,
  actions,
  { bytes = 'unused', ...fields } = {},
) {
  const id = await server.upload(PROJECTS.video, name, bytes, 'recording');
  const [training] = RESPONSES[`/projects/${PROJECTS.video}`].jobs;
  const timeline = actions.map(([label, start, end]) => ({
    label,
    score: 0.9,
    segment: [start, end],
  }));
  writeFileSync(
    join(server.data, 'projects', PROJECTS.video, 'jobs', training.id, `${id}.json`),
    JSON.stringify({
      ...{ file: id, duration: 60, unread: [], labels: ['reach', 'squat'] },
      ...{ timeline, proposals: timeline, activity: [0.5], snippetSeconds: 0.2, ...fields },
    }),
  );
  return id;
}
