import { createSuiteDirectory, runFfmpeg } from '@fewlabel/test-kit';
import { describe, expect, it } from 'vitest';
import {
  computeCoverage,
  decodeResultSchema,
  findKeyFrames,
  mergeDecodeResults,
  probeVideo,
  videoMetadataSchema,
  visitFrames,
} from '../src/index.js';

const path = createSuiteDirectory();
const SAMPLING = { rate: 5, width: 256, height: 144 };
/** A synthetic scene with as much detail as a camera's image. */
const SCENE =
  'nullsrc=s=256x144:r=10:d=0.1,geq=lum=120+35*sin(X/9)*cos(Y/7)+25*sin(X*Y/300)+X/8:cb=120:cr=135,loop=-1:1';
const createGradient = (luma) =>
  `nullsrc=s=256x144:r=10:d=0.1,geq=lum=${luma}:cb=150:cr=120,loop=-1:1`;
const SENSOR_NOISE = 'noise=c0s=5:c0f=t';
const MOVING_FIGURE =
  "null[scene];color=black:s=20x60:r=10[figure];[scene][figure]overlay='mod(40*t,220)':50";
const OVERLAY_CLOCK = "drawbox=x=8:y=4:w=60:h=10:c=white:t=fill:enable='lt(mod(t,2),1)'";
const LOWER_CLOCK =
  "drawtext=text='%{eif\\:t+10\\:d}':x=20:y=40:fontsize=14:fontcolor=white:borderw=1";
const CENTERED_TEXT = 'drawbox=x=88:y=62:w=80:h=20:c=white:t=fill';

function encodeVideo(source, seconds, encoding = '') {
  const args = `-f lavfi -i ${source} -t ${seconds} -fps_mode vfr -pix_fmt yuv420p -threads 1 ${encoding}`;
  return runFfmpeg(args.trim(), path('video.mp4'));
}

async function readCoverage(file) {
  const metadata = await probeVideo(file);
  return computeCoverage(metadata, await visitFrames(file, metadata, SAMPLING, async () => {}));
}

describe('a screen without a camera signal', () => {
  it.each([
    ['text on black', `color=black:s=256x144:r=10,${CENTERED_TEXT},${OVERLAY_CLOCK}`],
    ['text on blue', `color=blue:s=256x144:r=10,${CENTERED_TEXT}`],
    ['text on grey', `color=gray:s=256x144:r=10,${CENTERED_TEXT},${OVERLAY_CLOCK}`],
    [
      'moving text on blue',
      "color=blue:s=256x144:r=10[screen];color=white:s=100x20:r=10[text];[screen][text]overlay='20*t':60",
    ],
    [
      'blinking text on navy',
      `color=0x102060:s=256x144:r=10,${CENTERED_TEXT}:enable='lt(mod(t,2),1)'`,
    ],
    ['text on a vertical gradient', `${createGradient('40+Y')},${CENTERED_TEXT},${OVERLAY_CLOCK}`],
    ['text on a diagonal gradient', `${createGradient('40+X/4+Y/2')},${CENTERED_TEXT}`],
    ['green', 'color=green:s=256x144:r=10'],
    ['colour bars', 'smptebars=s=256x144:r=10'],
    ['analogue static', 'color=gray:s=256x144:r=10,noise=c0s=100:c0f=t'],
  ])('is unread: %s', async (_, source) => {
    const { unread, problem } = await readCoverage(encodeVideo(source, 6, '-preset veryfast'));
    expect(problem).toBe('no camera signal in 00:00:00–00:00:06');
    expect(unread[0][1] - unread[0][0]).toBeGreaterThan(5.5);
  });
});

describe('a frozen image', () => {
  it.each([
    ['with one key frame', 'null', ''],
    ['with a key frame every 2 s', 'null', '-g 20'],
    ['under a running clock', OVERLAY_CLOCK, '-preset veryfast'],
    ['under a clock inside the image', LOWER_CLOCK, '-preset veryfast'],
    ['under that clock, with a key frame every 2 s', LOWER_CLOCK, '-g 20'],
    ['heavily compressed', 'null', '-crf 38'],
    ['with only key frames', 'null', '-g 1'],
  ])('is unread %s', async (_, filter, encoding) => {
    const { unread, problem } = await readCoverage(encodeVideo(`${SCENE},${filter}`, 16, encoding));
    expect(problem).toMatch(/^a frozen image in/);
    expect(unread.some(([start, end]) => start <= 7 && end >= 11)).toBe(true);
  });

  it('leaves the footage before it usable', async () => {
    const source = `${SCENE},${MOVING_FIGURE},${SENSOR_NOISE},trim=duration=5,tpad=stop_mode=clone:stop=-1`;
    const { unread } = await readCoverage(encodeVideo(source, 20));
    expect(unread).toHaveLength(1);
    expect(unread[0][0]).toBeGreaterThanOrEqual(4.8);
    expect(unread[0][1] - unread[0][0]).toBeGreaterThan(8);
  });
});

