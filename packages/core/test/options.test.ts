import { expect, it, vi } from 'vitest';
import * as z from 'zod';
import {
  controlOptions,
  createTextMessage,
  parseOptions,
  reportProgress,
  seedOption,
} from '../src';
import { matchErrorCode } from './helpers';

const schema = z.strictObject({
  ...controlOptions,
  seed: seedOption,
  sizes: z.array(z.int().positive()).optional(),
});

it('fills in defaults and passes controls through', () => {
  expect(parseOptions(schema, undefined)).toEqual({ seed: 0 });
  const userOptions = Object.freeze({ signal: new AbortController().signal, onProgress: vi.fn() });
  const parsed = parseOptions(schema, userOptions);
  expect(parsed.signal).toBe(userOptions.signal);
  expect(parsed.onProgress).toBe(userOptions.onProgress);
});

it.each([
  [{ sed: 1 }, /^options: .*"sed"/],
  [{ seed: 0.5 }, /^option seed: /],
  [{ signal: {} }, /^option signal: /],
  [{ onProgress: 1 }, /^option onProgress: expected a function$/],
  [{ seed: NaN, sizes: [1, 0] }, /^option seed: .*; option sizes\.1: /],
  ['fast', /^options: /],
])('rejects %o', (options, message) => {
  expect(() => parseOptions(schema, options)).toThrow(matchErrorCode('INVALID_OPTION'));
  expect(() => parseOptions(schema, options)).toThrow(message);
});

it('reports progress, and lets an abort from the event loop through', async () => {
  const controller = new AbortController();
  const controls = { signal: controller.signal, onProgress: vi.fn() };
  await reportProgress(controls, { stage: 'reading', done: 1 });
  expect(controls.onProgress).toHaveBeenCalledExactlyOnceWith({
    stage: 'reading',
    stageDetail: createTextMessage('reading'),
    done: 1,
  });
  setImmediate(() => controller.abort('enough'));
  await expect(reportProgress(controls, { stage: 'reading', done: 2 })).rejects.toBe('enough');
});

it.each([
  [{ sizes: [0] }, 'option sizes.0: expected more than 0, received 0'],
  [{ recipe: 'best' }, 'option recipe: expected "default" or "paper", received "best"'],
  [{ token: 'secret' }, 'option token: expected a length of at least 16, received 6'],
])(
  'names the option, constraint and value of %o, but never a free-form string',
  (options, text) => {
    const extended = schema.extend({
      recipe: z.enum(['default', 'paper']).optional(),
      token: z.string().min(16).optional(),
    });
    expect(() => parseOptions(extended, options)).toThrow(
      expect.objectContaining({ message: text }),
    );
  },
);
