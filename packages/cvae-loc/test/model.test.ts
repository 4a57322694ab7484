import {
  createSuiteDirectory,
  describeModelContract,
  expectClose,
  slowTest,
} from '@fewlabel/test-kit';
import { encodeNpy } from '@fewlabel/test-kit/video';
import { describe, expect, it } from 'vitest';
import { ActionModel } from '../src/index.js';
import { createSyntheticFeatures } from './helpers.js';

const getPath = createSuiteDirectory();
const NAMES = ['check', 'record', '__proto__'];
let fileCount = 0;
function createExample(actions, length = 48) {
  const video = getPath(`${fileCount}.npy`, createSyntheticFeatures(length, actions, fileCount++));
  return { video, labels: actions.map(([action]) => NAMES[action]) };
}
const examples = Array.from({ length: 16 }, (_, i) =>
  createExample(
    [
      [0, i, i + 7],
      [1, 40 - i, 47 - i],
    ].filter((_, action) => (i >> action) % 2),
  ),
);
const unseen = createExample([
  [1, 5, 13],
  [0, 30, 38],
]).video;
const fastOptions = { snippetSeconds: 1, epochs: 40 };
const predictTimeline = async (model, video) =>
  (await model.predict([video]))[0].timeline.map(({ label, segment }) => [label, ...segment]);

for (const recipe of ['default', 'paper']) {
  describeModelContract(`ActionModel with the ${recipe} recipe`, {
    train: (data, options) => ActionModel.train(data, { recipe, epochs: 2, ...options }),
    load: (directory) => ActionModel.load(directory),
    data: examples,
    inputs: [unseen, examples[3].video],
  });
}

describe('training', () => {
  it.each([false, true])('finds when actions happen from tags alone (CVAE: %s)', async (cvae) => {
    const model = await ActionModel.train(examples, { ...fastOptions, cvae });
    expectClose(
      await predictTimeline(model, unseen),
      [
        ['record', 5, 13],
        ['check', 30, 38],
      ],
      2,
    );
  });

  it("learns which actions a video contains with the paper's recipe, in two streams", async () => {
    const model = await ActionModel.train(examples, {
      ...fastOptions,
      recipe: 'paper',
      streams: 2,
      epochs: 300,
    });
    for (const action of [0, 1]) {
      const [{ proposals }] = await model.predict([createExample([[action, 20, 28]]).video]);
      expect(proposals[0].label).toBe(NAMES[action]);
    }
  });

  it('rejects videos that all have every label, and learns from their approximate times', async () => {
    const rounds = [0, 3, 6, 9].map((shift) => ({
      shift,
      ...createExample([
        [0, shift, shift + 8],
        [1, shift + 25, shift + 33],
      ]),
    }));
    await expect(ActionModel.train(rounds, fastOptions)).rejects.toThrow(
      /"check" and "record" always occur together.*start and end/,
    );
    const timed = rounds.flatMap(({ video, shift }) => [
      { video, labels: ['check'], start: shift + 1, end: shift + 10 },
      { video, labels: [' Record'], start: shift + 23, end: shift + 32 },
    ]);
    const model = await ActionModel.train(timed, fastOptions);
    expect(model.training.warnings).toEqual([]);
    expectClose(
      await predictTimeline(model, unseen),
      [
        ['Record', 5, 13],
        ['check', 30, 38],
      ],
      3,
    );
  });

  it('reports inseparable labels, merges variants of a label, and skips an invalid file', async () => {
    const duplicated = examples.map((item, i) => ({
      ...item,
      labels: item.labels.flatMap((label) =>
        label === 'check' ? [i > 8 ? 'CHECK' : label, 'bend\u00a0low'] : label,
      ),
    }));
    const { labels, training } = await ActionModel.train(
      [...duplicated, { video: getPath('bad.npy', 'no'), labels: [] }],
      { epochs: 1 },
    );
    expect(labels).toEqual(['bend low', 'check', 'record']);
    expect(training).toMatchObject({
      videos: 16,
      inseparable: [['bend low', 'check']],
      skipped: [{ problem: 'not a NumPy .npy file' }],
    });
  });

  slowTest('fine-tunes a base model, retaining a known label and adding a new one', async () => {
    await (await ActionModel.train(examples, fastOptions)).save(getPath('model'));
    const extra = [0, 1, 2, 3, 4, 5].map((i) => createExample([[[1, 2][i % 2], 5 * i, 5 * i + 7]]));
    const afterOneEpoch = await ActionModel.train(extra, { from: getPath('model'), epochs: 1 });
    expectClose(
      (await predictTimeline(afterOneEpoch, unseen)).filter(([label]) => label === 'record'),
      [['record', 5, 13]],
      2,
    );
    const model = await ActionModel.train([...extra, examples[0]], {
      from: getPath('model'),
      epochs: 60,
    });
    expectClose(
      await predictTimeline(model, createExample([[2, 20, 28]]).video),
      [['__proto__', 20, 28]],
      3,
    );
    await expect(
      ActionModel.train(extra, { from: getPath('model'), recipe: 'paper' }),
    ).rejects.toThrow(/has the default recipe/);
  });
});

