// The crossover mask, and what the algorithms learn, against the published rules.
import { Random } from '@fewlabel/core';
import { describe, expect, it } from 'vitest';
import { minimize } from '../src';
import { createRandomMask } from '../src/algorithms/trial-vector';
import { StrategyMemory } from '../src/algorithms/strategy-memory';
import { createBounds, sphere } from './functions';

it.each([0, 1, 77, 128, 255, 256])('sets mask bits with probability %i / 256', (level) => {
  const random = new Random(level);
  const bits = Array.from({ length: 2000 }, () =>
    (createRandomMask(random, level) >>> 0).toString(2),
  );
  const fraction = bits.join('').replaceAll('0', '').length / 64_000;
  const p = level / 256;
  expect(Math.abs(fraction - p)).toBeLessThanOrEqual(4 * Math.sqrt((p * (1 - p)) / 64_000));
});

it('shrinks the lshade population linearly to 4', async () => {
  const sizes = [];
  const batch = (all) => (sizes.push(all.length), all.map(sphere));
  await minimize(
    { batch },
    { bounds: createBounds(3, -5, 5), populationSize: 24, maxGenerations: 10 },
  );
  expect(sizes).toEqual([24, 24, 22, 20, 18, 16, 14, 12, 10, 8, 6]);
});

describe('the strategy memory', () => {
  /** Gives each strategy ten trials per generation, of which `successes` win. */
  function recordGenerations(memory, generations, successes, adaptMeans = true) {
    for (let generation = 0; generation < generations; generation++) {
      successes.forEach((wins, strategy) => {
        for (let i = 0; i < 10; i++) memory.recordTrial(strategy);
        for (let i = 0; i < wins; i++) {
          memory.recordSuccess(strategy, [0.2, 0.4, 0.9][i], [0.1, 0.8, 0.9][i]);
        }
      });
      memory.endGeneration(adaptMeans);
    }
    return memory;
  }

  function expectFractions(memory, greedy, weights) {
    const random = new Random(1);
    const fractions = [0, 0, 0, 0];
    for (let i = 0; i < 100_000; i++) fractions[memory.sampleStrategy(random, greedy)] += 1e-5;
    const total = weights.reduce((a, b) => a + b);
    expect(fractions).toEqual(weights.map((weight) => expect.closeTo(weight / total, 2)));
  }

  it('is uniform for 20 generations, then follows the success rates', () => {
    const memory = recordGenerations(new StrategyMemory(), 19, [3, 1, 0, 0]);
    expectFractions(memory, true, [1, 1, 1, 1]);
    expectFractions(recordGenerations(memory, 1, [3, 1, 0, 0]), false, [0.31, 0.11, 0.01, 0.01]);
  });

  it('forgets older generations, and when greedy samples only among the tied best', () => {
    const memory = recordGenerations(new StrategyMemory(), 20, [3, 0, 0, 0]);
    expectFractions(recordGenerations(memory, 20, [0, 2, 1, 2]), true, [0, 1, 0, 1]);
  });

  it('learns the median CR and the Lehmer mean of F, unless told not to', () => {
    const adaptive = recordGenerations(new StrategyMemory(), 20, [3, 0, 0, 0]);
    expect([...adaptive.rateMeans]).toEqual([0.8, 0.5, 0.5, 0.5]);
    expect(adaptive.scaleMeans[0]).toBeCloseTo(1.01 / 1.5, 12);
    const fixed = recordGenerations(new StrategyMemory(), 20, [3, 0, 0, 0], false);
    expect(new Set([...fixed.rateMeans, ...fixed.scaleMeans])).toEqual(new Set([0.5]));
  });
});
