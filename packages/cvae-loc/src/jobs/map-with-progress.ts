// Concurrent mapping with combined progress.
import { createProgress, reportProgress, type RunControls } from '@fewlabel/core';
import pMap from 'p-map';
import { messages } from '../messages.js';

/** Each item contributes from 0 to 1 to `done`, in proportion to the progress that it reports. */
export async function mapWithProgress<Item, Result>(
  items: readonly Item[],
  concurrency: number,
  controls: RunControls,
  mapItem: (item: Item, controls: RunControls) => Promise<Result>,
): Promise<Result[]> {
  const [stage, total] = [messages.readingVideos(), items.length];
  let done = 0;
  const mapAndReport = async (item: Item): Promise<Result> => {
    let itemFraction = 0;
    const advanceTo = (fraction: number): void => {
      done += Math.max(0, fraction - itemFraction);
      itemFraction = Math.max(itemFraction, fraction);
    };
    await reportProgress(controls, { stage, done, total });
    const result = await mapItem(item, {
      signal: controls.signal,
      onProgress(itemProgress) {
        advanceTo(itemProgress.total ? Math.min(1, itemProgress.done / itemProgress.total) : 0);
        controls.onProgress?.(createProgress({ stage, done, total }));
      },
    });
    advanceTo(1);
    return result;
  };
  return pMap(items, mapAndReport, { concurrency });
}
