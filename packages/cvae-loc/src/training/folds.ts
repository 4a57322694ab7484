// Divides the training recordings into folds, one for each network of the ensemble.
import type { Bag } from './bags.js';

export const FOLD_COUNT = 4;
/** With fewer recordings than this, every network trains on all of them. */
export const MIN_HELD_OUT_RECORDINGS = 12;
/** The recordings of a label that has fewer than this are never held out. */
const MIN_LABEL_RECORDINGS = 3;

/** The fold of each recording that is held out, by path. */
export type Folds = ReadonlyMap<string, number>;

/**
 * Stratifies the recordings by their rarest label, and cuts each stratum into consecutive runs of
 * paths. Neighboring paths tend to share a person, camera or day, so held-out scores resemble those
 * of new footage more than they would with random folds.
 */
export function assignFolds(bags: readonly Bag[]): Folds {
  const recordings = [...Map.groupBy(bags, ({ track }) => track.file)]
    .map(([file, group]) => ({ file, labels: new Set(group.flatMap(({ labels }) => labels)) }))
    .sort((a, b) => a.file.localeCompare(b.file, 'en', { numeric: true }));
  const counts = new Map<number, number>();
  for (const { labels } of recordings)
    for (const label of labels) counts.set(label, (counts.get(label) ?? 0) + 1);
  const rarestFirst = [...counts].sort((a, b) => a[1] - b[1] || a[0] - b[0]);
  const strata = Map.groupBy(recordings, ({ labels }) =>
    rarestFirst.find(([label]) => labels.has(label)),
  );
  const folds = new Map<string, number>();
  let offset = 0;
  for (const [rarest, stratum] of strata) {
    if (rarest && rarest[1] < MIN_LABEL_RECORDINGS) continue;
    // Strata with fewer recordings than folds take turns, so that the folds have similar sizes.
    const isSmall = stratum.length < FOLD_COUNT;
    stratum.forEach(({ file }, i) =>
      folds.set(
        file,
        isSmall ? offset++ % FOLD_COUNT : Math.floor((FOLD_COUNT * (i + 0.5)) / stratum.length),
      ),
    );
  }
  return folds.size < MIN_HELD_OUT_RECORDINGS ? new Map() : folds;
}
