// Validates requests, and turns every error into a `{ code, message, detail }` response.
import { describeError, parseOptions } from '@fewlabel/core';
import type { FastifyError, FastifySchemaCompiler } from 'fastify';
import type * as z from 'zod';
import type { App, Context } from '../context.js';
import { messages } from '../messages.js';
import { LIMITS } from '../options.js';
import { createHttpError, HttpError, toErrorRecord, type ErrorRecord } from './http-error.js';

/** Validates with `parseOptions`, whose messages are structured and translated. */
export const compileValidator: FastifySchemaCompiler<z.ZodType> =
  ({ schema }) =>
  (data) => {
    try {
      return { value: parseOptions(schema, data) };
    } catch (error) {
      return { error: createHttpError('INVALID_REQUEST', describeError(error)) };
    }
  };

/** Fastify and its plugins raise errors that have a status, but only English text. */
function describeRequestError(error: FastifyError | HttpError): ErrorRecord {
  const { statusCode: status = 500, code = 'INVALID_REQUEST' } = error;
  if (error instanceof HttpError || status >= 500) return toErrorRecord(error);
  const detail =
    status === 413
      ? messages.bodyTooLarge({ maxBytes: LIMITS.jsonBytes })
      : messages.malformedRequest({ status, reason: error.message });
  return { statusCode: status, code, detail };
}

export function addErrorHandlers(app: App, { paths, settings }: Context): void {
  app.setErrorHandler((error: FastifyError | HttpError, request, reply) => {
    const { statusCode, code, detail: unredacted } = describeRequestError(error);
    if (statusCode === 500 && !request.raw.readableAborted) settings.onError?.(error);
    // An oversized body is not read to its end. Any other is, since a browser reads the response
    // only after it has sent the body.
    if (statusCode === 413) reply.header('connection', 'close');
    else request.raw.resume();
    const detail = paths.redactPaths(unredacted);
    return reply
      .code(statusCode)
      .type('application/json')
      .send({ code, message: detail.text, detail });
  });
  app.setNotFoundHandler(({ method, url }) => {
    throw createHttpError('NOT_FOUND', messages.unknownRoute({ method, url }));
  });
}
