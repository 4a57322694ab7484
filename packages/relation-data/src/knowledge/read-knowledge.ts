// Reads tables of triples, entities and relation types.
import type { ErrorLocation } from '@fewlabel/core';
import { readLines, sizeOfFile } from '@fewlabel/table-io';
import { createDataError } from '../input/errors.js';
import {
  EXAMPLE_COLUMNS,
  findRoles,
  readNamedRows,
  type ColumnOptions,
  type LayoutOptions,
} from '../input/named-rows.js';
import { messages } from '../messages/index.js';
import { checkDescription, checkEntity, checkRelationTypes, checkTriple } from './records.js';
import type { EntityRecord, RelationDescription, RelationTypes, Triple } from './records.js';

const TYPE_COLUMNS = {
  relation: [...EXAMPLE_COLUMNS.relation, 'rel', 'predicate', '關係'],
  headType: [...EXAMPLE_COLUMNS.headType, 'subject_type', 'domain'],
  tailType: [...EXAMPLE_COLUMNS.tailType, 'object_type', 'range'],
};
const TRIPLE_COLUMNS = { ...TYPE_COLUMNS, head: EXAMPLE_COLUMNS.head, tail: EXAMPLE_COLUMNS.tail };
const DESCRIPTION_COLUMNS = {
  relation: TYPE_COLUMNS.relation,
  description: ['description', 'phrase', 'example', '描述', '说明', '說明', '例句'],
};
const ENTITY_COLUMNS = {
  name: ['name', 'entity', '名称', '名稱', '实体', '實體'],
  aliases: ['aliases', 'alias', 'synonyms', '别名', '別名'],
  type: ['type', 'entity_type', 'tag', '类型', '類型'],
  id: EXAMPLE_COLUMNS.id,
};
export const ALIAS_SEPARATOR = /[;；|、\r\n]/;

async function collectRows<Row extends { line: number }, Item>(
  file: string,
  batches: AsyncIterable<Row[]>,
  checkRow: (row: Row, location: ErrorLocation) => Item,
): Promise<Item[]> {
  const items: Item[] = [];
  for await (const rows of batches)
    for (const row of rows) items.push(checkRow(row, { file, row: row.line }));
  if (items.length === 0) throw createDataError(messages.noRows(), { file });
  return items;
}

/**
 * Reads a table of known triples.
 *
 * @param file - A table with `head`, `relation` and `tail`, and optionally `head_type` and `tail_type`.
 * @param options - The table's layout, and the names of its columns if they are not the standard ones.
 * @returns The triples, in file order.
 * @throws `UNKNOWN_COLUMN`, `INVALID_DATA`, `UNREADABLE_FILE` or `LIMIT_EXCEEDED`.
 * @example
 * const triples = await readTriples('known.csv');
 */
export function readTriples(
  file: string,
  options: LayoutOptions & Pick<ColumnOptions, 'headColumn' | 'relationColumn' | 'tailColumn'> = {},
): Promise<Triple[]> {
  const { headColumn: head, relationColumn: relation, tailColumn: tail, ...layout } = options;
  const requested = { head, relation, tail };
  const rows = readNamedRows(file, TRIPLE_COLUMNS, ['head', 'relation', 'tail'], layout, requested);
  return collectRows(file, rows, checkTriple);
}

/**
 * Reads a table of the entity types that each relation may join.
 *
 * @param file - A table with `relation`, `head_type` and `tail_type`. An empty type matches any.
 * @param layout - The encoding, delimiter, header row and sheet.
 * @returns The rules, in file order.
 * @throws As `readTriples` does.
 * @example
 * const rules = new TypeRules(await readRelationTypes('types.csv'));
 */
export function readRelationTypes(file: string, layout?: LayoutOptions): Promise<RelationTypes[]> {
  const rows = readNamedRows(file, TYPE_COLUMNS, ['relation', 'headType', 'tailType'], layout);
  return collectRows(file, rows, checkRelationTypes);
}

/**
 * Reads a table of phrases that state each relation, for the denoiser.
 *
 * @param file - A table with `relation` and `description`. A relation may have several rows.
 * @param layout - The encoding, delimiter, header row and sheet.
 * @returns The descriptions, in file order.
 * @throws As `readTriples` does.
 * @example
 * const descriptions = await readRelationDescriptions('descriptions.csv');
 */
export function readRelationDescriptions(
  file: string,
  layout?: LayoutOptions,
): Promise<RelationDescription[]> {
  const rows = readNamedRows(file, DESCRIPTION_COLUMNS, ['relation', 'description'], layout);
  return collectRows(file, rows, checkDescription);
}

function splitAliases(cell: string): string[] {
  return cell.split(ALIAS_SEPARATOR).filter((alias) => alias.trim() !== '');
}

/** Whether `file` is a .txt file whose first line is not a header. */
async function isPlainList(file: string, encoding?: string): Promise<boolean> {
  if (!/\.txt$/i.test(file)) return false;
  await sizeOfFile(file);
  for await (const [firstLine] of readLines(file, encoding))
    if (firstLine) return !findRoles(firstLine.text.split(/[\t,;|]/), ENTITY_COLUMNS).has('name');
  return true;
}

/**
 * Reads a list of known entities.
 *
 * @param file - A table with `name`, and optionally `aliases`, `type` and `id`; or a `.txt` file with a
 * name and its aliases on each line.
 * @param layout - The encoding, delimiter, header row and sheet.
 * @returns The entities, in file order.
 * @throws As `readTriples` does.
 * @example
 * const entities = await readEntities('names.csv');
 */
export async function readEntities(file: string, layout?: LayoutOptions): Promise<EntityRecord[]> {
  if (await isPlainList(file, layout?.encoding)) {
    return collectRows(file, readLines(file, layout?.encoding), ({ text }, location) => {
      const [name, ...aliases] = text.split('\t').flatMap(splitAliases);
      return checkEntity({ name, aliases }, location);
    });
  }
  return collectRows(file, readNamedRows(file, ENTITY_COLUMNS, ['name'], layout), (row, location) =>
    checkEntity({ ...row, aliases: splitAliases(row.aliases) }, location),
  );
}
