import { existsSync } from 'node:fs';
import { join } from 'node:path';
import {
  describeModelContract,
  expectClose,
  createTempDirectory,
  slowTest,
} from '@fewlabel/test-kit';
import { InferenceSession, Tensor } from 'onnxruntime-node';
import { expect, it } from 'vitest';
import {
  denoise,
  denoiseFeatures,
  encodeTokens,
  RelationModel,
  removeCheckpoints,
} from '../src/index.js';
import { getFixturePath, createSyntheticExamples, TINY, addLabelNoise } from './examples.js';

const [gold, clean, test] = [
  createSyntheticExamples(60, 1),
  createSyntheticExamples(400, 2),
  createSyntheticExamples(100, 3),
];
const distant = addLabelNoise(clean);
const WARM_UP = ['warming up, half 1 of 2', 'warming up, half 2 of 2'];
const listStages = ({ training }) => training.stages.map(({ stage }) => stage);

describeModelContract('RelationModel', {
  train: (data, options) =>
    RelationModel.train(data, {
      ...TINY,
      epochs: 1,
      denoiseEpochs: 1,
      rounds: 1,
      precision: 'float32',
      ...options,
    }),
  load: (directory) => RelationModel.load(directory, { precision: 'float32', threads: 1 }),
  data: { gold, distant: clean.slice(0, 20) },
  inputs: test.slice(0, 5),
});

it.each([
  ['LoRA', {}],
  ['full tuning', { tuning: 'full', learningRate: 0.003 }],
  ['the top layer', { tuning: 'full', layers: 1, learningRate: 0.005 }],
  ['XLM-R', { encoder: getFixturePath('tiny-xlm-r') }],
])('learns from gold alone with %s, and saves what it learned', async (_, options) => {
  const [model, directory] = [
    await RelationModel.train({ gold: clean }, { ...TINY, epochs: 6, ...options }),
    createTempDirectory(),
  ];
  expect(listStages(model)).toEqual(['training']);
  expect(model.training.heldOut.accuracy).toBeGreaterThan(0.9);
  await model.save(directory);
  expect((await (await RelationModel.load(directory)).evaluate(test)).microF1).toBeGreaterThan(0.9);
});

it('denoises, trains and transfers', async () => {
  const model = await RelationModel.train({ gold, distant }, { ...TINY, epochs: 5 });
  expect(listStages(model)).toEqual([...WARM_UP, 'training', 'transferring']);
  expect(model.training.denoising.relabelled).toBeGreaterThan(60);
  expect((await model.evaluate(test)).microF1).toBeGreaterThan(0.9);
});

it('trains on distant labels alone', async () => {
  const model = await RelationModel.train({ distant }, { ...TINY, extraction: false });
  expect(listStages(model)).toEqual([...WARM_UP, 'training']);
  expect((await model.evaluate(test)).microF1).toBeGreaterThan(0.85);
});

it('gives a verdict for each distant row, in order', async () => {
  const verdicts = await denoise({ gold, distant }, TINY);
  expect(verdicts.map(({ given }) => given)).toEqual(distant.map(({ relation }) => relation));
  expect(verdicts.filter(({ label }, row) => label === clean[row].relation).length).toBeGreaterThan(
    0.92 * clean.length,
  );
});

slowTest('denoises by the encoder itself, or by its pretrained features', async () => {
  const measureAgreement = async (options) =>
    (await denoise({ gold, distant }, { ...TINY, ...options })).filter(
      ({ label }, row) => label === clean[row].relation,
    ).length / clean.length;
  expect(await measureAgreement({ cachedFeatures: false, rounds: 1 })).toBeGreaterThan(0.85);
  expect(await measureAgreement({ denoiseEpochs: 0 })).toBeGreaterThan(0.6);
});

it('gives vectors that are enough to denoise by', async () => {
  const features = await (
    await RelationModel.train({ gold }, { ...TINY, extraction: false })
  ).embed(distant);
  const verdicts = await denoiseFeatures(
    distant.map(({ relation }) => relation),
    features,
  );
  expect(verdicts.filter(({ label }, row) => label === clean[row].relation).length).toBeGreaterThan(
    0.9 * clean.length,
  );
});

it.each([
  ['paper', ['denoising, round 1 of 2', 'denoising, round 2 of 2', 'training', 'transferring']],
  ['sent', [...WARM_UP, 'training']],
  ['plain', ['training']],
])('runs the %s recipe', async (recipe, stages) => {
  const model = await RelationModel.train(
    { gold, distant },
    {
      ...TINY,
      learningRate: 0.003,
      recipe,
      ...(recipe !== 'plain' && { rounds: 2, denoiseEpochs: 2 }),
      epochs: 6,
      extraction: recipe === 'paper',
    },
  );
  expect(listStages(model)).toEqual(stages);
  expect((await model.evaluate(test)).accuracy).toBeGreaterThan(0.7);
  if (recipe === 'paper') expect((await model.evaluateExtraction(test)).f1).toBeGreaterThan(0.5);
});

