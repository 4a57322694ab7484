// What RTSP cameras and a recorder's directory have in common.
import { setTimeout } from 'node:timers/promises';

/** Delivers the footage of some cameras to the store. Times are in seconds since 1970. */
export interface FootageSource {
  listCameras(): readonly string[];
  /** No footage that starts before this time is still expected. `undefined` for another source's camera. */
  getSettledTime(camera: string): number | undefined;
  /** Resolves once `signal` aborts. */
  run(signal: AbortSignal): Promise<void>;
}

export function getCurrentTime(): number {
  return Date.now() / 1000;
}

/** Resolves early once `signal` aborts. */
export async function waitSeconds(seconds: number, signal: AbortSignal): Promise<void> {
  await setTimeout(1000 * seconds, undefined, { signal }).catch(() => undefined);
}
