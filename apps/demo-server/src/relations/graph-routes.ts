// The routes of a relation project's graph.
import { graphDecisionSchema } from '@fewlabel/relation-data/decisions';
import * as z from 'zod';
import type { App, Context } from '../context.js';
import { requireFound } from '../http/http-error.js';
import { LIMITS } from '../options.js';
import { createListSchema, jobResponse, name, projectParams } from '../projects/schemas.js';
import { sendDownload } from '../projects/transfers.js';
import { getGraphStatus, startGraphExtraction, startReading } from './graph-actions.js';
import * as schemas from './graph-schemas.js';
import { getStatePath } from './project-state.js';

const PATH = '/api/relations/:project/project-graph';
const FILE_SUFFIXES = {
  jsonl: '-graph.jsonl',
  ttl: '-graph.ttl',
  tsv: '-graph.tsv',
  neo4j: '-neo4j.zip',
  gold: '-gold.jsonl',
  decisions: '-decisions.csv',
};
const baseSchema = { tags: ['project graph'], params: projectParams };

type Params = z.output<typeof projectParams>;

function locateGraph(context: Context, { project }: Params): { graphFile: string } {
  return {
    graphFile: getStatePath(context, context.store.getProject(project, 'relations').id, 'graph'),
  };
}

function addDocumentRoutes(app: App, context: Context): void {
  const getProjectId = ({ project }: Params): string =>
    context.store.getProject(project, 'relations').id;

  app.get(
    PATH,
    {
      schema: {
        ...baseSchema,
        summary: 'The graph’s counts, and the state of each upload with the role `text`',
        response: { 200: schemas.graphStatus },
      },
    },
    ({ params }) => getGraphStatus(context, getProjectId(params)),
  );

  app.post(
    `${PATH}/read`,
    {
      schema: {
        ...baseSchema,
        summary: 'Read the new uploads with the role `text` into the graph',
        body: z
          .strictObject({ upload: z.uuid().optional().describe('One to read again') })
          .nullish(),
        response: jobResponse,
      },
    },
    async ({ params, body }, reply) =>
      reply.code(202).send(startReading(context, getProjectId(params), body?.upload)),
  );

  app.post(
    `${PATH}/extract`,
    {
      schema: {
        ...baseSchema,
        summary: 'Read the new uploads, and extract each document that the current model has not',
        body: z
          .strictObject({
            minConfidence: z
              .number()
              .gt(0)
              .max(1)
              .nullish()
              .describe('`null` selects the model’s threshold. Default: as in the last extraction'),
          })
          .nullish(),
        response: jobResponse,
      },
    },
    async ({ params, body }, reply) =>
      reply
        .code(202)
        .send(startGraphExtraction(context, getProjectId(params), body?.minConfidence)),
  );

  app.get(
    `${PATH}/sentences`,
    {
      schema: {
        ...baseSchema,
        summary: 'The documents’ sentences, with the triples that each states',
        querystring: schemas.sentenceQuery,
        response: { 200: schemas.sentences },
      },
    },
    ({ params, query: { upload: source, ...query } }) =>
      context.fileWorker.runTask('graph', 'findSentences', {
        ...locateGraph(context, params),
        ...query,
        source,
      }),
  );
}

