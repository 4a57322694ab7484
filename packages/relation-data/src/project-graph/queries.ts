// Filters, searches and counts the triples of a project graph.
import * as z from 'zod';
import type { Evidence, GraphEntity, GraphTriple } from '../graph/graph.js';
import type { KnowledgeGraph, TripleStatus } from '../graph/graph.js';
import { nameKey } from '../text/names.js';
import { isVisible, type EntityNode, type GraphState, type TripleEdge } from './graph-state.js';
import { getEntity } from './resolve-decision.js';

export const tripleFilterSchema = z.strictObject({
  /** Only triples with an entity whose name or alias contains this text, compared by `nameKey`. */
  search: z.string().optional(),
  /** Only triples near this entity, which is an id or a name. */
  entity: z.string().optional(),
  /** With `entity`, the maximum number of triples on a path from it. Default: 1. */
  depth: z.int().min(1).max(5).default(1),
  /** Only triples with one of these relations. Default: all. */
  relations: z.array(z.string()).optional(),
  /** Omit unreviewed triples with a lower confidence. Default: 0. */
  minConfidence: z.number().min(0).max(1).default(0),
  /** Only triples with one of these statuses. Default: `unreviewed` and `accepted`. */
  statuses: z
    .array(z.enum(['unreviewed', 'accepted', 'rejected']))
    .default(['unreviewed', 'accepted']),
});

export const tripleQuerySchema = tripleFilterSchema.extend({
  /** The order by confidence. Default: `descending`. */
  order: z.enum(['descending', 'ascending']).default('descending'),
  /** The number of matching triples to skip. Default: 0. */
  offset: z.int().min(0).default(0),
  /** The maximum number of triples to return. Default: 50. */
  count: z.int().min(0).default(50),
  /** The maximum number of sentences for each triple. Default: 10. */
  evidenceCount: z.int().min(0).default(10),
});

/** Selects triples of a project graph. */
export type TripleFilter = z.input<typeof tripleFilterSchema>;
/** A filter, with an order and a range. */
export type TripleQuery = z.input<typeof tripleQuerySchema>;

/** A triple of a project graph. */
export interface ReviewedTriple extends GraphTriple {
  /** What the reviewer decided. */
  readonly status: TripleStatus;
  /** The id of the decision that set `status`. */
  readonly decision?: number;
  /** The number of sentences that state it, including those that `evidence` omits. */
  readonly evidenceCount: number;
}

/** An entity of a project graph. */
export interface EntitySummary extends GraphEntity {
  /** The number of its triples that are not rejected. */
  readonly triples: number;
}

/** An entity, with the mentions that a split can move. */
export interface EntityDetails extends EntitySummary {
  /** The number of its mentions with each surface form in each document. */
  readonly mentions: readonly {
    /** The surface form. */
    readonly name: string;
    /** The document's id. */
    readonly document: string;
    /** The number of mentions. */
    readonly count: number;
  }[];
}

/** The numbers of entities and triples in a project graph. */
export interface GraphCounts {
  /** The number of entities in the triples that are not rejected. */
  readonly entities: number;
  /** The number of triples that are not rejected. */
  readonly triples: number;
  /** The number of triples without a decision. */
  readonly unreviewed: number;
  /** The number of accepted, relabelled or added triples. */
  readonly accepted: number;
  /** The number of rejected triples. */
  readonly rejected: number;
  /** The relations of the triples that are not rejected, and the declared ones, the most frequent first. */
  readonly relations: readonly {
    /** The label. */
    readonly relation: string;
    /** The number of its triples that are not rejected. */
    readonly triples: number;
  }[];
}

function isIncluded(triple: TripleEdge): boolean {
  return triple.status !== 'rejected' && isVisible(triple);
}

function toGraphEntity({ id, name, aliases, type }: EntityNode): GraphEntity {
  return { id, name, aliases, ...(type !== undefined && { type }) };
}

/** Each sentence once, the most confident first. */
function listEvidence({ statements }: TripleEdge): Evidence[] {
  const sentences = new Set<string>();
  return statements
    .map(({ evidence }) => evidence)
    .sort((a, b) => b.confidence - a.confidence)
    .filter(({ document, offset }) => sentences.size < sentences.add(`${offset} ${document}`).size);
}

export function toReviewedTriple(triple: TripleEdge, maxEvidenceCount: number): ReviewedTriple {
  const { head, relation, tail, confidence, status, decisionId } = triple;
  const evidence = listEvidence(triple);
  return {
    head: toGraphEntity(head),
    relation,
    tail: toGraphEntity(tail),
    confidence,
    status,
    ...(decisionId > 0 && { decision: decisionId }),
    evidenceCount: evidence.length,
    evidence: evidence.slice(0, maxEvidenceCount),
  };
}

