// Collects what a worker process needs to know about a video project.
import type { Requirement } from '../projects/schemas.js';
import type { DataDirectory } from '../storage/data-directory.js';
import type { Store } from '../storage/store.js';
import type { StoredOverride } from './round-schemas.js';
import { model as modelSchema, type Correction } from './schemas.js';
import type { FileNames, ScheduledRound, StoredZone } from './site-schemas.js';

/** A training job's directory, which holds the model and the detections that it made. */
export interface ModelInput {
  readonly version: number;
  readonly directory: string;
}

export interface RecordingInput {
  readonly id: string;
  readonly file: string;
  /** The user's path, from which the camera and the start are read. */
  readonly name: string;
  readonly tags?: readonly string[];
  readonly corrections: readonly Correction[];
}

export interface ProjectInput {
  /** The newest first. A recording's detection is that of the first model that has one. */
  readonly models: readonly ModelInput[];
  /** The labels of the newest model. */
  readonly labels: readonly string[];
  readonly recordings: readonly RecordingInput[];
  readonly checklist: readonly Requirement[];
  readonly zones: readonly StoredZone[];
  readonly schedule: readonly ScheduledRound[];
  readonly fileNames: FileNames;
  readonly overrides: readonly StoredOverride[];
  readonly cache: string;
  readonly liveDirectory: string;
}

interface Storage {
  readonly store: Store;
  readonly paths: DataDirectory;
}

export function getProjectInput({ store, paths }: Storage, projectId: string): ProjectInput {
  const { notes } = store.getProject(projectId, 'video');
  const { schedule, fileNames } = store.video.getSettings(projectId);
  const labels =
    store.findResult(projectId, 'train', modelSchema)?.result.labels.map(({ label }) => label) ??
    [];
  const edits = Map.groupBy(store.video.listEdits(projectId), ({ upload }) => upload);
  return {
    models: store
      .listJobs(projectId)
      .filter(({ kind, status }) => kind === 'train' && status === 'done')
      .map(({ id }, i) => ({ version: i + 1, directory: paths.getJobPath(projectId, id) }))
      .reverse(),
    labels,
    recordings: store.listUploads(projectId, 'recording').map((upload) => ({
      id: upload.id,
      file: paths.getUploadPath(upload),
      name: upload.name,
      tags: upload.tags,
      corrections: edits.get(upload.id)?.flatMap(({ corrections }) => corrections) ?? [],
    })),
    checklist: notes.checklist ?? labels.map((action) => ({ action })),
    zones: store.video.listZones(projectId),
    schedule,
    fileNames,
    overrides: store.video.listOverrides(projectId),
    cache: paths.getProjectPath(projectId, 'features'),
    liveDirectory: paths.getProjectPath(projectId, 'live'),
  };
}

/** Like `getProjectInput`, but throws CONFLICT for a project without a model. */
export function getTrainedProjectInput(context: Storage, projectId: string): ProjectInput {
  const input = getProjectInput(context, projectId);
  context.store.getTrainingResult(projectId, modelSchema);
  return input;
}
