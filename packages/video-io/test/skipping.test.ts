import { createSuiteDirectory, runFfmpeg } from '@fewlabel/test-kit';
import { describe, expect, it, vi } from 'vitest';
import { computeCoverage, FrameSkipper, probeVideo, visitFrames } from '../src/index.js';

// Frames this small would be skipped only for minutes at a time.
vi.mock(import('../src/skipping/intervals.js'), async (importOriginal) => ({
  ...(await importOriginal()),
  getMinSkipSeconds: () => 3,
}));

const getPath = createSuiteDirectory();
const SAMPLING = { rate: 5, width: 192, height: 112 };
const SCENE =
  'nullsrc=s=192x112:r=10:d=0.1,geq=lum=130+35*sin(X/9)*cos(Y/7)+25*sin(X*Y/300):cb=120:cr=135,loop=-1:1';
const NOISE = 'noise=c0s=5:c0f=t';
const CLOCK = "drawtext=text='%{eif\\:t+10\\:d}':x=8:y=4:fontsize=12:fontcolor=white";
const WAVING_ARM =
  "drawbox=x=102:y=44:w=21:h=7:c=black:t=fill:enable='between(t,10.4,11.3)*mod(n,3)'";
const CONSTANT_RATE = '-b:v 150k -minrate 150k -maxrate 150k -bufsize 30k -x264-params nal-hrd=cbr';
const drawFigure = (start, end) =>
  `drawbox=x=90:y=40:w=12:h=48:c=black:t=fill:enable='gte(t,${start - 0.01})*lt(t,${end - 0.01})'`;

function encodeVideo(filters, encoding, name = 'video.mp4') {
  const source = [SCENE, ...filters].join();
  const args = `-f lavfi -i ${source} -t 24 -pix_fmt yuv420p -preset veryfast -sc_threshold 0 -threads 1 ${encoding}`;
  return runFfmpeg(args, getPath(name));
}

/** Like the pose tracker, it needs every frame while the figure is in view. */
async function findFigure(file) {
  const metadata = await probeVideo(file);
  const steps = [];
  let [isInView, decodedCount] = [false, 0];
  const visit = async (frame) => {
    if (frame !== 'same') {
      isInView = frame.pixels[3 * (64 * SAMPLING.width + 96) + 1] < 30;
      decodedCount++;
    }
    steps.push(isInView);
  };
  const skipper = new FrameSkipper(() => !isInView);
  const result = await visitFrames(file, metadata, SAMPLING, visit, { skipper, threads: 1 });
  return {
    visit: [steps.indexOf(true) / 5, (steps.lastIndexOf(true) + 1) / 5],
    decodedFraction: decodedCount / steps.length,
    coverage: computeCoverage(metadata, result),
    skipper,
  };
}

describe('a visit in quiet footage', () => {
  it.each([
    ['of 2 s, with a key frame every 2 s', [10.2, 12.2], [NOISE], '-g 20', 0.5],
    [
      'of 2 s in MPEG-TS, at a constant bit rate',
      [10.2, 12.2],
      [NOISE],
      `-g 20 ${CONSTANT_RATE} -f mpegts`,
      0.5,
    ],
    ['of 2 s in Matroska, under a clock', [10.2, 12.2], [NOISE, CLOCK], '-g 20 -f matroska', 0.6],
    [
      'of 1 s between key frames, at a variable bit rate',
      [10.4, 11.4],
      [WAVING_ARM, NOISE],
      '-g 20 -crf 30',
      0.5,
    ],
    ['of a person who stands still', [8.6, 16.6], [NOISE], '-g 20', 0.8],
    [
      'between key frames 4 s apart, at a constant bit rate',
      [13, 15],
      [NOISE],
      `-g 40 ${CONSTANT_RATE}`,
      1,
    ],
    [
      'between key frames 4 s apart, in a stream that codes no noise',
      [13, 15],
      [NOISE],
      '-g 40 -crf 36',
      0.7,
    ],
  ])('is seen in every frame: %s', async (_, expected, filters, encoding, maxDecodedFraction) => {
    const { visit, decodedFraction, coverage } = await findFigure(
      encodeVideo([drawFigure(...expected), ...filters], encoding),
    );
    expect([visit, coverage]).toEqual([expected, { duration: 24, unread: [] }]);
    expect(decodedFraction).toBeLessThanOrEqual(maxDecodedFraction);
  });
});

it('reports an image that freezes while frames are skipped', async () => {
  const file = encodeVideo([NOISE, 'trim=duration=9,tpad=stop_mode=clone:stop=-1'], '-g 20');
  const { unread, problem } = (await findFigure(file)).coverage;
  expect(problem).toMatch(/^a frozen image/);
  expect(unread.some(([start, end]) => start <= 14 && end >= 20)).toBe(true);
});

it("skips a live camera's quiet files, and tells when the end of the previous one was not quiet", async () => {
  encodeVideo(
    [drawFigure(14.4, 16.4), NOISE],
    '-g 20 -bf 0 -f segment -segment_time 4 -reset_timestamps 1',
    'live%d.mp4',
  );
  const { skipper } = await findFigure(getPath('live0.mp4'));
  const results = [];
  for (const file of [1, 2, 3, 4].map((index) => getPath(`live${index}.mp4`))) {
    const { result, isStartUnchanged } = await skipper.skipFile(
      file,
      await probeVideo(file),
      SAMPLING,
    );
    results.push([result?.end, isStartUnchanged]);
  }
  expect(results).toEqual([
    [4, true],
    [4, true],
    [4, true],
    [undefined, false],
  ]);
});