describe('detection', () => {
  it('finds short actions in hours of footage, across window boundaries', async () => {
    const model = await ActionModel.train(examples, fastOptions);
    const starts = [0, 1004, 2012, 9000, 19_992];
    const timeline = await predictTimeline(
      model,
      createExample(
        starts.map((start) => [0, start, start + 8]),
        20_000,
      ).video,
    );
    expectClose(
      timeline,
      starts.map((start) => ['check', start, start + 8]),
      2,
    );
  });

  it('continues after files that it cannot use', async () => {
    const model = await ActionModel.train(examples, { epochs: 1 });
    const files = [
      getPath('absent.npy'),
      getPath('narrow.npy', encodeNpy(new Float32Array(8), 4)),
      getPath('nan.npy', encodeNpy(new Float32Array(32).fill(NaN), 16)),
      getPath('a.mp4', 'x'),
      unseen,
    ];
    const problems = (await model.predict(files)).map(({ problem }) => problem);
    expect(problems).toEqual([
      expect.stringMatching(/^no such file|^the file does not exist/),
      'the file has 4 features per snippet, but the model requires 16',
      expect.stringContaining('NaN'),
      expect.stringContaining('expected a .npy file'),
      undefined,
    ]);
  });
});

describe.each([
  { recipe: 'default', cvae: true },
  { recipe: 'paper', streams: 2 },
] as const)('interrupted training by the $recipe recipe', (recipe) => {
  // Over 32 examples, so that the interruption falls inside an epoch.
  const manyExamples = Array.from({ length: 34 }, (_, i) => createExample([[i % 2, 2, 6]], 10));
  const options = { ...recipe, epochs: 2 };
  const trainAndPredict = async (data, extra) =>
    (await ActionModel.train(data, { ...options, ...extra })).predict([unseen]);
  async function interruptTraining(checkpoints) {
    const controller = new AbortController();
    const onProgress = ({ stage, done }) =>
      stage.includes(' 2 of ') && done === 3 && controller.abort();
    await expect(
      trainAndPredict(manyExamples, { checkpoints, onProgress, signal: controller.signal }),
    ).rejects.toThrow(/abort/);
  }

  it('resumes from its step, with the result of an uninterrupted run', async () => {
    const [checkpoints, progressEvents] = [getPath(`${recipe.recipe}-resumed`), []];
    await interruptTraining(checkpoints);
    const resumed = await trainAndPredict(manyExamples, {
      checkpoints,
      onProgress: (progress) => progressEvents.push(progress),
    });
    expect(resumed).toEqual(await trainAndPredict(manyExamples, {}));
    expect(progressEvents.find(({ stage }) => stage.includes(' 2 of '))).toMatchObject({
      done: 3,
      resumed: true,
    });
  });

  it('restarts when an example has changed', async () => {
    const checkpoints = getPath(`${recipe.recipe}-changed`);
    await interruptTraining(checkpoints);
    const relabelled = manyExamples.with(0, { ...manyExamples[0], labels: manyExamples[1].labels });
    expect(await trainAndPredict(relabelled, { checkpoints })).toEqual(
      await trainAndPredict(relabelled, {}),
    );
  });
});
