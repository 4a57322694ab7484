import { join } from 'node:path';
import { Random } from '@fewlabel/core';
import { checkExamples } from '@fewlabel/relation-data';
import { createTempDirectory, expectClose } from '@fewlabel/test-kit';
import { loadPretrained } from '@fewlabel/text-encoder';
import { InferenceSession, Tensor } from 'onnxruntime-node';
import { describe, expect, it } from 'vitest';
import { calibrateScore, fitCalibration, fitThreshold } from '../src/extraction/calibration.js';
import { WindowSplitter } from '../src/extraction/windows.js';
import { encodeTokens, RelationModel } from '../src/index.js';
import { createSyntheticExamples, TINY } from './examples.js';

const listTriples = ({ triples }) =>
  triples.map(({ head, relation, tail }) => `${head.name} ${relation} ${tail.name}`);

describe('calibration', () => {
  const random = new Random(1);
  const outcomes = Array.from({ length: 4000 }, () => {
    const logit = random.normal(0, 3);
    const probability = 1 / (1 + Math.exp(1 - logit / 2));
    return { score: 1 / (1 + Math.exp(-logit)), isCorrect: random.uniform() < probability };
  });

  it('recovers the slope and the intercept that generated the outcomes', () => {
    expectClose(fitCalibration(outcomes), { slope: 0.5, intercept: -1 }, 0.06);
    expect(fitCalibration([])).toEqual({ slope: 1, intercept: 0 });
    expect(calibrateScore(1, fitCalibration([{ score: 1, isCorrect: true }]))).toBeLessThan(1);
  });

  it('gives a threshold whose F1 is that of an exhaustive search', () => {
    const [calibration, expectedCount] = [fitCalibration(outcomes), 2000];
    const computeF1 = (threshold) => {
      const found = outcomes.filter(({ score }) => calibrateScore(score, calibration) >= threshold);
      return (
        (2 * found.filter(({ isCorrect }) => isCorrect).length) / (found.length + expectedCount)
      );
    };
    const best = Math.max(...Array.from({ length: 100 }, (_, step) => computeF1(step / 100)));
    expect(computeF1(fitThreshold(outcomes, expectedCount))).toBeGreaterThan(best - 0.005);
  });
});

it('locates both entities of a pair, however long, distant or inside a word they are', async () => {
  const splitter = new WindowSplitter((await loadPretrained(TINY.encoder)).tokenizer, 12);
  const filler = ' and'.repeat(200);
  const examples = checkExamples(
    [
      [`${filler} the fire caused smoke${filler}`, 'fire', 'smoke'],
      [`the fire${filler} smoke today`, 'smoke', 'fire'],
      [`box${filler} bag saw rain`, `box${filler} bag`, 'rain'],
      ['观世音菩萨', '世音', '观世音菩萨'],
      ['a firestorm', 'fire', 'storm'],
    ].map(([text, h, t]) => ({ text, h: { name: h }, t: { name: t } })),
  );
  for (const [row, { window, head, tail }] of splitter.locatePairs(examples).entries()) {
    expect(window.passage.length).toBeLessThanOrEqual(12);
    expect([head, tail].map((span) => window.getPosition(span))).toEqual([
      examples[row].h.pos,
      examples[row].t.pos,
    ]);
  }
});

it('tells apart scripts that the vocabulary lacks, and ends their names exactly', async () => {
  const random = new Random(2);
  const SYLLABLES = { tibetan: ['སྒྲོལ', 'མ', 'རྡོ', 'རྗེ', 'དཀར'], greek: ['αλ', 'βε', 'γα', 'δι'] };
  const gold = Array.from({ length: 160 }, (_, row) => {
    const relation = row % 2 ? 'tibetan' : 'greek';
    const drawSyllable = () => SYLLABLES[relation][random.integer(SYLLABLES[relation].length)];
    const name = Array.from({ length: 1 + random.integer(2) }, drawSyllable).join(
      row % 2 ? '་' : '',
    );
    return { text: `观音即${name}.`, h: { name: '观音' }, t: { name }, relation };
  });
  const directory = createTempDirectory();
  await (await RelationModel.train({ gold }, { ...TINY, epochs: 12, holdOut: 0 })).save(directory);
  const model = await RelationModel.load(directory, { threads: 1 });
  expect(listTriples(await model.extract(['观音即རྡོ་མ་དཀར.', '观音即βελα.'])).sort()).toEqual([
    '观音 greek βελα',
    '观音 tibetan རྡོ་མ་དཀར',
  ]);
});

