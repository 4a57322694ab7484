// Predicts several relations for one entity pair from a softmax, which splits its probability among them.
import { findArgmax } from '../denoising/rules.js';

/** Two class indices, the lower first. */
export type LabelPair = readonly [number, number];

/** A further relation is predicted if its probability is at least this fraction of the highest. */
const MIN_RELATIVE_PROBABILITY = 0.5;

/** Lists the pairs of classes that occur together in one of `labelSets`. */
export function findCompatibleLabels(labelSets: readonly (readonly number[])[]): LabelPair[] {
  const pairs = new Map<string, LabelPair>();
  for (const labels of labelSets)
    for (const first of labels)
      for (const second of labels)
        if (first < second) pairs.set(`${first} ${second}`, [first, second]);
  return [...pairs.values()];
}

/** Returns the most probable class, then the probable classes that are known to occur together with it. */
export function selectLabels(
  probabilities: ArrayLike<number>,
  compatibleLabels: readonly LabelPair[] = [],
): number[] {
  const best = findArgmax(probabilities);
  const others = compatibleLabels
    .filter((pair) => pair.includes(best))
    .map(([first, second]) => (first === best ? second : first))
    .filter((label) => probabilities[label] >= MIN_RELATIVE_PROBABILITY * probabilities[best]);
  return [best, ...new Set(others.sort((a, b) => probabilities[b] - probabilities[a]))];
}
