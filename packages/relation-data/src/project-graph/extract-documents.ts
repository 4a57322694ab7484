// Runs a model on the documents of a project graph that it has not extracted yet.
import { controlOptions, createWarningFields, functionOption } from '@fewlabel/core';
import { reportProgress, type Message, type WarningFields } from '@fewlabel/core';
import * as z from 'zod';
import type { TextDocument } from '../documents/document.js';
import type { KnowledgeGraph } from '../graph/graph.js';
import { messages } from '../messages/index.js';
import { findDocument, listDocumentIds, setExtractions } from './document-store.js';
import type { GraphFile } from './graph-file.js';

type ExtractFunction = (
  documents: readonly TextDocument[],
) => Promise<KnowledgeGraph & Partial<WarningFields>>;

/** A batch ends at this many UTF-16 units, and is stored at once, so an interruption loses one batch. */
const BATCH_LENGTH = 50_000;

export const graphExtractionSchema = z.strictObject({
  /** Identifies the model with its options. A document that it has already extracted is skipped. */
  model: z.string().min(1),
  /** Extracts one batch, such as `(documents) => model.extract(documents)`. */
  extract: functionOption<ExtractFunction>(),
  /** Relations that hold in both directions, so that a decision applies to both. Default: none. */
  symmetric: z.array(z.string()).default([]),
  ...controlOptions,
});

/** The options of `ProjectGraph.extract`. */
export type GraphExtractionOptions = z.input<typeof graphExtractionSchema>;

/** The result of `ProjectGraph.extract`. */
export interface GraphExtraction extends WarningFields {
  /** The number of documents that were extracted. */
  readonly extractedDocuments: number;
}

export async function extractDocuments(
  file: GraphFile,
  settings: z.output<typeof graphExtractionSchema>,
): Promise<GraphExtraction> {
  const { model, extract, symmetric } = settings;
  const ids = file.read((transaction) => listDocumentIds(transaction, { exceptModel: model }));
  const warnings = new Map<string, Message>();
  for (let done = 0; done < ids.length;) {
    const stage = messages.extractingDocuments();
    await reportProgress(settings, { stage, done, total: ids.length });
    const batch: TextDocument[] = [];
    file.read((transaction) => {
      for (let length = 0; length < BATCH_LENGTH && done < ids.length; done++) {
        const document = findDocument(transaction, ids[done]);
        if (document) length += batch[batch.push(document) - 1].text.length;
      }
    });
    const graph = await extract(batch);
    for (const warning of graph.warningDetails ?? []) warnings.set(warning.text, warning);
    file.write((transaction) => {
      setExtractions(transaction, batch, graph, model);
      transaction.execute('UPDATE graph SET symmetric = ?', JSON.stringify(symmetric));
    });
  }
  return { extractedDocuments: ids.length, ...createWarningFields([...warnings.values()]) };
}
