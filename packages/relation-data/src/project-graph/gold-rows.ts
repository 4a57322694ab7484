// Turns the reviewed sentences of a project graph into training examples.
import { getMentionKey, type Entity, type RelationExample } from '../examples/example.js';
import { createNoRelationPredicate } from '../examples/labels.js';
import type { Evidence } from '../graph/graph.js';
import { nameKey } from '../text/names.js';
import type { EntityNode, GraphState, Statement } from './graph-state.js';

interface LinkedMention extends Pick<Entity, 'name' | 'pos'> {
  readonly entity: EntityNode;
}
type MentionPair = readonly [LinkedMention, LinkedMention];
interface UnrelatedPair {
  readonly evidence: Evidence;
  readonly mentions: MentionPair;
}

function linkMentions(
  { h, t }: Evidence,
  { head, tail }: { head: EntityNode; tail: EntityNode },
): MentionPair {
  return [
    { ...h, entity: head },
    { ...t, entity: tail },
  ];
}

function getSentenceKey({ document, offset }: Evidence): string {
  return `${offset} ${document}`;
}

/** Ignores the direction. */
function getPairKey(evidence: Evidence, mentions: MentionPair): string {
  const spans = mentions.map(({ pos }) => pos.map((end) => evidence.offset + end).join('-'));
  return `${spans.sort().join()} ${evidence.document}`;
}

/** Returns no link for an alias that also names another entity, since a model would apply it to every mention. */
function createLink(
  state: GraphState,
  role: 'h' | 't',
  { name, entity }: LinkedMention,
): Record<string, string> {
  const isAmbiguous =
    nameKey(name) !== nameKey(entity.name) &&
    state.findEntitiesByName(name).some((other) => other !== entity);
  return isAmbiguous ? {} : { [`${role}.id`]: entity.id, [`${role}.entity`]: entity.name };
}

function toExample(
  state: GraphState,
  { document, page, offset, text }: Evidence,
  [h, t]: MentionPair,
  relation: string,
): RelationExample {
  const toEntity = ({ name, pos, entity: { type } }: LinkedMention): Entity => ({
    name,
    pos,
    ...(type !== undefined && { type }),
  });
  const links = { ...createLink(state, 'h', h), ...createLink(state, 't', t) };
  const extra = { document, ...(page !== undefined && { page }), offset, ...links };
  return { text, h: toEntity(h), t: toEntity(t), relation, extra };
}

/** Every pair of names that a reviewer selected in one sentence, for different entities. */
function* listMarkedPairs(statements: readonly Statement[]): Generator<UnrelatedPair> {
  for (const group of Map.groupBy(statements, (item) => getSentenceKey(item.evidence)).values()) {
    const mentions = group
      .flatMap(({ evidence, triple }) => linkMentions(evidence, triple))
      .sort((a, b) => a.pos[0] - b.pos[0]);
    for (const [index, first] of mentions.entries())
      for (const second of mentions.slice(index + 1))
        if (first.pos[1] <= second.pos[0] && first.entity !== second.entity)
          yield { evidence: group[0].evidence, mentions: [first, second] };
  }
}

/** Whether the sentence states a triple between the two entities that has not been rejected. */
function isRelated({ evidence, mentions: [first, second] }: UnrelatedPair): boolean {
  const [smaller, other] = [first.entity, second.entity].sort(
    (a, b) => a.triples.size - b.triples.size,
  );
  return smaller.triples
    .values()
    .filter(({ head, tail, status }) => status !== 'rejected' && [head, tail].includes(other))
    .flatMap(({ statements }) => statements)
    .some((statement) => getSentenceKey(statement.evidence) === getSentenceKey(evidence));
}

/**
 * Combines reviewed examples from several sources, so that no pair of mentions has contradictory labels.
 *
 * @param sources - Lists of examples. For a pair that several lists have, the last list applies.
 * @param noRelationLabels - Labels that mean "no relation", besides NA and the like.
 * @returns The rows, without a "no relation" row for a pair that has a relation.
 * @example
 * const gold = mergeGoldRows([reviewedLabels, graph.exportGoldRows()]);
 */
export function mergeGoldRows<Row extends RelationExample>(
  sources: readonly (readonly Row[])[],
  noRelationLabels: readonly string[] = [],
): Row[] {
  const isNoRelation = createNoRelationPredicate(noRelationLabels);
  const rowsByPair = new Map(sources.flatMap((rows) => [...Map.groupBy(rows, getMentionKey)]));
  return [...rowsByPair.values()].flatMap((rows) => {
    const related = rows.filter(({ relation = '' }) => !isNoRelation(relation));
    return related.length > 0 ? related : rows.slice(0, 1);
  });
}

export function createGoldRows(state: GraphState, noRelation: string): RelationExample[] {
  const reviewed = state
    .listTriples()
    .filter(({ status }) => status !== 'unreviewed')
    .sort((a, b) => a.decisionId - b.decisionId)
    .flatMap(({ statements, status }) => statements.filter((item) => item.reviewedAs === status));
  const { accepted = [], rejected = [] } = Object.groupBy(reviewed, ({ triple }) => triple.status);
  const rows = accepted.map(({ evidence, triple }) =>
    toExample(state, evidence, linkMentions(evidence, triple), triple.relation),
  );
  const usedPairs = new Set(
    accepted.map(({ evidence, triple }) => getPairKey(evidence, linkMentions(evidence, triple))),
  );
  const impliedPairs = [
    ...rejected.map(({ evidence, triple }) => ({
      evidence,
      mentions: linkMentions(evidence, triple),
    })),
    ...listMarkedPairs(accepted.filter(({ isMarked }) => isMarked)),
  ].filter((pair) => !isRelated(pair));
  const markedPairs = state.unrelatedPairs.map(({ evidence, ...entities }) => ({
    evidence,
    mentions: linkMentions(evidence, entities),
  }));
  for (const { evidence, mentions } of [...markedPairs, ...impliedPairs]) {
    const key = getPairKey(evidence, mentions);
    if (!usedPairs.has(key)) rows.push(toExample(state, evidence, mentions, noRelation));
    usedPairs.add(key);
  }
  return rows;
}
