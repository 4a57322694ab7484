// The expected values are from SciPy 1.18, unless a test names another source.
import { describe, expect, it } from 'vitest';
import {
  adjustPValues,
  computeBinomialTail,
  computeHypergeometricTail,
  computeWilsonInterval,
  findPrecisionThreshold,
  ScoreEstimator,
  Scorer,
} from '../src';
import cases from './fixtures/sklearn.json';

function estimateConfusion(matrix: number[][]) {
  const estimator = new ScoreEstimator();
  matrix.forEach((counts, truth) =>
    counts.forEach((count, predicted) => {
      for (let i = 0; i < count; i++) estimator.add([`c${truth}`], [`c${predicted}`]);
    }),
  );
  return estimator.estimate();
}

it.each([
  [81, 263, 0.2552885198782742, 0.36620957698280004],
  [0, 20, 0, 0.16112515805281935],
  [1, 29, 0.006113214292762667, 0.17175521879320282],
  [73, 73, 0.9500079920442688, 1],
])('gives the Wilson interval of %i in %i', (successes, trials, lower, upper) => {
  expect(computeWilsonInterval(successes, trials)).toEqual({
    lower: expect.closeTo(lower, 12),
    upper: expect.closeTo(upper, 12),
  });
});

it.each([
  [9, 10, 0.5, 0.0107421875],
  [48, 203, 0.126, 1.1169377561410782e-5],
  [1100, 10_000, 0.1, 0.0005299417355567868],
])('gives the binomial tail of %i in %i', (successes, trials, probability, expected) => {
  expect(computeBinomialTail(successes, trials, probability) / expected).toBeCloseTo(1, 8);
});

it.each([
  [4, 8, 4, 4, 0.014285714285714284],
  [48, 1200, 203, 151, 9.785155106172757e-7],
  [700, 50_000, 2500, 12_500, 0.00023957170730608572],
])(
  'gives the hypergeometric tail of %i from %i',
  (observed, population, marked, sampleSize, expected) => {
    expect(
      computeHypergeometricTail(observed, population, marked, sampleSize) / expected,
    ).toBeCloseTo(1, 8);
  },
);

it("adjusts p-values by Holm's definition", () => {
  expect(adjustPValues([0.01, 0.04, 0.03, 0.005, 0.9])).toEqual(
    [0.04, 0.09, 0.09, 0.025, 0.9].map((value) => expect.closeTo(value, 12)),
  );
});

describe('findPrecisionThreshold', () => {
  const createOutcomes = (correctCount: number, errorCount: number) => ({
    confidences: Array.from({ length: correctCount + errorCount }, (_, i) => 1000 - i),
    correct: Array.from({ length: correctCount + errorCount }, (_, i) => Number(i < correctCount)),
  });

  it('needs 73 correct predictions for a precision of 0.95', () => {
    expect(findPrecisionThreshold(createOutcomes(72, 10), 0.95)).toBeUndefined();
    expect(findPrecisionThreshold(createOutcomes(73, 10), 0.95)).toBe(1000 - 72);
  });

  it('does not separate equal confidences', () => {
    const { confidences, correct } = createOutcomes(100, 20);
    expect(
      findPrecisionThreshold({ confidences: confidences.fill(1), correct }, 0.95),
    ).toBeUndefined();
  });
});

describe('ScoreEstimator', () => {
  it("agrees with SciPy's percentile bootstrap and Wilson interval", () => {
    const { intervals, labels } = estimateConfusion([
      [300, 30, 10],
      [25, 80, 5],
      [15, 10, 25],
    ]);
    expect(Math.abs(intervals.macroF1.lower - 0.6546)).toBeLessThan(0.01);
    expect(Math.abs(intervals.macroF1.upper - 0.7621)).toBeLessThan(0.01);
    // The Jaccard index of c2 is 25 / 65.
    expect(labels[2].intervals.f1.lower).toBeCloseTo((2 * 0.27595007375) / 1.27595007375, 9);
    expect(labels[2].intervals.precision).toEqual(computeWilsonInterval(25, 40));
    expect(labels[2].intervals.recall).toEqual(computeWilsonInterval(25, 50));
  });

  it('gives a perfect score on few rows a wide interval', () => {
    expect(
      estimateConfusion([
        [5, 0],
        [0, 5],
      ]).intervals.macroF1.lower,
    ).toBeLessThan(0.75);
  });

  it.each(cases)(
    'has the baseline scores of a constant prediction (case %#)',
    ({ truth, predicted }) => {
      const [estimator, scorer] = [new ScoreEstimator(), new Scorer()];
      truth.forEach((labels, i) => estimator.add(labels, predicted[i]));
      const { baseline } = estimator.estimate();
      for (const labels of truth) scorer.add(labels, baseline.labels);
      for (const key of ['accuracy', 'microF1', 'macroF1'] as const)
        expect(baseline[key]).toBeCloseTo(scorer.scores()[key], 12);
    },
  );
});
