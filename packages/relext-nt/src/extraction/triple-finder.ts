// What `extract` needs from a trained network.
import type { EntityIndex, TypeRules } from '@fewlabel/relation-data';
import type { LinkedName, LinkedSentence } from './linking.js';
import { isOverlapping, type Pos, type Window } from './windows.js';

export interface TripleCandidate {
  readonly head: LinkedName;
  readonly relation: string;
  readonly tail: LinkedName;
  readonly confidence: number;
}

export interface Criteria {
  /** The caller's entities and the model's. */
  readonly index: EntityIndex;
  /** The caller's entities alone. */
  readonly listed: EntityIndex;
  readonly types: TypeRules;
  /** The relations that hold in both directions. */
  readonly symmetric: ReadonlySet<string>;
  /** Relations that the caller declared as "no relation" after training. */
  readonly ignoredRelations: ReadonlySet<string>;
  readonly minConfidence: number;
  readonly newNames: boolean;
}

export interface SentenceWindow {
  readonly window: Window;
  readonly sentence: LinkedSentence;
}

export interface TripleFinder {
  /** Whether a pair of names may give several triples. */
  readonly isMultiLabel: boolean;
  /** Returns the candidates of each window. The windows fit one run of the encoder. */
  findTriples(windows: readonly SentenceWindow[], criteria: Criteria): Promise<TripleCandidate[][]>;
  dispose(): Promise<void>;
}

export const HAS_WORD = /[\p{L}\p{N}]/u;

/**
 * Selects greedily by confidence, so that no two distinct spans overlap. Unless `isMultiLabel`, a pair of
 * spans gives one triple.
 */
export function selectConsistentTriples(
  triples: readonly TripleCandidate[],
  isMultiLabel: boolean,
): TripleCandidate[] {
  const acceptedPositions = new Map<string, Pos>();
  const pairs = new Set<string>();
  const isCompatible = (pos: Pos): boolean =>
    acceptedPositions.has(pos.join()) ||
    !acceptedPositions.values().some((other) => isOverlapping(pos, other));
  return triples
    .toSorted((a, b) => b.confidence - a.confidence)
    .filter(({ head, tail }) => {
      const pair = [head.pos.join(), tail.pos.join()].sort().join(' ');
      if (!isMultiLabel && pairs.has(pair)) return false;
      if (!isCompatible(head.pos) || !isCompatible(tail.pos)) return false;
      pairs.add(pair);
      for (const { pos } of [head, tail]) acceptedPositions.set(pos.join(), pos);
      return true;
    });
}
