// Reads Sanskrit and Tibetan names from the Mahāvyutpatti and NTI glossaries.
import type { Message } from '@fewlabel/core';
import { parseJsonAt } from '@fewlabel/relation-data';
import * as z from 'zod';
import type { ThangkaTriple } from '../triples.js';
import type { Relation } from '../relations.js';
import { messages } from '../messages.js';
import { createSourceError, readSource } from './read-source.js';

const FIELDS: readonly (readonly [Relation, RegExp])[] = [
  ['梵文', /Sanskrit equivalent: ([^,;([]+(?:, or: [^,;([]+)*)/],
  ['藏文', /Tibetan: ([^,;([]+(?:, or: [^,;([]+)*)/],
  ['藏文', /Tibetan script: ([^,;([]+)/],
];
const NEXT_NAME = /, or: |\. |། /;
/** A remark in English, which some notes put after a full stop. */
const REMARK = /\b(?:the|of|in|meaning)\b/;
const FOREIGN_NAME = /^[\p{sc=Latin}\p{sc=Tibetan}\p{M} '’.-]{2,100}$/u;
const CHINESE_NAME = /^\p{sc=Han}{1,100}$/u;
const NTI_COLUMN = { simplified: 1, notes: 14 };

const mahavyutpattiRecords = z.array(
  z.object({ s: z.string().optional(), n: z.string().optional() }),
);

/** Both glossaries give the names in notes such as "Sanskrit equivalent: tārā, Tibetan: sgrol ma". */
function parseNote(head: string, note: string): ThangkaTriple[] {
  if (!CHINESE_NAME.test(head)) return [];
  const spaced = note.replaceAll('\u00a0', ' ');
  return FIELDS.flatMap(([relation, field]) =>
    (field.exec(spaced)?.[1].split(NEXT_NAME) ?? [])
      .map((name) =>
        name
          .replace(/[\s་།.]+$/, '')
          .trim()
          .normalize(),
      )
      .filter((name) => FOREIGN_NAME.test(name) && !REMARK.test(name))
      .map((tail) => ({ head, relation, tail })),
  );
}

function requireTriples(
  triples: ThangkaTriple[],
  expected: Message,
  file: string,
): ThangkaTriple[] {
  if (triples.length > 0) return triples;
  throw createSourceError(messages.emptyGlossary({ expected }), file);
}

export async function readMahavyutpatti(file: string): Promise<ThangkaTriple[]> {
  const expected = messages.mahavyutpattiFormat();
  const { data: records, error: cause } = mahavyutpattiRecords.safeParse(
    parseJsonAt(await readSource(file), expected, { file }),
  );
  if (!records) throw createSourceError(messages.invalidGlossary({ expected }), file, cause);
  return requireTriples(
    records.flatMap(({ s = '', n = '' }) => parseNote(s, n)),
    expected,
    file,
  );
}

export async function readNti(file: string): Promise<ThangkaTriple[]> {
  const triples = (await readSource(file)).split(/[\r\n]+/).flatMap((line) => {
    const cells = line.split('\t').map((cell) => cell.replace(/^"(.*)"$/, '$1'));
    return parseNote(cells[NTI_COLUMN.simplified] ?? '', cells[NTI_COLUMN.notes] ?? '');
  });
  return requireTriples(triples, messages.ntiFormat(), file);
}
