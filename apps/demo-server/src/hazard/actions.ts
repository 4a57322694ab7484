// The operations that change a hazard project: training, adding tables, reviews and category changes.
import type { Context } from '../context.js';
import { createHttpError, toErrorRecord } from '../http/http-error.js';
import { messages } from '../messages.js';
import type { Job } from '../projects/schemas.js';
import type { StoredReview } from '../storage/review-store.js';
import type { Worker } from '../workers/worker.js';
import type { CategoryChange } from './category-schemas.js';
import * as schemas from './schemas.js';
import type { Addition, ConflictOptions, Model, TrainingOptions } from './schemas.js';
import type { ReviewRequest } from './tasks.js';

export function startTraining(context: Context, projectId: string, choices: TrainingOptions): Job {
  const { store, paths, jobs, sessions, settings } = context;
  const input = paths.getInputFile(store.getUpload(projectId, choices.table, 'table'));
  const previous = store.findResult(projectId, 'train', schemas.model);
  if (
    previous &&
    (store.reviews.listReviews(previous.jobId).length > 0 ||
      store.hazard.listCategoryChanges(previous.jobId).length > 0 ||
      store.findResult(projectId, 'add', schemas.addition))
  )
    throw createHttpError('CONFLICT', messages.retrainingLosesReviews());
  const { sentenceEncoder, staticEncoder } = settings;
  return jobs.startJob(projectId, 'train', {
    uploadId: choices.table,
    run: async ({ runTask, directory }): Promise<Model> => ({
      ...(await runTask('hazard', 'trainModel', {
        input,
        choices,
        sentenceEncoder,
        staticEncoder,
        directory,
      })),
      choices,
    }),
    onEnd: () => void sessions.closeSession(projectId),
  });
}

export function startAdding(
  { store, paths, jobs, sessions }: Context,
  projectId: string,
  { table, ...conflictOptions }: ConflictOptions & { table: string },
): Job {
  const input = paths.getInputFile(store.getUpload(projectId, table, 'table'));
  store.getTrainingResult(projectId, schemas.model);
  let isSessionChanged = false;
  return jobs.startJob(projectId, 'add', {
    uploadId: table,
    run: ({ controls }): Promise<Addition> =>
      sessions.useSession(projectId, async (worker) => {
        const report = await worker
          .runTask('hazard', 'addTable', { input, conflictOptions }, controls)
          .catch((error) => {
            // A rejected (status 422) or cancelled table leaves the session unchanged.
            isSessionChanged = toErrorRecord(error).statusCode !== 422 && !controls.signal?.aborted;
            throw error;
          });
        isSessionChanged = true;
        return { ...report, table, ...conflictOptions };
      }),
    onEnd: (status) =>
      void (isSessionChanged && status !== 'done' && sessions.closeSession(projectId)),
  });
}

/** Removes the last added table, which must be `expectedTable` if that is set, and the reviews of its new reports. */
export function removeLastAddition(
  { store, jobs, sessions }: Context,
  projectId: string,
  expectedTable?: string,
): void {
  if (jobs.listActiveJobs(projectId).length > 0)
    throw createHttpError('CONFLICT', messages.jobRunning());
  const additions = store.listResults(projectId, 'add', schemas.addition);
  const last = additions.at(-1);
  if (!last) throw createHttpError('CONFLICT', messages.noAddedTable());
  if (expectedTable !== undefined && expectedTable !== last.result.table)
    throw createHttpError('CONFLICT', messages.notLastTable());
  store.hazard.removeAddedTable(
    store.getTrainingResult(projectId, schemas.model).jobId,
    last.jobId,
    additions.length + 1,
  );
  void sessions.closeSession(projectId);
}

/** Runs `update` in the session, then `save`. If that fails, the session is closed, so that it equals the database again. */
function updateSession<Result>(
  { store, jobs, sessions }: Context,
  projectId: string,
  update: (worker: Worker) => Promise<Result>,
  save: (trainingJobId: string, result: Result) => void,
): Promise<Result> {
  return sessions.useSession(projectId, async (worker, trainingJobId) => {
    const result = await update(worker).catch((error) => {
      // A rejected request (status below 500) has changed nothing. Another error may have.
      if (toErrorRecord(error).statusCode >= 500) void sessions.closeSession(projectId);
      throw error;
    });
    try {
      const isRetraining = jobs.listActiveJobs(projectId).some(({ kind }) => kind === 'train');
      if (isRetraining || store.getTrainingResult(projectId, schemas.model).jobId !== trainingJobId)
        throw createHttpError('CONFLICT', messages.reviewDuringTraining());
      save(trainingJobId, result);
    } catch (error) {
      void sessions.closeSession(projectId);
      throw error;
    }
    return result;
  });
}

/** The session validates and learns the reviews. They are acknowledged only after the database has them too. */
export function saveReviews(
  context: Context,
  projectId: string,
  request: ReviewRequest,
): Promise<StoredReview[]> {
  return updateSession(
    context,
    projectId,
    (worker) => worker.runTask('hazard', 'applyReviews', request),
    (jobId, reviews) => context.store.reviews.setReviews(jobId, reviews),
  );
}

export async function saveCategoryChange(
  context: Context,
  projectId: string,
  change: CategoryChange,
): Promise<void> {
  // The stored change counts the session's tables, which must not include one whose job can still fail.
  if (context.jobs.listActiveJobs(projectId).length > 0)
    throw createHttpError('CONFLICT', messages.jobRunning());
  await updateSession(
    context,
    projectId,
    (worker) => worker.runTask('hazard', 'changeCategories', change),
    (jobId, state) => context.store.hazard.replaceSessionState(jobId, state),
  );
}
