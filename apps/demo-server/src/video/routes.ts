// The routes of a video project as a whole: its overview, its jobs and its export.
import * as z from 'zod';
import type { App, Context } from '../context.js';
import { jobResponse, projectParams, strings } from '../projects/schemas.js';
import { sendDownload } from '../projects/transfers.js';
import { countUnlearnedEdits, startDetecting, startTraining } from './actions.js';
import { getProjectInput, getTrainedProjectInput } from './project-input.js';
import { addRecordingRoutes } from './recording-routes.js';
import { addRoundRoutes } from './round-routes.js';
import * as schemas from './schemas.js';
import { addSiteRoutes } from './site-routes.js';

const baseSchema = { tags: ['video'], params: projectParams };

export function addVideoRoutes(app: App, context: Context): void {
  const { store, paths, fileWorker, watcher } = context;

  app.get(
    '/api/video/:project',
    {
      schema: {
        ...baseSchema,
        summary: 'The model, the checklist, zones and schedule, and each recording’s verdict',
        response: { 200: schemas.overview },
      },
    },
    async ({ params: { project } }) => {
      const input = getProjectInput(context, project);
      const { checklist, zones, schedule, fileNames, models } = input;
      const model = store.findResult(project, 'train', schemas.storedModel)?.result;
      return {
        ...{ model, checklist, zones, schedule, fileNames },
        timeZone: Temporal.Now.timeZoneId(),
        hasCameras: watcher.sources !== undefined,
        modelVersion: models.length,
        unlearnedEdits: model ? countUnlearnedEdits(context, project, model) : 0,
        ...(model
          ? paths.redactPaths(await fileWorker.runTask('video', 'listVerdicts', input))
          : { recordings: [] }),
      };
    },
  );

  app.post(
    '/api/video/:project/train',
    {
      schema: {
        ...baseSchema,
        summary:
          'Make a new model, which checks the training clips and the new recordings. Past verdicts stay',
        body: z.strictObject({ method: schemas.trainingMethod.optional() }).nullish(),
        response: jobResponse,
      },
    },
    async ({ params, body }, reply) =>
      reply
        .code(202)
        .send(
          startTraining(
            context,
            store.getProject(params.project, 'video').id,
            body?.method ?? 'full',
          ),
        ),
  );

  app.post(
    '/api/video/:project/detect',
    {
      schema: {
        ...baseSchema,
        summary:
          'Detect the actions in new recordings, and in the zones that the checklist has gained',
        body: z
          .strictObject({
            recheck: z
              .union([z.boolean(), z.array(z.uuid())])
              .optional()
              .describe('The recordings that the newest model checks again, or `true` for all'),
          })
          .nullish(),
        response: jobResponse,
      },
    },
    async ({ params, body }, reply) =>
      reply.code(202).send(startDetecting(context, params.project, body?.recheck ?? false)),
  );

  app.get(
    '/api/video/:project/export',
    {
      schema: {
        ...baseSchema,
        summary: 'The actions of every recording, with the corrections applied',
        querystring: z.strictObject({ format: z.enum(['xlsx', 'csv', 'json']) }),
      },
    },
    ({ params, query }, reply) =>
      sendDownload(
        context,
        reply,
        store.getProject(params.project, 'video'),
        `-actions.${query.format}`,
        (file) =>
          fileWorker.runTask('video', 'writeDetections', {
            ...getTrainedProjectInput(context, params.project),
            file,
          }),
      ),
  );

  app.post(
    '/api/video/select-recordings',
    {
      schema: {
        tags: ['video'],
        summary:
          'Of the file names in a client’s directory, select the recordings, without thumbnails, indexes and deleted files',
        body: z.strictObject({ paths: strings }),
        response: { 200: strings },
      },
    },
    ({ body }) => fileWorker.runTask('video', 'selectRecordings', body.paths),
  );

  for (const addRoutes of [addRecordingRoutes, addSiteRoutes, addRoundRoutes])
    addRoutes(app, context);
}
