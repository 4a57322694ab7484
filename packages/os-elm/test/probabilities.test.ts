import { Random } from '@fewlabel/core';
import { expect, it } from 'vitest';
import { ElmClassifier } from '../src';
import { createBlobs } from './data';

const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const getProbability = ({ ranking }, label) =>
  ranking.find((entry) => entry.label === label).probability;

it("class probabilities come close to Bayes' rule, and the prediction is the most probable", async () => {
  const model = await ElmClassifier.train(createBlobs(1500), { nodes: 60 });
  const { inputs } = createBlobs(600, 1);
  const errors = (await model.predict(inputs)).map((prediction, i) => {
    const probabilities = prediction.ranking.map(({ probability }) => probability);
    expect(mean(probabilities)).toBeCloseTo(1 / 3, 12);
    expect(getProbability(prediction, prediction.labels[0])).toBe(Math.max(...probabilities));
    const likelihoods = inputs[i].slice(0, 3).map((x) => Math.exp(2 * x));
    return Math.abs(getProbability(prediction, 'a') - likelihoods[0] / (3 * mean(likelihoods)));
  });
  expect(mean(errors)).toBeLessThan(0.035);
});

function createLogisticRows(rows, seed) {
  const random = new Random(seed);
  const inputs = Array.from({ length: rows }, () => [random.normal(), random.normal()]);
  const chances = inputs.map(([x, y]) => ({
    common: 1 / (1 + Math.exp(-2 * x)),
    rare: 1 / (1 + Math.exp(3.5 - 1.5 * y)),
  }));
  return {
    inputs,
    chances,
    labels: chances.map((chance) =>
      ['common', 'rare'].filter((label) => random.uniform() < chance[label]),
    ),
  };
}

it('label probabilities come close to the true ones, and decide at a half', async () => {
  const model = await ElmClassifier.train(createLogisticRows(2000, 0), { nodes: 40 });
  const { inputs, chances } = createLogisticRows(500, 1);
  const predictions = await model.predict(inputs);
  for (const label of ['common', 'rare']) {
    expect(
      mean(
        predictions.map((prediction, i) =>
          Math.abs(getProbability(prediction, label) - chances[i][label]),
        ),
      ),
    ).toBeLessThan(0.035);
    for (const prediction of predictions)
      expect(prediction.labels.includes(label)).toBe(getProbability(prediction, label) >= 0.5);
  }
});

it('balancing finds more of a rare label', async () => {
  const test = createLogisticRows(3000, 1);
  const f1 = async (balance) => {
    const model = await ElmClassifier.train(createLogisticRows(2000, 0), { nodes: 40, balance });
    const found = (await model.predict(test.inputs)).map(({ labels }) => +labels.includes('rare'));
    const truth = test.labels.map((labels) => +labels.includes('rare'));
    return (2 * mean(found.map((hit, i) => hit * truth[i]))) / (mean(found) + mean(truth));
  };
  expect(await f1(true)).toBeGreaterThan((await f1(false)) + 0.05);
});

it('the ridge grows with the noise', async () => {
  const { inputs } = createBlobs(300);
  const random = new Random(0);
  const trainRidge = async (getLabel) =>
    (await ElmClassifier.train({ inputs, labels: inputs.map(getLabel) })).ridge;
  expect(await trainRidge(() => String(random.integer(2)))).toBeGreaterThan(
    10 * (await trainRidge(([x, y]) => String(x * y > 0))),
  );
});
