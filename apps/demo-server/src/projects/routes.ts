// The routes for projects, their uploads and their jobs.
import * as z from 'zod';
import type { App, Context } from '../context.js';
import { checkUploadUnused, createProject, deleteProject, deleteUpload } from './actions.js';
import * as schemas from './schemas.js';
import { receiveUpload } from './transfers.js';

const { projectParams, uploadParams } = schemas;
const tags = ['projects'];

function addUploadRoutes(app: App, context: Context): void {
  const { store } = context;

  app.register(async (scope: App) => {
    scope.removeAllContentTypeParsers();
    scope.addContentTypeParser('*', (_request, _body, done) => done(null));
    scope.post(
      '/api/projects/:project/uploads',
      {
        schema: {
          tags,
          summary: 'Upload a file, whose bytes are the request’s body',
          params: projectParams,
          querystring: z.strictObject({
            name: schemas.name,
            role: schemas.role,
            duplicate: z
              .enum(['add', 'skip'])
              .default('add')
              .describe(
                'With `skip`, an upload with the same role, name and bytes is returned instead of a copy',
              ),
          }),
          response: { 201: schemas.upload },
        },
      },
      async ({ params, query: { duplicate, ...query }, raw, headers }, reply) => {
        const project = store.getProject(params.project).id;
        return reply.code(201).send(
          await receiveUpload(
            context,
            raw,
            Number(headers['content-length']),
            {
              project,
              ...query,
            },
            duplicate === 'skip',
          ),
        );
      },
    );
  });

  app.put(
    '/api/projects/:project/uploads/:upload/layout',
    {
      schema: {
        tags,
        summary: 'Set the options for reading a file. The project remembers the encoding',
        params: uploadParams,
        body: schemas.layout,
        response: { 200: schemas.upload },
      },
    },
    async ({ params, body }) => {
      const upload = store.getUpload(params.project, params.upload);
      checkUploadUnused(context, upload);
      store.updateUpload(upload.id, 'layout', body);
      if (body.encoding !== undefined && !/^utf-?8$/i.test(body.encoding))
        store.updateMetadata(upload.project, { encoding: body.encoding });
      return { ...upload, layout: body };
    },
  );

  app.delete(
    '/api/projects/:project/uploads/:upload',
    {
      schema: {
        tags,
        summary: 'Delete an upload, with its extractions or its poses and detection',
        params: uploadParams,
      },
    },
    async ({ params }, reply) => {
      await deleteUpload(context, store.getUpload(params.project, params.upload));
      return reply.code(204).send();
    },
  );
}

function addJobRoutes(app: App, { store, jobs }: Context): void {
  const schema = {
    tags: ['jobs'],
    params: z.object({ job: z.uuid() }),
    response: { 200: schemas.job },
  };
  app.get(
    '/api/jobs/:job',
    { schema: { ...schema, summary: 'A job’s status and progress' } },
    async ({ params }) => jobs.attachProgress(store.getJob(params.job)),
  );
  app.post(
    '/api/jobs/:job/cancel',
    { schema: { ...schema, summary: 'Cancel a job' } },
    async ({ params }) => {
      await jobs.cancelJob(params.job);
      return store.getJob(params.job);
    },
  );
}

export function addProjectRoutes(app: App, context: Context): void {
  const { store, jobs, settings } = context;

  app.get(
    '/api/projects',
    {
      schema: {
        tags,
        summary: 'Every project, the newest first, and the limit of an upload in megabytes',
        response: {
          200: z.object({
            projects: schemas.createListSchema(schemas.project),
            maxUpload: z.number(),
            hasToken: z.boolean().describe('Whether the server requires a token'),
          }),
        },
      },
    },
    async () => ({
      projects: store.listProjects(),
      maxUpload: settings.maxUpload,
      hasToken: settings.token !== undefined,
    }),
  );

  app.post(
    '/api/projects',
    {
      schema: {
        tags,
        summary: 'Create a project',
        body: z.strictObject({ bench: schemas.taskType, name: schemas.name }),
        response: { 201: schemas.project },
      },
    },
    async ({ body }, reply) =>
      reply.code(201).send(await createProject(context, body.bench, body.name)),
  );

  app.get(
    '/api/projects/:project',
    {
      schema: {
        tags,
        summary: 'A project with its uploads and jobs',
        params: projectParams,
        response: { 200: schemas.projectDetails },
      },
    },
    async ({ params: { project } }) => ({
      ...store.getProject(project),
      uploads: store.listUploads(project),
      jobs: store.listJobs(project).map((job) => jobs.attachProgress(job)),
    }),
  );

  app.patch(
    '/api/projects/:project',
    {
      schema: {
        tags,
        summary: 'Rename a project',
        params: projectParams,
        body: z.strictObject({ name: schemas.name }),
        response: { 200: schemas.project },
      },
    },
    async ({ params, body }) => {
      store.renameProject(params.project, body.name);
      return store.getProject(params.project);
    },
  );

  app.delete(
    '/api/projects/:project',
    {
      schema: {
        tags,
        summary: 'Delete a project with its files, models and reviews',
        params: projectParams,
      },
    },
    async ({ params }, reply) => {
      await deleteProject(context, store.getProject(params.project).id);
      return reply.code(204).send();
    },
  );

  addUploadRoutes(app, context);
  addJobRoutes(app, context);
}
