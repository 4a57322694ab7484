// The entities and triples of a project graph in memory, indexed for decisions and queries.
import { labelKey } from '../examples/labels.js';
import type { Evidence, GraphEntity, TripleStatus } from '../graph/graph.js';
import { entityId } from '../knowledge/entity-index.js';
import { nameKey } from '../text/names.js';
import type { EntityReference } from './stored-decisions.js';
import type { IndexedDocument } from './document-store.js';

export interface EntityNode {
  readonly serial: number;
  readonly id: string;
  readonly name: string;
  aliases: readonly string[];
  type?: string;
  readonly triples: Set<TripleEdge>;
  mergedInto?: EntityNode;
}

export interface TripleEdge {
  readonly key: string;
  readonly head: EntityNode;
  readonly relation: string;
  readonly tail: EntityNode;
  statements: Statement[];
  /** The maximum confidence of `statements`, or 1 without any. */
  confidence: number;
  status: TripleStatus;
  /** The id of the decision that set `status`, or 0. */
  decisionId: number;
  /** Whether it was added without a sentence, so that it needs no statement. */
  isAsserted: boolean;
  isDeleted: boolean;
}

/** One sentence's evidence for a triple. */
export interface Statement {
  evidence: Evidence;
  triple: TripleEdge;
  /** The status that a reviewer gave with this sentence in view, which makes it a gold row. */
  reviewedAs?: TripleStatus;
  /** Whether a reviewer selected its names. */
  isMarked?: boolean;
}

/** Statements are indexed by blocks of this many code points, which is more than a sentence has. */
const BLOCK_LENGTH = 2000;

export function swapMentions(evidence: Evidence): Evidence {
  return { ...evidence, h: evidence.t, t: evidence.h };
}

/** A triple between two entities that were merged is hidden, so that a split can restore it. */
export function isVisible({ head, tail, isDeleted }: TripleEdge): boolean {
  return head !== tail && !isDeleted;
}

function followMerges(entity: EntityNode): EntityNode {
  return entity.mergedInto ? followMerges(entity.mergedInto) : entity;
}

export class GraphState {
  readonly documents = new Map<string, IndexedDocument>();
  /** The sentences in which a reviewer marked two names as unrelated. */
  readonly unrelatedPairs: { head: EntityNode; tail: EntityNode; evidence: Evidence }[] = [];
  /** The triples that were rejected or relabeled, whether or not a sentence still states them. */
  readonly rejections: Pick<TripleEdge, 'head' | 'relation' | 'tail' | 'decisionId'>[] = [];
  statementCount = 0;
  readonly #entities = new Map<string, EntityNode>();
  readonly #triples = new Map<string, TripleEdge>();
  readonly #statementsByBlock = new Map<string, Statement[]>();
  readonly #relationsByKey = new Map<string, string>();
  readonly #relationsByLabel = new Map<string, string>();
  readonly #symmetric: ReadonlySet<string>;
  #entitiesByName?: Map<string, EntityNode[]>;
  #documentsByHash?: Map<string, IndexedDocument[]>;
  #sortedTriples: TripleEdge[] = [];
  #isSorted = true;

  constructor(documents: Iterable<IndexedDocument>, symmetric: readonly string[]) {
    this.#symmetric = new Set(symmetric.map(labelKey));
    for (const document of documents) {
      this.documents.set(document.id, document);
      const { entities = [], statements = [] } = document.extraction ?? {};
      const nodes = new Map(entities.map((entity) => [entity.id, this.addEntity(entity)]));
      for (const { head, relation, tail, evidence } of statements) {
        const [from, to] = [head, tail].map((id) => nodes.get(id) as EntityNode);
        this.addStatement(from, relation, to, evidence);
      }
    }
  }

  /** One more than the highest `serial`. */
  get entityCount(): number {
    return this.#entities.size;
  }

  /** The present id of the document that had `id` and `textHash`. A table row's id changes with its row number. */
  findMovedDocument(id: string, textHash?: string): string {
    if (textHash === undefined || this.documents.get(id)?.textHash === textHash) return id;
    const omitRowNumber = (text: string): string => text.replace(/:\d+$/, '');
    this.#documentsByHash ??= Map.groupBy(this.documents.values(), (item) => item.textHash);
    const copies = this.#documentsByHash.get(textHash) ?? [];
    return copies.find((copy) => omitRowNumber(copy.id) === omitRowNumber(id))?.id ?? id;
  }

