// Creates and deletes projects and uploads.
import { randomUUID } from 'node:crypto';
import type { Context } from '../context.js';
import { createHttpError, isDiskFull } from '../http/http-error.js';
import { messages } from '../messages.js';
import { removeGraphSource } from '../relations/graph-actions.js';
import { removeRecursively } from '../storage/data-directory.js';
import { getDetectionPath } from '../video/detection-files.js';
import type { Project, TaskType, Upload } from './schemas.js';

export async function createProject(
  { store, paths }: Context,
  taskType: TaskType,
  name: string,
): Promise<Project> {
  const id = randomUUID();
  try {
    await paths.createProjectDirectories(id);
    return store.addProject(id, taskType, name);
  } catch (error) {
    await removeRecursively(paths.getProjectPath(id));
    throw error;
  }
}

export async function deleteProject(
  { store, paths, jobs, sessions, watcher, poseWorker }: Context,
  id: string,
): Promise<void> {
  const isVideoProject = store.getProject(id).bench === 'video';
  const removeFiles = async (): Promise<void> => {
    await Promise.all([
      sessions.closeSession(id),
      ...(isVideoProject ? [watcher.synchronize(), poseWorker.stop()] : []),
      ...jobs.listActiveJobs(id).map((job) => jobs.cancelJob(job.id)),
    ]);
    await removeRecursively(paths.getProjectPath(id));
  };
  // The row is deleted first, so that no request sees a project without files. If the disk reserve
  // is too small for that write, deleting the files frees the space.
  try {
    store.removeProject(id);
  } catch (error) {
    if (!isDiskFull(error)) throw error;
    await removeFiles();
    store.removeProject(id);
  }
  await removeFiles();
  store.refillDiskReserve();
}

/** A review session is restored from its tables, so those must not change after a job has read them. */
export function checkUploadUnused({ store }: Context, { id, project, role, name }: Upload): void {
  const isUsed = store
    .listJobs(project)
    .some(({ upload, status }) => upload === id && ['waiting', 'running', 'done'].includes(status));
  if (isUsed && (role === 'table' || role === 'examples'))
    throw createHttpError('CONFLICT', messages.uploadInUse({}, { file: name }));
}

/** Deletes the file with its jobs and, for a recording, its poses, detection and transcoded copy. */
export async function deleteUpload(context: Context, upload: Upload): Promise<void> {
  const { store, paths, jobs, fileWorker, poseWorker } = context;
  const { id, project, role } = upload;
  checkUploadUnused(context, upload);
  const file = paths.getUploadPath(upload);
  if (role === 'recording') {
    // A running job would write this recording's poses and detection again.
    if (jobs.listActiveJobs(project).some(({ kind }) => kind !== 'convert'))
      throw createHttpError('CONFLICT', messages.jobRunning());
    await poseWorker.stop();
    await fileWorker.runTask('videoModel', 'deleteFeatures', {
      file,
      cache: paths.getProjectPath(project, 'features'),
    });
  }
  if (role === 'text') await removeGraphSource(context, upload);
  store.removeUpload(id);
  for (const job of store.listJobs(project)) if (job.upload === id) await jobs.removeJob(job);
  for (const job of store.listJobs(project))
    if (role === 'recording' && job.kind === 'train')
      await removeRecursively(getDetectionPath(paths.getJobPath(project, job.id), id));
  await Promise.all([file, paths.getPlayablePath(upload)].map(removeRecursively));
  store.refillDiskReserve();
}
