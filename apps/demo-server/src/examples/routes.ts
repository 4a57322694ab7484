// Example projects, which start with their first job running.
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { PRIVATE_FILE_MODE } from '@fewlabel/core';
import * as z from 'zod';
import type { App, Context } from '../context.js';
import { startTraining } from '../hazard/actions.js';
import { trainingOptions } from '../hazard/schemas.js';
import { createProject } from '../projects/actions.js';
import { name, project as projectSchema, taskType, type TaskType } from '../projects/schemas.js';
import { registerUpload } from '../projects/transfers.js';
import { startRun } from '../relations/training-actions.js';
import { trainModel } from '../video/actions.js';

const language = z.enum(['en', 'zh']);

const EXAMPLES: Record<
  TaskType,
  (
    context: Context,
    project: string,
    exampleLanguage: z.output<typeof language>,
  ) => Promise<unknown>
> = {
  async hazard(context, project) {
    const file = await context.paths.createTempPath(project, '.csv');
    const taxonomy = await context.fileWorker.runTask('examples', 'writeWorkplaceReports', file);
    const { id } = await registerUpload(context, file, {
      project,
      role: 'table',
      name: 'synthetic-reports.csv',
    });
    return startTraining(
      context,
      project,
      trainingOptions.parse({
        table: id,
        label: 'category',
        text: ['narrative'],
        id: 'report',
        taxonomy,
      }),
    );
  },

  async relations(context, project, language) {
    const file = await context.paths.createTempPath(project, '.jsonl');
    const sampleText = await context.fileWorker.runTask('examples', 'writeRelations', {
      file,
      language,
    });
    context.store.updateMetadata(project, { sampleText });
    const { id } = await registerUpload(context, file, {
      project,
      role: 'examples',
      name: 'noisy-examples.jsonl',
    });
    const document = await context.paths.createTempPath(project, '.txt');
    await writeFile(document, sampleText, { flush: true, mode: PRIVATE_FILE_MODE });
    await registerUpload(context, document, { project, role: 'text', name: 'sample.txt' });
    return startRun(context, project, 'denoise', { examples: id, size: 'small' });
  },

  async video(context, project) {
    const { store, jobs } = context;
    return jobs.startJob(project, 'train', {
      async run(job) {
        const { videos, checklist } = await job.runTask('examples', 'writeRounds', job.directory);
        store.updateMetadata(project, { checklist });
        let hour = 8;
        for (const { name, labels = null } of videos) {
          const { id } = await registerUpload(context, join(job.directory, name), {
            project,
            role: 'recording',
            // The rounds get a recorder's names, which put them on a day's board.
            name: labels ? name : `yard_20270104_${String(hour++).padStart(2, '0')}0000.mp4`,
          });
          store.updateUpload(id, 'tags', labels);
        }
        return trainModel(context, project, job);
      },
    });
  },
};

export function addExampleRoutes(app: App, context: Context): void {
  app.post(
    '/api/examples',
    {
      schema: {
        tags: ['projects'],
        summary: 'Create an example project',
        body: z.strictObject({ bench: taskType, name, language: language.default('en') }),
        response: { 201: projectSchema },
      },
    },
    async ({ body }, reply) => {
      const { id } = await createProject(context, body.bench, body.name);
      context.store.updateMetadata(id, { example: body.language });
      await EXAMPLES[body.bench](context, id, body.language);
      return reply.code(201).send(context.store.getProject(id));
    },
  );
}
