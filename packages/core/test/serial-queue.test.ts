import { setImmediate } from 'node:timers/promises';
import { expect, it, vi } from 'vitest';
import { Turns } from '../src';
import { matchErrorCode } from './helpers';

it('runs tasks one at a time, in order', async () => {
  const queue = new Turns();
  const events: string[] = [];
  const createTask = (name: string) => async () => {
    events.push(`start ${name}`);
    await setImmediate();
    events.push(`end ${name}`);
    return name;
  };
  expect(await Promise.all([queue.take(createTask('a')), queue.take(createTask('b'))])).toEqual([
    'a',
    'b',
  ]);
  expect(events).toEqual(['start a', 'end a', 'start b', 'end b']);
});

it('continues after a failure, and shows no task the result of another', async () => {
  const queue = new Turns();
  const next = vi.fn(() => 1);
  const failed = queue.take(() => {
    throw new Error('broken');
  });
  const later = Promise.all([queue.take(next), queue.take(next)]);
  await expect(failed).rejects.toThrow('broken');
  expect(await later).toEqual([1, 1]);
  expect(next.mock.calls).toEqual([[], []]);
});

it('finishes pending tasks after closing, and rejects new ones', async () => {
  const queue = new Turns();
  const pending = queue.take(() => 'done');
  queue.close();
  await expect(queue.take(() => 'late')).rejects.toThrow(matchErrorCode('DISPOSED'));
  expect(await pending).toBe('done');
});
