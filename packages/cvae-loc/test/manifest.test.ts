import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { FewlabelError } from '@fewlabel/core';
import * as fc from 'fast-check';
import { createSuiteDirectory } from '@fewlabel/test-kit';
import { expect, it } from 'vitest';
import { readManifest } from '../src/index.js';

const getPath = createSuiteDirectory();

it('reads a manifest with a title, blank lines, Windows paths and a decimal comma', async () => {
  const text =
    '\ufeffWeek 1;;;\n\nVIDEO;Labels;Start;End\nclips\\a.mp4;"walk; 下蹲；check";1:05;70,5\n\nb.mp4;;;\n';
  expect(await readManifest(getPath('manifest.csv', text))).toEqual([
    { video: getPath('clips/a.mp4'), labels: ['walk', '下蹲', 'check'], start: 65, end: 70.5 },
    { video: getPath('b.mp4'), labels: [] },
  ]);
});

it("applies a row's labels to each video of its directory or pattern", async () => {
  const firstCamera = ['cam1/9.MP4', 'cam1/10.mp4', 'cam1/day [2]/08.00[M][0@0].dav'];
  for (const file of [...firstCamera, 'cam1/9.jpg', 'cam2/9.mp4']) {
    mkdirSync(dirname(getPath(file)), { recursive: true });
    getPath(file, '');
  }
  const examples = await readManifest(
    getPath('tags.csv', 'video,labels\ncam1,walk\ncam2\\*.mp4,sit\n'),
  );
  expect(examples.map(({ video, labels }) => [video, ...labels])).toEqual([
    ...firstCamera.map((file) => [getPath(file), 'walk']),
    [getPath('cam2/9.mp4'), 'sit'],
  ]);
});

it('reads instants, absences and partial rows', async () => {
  const text =
    'video,labels,start,end,time,absent,partial\na.mp4,x,,,1:05,no,\na.mp4,,3,4,,Yes,是\n';
  expect(await readManifest(getPath('clicks.csv', text))).toEqual([
    { video: getPath('a.mp4'), labels: ['x'], time: 65 },
    { video: getPath('a.mp4'), labels: [], start: 3, end: 4, absent: true, partial: true },
  ]);
});

it.each([
  ['video,labels,start,time\na.mp4,x,2,3\n', /row 2, column "time".*not both/],
  ['video,labels,time\na.mp4,,3\n', /row 2, column "labels".*needs a label/],
  ['video,labels,absent\na.mp4,x,perhaps\n', /row 2, column "absent".*"perhaps"/],
  ['video,labels,start,end\na.mp4,x,9,3\n', /row 2, column "end"/],
  ['video,labels,start\na.mp4,x,soon\n', /row 2, column "start"/],
  ['video,labels\na.mp4,x\nb.mp4,y\nc.mp4,"x, y"\n', /row 4.*separate labels with ";"/],
  ['video,labels,start sec\na.mp4,x,4\n', /"start sec": unknown column/],
])('rejects %j with its location', async (text, expected) => {
  await expect(readManifest(getPath('invalid.csv', text))).rejects.toThrow(expected);
});

it('reads any table, or rejects it with a FewlabelError', async () => {
  const cell = fc.oneof(
    fc.string({ unit: fc.constantFrom(...'0189:.-;, ', 'pm', '9'.repeat(20)), size: 'small' }),
    fc.constantFrom('', '8:00', '9:30', '2027-01-04 08:00', '9999-12-31', 'walk', '*', '[', '{a,'),
  );
  const table = fc.array(fc.array(cell, { minLength: 4, maxLength: 4 }), { maxLength: 2 });
  await fc.assert(
    fc.asyncProperty(table, async (rows) => {
      // Without leading dots, every path stays in this test's directory.
      const lines = rows.map((cells) =>
        cells.map((text) => `"${text.replace(/^ *\.+/, '')}"`).join(),
      );
      await readManifest(
        getPath('table.csv', ['labels,video,start,end', ...lines].join('\n')),
      ).catch((error) => expect(error).toBeInstanceOf(FewlabelError));
    }),
    { seed: 1, numRuns: 200 },
  );
});
