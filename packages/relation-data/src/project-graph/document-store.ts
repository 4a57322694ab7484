// The documents of a project graph, grouped by source, with what a model extracted from each.
import { hash } from 'node:crypto';
import { createWarningFields, messageSchema } from '@fewlabel/core';
import type { Message, WarningFields } from '@fewlabel/core';
import * as z from 'zod';
import type { TextDocument } from '../documents/document.js';
import type { KnowledgeGraph } from '../graph/graph.js';
import { storedEvidenceSchema } from './stored-decisions.js';
import type { Transaction } from './graph-file.js';

/** Describes the file, or other unit, that some documents came from. */
export interface SourceDescription {
  /** Identifies the source. Setting a source again replaces its documents. */
  readonly id: string;
  /** Any text by which the caller detects that the source has changed since it was read. */
  readonly version?: string;
  /** The warnings from reading it. */
  readonly warnings?: readonly Message[];
  /** Why it could not be read. */
  readonly error?: Message;
}

/** A source in a project graph. */
export interface GraphSource extends Omit<SourceDescription, 'warnings'>, WarningFields {
  /** The number of its documents. */
  readonly documents: number;
  /** The number of its documents that each model extracted. The rest have not been extracted. */
  readonly models: readonly {
    /** The model's id. */
    readonly model: string;
    /** The number of documents. */
    readonly documents: number;
  }[];
}

const extractionSchema = z.object({
  entities: z.array(
    z.object({
      id: z.string(),
      name: z.string(),
      aliases: z.array(z.string()).readonly(),
      type: z.string().optional(),
    }),
  ),
  /** `head` and `tail` are entity ids. */
  statements: z.array(
    z.object({
      head: z.string(),
      relation: z.string(),
      tail: z.string(),
      evidence: storedEvidenceSchema,
    }),
  ),
});
export type DocumentExtraction = z.output<typeof extractionSchema>;

const indexedDocumentSchema = z.object({
  id: z.string(),
  textHash: z.string(),
  revision: z.int(),
  extraction: extractionSchema.optional(),
});
/** A document without its text. */
export type IndexedDocument = z.output<typeof indexedDocumentSchema>;

const textDocumentSchema = z.object({
  id: z.string(),
  text: z.string(),
  pageOffsets: z.array(z.int()).optional(),
});
const idSchema = z.object({ id: z.string() });

export function hashText({ text, pageOffsets = [] }: TextDocument): string {
  return hash('sha256', `${pageOffsets.join()}\n${text}`).slice(0, 16);
}

function incrementRevision(transaction: Transaction): number {
  const sql = 'UPDATE graph SET revision = revision + 1 RETURNING revision';
  return transaction.selectRows(z.object({ revision: z.int() }), sql)[0].revision;
}

/**
 * Replaces a source's documents. A document retains its extraction if its text is unchanged. An id that
 * is in use gets a suffix such as ` (2)`, which the document retains when the source is set again.
 */
export function setSource(
  transaction: Transaction,
  { id: source, version, warnings = [], error }: SourceDescription,
  documents: readonly TextDocument[],
): void {
  const revision = incrementRevision(transaction);
  transaction.execute(
    `INSERT INTO sources VALUES (?1, ?2, ?3, ?4)
      ON CONFLICT DO UPDATE SET version = ?2, warnings = ?3, error = ?4`,
    source,
    version ?? null,
    JSON.stringify(warnings),
    error ? JSON.stringify(error) : null,
  );
  const previousIds = transaction
    .selectRows(idSchema, 'SELECT id FROM documents WHERE source = ? ORDER BY serial', source)
    .map(({ id }) => id);
  const unclaimedIds = new Set(previousIds);
  const suffixedIds = Map.groupBy(
    previousIds.filter((id) => / \(\d+\)$/.test(id)).reverse(),
    (id) => id.replace(/ \(\d+\)$/, ''),
  );
  const lastSuffixes = new Map<string, number>();
  const claimId = (requestedId: string): string => {
    if (unclaimedIds.delete(requestedId)) return requestedId;
    const suffixedId = suffixedIds.get(requestedId)?.pop();
    if (suffixedId !== undefined && unclaimedIds.delete(suffixedId)) return suffixedId;
    for (let suffix = lastSuffixes.get(requestedId) ?? 1; ; suffix++) {
      const id = suffix === 1 ? requestedId : `${requestedId} (${suffix})`;
      lastSuffixes.set(requestedId, suffix);
      if (
        transaction.selectRows(idSchema, 'SELECT id FROM documents WHERE id = ?', id).length === 0
      )
        return id;
    }
  };
  for (const document of documents)
    transaction.execute(
      `INSERT INTO documents VALUES (NULL, ?1, ?2, ?3, ?4, NULL, NULL, ?5, ?6)
        ON CONFLICT (id) DO UPDATE SET textHash = ?3, revision = ?4, model = NULL, extraction = NULL,
          pageOffsets = ?5, text = ?6 WHERE textHash != ?3`,
      claimId(document.id.toWellFormed()),
      source,
      hashText(document),
      revision,
      document.pageOffsets ? JSON.stringify(document.pageOffsets) : null,
      document.text,
    );
  for (const id of unclaimedIds) transaction.execute('DELETE FROM documents WHERE id = ?', id);
}

