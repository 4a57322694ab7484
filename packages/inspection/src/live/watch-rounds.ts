// Follows live cameras. The implementation and its network modules load on first use.
import type { LiveModel } from './live-model.js';
import type { WatchOptions } from './options.js';

/**
 * Follows RTSP cameras or a recorder's directory, and reports each round once, as it closes. It
 * reconnects to a camera that fails, and footage that it did not get is unread. It opens only the
 * addresses in `cameras` and `webhook`.
 *
 * @param model - An `ActionModel` that reads poses.
 * @param options - The sources, the checklist, the `state` directory and `onEvent`.
 * @returns A promise that resolves once `signal` has aborted and every process has ended.
 * @throws `INVALID_OPTION`, also if another watch uses `state`; `INVALID_DATA` if the checklist has an
 * unknown action, camera or zone; `UNSAFE_OUTPUT`; `UNREADABLE_FILE`; `MISSING_PROGRAM` and `DISK_FULL`.
 * @example
 * const cameras = [{ name: 'yard', url: 'rtsp://192.0.2.7/stream1' }];
 * await watchRounds(model, { state: 'site', cameras, checklist, signal, onEvent: console.log });
 */
export async function watchRounds(model: LiveModel, options: WatchOptions): Promise<void> {
  const { runWatch } = await import('./run-watch.js');
  await runWatch(model, options);
}
