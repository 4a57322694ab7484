// Plain, async, batch and worker objectives.
import { setImmediate, setTimeout } from 'node:timers/promises';
import { describe, expect, it, vi } from 'vitest';
import { minimize } from '../src';
import { createBounds, sphere } from './functions';

const options = { bounds: createBounds(4, -5, 5), integers: [2], maxEvaluations: 150, seed: 3 };
const module = new URL('./fixtures/objectives.mjs', import.meta.url);

/** An async sphere whose calls finish out of order, with a count of those pending. */
function createSlowSphere(failingCall = 0) {
  const calls = { started: 0, pending: 0, maxPending: 0 };
  async function objective(x) {
    const call = ++calls.started;
    calls.maxPending = Math.max(calls.maxPending, ++calls.pending);
    for (let i = 0; i <= call % 3; i++) await setImmediate();
    calls.pending--;
    if (call === failingCall) throw new Error('sensor offline');
    return sphere(x);
  }
  return { calls, objective };
}

it('gives the same result for every form of objective', async () => {
  const expected = await minimize(sphere, options);
  expect(await minimize(createSlowSphere().objective, { ...options, concurrency: 5 })).toEqual(
    expected,
  );
  expect(await minimize({ batch: (all) => all.map(sphere) }, options)).toEqual(expected);
  expect(await minimize({ batch: async (all) => all.map(sphere) }, options)).toEqual(expected);
  expect(await minimize({ module, data: 1, threads: 2 }, options)).toEqual(expected);
});

it.each([
  [undefined, 1],
  [3, 3],
])('with concurrency %s has %i calls pending at most', async (concurrency, maxPending) => {
  const { calls, objective } = createSlowSphere();
  await minimize(objective, { ...options, concurrency });
  expect(calls).toEqual({ started: 150, pending: 0, maxPending });
});

it('starts no call after a failure, and waits for those pending', async () => {
  const { calls, objective } = createSlowSphere(3);
  await expect(minimize(objective, { ...options, concurrency: 3 })).rejects.toThrow('offline');
  expect(calls).toMatchObject({ started: 3, pending: 0 });
});

it.each([
  [() => undefined, 'INVALID_DATA'],
  [async () => '1', 'INVALID_DATA'],
  [{ batch: () => [1] }, 'SHAPE_MISMATCH'],
  [{ batch: (all) => all.map(() => null) }, 'INVALID_DATA'],
  [{}, 'INVALID_OPTION'],
  [{ module, thread: 2 }, 'INVALID_OPTION'],
  [{ module, exportName: 'absent', threads: 1 }, 'INVALID_OPTION'],
  [{ module: new URL('./absent.mjs', module), threads: 1 }, 'INVALID_OPTION'],
])('rejects invalid objective %#', async (objective, code) => {
  await expect(minimize(objective, options)).rejects.toMatchObject({ code });
});

it('passes on an error thrown in a worker', async () => {
  const objective = { module, exportName: 'throwError', threads: 1 };
  await expect(minimize(objective, options)).rejects.toThrow('sensor offline');
});

describe('cancellation', () => {
  const reason = new Error('cancelled');

  it('calls nothing when already aborted', async () => {
    const objective = vi.fn(sphere);
    const signal = AbortSignal.abort(reason);
    await expect(minimize(objective, { ...options, signal })).rejects.toBe(reason);
    expect(objective).not.toHaveBeenCalled();
  });

  it('stops in the middle of a generation', async () => {
    const controller = new AbortController();
    let calls = 0;
    const objective = () => (++calls === 3 && controller.abort(reason), 0);
    const run = minimize(objective, { ...options, signal: controller.signal });
    await expect(run).rejects.toBe(reason);
    expect(calls).toBe(3);
  });

  it.each([sphere, { batch: (all) => all.map(sphere) }])('lets a timer fire %#', async (f) => {
    const controller = new AbortController();
    void setTimeout(1).then(() => controller.abort(reason));
    const endless = { ...options, populationSize: 10, maxEvaluations: 1e12 };
    await expect(minimize(f, { ...endless, signal: controller.signal })).rejects.toBe(reason);
  });

  it('interrupts a worker that never returns', async () => {
    const controller = new AbortController();
    const started = new Int32Array(new SharedArrayBuffer(4));
    const objective = { module, exportName: 'blockThread', data: started, threads: 1 };
    const run = minimize(objective, { ...options, signal: controller.signal });
    while (Atomics.load(started, 0) === 0) await setTimeout(5);
    controller.abort(reason);
    await expect(run).rejects.toBe(reason);
  });
});
