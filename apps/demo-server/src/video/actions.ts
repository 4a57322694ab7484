// The jobs and tags of a video project.
import type { Context } from '../context.js';
import { createHttpError } from '../http/http-error.js';
import { messages } from '../messages.js';
import type { Job, Upload } from '../projects/schemas.js';
import type { JobContext } from '../workers/job-queue.js';
import { getProjectInput, getTrainedProjectInput } from './project-input.js';
import { storedModel, type StoredModel, type Tags, type TrainingMethod } from './schemas.js';

/** A three-way merge: applies the change from `previous` to `edited` to the `stored` tags. */
function mergeTags(stored: Upload['tags'], previous: Tags, edited: Tags): Tags {
  const [before, after] = [new Set(previous), new Set(edited)];
  const merged = [
    ...new Set(stored).difference(before.difference(after)).union(after.difference(before)),
  ];
  if (merged.length === 0) {
    // An empty list means "no action". It is retained if another client chose it.
    const isMarkedByOther = stored?.length === 0 && previous?.length !== 0;
    return edited?.length === 0 || isMarkedByOther ? [] : null;
  }
  if (edited?.length === 0)
    throw createHttpError('CONFLICT', messages.taggedByAnotherPerson({ tags: merged }));
  return merged;
}

/** Without `previous`, replaces the tags. With it, retains what other clients have changed since. */
export function saveTags({ store }: Context, upload: Upload, tags: Tags, previous?: Tags): void {
  store.updateUpload(
    upload.id,
    'tags',
    previous === undefined ? tags : mergeTags(upload.tags, previous, tags),
  );
}

/** The edits in `learned` that have been undone. Deleting a recording does not undo its edits. */
function listUndoneEdits(
  { store }: Context,
  projectId: string,
  learned: StoredModel['edits'],
): StoredModel['edits'] {
  const currentIds = new Set(store.video.listEdits(projectId).map(({ id }) => id));
  return learned.filter(({ id, upload }) => !currentIds.has(id) && store.findUpload(upload));
}

export function countUnlearnedEdits(
  context: Context,
  projectId: string,
  { edits }: StoredModel,
): number {
  const learnedIds = new Set(edits.map(({ id }) => id));
  const added = context.store.video.listEdits(projectId).filter(({ id }) => !learnedIds.has(id));
  return added.length + listUndoneEdits(context, projectId, edits).length;
}

export async function trainModel(
  context: Context,
  projectId: string,
  { runTask, directory }: JobContext,
  requestedMethod: TrainingMethod = 'full',
): Promise<StoredModel> {
  const { store } = context;
  const input = getProjectInput(context, projectId);
  const edits = store.video.listEdits(projectId).map(({ id, upload }) => ({ id, upload }));
  const { baseEdits = [] } = store.findResult(projectId, 'train', storedModel)?.result ?? {};
  // An update cannot remove a correction that the last full training included.
  const needsFullTraining =
    requestedMethod === 'update' &&
    listUndoneEdits(context, projectId, baseEdits).length > 0 &&
    input.recordings.some(({ tags }) => tags?.length);
  const method = needsFullTraining ? 'full' : requestedMethod;
  return {
    ...(await runTask('videoModel', 'trainModel', { ...input, method, directory })),
    edits: method === 'postures' ? [] : edits,
    baseEdits: { full: edits, update: baseEdits, postures: [] }[method],
  };
}

export function startTraining(context: Context, projectId: string, method: TrainingMethod): Job {
  const { store, jobs, watcher } = context;
  if (method === 'update') store.getTrainingResult(projectId, storedModel);
  if (
    method === 'full' &&
    !store.listUploads(projectId, 'recording').some(({ tags }) => tags?.length)
  )
    throw createHttpError('CONFLICT', messages.noTags());
  return jobs.startJob(projectId, 'train', {
    run: (job) => trainModel(context, projectId, job, method),
    onEnd: () => void watcher.synchronize(),
  });
}

/** `recheck` selects recordings that the newest model checks although they have a detection. */
export function startDetecting(
  context: Context,
  projectId: string,
  recheck: boolean | readonly string[],
): Job {
  const { recordings } = getTrainedProjectInput(context, projectId);
  const ids =
    typeof recheck === 'boolean' ? recordings.filter(() => recheck).map(({ id }) => id) : recheck;
  for (const id of ids) context.store.getUpload(projectId, id, 'recording');
  return context.jobs.startJob(projectId, 'detect', {
    run: ({ runTask }) =>
      runTask('videoModel', 'detectActions', {
        ...getProjectInput(context, projectId),
        recheck: ids,
      }),
  });
}

export function startConverting({ jobs, paths }: Context, upload: Upload): Job {
  const input = { file: paths.getUploadPath(upload), outputFile: paths.getPlayablePath(upload) };
  return (
    jobs
      .listActiveJobs(upload.project)
      .find((job) => job.kind === 'convert' && job.upload === upload.id) ??
    jobs.startJob(upload.project, 'convert', {
      uploadId: upload.id,
      run: ({ runTask }) => runTask('videoModel', 'convertRecording', input),
    })
  );
}
