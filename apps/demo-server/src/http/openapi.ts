// The OpenAPI document. It adds what a route's zod schemas do not say: file bodies, empty responses and errors.
import { readFileSync } from 'node:fs';
import swagger from '@fastify/swagger';
import { jsonSchemaTransform } from 'fastify-type-provider-zod';
import type { OpenAPIV3_1 } from 'openapi-types';
import * as z from 'zod';
import type { App } from '../context.js';
import type { Settings } from '../options.js';
import { message } from '../projects/schemas.js';

type Operation = OpenAPIV3_1.OperationObject;

/** What determines a route's errors. */
interface RouteTraits {
  readonly hasInput: boolean;
  readonly hasBody: boolean;
  readonly hasId: boolean;
  readonly isWrite: boolean;
  /** Whether it calls a library, in a worker process or a job. */
  readonly runsTask: boolean;
}

const { version } = JSON.parse(
  readFileSync(new URL('../../package.json', import.meta.url), 'utf8'),
);
const UPLOAD_PATH = '/api/projects/{project}/uploads';
const BINARY = { schema: { type: 'string', format: 'binary' } } as const;
const SUCCESS_DESCRIPTIONS: Record<string, string> = {
  200: 'The result',
  201: 'The created resource',
  202: 'A job. Poll `GET /api/jobs/{job}` until it is no longer `waiting` or `running`',
};

const ERRORS: [status: number, description: string, applies: (route: RouteTraits) => boolean][] = [
  [400, '`INVALID_REQUEST`: a parameter or the body is malformed', (route) => route.hasInput],
  [
    401,
    '`TOKEN_NEEDED`: the token is missing or wrong, or a proxy is used without one',
    () => true,
  ],
  [403, '`FOREIGN_REQUEST`: `Host` or `Origin` belongs to another site', () => true],
  [404, '`NOT_FOUND`: an id does not exist', (route) => route.hasId],
  [409, '`CONFLICT`: the project’s state does not allow it', (route) => route.runsTask],
  [
    413,
    '`TOO_LARGE` or `FST_ERR_CTP_BODY_TOO_LARGE`: the body exceeds its limit',
    (route) => route.hasBody,
  ],
  [
    415,
    '`FST_ERR_CTP_INVALID_MEDIA_TYPE`: the body is not `application/json`',
    (route) => route.hasBody,
  ],
  [
    422,
    'A library’s code, such as `INVALID_DATA`: a file or a value is invalid',
    (route) => route.runsTask,
  ],
  [429, '`BUSY`: too many jobs or requests are queued', (route) => route.runsTask],
  [500, 'An error that the request did not cause', () => true],
  [503, '`WORKER_STOPPED`: a worker process exited', (route) => route.runsTask],
  [
    507,
    '`DISK_FULL`: the data directory’s disk is full',
    (route) => route.isWrite || route.runsTask,
  ],
];

const errorSchema = z.object({
  code: z.string().describe('The category, which each status lists'),
  message: z.string().describe('English text'),
  detail: message,
});

/** A route without a response schema sends a file if it is a GET, and otherwise nothing. */
function describeSuccess(
  path: string,
  method: string,
  { responses = {} }: Operation,
): OpenAPIV3_1.ResponsesObject {
  const declared = Object.entries(responses).filter(([, response]) => 'content' in response);
  if (declared.length > 0)
    return Object.fromEntries(
      declared.map(([status, response]) => [
        status,
        { ...response, description: SUCCESS_DESCRIPTIONS[status] },
      ]),
    );
  if (method !== 'get') return { 204: { description: 'Done. The response has no body' } };
  if (!path.endsWith('/media'))
    return { 200: { description: 'A file', content: { 'application/octet-stream': BINARY } } };
  const content = { 'video/mp4': BINARY };
  return {
    200: { description: 'The video', content },
    206: { description: 'The bytes that the `Range` header requests', content },
  };
}

function completeOperation(path: string, method: string, operation: Operation): void {
  const isUpload = path === UPLOAD_PATH && method === 'post';
  if (isUpload)
    operation.requestBody = { required: true, content: { 'application/octet-stream': BINARY } };
  const hasBody = operation.requestBody !== undefined;
  const route = {
    hasBody,
    hasInput: hasBody || (operation.parameters ?? []).length > 0,
    hasId: path.includes('{'),
    isWrite: method !== 'get',
    runsTask: /^\/api\/(?:hazard|relations|video|examples)\b|\/uploads\/./.test(path),
  };
  const errors = ERRORS.filter(
    ([status, , applies]) => applies(route) && !(isUpload && status === 415),
  );
  operation.responses = {
    ...describeSuccess(path, method, operation),
    ...Object.fromEntries(
      errors.map(([status]) => [status, { $ref: `#/components/responses/${status}` }]),
    ),
  };
}

export async function addOpenApiDocument(app: App, { token }: Settings): Promise<void> {
  const content = { 'application/json': { schema: { $ref: '#/components/schemas/Error' } } };
  await app.register(swagger, {
    openapi: {
      openapi: '3.1.0',
      info: {
        title: 'fewlabel',
        version,
        description:
          'Create a project, upload its files, and start jobs. An error is `{ code, message, detail }`; `detail` has the message’s own code and its parameters.',
      },
      components: {
        securitySchemes: { token: { type: 'http', scheme: 'bearer' } },
        schemas: { Error: z.toJSONSchema(errorSchema) as OpenAPIV3_1.SchemaObject },
        responses: Object.fromEntries(
          ERRORS.map(([status, description]) => [status, { description, content }]),
        ),
      },
      security: token === undefined ? [] : [{ token: [] }],
    },
    transform: jsonSchemaTransform,
    transformObject(documents) {
      const { openapiObject } = documents as { openapiObject: OpenAPIV3_1.Document };
      for (const [path, operations] of Object.entries(openapiObject.paths ?? {}))
        for (const [method, operation] of Object.entries(operations ?? {}))
          completeOperation(path, method, operation as Operation);
      return openapiObject;
    },
  });
}
