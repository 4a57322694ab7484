// Periodic checkpoints, from which training resumes.
import {
  checkModelDestination,
  hasErrorCode,
  loadModel,
  parseStoredState,
  saveModel,
} from '@fewlabel/core';
import * as z from 'zod';

/** `training` is validated only if the fingerprint matches, as another run may store another shape. */
const FORMAT = {
  name: 'training-checkpoint',
  version: 1,
  schema: z.object({ fingerprint: z.string(), training: z.unknown() }),
};
const MIN_INTERVAL_MS = 60_000;
/** The interval is at least this multiple of the time that the last save took. */
const INTERVAL_PER_SAVE_DURATION = 30;

/** Where a checkpoint is stored, and which run it belongs to. */
export interface CheckpointLocation {
  /** The checkpoint's directory. */
  // eslint-disable-next-line fewlabel/vocabulary -- a documented option name
  readonly folder: string;
  /** Identifies the data and settings. A checkpoint with another fingerprint is not resumed. */
  readonly fingerprint: string;
}

/** Stores the state of one training run. */
export class Checkpoint<State> {
  #dueAt = performance.now() + MIN_INTERVAL_MS;

  /**
   * Creates a handle, without accessing the disk.
   *
   * @param location - The directory and the fingerprint.
   * @param schema - Validates the state on load.
   * @example
   * const checkpoint = new Checkpoint({ folder, fingerprint }, z.object({ adam: adamStateSchema }));
   */
  constructor(
    private readonly location: CheckpointLocation,
    private readonly schema: z.ZodType<State>,
  ) {}

  /** Whether the interval since the last save, at least a minute, has elapsed. */
  get isDue(): boolean {
    return performance.now() >= this.#dueAt;
  }

  /**
   * Loads the saved state.
   *
   * @returns The state, or `undefined` if there is none with this fingerprint.
   * @throws `UNSAFE_OUTPUT` if the directory holds other files; `INVALID_MODEL` for a corrupt checkpoint.
   * @example
   * trainer.adam = (await checkpoint.load())?.adam;
   */
  async load(): Promise<State | undefined> {
    const { folder: directory, fingerprint } = this.location;
    await checkModelDestination(directory, FORMAT.name, { overwrite: true });
    try {
      const { state } = await loadModel(directory, FORMAT);
      if (state.fingerprint !== fingerprint) return undefined;
      return parseStoredState(this.schema, state.training, directory);
    } catch (error) {
      if (hasErrorCode((error as Error).cause, 'ENOENT')) return undefined;
      throw error;
    }
  }

  /**
   * Replaces the saved state atomically.
   *
   * @param training - JSON values and typed arrays.
   * @returns A promise that resolves once the state is on disk.
   * @throws `DISK_FULL`; `UNSAFE_OUTPUT` if the directory holds other files.
   * @example
   * if (checkpoint.isDue) await checkpoint.save({ adam: trainer.adam });
   */
  async save(training: State): Promise<void> {
    const { folder: directory, fingerprint } = this.location;
    const start = performance.now();
    await saveModel(directory, FORMAT, { fingerprint, training }, undefined, { overwrite: true });
    const end = performance.now();
    this.#dueAt = end + Math.max(MIN_INTERVAL_MS, INTERVAL_PER_SAVE_DURATION * (end - start));
  }
}
