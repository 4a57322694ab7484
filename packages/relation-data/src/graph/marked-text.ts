// Splits a document into passages that show where a graph's triples were extracted.
import type { TextDocument } from '../documents/document.js';
import { CodePoints } from '../text/code-points.js';
import type { Evidence, KnowledgeGraph } from './graph.js';

/** A sentence that states triples, or the text between two such sentences. */
export interface MarkedPassage {
  /** The passage's segments. One inside a name has the id of its entity. */
  readonly pieces: readonly { readonly text: string; readonly entity?: string }[];
  /** The indices in the graph's `triples` of those that the passage states. */
  readonly triples: readonly number[];
}

interface IndexedEvidence extends Evidence {
  readonly tripleIndex: number;
}

function markSentence(
  evidence: readonly IndexedEvidence[],
  { triples }: KnowledgeGraph,
): MarkedPassage {
  const [{ text }] = evidence;
  const points = new CodePoints(text);
  const mentions = evidence.flatMap(({ h, t, tripleIndex }) =>
    [h, t].map(({ pos }, side) => ({
      span: pos.map((offset) => points.toUnit(offset)),
      entity: triples[tripleIndex][side === 0 ? 'head' : 'tail'].id,
    })),
  );
  const boundaries = [...new Set([0, ...mentions.flatMap(({ span }) => span), text.length])].sort(
    (a, b) => a - b,
  );
  return {
    pieces: boundaries.slice(0, -1).map((start, index) => ({
      text: text.slice(start, boundaries[index + 1]),
      entity: mentions.find(({ span }) => span[0] <= start && start < span[1])?.entity,
    })),
    triples: evidence.map(({ tripleIndex }) => tripleIndex),
  };
}

/**
 * Indexes a graph's evidence, for highlighting it in the source documents.
 *
 * @param graph - An extracted graph.
 * @returns A function from a document to its passages, whose segments concatenate to its full text.
 * @example
 * const passages = textMarker(graph)({ id: 'a.txt', text });
 */
export function textMarker(graph: KnowledgeGraph): (document: TextDocument) => MarkedPassage[] {
  const evidenceByDocument = Map.groupBy(
    graph.triples.flatMap(({ evidence }, tripleIndex) =>
      evidence.map((item) => ({ ...item, tripleIndex })),
    ),
    ({ document }) => document,
  );
  return ({ id, text }) => {
    const points = new CodePoints(text);
    // Two documents may have the same id, so the text is compared too.
    const documentEvidence = (evidenceByDocument.get(id) ?? []).filter((item) =>
      text.startsWith(item.text, points.toUnit(item.offset)),
    );
    const sentences = [...Map.groupBy(documentEvidence, ({ offset }) => offset)].sort(
      (a, b) => a[0] - b[0],
    );
    const passages: MarkedPassage[] = [];
    let cursor = 0;
    const addPlainText = (end: number): void => {
      if (end > cursor) passages.push({ pieces: [{ text: text.slice(cursor, end) }], triples: [] });
    };
    for (const [offset, evidence] of sentences) {
      const start = points.toUnit(offset);
      if (start < cursor) continue;
      addPlainText(start);
      passages.push(markSentence(evidence, graph));
      cursor = start + evidence[0].text.length;
    }
    addPlainText(text.length);
    return passages;
  };
}
