// Checks a new decision against the graph, and records the entities and sentences that it refers to.
import { isNoRelation, labelKey } from '../examples/labels.js';
import { locateEntities } from '../examples/locate-entities.js';
import type { Evidence } from '../graph/graph.js';
import { createDataError, RowWarnings, truncateValue } from '../input/errors.js';
import { entityId } from '../knowledge/entity-index.js';
import type { Triple } from '../knowledge/records.js';
import { messages } from '../messages/index.js';
import { nameKey, tidyName } from '../text/names.js';
import { findSentence, findSplitMentions, haveSameMentions } from './apply-decision.js';
import { locateEvidence, type DocumentLoader } from './apply-decision.js';
import type { GraphDecision } from './decisions.js';
import type { EntityReference, StoredDecision, StoredEvidence } from './stored-decisions.js';
import { isVisible } from './graph-state.js';
import type { EntityNode, GraphState, Statement, TripleEdge } from './graph-state.js';

/** A decision stores this many sentences, which remain in the graph if a later model misses them. */
const MAX_STORED_EVIDENCE = 10;

type Decision<Action> = GraphDecision & { action: Action };

function findEntities(state: GraphState, idOrName: string): EntityNode[] {
  const entity = state.findEntityById(idOrName);
  return entity ? [entity] : state.findEntitiesByName(idOrName);
}

function findEntity(state: GraphState, idOrName: string): EntityNode | undefined {
  const entities = findEntities(state, idOrName);
  const used = entities.filter(({ triples }) => triples.size > 0);
  if (used.length < 2) return used[0] ?? entities[0];
  const params = { name: truncateValue(idOrName), ids: used.map(({ id }) => id) };
  throw createDataError(messages.ambiguousEntity(params));
}

export function getEntity(state: GraphState, idOrName: string): EntityNode {
  const entity = findEntity(state, idOrName);
  if (entity) return entity;
  throw createDataError(messages.unknownEntity({ name: truncateValue(idOrName) }));
}

/** The triples whose entities have these ids or names. Homonyms can give several. */
export function findNamedTriples(
  state: GraphState,
  { head, relation, tail }: Triple,
): TripleEdge[] {
  return findEntities(state, head)
    .flatMap((from) =>
      findEntities(state, tail).flatMap((to) => state.findTriple(from, relation, to) ?? []),
    )
    .filter(isVisible);
}

function toReference({ id, name, type }: EntityReference): EntityReference {
  return { id, name, ...(type !== undefined && { type }) };
}

function attachTextHash(state: GraphState, evidence: Evidence): StoredEvidence {
  return { ...evidence, textHash: state.documents.get(evidence.document)?.textHash ?? '' };
}

function resolveReview(
  state: GraphState,
  decision: Decision<'accept' | 'reject' | 'relabel'>,
): StoredDecision | undefined {
  const { relation, document, sentence } = decision;
  const { newRelation = relation, reverse = false } = decision.action === 'relabel' ? decision : {};
  const triples = findNamedTriples(state, decision);
  const [from, to] = reverse ? [decision.tail, decision.head] : [decision.head, decision.tail];
  const relabeled = findNamedTriples(state, { head: from, relation: newRelation, tail: to });
  if (triples.length === 0 && relabeled.at(0)?.status === 'accepted') return undefined;
  // `findEntity` throws if the name is ambiguous.
  if (triples.length > 1)
    for (const name of [decision.head, decision.tail]) findEntity(state, name);
  if (triples.length !== 1) {
    const [head, tail] = [decision.head, decision.tail].map(truncateValue);
    throw createDataError(messages.unknownTriple({ head, relation, tail }));
  }
  const [triple] = triples;
  const isRequested = ({ evidence }: Statement): number =>
    Number(evidence.document === document) +
    2 * Number(sentence !== undefined && tidyName(evidence.text) === tidyName(sentence));
  const statements = triple.statements
    .map((statement) => ({ ...statement, rank: isRequested(statement) }))
    .sort((a, b) => b.rank - a.rank || b.evidence.confidence - a.evidence.confidence)
    .slice(0, MAX_STORED_EVIDENCE);
  const fields = {
    head: toReference(triple.head),
    relation: triple.relation,
    tail: toReference(triple.tail),
    evidence: statements.map(({ evidence }) => attachTextHash(state, evidence)),
  };
  const isRejected =
    decision.action === 'reject' || (decision.action === 'relabel' && isNoRelation(newRelation));
  if (isRejected) return triple.status === 'rejected' ? undefined : { action: 'reject', ...fields };
  if (reverse || labelKey(newRelation) !== labelKey(relation))
    return { action: 'relabel', ...fields, newRelation, reverse };
  if (decision.action === 'relabel') throw createDataError(messages.relabelUnchanged());
  const isNewSentence = statements[0]?.rank > 1 && statements[0].reviewedAs !== 'accepted';
  return triple.status === 'accepted' && !isNewSentence
    ? undefined
    : { action: 'accept', ...fields };
}

