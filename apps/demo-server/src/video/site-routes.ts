// The routes that define a site's rounds: the checklist, the schedule, the zones and the file names.
import { isDeepStrictEqual } from 'node:util';
import { parseOptions, type Message } from '@fewlabel/core';
import * as z from 'zod';
import type { App, Context } from '../context.js';
import { createHttpError, requireFound } from '../http/http-error.js';
import { messages } from '../messages.js';
import { LIMITS } from '../options.js';
import { projectParams } from '../projects/schemas.js';
import { sendDownload } from '../projects/transfers.js';
import * as schemas from './site-schemas.js';
import { isSameName, type StoredZone, type Zone } from './site-schemas.js';

const baseSchema = { tags: ['video'], params: projectParams };
const zoneParams = projectParams.extend({ zone: z.coerce.number().int() });
const uploadBody = z.strictObject({ upload: z.uuid() });
const PREVIOUS_DESCRIPTION =
  'The list that the client last read. If it has changed, the status is 409';

/** Throws CONFLICT if another client has stored a list that differs from `previous`. */
function checkUnchanged(
  stored: unknown,
  previous: unknown,
  edited: unknown,
  conflict: Message,
): void {
  if (previous && stored && ![previous, edited].some((list) => isDeepStrictEqual(stored, list)))
    throw createHttpError('CONFLICT', conflict);
}

function addZoneRoutes(app: App, context: Context): void {
  const { store, fileWorker, watcher } = context;
  const listZones = (projectId: string): StoredZone[] =>
    store.video.listZones(store.getProject(projectId, 'video').id);
  const getZone = (projectId: string, id: number): StoredZone =>
    requireFound(
      listZones(projectId).find((zone) => zone.id === id),
      'zone',
      String(id),
    );
  const checkUnused = (projectId: string, { name }: Zone): void => {
    if (store.getProject(projectId).notes.checklist?.some(({ zone }) => isSameName(name, zone)))
      throw createHttpError('CONFLICT', messages.zoneInUse({ name }));
  };
  const saveZone = async (projectId: string, zone: Zone, id?: number): Promise<StoredZone> => {
    await fileWorker.runTask('video', 'validateZone', zone);
    const others = listZones(projectId).filter((other) => other.id !== id);
    const replaced = id === undefined ? undefined : getZone(projectId, id);
    if (replaced && !isSameName(replaced.name, zone.name)) checkUnused(projectId, replaced);
    if (others.some(({ name }) => isSameName(name, zone.name)))
      throw createHttpError('CONFLICT', messages.duplicateZone({ name: zone.name }));
    if (others.length >= LIMITS.zones)
      throw createHttpError('CONFLICT', messages.tooManyZones({ maxCount: LIMITS.zones }));
    const saved = store.video.saveZone(projectId, zone, id);
    void watcher.synchronize();
    return saved;
  };

  app.post(
    '/api/video/:project/zones',
    {
      schema: {
        ...baseSchema,
        summary: 'Add a zone, which checklist steps can then name',
        body: schemas.zone,
        response: { 201: schemas.storedZone },
      },
    },
    async ({ params, body }, reply) => reply.code(201).send(await saveZone(params.project, body)),
  );

  app.put(
    '/api/video/:project/zones/:zone',
    {
      schema: {
        ...baseSchema,
        params: zoneParams,
        summary: 'Replace a zone',
        body: schemas.zone,
        response: { 200: schemas.storedZone },
      },
    },
    ({ params, body }) => saveZone(params.project, body, params.zone),
  );

  app.delete(
    '/api/video/:project/zones/:zone',
    {
      schema: {
        ...baseSchema,
        params: zoneParams,
        summary: 'Delete a zone that the checklist does not name',
      },
    },
    async ({ params }, reply) => {
      checkUnused(params.project, getZone(params.project, params.zone));
      store.video.removeZone(params.zone);
      return reply.code(204).send();
    },
  );

  app.get(
    '/api/video/:project/zones/export',
    {
      schema: {
        ...baseSchema,
        summary: 'The zones, as the table that `fewlabel video check --zones` reads',
        querystring: z.strictObject({ format: z.enum(['xlsx', 'csv']) }),
      },
    },
    ({ params, query }, reply) =>
      sendDownload(
        context,
        reply,
        store.getProject(params.project, 'video'),
        `-zones.${query.format}`,
        (file) =>
          fileWorker.runTask('video', 'writeZones', { zones: listZones(params.project), file }),
      ),
  );
}

export function addSiteRoutes(app: App, context: Context): void {
  const { store, paths, fileWorker, watcher } = context;
  const getProjectId = ({ project }: { project: string }): string =>
    store.getProject(project, 'video').id;

  app.put(
    '/api/video/:project/checklist',
    {
      schema: {
        ...baseSchema,
        summary: 'Set the requirements of a complete round, directly or from an uploaded table',
        body: z.union([
          z.strictObject({
            checklist: schemas.checklist,
            previous: schemas.checklist.optional().describe(PREVIOUS_DESCRIPTION),
          }),
          uploadBody,
        ]),
        response: { 200: schemas.checklist },
      },
    },
    async ({ params, body }) => {
      const project = getProjectId(params);
      const readUpload = (id: string): Promise<unknown> =>
        fileWorker.runTask(
          'video',
          'readChecklist',
          paths.getInputFile(store.getUpload(project, id, 'checklist')),
        );
      const checklist =
        'checklist' in body
          ? body.checklist
          : parseOptions(schemas.checklist, await readUpload(body.upload));
      const previous = 'checklist' in body ? body.previous : undefined;
      checkUnchanged(
        store.getProject(project).notes.checklist,
        previous,
        checklist,
        messages.checklistChanged(),
      );
      store.updateMetadata(project, { checklist: checklist.length > 0 ? checklist : undefined });
      void watcher.synchronize();
      return checklist;
    },
  );

  app.put(
    '/api/video/:project/schedule',
    {
      schema: {
        ...baseSchema,
        summary: 'Set when rounds are due, directly or from an uploaded table',
        body: z.union([
          z.strictObject({
            schedule: schemas.schedule,
            previous: schemas.schedule.optional().describe(PREVIOUS_DESCRIPTION),
          }),
          uploadBody,
        ]),
        response: { 200: schemas.schedule },
      },
    },
    async ({ params, body }) => {
      const project = getProjectId(params);
      const readUpload = (id: string): Promise<unknown> =>
        fileWorker.runTask(
          'video',
          'readSchedule',
          paths.getInputFile(store.getUpload(project, id, 'schedule')),
        );
      const schedule =
        'schedule' in body
          ? body.schedule
          : parseOptions(schemas.schedule, await readUpload(body.upload));
      const previous = 'schedule' in body ? body.previous : undefined;
      checkUnchanged(
        store.video.getSettings(getProjectId(params)).schedule,
        previous,
        schedule,
        messages.scheduleChanged(),
      );
      store.video.updateSettings(project, { schedule });
      void watcher.synchronize();
      return schedule;
    },
  );

  app.put(
    '/api/video/:project/file-names',
    {
      schema: {
        ...baseSchema,
        summary: 'Set how the camera and the start are read from the names of recordings',
        body: schemas.fileNames,
        response: { 200: schemas.fileNames },
      },
    },
    async ({ params, body }) => {
      if (body.namePattern !== undefined)
        await fileWorker.runTask('video', 'validateNamePattern', body.namePattern);
      store.video.updateSettings(getProjectId(params), { fileNames: body });
      void watcher.synchronize();
      return body;
    },
  );

  addZoneRoutes(app, context);
}
