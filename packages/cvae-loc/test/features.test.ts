import { copyFileSync, mkdirSync, renameSync } from 'node:fs';
import { exportOnnx, tf } from '@fewlabel/nn-runtime';
import { createSuiteDirectory, expectClose, runFfmpeg, slowTest } from '@fewlabel/test-kit';
import { writeSyntheticVideo } from '@fewlabel/example-data';
import { beforeAll, describe, expect, it, vi } from 'vitest';
import { loadBlazePose, getBlazePoseFiles } from '../src/features/pose/blazepose.js';
import { createPoseExtractor } from '../src/features/pose/pose-extractor.js';
import { PERSON_WIDTH } from '../src/features/pose/pose-rows.js';
import { openVideoFeatureSet, reopenFeatureSet } from '../src/features/feature-set.js';
import { readSequences } from '../src/features/sequences.js';
import { readTrack, listCachedChunks } from './helpers.js';

const getPath = createSuiteDirectory();

describe('poses', () => {
  let model;
  beforeAll(async () => void (model = await loadBlazePose(getBlazePoseFiles(), {})));

  /** When each person is in view, in seconds, and how often a network ran. */
  async function trackActors(name, actors, size?) {
    await writeSyntheticVideo(getPath(`${name}.mp4`), actors, size);
    const spiedModel = {
      ...model,
      findPeople: vi.fn(model.findPeople),
      findPose: vi.fn(model.findPose),
    };
    const featureSet = {
      kind: { name: 'pose', snippetSeconds: 0.2 },
      name: 'poses',
      loadExtractor: async () => createPoseExtractor(spiedModel),
    };
    const track = await readTrack(featureSet, getPath(`${name}.mp4`), { cache: getPath(name) });
    const sequences = readSequences(track, [0, track.rows.length]);
    return {
      track,
      sequences,
      appearances: sequences.map(({ first, length }) => [first / 5, (first + length) / 5]),
      inferenceCount:
        spiedModel.findPeople.mock.calls.length + spiedModel.findPose.mock.calls.length,
    };
  }

  it('finds nobody in an empty room, and tracks a motionless person without further inference', async () => {
    const { appearances, inferenceCount, track } = await trackActors('still', [
      {
        script: [
          ['empty', 10],
          ['stand', 30],
          ['empty', 10],
        ],
        x: 0.25,
      },
    ]);
    expectClose(appearances, [[10, 40]], 0.8);
    expect(inferenceCount).toBeLessThan(25);
    // The nose is drawn 0.92 − 0.7 · 0.905 of the way down.
    expectClose([...track.rows.read(150, 1).subarray(1, 3)], [0.25 * 1.6, 0.287], 0.02);
  });

  it('tracks a second person in a separate slot', async () => {
    const { appearances, track } = await trackActors('two', [
      {
        script: [
          ['stand', 2],
          ['squat', 3],
          ['stand', 3],
        ],
        x: 0.25,
      },
      {
        script: [
          ['empty', 3],
          ['reach', 5],
        ],
        x: 0.75,
        size: 0.55,
      },
    ]);
    expectClose(
      appearances,
      [
        [0, 8],
        [3, 8],
      ],
      1,
    );
    expectClose(
      [0, 1].map((person) => track.rows.read(35, 1)[1 + person * PERSON_WIDTH]),
      [0.4, 1.2],
      0.05,
    );
  });

  it('finds a small figure, whether it is there from the start or comes later', async () => {
    const { appearances } = await trackActors(
      'small',
      [
        {
          script: [
            ['stand', 2],
            ['empty', 2],
            ['stand', 2],
          ],
          x: 0.8,
          size: 0.15,
        },
      ],
      [960, 540],
    );
    expectClose(
      appearances,
      [
        [0, 2],
        [4, 6],
      ],
      0.8,
    );
  });

  it('gives a similar descriptor at another position and size, and a different one for another pose', async () => {
    const script = [
      ['stand', 2],
      ['squat', 3],
    ];
    const near = (await trackActors('near', [{ script }])).sequences[0];
    const far = (await trackActors('far', [{ script, x: 0.2, size: 0.5 }])).sequences[0];
    const getRow = ({ views: [rows], length }, i) =>
      rows.subarray((i * rows.length) / length, ((i + 1) * rows.length) / length);
    const getDistance = (a, b) => Math.hypot(...a.map((value, i) => value - b[i]));
    expect(getDistance(getRow(near, 18), getRow(far, 18))).toBeLessThan(
      getDistance(getRow(near, 18), getRow(near, 5)) / 2,
    );
  });
});

