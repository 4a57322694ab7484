// The schemas of a hazard project's categories and of changes to them.
import * as z from 'zod';
import { LIMITS } from '../options.js';
import { createListSchema, name } from '../projects/schemas.js';

/** A category that came from a table can have any name, so only a new name is validated as `name`. */
const existingName = z.string().min(1);

export const taxonomy = z
  .array(
    z.strictObject({
      name,
      description: z.string().max(10_000).optional(),
      parent: name.optional(),
    }),
  )
  .max(LIMITS.categories)
  .readonly();

export const categories = createListSchema(
  z.object({
    label: z.string(),
    rows: z.number().describe('How many labelled reports the model has learned for it'),
    parent: z.string().optional(),
  }),
);

export const categoryChange = z.discriminatedUnion('kind', [
  z.strictObject({ kind: z.literal('add'), categories: taxonomy }),
  z.strictObject({ kind: z.literal('rename'), from: existingName, to: name }),
  z.strictObject({
    kind: z.literal('merge'),
    from: z.array(existingName).min(1).max(LIMITS.categories).readonly(),
    to: existingName,
  }),
]);

export type Taxonomy = z.output<typeof taxonomy>;
export type Categories = z.output<typeof categories>;
export type CategoryChange = z.output<typeof categoryChange>;
