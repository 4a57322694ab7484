// Applies a stored decision to the graph in memory. The graph is its extractions, then each decision in order.
import { findPageNumber, type TextDocument } from '../documents/document.js';
import { isNoRelation } from '../examples/labels.js';
import type { Evidence } from '../graph/graph.js';
import { entityId } from '../knowledge/entity-index.js';
import { CodePoints } from '../text/code-points.js';
import { nameKey } from '../text/names.js';
import type {
  SplitDecision,
  StoredDecision,
  StoredEvidence,
  TripleDecision,
} from './stored-decisions.js';
import { swapMentions } from './graph-state.js';
import type { EntityNode, GraphState, Statement, TripleEdge } from './graph-state.js';

/** It is valid only while its decision is the last one. */
export type Revert = () => void;
export type DocumentLoader = (id: string) => TextDocument | undefined;

/** The offset of `sentence` in code points: `offset` if it is there, and otherwise its first occurrence. */
export function findSentence(text: string, sentence: string, offset = 0): number | undefined {
  const points = new CodePoints(text);
  if (text.startsWith(sentence, points.toUnit(offset))) return offset;
  const index = text.indexOf(sentence);
  return index < 0 ? undefined : points.toCodePoint(index);
}

export function locateEvidence(
  document: TextDocument,
  offset: number,
  { text, h, t, confidence }: Pick<Evidence, 'text' | 'h' | 't' | 'confidence'>,
): Evidence {
  const page = findPageNumber(document, offset + Math.min(h.pos[0], t.pos[0]));
  return { document: document.id, ...(page && { page }), offset, text, h, t, confidence };
}

/** Returns `undefined` if the document has been removed, or no longer contains the sentence. */
function restoreEvidence(
  state: GraphState,
  { textHash, ...stored }: StoredEvidence,
  loadDocument: DocumentLoader,
): Evidence | undefined {
  const evidence = { ...stored, document: state.findMovedDocument(stored.document, textHash) };
  if (state.documents.get(evidence.document)?.textHash === textHash) return evidence;
  const document = loadDocument(evidence.document);
  const offset = document && findSentence(document.text, evidence.text, evidence.offset);
  return document && offset !== undefined ? locateEvidence(document, offset, evidence) : undefined;
}

export function haveSameMentions(first: Evidence, second: Evidence): boolean {
  return (['h', 't'] as const).every((role) =>
    [0, 1].every(
      (end) => first.offset + first[role].pos[end] === second.offset + second[role].pos[end],
    ),
  );
}

/** Moves statements to the triple of other entities or another relation. The later decision sets its status. */
function moveStatements(
  state: GraphState,
  source: TripleEdge,
  statements: readonly Statement[],
  { head, relation, tail }: Pick<TripleEdge, 'head' | 'relation' | 'tail'>,
): TripleEdge {
  const target = state.getOrAddTriple(head, relation, tail);
  if (target === source) return target;
  if (source.decisionId > target.decisionId)
    [target.status, target.decisionId] = [source.status, source.decisionId];
  const moved = new Set(statements);
  const remaining = source.statements.filter((statement) => !moved.has(statement));
  if (remaining.length === 0 && source.isAsserted)
    [target.isAsserted, source.isAsserted] = [true, false];
  state.setStatements(source, remaining);
  for (const statement of statements) state.attachStatement(statement, target, head);
  return target;
}