function findMarkedEvidence(decision: Decision<'add'>, loadDocument: DocumentLoader): Evidence {
  const { document: id, sentence: text } = decision;
  if (id === undefined || text === undefined) throw createDataError(messages.sentenceRequired());
  const document = loadDocument(id);
  if (!document) throw createDataError(messages.unknownDocument({ id }));
  const offset = findSentence(document.text, text, decision.offset);
  if (offset === undefined)
    throw createDataError(messages.unknownSentence({ id, sentence: truncateValue(text) }));
  const example = {
    h: { name: decision.head, start: decision.headOffset },
    t: { name: decision.tail, start: decision.tailOffset },
  };
  const { h, t } = locateEntities(text, example, {}, new RowWarnings());
  if (h.pos[0] === t.pos[0] && h.pos[1] === t.pos[1])
    throw createDataError(messages.sameEntity({ name: truncateValue(h.name) }));
  return locateEvidence(document, offset, { text, h, t, confidence: 1 });
}

/** A name that several entities share refers to the one that its document already mentions by it. */
function findMarkedEntity(state: GraphState, name: string, document?: string): EntityReference {
  const candidates = state.entitiesByName.get(nameKey(name)) ?? [];
  const mentioned =
    candidates.length > 1 && document !== undefined
      ? candidates.find((entity) => findSplitMentions(entity, { alias: name, document }).length > 0)
      : undefined;
  const entity = mentioned ?? findEntity(state, name);
  return entity ? toReference(entity) : { id: entityId(name), name: tidyName(name) };
}

function resolveAddition(
  state: GraphState,
  decision: Decision<'add'>,
  loadDocument: DocumentLoader,
): StoredDecision | undefined {
  const { relation, document, sentence } = decision;
  const hasSentence = (document ?? sentence) !== undefined || isNoRelation(relation);
  const evidence = hasSentence ? [findMarkedEvidence(decision, loadDocument)] : [];
  const [head, tail] = [decision.head, decision.tail].map((name) =>
    findMarkedEntity(state, name, document),
  );
  if (head.id === tail.id)
    throw createDataError(messages.sameEntity({ name: truncateValue(head.name) }));
  const [from, to] = [head, tail].map(({ id }) => state.findEntityById(id));
  const triple = from && to && state.findTriple(from, relation, to);
  const isMarked = (other: { evidence: Evidence }): boolean =>
    other.evidence.document === document && haveSameMentions(other.evidence, evidence[0]);
  const isInEffect = isNoRelation(relation)
    ? state.unrelatedPairs.some(isMarked)
    : triple?.status === 'accepted' &&
      (hasSentence
        ? triple.statements.some((other) => other.reviewedAs === 'accepted' && isMarked(other))
        : triple.isAsserted);
  if (isInEffect) return undefined;
  const stored = evidence.map((item) => attachTextHash(state, item));
  return { action: 'add', head, relation, tail, evidence: stored };
}

function resolveSplit(state: GraphState, decision: Decision<'split'>): StoredDecision | undefined {
  const { alias, document, newName = alias } = decision;
  if (newName === undefined || (alias ?? document) === undefined)
    throw createDataError(messages.incompleteSplit());
  const entity = getEntity(state, decision.entity);
  const name = truncateValue(entity.name);
  if (nameKey(newName) === nameKey(entity.name))
    throw createDataError(messages.splitNameUnchanged({ name }));
  const textHash = document && state.documents.get(document)?.textHash;
  if (findSplitMentions(entity, decision).length > 0)
    return { ...decision, entity: toReference(entity), newName, textHash };
  if (state.findEntitiesByName(newName).some((other) => other !== entity)) return undefined;
  throw createDataError(messages.noMentionsToSplit({ name }));
}

/**
 * Returns the decision to store, or `undefined` if it is already in effect.
 * Throws INVALID_DATA if it refers to something that the graph does not have.
 */
export function resolveDecision(
  state: GraphState,
  decision: GraphDecision,
  loadDocument: DocumentLoader,
): StoredDecision | undefined {
  if (decision.action === 'add') return resolveAddition(state, decision, loadDocument);
  if (decision.action === 'split') return resolveSplit(state, decision);
  if (decision.action !== 'merge') return resolveReview(state, decision);
  const [entity, into] = [decision.entity, decision.into].map((name) => getEntity(state, name));
  if (entity === into) return undefined;
  return { action: 'merge', entity: toReference(entity), into: toReference(into) };
}