  #indexName(entity: EntityNode, name: string): void {
    const entities = this.#entitiesByName?.getOrInsert(nameKey(name), []);
    if (entities && !entities.includes(entity)) entities.push(entity);
  }

  /** Every entity by the `nameKey` of each of its names. It is built on first use. */
  get entitiesByName(): ReadonlyMap<string, readonly EntityNode[]> {
    if (!this.#entitiesByName) {
      this.#entitiesByName = new Map();
      for (const entity of this.#entities.values())
        for (const name of [entity.name, ...entity.aliases]) this.#indexName(entity, name);
    }
    return this.#entitiesByName;
  }

  /** Returns the entity with that id, even if it was merged, after adding the aliases and the type. */
  addEntity({ id, name, aliases, type }: GraphEntity): EntityNode {
    let entity = this.#entities.get(id);
    if (!entity) {
      entity = { serial: this.#entities.size, id, name, aliases: [], triples: new Set() };
      this.#entities.set(id, entity);
    }
    entity.type ??= type;
    for (const alias of [name, ...aliases]) {
      this.#indexName(entity, alias);
      if (alias !== entity.name && !entity.aliases.includes(alias))
        entity.aliases = [...entity.aliases, alias];
    }
    return entity;
  }

  removeAlias(entity: EntityNode, key: string): void {
    entity.aliases = entity.aliases.filter((alias) => nameKey(alias) !== key);
    const entities = this.entitiesByName.get(key) ?? [];
    if (nameKey(entity.name) !== key)
      this.#entitiesByName?.set(
        key,
        entities.filter((other) => followMerges(other) !== entity),
      );
  }

  findEntityById(id: string): EntityNode | undefined {
    const entity = this.#entities.get(id);
    return entity && followMerges(entity);
  }

  /** The entities whose main name is `name` or, if there is none, those that have it as an alias. */
  findEntitiesByName(name: string): EntityNode[] {
    const key = nameKey(name);
    const entities = this.entitiesByName.get(key) ?? [];
    const named = entities.filter((entity) => nameKey(entity.name) === key);
    return [...new Set((named.length > 0 ? named : entities).map(followMerges))];
  }

  /** Finds or creates an entity. Two entities that both have a user's id differ, whatever their names. */
  resolveEntity(reference: EntityReference): EntityNode {
    const { id, name } = reference;
    const entityWithId = this.findEntityById(id);
    if (entityWithId) return entityWithId;
    const named = this.findEntitiesByName(name).filter(
      (entity) => id === entityId(name) || entity.id === entityId(entity.name),
    );
    return named.length === 1 ? named[0] : this.addEntity({ ...reference, aliases: [] });
  }

  /** The first label in the graph that has the same `labelKey`. */
  getCanonicalRelation(label: string): string {
    return this.#relationsByLabel.getOrInsertComputed(label, () =>
      this.#relationsByKey.getOrInsert(labelKey(label), label),
    );
  }

  #getTripleKey(head: EntityNode, relation: string, tail: EntityNode): string {
    const isSwapped =
      this.#symmetric.size > 0 &&
      head.serial > tail.serial &&
      this.#symmetric.has(labelKey(relation));
    const [first, second] = isSwapped ? [tail, head] : [head, tail];
    return `${first.serial} ${second.serial} ${this.getCanonicalRelation(relation)}`;
  }

  /** For a symmetric relation, the result may have the opposite direction. */
  findTriple(head: EntityNode, relation: string, tail: EntityNode): TripleEdge | undefined {
    return this.#triples.get(this.#getTripleKey(head, relation, tail));
  }

  getOrAddTriple(head: EntityNode, relation: string, tail: EntityNode): TripleEdge {
    return this.#triples.getOrInsertComputed(this.#getTripleKey(head, relation, tail), (key) => {
      const triple: TripleEdge = {
        key,
        head,
        relation: this.getCanonicalRelation(relation),
        tail,
        statements: [],
        confidence: 1,
        status: 'unreviewed',
        decisionId: 0,
        isAsserted: false,
        isDeleted: false,
      };
      head.triples.add(triple);
      tail.triples.add(triple);
      this.#sortedTriples.push(triple);
      this.#isSorted = false;
      return triple;
    });
  }

  /** Rejects the triples that a merge or split has made equal to an earlier rejection. */
  reapplyRejections(): void {
    for (const { head, relation, tail, decisionId } of this.rejections) {
      const triple = this.findTriple(followMerges(head), relation, followMerges(tail));
      if (triple && triple.decisionId < decisionId)
        [triple.status, triple.decisionId] = ['rejected', decisionId];
    }
  }

  /** Appends a statement whose `h` mentions `head`. */
  attachStatement(statement: Statement, triple: TripleEdge, head: EntityNode): void {
    if (triple.head !== head) statement.evidence = swapMentions(statement.evidence);
    statement.triple = triple;
    const { confidence } = statement.evidence;
    if (triple.statements.push(statement) > 1 && confidence <= triple.confidence) return;
    triple.confidence = confidence;
    this.#isSorted = false;
  }

  addStatement(
    head: EntityNode,
    relation: string,
    tail: EntityNode,
    evidence: Evidence,
  ): Statement {
    const statement = { evidence, triple: this.getOrAddTriple(head, relation, tail) };
    this.attachStatement(statement, statement.triple, head);
    this.statementCount++;
    const block = Math.floor(evidence.offset / BLOCK_LENGTH);
    this.#statementsByBlock.getOrInsert(`${block} ${evidence.document}`, []).push(statement);
    return statement;
  }

  /** Replaces a triple's statements, and deletes it if nothing states it any more. */
  setStatements(triple: TripleEdge, statements: Statement[]): void {
    triple.statements = statements;
    triple.confidence =
      statements.reduce((max, { evidence }) => Math.max(max, evidence.confidence), 0) || 1;
    this.#isSorted = false;
    if (statements.length > 0 || triple.isAsserted) return;
    triple.isDeleted = true;
    this.#triples.delete(triple.key);
    triple.head.triples.delete(triple);
    triple.tail.triples.delete(triple);
  }

  /** The statements of a document near `offset`, including all whose sentence overlaps the one there. */
  listNearbyStatements(document: string, offset: number): Statement[] {
    const block = Math.floor(offset / BLOCK_LENGTH);
    return [-1, 0, 1].flatMap(
      (step) => this.#statementsByBlock.get(`${block + step} ${document}`) ?? [],
    );
  }

  /** The visible triples by descending confidence. After a decision, the array is almost sorted already. */
  listTriples(): readonly TripleEdge[] {
    if (!this.#isSorted) {
      this.#sortedTriples = this.#sortedTriples
        .filter(isVisible)
        .sort((a, b) => b.confidence - a.confidence);
      this.#isSorted = true;
    }
    return this.#sortedTriples;
  }
}
