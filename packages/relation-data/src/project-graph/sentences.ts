// Lists the sentences of a project graph's documents with their triples, for marking.
import * as z from 'zod';
import { findPageNumber, type TextDocument } from '../documents/document.js';
import type { Evidence } from '../graph/graph.js';
import { nameKey } from '../text/names.js';
import { splitSentences, type Sentence } from '../text/sentences.js';
import { findDocument, listDocumentIds, type IndexedDocument } from './document-store.js';
import type { Transaction } from './graph-file.js';
import { isVisible, type GraphState } from './graph-state.js';
import { toReviewedTriple, type ReviewedTriple } from './queries.js';

export const sentenceQuerySchema = z.strictObject({
  /** Only the documents of this source. Default: all. */
  source: z.string().optional(),
  /** Only sentences that contain this text, compared by `nameKey`. */
  search: z.string().optional(),
  /** The number of matching sentences to skip. Default: 0. */
  offset: z.int().min(0).default(0),
  /** The maximum number of sentences to return. Default: 50. */
  count: z.int().min(1).default(50),
});

/** Selects sentences of a project graph's documents. */
export type SentenceQuery = z.input<typeof sentenceQuerySchema>;

/** A sentence of a project graph's document. */
export interface GraphSentence extends Sentence {
  /** The document's id. */
  readonly document: string;
  /** The page on which it starts, from 1. Absent in a document without pages. */
  readonly page?: number;
  /** The triples that it states, including rejected ones. Each has only this sentence's evidence. */
  readonly triples: readonly ReviewedTriple[];
  /** The pairs of names that were marked as having no relation. */
  readonly unrelated: readonly Pick<Evidence, 'h' | 't'>[];
}

/** A range of sentences. */
export interface SentencePage {
  /** The sentences, in document order. */
  readonly sentences: GraphSentence[];
  /** Whether another sentence matches after these. */
  readonly hasMore: boolean;
}

/** The `nameKey` of each document's text, from its first search until it changes. */
const searchKeys = new WeakMap<IndexedDocument, string>();

function describeSentence(
  state: GraphState,
  document: TextDocument,
  { text, offset }: Sentence,
): GraphSentence {
  const end = offset + [...text].length;
  // A model may split a document differently, since no sentence ends inside a name that it knows.
  const isInSentence = ({ evidence }: { evidence: Evidence }): boolean => {
    const start = evidence.offset + evidence.h.pos[0];
    return evidence.document === document.id && offset <= start && start < end;
  };
  const statements = state
    .listNearbyStatements(document.id, offset)
    .filter((statement) => isInSentence(statement) && isVisible(statement.triple));
  const page = findPageNumber(document, offset);
  return {
    document: document.id,
    ...(page !== undefined && { page }),
    offset,
    text,
    triples: Array.from(
      Map.groupBy(statements, ({ triple }) => triple),
      ([triple, [{ evidence }]]) => ({ ...toReviewedTriple(triple, 0), evidence: [evidence] }),
    ),
    unrelated: state.unrelatedPairs
      .filter(isInSentence)
      .map(({ evidence: { h, t } }) => ({ h, t })),
  };
}

export function findSentences(
  transaction: Transaction,
  state: GraphState,
  { source, search = '', offset, count }: z.output<typeof sentenceQuerySchema>,
): SentencePage {
  const query = nameKey(search);
  const loadDocument = (id: string): TextDocument => findDocument(transaction, id) as TextDocument;
  const getSearchKey = (id: string): string =>
    searchKeys.getOrInsertComputed(state.documents.get(id) as IndexedDocument, () =>
      nameKey(loadDocument(id).text),
    );
  const matches = listDocumentIds(transaction, { source })
    .values()
    .filter((id) => query === '' || getSearchKey(id).includes(query))
    .map(loadDocument)
    .flatMap((document) =>
      splitSentences(document.text).map((sentence) => ({ document, sentence })),
    )
    .filter(({ sentence }) => query === '' || nameKey(sentence.text).includes(query))
    .drop(offset)
    .take(count + 1)
    .toArray();
  return {
    sentences: matches
      .slice(0, count)
      .map(({ document, sentence }) => describeSentence(state, document, sentence)),
    hasMore: matches.length > count,
  };
}
