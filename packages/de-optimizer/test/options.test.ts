// Option validation, stopping rules and progress.
import { expect, it } from 'vitest';
import { minimize } from '../src';
import { createBounds, sphere } from './functions';

const bounds = createBounds(2, -5, 5);

it.each([
  ['bounds', { bounds: undefined }],
  ['bounds', { bounds: [] }],
  [
    'bounds.1',
    {
      bounds: [
        [0, 1],
        [2, 1],
      ],
    },
  ],
  ['bounds.0', { bounds: [[0, Infinity]] }],
  ['bounds.0', { bounds: [0, 1] }],
  ['bounds.0', { bounds: [[0.2, 0.8]], integers: [0] }],
  ['integers', { integers: [2] }],
  ['maxIterations', { maxIterations: 5 }],
  ['populationSize', { algorithm: 'paper', populationSize: 5 }],
  ['initialPopulation.0', { initialPopulation: [[1]] }],
  ['initialPopulation.0.1', { initialPopulation: [[1, 6]] }],
  ['initialPopulation.0.0', { initialPopulation: [[NaN, 0]] }],
  ['initialPopulation', { initialPopulation: createBounds(5, 0, 0), populationSize: 4 }],
  ['initialSpread', { initialSpread: 0.1 }],
])('names the invalid option %s', async (name, options) => {
  await expect(minimize(sphere, { bounds, ...options })).rejects.toMatchObject({
    code: 'INVALID_OPTION',
    message: expect.stringContaining(name),
  });
});

it('rejects constraints that do not return numbers', async () => {
  for (const constraints of [() => 1, () => [true]]) {
    const run = minimize(sphere, { bounds, constraints });
    await expect(run).rejects.toMatchObject({ code: 'INVALID_DATA' });
  }
});

it.each([
  [{}, { stoppedBy: 'maxEvaluations', evaluations: 20_000 }],
  [
    { algorithm: 'paper', maxGenerations: 50 },
    { stoppedBy: 'maxGenerations', evaluations: 1020 },
  ],
  [{ maxSeconds: 1e-9 }, { stoppedBy: 'maxSeconds', generations: 0 }],
  [{ tolerance: 1e-9 }, { stoppedBy: 'tolerance', value: expect.closeTo(0, 8) }],
  [{ patience: 30 }, { stoppedBy: 'patience', value: expect.closeTo(0, 8) }],
  [
    { target: 100, constraints: () => [1] },
    { stoppedBy: 'maxEvaluations', violation: 1 },
  ],
])('stops under the options %o', async (options, expected) => {
  expect(await minimize(sphere, { bounds, ...options })).toMatchObject(expected);
});

it('stops in the first generation that reaches the target', async () => {
  const values = [];
  const onProgress = ({ value }) => values.push(value);
  const result = await minimize(sphere, { bounds, target: 1e-3, onProgress });
  expect(result.stoppedBy).toBe('target');
  expect(values.filter((value) => value <= 1e-3)).toEqual([result.value]);
});

it.each([{ maxEvaluations: 333 }, { maxGenerations: 20 }])(
  'reports progress to %o',
  async (limit) => {
    const reports = [];
    const result = await minimize(sphere, { bounds, ...limit, onProgress: (p) => reports.push(p) });
    const [total] = Object.values(limit);
    const values = reports.map(({ value }) => value);
    expect(reports).toHaveLength(result.generations + 1);
    expect(values).toEqual(values.toSorted((a, b) => b - a));
    expect(reports.at(-1)).toMatchObject({ done: total, total, value: result.value });
  },
);