describe("a user's I3D-style networks", () => {
  /** Gives each channel's mean over the snippet, as two features. */
  function createBackbone(name, gain = 1) {
    mkdirSync(getPath(name));
    const exportNetwork = (shape, build) =>
      exportOnnx({
        inputs: { x: { shape } },
        build: ({ inputs }) => ({ y: tf.mul(build(inputs.x), gain) }),
      });
    getPath(
      `${name}/rgb.onnx`,
      exportNetwork([1, 3, 16, 28, 28], (x) => tf.split(tf.mean(x, [2, 3, 4]), [2, 1], 1)[0]),
    );
    getPath(
      `${name}/flow.onnx`,
      exportNetwork([1, 16, 28, 28, 2], (x) => tf.mean(x, [1, 2, 3])),
    );
    return getPath(name);
  }
  // Red waves that move one pixel to the left in each frame.
  const video = runFfmpeg(
    '-f lavfi -i color=s=32x32:r=25:d=1.6,format=gbrp,geq=r=191+30*sin((X+N)/2)+30*sin(Y/2):g=0:b=0 -c:v ffv1',
    getPath('waves.mkv'),
  );

  it('receive RGB and flow from −1 to 1, and a copy of the video is not decoded again', async () => {
    const featureSet = await openVideoFeatureSet(createBackbone('networks'));
    const options = { cache: getPath('cache') };
    const { rows } = await readTrack(featureSet, video, options);
    expect([rows.length, rows.width, featureSet.kind.snippetSeconds]).toEqual([3, 4, 0.64]);
    expectClose([...rows.read(1, 1).subarray(0, 2)], [0.5, -1], 0.05);
    expectClose([...rows.read(1, 1).subarray(2)], [-1 / 20, 0], 0.005);
    copyFileSync(video, getPath('copy.mkv'));
    vi.stubEnv('PATH', getPath());
    const again = await readTrack(featureSet, getPath('copy.mkv'), options).finally(
      vi.unstubAllEnvs,
    );
    expect(again.rows.read(0, 3)).toEqual(rows.read(0, 3));
  });

  slowTest('give the same rows in chunks as in one pass', async () => {
    const long = runFfmpeg(
      '-f lavfi -i color=s=32x32:r=1/3:d=339,format=gbrp,geq=r=N:g=80+60*sin(X/2+N):b=0 -c:v ffv1',
      getPath('long.mkv'),
    );
    const featureSet = await openVideoFeatureSet(createBackbone('chunked'));
    const readRows = async (split) => {
      const { rows } = await readTrack(featureSet, long, {
        split,
        threads: 1,
        cache: getPath(`${split}`),
      });
      return rows.read(0, rows.length);
    };
    expect(await readRows(true)).toEqual(await readRows(false));
    expect(listCachedChunks(getPath('true'))).toEqual(['0-469.npy', '469-end.npy']);
  });

  it('may move, but not change', async () => {
    const { kind } = await openVideoFeatureSet(createBackbone('first'));
    renameSync(getPath('first'), getPath('moved'));
    await expect(reopenFeatureSet(kind)).rejects.toThrow(/set option backbone/);
    expect((await reopenFeatureSet(kind, getPath('moved'))).kind.name).toBe('snippets');
    await expect(reopenFeatureSet(kind, createBackbone('other', 2))).rejects.toThrow(
      /another backbone/,
    );
  });
});