it('caches frozen layers without changing the network, and resumes to the same weights', async () => {
  const gold = createSyntheticExamples(80, 5);
  const options = { ...TINY, layers: 1, epochs: 3, holdOut: 0.3, precision: 'float32' };
  const model = await RelationModel.train({ gold }, options);
  // The held-out score is computed from cached vectors, and evaluate runs all layers.
  expect((await model.evaluate(gold)).confusion).toEqual(model.training.heldOut.confusion);

  const [checkpoints, controller] = [createTempDirectory(), new AbortController()];
  const onProgress = ({ stage, done }) => stage === 'training' && done === 5 && controller.abort();
  await expect(
    RelationModel.train(
      { gold },
      { ...options, checkpoints, onProgress, signal: controller.signal },
    ),
  ).rejects.toThrow('aborted');
  const resumed = await RelationModel.train({ gold }, { ...options, checkpoints });
  expect(await resumed.predict(gold)).toEqual(await model.predict(gold));
});

it('exports an ONNX file with the inputs that the README documents', async () => {
  const options = { ...TINY, epochs: 2, encoderLayers: 1, precision: 'float32' };
  const model = await RelationModel.train({ gold: createSyntheticExamples(40) }, options);
  expect(model.training).toMatchObject({ encoderLayers: 1, tunedLayers: 1 });
  const file = join(createTempDirectory(), 'model.onnx');
  await model.exportOnnx(file);
  const text = 'fire caused the smoke';
  const [{ ids }] = await encodeTokens(TINY.encoder, [text]);
  const createInput = (list, shape = [list.length]) => new Tensor('int32', list, shape);
  const { probabilities } = await (
    await InferenceSession.create(file)
  ).run({
    tokens: createInput(ids, [1, 6]),
    positions: createInput([...ids.keys()], [1, 6]),
    passages: createInput([1, 1, 1, 1, 1, 1], [1, 6]),
    firstTokens: createInput([1, 4]),
    lastTokens: createInput([1, 4]),
    heads: createInput([0]),
    tails: createInput([1]),
    distances: createInput([11 + 2]),
    between: new Tensor('float32', [0, 0, 0.5, 0.5, 0, 0], [1, 1, 6]),
  });
  const [{ ranking }] = await model.predict([{ text, h: { name: 'fire' }, t: { name: 'smoke' } }]);
  expectClose(
    ranking.map(({ label }) => probabilities.data[model.relations.indexOf(label)]),
    ranking.map(({ probability }) => probability),
    1e-5,
  );
});

it('plans fewer layers and epochs for more data, without a download', async () => {
  const createRows = (count) =>
    createSyntheticExamples(count).map((row, index) => ({
      ...row,
      text: `${row.text} ${index} ${'was near to the coin '.repeat(8)}`,
    }));
  const [few, many] = [createRows(100), createRows(2000)];
  const plan = (gold, options?) => RelationModel.estimateTraining({ gold }, options);
  const [small, large] = [await plan(few), await plan(many)];
  expect(small).toMatchObject({
    encoder: 'FacebookAI/roberta-base',
    encoderLayers: 12,
    tunedLayers: 6,
  });
  expect(large).toMatchObject({ encoderLayers: 8, tunedLayers: 3 });
  expect(large.epochs).toBeLessThan(small.epochs);
  const base = await plan(many, { encoderSize: 'base' });
  expect(base).toMatchObject({ encoderLayers: 12, tunedLayers: 12 });
  expect(base.seconds).toBeGreaterThan(3 * large.seconds);
  for (const options of [{ recipe: 'paper' }, { encoder: 'FacebookAI/roberta-base' }])
    expect(await plan(many, options)).toMatchObject({ encoderLayers: 12, tunedLayers: 12 });
});
