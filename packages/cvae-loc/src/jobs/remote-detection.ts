// Runs detection on workers, with an immutable copy of the model in the shared cache.
import { join } from 'node:path';
import { loadModel, saveModel, type RunControls } from '@fewlabel/core';
import type { Detection } from '@fewlabel/inspection';
import type { CacheDirectory } from '../features/cache/cache-directory.js';
import { hashValue } from '../features/cache/hash.js';
import { MODELS } from '../features/cache/layout.js';
import { encodeModelState, MODEL_FORMAT, type ModelState } from '../model-state.js';
import { JOB_VERSION } from './job.js';
import type { Recording, RecordingReader } from './recording-reader.js';

export async function loadSharedModel(cache: CacheDirectory, digest: string): Promise<ModelState> {
  return (await loadModel(join(cache.root, MODELS, digest), MODEL_FORMAT)).state;
}

/** Copies the model into the cache, unless it is there. Returns the digest that names the copy. */
export async function shareModel(cache: CacheDirectory, state: ModelState): Promise<string> {
  const stored = encodeModelState(state);
  const digest = hashValue([JOB_VERSION, stored]);
  await loadSharedModel(cache, digest).catch(async () => {
    const directory = join(cache.root, MODELS, digest);
    await cache.createDirectory(directory);
    await saveModel(directory, MODEL_FORMAT, stored, undefined, { overwrite: true, shared: true });
    await cache.shareEntries(directory);
  });
  return digest;
}

export async function detectRemotely(
  reader: RecordingReader,
  recording: Recording,
  modelDigest: string,
  controls: RunControls,
): Promise<Detection> {
  const { cache, featureSet } = reader;
  const digest = await reader.planRecording(recording, controls);
  const { crop } = recording;
  let detection = await cache.readDetection(digest, modelDigest, crop);
  if (!detection) {
    // Extracts the chunks in parallel, which the single `detect` job would do sequentially.
    if (featureSet.kind.name !== 'npy') await reader.readTrack(recording, controls);
    const task = { kind: 'detect', digest, model: modelDigest, crop } as const;
    await reader.runTask(recording, task, { signal: controls.signal });
    detection = cache.requireEntry(await cache.readDetection(digest, modelDigest, crop));
  }
  return { ...detection, file: recording.file };
}
