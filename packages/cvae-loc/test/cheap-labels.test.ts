// Clicks, absences, corrections, held-out scores and the untrained postures.
import { createSuiteDirectory, expectClose } from '@fewlabel/test-kit';
import { beforeAll, describe, expect, it } from 'vitest';
import { openNpyTrack } from '../src/features/track.js';
import { describePoses, DESCRIPTOR_WIDTH } from '../src/features/pose/descriptor.js';
import { POSTURE_LABELS } from '../src/features/pose/postures.js';
import { ActionModel, checkRounds } from '../src/index.js';
import { createPseudoIntervals, estimateTimeScale } from '../src/recipes/default/pseudo-labels.js';
import { matchPostures } from '../src/recipes/default/posture-priors.js';
import { createBags } from '../src/training/bags.js';
import { assignFolds } from '../src/training/folds.js';
import { createSyntheticFeatures, getFixturePath } from './helpers.js';

const getPath = createSuiteDirectory();
let fileCount = 0;
const createVideo = (actions, length = 40) =>
  getPath(`${fileCount}.npy`, createSyntheticFeatures(length, actions, fileCount++));
const createTrack = () => openNpyTrack(createVideo([]), { name: 'npy', snippetSeconds: 1 });
const listTimeline = async (model, video) =>
  (await model.predict([video]))[0].timeline.map(({ label, segment }) => [label, ...segment]);

describe('bags', () => {
  const describeBags = (examples) =>
    createBags(createTrack(), examples, 2).map(({ kind, spans, labels, weights }) => [
      kind,
      spans.flat(),
      labels,
      weights,
    ]);

  it('lets a later row override an earlier one, and leaves the rest of a corrected video unknown', () => {
    const absence = { labels: [0], start: 10, end: 20, absent: true };
    const action = { labels: [0], start: 15, end: 22, partial: true };
    expect(describeBags([absence, action])).toEqual([
      ['segment', [15, 22], [0], [1, 0]],
      ['segment', [10, 15], [], [1, 0]],
    ]);
    expect(describeBags([action, absence])).toEqual([['segment', [10, 20], [], [1, 0]]]);
  });

  it('takes clicks as the complete list, unless the video is also tagged', () => {
    const click = { labels: [1], time: 7.5 };
    expect(createBags(createTrack(), [click], 2)).toMatchObject([
      { labels: [1], weights: [1, 1], points: [{ label: 1, snippet: 7 }], fullyPointed: [1] },
    ]);
    expect(createBags(createTrack(), [{ labels: [1] }, click], 2)[0].fullyPointed).toEqual([]);
    expect(() => createBags(createTrack(), [{ ...click, time: 41 }], 2)).toThrow(/video ends/);
  });

  it('grows each click into its run, splits a run between two clicks, and drops a run without one', () => {
    const [bag] = createBags(
      createTrack(),
      [4, 15, 21].map((time) => ({ labels: [0], time })),
      1,
    );
    const curve = new Float32Array(40).fill(1, 2, 8).fill(1, 13, 24).fill(1, 30, 36);
    const [intervals] = createPseudoIntervals(
      { bag, sequences: [{ first: 0, length: 40, streams: [] }] },
      [curve],
      0,
      2,
    );
    expectClose(
      intervals.map(({ span }) => span),
      [
        [2, 8],
        [12.5, 17.9],
        [19.1, 24.5],
      ],
      0.6,
    );
  });

  it.each([5, 300])('estimates the time scale of actions that last %i snippets', (length) => {
    expectClose(estimateTimeScale([[new Float32Array(500).fill(1, 100, 100 + length)]]), length, 1);
  });

  it('holds out runs of neighboring paths, and never the recordings of a rare label', () => {
    const bags = Array.from({ length: 17 }, (_, i) => ({
      track: { file: `${i}.npy` },
      labels: [i === 16 ? 2 : i % 2],
    }));
    const folds = assignFolds(bags);
    expect(bags.map(({ track }) => folds.get(track.file))).toEqual([
      0,
      0,
      0,
      0,
      1,
      1,
      1,
      1,
      2,
      2,
      2,
      2,
      3,
      3,
      3,
      3,
      undefined,
    ]);
    expect(assignFolds(bags.slice(0, 8)).size).toBe(0);
  });
});

