// The schemas that all three task types share. They validate requests, responses and stored rows,
// so a key can be renamed only with a migration in storage/database.ts.
import { withMessage } from '@fewlabel/core';
import type { Message } from '@fewlabel/core/messages';
import * as z from 'zod';
import { messages } from '../messages.js';
import { LIMITS } from '../options.js';

export function createListSchema<Item extends z.ZodType>(
  item: Item,
): z.ZodReadonly<z.ZodArray<Item>> {
  return z.array(item).readonly();
}

export const strings = createListSchema(z.string());
export const name = z
  .string()
  .trim()
  .min(1)
  .max(LIMITS.nameCharacters)
  .refine((text) => !/[\p{Cc}\p{Cs}]/u.test(text), withMessage(messages.controlCharacters()));

/** Core's `messageSchema` converts stored text, and a response schema cannot hold a transform. */
export const message = z
  .object({
    code: z.string(),
    params: z.record(z.string(), z.unknown()),
    location: z
      .object({ file: z.string(), row: z.number(), column: z.string() })
      .partial()
      .optional(),
    text: z.string(),
  })
  .describe(
    'A message as data: a stable code, its parameters, and its English text',
  ) as z.ZodType<Message>;
export const warningFields = { warnings: strings, warningDetails: createListSchema(message) };

export const projectParams = z.object({ project: z.uuid() });
export const uploadParams = projectParams.extend({ upload: z.uuid() });
export const taskType = z.enum(['hazard', 'relations', 'video']);

export const requirement = z.strictObject({
  action: name,
  seconds: z.number().min(0).optional(),
  count: z.int().min(0).optional(),
  order: z.int().min(0).optional(),
  camera: name.optional(),
  zone: name.optional(),
  forbidden: z.boolean().optional(),
});

export const project = z.object({
  id: z.uuid(),
  bench: taskType,
  name: z.string(),
  created: z.string(),
  notes: z.object({
    example: z.enum(['en', 'zh']).optional().describe('The language of an example project'),
    sampleText: z.string().optional(),
    encoding: z.string().optional().describe('The encoding of later text files that are not UTF-8'),
    checklist: createListSchema(requirement).optional(),
  }),
});

export const layout = z
  .strictObject({
    encoding: name.optional(),
    sheet: name.optional(),
    delimiter: z.string().min(1).max(3).optional(),
    headerRow: z.int().min(1).optional(),
    decimalMark: z.enum(['.', ',']).optional(),
    dateOrder: z.enum(['dmy', 'mdy']).optional(),
  })
  .describe('Options for reading a file. Each is detected unless it is set');

export const role = z.enum([
  'table',
  'examples',
  'gold',
  'text',
  'triples',
  'entities',
  'recording',
  'checklist',
  'schedule',
  'taxonomy',
]);

export const upload = z.object({
  id: z.uuid(),
  project: z.uuid(),
  role,
  name: z.string(),
  bytes: z.int(),
  layout,
  tags: strings.optional().describe('The actions in a recording. Absent until it is tagged'),
});

export const job = z.object({
  id: z.uuid(),
  project: z.uuid(),
  kind: z.enum([
    'train',
    'add',
    'denoise',
    'extract',
    'read',
    'graph',
    'update',
    'detect',
    'convert',
  ]),
  upload: z.uuid().optional(),
  status: z.enum(['waiting', 'running', 'done', 'failed', 'cancelled', 'interrupted']),
  created: z.string(),
  error: z.string().optional(),
  errorDetail: message.optional(),
  progress: z
    .object({
      stage: z.string(),
      stageDetail: message,
      done: z.number(),
      total: z.number().optional(),
    })
    .optional(),
});

export const projectDetails = project.extend({
  uploads: createListSchema(upload),
  jobs: createListSchema(job),
});

export const scores = z.object({
  rows: z.int(),
  accuracy: z.number(),
  microF1: z.number(),
  macroF1: z.number(),
  labels: createListSchema(
    z.object({
      label: z.string(),
      support: z.int(),
      precision: z.number(),
      recall: z.number(),
      f1: z.number(),
    }),
  ),
  confusion: createListSchema(
    z.object({ truth: z.string(), predicted: z.string(), rows: z.int() }),
  ),
});

export const jobResponse = { 202: job };

export type TaskType = z.output<typeof taskType>;
export type Project = z.output<typeof project>;
export type ProjectDetails = z.output<typeof projectDetails>;
export type Layout = z.output<typeof layout>;
export type Upload = z.output<typeof upload>;
export type Job = z.output<typeof job>;
export type JobKind = Job['kind'];
export type Scores = z.output<typeof scores>;
export type Requirement = z.output<typeof requirement>;
