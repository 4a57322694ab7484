// What `watchRounds` needs of a model. `ActionModel` of @fewlabel/cvae-loc provides it.
import type { Detection } from '../detections/detection.js';
import type { Zone } from '../zones/zone.js';

/** Detects actions in the successive files of one camera. */
export interface DetectionStream {
  /**
   * Reads the camera's next file, with the previous ones as context.
   *
   * @param file - A video that starts where the previous one ended.
   * @param options - `signal` cancels the call.
   * @returns Revised detections of the latest files, then this file's. An unreadable file has a `duration` of 0.
   * @example
   * const { timeline } = (await stream.addSegment('segment-0001.mp4')).at(-1);
   */
  addSegment(file: string, options?: { readonly signal?: AbortSignal }): Promise<Detection[]>;
  /**
   * Discards the context, after a gap in the footage.
   *
   * @example
   * stream.reset();
   */
  reset(): void;
}

/** A model that can follow live cameras. */
export interface LiveModel {
  /** The actions that it detects. */
  readonly labels: readonly string[];
  /**
   * Starts following one camera.
   *
   * @param zones - The zones of that camera.
   * @returns The stream.
   * @example
   * const stream = model.openStream([]);
   */
  openStream(zones: readonly Zone[]): DetectionStream;
}
