// One knowledge graph for a project: its documents, what a model extracted from them, and a reviewer's decisions.
import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { addLocation, createWarningFields, FewlabelError, parseOptions } from '@fewlabel/core';
import type { WarningFields } from '@fewlabel/core';
import * as z from 'zod';
import { checkDocuments, type Documents, type TextDocument } from '../documents/document.js';
import type { DocumentOptions } from '../documents/read-documents.js';
import type { RelationExample } from '../examples/example.js';
import { describeSkippedRows, type SkippedRow } from '../formats/skipped-rows.js';
import type { KnowledgeGraph } from '../graph/graph.js';
import { createDataError } from '../input/errors.js';
import { entityId } from '../knowledge/entity-index.js';
import type { Triple } from '../knowledge/records.js';
import { messages } from '../messages/index.js';
import { checkDecision, type DecisionRow } from './decision-files.js';
import type { DecisionRecord, GraphDecision } from './decisions.js';
import * as store from './document-store.js';
import { extractDocuments, graphExtractionSchema } from './extract-documents.js';
import type { GraphExtraction, GraphExtractionOptions } from './extract-documents.js';
import { createGoldRows } from './gold-rows.js';
import { GraphCache, readHeader } from './graph-cache.js';
import { GraphFile, type Transaction } from './graph-file.js';
import type { GraphState } from './graph-state.js';
import * as queries from './queries.js';
import { findNamedTriples, getEntity, resolveDecision } from './resolve-decision.js';
import { findSentences, sentenceQuerySchema } from './sentences.js';
import type { SentencePage, SentenceQuery } from './sentences.js';
import { getSourceId, readSourceFiles } from './source-files.js';
import { toGraphDecision } from './stored-decisions.js';

/** The result of `ProjectGraph.decide`. */
export interface DecisionResult extends WarningFields {
  /** The ids of the stored decisions. */
  readonly applied: number[];
  /** The number of decisions that were already in effect. */
  readonly unchanged: number;
  /** The decisions that refer to a triple, an entity or a sentence that the graph does not have. */
  readonly skippedRows: SkippedRow[];
}

/** What a project graph holds. */
export interface GraphStatus extends queries.GraphCounts {
  /** The number of documents. */
  readonly documents: number;
  /** The number of decisions. */
  readonly decisions: number;
  /** The labels that `setRelations` declared. */
  readonly declaredRelations: readonly string[];
  /** The files or other sources, each with the models that extracted its documents. */
  readonly sources: readonly store.GraphSource[];
}

const DOCUMENTS_PER_READ = 100;
const labelList = z.array(z.string().trim().min(1).max(255)).max(1000);

/**
 * A knowledge graph that grows with each document, and whose decisions outlast any extraction. It is one
 * SQLite file. Each change is on disk when its call returns, and several processes can use the file.
 * Every method throws `UNREADABLE_FILE` if the file is corrupt, and every change can throw `DISK_FULL`.
 *
 * @example
 * const graph = await ProjectGraph.open('project.graph', { create: true });
 * await graph.addFiles(['corpus']);
 * await graph.extract({ model: 'v1', extract: (documents) => model.extract(documents) });
 * graph.decide([{ action: 'reject', head: 'Acme', relation: 'owns', tail: 'Bolt' }]);
 * await writeGraph('graph.ttl', graph.exportGraph());
 */
export class ProjectGraph {
  readonly #cache = new GraphCache();

  private constructor(private readonly file: GraphFile) {}

  /**
   * Opens a graph. It holds no file handle between calls, so it needs no closing.
   *
   * @param path - The graph's file.
   * @param options - `create` makes the file if it is missing, readable only by its owner.
   * @returns The graph.
   * @throws `UNREADABLE_FILE` if the file is missing, or is not a project graph; `INVALID_OPTION`.
   * @example
   * const graph = await ProjectGraph.open('project.graph', { create: true });
   */
  static async open(path: string, options?: { readonly create?: boolean }): Promise<ProjectGraph> {
    const { create } = parseOptions(
      z.strictObject({ create: z.boolean().default(false) }),
      options,
    );
    return new ProjectGraph(await GraphFile.open(path, create));
  }

