// A training job's directory holds the detections that its model made, each named by its recording's id.
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { hasErrorCode } from '@fewlabel/core';

export function getDetectionPath(jobDirectory: string, recordingId: string): string {
  return join(jobDirectory, `${recordingId}.json`);
}

/** Maps the id of each recording that has a detection to the first of `models` that holds one. */
export async function locateDetections<Model extends { readonly directory: string }>(
  models: readonly Model[],
  recordings: readonly { readonly id: string }[],
): Promise<Map<string, Model>> {
  const modelById = new Map<string, Model>();
  for (const model of models) {
    if (modelById.size === recordings.length) break;
    const names = new Set(
      await readdir(model.directory).catch((error) => {
        if (hasErrorCode(error, 'ENOENT')) return [];
        throw error;
      }),
    );
    for (const { id } of recordings) if (names.has(`${id}.json`)) modelById.getOrInsert(id, model);
  }
  return modelById;
}
