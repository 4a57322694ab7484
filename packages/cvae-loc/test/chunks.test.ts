import { appendFileSync, mkdirSync, readFileSync, rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import {
  createSuiteDirectory,
  expectClose,
  runFfmpeg,
  wrapFfmpeg,
  slowTest,
} from '@fewlabel/test-kit';
import { writeSyntheticVideo } from '@fewlabel/example-data';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { CacheDirectory } from '../src/features/cache/cache-directory.js';
import { FeatureCache } from '../src/features/cache/feature-cache.js';
import { readFileSignature } from '../src/features/cache/file-signature.js';
import { openVideoFeatureSet } from '../src/features/feature-set.js';
import { PERSON_WIDTH } from '../src/features/pose/pose-rows.js';
import { readSequences } from '../src/features/sequences.js';
import { LocalJobRunner } from '../src/jobs/local-runner.js';
import { RecordingReader } from '../src/jobs/recording-reader.js';
import { readTrack, listCachedChunks } from './helpers.js';

const getPath = createSuiteDirectory();
let cacheCount = 0;

/** The row of each second is a checksum of the displayed frame. */
const extractor = {
  startChunk() {
    let row = Float32Array.of(-1);
    return {
      sampling: { rate: 1, width: 16, height: 16 },
      stepsPerSnippet: 1,
      async addFrame(frame) {
        if (frame !== 'same') row = Float32Array.of(frame ? crc32(frame.pixels) >>> 8 : -1);
        return row;
      },
    };
  },
};
const featureSet = {
  kind: { name: 'snippets', snippetSeconds: 1 },
  name: 'checksums',
  loadExtractor: async () => extractor,
};

async function readVideo(
  file,
  { split = true, cache = getPath(`cache${cacheCount++}`), controls = {} } = {},
) {
  const featureCache = new FeatureCache(new CacheDirectory(cache), featureSet.name);
  const runner = new LocalJobRunner(featureSet, featureCache, undefined, { threads: 1 });
  const runSpy = vi.spyOn(runner, 'run');
  const reader = new RecordingReader(featureSet, featureCache, runner, { split });
  const recording = { file, signature: await readFileSignature(file) };
  const { rows, coverage } = await reader.readTrack(recording, controls);
  return {
    tasks: runSpy.mock.calls.map(([{ task }]) =>
      task.chunk ? [task.chunk.first, task.chunk.end] : task.kind,
    ),
    digest: recording.digest,
    track: { ...coverage, rows: [...rows.read(0, rows.length)] },
  };
}

/** 700 s, in which every frame differs. */
const createVideo = (name, coding = '', filter = 'null') =>
  runFfmpeg(
    `-f lavfi -i testsrc2=s=48x32:r=3:d=700,${filter} -fps_mode vfr -g 40 -preset veryfast ${coding}`.trim(),
    getPath(name),
  );
const THREE_CHUNKS = ['plan', [0, 300], [300, 600], [600, undefined]];
const FULL_VIDEO = [0, undefined];

describe('a long video', () => {
  const plain = createVideo('plain.mp4');
  const remuxVideo = (name, options = '-c copy') =>
    runFfmpeg(`-i ${plain} ${options}`, getPath(name));

  it.each([
    ['MP4', () => plain],
    ['MKV', () => remuxVideo('a.mkv')],
    ['FLV', () => remuxVideo('a.flv')],
    ['MPEG-TS with a late clock', () => remuxVideo('a.ts', '-c copy -output_ts_offset 5000')],
    ['MPEG-PS', () => createVideo('a.mpg', '-c:v mpeg2video -strict -1')],
    ['AVI with B-frames', () => createVideo('a.avi', '-c:v libx264')],
    ['one key frame', () => createVideo('key.mp4', '-g 9999 -sc_threshold 0')],
    [
      'gaps across chunk boundaries',
      () =>
        createVideo(
          'gaps.mkv',
          '-crf 20',
          "select='not(between(t,280,320)+between(t,598.5,600.5))'",
        ),
    ],
    [
      'blank frames across a chunk boundary',
      () =>
        createVideo('blank.mp4', '-crf 20', "drawbox=c=black:t=fill:enable='between(t,298,301.9)'"),
    ],
  ])('gives the same frames in chunks as in one pass: %s', async (_, make) => {
    const file = make();
    const [chunked, singlePass] = [await readVideo(file), await readVideo(file, { split: false })];
    expect([chunked.tasks, singlePass.tasks]).toEqual([THREE_CHUNKS, ['plan', FULL_VIDEO]]);
    expect(chunked.track).toEqual(singlePass.track);
    expect(new Set(singlePass.track.rows).size).toBeGreaterThan(600);
  });

  it('is read in one pass, with the same frames, if its 33-bit MPEG clock wraps', async () => {
    const wrapped = await readVideo(remuxVideo('wrapped.ts', '-c copy -output_ts_offset 95000'));
    expect(wrapped.tasks).toEqual(['plan', FULL_VIDEO]);
    expect(wrapped.track).toEqual((await readVideo(remuxVideo('unwrapped.ts'))).track);
  });

  it('is read in one pass if its clock jumps back', async () => {
    const once = readFileSync(remuxVideo('once.ts'));
    const { tasks, track } = await readVideo(getPath('twice.ts', Buffer.concat([once, once])));
    expect([tasks, track.rows.length]).toEqual([['plan', FULL_VIDEO], 1400]);
  });

  slowTest('is read in one pass if a chunk cannot be decoded alone', async () => {
    const bytes = readFileSync(remuxVideo('indexed.mp4', '-c copy -movflags faststart'));
    const file = getPath('corrupt.mp4', bytes.fill(0, Math.floor(0.6 * bytes.length)));
    const [chunked, singlePass] = [await readVideo(file), await readVideo(file, { split: false })];
    expect([chunked.tasks.at(-1), chunked.track]).toEqual([FULL_VIDEO, singlePass.track]);
    expect(singlePass.track.problem).toMatch(/^reading stopped at 00:0[67]/);
  });

  it('extracts only its missing and corrupt chunks again', async () => {
    const cache = getPath('cached');
    const { digest, track } = await readVideo(plain, { cache });
    rmSync(join(cache, featureSet.name, digest, '0-300.json'));
    getPath(`cached/checksums/${digest}/600-end.npy`, 'corrupt');
    const again = await readVideo(plain, { cache });
    expect(again.tasks.filter((task) => task !== 'plan')).toEqual([
      [0, 300],
      [600, undefined],
    ]);
    expect(again.track).toEqual(track);
  });

  it('is not read again while it stays the same, and is when it has been replaced', async () => {
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 3_600_000 });
    onTestFinished(() => void vi.useRealTimers());
    const [cache, bytes] = [
      getPath('signatures'),
      readFileSync(remuxVideo('clip.mp4', '-t 9 -c copy')),
    ];
    utimesSync(getPath('clip.mp4'), 1, 1);
    const { digest } = await readVideo(getPath('clip.mp4'), { cache });
    expect((await readVideo(getPath('clip.mp4'), { cache })).tasks).toEqual([]);
    utimesSync(getPath('clip.mp4', bytes.fill(65, bytes.length - 4)), 1, 1);
    expect((await readVideo(getPath('clip.mp4'), { cache })).digest).not.toBe(digest);
  });

  it('is not reported as truncated after a transient read error', async () => {
    const file = remuxVideo('sound.mkv', '-t 60 -c copy');
    const [bytes, { track }] = [readFileSync(file), await readVideo(file)];
    const truncated = getPath('broken.mkv', bytes.subarray(0, bytes.length >> 1));
    wrapFfmpeg(
      `mkdir ${getPath('once')} 2>&- && set -f -- $(echo "$@" | sed 's|${file}|${truncated}|')`,
    );
    expect((await readVideo(file)).track).toEqual(track);
  });

  it('leaves nothing in the cache if it grows while it is read', async () => {
    const [cache, file] = [getPath('growing'), remuxVideo('growing.ts')];
    const controls = { onProgress: ({ done }) => done > 0.1 && appendFileSync(file, 'more') };
    await expect(readVideo(file, { cache, controls })).rejects.toThrow(
      /changed while it was being read/,
    );
    expect(listCachedChunks(cache)).toEqual([]);
  });
});