  #readState<Result>(use: (state: GraphState, transaction: Transaction) => Result): Result {
    return this.file.read((transaction) => use(this.#cache.synchronize(transaction), transaction));
  }

  /**
   * Adds the documents of one source, and replaces those that it had. An unchanged document retains its
   * triples. A document whose id is in use gets a suffix such as ` (2)`.
   *
   * @param source - The source's id and metadata. It is read after `documents` has been consumed.
   * @param documents - Strings or `{ id, text }`, in any iterable or async iterable.
   * @returns A promise that resolves once they are stored.
   * @throws `INVALID_DATA` for an invalid document, before anything is changed.
   * @example
   * await graph.setSource({ id: 'notes' }, [{ id: 'monday', text: 'Acme bought Bolt.' }]);
   */
  async setSource(source: store.SourceDescription, documents: Documents): Promise<void> {
    const checked = await Array.fromAsync(checkDocuments(documents));
    this.file.write((transaction) => store.setSource(transaction, source, checked));
  }

  /**
   * Reads files into the graph, or reads them again. Each is a source, whose id is its path relative to
   * the directory of the graph's file.
   *
   * @param paths - Files, directories or patterns.
   * @param options - As for `readDocuments`.
   * @returns The number of documents read.
   * @throws As `readDocuments` does. The files before the one that failed remain in the graph.
   * @example
   * await graph.addFiles(['corpus/*.pdf']);
   */
  async addFiles(paths: readonly string[], options?: DocumentOptions): Promise<number> {
    let documentCount = 0;
    for await (const { source, documents } of readSourceFiles(this.file.path, paths, options)) {
      await this.setSource(source, documents);
      documentCount += documents.length;
    }
    return documentCount;
  }

  /**
   * Lists the sources, without loading the triples.
   *
   * @returns The sources, in the order in which they were added.
   * @example
   * graph.listSources()[0].models; // [{ model: 'v1', documents: 1 }]
   */
  listSources(): store.GraphSource[] {
    return this.file.read(store.listSources);
  }

  /**
   * Lists the files that `addFiles` read, so that an export does not replace one.
   *
   * @returns The absolute paths of those that still exist.
   * @example
   * await writeGraph('graph.csv', graph.exportGraph(), { inputs: graph.listFiles() });
   */
  listFiles(): string[] {
    return this.listSources()
      .map(({ id }) => resolve(dirname(this.file.path), id))
      .filter(existsSync);
  }

  /**
   * Removes documents with their evidence, and the triples that only they state. The decisions on those
   * triples remain, and apply again if the documents return.
   *
   * @param ids - Source ids, document ids, or the paths of files that `addFiles` read.
   * @returns The number of documents removed.
   * @throws `INVALID_DATA` for an unknown id. Nothing is removed then.
   * @example
   * graph.removeDocuments(['corpus/old.pdf']);
   */
  removeDocuments(ids: readonly string[]): number {
    return this.file.write((transaction) =>
      [...new Set(ids)].reduce((total, id) => {
        const removedCount =
          store.removeDocuments(transaction, id) ??
          store.removeDocuments(transaction, getSourceId(this.file.path, id));
        if (removedCount === undefined) throw createDataError(messages.unknownDocument({ id }));
        return total + removedCount;
      }, 0),
    );
  }

  /**
   * Reads the stored documents, a few at a time.
   *
   * @returns The documents, in the order in which they were added.
   * @example
   * const { examples } = await labelTexts(graph.readDocuments(), { triples });
   */
  *readDocuments(): Generator<TextDocument> {
    const ids = this.file.read((transaction) => store.listDocumentIds(transaction, {}));
    while (ids.length > 0)
      yield* this.file.read((transaction) =>
        ids
          .splice(0, DOCUMENTS_PER_READ)
          .flatMap((id) => store.findDocument(transaction, id) ?? []),
      );
  }

  /**
   * Extracts every document that `model` has not extracted, and replaces its earlier triples. Batches are
   * stored as they finish, so the same call resumes after an interruption.
   *
   * @param options - The model's id, its extraction function, cancellation and progress.
   * @returns The number of documents extracted, and the model's warnings.
   * @throws `INVALID_OPTION`, or the error of `extract`.
   * @example
   * await graph.extract({ model: 'v2', extract: (documents) => model.extract(documents) });
   */
  async extract(options: GraphExtractionOptions): Promise<GraphExtraction> {
    return extractDocuments(this.file, parseOptions(graphExtractionSchema, options));
  }

  /**
   * Stores decisions, in order and in one transaction.
   *
   * @param decisions - The decisions, such as those of `readDecisions`.
   * @returns Their ids, and those that were skipped because the graph lacks what they refer to.
   * @throws `INVALID_DATA` if any decision is malformed, or if all would be skipped. Nothing is stored then.
   * @example
   * graph.decide([{ action: 'merge', entity: 'Acme Corp', into: 'Acme' }]);
   */
  decide(decisions: readonly DecisionRow[]): DecisionResult {
    const checked = decisions.map(checkDecision);
    const [applied, skippedRows]: [number[], SkippedRow[]] = [[], []];
    try {
      this.file.write((transaction) => {
        const state = this.#cache.synchronize(transaction);
        const loadDocument = GraphCache.createDocumentLoader(transaction);
        for (const [index, decision] of checked.entries()) {
          let stored;
          try {
            stored = resolveDecision(state, decision, loadDocument);
          } catch (error) {
            if (!(error instanceof FewlabelError) || error.code !== 'INVALID_DATA') throw error;
            const { file, line = decisions.length > 1 ? index + 1 : undefined } = decisions[index];
            const problemDetail = addLocation(error.detail, { file, row: line });
            const location = { file: file ?? '', row: line ?? 1 };
            skippedRows.push({ ...location, problem: problemDetail.text, problemDetail });
          }
          if (stored) applied.push(this.#cache.appendDecision(transaction, stored, loadDocument));
        }
      });
    } catch (error) {
      this.#cache.invalidate();
      throw error;
    }
    if (skippedRows.length > 0 && skippedRows.length === decisions.length)
      throw createDataError(skippedRows[0].problemDetail, skippedRows[0].problemDetail.location);
    const unchanged = decisions.length - applied.length - skippedRows.length;
    const warnings = createWarningFields(describeSkippedRows(skippedRows));
    return { applied, unchanged, skippedRows, ...warnings };
  }

  /**
   * Deletes decisions. The later ones remain in effect.
   *
   * @param ids - The decisions' ids.
   * @throws `INVALID_DATA` for an unknown id. Nothing is deleted then.
   * @example
   * graph.undo(graph.decide(decisions).applied);
   */
  undo(ids: readonly number[]): void {
    this.file.write((transaction) => {
      for (const id of new Set(ids))
        if (transaction.execute('DELETE FROM decisions WHERE id = ?', id).changes === 0)
          throw createDataError(messages.unknownDecision({ id }));
      transaction.execute('UPDATE graph SET undoCount = undoCount + 1');
    });
  }

  /**
   * Lists the decisions.
   *
   * @returns The history, oldest first.
   * @example
   * graph.listDecisions().at(-1).decision.action; // 'merge'
   */
  listDecisions(): DecisionRecord[] {
    return this.#readState(() => this.#cache.history).map((row) => ({
      ...row,
      decision: toGraphDecision(row.decision, ({ name }) => name),
    }));
  }

  /**
   * Lists the decisions for `writeDecisions`, or for another graph's `decide`.
   *
   * @returns The decisions, oldest first. An entity with a user's id is given by that id.
   * @example
   * await writeDecisions('decisions.csv', graph.exportDecisions());
   */
  exportDecisions(): GraphDecision[] {
    return this.#readState(() => this.#cache.history).map(({ decision }) =>
      toGraphDecision(decision, ({ id, name }) => (id === entityId(name) ? name : id)),
    );
  }

  /**
   * Declares relations, which `getStatus` lists even if no triple has them yet.
   *
   * @param relations - The labels, which replace the declared ones. At most 1,000.
   * @throws `INVALID_OPTION` for an empty label, or one over 255 characters.
   * @example
   * graph.setRelations(['owns', 'based in']);
   */
  setRelations(relations: readonly string[]): void {
    const json = JSON.stringify(parseOptions(labelList, relations));
    this.file.write((transaction) => transaction.execute('UPDATE graph SET relations = ?', json));
  }

  /**
   * Counts the graph's contents.
   *
   * @returns The counts, and which models extracted each source.
   * @example
   * const { triples, unreviewed } = graph.getStatus();
   */
  getStatus(): GraphStatus {
    return this.#readState((state, transaction) => {
      const declaredRelations = readHeader(transaction).relations;
      return {
        documents: state.documents.size,
        ...queries.countGraph(state, declaredRelations),
        declaredRelations,
        decisions: this.#cache.history.length,
        sources: store.listSources(transaction),
      };
    });
  }

  /**
   * Finds a range of triples.
   *
   * @param query - The filter, the order and the range.
   * @returns The triples in the range, and the number of all that match.
   * @throws `INVALID_OPTION`; `INVALID_DATA` for an unknown or ambiguous `entity`.
   * @example
   * const { triples } = graph.findTriples({ statuses: ['unreviewed'], order: 'ascending' });
   */
  findTriples(query?: queries.TripleQuery): { total: number; triples: queries.ReviewedTriple[] } {
    const settings = parseOptions(queries.tripleQuerySchema, query);
    const { order, offset, count, evidenceCount } = settings;
    const matches = this.#readState((state) => queries.filterTriples(state, settings));
    const triples = (order === 'ascending' ? matches.reverse() : matches)
      .slice(offset, offset + count)
      .map((triple) => queries.toReviewedTriple(triple, evidenceCount));
    return { total: matches.length, triples };
  }

  /**
   * Finds one triple, even if it was rejected.
   *
   * @param triple - Its relation, and the ids or names of its head and tail.
   * @param evidenceCount - The maximum number of sentences.
   * @returns The triple, or `undefined` if the graph has none or several that match.
   * @example
   * graph.findTriple({ head: 'Acme', relation: 'owns', tail: 'Bolt' })?.status; // 'rejected'
   */
  findTriple(triple: Triple, evidenceCount = 10): queries.ReviewedTriple | undefined {
    const matches = this.#readState((state) => findNamedTriples(state, triple));
    return matches.length === 1 ? queries.toReviewedTriple(matches[0], evidenceCount) : undefined;
  }

  /**
   * Searches the entities' names and aliases.
   *
   * @param text - Part of a name, compared by `nameKey`.
   * @param count - The maximum number of results.
   * @returns Exact matches first, then the entities with the most triples.
   * @example
   * graph.findEntities('acme');
   */
  findEntities(text: string, count = 20): queries.EntitySummary[] {
    return this.#readState((state) => queries.findEntities(state, text, count));
  }

  /**
   * Describes one entity.
   *
   * @param entity - Its id, name or alias.
   * @returns The entity with its mentions.
   * @throws `INVALID_DATA` if it is unknown or ambiguous.
   * @example
   * graph.getEntity('Acme').aliases; // ['Acme Corp']
   */
  getEntity(entity: string): queries.EntityDetails {
    return this.#readState((state) => queries.describeEntity(getEntity(state, entity)));
  }

  /**
   * Finds a range of the documents' sentences, to mark triples in.
   *
   * @param query - The source, the search text and the range.
   * @returns The sentences, each with the triples that it states.
   * @throws `INVALID_OPTION`.
   * @example
   * const { sentences } = graph.findSentences({ search: 'bought' });
   */
  findSentences(query?: SentenceQuery): SentencePage {
    const settings = parseOptions(sentenceQuerySchema, query);
    return this.#readState((state, transaction) => findSentences(transaction, state, settings));
  }

  /**
   * Builds the graph for `writeGraph`, with every decision applied.
   *
   * @param filter - Which triples to include. Default: all that are not rejected.
   * @returns The entities and triples. An accepted triple has the confidence 1.
   * @throws `INVALID_OPTION`; `INVALID_DATA` for an unknown or ambiguous `entity`.
   * @example
   * await writeGraph('accepted.ttl', graph.exportGraph({ statuses: ['accepted'] }));
   */
  exportGraph(filter?: queries.TripleFilter): KnowledgeGraph {
    const settings = parseOptions(queries.tripleFilterSchema, filter);
    return queries.toKnowledgeGraph(
      this.#readState((state) => queries.filterTriples(state, settings)),
    );
  }

  /**
   * Turns the decisions into examples for the next training or update.
   *
   * @param noRelation - The label of a rejected or unrelated pair.
   * @returns A row for each reviewed sentence that is still in its document.
   * @example
   * const model = await RelationModel.train({ distant, gold: graph.exportGoldRows() });
   */
  exportGoldRows(noRelation = 'NA'): RelationExample[] {
    return this.#readState((state) => createGoldRows(state, noRelation));
  }
}
