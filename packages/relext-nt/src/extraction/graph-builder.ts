// Merges the candidate triples of many sentences into one graph.
import {
  findPageNumber,
  tidyName,
  type Evidence,
  type GraphEntity,
  type KnowledgeGraph,
} from '@fewlabel/relation-data';
import type { TripleCandidate } from './triple-finder.js';
import type { LinkedName, LinkedSentence } from './linking.js';

type MergedEntity = GraphEntity & { aliases: string[] };

interface MergedTriple {
  readonly head: GraphEntity;
  readonly relation: string;
  readonly tail: GraphEntity;
  confidence: number;
  readonly evidence: Evidence[];
}

const CONFIDENCE_DIGITS = 4;

export class GraphBuilder {
  readonly #entities = new Map<string, MergedEntity>();
  readonly #triples = new Map<string, MergedTriple>();

  constructor(private readonly symmetric: ReadonlySet<string>) {}

  #mergeEntity({
    name: surfaceForm,
    entity: { id, name, aliases, type },
  }: LinkedName): GraphEntity {
    const entity = this.#entities.get(id) ?? {
      id,
      name,
      aliases: [...aliases],
      ...(type !== undefined && { type }),
    };
    this.#entities.set(id, entity);
    const alias = tidyName(surfaceForm);
    if (alias !== entity.name && !entity.aliases.includes(alias)) entity.aliases.push(alias);
    return entity;
  }

  /** `triples` must be in order of decreasing confidence. A sentence is evidence for a triple at most once. */
  add(sentence: LinkedSentence, triples: readonly TripleCandidate[]): void {
    const { document, offset, text } = sentence;
    const stated = new Set<MergedTriple>();
    for (const candidate of triples) {
      const { relation } = candidate;
      const getKey = (from: LinkedName, to: LinkedName): string =>
        JSON.stringify([from.entity.id, relation, to.entity.id]);
      const isReversed =
        this.symmetric.has(relation) && this.#triples.has(getKey(candidate.tail, candidate.head));
      const [h, t] = isReversed
        ? [candidate.tail, candidate.head]
        : [candidate.head, candidate.tail];
      const [head, tail] = [this.#mergeEntity(h), this.#mergeEntity(t)];
      const triple = this.#triples.get(getKey(h, t)) ?? {
        head,
        relation,
        tail,
        confidence: 0,
        evidence: [],
      };
      this.#triples.set(getKey(h, t), triple);
      if (stated.has(triple)) continue;
      stated.add(triple);
      const confidence = Number(candidate.confidence.toFixed(CONFIDENCE_DIGITS));
      triple.confidence = Math.max(triple.confidence, confidence);
      const page = findPageNumber(sentence, offset + Math.min(h.pos[0], t.pos[0]));
      triple.evidence.push({
        document,
        ...(page !== undefined && { page }),
        offset,
        text,
        h: { name: h.name, pos: h.pos },
        t: { name: t.name, pos: t.pos },
        confidence,
      });
    }
  }

  /** Returns the graph, with triples in order of decreasing confidence. */
  build(): KnowledgeGraph {
    const triples = [...this.#triples.values()].sort((a, b) => b.confidence - a.confidence);
    return { entities: [...this.#entities.values()], triples };
  }
}
