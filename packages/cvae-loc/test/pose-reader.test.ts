import { readdirSync } from 'node:fs';
import { writeSyntheticVideo } from '@fewlabel/example-data';
import { createSuiteDirectory, expectClose, runFfmpeg } from '@fewlabel/test-kit';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { concatenateTracks, describePeople, findInViewSegments, PoseReader } from '../src/index.js';

const getPath = createSuiteDirectory();
let poses;
beforeAll(
  async () => void (poses = await PoseReader.open({ cache: getPath('cache'), threads: 1 })),
);
afterAll(() => poses.dispose());

it('finds a distant figure in a crop, and gives its position in the full frame', async () => {
  const script = [
    ['empty', 1],
    ['stand', 2],
  ];
  await writeSyntheticVideo(getPath('near.mp4'), [{ script, x: 0.5 }], [160, 120]);
  // The figure is 84 pixels tall, which scaling the full frame to 960 pixels would reduce to 21.
  const video = runFfmpeg(
    `-i ${getPath('near.mp4')} -vf pad=3840:720:2880:360:gray,fps=5 -preset ultrafast`,
    getPath('far.mp4'),
  );
  expect(findInViewSegments(await poses.readTrack(video))).toEqual([]);
  const crop = { left: 0.74, top: 0.45, right: 0.82, bottom: 0.7 };
  const track = await poses.readTrack(video, { crop });
  const { inView, people } = describePeople(track);
  expectClose(inView, [[1, 3]], 0.5);
  expect(findInViewSegments(track)).toEqual(inView);
  // The feet are drawn 0.92 of the way down.
  expectClose(people[0].samples.at(-1).position, [2960 / 3840, (360 + 0.92 * 120) / 720], 0.01);
  expect(describePeople(track, [2, 2.4]).people[0].samples.map(({ time }) => time)).toEqual([
    2, 2.2,
  ]);
  await expect(poses.readTrack(video, { crop: { ...crop, right: 0.7 } })).rejects.toMatchObject({
    code: 'INVALID_OPTION',
  });
});

it('tracks a person across the segments of two live cameras, without the cache', async () => {
  const script = [
    ['empty', 1],
    ['stand', 4],
    ['empty', 1],
  ];
  const readCamera = async (x) => {
    await writeSyntheticVideo(getPath(`${x}.mp4`), [{ script, x }]);
    runFfmpeg(
      `-i ${getPath(`${x}.mp4`)} -force_key_frames 0,3 -preset ultrafast -f segment -segment_time 3`,
      getPath(`${x}-%d.ts`),
    );
    const stream = poses.openStream();
    return Promise.all([0, 1].map((index) => stream.readSegment(getPath(`${x}-${index}.ts`))));
  };
  const listCache = () =>
    readdirSync(getPath(), { recursive: true }).filter((name) => /npy$/.test(name));
  const cached = listCache();
  const cameras = await Promise.all([0.25, 0.75].map(readCamera));
  for (const [i, segments] of cameras.entries()) {
    const track = concatenateTracks(segments);
    expect(track.coverage).toEqual({ duration: 6, unread: [] });
    const { people } = describePeople(track);
    expectClose(
      people.map(({ segment }) => segment),
      [[1, 5]],
      0.8,
    );
    expectClose([people[0].samples[10].center[0]], [0.25 + 0.5 * i], 0.02);
  }
  expect(concatenateTracks(cameras[0], [0, 5]).coverage).toMatchObject({
    duration: 8,
    unread: [[3, 5]],
  });
  expect(listCache()).toEqual(cached);
});