describe('a still, empty room', () => {
  it.each([
    ['at normal quality', 12, ''],
    ['heavily compressed', 30, '-crf 42 -g 40'],
    ['heavily compressed, with a key frame every 10 s', 45, '-crf 45 -g 100'],
    ['with only key frames', 12, '-crf 35 -g 1'],
  ])('is usable %s', async (_, seconds, encoding) => {
    const file = encodeVideo(
      `${SCENE},${SENSOR_NOISE}`,
      seconds,
      `-preset veryfast ${encoding}`.trim(),
    );
    expect(await readCoverage(file)).toEqual({ duration: seconds, unread: [] });
  });

  it('is usable as a drawing without noise', async () => {
    const source = 'color=0xceccc4:s=256x144:r=10,drawbox=y=108:c=0x96928a:t=fill';
    expect((await readCoverage(encodeVideo(source, 12))).unread).toEqual([]);
  });
});

describe('a low frame rate', () => {
  const source = `${SCENE},${MOVING_FIGURE},${SENSOR_NOISE}`;

  it.each([
    [0.5, [[0, 8]]],
    [1, [[0, 8]]],
    [2, [[0, 8]]],
    [3, []],
  ])('of %s fps leaves %j unread', async (rate, expected) => {
    const { unread } = await readCoverage(encodeVideo(`${source},fps=${rate}`, 8));
    expect(unread).toEqual(expected);
  });

  it.each([
    [0.5, [[2, 12]]],
    [1, [[1, 13]]],
    [2, [[0.6, 13.6]]],
    [3, []],
  ])('of %s fps, duplicated to 10 fps, leaves %j unread', async (rate, expected) => {
    const file = encodeVideo(`${source},fps=${rate},fps=10`, 14, '-preset veryfast');
    const { unread, problem } = await readCoverage(file);
    expect(unread).toEqual(expected);
    if (problem) expect(problem).toMatch(/^a frame rate below 2.5 fps/);
  });

  it('is unread for part of a video only if there is motion', async () => {
    const dropFrames = "select='not(between(t,2,10))+not(mod(n,10))'";
    const moving = await readCoverage(encodeVideo(`${source},${dropFrames}`, 12));
    expect(moving.problem).toBe('a frame rate below 2.5 fps in 00:00:02–00:00:10');
    const idle = await readCoverage(encodeVideo(`${SCENE},${SENSOR_NOISE},${dropFrames}`, 12));
    expect(idle.unread).toEqual([]);
  });
});

it.each(['-g 20', '-g 150'])(
  'gives the same coverage from stored chunks as from one pass, with %s',
  async (encoding) => {
    const freeze = 'trim=duration=14,tpad=stop_mode=clone:stop=-1';
    const file = encodeVideo(
      `${SCENE},${SENSOR_NOISE},${freeze}`,
      40,
      `-preset veryfast ${encoding}`,
    );
    const metadata = videoMetadataSchema.parse(JSON.parse(JSON.stringify(await probeVideo(file))));
    const { times } = await findKeyFrames(file, metadata);
    const seek = Math.max(
      0,
      times.findLast(({ presentationTime }) => presentationTime <= 16).decodeTime,
    );
    const results = [];
    for (const range of [
      { startStep: 0, firstReportedStep: 0, endStep: 130, seek: 0 },
      { startStep: 80, firstReportedStep: 130, endStep: Infinity, seek },
    ]) {
      const result = await visitFrames(file, metadata, SAMPLING, async () => {}, { range });
      results.push(decodeResultSchema.parse(JSON.parse(JSON.stringify(result))));
    }
    const expected = await readCoverage(file);
    expect(expected.problem).toMatch(/frozen/);
    expect(computeCoverage(metadata, mergeDecodeResults(results))).toEqual(expected);
  },
);
