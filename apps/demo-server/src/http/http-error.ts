// Errors with an HTTP status, and the conversion of any other error to one.
import { describeError, FewlabelError, hasErrorCode } from '@fewlabel/core';
import type { Message } from '@fewlabel/core/messages';
import { messages, type ResourceType } from '../messages.js';

const STATUS_BY_CODE = {
  INVALID_REQUEST: 400,
  TOKEN_NEEDED: 401,
  FOREIGN_REQUEST: 403,
  NOT_FOUND: 404,
  CONFLICT: 409,
  TOO_LARGE: 413,
  BUSY: 429,
  WORKER_STOPPED: 503,
  DISK_FULL: 507,
} as const;
const SQLITE_FULL = 13;

/** An error as plain JSON, for a response, a failed job, or the reply of a worker process. */
export interface ErrorRecord {
  readonly statusCode: number;
  readonly code: string;
  readonly detail: Message;
  readonly stack?: string;
}

export class HttpError extends Error implements ErrorRecord {
  readonly statusCode: number;
  readonly code: string;
  readonly detail: Message;

  constructor({ statusCode, code, detail, stack }: ErrorRecord) {
    super(detail.text);
    this.statusCode = statusCode;
    this.code = code;
    this.detail = detail;
    if (stack !== undefined) this.stack = stack;
  }
}

export function createHttpError(code: keyof typeof STATUS_BY_CODE, detail: Message): HttpError {
  return new HttpError({ statusCode: STATUS_BY_CODE[code], code, detail });
}

/** Returns `value`, or throws NOT_FOUND if it is undefined. */
export function requireFound<Value>(
  value: Value | undefined,
  type: ResourceType,
  id: string,
): Value {
  if (value === undefined) throw createHttpError('NOT_FOUND', messages.notFound({ type, id }));
  return value;
}

/** Whether `error` or one of its causes is a full disk, as Node.js, SQLite or a library reports it. */
export function isDiskFull(error: unknown): boolean {
  if (!(error instanceof Error)) return false;
  return (
    hasErrorCode(error, 'ENOSPC', 'EDQUOT', 'DISK_FULL') ||
    ('errcode' in error && error.errcode === SQLITE_FULL) ||
    isDiskFull(error.cause)
  );
}

/** Gives any error its status: 422 if the input caused it, 507 for a full disk, and otherwise 500. */
export function toErrorRecord(error: unknown): ErrorRecord {
  const { code = 'INTERNAL', stack } = (error ?? {}) as NodeJS.ErrnoException;
  if (error instanceof HttpError)
    return { statusCode: error.statusCode, code, detail: error.detail, stack };
  if (isDiskFull(error))
    return {
      statusCode: STATUS_BY_CODE.DISK_FULL,
      code: 'DISK_FULL',
      detail: messages.diskFull(),
      stack,
    };
  const statusCode = error instanceof FewlabelError && error.causedByInput ? 422 : 500;
  return { statusCode, code, detail: describeError(error), stack };
}
