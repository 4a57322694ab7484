// The routes of one recording: its tags, timeline, corrections, poses and playback.
import { existsSync } from 'node:fs';
import { withMessage } from '@fewlabel/core';
import * as z from 'zod';
import type { App, Context } from '../context.js';
import { requireFound } from '../http/http-error.js';
import { messages } from '../messages.js';
import { LIMITS } from '../options.js';
import { jobResponse, name, uploadParams, type Upload } from '../projects/schemas.js';
import { sendVideo } from '../projects/transfers.js';
import { saveTags, startConverting } from './actions.js';
import { getTrainedProjectInput } from './project-input.js';
import * as schemas from './schemas.js';

const PATH = '/api/video/:project/recordings/:upload';
const baseSchema = { tags: ['video'], params: uploadParams };

const poseQuery = z
  .strictObject({
    from: z.coerce.number().min(0),
    to: z.coerce.number(),
    zone: name
      .optional()
      .describe('Selects the poses in this zone’s crop. Default: the full frame'),
  })
  .refine(
    ({ from, to }) => from < to && to - from <= LIMITS.poseSeconds,
    withMessage(messages.invalidPoseRange({ maxSeconds: LIMITS.poseSeconds })),
  );

export function addRecordingRoutes(app: App, context: Context): void {
  const { store, paths, fileWorker, poseWorker } = context;
  const getRecording = (params: { project: string; upload: string }): Upload =>
    store.getUpload(store.getProject(params.project, 'video').id, params.upload, 'recording');

  app.put(
    `${PATH}/tags`,
    {
      schema: {
        ...baseSchema,
        summary:
          'Set the actions in a recording, which makes it a training clip. An empty list means that it has none, and `null` excludes it from training',
        body: z.strictObject({
          tags: schemas.tags,
          previous: schemas.tags
            .optional()
            .describe(
              'The tags that the client last read. With them, only the difference is applied, so other people’s changes are retained',
            ),
        }),
      },
    },
    async ({ params, body }, reply) => {
      saveTags(context, getRecording(params), body.tags, body.previous);
      return reply.code(204).send();
    },
  );

  app.get(
    PATH,
    {
      schema: {
        ...baseSchema,
        summary: 'A recording’s timeline, attention curve, corrections and rounds',
        response: { 200: schemas.recording },
      },
    },
    async ({ params }) => {
      const { id, project } = getRecording(params);
      const edits = store.video.listEdits(project).filter(({ upload }) => upload === id);
      const input = { ...getTrainedProjectInput(context, project), upload: id };
      return {
        ...paths.redactPaths(await fileWorker.runTask('video', 'getRecording', input)),
        edits,
      };
    },
  );

  app.post(
    `${PATH}/edits`,
    {
      schema: {
        ...baseSchema,
        summary:
          'Correct the detected actions. The verdict changes at once, and the next model learns from it',
        body: z.strictObject({ corrections: schemas.corrections }),
        response: { 201: schemas.edit },
      },
    },
    async ({ params, body: { corrections } }, reply) => {
      const { id, project } = getRecording(params);
      await fileWorker.runTask('video', 'validateCorrections', {
        ...getTrainedProjectInput(context, project),
        upload: id,
        corrections,
      });
      // The recording may have been deleted meanwhile.
      return reply.code(201).send(store.video.addEdit(getRecording(params).id, corrections));
    },
  );

  app.delete(
    `${PATH}/edits/:edit`,
    {
      schema: {
        ...baseSchema,
        summary: 'Undo an edit',
        params: uploadParams.extend({ edit: z.coerce.number().int() }),
      },
    },
    async ({ params }, reply) => {
      store.video.removeEdit(getRecording(params).id, params.edit);
      return reply.code(204).send();
    },
  );

  app.get(
    `${PATH}/poses`,
    {
      schema: {
        ...baseSchema,
        summary: 'The skeletons that the model sees between two times',
        querystring: poseQuery,
        response: { 200: schemas.poses },
      },
    },
    async ({ params, query: { from, to, zone: zoneName } }) => {
      const upload = getRecording(params);
      const zone =
        zoneName === undefined
          ? undefined
          : requireFound(
              store.video.listZones(upload.project).find((other) => other.name === zoneName),
              'zone',
              zoneName,
            );
      const [file, cache] = [
        paths.getUploadPath(upload),
        paths.getProjectPath(upload.project, 'features'),
      ];
      return poseWorker.runTask('videoModel', 'readPoses', { file, cache, from, to, zone });
    },
  );

  app.get(
    `${PATH}/playback`,
    {
      schema: {
        ...baseSchema,
        summary: 'Whether to convert a recording before playing it',
        response: { 200: schemas.playback },
      },
    },
    async ({ params }) => {
      const upload = getRecording(params);
      if (existsSync(paths.getPlayablePath(upload))) return { needsConversion: false };
      return {
        needsConversion: await fileWorker.runTask(
          'video',
          'needsConversion',
          paths.getUploadPath(upload),
        ),
      };
    },
  );

  app.get(
    `${PATH}/media`,
    {
      schema: { ...baseSchema, summary: 'The recording, or its converted copy once there is one' },
    },
    async ({ params }, reply) => {
      const upload = getRecording(params);
      return sendVideo(
        reply,
        [paths.getPlayablePath(upload)].find(existsSync) ?? paths.getUploadPath(upload),
      );
    },
  );

  app.post(
    `${PATH}/convert`,
    {
      schema: {
        ...baseSchema,
        summary: 'Transcode a copy that browsers play in sync with the timeline',
        response: jobResponse,
      },
    },
    async ({ params }, reply) =>
      reply.code(202).send(startConverting(context, getRecording(params))),
  );
}
