// The types of a knowledge graph that was extracted from text.
import type { Entity } from '../examples/example.js';
import type { Sentence } from '../text/sentences.js';

/** A node of the graph. */
export interface GraphEntity {
  /** The user's id, or else `entityId(name)`. */
  readonly id: string;
  /** The main name. */
  readonly name: string;
  /** The listed aliases, and the other surface forms in the evidence. */
  readonly aliases: readonly string[];
  /** The entity type, if it is known. */
  readonly type?: string;
}

/** A sentence that states a triple. */
export interface Evidence extends Sentence {
  /** The id of the sentence's document. */
  readonly document: string;
  /** The page of the earlier mention, from 1. Absent in a document without pages. */
  readonly page?: number;
  /** The head's mention. Its position is relative to the sentence. */
  readonly h: Pick<Entity, 'name' | 'pos'>;
  /** The tail's mention. Its position is relative to the sentence. */
  readonly t: Pick<Entity, 'name' | 'pos'>;
  /** The model's probability for the triple in this sentence. */
  readonly confidence: number;
}

/** What a reviewer decided about a triple of a project graph. */
export type TripleStatus = 'unreviewed' | 'accepted' | 'rejected';

/** An edge of the graph. */
export interface GraphTriple {
  /** The subject. */
  readonly head: GraphEntity;
  /** The relation's label. */
  readonly relation: string;
  /** The object. */
  readonly tail: GraphEntity;
  /** The maximum confidence of its evidence. In an exported project graph, 1 if it was accepted. */
  readonly confidence: number;
  /** What the reviewer decided. Only the triples of a project graph have it. */
  readonly status?: TripleStatus;
  /** The sentences that state it. */
  readonly evidence: readonly Evidence[];
}

/** Triples with their evidence. */
export interface KnowledgeGraph {
  /** The entities that occur in at least one triple. */
  readonly entities: readonly GraphEntity[];
  /** The distinct triples. */
  readonly triples: readonly GraphTriple[];
}