describe('a model that is trained on clicks', () => {
  // Video 5 shows `check`, which its row omits.
  const examples = Array.from({ length: 20 }, (_, i) => {
    const action = i % 4 < 2 ? 0 : 1;
    const video = createVideo(i % 4 === 3 ? [] : [[action, i, i + 8]]);
    return i % 4 === 3 || i === 5
      ? { video, labels: [] }
      : { video, labels: [['check', 'record'][action]], time: i + 3 };
  });
  const [first, second] = [createVideo([[0, 5, 13]]), createVideo([[1, 20, 28]])];
  const loadModel = () => ActionModel.load(getPath('model'));
  beforeAll(async () => {
    await (
      await ActionModel.train(examples, { snippetSeconds: 1, epochs: 30 })
    ).save(getPath('model'));
  });

  it('finds the extent of an action, and gives a round a probability', async () => {
    const model = await loadModel();
    expectClose(await listTimeline(model, first), [['check', 5, 13]], 1);
    const [round] = checkRounds(await model.predict([first]), {
      checklist: [{ action: 'record' }],
    });
    expect(round).toMatchObject({ verdict: 'fail', needsReview: false });
    expect(round.probability).toBeLessThan(0.2);
  });

  it('reports held-out scores, and lists the unlabelled action first', async () => {
    const { heldOut, moments } = (await loadModel()).training;
    expect(heldOut).toMatchObject({
      recordings: 20,
      labels: [
        { label: 'check', recordings: 9, precision: 0.9, recall: 1 },
        { label: 'record', recordings: 5, precision: 1, recall: 1, averagePrecision: 1 },
      ],
    });
    expect(moments[0]).toMatchObject({
      video: examples[5].video,
      label: 'check',
      reason: 'unexpected',
    });
    expectClose(moments[0].segment, [5, 13], 1);
  });

  it('learns corrections in order, stores them, and leaves different footage unchanged', async () => {
    const model = await loadModel();
    const before = await model.predict([second]);
    await model.learn([
      { video: first, labels: [], start: 4, end: 14, absent: true },
      { video: first, labels: ['Record'], start: 5, end: 13, partial: true },
    ]);
    await model.save(getPath('corrected'));
    const corrected = await ActionModel.load(getPath('corrected'));
    expectClose(await listTimeline(corrected, first), [['record', 5, 13]], 1);
    expect((await corrected.predict([second]))[0].timeline).toEqual(before[0].timeline);
    expect((await corrected.predict([first]))[0].inTrainingSet).toBe(true);
    await expect((await loadModel()).save(getPath('corrected'))).rejects.toMatchObject({
      code: 'UNSAFE_OUTPUT',
    });
  });

  it.each([
    ['a tag that omits it', { labels: [] }],
    ['one absent instant', { labels: ['check'], time: 9, absent: true }],
  ])('removes an action by %s', async (_, correction) => {
    const model = await loadModel();
    await model.learn([{ video: first, ...correction }]);
    expect(await listTimeline(model, first)).toEqual([]);
  });

  it('retains an action that coincides with an added one', async () => {
    const model = await loadModel();
    await model.learn([{ video: first, labels: ['record'], start: 4, end: 14 }]);
    expect((await listTimeline(model, first)).map(([label]) => label).sort()).toEqual([
      'check',
      'record',
    ]);
  });

  it('is unchanged by corrections of which one is invalid', async () => {
    const model = await loadModel();
    const before = await model.predict([first]);
    const valid = { video: first, labels: [] };
    await expect(model.learn([valid, { video: first, labels: ['jump'] }])).rejects.toThrow(
      /"jump" is not one of/,
    );
    await expect(
      model.learn([valid, { video: second, labels: ['check'], time: 99 }]),
    ).rejects.toThrow(/video ends/);
    await expect(
      model.learn([valid, { video: getPath('missing.npy'), labels: [] }]),
    ).rejects.toThrow(/missing\.npy/);
    expect(await model.predict([first])).toEqual(before);
  });
});

