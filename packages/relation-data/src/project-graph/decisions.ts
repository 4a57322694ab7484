// A reviewer's decisions on a project graph, as they are given.
import * as z from 'zod';
import { LIMITS } from '../input/limits.js';

const name = z.string().trim().min(1).max(LIMITS.nameLength);
const sentence = z.string().min(1).max(LIMITS.textLength);
const offset = z.int().min(0);

const tripleFields = {
  /** The subject's id, name or alias. */
  head: name,
  /** The relation's label. */
  relation: name,
  /** The object's id, name or alias. */
  tail: name,
  /** The id of the document that contains `sentence`. */
  document: z.string().min(1).optional(),
  /** The sentence that the reviewer read. Default: the most confident evidence. */
  sentence: sentence.optional(),
};

/** Validates a `GraphDecision`. */
export const graphDecisionSchema = z.discriminatedUnion('action', [
  z.strictObject({
    /** The triple is correct, or it is wrong. */
    action: z.enum(['accept', 'reject']),
    ...tripleFields,
  }),
  z.strictObject({
    /** The triple's entities have another relation, or the opposite direction. */
    action: z.literal('relabel'),
    ...tripleFields,
    /** The correct label. Default: `relation`. */
    newRelation: name.optional(),
    /** Whether to swap the head and the tail. Default: false. */
    reverse: z.boolean().optional(),
  }),
  z.strictObject({
    /** A triple that the graph lacks. With a "no relation" label, it is only a gold row. */
    action: z.literal('add'),
    ...tripleFields,
    /** The sentence's offset in its document, in code points. Default: its first occurrence. */
    offset: offset.optional(),
    /** The offset of `head` in the sentence, in code points. Default: found by searching. */
    headOffset: offset.optional(),
    /** The offset of `tail` in the sentence, in code points. Default: found by searching. */
    tailOffset: offset.optional(),
  }),
  z.strictObject({
    /** Two entities are the same. */
    action: z.literal('merge'),
    /** The id, name or alias of the entity whose names become aliases. */
    entity: name,
    /** The id, name or alias of the entity that remains. */
    into: name,
  }),
  z.strictObject({
    /** Some mentions of an entity refer to another entity. */
    action: z.literal('split'),
    /** The entity's id, name or alias. */
    entity: name,
    /** Move only the mentions with this surface form. Default: any form. */
    alias: name.optional(),
    /** Move only the mentions in this document. Default: any document. */
    document: z.string().min(1).optional(),
    /** The name of the other entity. Default: `alias`. */
    newName: name.optional(),
  }),
]);

/** One decision on a triple or an entity. */
export type GraphDecision = z.infer<typeof graphDecisionSchema>;

/** A decision in a project graph's history. */
export interface DecisionRecord {
  /** The number that `undo` takes. Later decisions have higher numbers. */
  readonly id: number;
  /** When it was made, in ISO 8601. */
  readonly created: string;
  /** The decision, with its entities' names. */
  readonly decision: GraphDecision;
}
