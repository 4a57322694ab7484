import { FewlabelError, formatMessage } from '@fewlabel/core';
import { messages } from '@fewlabel/cvae-loc/messages';
import { expect, it } from 'vitest';
import { createFailure, createJobError, readFailure } from '../src/failures.js';

/** Returns the error that the submitter throws for an error on a worker. */
function transferError(error) {
  const failedReason = JSON.stringify(createFailure(error, '/mnt/a.npy'));
  return createJobError(readFailure({ failedReason, stalledCounter: 0 }), '/srv/a.npy');
}

it("keeps a recording's error code, parameters and row, under the submitter's path", () => {
  const detail = messages.nonFiniteFeature({ column: 2 });
  const error = transferError(
    new FewlabelError('NOT_FINITE', detail, { file: '/mnt/a.npy', row: 7 }),
  );
  expect(error.location).toEqual({ file: '/srv/a.npy', row: 7 });
  expect(error.detail).toMatchObject({ code: detail.code, params: { column: 2 } });
  expect(formatMessage(error.detail, { language: 'zh' })).toContain('第 2 个特征');
});

it('attributes a failure by its data, whatever its text', () => {
  const diskFull = Object.assign(new Error('no space left'), {
    code: 'ENOSPC',
    path: '/mnt/cache',
  });
  expect(transferError(diskFull).code).toBe('UNAVAILABLE');
  expect(transferError(new Error('the worker on host failed')).code).toBe('UNREADABLE_FILE');
});

it('recognizes a stalled job by its counter', () => {
  const failure = readFailure({ failedReason: 'any text', stalledCounter: 4 });
  expect(failure).toMatchObject({ source: 'recording', detail: { code: 'queue.jobStalled' } });
});
