// A reviewer's decisions as a project graph stores them.
import * as z from 'zod';
import type { GraphDecision } from './decisions.js';

const mention = z.object({ name: z.string(), pos: z.tuple([z.int(), z.int()]).readonly() });

export const storedEvidenceSchema = z.object({
  document: z.string(),
  page: z.int().optional(),
  offset: z.int(),
  text: z.string(),
  h: mention,
  t: mention,
  confidence: z.number(),
});

/** The name finds the entity if a later model gives it another id. */
const entityReference = z.object({ id: z.string(), name: z.string(), type: z.string().optional() });

const storedTripleFields = {
  head: entityReference,
  relation: z.string(),
  tail: entityReference,
  /** The evidence at the time, the reviewed sentence first. `textHash` detects a changed document. */
  evidence: z.array(storedEvidenceSchema.extend({ textHash: z.string() })),
};

export const storedDecisionSchema = z.discriminatedUnion('action', [
  z.object({ action: z.enum(['accept', 'reject', 'add']), ...storedTripleFields }),
  z.object({
    action: z.literal('relabel'),
    ...storedTripleFields,
    newRelation: z.string(),
    reverse: z.boolean(),
  }),
  z.object({ action: z.literal('merge'), entity: entityReference, into: entityReference }),
  z.object({
    action: z.literal('split'),
    entity: entityReference,
    alias: z.string().optional(),
    document: z.string().optional(),
    /** The hash of the text of `document`, which finds a table row that has moved. */
    textHash: z.string().optional(),
    newName: z.string(),
  }),
]);

export type EntityReference = z.output<typeof entityReference>;
export type StoredDecision = z.output<typeof storedDecisionSchema>;
export type TripleDecision = Extract<StoredDecision, { head: unknown }>;
export type SplitDecision = Extract<StoredDecision, { action: 'split' }>;
export type StoredEvidence = TripleDecision['evidence'][number];

/** Converts a stored decision to the form in which it is given, with `formatEntity` for each entity. */
export function toGraphDecision(
  stored: StoredDecision,
  formatEntity: (entity: EntityReference) => string,
): GraphDecision {
  if (stored.action === 'merge')
    return { ...stored, entity: formatEntity(stored.entity), into: formatEntity(stored.into) };
  if (stored.action === 'split') {
    const split = { ...stored, entity: formatEntity(stored.entity) };
    delete split.textHash;
    return split;
  }
  const { evidence, ...fields } = stored;
  const reviewed = evidence.at(0);
  const decision = {
    ...fields,
    head: formatEntity(stored.head),
    tail: formatEntity(stored.tail),
    ...(reviewed && { document: reviewed.document, sentence: reviewed.text }),
  };
  if (stored.action !== 'add' || !reviewed) return decision;
  const { offset, h, t } = reviewed;
  const mentions = { head: h.name, tail: t.name, headOffset: h.pos[0], tailOffset: t.pos[0] };
  return { ...decision, action: 'add', offset, ...mentions };
}
