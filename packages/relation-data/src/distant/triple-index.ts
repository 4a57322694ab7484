// Indexes triples by their two entities, so that a pair of names is looked up in constant time.
import { findCanonicalLabels, labelKey } from '../examples/labels.js';
import type { EntityCandidates, EntityIndex, IndexedEntity } from '../knowledge/entity-index.js';
import type { Triple } from '../knowledge/records.js';
import { IntHashMap } from '../text/int-hash-map.js';

export interface ResolvedTriple {
  readonly head: IndexedEntity;
  readonly relation: string;
  readonly tail: IndexedEntity;
}

/** An entity, or a single name when a triple joins two names of the same entity. */
type Endpoint = IndexedEntity | EntityCandidates;

const NO_TRIPLES: readonly ResolvedTriple[] = [];

export class TripleIndex {
  /** The canonical label of each relation, by `labelKey`. */
  readonly relations = new Map<string, string>();
  /** The number of distinct triples. */
  size = 0;
  readonly #pairIds = new IntHashMap();
  /** Indexed by pair id. Id 0 is an unknown pair. */
  readonly #triplesByPair: (readonly ResolvedTriple[])[] = [NO_TRIPLES];

  constructor(triples: readonly Triple[], entities: EntityIndex) {
    const canonicalLabels = findCanonicalLabels(triples.map(({ relation }) => relation));
    for (const label of canonicalLabels.values()) this.relations.set(labelKey(label), label);
    for (const triple of triples) {
      const relation = canonicalLabels.get(triple.relation) ?? triple.relation;
      const head = entities.resolve(triple.head, triple.headType);
      const tail = entities.resolve(triple.tail, triple.tailType);
      const resolved = { head, relation, tail };
      if (head !== tail) this.#addTriple(head, tail, resolved);
      else
        this.#addTriple(
          entities.getCandidates(triple.head),
          entities.getCandidates(triple.tail),
          resolved,
        );
    }
  }

  #addTriple(head: Endpoint, tail: Endpoint, triple: ResolvedTriple): void {
    const pairId = this.#pairIds.getOrInsert(head.serial, tail.serial);
    const triples = this.#triplesByPair[pairId] ?? NO_TRIPLES;
    if (triples.some(({ relation }) => relation === triple.relation)) return;
    this.#triplesByPair[pairId] = triples.concat([triple]);
    this.size++;
  }

  #getTriples(head: Endpoint, tail: Endpoint): readonly ResolvedTriple[] {
    return this.#triplesByPair[this.#pairIds.get(head.serial, tail.serial)];
  }

  /** The triples from any candidate of `head` to any candidate of `tail`. */
  findTriples(head: EntityCandidates, tail: EntityCandidates): readonly ResolvedTriple[] {
    let result = NO_TRIPLES;
    for (let i = 0; i < head.entities.length; i++) {
      for (let j = 0; j < tail.entities.length; j++) {
        const from = head.entities[i];
        const to = tail.entities[j];
        const triples = from === to ? this.#getTriples(head, tail) : this.#getTriples(from, to);
        if (triples.length > 0) result = result.length > 0 ? result.concat(triples) : triples;
      }
    }
    return result;
  }
}
