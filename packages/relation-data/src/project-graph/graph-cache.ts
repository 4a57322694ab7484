// Keeps the graph in memory equal to its file, which other processes may change.
import * as z from 'zod';
import { applyDecision, type DocumentLoader, type Revert } from './apply-decision.js';
import { storedDecisionSchema, type StoredDecision } from './stored-decisions.js';
import { findDocument, loadDocuments, type IndexedDocument } from './document-store.js';
import type { Transaction } from './graph-file.js';
import { GraphState } from './graph-state.js';

const headerSchema = z.object({
  id: z.string(),
  revision: z.int(),
  undoCount: z.int(),
  symmetric: z.array(z.string()),
  relations: z.array(z.string()),
});
const historyRowSchema = z.object({
  id: z.int(),
  created: z.string(),
  decision: storedDecisionSchema,
});
type Header = z.output<typeof headerSchema>;
type HistoryRow = z.output<typeof historyRowSchema>;

export function readHeader(transaction: Transaction): Header {
  return transaction.selectRows(headerSchema, 'SELECT * FROM graph')[0];
}

export class GraphCache {
  /** The decisions, oldest first. */
  history: HistoryRow[] = [];
  #reverts: (Revert | undefined)[] = [];
  #header?: Header;
  #documents = new Map<number, IndexedDocument>();
  #state = new GraphState([], []);

  /** Returns a loader that reads each document at most once. */
  static createDocumentLoader(transaction: Transaction): DocumentLoader {
    const documents = new Map<string, ReturnType<DocumentLoader>>();
    return (id) => documents.getOrInsertComputed(id, () => findDocument(transaction, id));
  }

  /** Reverts the deleted decisions, if they are the last ones and can be reverted. Returns whether it did. */
  #revertDeleted(transaction: Transaction): boolean {
    const sql = 'SELECT id FROM decisions';
    const ids = new Set(transaction.selectRows(z.object({ id: z.int() }), sql).map(({ id }) => id));
    const count = this.history.findLastIndex(({ id }) => ids.has(id)) + 1;
    const reverts = this.#reverts.splice(count).reverse();
    this.history.length = count;
    if (reverts.includes(undefined) || this.history.some(({ id }) => !ids.has(id))) return false;
    for (const revert of reverts) revert?.();
    return true;
  }

  /** Applies new decisions incrementally. A changed document replays all decisions, and so may an undo. */
  synchronize(transaction: Transaction): GraphState {
    const [header, previous] = [readHeader(transaction), this.#header];
    // If this call throws, the next one starts from the file.
    this.#header = undefined;
    if (header.id !== previous?.id) this.#documents = new Map();
    const hasNewDocuments = header.id !== previous?.id || header.revision !== previous.revision;
    if (hasNewDocuments) this.#documents = loadDocuments(transaction, this.#documents);
    if (
      hasNewDocuments ||
      (header.undoCount !== previous.undoCount && !this.#revertDeleted(transaction))
    ) {
      this.#state = new GraphState(this.#documents.values(), header.symmetric);
      [this.history, this.#reverts] = [[], []];
    }
    const loadDocument = GraphCache.createDocumentLoader(transaction);
    const sql = 'SELECT * FROM decisions WHERE id > ? ORDER BY id';
    for (const row of transaction.selectRows(historyRowSchema, sql, this.history.at(-1)?.id ?? 0)) {
      this.#reverts.push(applyDecision(this.#state, row.decision, row.id, loadDocument));
      this.history.push(row);
    }
    this.#header = header;
    return this.#state;
  }

  /** Stores and applies a decision. If the transaction does not commit, call `invalidate`. */
  appendDecision(
    transaction: Transaction,
    decision: StoredDecision,
    loadDocument: DocumentLoader,
  ): number {
    const created = new Date().toISOString();
    const sql = 'INSERT INTO decisions VALUES (NULL, ?, ?)';
    const { rowId: id } = transaction.execute(sql, created, JSON.stringify(decision));
    this.history.push({ id, created, decision });
    this.#reverts.push(applyDecision(this.#state, decision, id, loadDocument));
    return id;
  }

  invalidate(): void {
    this.#header = undefined;
  }
}
