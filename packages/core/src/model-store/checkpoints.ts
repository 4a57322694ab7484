// The directories in which the stages of a training run store their checkpoints.
import { readdir, rm, rmdir } from 'node:fs/promises';
import { join } from 'node:path';

const STAGE_DIRECTORY = /^training-stage-\d+$/;

/**
 * Locates the checkpoint of one training stage.
 *
 * @param checkpoints - The run's checkpoint directory.
 * @param stage - The index of the stage.
 * @returns The stage's subdirectory.
 * @example
 * stageFolder('model.checkpoints', 0); // 'model.checkpoints/training-stage-0'
 */
export function stageFolder(checkpoints: string, stage: number): string {
  return join(checkpoints, `training-stage-${stage}`);
}

/**
 * Removes a run's checkpoints. Call it after the result is stored.
 *
 * @param checkpoints - The run's checkpoint directory, which remains if it holds other files.
 * @example
 * await model.save('model');
 * await removeCheckpoints('model.checkpoints');
 */
export async function removeCheckpoints(checkpoints: string): Promise<void> {
  for (const name of await readdir(checkpoints).catch(() => [])) {
    if (STAGE_DIRECTORY.test(name)) await rm(join(checkpoints, name), { recursive: true });
  }
  await rmdir(checkpoints).catch(() => undefined);
}