function applyTripleDecision(
  state: GraphState,
  decision: TripleDecision,
  decisionId: number,
  loadDocument: DocumentLoader,
): Revert | undefined {
  const { action } = decision;
  const [statementCount, reverts]: [number, Revert[]] = [state.statementCount, []];
  const [head, tail] = [decision.head, decision.tail].map((entity) => state.resolveEntity(entity));
  const restored = decision.evidence.map((item) => restoreEvidence(state, item, loadDocument));
  if (action === 'add' && isNoRelation(decision.relation)) {
    if (restored[0]) state.unrelatedPairs.push({ head, tail, evidence: restored[0] });
    return undefined;
  }
  const relation = state.getCanonicalRelation(decision.relation);
  const status = action === 'reject' ? 'rejected' : 'accepted';
  if (action === 'reject' || action === 'relabel') {
    state.rejections.push({ head, relation, tail, decisionId });
    reverts.push(() => state.rejections.pop());
  }
  const triples = new Set<TripleEdge>();
  for (const [index, evidence] of restored.entries()) {
    if (!evidence) continue;
    const named = state.findTriple(head, relation, tail);
    // The same mentions identify a statement that a later model links to other entities.
    const statement =
      state
        .listNearbyStatements(evidence.document, evidence.offset)
        .find(
          (other) =>
            (action !== 'add' &&
              other.triple === named &&
              other.evidence.offset === evidence.offset) ||
            (other.triple.relation === relation && haveSameMentions(other.evidence, evidence)),
        ) ?? state.addStatement(head, relation, tail, evidence);
    const { reviewedAs } = statement;
    reverts.push(() => Object.assign(statement, { reviewedAs }));
    // No sentence states a wrong triple, but only the reviewed one is known to state a correct triple.
    if (index === 0 || status === 'rejected') statement.reviewedAs = status;
    if (action === 'add') statement.isMarked = true;
    triples.add(statement.triple);
  }
  if (action === 'add' && decision.evidence.length === 0)
    state.getOrAddTriple(head, relation, tail).isAsserted = true;
  const named = state.findTriple(head, relation, tail);
  for (let triple of named ? triples.add(named) : triples) {
    if (decision.action === 'relabel') {
      const [from, to] = decision.reverse ? [triple.tail, triple.head] : [triple.head, triple.tail];
      const replacement = { head: from, relation: decision.newRelation, tail: to };
      if (decision.reverse && state.findTriple(from, decision.newRelation, to) !== triple)
        for (const statement of triple.statements)
          statement.evidence = swapMentions(statement.evidence);
      triple = moveStatements(state, triple, triple.statements, replacement);
    }
    const previous = { status: triple.status, decisionId: triple.decisionId };
    reverts.push(() => Object.assign(triple, previous));
    [triple.status, triple.decisionId] = [status, decisionId];
  }
  if (action === 'add' || action === 'relabel' || state.statementCount > statementCount)
    return undefined;
  return () => reverts.toReversed().forEach((revert) => revert());
}

function mergeEntities(state: GraphState, source: EntityNode, target: EntityNode): void {
  if (source === target) return;
  state.addEntity({ ...source, id: target.id });
  source.mergedInto = target;
  const replaceEntity = (entity: EntityNode): EntityNode => (entity === source ? target : entity);
  for (const triple of [...source.triples]) {
    const [head, tail] = [triple.head, triple.tail].map(replaceEntity);
    moveStatements(state, triple, triple.statements, { head, relation: triple.relation, tail });
  }
}

/** The statements in which a split moves the head, the tail or both. */
export function findSplitMentions(
  entity: EntityNode,
  { alias, document }: Pick<SplitDecision, 'alias' | 'document'>,
): { statement: Statement; movesHead: boolean; movesTail: boolean }[] {
  const key = alias && nameKey(alias);
  const isMoved = (other: EntityNode, name: string): boolean =>
    other === entity && (key === undefined || nameKey(name) === key);
  return [...entity.triples]
    .flatMap(({ statements }) => statements)
    .filter(({ evidence }) => document === undefined || evidence.document === document)
    .map((statement) => ({
      statement,
      movesHead: isMoved(statement.triple.head, statement.evidence.h.name),
      movesTail: isMoved(statement.triple.tail, statement.evidence.t.name),
    }))
    .filter(({ movesHead, movesTail }) => movesHead || movesTail);
}

function splitEntity(state: GraphState, decision: SplitDecision): void {
  const { alias, newName: name } = decision;
  const document =
    decision.document && state.findMovedDocument(decision.document, decision.textHash);
  const source = state.resolveEntity(decision.entity);
  const mentions = findSplitMentions(source, { alias, document });
  const existing = state
    .findEntitiesByName(name)
    .find((entity) => entity !== source && nameKey(entity.name) === nameKey(name));
  const { id = entityId(name) } = existing ?? {};
  if (id === source.id) return;
  if (alias !== undefined && document === undefined) state.removeAlias(source, nameKey(alias));
  const target = state.addEntity({ id, name, aliases: alias === undefined ? [] : [alias] });
  // An entity that was merged earlier is separate again.
  target.mergedInto = undefined;
  for (const [triple, group] of Map.groupBy(mentions, ({ statement }) => statement.triple))
    for (const subgroup of Map.groupBy(group, (m) => `${m.movesHead} ${m.movesTail}`).values()) {
      const [{ movesHead, movesTail }] = subgroup;
      const [head, tail] = [movesHead ? target : triple.head, movesTail ? target : triple.tail];
      const statements = subgroup.map(({ statement }) => statement);
      moveStatements(state, triple, statements, { head, relation: triple.relation, tail });
    }
}

/** Returns a function that reverts the decision, if it has only changed a status. */
export function applyDecision(
  state: GraphState,
  decision: StoredDecision,
  decisionId: number,
  loadDocument: DocumentLoader,
): Revert | undefined {
  if (decision.action === 'merge')
    mergeEntities(state, state.resolveEntity(decision.entity), state.resolveEntity(decision.into));
  else if (decision.action === 'split') splitEntity(state, decision);
  else return applyTripleDecision(state, decision, decisionId, loadDocument);
  state.reapplyRejections();
  return undefined;
}
