import { Random } from '@fewlabel/core';
import { createEngine, tf } from '@fewlabel/nn-runtime';
import { expectClose } from '@fewlabel/test-kit';
import { expect, it } from 'vitest';
import {
  cleanedRows,
  denoiseFeatures,
  denoiseProbabilities,
  flaggedRows,
  withPrediction,
  withVerdict,
} from '../src/index.js';
import {
  createTargetFeed,
  declareTargetInputs,
  computeTargetLoss,
} from '../src/classifier/loss.js';

const classes = ['a', 'b', 'NA'];
const formatVerdicts = (verdicts) => verdicts.map(({ verdict, label }) => `${verdict} ${label}`);

/** Synthetic points around three centres, with their exact class probabilities. `flip` gives each label. */
function createBlobs(count, flip) {
  const random = new Random(3);
  const truth = Array.from({ length: count }, (_, row) => row % 3);
  const features = truth.map((k) => [0, 1, 2, 3].map((axis) => random.normal(axis === k ? 3 : 0)));
  const probabilities = features
    .map((x) => x.slice(0, 3).map((value) => Math.exp(3 * value)))
    .map((odds) => odds.map((value) => value / (odds[0] + odds[1] + odds[2])));
  return {
    truth: truth.map((k) => classes[k]),
    labels: truth.map((k) => classes[flip(k, random)]),
    features,
    probabilities,
  };
}

const computeAccuracy = (verdicts, truth) =>
  verdicts.filter(({ label, verdict }, row) => verdict !== 'dropped' && label === truth[row])
    .length / truth.length;

it("follows the paper's thresholds", () => {
  const probabilities = [
    [0.03, 0.9, 0.07],
    [0.01, 0.71, 0.28],
    [0.01, 0.69, 0.3],
  ];
  const verdicts = denoiseProbabilities(['a', 'a', 'a'], probabilities, { classes, rule: 'paper' });
  expect(formatVerdicts(verdicts)).toEqual(['kept a', 'relabelled b', 'dropped a']);
  expect(verdicts[2]).toEqual({
    verdict: 'dropped',
    given: 'a',
    label: 'a',
    suggested: 'b',
    score: 0.01,
  });
});

it("follows SENT's threshold for each class, and never changes a trusted row", () => {
  const probabilities = [
    [0.8, 0.1, 0.1],
    [0.21, 0.75, 0.04],
    [0.19, 0.75, 0.06],
    [0.19, 0.5, 0.31],
    [0.8, 0.15, 0.05],
    [0, 1, 0],
  ];
  const verdicts = denoiseProbabilities([...'aaaaba'], probabilities, {
    classes,
    rule: 'sent',
    trusted: [false, false, false, false, false, true],
  });
  expect(formatVerdicts(verdicts)).toEqual([
    'kept a',
    'kept a',
    'relabelled b',
    'relabelled NA',
    'kept b',
    'kept a',
  ]);
});

it('estimates one-way noise, and scores as Bayes does with the true rates', () => {
  const { labels, probabilities } = createBlobs(3000, (k, random) =>
    k === 0 && random.uniform() < 0.4 ? 1 : k,
  );
  const verdicts = denoiseProbabilities(labels, probabilities, { classes });
  const exact = probabilities.map(([a, b], row) => (labels[row] === 'b' ? b / (b + 0.4 * a) : 1));
  expect(
    verdicts.reduce((sum, { score }, row) => sum + Math.abs(score - exact[row]), 0) / 3000,
  ).toBeLessThan(0.01);
});

it('corrects noisy labels from features, and keeps clean ones', async () => {
  const noisy = createBlobs(600, (k, random) =>
    random.uniform() < 0.3 ? (k + 1 + random.integer(2)) % 3 : k,
  );
  expect(
    computeAccuracy(await denoiseFeatures(noisy.labels, noisy.features), noisy.truth),
  ).toBeGreaterThan(0.93);
  const clean = createBlobs(600, (k) => k);
  expect(
    computeAccuracy(await denoiseFeatures(clean.labels, clean.features), clean.truth),
  ).toBeGreaterThan(0.985);
});

it.each([20, 100, 400])('keeps %i labels that the features say nothing about', async (count) => {
  const random = new Random(count);
  const labels = Array.from({ length: count }, () => `class ${random.integer(10)}`);
  const features = labels.map(() => Array.from({ length: 50 }, () => random.normal()));
  expect(computeAccuracy(await denoiseFeatures(labels, features), labels)).toBeGreaterThan(0.95);
});

it("keeps a user's own score, and the first label through later results", () => {
  const example = {
    text: 'a b',
    h: { name: 'a', pos: [0, 1] },
    t: { name: 'b', pos: [2, 3] },
    relation: 'a',
    extra: { score: 7 },
  };
  const verdict = { verdict: 'relabelled', given: 'a', label: 'b', suggested: 'b', score: 0.1 };
  const { text, h, t, relation, extra, ...result } = withVerdict(example, verdict);
  const reread = { text, h, t, relation, extra: { ...extra, ...result } };
  expect(withPrediction(reread, { relation: 'NA', confidence: 0.9 })).toEqual({
    text,
    h,
    t,
    relation: 'NA',
    confidence: 0.9,
    given: 'a',
    proposed: 'NA',
    extra: { source_score: 7 },
  });
});

it('names the row of bad input', async () => {
  expect(() =>
    denoiseProbabilities(
      ['a', 'c'],
      [
        [1, 0, 0],
        [1, 0, 0],
      ],
      { classes },
    ),
  ).toThrow('row 2: the label "c"');
  expect(() => denoiseProbabilities(['a'], [[2, 0, 0]], { classes })).toThrow(
    'row 1: expected 3 probabilities',
  );
  await expect(denoiseFeatures(['a', 'b'], [[1], [NaN]])).rejects.toThrow('row 2');
  await expect(denoiseFeatures(['a', 'b'], [[1]])).rejects.toMatchObject({
    code: 'SHAPE_MISMATCH',
  });
});

it('costs −log p for a label, and −log(1 − p) for each complementary one', async () => {
  const targets = createTargetFeed(
    [{ label: 0, negatives: 0 }, undefined, { label: 1, negatives: 10 }],
    3,
    new Random(),
  );
  const [first, labelCount, last] = targets.negatives.data.subarray(6);
  expect([labelCount, first + last]).toEqual([0, 10]);
  const build = (scope) => ({
    loss: computeTargetLoss(scope, tf.log(tf.tensor([[0.5, 0.3, 0.2]]))),
  });
  const { loss } = await (
    await createEngine().compile({ inputs: declareTargetInputs([3, 3]), build })
  ).run(targets);
  expectClose(loss.data[0], -Math.log(0.5) - first * Math.log(0.5) - last * Math.log(0.8), 1e-4);
});

it('ranks the flagged rows, and lets a reviewer override each verdict', () => {
  const rows = [
    { verdict: 'kept', given: 'a', relation: 'a', score: 0.9 },
    { verdict: 'relabelled', given: 'a', relation: 'b', score: 0.2 },
    { verdict: 'dropped', given: 'b', relation: 'b', score: 0.1 },
  ];
  expect(flaggedRows(rows)).toEqual([2, 1]);
  expect(cleanedRows(rows, new Map())).toEqual(rows.slice(0, 2));
  expect(cleanedRows(rows, new Map([null, 'a', 'c'].entries()))).toMatchObject([
    { verdict: 'kept', relation: 'a' },
    { verdict: 'relabelled', relation: 'c' },
  ]);
});
