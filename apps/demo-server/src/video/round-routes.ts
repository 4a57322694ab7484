// The routes of rounds: the day's board and report, overrides, and the live cameras.
import { hash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { glob, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import * as z from 'zod';
import type { App, Context } from '../context.js';
import { createHttpError } from '../http/http-error.js';
import { messages } from '../messages.js';
import { createListSchema, projectParams, upload as uploadSchema } from '../projects/schemas.js';
import { sendDownload, sendVideo } from '../projects/transfers.js';
import { importRound } from './live-import.js';
import { getTrainedProjectInput } from './project-input.js';
import * as schemas from './round-schemas.js';
import type { Round, RoundDetails, StoredOverride } from './round-schemas.js';

const PATH = '/api/video/:project/rounds/:round';
const baseSchema = { tags: ['video'], params: projectParams };
const roundSchema = { ...baseSchema, params: schemas.roundParams };

type RoundParams = z.output<typeof schemas.roundParams>;

async function getRound(
  context: Context,
  { project, round: key }: RoundParams,
): Promise<RoundDetails> {
  const input = { ...getTrainedProjectInput(context, project), key };
  return context.paths.redactPaths(await context.fileWorker.runTask('video', 'getRound', input));
}

/** Reads the store again, since another request may have changed the override while `round` was computed. */
function findCurrentOverride(
  { store }: Context,
  projectId: string,
  round: Round,
): StoredOverride | undefined {
  return store.video
    .listOverrides(projectId)
    .findLast(
      (stored) =>
        stored.id === round.override?.id ||
        (stored.round === round.id &&
          stored.startTime === round.startTime &&
          stored.upload === round.recordings.at(0)?.upload),
    );
}

function addLiveRoutes(app: App, context: Context): void {
  const { store, paths, fileWorker, watcher } = context;

  app.get(
    '/api/video/:project/live',
    {
      schema: {
        ...baseSchema,
        summary: 'The names and states of the operator’s cameras',
        response: { 200: schemas.live },
      },
    },
    ({ params }) => watcher.getStatus(store.getProject(params.project, 'video').id),
  );

  app.put(
    '/api/video/:project/live',
    {
      schema: {
        ...baseSchema,
        summary: 'Start or stop watching the operator’s cameras with this project',
        body: z.strictObject({ isWatching: z.boolean() }),
        response: { 200: schemas.live },
      },
    },
    async ({ params, body }) => {
      const { id } = store.getProject(params.project, 'video');
      await watcher.setWatching(id, body.isWatching);
      return watcher.getStatus(id);
    },
  );

  app.get(
    `${PATH}/media`,
    {
      schema: {
        ...roundSchema,
        summary: 'One camera’s footage of a live round',
        querystring: z.strictObject({ camera: z.string() }),
      },
    },
    async ({ params, query: { camera } }, reply) => {
      // A player requests many ranges, so the joined file stays until another one is requested.
      const directory = dirname(
        await paths.createTempPath(store.getProject(params.project, 'video').id),
      );
      const file = join(directory, `live-${hash('sha256', params.round + camera)}.mp4`);
      if (!existsSync(file)) {
        for await (const name of glob('live-*.mp4', { cwd: directory }))
          await rm(join(directory, name), { force: true });
        const input = { ...getTrainedProjectInput(context, params.project), key: params.round };
        await fileWorker.runTask('video', 'writeLiveFootage', { ...input, camera, file });
      }
      return sendVideo(reply, file);
    },
  );

  app.post(
    `${PATH}/import`,
    {
      schema: {
        ...roundSchema,
        summary:
          'Copy a live round’s footage into the recordings, one for each camera, where it is retained and can be corrected',
        response: { 201: createListSchema(uploadSchema) },
      },
    },
    async ({ params }, reply) =>
      reply
        .code(201)
        .send(await importRound(context, params.project, await getRound(context, params))),
  );
}

export function addRoundRoutes(app: App, context: Context): void {
  const { store, paths, fileWorker } = context;

  app.get(
    '/api/video/:project/rounds',
    {
      schema: {
        ...baseSchema,
        summary: 'One day’s rounds, and the days that have any',
        querystring: z.strictObject({
          day: schemas.day.optional().describe('Default: the latest day'),
        }),
        response: { 200: schemas.board },
      },
    },
    async ({ params, query }) =>
      paths.redactPaths(
        await fileWorker.runTask('video', 'getBoard', {
          ...getTrainedProjectInput(context, params.project),
          ...query,
        }),
      ),
  );

  app.get(
    '/api/video/:project/report',
    {
      schema: {
        ...baseSchema,
        summary: 'One day’s report, as `fewlabel video check --out` writes it',
        querystring: z.strictObject({ day: schemas.day, format: z.enum(['html', 'xlsx', 'csv']) }),
      },
    },
    ({ params, query: { day, format } }, reply) =>
      sendDownload(
        context,
        reply,
        store.getProject(params.project, 'video'),
        `-rounds-${day}.${format}`,
        (file) =>
          fileWorker.runTask('video', 'writeReport', {
            ...getTrainedProjectInput(context, params.project),
            day,
            file,
          }),
      ),
  );

  app.get(
    PATH,
    { schema: { ...roundSchema, summary: 'One round', response: { 200: schemas.roundDetails } } },
    ({ params }) => getRound(context, params),
  );

  app.put(
    `${PATH}/override`,
    {
      schema: {
        ...roundSchema,
        summary: 'Replace a round’s verdict with a supervisor’s',
        body: schemas.override.extend({
          previous: z
            .int()
            .nullable()
            .optional()
            .describe(
              'The id of the override that the client last read, or `null`. If there is another, the status is 409',
            ),
        }),
      },
    },
    async ({ params, body: { previous, ...override } }, reply) => {
      const round = await getRound(context, params);
      const current = findCurrentOverride(context, params.project, round);
      if (current && previous !== undefined && previous !== current.id)
        throw createHttpError(
          'CONFLICT',
          messages.overrideChanged({ note: current.override.note }),
        );
      const { id, startTime, recordings } = round;
      store.video.addOverride(
        params.project,
        { round: id, upload: recordings.at(0)?.upload, startTime, override },
        current?.id,
      );
      return reply.code(204).send();
    },
  );

  app.delete(
    `${PATH}/override`,
    { schema: { ...roundSchema, summary: 'Restore the verdict that the checklist gives' } },
    async ({ params }, reply) => {
      const current = findCurrentOverride(context, params.project, await getRound(context, params));
      if (current) store.video.removeOverride(current.id);
      return reply.code(204).send();
    },
  );

  addLiveRoutes(app, context);
}
