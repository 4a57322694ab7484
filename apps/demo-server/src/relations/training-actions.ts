// The jobs that denoise a relation project's examples, and train or update its model.
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import type { Context } from '../context.js';
import { createHttpError } from '../http/http-error.js';
import { messages } from '../messages.js';
import type { Job, Upload } from '../projects/schemas.js';
import { removeRecursively, type InputFile } from '../storage/data-directory.js';
import { writeJson } from '../storage/json-files.js';
import { readNewDocuments } from './graph-actions.js';
import * as state from './project-state.js';
import * as schemas from './schemas.js';
import type { Denoising, Model, StoredRun, TrainingOptions, Update } from './schemas.js';
import type { TrainingInputs } from './training-rows.js';

async function getTrainingInputs(
  context: Context,
  projectId: string,
  choices: TrainingOptions,
): Promise<TrainingInputs> {
  const { store, paths } = context;
  const listFiles = (role: Upload['role']): InputFile[] =>
    store.listUploads(projectId, role).map((upload) => paths.getInputFile(upload));
  const [examples, gold] = [choices.examples, choices.gold].map((id) => {
    const upload = id === undefined ? undefined : store.findUpload(id);
    return upload && paths.getInputFile(upload);
  });
  const distantUploads = state.listDistantUploads(context, projectId, choices.examples);
  return {
    examples,
    gold,
    triples: listFiles('triples'),
    entities: listFiles('entities'),
    graphFile: state.getStatePath(context, projectId, 'graph'),
    denoising: state.findDenoisingInput(context, projectId),
    isDenoised: state.isDenoised(context, projectId, choices.examples),
    negativeLabel: choices.negativeLabel,
    files: [...distantUploads, ...(gold ? [gold] : [])].map(({ name }) => name),
    // Hashed before the task reads them, so that a concurrent change makes the result out of date.
    inputHashes: await state.hashInputs(context, projectId, choices),
  };
}

/**
 * Starts denoising or training. Training uses the cleaned rows if the current examples have been denoised.
 * With the `runId` of an unfinished run, the job continues from that run's rows and checkpoints.
 */
export async function startRun(
  context: Context,
  projectId: string,
  kind: StoredRun['kind'],
  choices: TrainingOptions,
  runId: string = randomUUID(),
): Promise<Job> {
  const { store, jobs, settings } = context;
  for (const role of ['examples', 'gold'] as const)
    if (choices[role] !== undefined) store.getUpload(projectId, choices[role], role);
  if (kind === 'denoise' && state.isDenoised(context, projectId, choices.examples))
    throw createHttpError('CONFLICT', messages.alreadyDenoised());
  const checkpoints = state.getStatePath(context, projectId, 'checkpoints');
  const options = {
    negativeLabel: choices.negativeLabel,
    encoder: settings.encoder,
    encoderSize: choices.size === 'auto' ? undefined : choices.size,
    learningRate: settings.learningRate,
  };
  const job: Job = jobs.startJob(projectId, kind, {
    uploadId: choices.examples,
    async run(jobContext): Promise<Denoising | Model> {
      const { runTask, directory } = jobContext;
      await readNewDocuments(context, projectId, jobContext);
      const inputs = await getTrainingInputs(context, projectId, choices);
      const request = { inputs, options, directory, runDirectory: join(checkpoints, runId) };
      const result = await (kind === 'train'
        ? runTask('relations', 'trainModel', request)
        : runTask('relations', 'denoiseExamples', request));
      if (kind === 'denoise' && inputs.denoising) {
        const previous = inputs.denoising;
        const reviews = await runTask('labels', 'transferReviews', { previous, directory });
        for (const review of reviews) store.reviews.setReview(job.id, review);
      }
      await removeRecursively(checkpoints);
      return { choices, ...result };
    },
  });
  const run: StoredRun = { jobId: job.id, runId, kind, choices };
  await writeJson(state.getStatePath(context, projectId, 'run'), run);
  return job;
}

export async function resumeRun(context: Context, projectId: string): Promise<Job> {
  const run = await state.findResumableRun(context, projectId);
  if (!run) throw createHttpError('CONFLICT', messages.nothingToResume());
  return startRun(context, projectId, run.kind, run.choices, run.runId);
}

export function startUpdate(context: Context, projectId: string): Job {
  const { jobId, result } = context.store.getTrainingResult(projectId, schemas.model);
  const trainedDirectory = join(context.paths.getJobPath(projectId, jobId), 'model');
  return context.jobs.startJob(projectId, 'update', {
    async run({ runTask, directory }): Promise<Update> {
      const inputs = await getTrainingInputs(context, projectId, result.choices);
      const request = { inputs, trainedDirectory, directory };
      return {
        inputHashes: inputs.inputHashes,
        ...(await runTask('relations', 'updateModel', request)),
      };
    },
  });
}
