// A list of categories with descriptions and parents, and its table file.
import { FewlabelError } from '@fewlabel/core';
import { findColumn, openTable, tryFindColumn, type OpenOptions } from '@fewlabel/table-io';
import * as z from 'zod';
import { normalizeCategory } from '../columns/labels.js';
import { messages } from '../messages/index.js';

/** One category of a taxonomy. */
export interface TaxonomyEntry {
  /** Its name. */
  readonly name: string;
  /** What its reports are about, in the language of the reports. */
  readonly description?: string;
  /** The group under which its scores and trends are rolled up. */
  readonly parent?: string;
}

export const taxonomySchema = z
  .array(
    z.object({
      name: z.string(),
      description: z.string().optional(),
      parent: z.string().optional(),
    }),
  )
  .readonly();

/**
 * Reads a taxonomy file, for the `taxonomy` option. Rows without a category are skipped, and the
 * descriptions of a repeated category are joined.
 *
 * @param file - A table with the column `category`, and optionally `description` and `parent`.
 * @param layout - Its encoding, sheet, delimiter and header row, where they cannot be detected.
 * @returns The categories, in the order of the file.
 * @throws `UNREADABLE_FILE`, `UNKNOWN_COLUMN`, or `INVALID_DATA` if it has no category, or one with two parents.
 * @example
 * const model = await HazardModel.train(table, { taxonomy: await readTaxonomy('taxonomy.csv') });
 */
export async function readTaxonomy(
  file: string,
  layout?: Omit<OpenOptions, 'expectColumns'>,
): Promise<TaxonomyEntry[]> {
  const table = await openTable(file, { ...layout, expectColumns: ['category'] });
  const columns = [
    findColumn(table, 'category'),
    tryFindColumn(table, 'description'),
    tryFindColumn(table, 'parent'),
  ];
  const entries = new Map<string, TaxonomyEntry>();
  for await (const rows of table.batches()) {
    for (const { cells, line } of rows) {
      const [name, description, parent] = columns.map(
        (column) => (column !== undefined && cells[column].trim()) || undefined,
      );
      if (name === undefined) continue;
      const earlier = entries.get(normalizeCategory(name));
      if (
        earlier?.parent &&
        parent &&
        normalizeCategory(earlier.parent) !== normalizeCategory(parent)
      )
        throw new FewlabelError(
          'INVALID_DATA',
          messages.conflictingParents({ name, parents: [earlier.parent, parent] }),
          { file, row: line },
        );
      entries.set(normalizeCategory(name), {
        name: earlier?.name ?? name,
        description: [earlier?.description, description].filter(Boolean).join('; ') || undefined,
        parent: earlier?.parent ?? parent,
      });
    }
  }
  if (entries.size === 0)
    throw new FewlabelError('INVALID_DATA', messages.emptyTaxonomy(), { file });
  return [...entries.values()];
}
