// The schemas of relation projects: requests, responses and stored job results.
import * as z from 'zod';
import { createListSchema, name, scores, strings, warningFields } from '../projects/schemas.js';

export const trainingOptions = z.strictObject({
  examples: z
    .uuid()
    .optional()
    .describe(
      'An upload of automatically labelled examples. If the project has uploads of `triples`, the sentences of its documents that match them are examples too',
    ),
  gold: z.uuid().optional().describe('An upload of gold examples, whose labels are trusted'),
  negativeLabel: name
    .optional()
    .describe('A label that means “no relation”, such as `0`, besides NA and the like'),
  size: z
    .enum(['auto', 'small', 'base'])
    .default('small')
    .describe('The encoder. `base` is several times slower, and `auto` depends on the examples'),
});

/** Hashes of what a result was computed from, to detect that it is out of date. */
export const inputHashes = z.object({
  examples: z.string(),
  gold: z.string(),
  reviews: z.string(),
  decisions: z.string(),
});

/** Results of version 0.1 have none of these. */
const provenanceFields = {
  inputHashes: inputHashes.optional(),
  files: strings.optional().describe('The names of the uploads that gave the examples'),
  resumed: z.boolean().optional().describe('Whether it continued from a checkpoint'),
};

const reviewScore = z.object({
  rows: z.int(),
  microF1: z.number(),
  interval: z.object({ lower: z.number(), upper: z.number() }),
  before: z.number(),
});

export const denoising = z.object({
  choices: trainingOptions,
  ...provenanceFields,
  kept: z.int(),
  relabelled: z.int(),
  dropped: z.int(),
  labels: strings,
  ...warningFields,
});

export const model = z.object({
  choices: trainingOptions,
  ...provenanceFields,
  rows: z.int(),
  goldRows: z.int().optional(),
  encoder: z.string().optional(),
  relations: strings,
  heldOut: scores.optional(),
  tripleScores: z
    .object({ sentences: z.int(), precision: z.number(), recall: z.number(), f1: z.number() })
    .optional()
    .describe('Exact triples in held-out sentences'),
  ...warningFields,
});

export const update = z.object({
  inputHashes,
  rows: z.int().describe('The number of reviewed pairs that the model has learned'),
  unknownLabels: strings.describe('Reviewed labels that only a new training can add'),
  score: reviewScore.optional(),
  ...warningFields,
});

/** A denoising or training job with its settings. `runId` names its checkpoint directory. */
export const storedRun = z.object({
  jobId: z.uuid(),
  runId: z.uuid(),
  kind: z.enum(['denoise', 'train']),
  choices: trainingOptions,
});

export const overview = z.object({
  denoising: denoising.optional(),
  model: model.optional(),
  update: update.optional().describe('The latest update of that model'),
  examples: z
    .uuid()
    .optional()
    .describe('The upload of examples that was last used, or else the newest'),
  noRelationLabels: strings.describe('The labels in use that mean “no relation”'),
  modelJob: z.uuid().optional().describe('The `train` or `update` job of the current model'),
  reviewed: z.int().describe('The number of rows whose label has been reviewed'),
  isDenoisingOutdated: z.boolean().describe('Whether the examples have changed since denoising'),
  modelChanges: createListSchema(inputHashes.keyof()).describe(
    'The inputs that have changed since the model was trained or updated',
  ),
  resumable: storedRun
    .pick({ kind: true, choices: true })
    .optional()
    .describe('A job that did not finish, which `POST /resume` continues'),
});

export const decision = z.strictObject({
  relation: z.string().trim().min(1).max(255).nullable().describe('`null` drops the row'),
  otherRelations: z.array(name).min(1).max(20).optional().describe('Further relations of the pair'),
});

/** A decision as a client last read it, or `undecided`. */
export const previousDecision = z
  .union([decision, z.literal('undecided')])
  .optional()
  .describe('The decision that the client last read. If it has changed, the status is 409');

export const flagged = z.object({
  total: z.int(),
  reviewed: z.int(),
  rows: createListSchema(
    z.object({
      row: z.int(),
      pieces: createListSchema(
        z.object({ text: z.string(), inHead: z.boolean(), inTail: z.boolean() }),
      ),
      verdict: z.enum(['kept', 'relabelled', 'dropped']),
      given: z.string(),
      suggested: z.string(),
      score: z.number().describe('The probability that the original label is correct'),
      decision: decision.optional(),
    }),
  ),
});

export const rowQuery = z.strictObject({
  filter: z
    .enum(['queue', 'flagged', 'reviewed', 'all'])
    .default('queue')
    .describe('`queue` has the unreviewed rows, in the order in which they are most useful'),
  search: z.string().max(1000).optional().describe('Part of the sentence, or a row number from 1'),
  label: z.string().max(255).optional().describe('The original or the decided label'),
  offset: z.coerce.number().int().min(0).default(0),
  count: z.coerce.number().int().min(1).max(500).default(20),
});

export const labelRows = flagged.extend({
  labels: strings.describe('The labels of the examples and of the reviews'),
  agreed: z.int().describe('The number of reviews that confirm the denoiser’s proposal'),
  score: reviewScore
    .optional()
    .describe('The estimated micro-F1 of the denoised labels, from 60 reviews on'),
});

export const extraction = z.object({
  warnings: strings.optional(),
  warningDetails: warningFields.warningDetails.optional(),
  sentences: z.int(),
  totalTriples: z.int(),
  isCut: z
    .boolean()
    .describe('Whether the text or the triples are truncated here. Downloads have every triple'),
  entities: createListSchema(z.object({ id: z.string(), name: z.string() })),
  triples: createListSchema(
    z.object({ head: z.string(), relation: z.string(), tail: z.string(), confidence: z.number() }),
  ),
  documents: createListSchema(
    z.object({
      id: z.string(),
      passages: createListSchema(
        z.object({
          pieces: createListSchema(z.object({ text: z.string(), entity: z.string().optional() })),
          triples: createListSchema(z.int()),
        }),
      ),
    }),
  ),
});

export const entity = z.object({
  id: z.string(),
  name: z.string(),
  aliases: strings,
  type: z.string().optional(),
});
const mention = z.object({ name: z.string(), pos: z.tuple([z.int(), z.int()]).readonly() });

export const evidence = z.object({
  document: z.string(),
  page: z.int().optional(),
  offset: z.int(),
  text: z.string(),
  h: mention,
  t: mention,
  confidence: z.number(),
});

/** The `graph.json` file of an extraction job. */
export const storedGraph = z.object({
  entities: createListSchema(entity),
  triples: createListSchema(
    z.object({
      head: entity,
      relation: z.string(),
      tail: entity,
      confidence: z.number(),
      evidence: createListSchema(evidence),
    }),
  ),
});

export type TrainingOptions = z.output<typeof trainingOptions>;
export type Denoising = z.output<typeof denoising>;
export type Model = z.output<typeof model>;
export type Update = z.output<typeof update>;
export type InputHashes = z.output<typeof inputHashes>;
export type StoredRun = z.output<typeof storedRun>;
export type RowQuery = z.output<typeof rowQuery>;
export type LabelRows = z.output<typeof labelRows>;
export type LabelDecision = z.output<typeof decision>;
export type PreviousDecision = z.output<typeof previousDecision>;
export type Overview = z.output<typeof overview>;
export type Flagged = z.output<typeof flagged>;
export type Extraction = z.output<typeof extraction>;
