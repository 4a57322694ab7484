// The routes that train a hazard model, add tables to it, and predict with it.
import * as z from 'zod';
import type { App, Context } from '../context.js';
import { LIMITS } from '../options.js';
import { projectParams, createListSchema, uploadParams, jobResponse } from '../projects/schemas.js';
import { removeLastAddition, startAdding, startTraining } from './actions.js';
import * as schemas from './schemas.js';

const baseSchema = { tags: ['hazard'], params: projectParams };
const cell = z.union([z.string(), z.number(), z.boolean(), z.null()]);

export function addHazardRoutes(app: App, context: Context): void {
  const { store, paths, sessions, fileWorker, settings } = context;
  const getProjectId = ({ project }: { project: string }): string =>
    store.getProject(project, 'hazard').id;

  app.get(
    '/api/hazard/:project',
    {
      schema: {
        ...baseSchema,
        summary: 'The model’s scores, and the tables added since',
        response: { 200: schemas.overview },
      },
    },
    async ({ params }) => ({
      model: store.findResult(getProjectId(params), 'train', schemas.model)?.result,
      additions: store
        .listResults(params.project, 'add', schemas.addition)
        .map(({ result }) => result),
    }),
  );

  app.get(
    '/api/hazard/:project/tables/:upload',
    {
      schema: {
        ...baseSchema,
        params: uploadParams,
        summary: 'A table’s columns and first rows',
        response: { 200: schemas.preview },
      },
    },
    ({ params }) =>
      fileWorker.runTask(
        'hazard',
        'previewFile',
        paths.getInputFile(store.getUpload(getProjectId(params), params.upload, 'table')),
      ),
  );

  app.get(
    '/api/hazard/:project/tables/:upload/encoder',
    {
      schema: {
        ...baseSchema,
        params: uploadParams,
        summary:
          'The static encoder that training with `embeddings` would use, and its download size',
        querystring: z.strictObject({
          text: z
            .union([z.string(), z.array(z.string())])
            .describe('A narrative column. Repeat it for several'),
        }),
        response: { 200: schemas.encoder },
      },
    },
    async ({ params, query }) =>
      paths.redactPaths(
        await fileWorker.runTask('hazard', 'chooseEncoder', {
          input: paths.getInputFile(store.getUpload(getProjectId(params), params.upload, 'table')),
          text: [query.text].flat(),
          staticEncoder: settings.staticEncoder,
        }),
      ),
  );

  app.post(
    '/api/hazard/:project/train',
    {
      schema: {
        ...baseSchema,
        summary: 'Train on a table. Its unlabelled rows enter the review queue',
        body: schemas.trainingOptions,
        response: jobResponse,
      },
    },
    async ({ params, body }, reply) =>
      reply.code(202).send(startTraining(context, getProjectId(params), body)),
  );

  app.post(
    '/api/hazard/:project/add',
    {
      schema: {
        ...baseSchema,
        summary:
          'Add a table. The model learns its labelled rows, and the others enter the review queue',
        body: schemas.conflictOptions.extend({ table: z.uuid() }),
        response: jobResponse,
      },
    },
    async ({ params, body }, reply) =>
      reply.code(202).send(startAdding(context, getProjectId(params), body)),
  );

  app.delete(
    '/api/hazard/:project/additions/last',
    {
      schema: {
        ...baseSchema,
        summary: 'Remove the last added table, with the reviews of its new reports',
        querystring: z.strictObject({
          table: z
            .uuid()
            .optional()
            .describe(
              'The table that the client expects to be the last. Otherwise the status is 409',
            ),
        }),
      },
    },
    async ({ params, query }, reply) => {
      removeLastAddition(context, getProjectId(params), query.table);
      return reply.code(204).send();
    },
  );

  app.post(
    '/api/hazard/:project/predict',
    {
      schema: {
        ...baseSchema,
        summary: 'Predict reports with the model as updated by all reviews',
        body: z.strictObject({
          reports: z.array(z.record(z.string(), cell)).min(1).max(LIMITS.predictedReports),
          evidence: z
            .int()
            .min(0)
            .max(100)
            .default(0)
            .describe('How many words and fields to cite'),
        }),
        response: { 200: createListSchema(schemas.prediction) },
      },
    },
    ({ params, body }) =>
      sessions.useSession(params.project, (worker) =>
        worker.runTask('hazard', 'predictReports', body),
      ),
  );
}
