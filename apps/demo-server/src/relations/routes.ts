// The routes of relation projects.
import * as z from 'zod';
import type { App, Context } from '../context.js';
import { sendDownload } from '../projects/transfers.js';
import { projectParams, jobResponse } from '../projects/schemas.js';
import { getDenoisingInput, getExtraction, saveDecision, startExtracting } from './actions.js';
import { getOverview, getStatePath } from './project-state.js';
import * as schemas from './schemas.js';
import { resumeRun, startRun, startUpdate } from './training-actions.js';

const baseSchema = { tags: ['relations'], params: projectParams };
const rowSchema = {
  ...baseSchema,
  params: projectParams.extend({ row: z.coerce.number().int().min(0) }),
};
const extractionId = z
  .uuid()
  .optional()
  .describe('The id of an `extract` job. Default: the latest');
const minConfidence = z.number().gt(0).max(1).optional();

export function addRelationRoutes(app: App, context: Context): void {
  const { store, paths, jobs, fileWorker } = context;
  const getProjectId = ({ project }: { project: string }): string =>
    store.getProject(project, 'relations').id;

  app.get(
    '/api/relations/:project',
    {
      schema: {
        ...baseSchema,
        summary: 'The results of denoising and training, and whether they are out of date',
        response: { 200: schemas.overview },
      },
    },
    ({ params }) => getOverview(context, getProjectId(params)),
  );

  app.post(
    '/api/relations/:project/denoise',
    {
      schema: {
        ...baseSchema,
        summary: 'Look for wrong labels',
        body: schemas.trainingOptions,
        response: jobResponse,
      },
    },
    async ({ params, body }, reply) =>
      reply.code(202).send(await startRun(context, getProjectId(params), 'denoise', body)),
  );

  app.get(
    '/api/relations/:project/flagged',
    {
      schema: {
        ...baseSchema,
        summary: 'The rows that were relabelled or dropped, the least likely labels first',
        querystring: z.strictObject({
          offset: z.coerce.number().int().min(0).default(0),
          count: z.coerce.number().int().min(1).max(500).default(20),
        }),
        response: { 200: schemas.flagged },
      },
    },
    ({ params, query }) =>
      fileWorker.runTask('labels', 'findRows', {
        ...getDenoisingInput(context, getProjectId(params)),
        query: { ...query, filter: 'flagged' },
      }),
  );

  app.get(
    '/api/relations/:project/rows',
    {
      schema: {
        ...baseSchema,
        summary: 'The review queue or any other denoised rows, and the score of their labels',
        querystring: schemas.rowQuery,
        response: { 200: schemas.labelRows },
      },
    },
    ({ params, query }) =>
      fileWorker.runTask('labels', 'findRows', {
        ...getDenoisingInput(context, getProjectId(params)),
        query,
      }),
  );

  app.put(
    '/api/relations/:project/reviews/:row',
    {
      schema: {
        ...rowSchema,
        summary: 'Decide a row’s label, or drop the row',
        body: schemas.decision.extend({ previous: schemas.previousDecision }),
      },
    },
    async ({ params, body: { previous, ...decision } }, reply) => {
      saveDecision(context, getProjectId(params), params.row, decision, previous);
      return reply.code(204).send();
    },
  );

  app.delete(
    '/api/relations/:project/reviews/:row',
    {
      schema: {
        ...rowSchema,
        summary: 'Remove the decision on a row, so that the denoiser’s proposal applies',
        body: z.strictObject({ previous: schemas.previousDecision }).nullish(),
      },
    },
    async ({ params, body }, reply) => {
      saveDecision(context, getProjectId(params), params.row, undefined, body?.previous);
      return reply.code(204).send();
    },
  );

  app.get(
    '/api/relations/:project/cleaned',
    {
      schema: {
        ...baseSchema,
        summary: 'The examples after denoising and review',
        querystring: z.strictObject({ format: z.enum(['jsonl', 'xlsx', 'csv']) }),
      },
    },
    ({ params, query }, reply) =>
      sendDownload(
        context,
        reply,
        store.getProject(params.project, 'relations'),
        `-cleaned.${query.format}`,
        (file) =>
          fileWorker.runTask('labels', 'writeCleanedRows', {
            ...getDenoisingInput(context, params.project),
            file,
          }),
      ),
  );

  app.post(
    '/api/relations/:project/train',
    {
      schema: {
        ...baseSchema,
        summary: 'Train, on the cleaned set if there is one',
        body: schemas.trainingOptions,
        response: jobResponse,
      },
    },
    async ({ params, body }, reply) =>
      reply.code(202).send(await startRun(context, getProjectId(params), 'train', body)),
  );

  app.post(
    '/api/relations/:project/resume',
    {
      schema: {
        ...baseSchema,
        summary:
          'Continue an unfinished denoising or training from its checkpoint, with its settings',
        response: jobResponse,
      },
    },
    async ({ params }, reply) =>
      reply.code(202).send(await resumeRun(context, getProjectId(params))),
  );

  app.post(
    '/api/relations/:project/update',
    {
      schema: {
        ...baseSchema,
        summary: 'Update the model from the reviewed labels and triples, without training again',
        response: jobResponse,
      },
    },
    async ({ params }, reply) => reply.code(202).send(startUpdate(context, getProjectId(params))),
  );

  app.post(
    '/api/relations/:project/extract',
    {
      schema: {
        ...baseSchema,
        summary: 'Extract the triples of a text or an upload. Earlier extractions are retained',
        body: z.union([
          z.strictObject({ text: z.string().min(1), minConfidence }),
          z.strictObject({ upload: z.uuid(), minConfidence }),
        ]),
        response: jobResponse,
      },
    },
    async ({ params, body }, reply) =>
      reply.code(202).send(startExtracting(context, getProjectId(params), body)),
  );

  app.get(
    '/api/relations/:project/extraction',
    {
      schema: {
        ...baseSchema,
        summary: 'An extraction: its triples, and the text with their entities marked',
        querystring: z.strictObject({ job: extractionId }),
        response: { 200: schemas.extraction },
      },
    },
    async ({ params, query }) => getExtraction(context, getProjectId(params), query.job).result,
  );

  app.delete(
    '/api/relations/:project/extractions/:job',
    {
      schema: {
        ...baseSchema,
        params: projectParams.extend({ job: z.uuid() }),
        summary: 'Delete an extraction',
      },
    },
    async ({ params }, reply) => {
      const { jobId } = getExtraction(context, getProjectId(params), params.job);
      await jobs.removeJob(store.getJob(jobId));
      return reply.code(204).send();
    },
  );

  app.get(
    '/api/relations/:project/graph',
    {
      schema: {
        ...baseSchema,
        summary: 'Every triple of an extraction',
        querystring: z.strictObject({ format: z.enum(['jsonl', 'ttl', 'tsv']), job: extractionId }),
      },
    },
    ({ params, query }, reply) => {
      const project = store.getProject(params.project, 'relations');
      const directory = paths.getJobPath(
        project.id,
        getExtraction(context, project.id, query.job).jobId,
      );
      const graphFile = getStatePath(context, project.id, 'graph');
      return sendDownload(context, reply, project, `-graph.${query.format}`, (file) =>
        fileWorker.runTask('relations', 'writeTriples', { directory, graphFile, file }),
      );
    },
  );
}
