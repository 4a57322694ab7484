// The label reviews of a relation project, and its extractions from single texts.
import { isDeepStrictEqual } from 'node:util';
import type { Context } from '../context.js';
import { createHttpError } from '../http/http-error.js';
import { messages } from '../messages.js';
import type { Job } from '../projects/schemas.js';
import type { JobResult } from '../storage/store.js';
import { toLabelDecision, type DenoisingInput } from './denoised-rows.js';
import { findDenoisingInput, getModelDirectory, getStatePath } from './project-state.js';
import * as schemas from './schemas.js';
import type { Extraction, LabelDecision, PreviousDecision } from './schemas.js';

export function getDenoisingInput(context: Context, projectId: string): DenoisingInput {
  const input = findDenoisingInput(context, projectId);
  if (!input) throw createHttpError('CONFLICT', messages.notDenoised());
  return input;
}

/** Stores or, without `decision`, removes the decision on a row, unless it differs from `previous`. */
export function saveDecision(
  { store, jobs }: Context,
  projectId: string,
  row: number,
  decision: LabelDecision | undefined,
  previous: PreviousDecision,
): void {
  const denoising = store.findResult(projectId, 'denoise', schemas.denoising);
  if (!denoising) throw createHttpError('CONFLICT', messages.notDenoised());
  // The running job has copied the reviews, and will number the rows anew.
  if (jobs.listActiveJobs(projectId).some(({ kind }) => kind === 'denoise'))
    throw createHttpError('CONFLICT', messages.jobRunning());
  const { jobId, result } = denoising;
  const key = String(row);
  if (row >= result.kept + result.relabelled + result.dropped)
    throw createHttpError('NOT_FOUND', messages.notFound({ type: 'row', id: key }));
  const stored = store.reviews.findReview(jobId, key);
  const current = stored ? toLabelDecision(stored.labels) : 'undecided';
  if (isDeepStrictEqual(current, decision ?? 'undecided')) return;
  if (previous !== undefined && !isDeepStrictEqual(current, previous))
    throw createHttpError('CONFLICT', messages.decisionChanged({ row }));
  if (!decision) return store.reviews.removeReview(jobId, key);
  const { relation, otherRelations = [] } = decision;
  const labels = relation === null ? [] : [...new Set([relation, ...otherRelations])];
  store.reviews.setReview(jobId, { key, labels });
}

export function startExtracting(
  context: Context,
  projectId: string,
  request: ({ text: string } | { upload: string }) & { minConfidence?: number },
): Job {
  const { store, paths, jobs } = context;
  const modelDirectory = getModelDirectory(context, projectId);
  const source =
    'text' in request
      ? request.text
      : paths.getInputFile(store.getUpload(projectId, request.upload, 'text'));
  const { minConfidence } = request;
  const graphFile = getStatePath(context, projectId, 'graph');
  return jobs.startJob(projectId, 'extract', {
    uploadId: 'upload' in request ? request.upload : undefined,
    run: ({ runTask, directory }) =>
      runTask('relations', 'extractGraph', {
        graphFile,
        modelDirectory,
        source,
        minConfidence,
        directory,
      }),
  });
}

/** The result of the extraction `jobId` or, without it, of the latest one. */
export function getExtraction(
  { store }: Context,
  projectId: string,
  jobId?: string,
): JobResult<Extraction> {
  const extraction = store.findResult(projectId, 'extract', schemas.extraction, jobId);
  if (extraction) return extraction;
  throw createHttpError(
    'NOT_FOUND',
    jobId === undefined
      ? messages.noExtraction()
      : messages.notFound({ type: 'extraction', id: jobId }),
  );
}
