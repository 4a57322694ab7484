// Writes the tables that `readTriples` and `readEntities` read.
import { parseOptions } from '@fewlabel/core';
import { TABLE_EXTENSIONS, writeTable } from '@fewlabel/table-io';
import { createDataError, truncateValue } from '../input/errors.js';
import { messages } from '../messages/index.js';
import { checkOutputFiles, writeOptions, type WriteOptions } from '../output.js';
import { ALIAS_SEPARATOR } from './read-knowledge.js';
import { checkEntity, checkList, checkTriple, type EntityRecord, type Triple } from './records.js';

async function writeRows(
  file: string,
  columns: string[],
  rows: string[][],
  options?: WriteOptions,
): Promise<void> {
  const settings = parseOptions(writeOptions, options);
  await checkOutputFiles([file], TABLE_EXTENSIONS, settings);
  await writeTable(file, columns, [rows], { overwrite: settings.overwrite });
}

/**
 * Writes triples as a table that `readTriples` reads.
 *
 * @param file - A path that ends in `.csv`, `.tsv`, `.xlsx` or `.jsonl`.
 * @param triples - The triples to write.
 * @param options - Which existing files may be replaced.
 * @returns A promise that resolves when the file is on disk.
 * @throws `INVALID_DATA` for an incomplete triple; `UNSAFE_OUTPUT`, `INVALID_OPTION` or `DISK_FULL`.
 * @example
 * await writeTriples('known.csv', [{ head: 'Acme', relation: 'owns', tail: 'Bolt' }]);
 */
export async function writeTriples(
  file: string,
  triples: readonly Triple[],
  options?: WriteOptions,
): Promise<void> {
  const rows = checkList(triples, checkTriple).map(
    ({ head, relation, tail, headType = '', tailType = '' }) => [
      head,
      relation,
      tail,
      headType,
      tailType,
    ],
  );
  await writeRows(file, ['head', 'relation', 'tail', 'head_type', 'tail_type'], rows, options);
}

/**
 * Writes entities as a table that `readEntities` reads.
 *
 * @param file - A path that ends in `.csv`, `.tsv`, `.xlsx` or `.jsonl`.
 * @param entities - The entities to write.
 * @param options - Which existing files may be replaced.
 * @returns A promise that resolves when the file is on disk.
 * @throws `INVALID_DATA` for a missing name or an alias that contains a separator; `UNSAFE_OUTPUT`,
 * `INVALID_OPTION` or `DISK_FULL`.
 * @example
 * await writeEntities('names.csv', [{ name: 'Acme', aliases: ['Acme Corp'] }]);
 */
export async function writeEntities(
  file: string,
  entities: readonly EntityRecord[],
  options?: WriteOptions,
): Promise<void> {
  const rows = checkList(entities, (fields, location) => {
    const { name, aliases = [], type = '', id = '' } = checkEntity(fields, location);
    const invalidAlias = aliases.find((alias) => ALIAS_SEPARATOR.test(alias));
    if (invalidAlias)
      throw createDataError(
        messages.separatorInAlias({ alias: truncateValue(invalidAlias) }),
        location,
      );
    return [name, aliases.join(';'), type, id];
  });
  await writeRows(file, ['name', 'aliases', 'type', 'id'], rows, options);
}