/** Removes a source with its documents or, if no source has that id, one document. */
export function removeDocuments(transaction: Transaction, id: string): number | undefined {
  const isSource = transaction.execute('DELETE FROM sources WHERE id = ?', id).changes > 0;
  const sql = `DELETE FROM documents WHERE ${isSource ? 'source' : 'id'} = ?`;
  const { changes } = transaction.execute(sql, id);
  if (changes > 0) incrementRevision(transaction);
  return isSource || changes > 0 ? changes : undefined;
}

export function listSources(transaction: Transaction): GraphSource[] {
  const counts = Map.groupBy(
    transaction.selectRows(
      z.object({ source: z.string(), model: z.string().optional(), documents: z.int() }),
      'SELECT source, model, count(*) AS documents FROM documents GROUP BY source, model',
    ),
    ({ source }) => source,
  );
  const sourceSchema = idSchema.extend({
    version: z.string().optional(),
    warnings: z.array(messageSchema),
    error: messageSchema.optional(),
  });
  return transaction
    .selectRows(sourceSchema, 'SELECT * FROM sources ORDER BY rowid')
    .map(({ warnings, ...source }) => {
      const groups = counts.get(source.id) ?? [];
      return {
        ...source,
        documents: groups.reduce((sum, { documents }) => sum + documents, 0),
        models: groups.flatMap(({ model, documents }) => (model ? { model, documents } : [])),
        ...createWarningFields(warnings),
      };
    });
}

/** Lists ids in insertion order. `exceptModel` omits the documents that this model extracted. */
export function listDocumentIds(
  transaction: Transaction,
  { source, exceptModel }: { source?: string; exceptModel?: string },
): string[] {
  const sql = `SELECT id FROM documents WHERE (?1 IS NULL OR source = ?1)
    AND (?2 IS NULL OR model IS NOT ?2) ORDER BY serial`;
  return transaction
    .selectRows(idSchema, sql, source ?? null, exceptModel ?? null)
    .map(({ id }) => id);
}

export function findDocument(transaction: Transaction, id: string): TextDocument | undefined {
  const sql = 'SELECT id, text, pageOffsets FROM documents WHERE id = ?';
  return transaction.selectRows(textDocumentSchema, sql, id)[0];
}

/** Returns every document by serial number, and parses only those that differ from `cached`. */
export function loadDocuments(
  transaction: Transaction,
  cached: ReadonlyMap<number, IndexedDocument>,
): Map<number, IndexedDocument> {
  const revisions = transaction.selectRows(
    z.object({ serial: z.int(), revision: z.int() }),
    'SELECT serial, revision FROM documents INDEXED BY document_revisions ORDER BY serial',
  );
  const sql = 'SELECT id, textHash, revision, extraction FROM documents WHERE serial = ?';
  return new Map(
    revisions.map(({ serial, revision }) => {
      const document = cached.get(serial);
      if (document?.revision === revision) return [serial, document];
      return [serial, transaction.selectRows(indexedDocumentSchema, sql, serial)[0]];
    }),
  );
}

/** Divides `graph` among `documents`. A document that has changed since it was read is skipped. */
export function setExtractions(
  transaction: Transaction,
  documents: readonly TextDocument[],
  graph: KnowledgeGraph,
  model: string,
): void {
  const revision = incrementRevision(transaction);
  const statementsByDocument = Map.groupBy(
    graph.triples.flatMap((triple) => triple.evidence.map((evidence) => ({ triple, evidence }))),
    ({ evidence }) => evidence.document,
  );
  for (const document of documents) {
    const statements = statementsByDocument.get(document.id) ?? [];
    const entities = statements.flatMap(({ triple }) => [triple.head, triple.tail]);
    const extraction: DocumentExtraction = {
      entities: [...new Map(entities.map((entity) => [entity.id, entity])).values()],
      statements: statements.map(({ triple: { head, relation, tail }, evidence }) => ({
        head: head.id,
        relation,
        tail: tail.id,
        evidence,
      })),
    };
    transaction.execute(
      'UPDATE documents SET revision = ?, model = ?, extraction = ? WHERE id = ? AND textHash = ?',
      revision,
      model,
      JSON.stringify(extractionSchema.parse(extraction)),
      document.id,
      hashText(document),
    );
  }
}
