// Triples between two names, merged across their sources.
import { nameKey } from '@fewlabel/relation-data';
import { getNamePairKey } from './examples/example.js';
import { findDefinition, type Label, type Relation } from './relations.js';

/** One of the ten relations between two names. */
export interface ThangkaTriple {
  /** The subject. */
  readonly head: string;
  /** What the tail is to the head. */
  readonly relation: Relation;
  /** The object. */
  readonly tail: string;
}

/** A source of triples or sentences. */
export type SourceName = 'model-written' | 'dingfubao' | 'mahavyutpatti' | 'nti';

/** A triple with its provenance. */
export interface SourcedTriple extends ThangkaTriple {
  /** Every source that states it. */
  readonly sources: SourceName[];
}

export function getTripleKey(head: string, relation: Label, tail: string): string {
  return findDefinition(relation)?.symmetric
    ? `${relation}\n${getNamePairKey(head, tail)}`
    : `${relation}\n${nameKey(head)}\n${nameKey(tail)}`;
}

/** Deduplicates triples, retaining the first surface form. A triple whose names have one `nameKey` is excluded. */
export function mergeTriples(
  bySource: Iterable<readonly [SourceName, readonly ThangkaTriple[]]>,
): SourcedTriple[] {
  const merged = new Map<string, SourcedTriple>();
  for (const [source, triples] of bySource) {
    for (const { head, relation, tail } of triples) {
      if (nameKey(head) === nameKey(tail)) continue;
      const key = getTripleKey(head, relation, tail);
      const existing = merged.get(key);
      if (!existing) merged.set(key, { head, relation, tail, sources: [source] });
      else if (!existing.sources.includes(source)) existing.sources.push(source);
    }
  }
  return [...merged.values()];
}
