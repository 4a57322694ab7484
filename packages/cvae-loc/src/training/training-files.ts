// Identifies a model's training recordings by content, so that evaluation can exclude them.
import { getContentDigest, type Recording } from '../jobs/recording-reader.js';

export interface TrainingFiles {
  /** False if the model, or one that it was trained from, has no record of its recordings. */
  readonly isComplete: boolean;
  /** The size in bytes and the SHA-256 of each recording. */
  readonly files: readonly { readonly size: number; readonly digest: string }[];
}

/** Adds `recordings` to the record of the base model, whose weights have also learned from its own. */
export async function listTrainingFiles(
  recordings: readonly Recording[],
  base: TrainingFiles = { isComplete: true, files: [] },
  signal?: AbortSignal,
): Promise<TrainingFiles> {
  const sizes = new Map(base.files.map(({ digest, size }) => [digest, size]));
  for (const recording of recordings)
    sizes.set(await getContentDigest(recording, signal), recording.signature.size);
  const files = [...sizes].map(([digest, size]) => ({ size, digest }));
  return { isComplete: base.isComplete, files };
}

/** Returns `undefined` if the record is incomplete. A .npy file is hashed only if its size matches. */
export async function isInTrainingSet(
  recording: Recording,
  { isComplete, files }: TrainingFiles,
  signal?: AbortSignal,
): Promise<boolean | undefined> {
  const candidates = files.filter(({ size }) => size === recording.signature.size);
  const digest = candidates.length > 0 ? await getContentDigest(recording, signal) : undefined;
  if (candidates.some((candidate) => candidate.digest === digest)) return true;
  return isComplete ? false : undefined;
}