slowTest(
  'keeps each person in one slot across a chunk boundary, in chunks as in one pass',
  async () => {
    mkdirSync(getPath('people'));
    // The remaining figure has the second slot, but is the first that the next tracker finds.
    await writeSyntheticVideo(getPath('people/two.mp4'), [
      {
        script: [
          ['stand', 2],
          ['empty', 7],
        ],
        x: 0.25,
      },
      {
        script: [
          ['empty', 0.5],
          ['stand', 4.5],
          ['squat', 4],
        ],
        x: 0.75,
      },
    ]);
    const filter = "setpts='PTS+gte(T,4)*293/TB',fps=5,tpad=stop_mode=clone:stop_duration=30";
    const file = runFfmpeg(
      `-i ${getPath('people/two.mp4')} -vf ${filter} -preset ultrafast -crf 10`,
      getPath('people/long.mp4'),
    );
    const tracks = [];
    for (const split of [true, false]) {
      const options = { split, threads: 1, cache: getPath(`people/${split}`) };
      tracks.push(await readTrack(await openVideoFeatureSet(), file, options));
    }
    expect(listCachedChunks(getPath('people/true'))).toEqual(['0-1500.npy', '1500-end.npy']);
    const [chunked, singlePass] = tracks.map(({ rows }) =>
      Buffer.from(rows.read(0, rows.length).buffer),
    );
    expect(chunked.equals(singlePass)).toBe(true);
    const appearances = readSequences(tracks[0], [0, tracks[0].rows.length]);
    expectClose(
      appearances.map(({ first, length }) => [first / 5, (first + length) / 5]),
      [
        [0, 2.5],
        [1, 332],
      ],
      1,
    );
    const getNoseX = (snippet) => tracks[0].rows.read(snippet, 1)[PERSON_WIDTH + 1];
    expectClose([getNoseX(1499), getNoseX(1500)], [0.75 * 1.6, 0.75 * 1.6], 0.05);
  },
  180_000,
);

slowTest(
  'finds the same small-figure segments in chunks as in one pass',
  async () => {
    const script = [
      ['stand', 1],
      ['squat', 2],
      ['stand', 1],
    ];
    await writeSyntheticVideo(getPath('small.mp4'), [{ script, size: 0.12 }], [192, 120]);
    // The figure moves from 299 s to 301 s, across the chunk boundary.
    const filter =
      'fps=5,tpad=start_mode=clone:start_duration=298:stop_mode=clone:stop_duration=32';
    const file = runFfmpeg(
      `-i ${getPath('small.mp4')} -vf ${filter} -preset ultrafast -crf 10`,
      getPath('small-long.mp4'),
    );
    const readCoverage = async (split) => {
      const options = { split, threads: 1, cache: getPath(`small-${split}`) };
      return (await readTrack(await openVideoFeatureSet(), file, options)).coverage;
    };
    const coverage = await readCoverage(true);
    expect(listCachedChunks(getPath('small-true'))).toHaveLength(2);
    expectClose(coverage.unread, [[299, 301]], 0.5);
    expect(await readCoverage(false)).toEqual(coverage);
  },
  180_000,
);
