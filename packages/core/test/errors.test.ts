import { expect, it } from 'vitest';
import { FewlabelError, hasErrorCode } from '../src';

it('starts the message with its location', () => {
  const location = { file: 'a.csv', row: 3, column: 'the "cost"' };
  const cause = new Error('inner');
  const error = new FewlabelError('INVALID_DATA', 'bad', { ...location, cause });
  expect(String(error)).toBe('FewlabelError: a.csv, row 3, column "the \\"cost\\"": bad');
  expect(error.location).toEqual(location);
  expect(error.cause).toBe(cause);
  expect(new FewlabelError('INVALID_DATA', 'bad', { row: 2 }).message).toBe('row 2: bad');
});

it('adds nothing without a location or a cause', () => {
  const error = new FewlabelError('DISPOSED', 'gone');
  expect(error.message).toBe('gone');
  expect(error).not.toHaveProperty('cause');
});

it('distinguishes bad input from other failures', () => {
  expect(new FewlabelError('UNKNOWN_COLUMN', '').causedByInput).toBe(true);
  expect(new FewlabelError('MODEL_CHANGED', '').causedByInput).toBe(false);
});

it('matches codes on anything that can be thrown', () => {
  expect(hasErrorCode(new FewlabelError('DISPOSED', ''), 'ENOENT', 'DISPOSED')).toBe(true);
  for (const other of [null, undefined, 'ENOENT', new Error('ENOENT'), { code: 'EACCES' }]) {
    expect(hasErrorCode(other, 'ENOENT')).toBe(false);
  }
});
