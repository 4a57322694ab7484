import { writeSyntheticVideo } from '@fewlabel/example-data';
import { createSuiteDirectory, runFfmpeg } from '@fewlabel/test-kit';
import { beforeAll, describe, expect, it } from 'vitest';
import { ActionModel, checkRounds } from '../src/index.js';
import { getFixturePath } from './helpers.js';

const getPath = createSuiteDirectory();
const FRAME_SIZE = [640, 360];
const SQUAT = [
  ['empty', 1],
  ['stand', 2],
  ['squat', 3],
  ['stand', 2],
];
const SENSOR_NOISE = 'noise=alls=12:allf=t';
let model;
beforeAll(async () => {
  model = await ActionModel.load(getFixturePath('pose'), { cache: getPath('cache'), threads: 1 });
});

async function createVideo(name, actors, filter?) {
  await writeSyntheticVideo(getPath(`${name}.mp4`), actors, FRAME_SIZE);
  if (!filter) return getPath(`${name}.mp4`);
  const args = `-i ${getPath(`${name}.mp4`)} -vf ${filter} -preset ultrafast -crf 26`;
  return runFfmpeg(args, getPath(`${name}-filtered.mp4`));
}

/** Checks a video that never shows the action `reach`. The second prediction comes from the cache. */
async function checkVideo(video) {
  const [detection] = await model.predict([video]);
  expect(await model.predict([video])).toEqual([detection]);
  const [{ verdict }] = checkRounds([detection], { checklist: [{ action: 'reach', seconds: 5 }] });
  return { ...detection, verdict };
}

describe('a moving figure that is too small to read', () => {
  it.each([
    [12, undefined],
    [24, SENSOR_NOISE],
    [32, undefined],
  ])('makes the round unknown at %i pixels (filter: %s)', async (pixels, filter) => {
    const video = await createVideo(
      `small${pixels}`,
      [{ script: SQUAT, size: pixels / 360 }],
      filter,
    );
    const { verdict, problem, unread } = await checkVideo(video);
    expect([verdict, problem]).toEqual(['unknown', expect.stringContaining('too small')]);
    // The figure moves only during the squat, from 3 s to 6 s.
    expect([unread[0][0] >= 2.5, unread.at(-1)[1] <= 6.5]).toEqual([true, true]);
  });

  it('does not affect footage that also shows a readable person', async () => {
    const actors = [
      { script: SQUAT, x: 0.3 },
      { script: SQUAT, x: 0.8, size: 16 / 360 },
    ];
    const { verdict, unread, timeline } = await checkVideo(await createVideo('both', actors));
    expect([verdict, unread]).toEqual(['fail', []]);
    expect(timeline.map(({ label }) => label)).toContain('squat');
  });

  it('is the reason for which training skips its video', async () => {
    const video = await createVideo('skipped', [{ script: SQUAT, size: 12 / 360 }]);
    const { training } = await ActionModel.train(
      [
        { video, labels: ['squat'] },
        { video: getFixturePath('round.mp4'), labels: ['squat'], start: 2, end: 5 },
      ],
      { cache: getPath('cache'), threads: 1, epochs: 1 },
    );
    expect(training.skipped).toMatchObject([
      { video, problem: expect.stringContaining('too small') },
    ]);
  });
});

describe('an empty room', () => {
  const drawBlinkingBox = (x, y, rate) =>
    `drawbox=x=${x}:y=${y}:w=10:h=16:c=black:t=fill:enable='mod(floor(t*${rate}+0.01),2)'`;

  it.each([
    ['nothing else', 8, undefined],
    ['sensor noise', 8, SENSOR_NOISE],
    ['a clock that changes every second', 8, `${SENSOR_NOISE},${drawBlinkingBox(300, 170, 1)}`],
    ['a counter that changes in every frame', 8, `${SENSOR_NOISE},${drawBlinkingBox(40, 12, 5)}`],
    ['a fan', 34, drawBlinkingBox(300, 170, 5)],
    ['a change of lighting', 8, `${SENSOR_NOISE},eq=eval=frame:brightness='-0.3*clip(t-3,0,1)'`],
  ])('is valid footage with %s', async (name, seconds, filter) => {
    const actors = [{ script: [['empty', seconds]] }];
    const video = await createVideo(name.replaceAll(' ', '-'), actors, filter);
    expect(await checkVideo(video)).toMatchObject({
      verdict: 'fail',
      unread: [],
      problem: undefined,
    });
  });
});

it.each([
  ['a low frame rate', 'fps=0.5'],
  ['a frozen frame', `${SENSOR_NOISE},tpad=stop_mode=clone:stop_duration=40`],
])('reports %s as unread, and detects nothing there', async (name, filter) => {
  const actors = [
    {
      script: [
        ['stand', 2],
        ['squat', 6],
      ],
    },
  ];
  const video = await createVideo(name.replaceAll(' ', '-'), actors, filter);
  const { verdict, unread, problemDetail, activity, snippetSeconds } = await checkVideo(video);
  expect([verdict, problemDetail?.code]).toEqual(['unknown', expect.any(String)]);
  const [start, end] = unread[0];
  expect(activity[Math.round((start + end) / 2 / snippetSeconds)]).toBe(0);
});
