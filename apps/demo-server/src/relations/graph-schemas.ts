// The schemas of the requests and responses of a project graph.
import * as z from 'zod';
import { createListSchema, message, strings, warningFields } from '../projects/schemas.js';
import { entity, evidence } from './schemas.js';

/** The graph view stays responsive with this many triples. */
export const MAX_VIEW_TRIPLES = 5000;

const tripleStatus = z.enum(['unreviewed', 'accepted', 'rejected']);
const offset = z.coerce.number().int().min(0).default(0);
const count = z.coerce.number().int().min(1).max(500).default(20);
const search = z.string().max(1000).optional();

/** A query parameter that may be repeated. */
function createRepeatedSchema<Item extends z.ZodType>(
  item: Item,
): z.ZodType<z.output<Item>[] | undefined> {
  return z
    .preprocess((value) => (typeof value === 'string' ? [value] : value), z.array(item))
    .optional();
}

export const tripleFilter = z.strictObject({
  search: search.describe('Part of the name or alias of the head or the tail'),
  entity: search.describe('An entity’s id or name: only the triples near it'),
  depth: z.coerce.number().int().min(1).max(5).optional().describe('How near. Default: 1'),
  relations: createRepeatedSchema(z.string()),
  statuses: createRepeatedSchema(tripleStatus).describe('Default: `unreviewed` and `accepted`'),
  minConfidence: z.coerce.number().min(0).max(1).optional().describe('For unreviewed triples'),
});

export const tripleQuery = tripleFilter.extend({
  order: z.enum(['descending', 'ascending']).optional().describe('By confidence'),
  offset,
  count,
});

export const tripleKey = z.strictObject({
  head: z.string().describe('An id or a name'),
  relation: z.string(),
  tail: z.string().describe('An id or a name'),
});

export const exportQuery = tripleFilter.extend({
  format: z
    .enum(['jsonl', 'ttl', 'tsv', 'neo4j', 'gold', 'decisions'])
    .describe(
      '`neo4j` is a zip of the two CSV files. `gold` has the reviewed sentences as JSONL, and `decisions` is CSV',
    ),
  baseIri: z.string().optional().describe('The prefix of Turtle’s IRIs'),
});

export const sentenceQuery = z.strictObject({ upload: z.uuid().optional(), search, offset, count });
export const rangeQuery = z.strictObject({ offset, count });

export const triple = z.object({
  head: entity,
  relation: z.string(),
  tail: entity,
  confidence: z.number(),
  status: tripleStatus,
  decision: z.int().optional().describe('The id of the decision that set `status`'),
  evidenceCount: z.int(),
  evidence: createListSchema(evidence),
});

export const triples = z.object({ total: z.int(), triples: createListSchema(triple) });

export const view = z.object({
  total: z.int(),
  entities: createListSchema(z.object({ id: z.string(), name: z.string() })),
  triples: createListSchema(
    z.object({
      head: z.int().describe('An index in `entities`'),
      relation: z.string(),
      tail: z.int().describe('An index in `entities`'),
      status: tripleStatus,
    }),
  ),
});

export const entitySummary = entity.extend({ triples: z.int() });
export const entityDetails = entitySummary.extend({
  mentions: createListSchema(z.object({ name: z.string(), document: z.string(), count: z.int() })),
});

export const sentences = z.object({
  hasMore: z.boolean(),
  sentences: createListSchema(
    evidence.pick({ document: true, page: true, offset: true, text: true }).extend({
      triples: createListSchema(triple),
      unrelated: createListSchema(evidence.pick({ h: true, t: true })),
    }),
  ),
});

export const decisionResult = z.object({
  applied: createListSchema(z.int()).describe('The ids of the stored decisions'),
  unchanged: z.int().describe('The number of decisions that were already in effect'),
  ...warningFields,
});

export const graphStatus = z.object({
  documents: z.int(),
  entities: z.int(),
  triples: z.int().describe('Without the rejected ones'),
  unreviewed: z.int(),
  accepted: z.int(),
  rejected: z.int(),
  decisions: z.int(),
  goldRows: z.int().describe('The number of examples that the decisions give'),
  relations: createListSchema(z.object({ relation: z.string(), triples: z.int() })),
  declaredRelations: strings,
  minConfidence: z.number().optional().describe('The threshold that the last extraction was given'),
  files: createListSchema(
    z.object({
      upload: z.uuid(),
      state: z
        .enum(['unread', 'failed', 'read', 'outdated', 'extracted'])
        .describe('`outdated`: extracted with an earlier model or list of entities'),
      documents: z.int(),
      modelJobs: strings.describe('The jobs that made the models that extracted it'),
      errorDetail: message.optional(),
      ...warningFields,
    }),
  ),
});

/** The result of a `graph` job. */
export const graphExtraction = z.object({ minConfidence: z.number().optional() });

export type TripleKey = z.output<typeof tripleKey>;
export type ExportQuery = z.output<typeof exportQuery>;
export type Triple = z.output<typeof triple>;
export type Triples = z.output<typeof triples>;
export type GraphView = z.output<typeof view>;
export type EntitySummary = z.output<typeof entitySummary>;
export type EntityDetails = z.output<typeof entityDetails>;
export type Sentences = z.output<typeof sentences>;
export type DecisionResult = z.output<typeof decisionResult>;
export type GraphStatus = z.output<typeof graphStatus>;
