// Gives each training stage a checkpoint whose fingerprint covers every input that determines its weights.
import { stageFolder } from '@fewlabel/core';
import { readFileSignature } from '../features/cache/file-signature.js';
import { hashValue } from '../features/cache/hash.js';
import type { TrainSettings } from '../options.js';
import type { FitSettings } from '../recipes/recipe.js';
import type { Bag } from './bags.js';

/** `otherInputs` is everything besides `bags` and the settings that determines the weights. */
export async function planCheckpoints(
  bags: readonly Bag[],
  { checkpoints, seed, epochs, cvae, engine }: TrainSettings,
  otherInputs: readonly unknown[],
): Promise<FitSettings['getCheckpointLocation']> {
  if (checkpoints === undefined) return () => undefined;
  const examples = await Promise.all(
    bags.map(async ({ track: { file }, ...bag }) => [file, await readFileSignature(file), bag]),
  );
  const fingerprint = hashValue([examples, seed, epochs, cvae, engine, otherInputs]);
  return (stage) => ({ folder: stageFolder(checkpoints, stage + 1), fingerprint });
}