export function toKnowledgeGraph(edges: readonly TripleEdge[]): KnowledgeGraph {
  const entities = new Map<EntityNode, GraphEntity>();
  const triples = edges.map((triple) => ({
    head: entities.getOrInsertComputed(triple.head, toGraphEntity),
    relation: triple.relation,
    tail: entities.getOrInsertComputed(triple.tail, toGraphEntity),
    confidence: triple.status === 'accepted' ? 1 : triple.confidence,
    status: triple.status,
    evidence: listEvidence(triple),
  }));
  triples.sort((a, b) => b.confidence - a.confidence);
  return { entities: [...entities.values()], triples };
}

function searchEntities(state: GraphState, text: string): Set<EntityNode> {
  const [query, entities] = [nameKey(text), new Set<EntityNode>()];
  state.entitiesByName.forEach((named, key) => {
    if (key.includes(query)) for (const entity of named) entities.add(entity);
  });
  return entities;
}

/** Breadth-first, so that a limit on the count retains the nearest triples. */
function findNeighborhood(
  center: EntityNode,
  depth: number,
  isMatch: (triple: TripleEdge) => boolean,
): TripleEdge[] {
  const [visited, triples] = [new Set([center]), new Set<TripleEdge>()];
  let frontier = [center];
  for (let distance = 0; distance < depth; distance++) {
    const level = frontier
      .flatMap((entity) => [...entity.triples])
      .filter((triple) => isVisible(triple) && isMatch(triple))
      .sort((a, b) => b.confidence - a.confidence);
    frontier = [];
    for (const triple of level) {
      triples.add(triple);
      for (const entity of [triple.head, triple.tail])
        if (visited.size < visited.add(entity).size) frontier.push(entity);
    }
  }
  return [...triples];
}

/** The matching triples by descending confidence; around an entity, by distance first. */
export function filterTriples(
  state: GraphState,
  filter: z.output<typeof tripleFilterSchema>,
): TripleEdge[] {
  const { search, entity, depth, minConfidence, statuses } = filter;
  const relations =
    filter.relations && new Set(filter.relations.map((label) => state.getCanonicalRelation(label)));
  const found = search?.trim() ? searchEntities(state, search) : undefined;
  const isMatch = ({ head, relation, tail, status, confidence }: TripleEdge): boolean =>
    statuses.includes(status) &&
    (confidence >= minConfidence || status !== 'unreviewed') &&
    (relations?.has(relation) ?? true) &&
    (!found || found.has(head) || found.has(tail));
  return entity === undefined
    ? state.listTriples().filter(isMatch)
    : findNeighborhood(getEntity(state, entity), depth, isMatch);
}

function countTriples(entity: EntityNode): number {
  let tripleCount = 0;
  for (const triple of entity.triples) if (isIncluded(triple)) tripleCount++;
  return tripleCount;
}

/** Exact matches first, then by the number of triples. */
export function findEntities(state: GraphState, text: string, count: number): EntitySummary[] {
  const exact = new Set(state.findEntitiesByName(text));
  return [...searchEntities(state, text)]
    .filter(({ triples }) => triples.size > 0)
    .sort((a, b) => Number(exact.has(b)) - Number(exact.has(a)) || b.triples.size - a.triples.size)
    .slice(0, count)
    .map((entity) => ({ ...toGraphEntity(entity), triples: countTriples(entity) }));
}

export function describeEntity(entity: EntityNode): EntityDetails {
  const mentions = [...entity.triples].flatMap(({ head, tail, statements }) =>
    statements.flatMap(({ evidence: { document, offset, h, t } }) =>
      [...(head === entity ? [h] : []), ...(tail === entity ? [t] : [])].map(({ name, pos }) => ({
        name,
        document,
        start: offset + pos[0],
      })),
    ),
  );
  const groups = Map.groupBy(mentions, ({ name, document }) => JSON.stringify([name, document]));
  return {
    ...toGraphEntity(entity),
    triples: countTriples(entity),
    mentions: Array.from(groups.values(), (group) => ({
      name: group[0].name,
      document: group[0].document,
      count: new Set(group.map(({ start }) => start)).size,
    })),
  };
}

export function countGraph(state: GraphState, declaredRelations: readonly string[]): GraphCounts {
  const statuses = { unreviewed: 0, accepted: 0, rejected: 0 };
  const relations = new Map(
    declaredRelations.map((label) => [state.getCanonicalRelation(label), 0]),
  );
  const isEntityUsed: boolean[] = new Array(state.entityCount).fill(false);
  for (const { head, relation, tail, status } of state.listTriples()) {
    statuses[status]++;
    if (status === 'rejected') continue;
    relations.set(relation, (relations.get(relation) ?? 0) + 1);
    isEntityUsed[head.serial] = isEntityUsed[tail.serial] = true;
  }
  return {
    entities: isEntityUsed.filter(Boolean).length,
    triples: statuses.unreviewed + statuses.accepted,
    ...statuses,
    relations: Array.from(relations, ([relation, triples]) => ({ relation, triples })).sort(
      (a, b) => b.triples - a.triples,
    ),
  };
}
