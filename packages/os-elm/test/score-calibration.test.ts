import { Random } from '@fewlabel/core';
import { fromRows } from '@fewlabel/linalg-core';
import { expect, it } from 'vitest';
import { calibrateScores, classifyScores, SparseRidge } from '../src';

const CLASS_COUNT = 20;
const WORD_COUNT = 400;
const LABELS = Array.from({ length: CLASS_COUNT }, (_, k) => `class ${k}`);

function computeMean(values) {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

function createIndicators(truth) {
  return LABELS.map((_, k) => (k === truth ? 1 : 0));
}

/** Synthetic bags of 10 words, each one of the class's 5 keywords with probability 0.25. Low class indices are more frequent. */
function createDocuments(count, random) {
  return Array.from({ length: count }, () => {
    const truth = random.integer(1 + random.integer(CLASS_COUNT));
    const words = Array.from({ length: 10 }, () =>
      random.integer(4) === 0 ? 5 * truth + random.integer(5) : random.integer(WORD_COUNT),
    );
    const indices = Int32Array.from(new Set(words)).sort();
    const values = Float32Array.from(indices, () => indices.length ** -0.5);
    return { truth, features: { indices, values } };
  });
}

/** Mean confidence minus accuracy on unseen rows, after 100 rows that `chooseIndex` selects from a pool. */
async function measureCalibrationError(seed, chooseIndex) {
  const random = new Random(seed);
  const [pool, unseen] = [createDocuments(400, random), createDocuments(1000, random)];
  const solver = new SparseRidge(WORD_COUNT, CLASS_COUNT);
  const model = { labels: LABELS, counts: LABELS.map(() => 0), multiLabel: false };
  const targets = [];
  const classifyDocuments = async (documents) => {
    await solver.solve();
    const residuals = await solver.computeHeldOutResiduals([...targets.keys()]);
    const scores = targets.map((row, i) =>
      row.map((target, k) => target - residuals.data[i * CLASS_COUNT + k]),
    );
    const calibration = calibrateScores(fromRows(scores), fromRows(targets), model);
    const features = documents.map((document) => document.features);
    return classifyScores(solver.predict(features), model, calibration);
  };
  while (targets.length < 100) {
    const index = targets.length < 10 ? 0 : chooseIndex(await classifyDocuments(pool));
    const [{ truth, features }] = pool.splice(index, 1);
    const indicators = createIndicators(truth);
    solver.addRow(targets.length, { features, targets: Float64Array.from(indicators), ridge: 0.5 });
    targets.push(indicators);
    model.counts[truth]++;
  }
  return computeMean(
    (await classifyDocuments(unseen)).map(
      ({ labels, ranking }, i) =>
        ranking[0].probability - Number(labels[0] === LABELS[unseen[i].truth]),
    ),
  );
}

function findMinMarginIndex(predictions) {
  const margins = predictions.map(({ margin }) => margin);
  return margins.indexOf(Math.min(...margins));
}

it.each([
  ['by margin', findMinMarginIndex],
  ['at random', () => 0],
])('keeps mean confidence within 0.06 of accuracy with 100 rows chosen %s', async (_, choose) => {
  const errors = [];
  for (let seed = 0; seed < 5; seed++) errors.push(await measureCalibrationError(seed, choose));
  expect(Math.abs(computeMean(errors))).toBeLessThan(0.06);
});

it("does not count a held-out row's own label in the class weights", () => {
  const model = { labels: ['a', 'b'], counts: [2, 2], multiLabel: false };
  const calibration = calibrateScores(fromRows([[1, 0]]), fromRows([[1, 0]]), model);
  const scores = fromRows([[0.49, 0.51]]);
  const [heldOut] = classifyScores(scores, model, calibration, [0]);
  expect(heldOut).toEqual(classifyScores(scores, { ...model, counts: [1, 2] }, calibration)[0]);
  expect([heldOut.labels, classifyScores(scores, model, calibration)[0].labels]).toEqual([
    ['a'],
    ['b'],
  ]);
});

it('fits the offset without the small-sample prior from 400 rows', () => {
  // The log-odds are 0 and 30% of the predictions are correct, so only the offset can fit the accuracy.
  const model = { labels: ['a', 'b'], counts: [200, 200], multiLabel: false };
  const computeConfidence = (length) => {
    const scores = fromRows(Array.from({ length }, () => [0.5, 0.5]));
    const targets = fromRows(Array.from({ length }, (_, i) => (i % 10 < 3 ? [1, 0] : [0, 1])));
    const [{ ranking }] = classifyScores(scores, model, calibrateScores(scores, targets, model));
    return ranking[0].probability;
  };
  expect(computeConfidence(400)).toBeCloseTo(0.3, 2);
  expect(computeConfidence(100)).toBeGreaterThan(0.4);
});