function addQueryRoutes(app: App, context: Context): void {
  const { fileWorker } = context;

  app.get(
    `${PATH}/triples`,
    {
      schema: {
        ...baseSchema,
        summary: 'A range of triples, each with its most confident sentence',
        querystring: schemas.tripleQuery,
        response: { 200: schemas.triples },
      },
    },
    ({ params, query }) =>
      fileWorker.runTask('graph', 'findTriples', { ...locateGraph(context, params), ...query }),
  );

  app.get(
    `${PATH}/triple`,
    {
      schema: {
        ...baseSchema,
        summary: 'One triple, with up to 100 sentences of evidence',
        querystring: schemas.tripleKey,
        response: { 200: schemas.triple },
      },
    },
    async ({ params, query }) =>
      requireFound(
        await fileWorker.runTask('graph', 'findTriple', {
          ...locateGraph(context, params),
          ...query,
        }),
        'triple',
        [query.head, query.relation, query.tail].join(' → '),
      ),
  );

  app.get(
    `${PATH}/view`,
    {
      schema: {
        ...baseSchema,
        summary: 'Up to 5,000 triples without evidence, to draw them',
        querystring: schemas.tripleFilter,
        response: { 200: schemas.view },
      },
    },
    ({ params, query }) =>
      fileWorker.runTask('graph', 'getView', { ...locateGraph(context, params), ...query }),
  );

  app.get(
    `${PATH}/entities`,
    {
      schema: {
        ...baseSchema,
        summary: 'Up to 20 entities whose name or alias contains a text',
        querystring: z.strictObject({ search: z.string().min(1).max(1000) }),
        response: { 200: createListSchema(schemas.entitySummary) },
      },
    },
    ({ params, query }) =>
      fileWorker.runTask('graph', 'findEntities', { ...locateGraph(context, params), ...query }),
  );

  app.get(
    `${PATH}/entity`,
    {
      schema: {
        ...baseSchema,
        summary: 'One entity, with its mentions by surface form and document',
        querystring: z.strictObject({ entity: z.string().describe('An id or a name') }),
        response: { 200: schemas.entityDetails },
      },
    },
    ({ params, query }) =>
      fileWorker.runTask('graph', 'getEntity', { ...locateGraph(context, params), ...query }),
  );

  app.get(
    `${PATH}/export`,
    {
      schema: {
        ...baseSchema,
        summary: 'The graph with its decisions applied, its gold rows, or its decisions',
        querystring: schemas.exportQuery,
      },
    },
    ({ params, query }, reply) =>
      sendDownload(
        context,
        reply,
        context.store.getProject(params.project, 'relations'),
        FILE_SUFFIXES[query.format],
        (file) =>
          fileWorker.runTask('graph', 'writeExport', {
            ...locateGraph(context, params),
            ...query,
            file,
          }),
      ),
  );
}

function addDecisionRoutes(app: App, context: Context): void {
  const { fileWorker } = context;

  app.get(
    `${PATH}/decisions`,
    {
      schema: {
        ...baseSchema,
        summary: 'The decisions, the newest first',
        querystring: schemas.rangeQuery,
        response: {
          200: z.object({
            total: z.int(),
            decisions: z.array(
              z.object({ id: z.int(), created: z.string(), decision: graphDecisionSchema }),
            ),
          }),
        },
      },
    },
    ({ params, query }) =>
      fileWorker.runTask('graph', 'listDecisions', { ...locateGraph(context, params), ...query }),
  );

  app.post(
    `${PATH}/decisions`,
    {
      schema: {
        ...baseSchema,
        summary: 'Accept, reject, relabel or add triples, and merge or split entities',
        body: z.strictObject({
          decisions: z.array(graphDecisionSchema).min(1).max(LIMITS.batchedReviews),
        }),
        response: { 200: schemas.decisionResult },
      },
    },
    ({ params, body }) =>
      fileWorker.runTask('graph', 'storeDecisions', { ...locateGraph(context, params), ...body }),
  );

  app.delete(
    `${PATH}/decisions/:id`,
    {
      schema: {
        ...baseSchema,
        params: projectParams.extend({ id: z.coerce.number().int().min(1) }),
        summary: 'Undo a decision',
      },
    },
    async ({ params }, reply) => {
      const request = { ...locateGraph(context, params), id: params.id };
      await fileWorker.runTask('graph', 'undoDecision', request);
      return reply.code(204).send();
    },
  );

  app.put(
    `${PATH}/relations`,
    {
      schema: {
        ...baseSchema,
        summary: 'Declare the relations to mark in sentences',
        body: z.strictObject({ relations: z.array(name).max(1000) }),
      },
    },
    async ({ params, body }, reply) => {
      await fileWorker.runTask('graph', 'setRelations', {
        ...locateGraph(context, params),
        ...body,
      });
      return reply.code(204).send();
    },
  );
}

export function addGraphRoutes(app: App, context: Context): void {
  for (const addRoutes of [addDocumentRoutes, addQueryRoutes, addDecisionRoutes])
    addRoutes(app, context);
}
