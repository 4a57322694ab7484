// The files and results of a relation project, and whether each result is out of date.
import { hash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Context } from '../context.js';
import { createHttpError } from '../http/http-error.js';
import { messages } from '../messages.js';
import type { Job, Upload } from '../projects/schemas.js';
import { readJson } from '../storage/json-files.js';
import type { DenoisingInput } from './denoised-rows.js';
import * as schemas from './schemas.js';
import type { InputHashes, Overview, StoredRun, TrainingOptions } from './schemas.js';

/** In a project's directory: its graph, the settings of its last run, and that run's checkpoints. */
const STATE_PATHS = { graph: 'graph.sqlite', run: 'run.json', checkpoints: 'checkpoints' };

export function getStatePath(
  { paths }: Context,
  projectId: string,
  name: keyof typeof STATE_PATHS,
): string {
  return join(paths.getProjectPath(projectId), STATE_PATHS[name]);
}

function hashValue(value: unknown): string {
  return hash('sha256', JSON.stringify(value)).slice(0, 16);
}

/** An upload's content never changes, but its reading options can. */
export function hashUploads(uploads: readonly Upload[]): string {
  return hashValue(uploads.map(({ id, layout }) => [id, layout]));
}

/** The uploads that give the distant examples. Documents give none without known triples. */
export function listDistantUploads(
  { store }: Context,
  projectId: string,
  examples?: string,
): Upload[] {
  const uploads = store.listUploads(projectId);
  const hasTriples = uploads.some(({ role }) => role === 'triples');
  return uploads.filter(
    ({ id, role }) =>
      id === examples || (hasTriples && ['triples', 'entities', 'text'].includes(role)),
  );
}

export function findDenoisingInput(
  { store, paths }: Context,
  projectId: string,
): DenoisingInput | undefined {
  const denoising = store.findResult(projectId, 'denoise', schemas.denoising);
  return (
    denoising && {
      directory: paths.getJobPath(projectId, denoising.jobId),
      reviews: store.reviews.listReviews(denoising.jobId),
      negativeLabel: denoising.result.choices.negativeLabel,
    }
  );
}

/** Whether the latest denoising has the examples that `examples` and the other uploads give now. */
export function isDenoised(context: Context, projectId: string, examples?: string): boolean {
  const result = context.store.findResult(projectId, 'denoise', schemas.denoising)?.result;
  if (!result) return false;
  const uploads = listDistantUploads(context, projectId, examples);
  if (result.inputHashes) return result.inputHashes.examples === hashUploads(uploads);
  return result.choices.examples === examples && uploads.length === 1;
}

export async function hashInputs(
  context: Context,
  projectId: string,
  { examples, gold }: Pick<TrainingOptions, 'examples' | 'gold'>,
): Promise<InputHashes> {
  const graphFile = getStatePath(context, projectId, 'graph');
  const reviews = findDenoisingInput(context, projectId)?.reviews ?? [];
  return {
    examples: hashUploads(listDistantUploads(context, projectId, examples)),
    gold: hashUploads(context.store.listUploads(projectId, 'gold').filter(({ id }) => id === gold)),
    reviews: hashValue(reviews.map(({ key, labels }) => `${key} ${labels}`).sort()),
    decisions: existsSync(graphFile)
      ? await context.fileWorker.runTask('graph', 'hashDecisions', graphFile)
      : '',
  };
}

/** The job that made the current model. */
export function findModelJob({ store }: Context, projectId: string): Job | undefined {
  return store
    .listJobs(projectId)
    .findLast(({ kind, status }) => status === 'done' && ['train', 'update'].includes(kind));
}

export function getModelDirectory(context: Context, projectId: string): string {
  const job = findModelJob(context, projectId);
  if (!job) throw createHttpError('CONFLICT', messages.notTrained());
  return join(context.paths.getJobPath(projectId, job.id), 'model');
}

export async function findResumableRun(
  context: Context,
  projectId: string,
): Promise<StoredRun | undefined> {
  const file = getStatePath(context, projectId, 'run');
  if (!existsSync(file)) return undefined;
  const run = await readJson(file, schemas.storedRun);
  const job = context.store
    .listJobs(projectId)
    .findLast(({ kind }) => kind === 'denoise' || kind === 'train');
  const isUnfinished = ['interrupted', 'cancelled', 'failed'].includes(job?.status ?? '');
  return job?.id === run.jobId && isUnfinished ? run : undefined;
}

export async function getOverview(context: Context, projectId: string): Promise<Overview> {
  const { store } = context;
  const denoising = store.findResult(projectId, 'denoise', schemas.denoising)?.result;
  const model = store.findResult(projectId, 'train', schemas.model)?.result;
  const modelJob = findModelJob(context, projectId);
  const update =
    modelJob?.kind === 'update'
      ? store.findResult(projectId, 'update', schemas.update)?.result
      : undefined;
  const findUpload = (role: Upload['role']): string | undefined =>
    store.listUploads(projectId, role).at(-1)?.id;
  const choices = model?.choices ?? denoising?.choices;
  const examples = choices?.examples ?? findUpload('examples');
  const current = await hashInputs(context, projectId, { examples, gold: findUpload('gold') });
  // Version 0.1 recorded no inputs, and had no graph.
  const trained = model?.inputHashes ?? { ...current, decisions: '' };
  const { reviews, decisions } = update?.inputHashes ?? trained;
  const learned = { ...trained, reviews, decisions };
  return {
    denoising,
    model,
    update,
    examples,
    noRelationLabels: await context.fileWorker.runTask('graph', 'findNoRelationLabels', {
      labels: [...(model?.relations ?? []), ...(denoising?.labels ?? [])],
      negativeLabel: choices?.negativeLabel,
    }),
    modelJob: modelJob?.id,
    reviewed: findDenoisingInput(context, projectId)?.reviews.length ?? 0,
    isDenoisingOutdated: denoising !== undefined && !isDenoised(context, projectId, examples),
    modelChanges: schemas.inputHashes
      .keyof()
      .options.filter((name) => model && learned[name] !== current[name]),
    resumable: await findResumableRun(context, projectId),
  };
}
