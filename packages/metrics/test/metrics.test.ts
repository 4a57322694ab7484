import { describe, expect, it } from 'vitest';
import { predictThenLearn, Scorer, stratifiedSplit } from '../src';
import cases from './fixtures/sklearn.json';

describe('Scorer', () => {
  it.each(cases)('agrees with scikit-learn (case %#)', (reference) => {
    const scorer = new Scorer();
    reference.truth.forEach((truth, i) => scorer.add(truth, reference.predicted[i]));
    const scores = scorer.scores();
    for (const name of ['accuracy', 'microF1', 'macroF1'])
      expect(scores[name]).toBeCloseTo(reference[name], 12);
    for (const { label, ...expected } of reference.labels) {
      const actual = scores.labels.find((entry) => entry.label === label)!;
      for (const name in expected) expect(actual[name]).toBeCloseTo(expected[name], 12);
    }
  });

  it('counts confusions, whatever the labels are called', () => {
    const scorer = new Scorer();
    for (const predicted of ['constructor', '__proto__', 'constructor'])
      scorer.add(['__proto__'], [predicted]);
    expect(scorer.scores().confusion).toEqual([
      { truth: '__proto__', predicted: 'constructor', rows: 2 },
      { truth: '__proto__', predicted: '__proto__', rows: 1 },
    ]);
  });

  it('counts a true label that is never predicted as an error', () => {
    const scorer = new Scorer();
    scorer.add(['fire'], ['fire']);
    scorer.add(['unseen'], ['fire']);
    expect(scorer.scores()).toMatchObject({ rows: 2, accuracy: 0.5, microF1: 0.5, macroF1: 1 / 3 });
  });

  it('gives zeros, not NaN, for no rows', () => {
    expect(new Scorer().scores()).toMatchObject({ rows: 0, accuracy: 0, microF1: 0, macroF1: 0 });
  });
});

describe('stratifiedSplit', () => {
  const strata = [...'a'.repeat(80), ...'b'.repeat(20), 'c'];

  it('keeps class proportions, loses no row, and trains on a singleton stratum', () => {
    const { training, heldOut } = stratifiedSplit(strata, 0.25, 3);
    expect(heldOut.map((row) => strata[row]).join('')).toBe('a'.repeat(20) + 'b'.repeat(5));
    expect([...training, ...heldOut].sort((a, b) => a - b)).toEqual([...strata.keys()]);
  });

  it('follows the seed', () => {
    expect(stratifiedSplit(strata, 0.25, 1)).toEqual(stratifiedSplit(strata, 0.25, 1));
    expect(stratifiedSplit(strata, 0.25, 1)).not.toEqual(stratifiedSplit(strata, 0.25, 2));
  });

  it('reaches the fraction over many small strata', () => {
    const pairs = Array.from({ length: 200 }, (_, i) => String(i >> 1));
    expect(stratifiedSplit(pairs, 0.2).heldOut).toHaveLength(40);
  });

  it('rejects a fraction that leaves nothing to train on', () => {
    expect(() => stratifiedSplit(strata, 1)).toThrow(/fraction/);
  });
});

it('predictThenLearn scores each row before learning it', async () => {
  const memory = new Map();
  const examples = [...'xxyxy'].map((input) => ({ input, labels: [input.toUpperCase()] }));
  const scores = await predictThenLearn([examples.slice(0, 2), examples.slice(2)], {
    predict: (input) => memory.get(input) ?? [],
    learn: (input, labels) => memory.set(input, labels),
  });
  expect(scores).toMatchObject({ rows: 5, accuracy: 3 / 5, repeatLastAccuracy: 1 / 5 });
});
