import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Random } from '@fewlabel/core';
import { readExamples, writeExamples, checkExamples } from '@fewlabel/relation-data';
import { createTempDirectory } from '@fewlabel/test-kit';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { selectLabels } from '../src/classifier/label-sets.js';
import { alignLabelSets } from '../src/evaluation/align-labels.js';
import { estimateF1 } from '../src/evaluation/f1-interval.js';
import { queueVerdicts, RelationModel, scoreVerdicts } from '../src/index.js';
import { withPrediction, withQueueEntry } from '../src/index.js';
import { minimize } from '../src/review/lbfgs.js';
import { sampleByPriority } from '../src/review/queue.js';
import { createSyntheticExamples, getFixturePath, TINY } from './examples.js';

const ENGINE = { threads: 1, precision: 'float32' };
const [training, pool, test] = [300, 200, 100].map((count, seed) =>
  checkExamples(createSyntheticExamples(count, seed + 1)),
);
/** The model is trained with two labels exchanged, which only the reviews can reveal. */
const EXCHANGED = { cause: 'container', container: 'cause', NA: 'NA' };
const distant = training.map((row) => ({ ...row, relation: EXCHANGED[row.relation] }));
const directory = mkdtempSync(join(tmpdir(), 'fewlabel-'));
afterAll(() => rmSync(directory, { recursive: true }));
const loadModel = () => RelationModel.load(directory, ENGINE);
const review = (entries) =>
  entries.map(({ index, samplingWeight }) => ({ ...pool[index], samplingWeight }));

beforeAll(async () => {
  const options = { ...TINY, ...ENGINE, recipe: 'plain', holdOut: 0, extraction: false };
  await (await RelationModel.train({ distant }, options)).save(directory);
});

it('learns the reviews of a queue file, and scores them as a test set does', async () => {
  const [model, output] = [await loadModel(), createTempDirectory()];
  const entries = await model.queue(pool, { count: 100 });
  const file = join(output, 'queue.csv');
  const rows = entries.map((entry) => withQueueEntry(pool[entry.index], entry));
  await writeExamples(
    file,
    rows.map((row, i) => (i < 90 ? { ...row, relation: row.given } : row)),
  );
  const before = await model.evaluate(test);
  const { score, ...result } = await model.learn((await readExamples(file)).examples);
  expect(result).toMatchObject({ learned: 90, reviewedRows: 90, unreviewed: 10, warnings: [] });

  await model.save(join(output, 'model'));
  const loaded = await RelationModel.load(join(output, 'model'), ENGINE);
  const after = await loaded.evaluate(test);
  expect(before.microF1).toBeLessThan(0.2);
  expect(after.microF1).toBeGreaterThan(0.8);
  expect(score.before).toBeLessThan(0.2);
  expect(score.interval.lower).toBeLessThan(after.microF1);
  expect(score.interval.upper).toBeGreaterThan(after.microF1 - 0.05);
  expect(loaded.reviewScore).toEqual(score);

  const reviewed = review(entries.slice(0, 90));
  await expect(loaded.evaluate(reviewed)).rejects.toThrow(/no row can be scored/);
  expect(await loaded.queue(reviewed)).toEqual([]);
  await expect(RelationModel.checkDestination(join(output, 'model'))).rejects.toMatchObject({
    code: 'UNSAFE_OUTPUT',
  });
});

it('gives the same model in any order of calls, and the original one after unlearn', async () => {
  const [first, second] = [await loadModel(), await loadModel()];
  const original = await first.predict(test.slice(0, 5));
  const rows = pool.slice(0, 20);
  await first.learn(rows);
  await Promise.all([
    second.learn(rows.slice(10)),
    second.learn([{ ...rows[0], relation: EXCHANGED.cause }]),
    second.learn(rows.slice(0, 10)),
  ]);
  const [expected, actual] = [await first.predict(test), await second.predict(test)];
  actual.forEach(({ confidence }, row) =>
    expect(confidence).toBeCloseTo(expected[row].confidence, 2),
  );
  expect((await first.learn(rows)).learned).toBe(0);
  expect(await first.unlearn(rows)).toMatchObject({ learned: 20, reviewedRows: 0 });
  expect(await first.predict(test.slice(0, 5))).toEqual(original);
});

it('offers unseen rows first, and does not score trained ones', async () => {
  const model = await loadModel();
  const unseen = pool.filter(({ text }) => !training.some((row) => row.text === text)).slice(0, 5);
  const entries = await model.queue([...unseen, ...unseen, ...training], { count: 12 });
  expect(entries.map(({ index }) => index < 10)).toEqual(entries.map((_, rank) => rank < 5));
  const { score, warnings } = await model.learn(training.slice(0, 80));
  expect(score).toBeUndefined();
  expect(warnings).toEqual([expect.stringMatching(/requires 60 reviewed rows.*there are 0/)]);
});

it('rejects or reports rows that are no valid reviews, and then is unchanged', async () => {
  const [model, [row]] = [await loadModel(), pool];
  const [prediction] = await model.predict([row]);
  const invalid = [
    [[withPrediction(row, prediction)], /none of the 1 row is reviewed/],
    [['cause', 'NA'].map((relation) => ({ ...row, relation })), /both as "cause" and as "NA"/],
    [[{ ...row, samplingWeight: -1 }], /positive number/],
    [
      Array.from({ length: 2001 }, (_, i) => ({ ...row, text: `${row.text} ${i}` })),
      /limit of 2,000/,
    ],
  ];
  for (const [rows, message] of invalid) await expect(model.learn(rows)).rejects.toThrow(message);
  await expect(model.learn([row], { signal: AbortSignal.abort() })).rejects.toThrow();
  expect(await model.learn([{ ...row, relation: 'sells' }])).toMatchObject({
    reviewedRows: 0,
    unknownLabels: ['sells'],
  });
  expect(await model.predict([row])).toEqual([prediction]);
});

