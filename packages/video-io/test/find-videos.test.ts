import { mkdirSync, symlinkSync } from 'node:fs';
import { dirname, relative } from 'node:path';
import { createSuiteDirectory } from '@fewlabel/test-kit';
import { expect, it } from 'vitest';
import { findVideos } from '../src/index.js';

const path = createSuiteDirectory();
const FILES = [
  ...['cam1/10.mp4', 'cam1/9.MP4', 'cam1/day [2]/08.00[M][0@0].dav', 'cam2/9.mp4', 'rows/a.npy'],
  ...[
    'cam1/9.jpg',
    'cam1/._9.mp4',
    'cam1/@eaDir/9.mp4',
    'cam1/#recycle/8.mp4',
    'bare/a.txt',
    'e\u0301.mp4',
  ],
];
for (const file of FILES) {
  mkdirSync(dirname(path(file)), { recursive: true });
  path(file, '');
}
symlinkSync(path('cam2'), path('latest'));
const CAM1 = [FILES[1], FILES[0], FILES[2]];
const findRelativePaths = async (...inputs) =>
  (await findVideos(inputs, path())).map((file) => relative(path(), file));

it.each([
  [['cam1'], CAM1],
  [['cam1/*'], CAM1],
  [['cam?'], [...CAM1, 'cam2/9.mp4']],
  [['cam*/**/*.mp4'], ['cam1/10.mp4', 'cam2/9.mp4']],
  [[path('cam2/*.mp4')], ['cam2/9.mp4']],
  [[`../${relative(dirname(path()), path())}/cam2/*.mp4`], ['cam2/9.mp4']],
  [[FILES[2], 'cam1/day [2]'], [FILES[2]]],
  [['cam1/day [2]/*.dav'], [FILES[2]]],
  [['cam{1,2}/9.{mp4,MP4}'], ['cam1/9.MP4', 'cam2/9.mp4']],
  [['cam1/*.jpg'], ['cam1/9.jpg']],
  [['cam2', 'latest', 'cam2/9.mp4'], ['cam2/9.mp4']],
  [['\u00e9.mp4'], ['e\u0301.mp4']],
  [['rows'], ['rows/a.npy']],
  [
    ['bare', 'cam3/*.mp4', 'gone.mp4'],
    ['bare', 'cam3/*.mp4', 'gone.mp4'],
  ],
])('finds the recordings in %j', async (inputs, files) => {
  expect(await findRelativePaths(...inputs)).toEqual(files);
});
