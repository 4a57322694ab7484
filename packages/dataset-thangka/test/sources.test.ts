import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { readDictionary } from '../src/sources/dingfubao.js';
import { readMahavyutpatti, readNti } from '../src/sources/glossaries.js';
import { createDirectory, createTei } from './fixtures.js';

const RUNS = { seed: 1, numRuns: 30 };
const createTextArbitrary = (letters) =>
  fc.string({ unit: fc.constantFrom(...letters), minLength: 2 });
const createFile = (content) => createDirectory({ source: content })('source');

it('reads any definition back from TEI', async () => {
  const property = fc.property(createTextArbitrary('青鷺𠀀<&>"。'), async (definition) => {
    const escaped = definition.replace(/[<&>]/g, (sign) => `&#${sign.charCodeAt(0)};`);
    const senses = await readDictionary(
      createFile(createTei({ 青鷺仙: `${escaped}<note>註</note>` })),
    );
    expect(senses).toEqual([{ entry: 1, sense: 1, headword: '青鷺仙', definition }]);
  });
  await fc.assert(property, RUNS);
});

it('reads any name from a glossary, however it was saved', async () => {
  const encodings = fc.record({
    form: fc.constantFrom('NFC', 'NFD'),
    space: fc.constantFrom(' ', '\u00a0'),
    quote: fc.constantFrom('', '"'),
    lineEnd: fc.constantFrom('\n', '\r\n', '\r'),
  });
  const property = fc.property(createTextArbitrary('āṇḍkarś'), encodings, async (tail, saved) => {
    const note = `Sanskrit equivalent: ${tail}`.normalize(saved.form).replaceAll(' ', saved.space);
    const cells = ['1', '青鹭仙', ...Array(12).fill('\\N'), note];
    const row = cells.map((cell) => saved.quote + cell + saved.quote).join('\t');
    const triples = [{ head: '青鹭仙', relation: '梵文', tail }];
    expect(await readNti(createFile(['# A test', row, ''].join(saved.lineEnd)))).toEqual(triples);
    const records = JSON.stringify([{ s: '青鹭仙', n: note }]);
    expect(await readMahavyutpatti(createFile(records))).toEqual(triples);
  });
  await fc.assert(property, RUNS);
});

it.each([
  [readDictionary, '<a>'],
  [readMahavyutpatti, '['],
])('rejects excessive nesting (%#)', async (read, opening) => {
  await expect(read(createFile(opening.repeat(100_000)))).rejects.toMatchObject({
    code: 'LIMIT_EXCEEDED',
  });
});

it.each([2000, 4000, 8000])(
  'reads a definition %i elements deep, or names the limit',
  async (depth) => {
    const file = createFile(
      createTei({ 青鷺仙: `${'<hi>'.repeat(depth)}鷺${'</hi>'.repeat(depth)}` }),
    );
    const result = await readDictionary(file).then(
      ([{ definition }]) => definition,
      ({ code }) => code,
    );
    expect(result).toBeOneOf(['鷺', 'LIMIT_EXCEEDED']);
  },
);
