// Undersamples the frequent relations, so that training is faster and less imbalanced.
import { Random } from '@fewlabel/core';
import type { ThangkaExample } from '../examples/example.js';
import { NO_RELATION } from '../relations.js';

/** At most `limit` random rows of each relation, and twice as many without one, in input order. */
export function sampleByRelation(
  examples: readonly ThangkaExample[],
  limit: number,
  seed: number,
): ThangkaExample[] {
  const shuffled = new Random(seed).permutation(examples.length);
  const sampledRows = [...Map.groupBy(shuffled, (row) => examples[row].relation)].flatMap(
    ([label, rows]) => rows.slice(0, label === NO_RELATION ? 2 * limit : limit),
  );
  return sampledRows.sort((a, b) => a - b).map((row) => examples[row]);
}
