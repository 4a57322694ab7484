// Keeps a project graph's sources equal to the project's uploaded documents, and extracts them.
import { existsSync } from 'node:fs';
import type { Context } from '../context.js';
import { createHttpError } from '../http/http-error.js';
import { messages } from '../messages.js';
import type { Job, Upload } from '../projects/schemas.js';
import type { JobContext } from '../workers/job-queue.js';
import { graphExtraction, type GraphStatus } from './graph-schemas.js';
import { findModelJob, getModelDirectory, getStatePath, hashUploads } from './project-state.js';

/** The graph stores this key with each document, followed by `/` and the threshold. */
function getModelKey(context: Context, projectId: string): string {
  const entities = context.store.listUploads(projectId, 'entities');
  return `${findModelJob(context, projectId)?.id}/${hashUploads(entities)}`;
}

function findLastThreshold({ store }: Context, projectId: string): number | undefined {
  return store.findResult(projectId, 'graph', graphExtraction)?.result.minConfidence;
}

/** Reads the uploads that are new or have other reading options, and `forcedId` in any case. */
export async function readNewDocuments(
  context: Context,
  projectId: string,
  { runTask }: JobContext,
  forcedId?: string,
): Promise<void> {
  const uploads = context.store.listUploads(projectId, 'text').map((upload) => ({
    ...context.paths.getInputFile(upload),
    id: upload.id,
    version: hashUploads([upload]),
  }));
  const graphFile = getStatePath(context, projectId, 'graph');
  if (uploads.length > 0 || existsSync(graphFile))
    await runTask('graph', 'readUploads', { graphFile, uploads, forcedId });
}

export function startReading(context: Context, projectId: string, uploadId?: string): Job {
  if (uploadId !== undefined) context.store.getUpload(projectId, uploadId, 'text');
  return context.jobs.startJob(projectId, 'read', {
    run: (job) => readNewDocuments(context, projectId, job, uploadId),
  });
}

/** A `threshold` of `null` selects the model's default, and `undefined` that of the last extraction. */
export function startGraphExtraction(
  context: Context,
  projectId: string,
  threshold?: number | null,
): Job {
  const { store, paths, jobs } = context;
  const modelDirectory = getModelDirectory(context, projectId);
  const minConfidence =
    threshold === undefined ? findLastThreshold(context, projectId) : (threshold ?? undefined);
  return jobs.startJob(projectId, 'graph', {
    async run(job) {
      await readNewDocuments(context, projectId, job);
      await job.runTask('relations', 'extractDocuments', {
        graphFile: getStatePath(context, projectId, 'graph'),
        modelDirectory,
        modelKey: `${getModelKey(context, projectId)}/${minConfidence ?? ''}`,
        entities: store.listUploads(projectId, 'entities').map((file) => paths.getInputFile(file)),
        minConfidence,
      });
      return { minConfidence };
    },
  });
}

export async function removeGraphSource(context: Context, { id, project }: Upload): Promise<void> {
  const graphFile = getStatePath(context, project, 'graph');
  const isRemoved =
    existsSync(graphFile) &&
    (await context.fileWorker.runTask('graph', 'removeSource', { graphFile, id }));
  // A running job may be about to read this upload. One that extracts only this upload is deleted with it.
  if (!isRemoved && context.jobs.listActiveJobs(project).some(({ kind }) => kind !== 'extract'))
    throw createHttpError('CONFLICT', messages.jobRunning());
}

export async function getGraphStatus(context: Context, projectId: string): Promise<GraphStatus> {
  const graphFile = getStatePath(context, projectId, 'graph');
  const { sources, ...counts } = await context.fileWorker.runTask('graph', 'getStatus', graphFile);
  const sourcesById = new Map(sources.map((source) => [source.id, source]));
  const modelKey = getModelKey(context, projectId);
  const describeUpload = (upload: Upload): GraphStatus['files'][number] => {
    const source = sourcesById.get(upload.id);
    const { documents = 0, models = [], warnings = [], warningDetails = [] } = source ?? {};
    const currentCount = models
      .filter(({ model }) => model.startsWith(modelKey))
      .reduce((sum, group) => sum + group.documents, 0);
    let state: GraphStatus['files'][number]['state'] = models.length > 0 ? 'outdated' : 'read';
    if (source?.version !== hashUploads([upload])) state = 'unread';
    else if (source.error) state = 'failed';
    else if (currentCount === documents) state = 'extracted';
    const modelJobs = [...new Set(models.map(({ model }) => model.split('/')[0]))];
    const notices = { errorDetail: source?.error, warnings, warningDetails };
    const hasNotices = source?.error !== undefined || warnings.length > 0;
    return {
      upload: upload.id,
      state,
      documents,
      modelJobs,
      ...(hasNotices ? context.paths.redactPaths(notices) : notices),
    };
  };
  return {
    ...counts,
    minConfidence: findLastThreshold(context, projectId),
    files: context.store.listUploads(projectId, 'text').map(describeUpload),
  };
}