it('skips denoising for reviewed rows, and still transfers', async () => {
  const options = { ...TINY, reviewed: true, epochs: 1, extraction: false };
  const model = await RelationModel.train({ gold, distant }, options);
  expect(listStages(model)).toEqual(['training', 'transferring']);
  await expect(RelationModel.train({ distant }, { ...options, rounds: 2 })).rejects.toThrow(
    'does not denoise',
  );
});

slowTest('resumes in a later stage, to the result of an uninterrupted run', async () => {
  const [checkpoints, controller, options] = [
    join(createTempDirectory(), 'checkpoints'),
    new AbortController(),
    { ...TINY, epochs: 2, denoiseEpochs: 1, rounds: 1 },
  ];
  const onProgress = ({ stage, done }) => stage === 'training' && done === 30 && controller.abort();
  await expect(
    RelationModel.train(
      { gold, distant },
      { ...options, checkpoints, signal: controller.signal, onProgress },
    ),
  ).rejects.toThrow('aborted');
  const steps = [];
  const resumed = await RelationModel.train(
    { gold, distant },
    { ...options, checkpoints, onProgress: (progress) => steps.push(progress) },
  );
  expect(
    steps
      .filter(({ resumed }) => !resumed)
      .find(({ stage }) => WARM_UP.includes(stage) || stage === 'training'),
  ).toMatchObject({
    stage: 'training',
    done: 30,
  });
  expect(await resumed.predict(test)).toEqual(
    await (await RelationModel.train({ gold, distant }, options)).predict(test),
  );
  await removeCheckpoints(checkpoints);
  expect(existsSync(checkpoints)).toBe(false);
});

it('handles a class of one example, and too few rows to hold out', async () => {
  const single = { ...gold[0], text: `${gold[0].text} Near the lake!`, relation: 'rare' };
  const small = await RelationModel.train({ gold: [...gold.slice(0, 5), single] }, TINY);
  expect(small.training.heldOut).toBeUndefined();
  expect(small.training.warnings.join()).toMatch(/rare.*there is no score/);
  expect((await small.predict([single]))[0].relation).toBe('rare');
  const large = await RelationModel.train(
    { gold: [...clean, single] },
    { ...TINY, epochs: 1, holdOut: 0.5 },
  );
  expect(large.training.heldOut.labels.find(({ label }) => label === 'rare')?.support ?? 0).toBe(0);
});

it('matches labels across sources, and excludes rows that denoising dropped', async () => {
  const respellLabels = (examples) =>
    examples.map((example) => ({
      ...example,
      relation: example.relation === 'NA' ? 'no_relation' : example.relation.toUpperCase(),
    }));
  const dropped = {
    ...clean[0],
    relation: 'junk',
    extra: { verdict: 'Dropped', given: 'NA', proposed: 'junk' },
  };
  const corrected = { ...dropped, relation: 'cause' };
  const model = await RelationModel.train(
    { gold, distant: [...respellLabels(clean), dropped, corrected] },
    { ...TINY, recipe: 'plain', epochs: 1 },
  );
  expect(model.relations).toEqual(['NA', 'cause', 'container']);
  expect(model.training).toMatchObject({
    distantRows: 401,
    warnings: expect.arrayContaining([expect.stringContaining('"dropped": 1')]),
  });
  expect(await model.evaluate(respellLabels(test))).toEqual(await model.evaluate(test));
});

it('rejects data that it cannot learn from', async () => {
  await expect(RelationModel.train({}, TINY)).rejects.toThrow('no gold or distant examples');
  await expect(RelationModel.train(gold, TINY)).rejects.toThrow('{ gold, distant }');
  await expect(RelationModel.train({ gold: [gold[0]] }, TINY)).rejects.toThrow('at least two');
  await expect(denoise({ gold }, TINY)).rejects.toThrow('no distant examples');
});

it('exports an ONNX file that predicts alike', async () => {
  const [model, file] = [
    await RelationModel.train(
      { gold },
      { ...TINY, epochs: 2, precision: 'float32', extraction: false },
    ),
    join(createTempDirectory(), 'model.onnx'),
  ];
  await model.exportOnnx(file);

  const createInput = (list) => new Tensor('int32', list, [1, 9]);
  const spans = [[0], [1, 2, 3], [5, 6, 7]].flatMap((indices) =>
    [...Array(9).keys()].map((at) => indices.includes(at) / indices.length),
  );
  const [{ ids: tokens }] = await encodeTokens(TINY.encoder, ['$ fire $ caused # smoke #']);
  const feed = {
    tokens: createInput(tokens),
    positions: createInput([...tokens.keys()]),
    passages: createInput(tokens.map(() => 1)),
    pooling: new Tensor('float32', spans, [1, 3, 1, 9]),
  };
  const { probabilities } = await (await InferenceSession.create(file)).run(feed);
  const [{ ranking }] = await model.predict([
    { text: 'fire caused smoke', h: { name: 'fire' }, t: { name: 'smoke' } },
  ]);
  expectClose(
    ranking.map(({ label }) => probabilities.data[model.relations.indexOf(label)]),
    ranking.map(({ probability }) => probability),
    1e-5,
  );
  await expect(model.exportOnnx(join(createTempDirectory(), 'train.jsonl'))).rejects.toMatchObject({
    code: 'INVALID_OPTION',
  });
});
