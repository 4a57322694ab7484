// Finding known optima, within bounds, integers and constraints.
import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { minimize } from '../src';
import {
  ALGORITHMS,
  createBounds,
  rastrigin,
  createRecorder,
  rosenbrock,
  sphere,
} from './functions';

describe.each(ALGORITHMS)('%s', (algorithm) => {
  it('finds the minimum of a sphere', async () => {
    const options = {
      bounds: createBounds(3, -5, 5),
      algorithm,
      populationSize: 50,
      maxGenerations: 200,
    };
    const { x, value } = await minimize(sphere, options);
    expect(value).toBeLessThan(1e-6);
    expect(value).toBe(sphere(x));
  });

  it('repeats for a seed and differs between seeds', async () => {
    const run = (seed) =>
      minimize(rastrigin, { bounds: createBounds(5, -5, 5), algorithm, maxEvaluations: 500, seed });
    expect(await run(1)).toEqual(await run(1));
    expect((await run(1)).x).not.toEqual((await run(2)).x);
  });

  it('keeps every point in bounds and integer where required, and returns the best', async () => {
    const variable = fc.record({
      low: fc.double({ min: -1e15, max: 1e15, noNaN: true }),
      width: fc.constantFrom(0, 1e-9, 2, 7.5, 1e12),
      isInteger: fc.boolean(),
    });
    const variables = fc.array(variable, { minLength: 1, maxLength: 70, size: 'max' });
    const budgets = fc.integer({ min: 1, max: 200 });
    const property = fc.property(variables, budgets, async (list, maxEvaluations) => {
      const bounds = list.map(({ low, width }) => [low, low + width]);
      const integers = list.flatMap(({ isInteger, width }, i) =>
        isInteger && width > 1 ? [i] : [],
      );
      const { points, record } = createRecorder(sphere);
      const result = await minimize(record, { bounds, integers, algorithm, maxEvaluations });
      const isLegal = (x) =>
        x.every((v, i) => v >= bounds[i][0] && v <= bounds[i][1]) &&
        integers.every((i) => Number.isInteger(x[i]));
      expect(points.filter((x) => !isLegal(x))).toEqual([]);
      expect([points.length, result.evaluations]).toEqual([maxEvaluations, maxEvaluations]);
      expect(result.value).toBe(Math.min(...points.map(sphere)));
    });
    await fc.assert(property, { seed: 1, numRuns: 30 });
  });

  it('never prefers NaN, even to Infinity or to an infeasible point', async () => {
    const options = { bounds: createBounds(1, -5, 5), algorithm, maxEvaluations: 2000 };
    const root = await minimize(([v]) => Math.sqrt(v - 2), options);
    expect(root.x[0]).toBeCloseTo(2, 3);
    const infinite = await minimize(([v]) => (v < 0 ? NaN : Infinity), options);
    expect(infinite.value).toBe(Infinity);
    const infeasible = await minimize(([v]) => (v < 1 ? NaN : v), {
      ...options,
      constraints: ([v]) => [v],
    });
    expect(infeasible).toMatchObject({ feasible: false, value: expect.closeTo(1, 3) });
    const undefinedLimit = await minimize(([v]) => v, {
      ...options,
      constraints: ([v]) => [-Math.sqrt(v)],
    });
    expect(undefinedLimit).toMatchObject({ feasible: true, value: expect.closeTo(0, 3) });
    await expect(minimize(() => NaN, options)).rejects.toMatchObject({ code: 'NOT_FINITE' });
  });
});

describe.each(['lshade', 'sade'] as const)('%s on harder problems', (algorithm) => {
  it.each([
    ['Rosenbrock', rosenbrock],
    ['Rastrigin', rastrigin],
  ])('solves %s', async (_, objective) => {
    const { value } = await minimize(objective, { bounds: createBounds(5, -5, 5), algorithm });
    expect(value).toBeLessThan(1e-6);
  });

  it('solves a sphere with more variables than one crossover word has bits', async () => {
    const { stoppedBy } = await minimize(sphere, {
      bounds: createBounds(33, -5, 5),
      algorithm,
      target: 1e-6,
    });
    expect(stoppedBy).toBe('target');
  });

  it('solves g06 of the CEC 2006 suite, whose feasible region is 0.007% of the box', async () => {
    const result = await minimize(([a, b]) => (a - 10) ** 3 + (b - 20) ** 3, {
      bounds: [
        [13, 100],
        [0, 100],
      ],
      constraints: ([a, b]) => [
        100 - (a - 5) ** 2 - (b - 5) ** 2,
        (a - 6) ** 2 + (b - 5) ** 2 - 82.81,
      ],
      algorithm,
    });
    expect(result.feasible).toBe(true);
    expect(result.value).toBeCloseTo(-6961.81388, 3);
  });

  it('solves the mixed-integer pressure vessel design', async () => {
    // Plates come in sixteenths of an inch.
    const inInches =
      (f) =>
      ([shell, head, radius, length]) =>
        f(shell / 16, head / 16, radius, length);
    const cost = inInches(
      (s, h, r, l) =>
        0.6224 * s * r * l + 1.7781 * h * r * r + 3.1661 * s * s * l + 19.84 * s * s * r,
    );
    const { x, value } = await minimize(cost, {
      bounds: [...createBounds(2, 1, 99), ...createBounds(2, 10, 200)],
      integers: [0, 1],
      constraints: inInches((s, h, r, l) => [
        0.0193 * r - s,
        0.00954 * r - h,
        1 - (Math.PI * r * r * (l + (4 / 3) * r)) / 1_296_000,
      ]),
      algorithm,
    });
    expect([x[0], x[1]]).toEqual([13, 7]);
    expect(value).toBeCloseTo(6059.714, 2);
  });
});

describe('the first population', () => {
  const options = { bounds: createBounds(2, -5, 5), populationSize: 8, maxGenerations: 0 };

  it('starts with the given points and leaves them untouched', async () => {
    const initialPopulation = [Float64Array.of(2, 3), [4, -5]];
    const { points, record } = createRecorder(sphere);
    await minimize(record, { ...options, initialPopulation, maxGenerations: 20 });
    expect(points.slice(0, 2)).toEqual([
      [2, 3],
      [4, -5],
    ]);
    expect(initialPopulation).toEqual([Float64Array.of(2, 3), [4, -5]]);
  });

  it('samples around the initial point with initialSpread', async () => {
    const { points, record } = createRecorder(sphere);
    await minimize(record, { ...options, initialPopulation: [[0, 5]], initialSpread: 0.1 });
    expect(points.every(([a, b]) => Math.abs(a) <= 1 && b >= 4 && b <= 5)).toBe(true);
    expect(new Set(points.map(String)).size).toBe(8);
  });
});
