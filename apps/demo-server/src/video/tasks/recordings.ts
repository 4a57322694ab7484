// Loads the detections of a project's recordings, under the user's file names.
import { statSync } from 'node:fs';
import { hasErrorCode } from '@fewlabel/core';
import { detectionSchema, type Detection } from '@fewlabel/inspection';
import { readJson } from '../../storage/json-files.js';
import { getDetectionPath, locateDetections } from '../detection-files.js';
import type { ModelInput, ProjectInput, RecordingInput } from '../project-input.js';

/** Bounds the memory of `summaryCache`. */
const MAX_CACHED_SUMMARIES = 20_000;

export interface DetectedRecording extends RecordingInput {
  readonly model: ModelInput;
  /** Changes whenever the detection's file does. */
  readonly signature: string;
  /**
   * Without proposals, activity and corrections. Its `file` is a unique virtual path: `name` below
   * the root, so that the server's directories do not affect the camera and the start.
   */
  readonly detection: Detection;
}

type Summary = Pick<DetectedRecording, 'signature' | 'detection'>;

const summaryCache = new Map<string, Summary>();

export function readDetection({
  id,
  model,
}: Pick<DetectedRecording, 'id' | 'model'>): Promise<Detection> {
  return readJson(getDetectionPath(model.directory, id), detectionSchema);
}

/** Returns undefined if the recording has been deleted since its directory was listed. */
async function readSummary(id: string, model: ModelInput): Promise<Summary | undefined> {
  const file = getDetectionPath(model.directory, id);
  try {
    const { mtimeMs, size, ino } = statSync(file);
    const [signature, cached] = [
      `${id} ${model.version} ${mtimeMs} ${size} ${ino}`,
      summaryCache.get(file),
    ];
    if (cached?.signature === signature) return cached;
    const detection = { ...(await readDetection({ id, model })), proposals: [], activity: [] };
    if (summaryCache.size >= MAX_CACHED_SUMMARIES) summaryCache.clear();
    summaryCache.set(file, { signature, detection });
    return { signature, detection };
  } catch (error) {
    if (hasErrorCode(error, 'ENOENT')) return undefined;
    throw error;
  }
}

/** Replaces the segments `.` and `..`, and numbers a path that is already in `usedPaths`. */
function createVirtualPath(name: string, usedPaths: Set<string>): string {
  const segments = name.split('/').filter(Boolean);
  const firstPath = `/${segments.map((segment) => segment.replace(/^\.\.?$/, '_')).join('/') || '_'}`;
  let path = firstPath;
  for (let count = 2; usedPaths.has(path); count++)
    path = firstPath.replace(/(\.\w+)?$/, ` (${count})$1`);
  usedPaths.add(path);
  return path;
}

export async function loadRecordings({
  models,
  recordings,
}: ProjectInput): Promise<DetectedRecording[]> {
  const modelById = await locateDetections(models, recordings);
  const usedPaths = new Set<string>();
  const detected: DetectedRecording[] = [];
  for (const recording of recordings) {
    const model = modelById.get(recording.id);
    const summary = model && (await readSummary(recording.id, model));
    if (!summary) continue;
    const detection = { ...summary.detection, file: createVirtualPath(recording.name, usedPaths) };
    detected.push({ ...recording, ...summary, model, detection });
  }
  return detected;
}
