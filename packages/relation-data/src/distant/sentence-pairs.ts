// Classifies the name pairs of one sentence as related, if a triple joins them, or unrelated.
import type { EntityCandidates } from '../knowledge/entity-index.js';
import type { Mention } from '../text/sentences.js';
import type { ResolvedTriple, TripleIndex } from './triple-index.js';

export type Pair = readonly [head: Mention<EntityCandidates>, tail: Mention<EntityCandidates>];

export interface SentencePairs {
  /** Each triple once, at its closest mentions. */
  readonly related: Map<ResolvedTriple, Pair>;
  /** The number of pairs of different entities with no triple in either direction. */
  readonly unrelatedCount: number;
  /** The unrelated pair with this index, at its closest mentions. */
  getUnrelatedPair(index: number): Pair;
}

function getGap(pair: Pair): number {
  return Math.max(pair[0].pos[0] - pair[1].pos[1], pair[1].pos[0] - pair[0].pos[1]);
}

/** Both arrays are sorted by position, so a two-pointer scan finds the closest pair. */
function findClosestPair(
  first: readonly Mention<EntityCandidates>[],
  second: readonly Mention<EntityCandidates>[],
): Pair {
  let best: Pair = [first[0], second[0]];
  for (let i = 0, j = 0; i < first.length && j < second.length;) {
    const pair: Pair = [first[i], second[j]];
    if (getGap(pair) < getGap(best)) best = pair;
    if (first[i].pos[0] < second[j].pos[0]) i++;
    else j++;
  }
  return best;
}

function hasCommonEntity(first: EntityCandidates, second: EntityCandidates): boolean {
  return first.entities.some((entity) => second.entities.includes(entity));
}

export function classifyPairs(
  mentions: readonly Mention<EntityCandidates>[],
  tripleIndex: TripleIndex,
): SentencePairs {
  const byName = Map.groupBy(mentions, ({ value }) => value);
  const names = Array.from(byName.keys());
  const groups = Array.from(byName.values());
  const related = new Map<ResolvedTriple, Pair>();
  const unrelated: number[] = [];
  const addRelated = (head: number, tail: number): boolean => {
    const triples = tripleIndex.findTriples(names[head], names[tail]);
    if (triples.length === 0) return false;
    const pair = findClosestPair(groups[head], groups[tail]);
    for (const triple of triples) {
      const previousPair = related.get(triple);
      if (!previousPair || getGap(pair) < getGap(previousPair)) related.set(triple, pair);
    }
    return true;
  };
  for (let i = 0; i < names.length; i++) {
    for (let j = i + 1; j < names.length; j++) {
      const forward = addRelated(i, j);
      if (!addRelated(j, i) && !forward && !hasCommonEntity(names[i], names[j]))
        unrelated.push(i, j);
    }
  }
  return {
    related,
    unrelatedCount: unrelated.length / 2,
    getUnrelatedPair: (index) =>
      findClosestPair(groups[unrelated[2 * index]], groups[unrelated[2 * index + 1]]),
  };
}