it('updates a model of version 0.1', async () => {
  const model = await RelationModel.load(getFixturePath('format-1/model'), ENGINE);
  const { reviewedRows, warnings } = await model.learn(pool.slice(0, 70));
  expect(reviewedRows).toBeGreaterThanOrEqual(60);
  expect(warnings).toEqual([
    expect.stringMatching(/reviews do not update/),
    expect.stringMatching(/without a record of its training rows/),
  ]);
});

it('scores 60 gold rows in training, and still learns them', async () => {
  const gold = [...new Map(pool.map((row) => [row.text, row])).values()].slice(0, 60);
  const options = { ...TINY, reviewed: true, extraction: false, epochs: 1 };
  const model = await RelationModel.train(
    { gold, distant: createSyntheticExamples(700, 9) },
    options,
  );
  expect(model.training.heldOut.rows).toBe(60);
  expect(model.reviewScore.rows).toBe(60);
  expect(model.reviewScore.before).toBeCloseTo(model.training.heldOut.microF1, 1);
  const output = createTempDirectory();
  await model.save(output);
  await RelationModel.checkDestination(output);
});

describe('several relations for a pair', () => {
  it('are predicted only if they occur together in training', () => {
    const probabilities = [0.1, 0.4, 0.25, 0.25];
    expect(selectLabels(probabilities)).toEqual([1]);
    expect(
      selectLabels(probabilities, [
        [0, 1],
        [1, 3],
        [2, 3],
      ]),
    ).toEqual([1, 3]);
  });

  it('are scored as sets', () => {
    const rows = [
      { pairKey: 'both', truth: 'a', predicted: ['b', 'a'] },
      { pairKey: 'both', truth: 'b', predicted: ['b', 'a'] },
      { pairKey: 'missed', truth: 'a', predicted: ['b'] },
      { pairKey: 'missed', truth: 'b', predicted: ['b'] },
      { pairKey: 'extra', truth: 'a', predicted: ['a', 'b'] },
    ];
    expect(alignLabelSets(rows, 'NA')).toEqual({
      truth: ['a', 'b', 'a', 'b', 'a', 'NA'],
      predicted: ['a', 'b', 'NA', 'b', 'a', 'b'],
    });
  });
});

describe('the score', () => {
  it("has Wilson's interval: 81 of 263 gives 0.2553 to 0.3662 (Newcombe 1998)", () => {
    const { microF1, interval } = estimateF1(
      Array.from({ length: 263 }, (_, row) => ({
        expected: ['a'],
        predicted: row < 81 ? ['a'] : [],
      })),
    );
    expect(microF1).toBeCloseTo((2 * 81) / (263 + 81), 10);
    expect(interval.lower / (2 - interval.lower)).toBeCloseTo(0.2553, 4);
    expect(interval.upper / (2 - interval.upper)).toBeCloseTo(0.3662, 4);
  });

  it('undoes the bias of the queue, and its interval covers the true F1', () => {
    // 100 hits, 100 false positives and 50 misses give an F1 of 4/7. The queue favors the false positives.
    const kinds = [
      [100, 0.3, ['a'], ['a']],
      [100, 1, [], ['a']],
      [50, 0.15, ['a'], []],
      [750, 0.05, [], []],
    ].flatMap(([count, utility, expected, predicted]) =>
      Array(count).fill({ utility, expected, predicted }),
    );
    const [utilities, random] = [kinds.map(({ utility }) => utility), new Random(0)];
    const scores = Array.from({ length: 200 }, () =>
      estimateF1(
        sampleByPriority(utilities, 60, random).map(({ index, samplingWeight }) => ({
          ...kinds[index],
          weight: samplingWeight,
        })),
      ),
    );
    expect(scores.reduce((sum, { microF1 }) => sum + microF1, 0) / 200).toBeCloseTo(4 / 7, 1);
    const covering = scores.filter(
      ({ interval }) => interval.lower < 4 / 7 && 4 / 7 < interval.upper,
    );
    expect(covering.length).toBeGreaterThan(180);
  });

  it('of verdicts compares the denoised and the original labels with the reviews', () => {
    const rows = pool.map((row) => ({
      ...row,
      given: 'cause',
      proposed: row.relation,
      verdict: row.relation === 'cause' ? 'kept' : 'relabelled',
      score: row.relation === 'cause' ? 0.9 : 0.1,
    }));
    const order = queueVerdicts(rows).map(({ index }) => index);
    expect(order.toSorted((a, b) => a - b)).toEqual([...rows.keys()]);
    const getReviews = (count) =>
      new Map(order.slice(0, count).map((i) => [i, [pool[i].relation]]));
    expect(scoreVerdicts(rows, getReviews(59))).toBeUndefined();
    const lastReviews = new Map(order.slice(-80).map((i) => [i, [pool[i].relation]]));
    expect(scoreVerdicts(rows, lastReviews)).toBeUndefined();
    const count = (label) => pool.filter(({ relation }) => relation === label).length;
    const { microF1, before } = scoreVerdicts(rows, getReviews(200));
    expect(microF1).toBe(1);
    expect(before).toBeCloseTo((2 * count('cause')) / (400 - count('NA')), 6);
  });
});

it('minimizes a quadratic with a known solution', async () => {
  const point = await minimize(
    ([x, y], gradient) => {
      gradient.set([2 * (x - 1) + 20 * (x + y), 20 * (x + y)]);
      return (x - 1) ** 2 + 10 * (x + y) ** 2;
    },
    2,
    async () => {},
  );
  expect(point[0]).toBeCloseTo(1, 3);
  expect(point[1]).toBeCloseTo(-1, 3);
});
