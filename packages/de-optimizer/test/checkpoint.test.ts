// Exact resumption, and the rejection of checkpoints that do not fit.
import { expect, it, vi } from 'vitest';
import { minimize } from '../src';
import stored from './fixtures/checkpoint-format-1.json';
import { ALGORITHMS, createBounds, rastrigin, createRecorder } from './functions';

const options = {
  bounds: createBounds(6, -5, 5),
  integers: [1],
  populationSize: 12,
  maxGenerations: 50,
};
const partiallyDefined = (x) => (x[0] > 0.1 ? NaN : x[2] > 0.1 ? Infinity : rastrigin(x));

async function runWithCheckpoints(objective, settings) {
  const checkpoints = [];
  const onCheckpoint = (checkpoint) => checkpoints.push(JSON.parse(JSON.stringify(checkpoint)));
  return { checkpoints, result: await minimize(objective, { ...settings, onCheckpoint }) };
}

it.each(ALGORITHMS)('%s resumes from JSON with exactly the same points', async (algorithm) => {
  const settings = { ...options, algorithm, checkpointEvery: 12, constraints: (x) => [1 - x[3]] };
  const full = createRecorder(partiallyDefined);
  const { checkpoints, result } = await runWithCheckpoints(full.record, settings);
  expect(checkpoints.map(({ state }) => state.generations)).toEqual([0, 12, 24, 36, 48, 50]);
  for (const resume of checkpoints) {
    const rest = createRecorder(partiallyDefined);
    expect(await minimize(rest.record, { ...settings, resume })).toEqual(result);
    expect(rest.points).toEqual(full.points.slice(resume.state.evaluations));
  }
});

it('extends a finished sade run as if it had been longer from the start', async () => {
  const settings = { ...options, algorithm: 'sade' };
  const { checkpoints } = await runWithCheckpoints(rastrigin, { ...settings, maxGenerations: 25 });
  const extended = await minimize(rastrigin, { ...settings, resume: checkpoints.at(-1) });
  expect(extended).toEqual(await minimize(rastrigin, settings));
});

it('rejects to extend a run that ended within its first population', async () => {
  const settings = { ...options, algorithm: 'sade' };
  const { checkpoints } = await runWithCheckpoints(rastrigin, { ...settings, maxEvaluations: 3 });
  const run = minimize(rastrigin, { ...settings, resume: checkpoints[0] });
  await expect(run).rejects.toThrow('incomplete');
});

it('restores the count of generations without improvement', async () => {
  const settings = { ...options, patience: 15 };
  const { checkpoints } = await runWithCheckpoints(() => 1, settings);
  const resumed = await minimize(() => 1, { ...settings, resume: checkpoints[1] });
  expect(resumed).toMatchObject({ generations: 15, stoppedBy: 'patience' });
});

const { checkpoints } = await runWithCheckpoints(rastrigin, options);
const [, resume] = checkpoints;

it.each([
  ['different algorithm', { algorithm: 'sade' }],
  ['different seed', { seed: 1 }],
  ['different number of variables', { bounds: createBounds(7, -5, 5) }],
  ['different bounds', { bounds: createBounds(6, -5, 6) }],
  ['different integers', { integers: [] }],
  ['different constraints', { constraints: () => [0] }],
  ['different populationSize', { populationSize: 13 }],
  ['different maxGenerations', { maxGenerations: 60 }],
  ['not a checkpoint', { resume: null }],
  ['format version 2', { resume: { ...resume, formatVersion: 2 } }],
  ['corrupt', { resume: { ...resume, state: undefined } }],
  ['corrupt', { resume: { ...resume, state: { ...resume.state, members: [] } } }],
])('rejects a checkpoint: %s', async (message, change) => {
  const objective = vi.fn(rastrigin);
  await expect(minimize(objective, { ...options, resume, ...change })).rejects.toMatchObject({
    code: 'INVALID_OPTION',
    message: expect.stringContaining(message),
  });
  expect(objective).not.toHaveBeenCalled();
});

it('resumes a checkpoint that version 0.1.0 wrote, with the same result', async () => {
  const { x, value } = await minimize(rastrigin, { ...options, resume: stored.checkpoint });
  expect([...x, value]).toEqual(
    [...stored.result.x, stored.result.value].map((number) => expect.closeTo(number, 9)),
  );
});
