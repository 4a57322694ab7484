import { readdirSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Random } from '@fewlabel/core';
import { encodeNpy } from '@fewlabel/test-kit/video';
import { createRuntime } from '../src/model.js';

export const getFixturePath = (name) =>
  fileURLToPath(new URL(`fixtures/stored/${name}`, import.meta.url));

export const readFixture = (name) =>
  JSON.parse(readFileSync(new URL(`fixtures/${name}`, import.meta.url), 'utf8'));

export function listCachedChunks(cache) {
  const names = readdirSync(cache, { recursive: true }).map((name) => basename(name));
  return names.filter((name) => name.includes('.npy')).sort();
}

/** Reads the features of one file in this process. `options` are those of `ActionModel.load`. */
export async function readTrack(featureSet, file, options) {
  const [{ value, failure }] = await createRuntime(featureSet, options).reader.readTracks(
    [file],
    {},
  );
  if (failure) throw new Error(failure.text);
  return value.track;
}

/** Noise in 16 columns. Action n adds 2 to columns n and n + 8, from snippet `first` to `end`. */
export function createSyntheticFeatures(length, actions, seed) {
  const random = new Random(seed);
  const rows = new Float32Array(16 * length).map(() => random.normal(0, 0.3));
  for (const [action, first, end] of actions)
    for (let i = first; i < end; i++)
      for (const column of [action, action + 8]) rows[16 * i + column] += 2;
  return encodeNpy(rows, 16);
}