it('corrects a model of format version 1', async () => {
  const model = await ActionModel.load(getFixturePath('paper'));
  const video = getFixturePath('round.npy');
  expect(await listTimeline(model, video)).not.toEqual([]);
  await model.learn([{ video, labels: [], absent: true }]);
  expect(await listTimeline(model, video)).toEqual([]);
});

describe('postures', () => {
  /** A figure in profile, from its knee and ankle as [forward, down] in meters from the hip. */
  function createPoses(knee, ankle, speed) {
    const pairs = [[0, -0.62], [0, -0.5], [0, -0.25], [0.1, 0], [0.15, 0.05], [0, 0], knee, ankle];
    const joints = [
      [0.1, -0.62, 0],
      ...pairs.flatMap(([x, y]) => [
        [x, y, 0.12],
        [x, y, -0.12],
      ]),
    ];
    return Float32Array.from(
      [0, 1, 2, 3, 4].flatMap((step) =>
        joints.flatMap(([x, y, z]) => [(x + 0.2 * step * speed) / 3, y / 3, 1, x, y, z]),
      ),
    );
  }

  it.each([
    ['standing', [0, 0.4], [0, 0.8], 0],
    ['walking', [0.1, 0.39], [0, 0.78], 0.8],
    ['sitting', [0.4, 0], [0.4, 0.4], 0],
    ['squatting', [0.36, -0.15], [0.1, 0.16], 0],
  ])('recognizes %s, and nothing else', (label, knee, ankle, speed) => {
    const poses = createPoses(knee, ankle, speed);
    for (const isMirrored of [false, true]) {
      const rows = describePoses(poses, 0, poses.length / 5, 5, isMirrored);
      const scores = rows.subarray(
        3 * DESCRIPTOR_WIDTH - POSTURE_LABELS.length,
        3 * DESCRIPTOR_WIDTH,
      );
      expect(POSTURE_LABELS.filter((_, i) => scores[i] > 0.5)).toEqual([label]);
    }
  });

  it('matches a label to its posture only if the tags agree with the geometry', () => {
    // The columns are sitting, squatting, standing and walking.
    const bags = [0, 1].map((i) => ({
      bag: { labels: i ? [0, 1, 2] : [], weights: [1, 1, 1] },
      sequences: [{ length: 1, streams: [[Float32Array.of(1 - i, 0, 0.1 * i, i)]] }],
    }));
    const spec = {
      features: { name: 'pose' },
      labels: ['Walking', 'sit', 'stand'],
      scaler: {
        mean: new Float32Array(DESCRIPTOR_WIDTH),
        gain: new Float32Array(DESCRIPTOR_WIDTH).fill(1),
      },
    };
    expect(matchPostures(bags, spec)).toEqual([3, -1, -1]);
  });

  it('saves and loads the posture model, which cannot be a base model', async () => {
    await (await ActionModel.createPostureModel()).save(getPath('postures'));
    const model = await ActionModel.load(getPath('postures'), { cache: getPath('cache') });
    const video = getFixturePath('round.mp4');
    const labels = (await listTimeline(model, video)).map(([label]) => label);
    expect(new Set(labels)).toEqual(new Set(['standing', 'squatting']));
    const examples = [{ video, labels: ['a'], end: 1 }];
    await expect(ActionModel.train(examples, { from: getPath('postures') })).rejects.toThrow(
      /no weights/,
    );
  });
});
