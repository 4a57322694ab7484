// The error type of every fewlabel package, and its JSON form.
import { createTextMessage, messages } from './messages/catalog.js';
import { addLocation, type ErrorLocation, type Message } from './messages/message.js';

/** Each stable error code, and whether the caller's input causes it. */
const CAUSED_BY_INPUT = {
  INVALID_OPTION: true,
  INVALID_DATA: true,
  UNKNOWN_COLUMN: true,
  UNREADABLE_FILE: true,
  UNSAFE_OUTPUT: true,
  LIMIT_EXCEEDED: true,
  INVALID_MODEL: true,
  SHAPE_MISMATCH: true,
  NOT_FINITE: true,
  SINGULAR_MATRIX: true,
  NO_CONVERGENCE: false,
  MISSING_PROGRAM: false,
  UNAVAILABLE: false,
  DISK_FULL: false,
  MODEL_CHANGED: false,
  DISPOSED: false,
} as const;

/** The category of a `FewlabelError`. */
export type ErrorCode = keyof typeof CAUSED_BY_INPUT;

/** An error with a stable `code`, whose message starts with its file, row and column. */
export class FewlabelError extends Error {
  /** Always `FewlabelError`. */
  override readonly name = 'FewlabelError';
  /** The category of the error. */
  readonly code: ErrorCode;
  /** The file, row and column that caused the error. */
  readonly location: ErrorLocation;
  /** The specific error, with its own code and named parameters, for `formatMessage`. */
  readonly detail: Message;

  /**
   * Creates an error.
   *
   * @param code - The category.
   * @param detail - A message from a package's catalog. Plain text is not translated.
   * @param context - The location, and the underlying error as `cause`.
   * @example
   * throw new FewlabelError('INVALID_DATA', messages.emptyLabel(), { file, row: 3 });
   */
  constructor(
    code: ErrorCode,
    detail: Message | string,
    context: ErrorLocation & { cause?: unknown } = {},
  ) {
    const { cause, file, row, column } = context;
    const message = typeof detail === 'string' ? createTextMessage(detail) : detail;
    const located = addLocation(message, { file, row, column });
    super(located.text, cause === undefined ? undefined : { cause });
    this.code = code;
    this.location = located.location ?? {};
    this.detail = located;
  }

  /** True when different input or options would avoid the error. */
  get causedByInput(): boolean {
    return CAUSED_BY_INPUT[this.code];
  }
}

/**
 * Tests the code of any thrown value.
 *
 * @param error - The thrown value.
 * @param codes - fewlabel or system codes, such as `DISK_FULL` or `ENOENT`.
 * @returns Whether `error.code` is one of `codes`.
 * @example
 * if (hasErrorCode(error, 'ENOENT')) return [];
 */
export function hasErrorCode(error: unknown, ...codes: string[]): boolean {
  return codes.includes((error as { code?: string } | undefined)?.code ?? '');
}

/**
 * Converts any thrown value to a message.
 *
 * @param error - The thrown value.
 * @returns The `detail` of a `FewlabelError`, and otherwise `core.unexpectedError` with its text.
 * @example
 * skipped.push({ file, problemDetail: describeError(error) });
 */
export function describeError(error: unknown): Message {
  if (error instanceof FewlabelError) return error.detail;
  return messages.unexpectedError({
    cause: error instanceof Error ? error.message : String(error),
  });
}

/** An error as plain JSON. */
export interface SerializedError {
  /** The category. It is absent for an error that is not a `FewlabelError`. */
  readonly code?: ErrorCode;
  /** The specific error. */
  readonly detail: Message;
}

/**
 * Converts an error to JSON, to send to another thread or process.
 *
 * @param error - The thrown value.
 * @returns Its code and message, without its stack or cause.
 * @example
 * port.postMessage(serializeError(error));
 */
export function serializeError(error: unknown): SerializedError {
  const detail = describeError(error);
  return error instanceof FewlabelError ? { code: error.code, detail } : { detail };
}

/**
 * Restores an error from the output of `serializeError`.
 *
 * @param serialized - The code and message.
 * @returns A `FewlabelError` if it has a code, and otherwise an `Error`.
 * @example
 * throw deserializeError(reply.error);
 */
export function deserializeError(serialized: SerializedError): Error {
  const { code, detail } = serialized;
  return code === undefined ? new Error(detail.text) : new FewlabelError(code, detail);
}
