import { fileURLToPath } from 'node:url';
import { writeSyntheticVideo } from '@fewlabel/example-data';
import { checkRecording } from '@fewlabel/inspection';
import { createSuiteDirectory, expectClose, runFfmpeg } from '@fewlabel/test-kit';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { ActionModel } from '../src/index.js';

const getPath = createSuiteDirectory();
const createZone = (name, [left, top, right, bottom]) => ({
  name,
  polygon: [
    [left, top],
    [right, top],
    [right, bottom],
    [left, bottom],
  ],
});
let model;
beforeAll(async () => {
  const directory = fileURLToPath(new URL('fixtures/stored/pose', import.meta.url));
  model = await ActionModel.load(directory, { cache: getPath('cache'), threads: 1 });
});
afterAll(() => model.dispose());

it('attributes an action to the zone of its person, in a file and in its segments', async () => {
  const video = getPath('two.mp4');
  await writeSyntheticVideo(video, [
    {
      x: 0.25,
      script: [
        ['empty', 1],
        ['stand', 1],
        ['squat', 3],
        ['stand', 1],
      ],
    },
    {
      x: 0.75,
      shirt: [50, 70, 200],
      script: [
        ['empty', 2],
        ['stand', 4],
      ],
    },
  ]);
  const zones = [createZone('left', [0, 0.8, 0.5, 1]), createZone('right', [0.5, 0.8, 1, 1])];
  const [detection] = await model.detectZones(await model.predict([video]), { zones });
  const getVerdict = (zone) =>
    checkRecording(detection, [{ action: 'squat', zone, seconds: 2 }], { zones }).verdict;
  expect([getVerdict('left'), getVerdict('right')]).toEqual(['pass', 'fail']);
  expectClose(
    detection.zones.map(({ inView }) => inView[0]),
    [
      [1, 6],
      [2, 6],
    ],
    1,
  );

  runFfmpeg(
    `-i ${video} -force_key_frames 0,3 -preset ultrafast -f segment -segment_time 3 -reset_timestamps 1`,
    getPath('%d.mp4'),
  );
  const stream = model.openStream(zones);
  await stream.addSegment(getPath('0.mp4'));
  const [first, second] = await stream.addSegment(getPath('1.mp4'));
  const findSquat = ({ zones: [left] }) =>
    left.timeline.find(({ label }) => label === 'squat').segment;
  const [start, end] = findSquat(detection);
  expectClose(
    [findSquat(first), findSquat(second)],
    [
      [start, 3],
      [0, end - 3],
    ],
    0.5,
  );
  expect(second.zones[1].timeline.map(({ label }) => label)).not.toContain('squat');
  expect(await stream.addSegment(getPath('missing.mp4'))).toMatchObject([{ duration: 0 }]);
});

it('finds a distant figure only in its zone', async () => {
  await writeSyntheticVideo(
    getPath('near.mp4'),
    [
      {
        script: [
          ['empty', 1],
          ['stand', 2],
        ],
      },
    ],
    [160, 120],
  );
  // The figure is 84 pixels tall, which scaling the full frame to 960 pixels reduces to 21.
  const video = runFfmpeg(
    `-i ${getPath('near.mp4')} -vf pad=3840:1080:2880:600:gray,fps=5 -preset ultrafast`,
    getPath('far.mp4'),
  );
  const zones = [createZone('cabinet', [0.755, 0.63, 0.785, 0.68])];
  const [detection] = await model.detectZones(await model.predict([video]), { zones });
  expect(detection.inView).toEqual([]);
  expect(
    checkRecording(detection, [{ action: 'present', zone: 'cabinet', seconds: 1.5 }], { zones })
      .verdict,
  ).toBe('pass');
});
