import { readFileSync } from 'node:fs';
import { FewlabelError } from '@fewlabel/core';
import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { parseJsonAt, writeTable } from '../src/index.js';
import { createNumberWriter } from '../src/xlsx/number-formats.js';
import { createTempFile, createTempPath, readAll } from './temp-files.js';

const RUNS = { seed: 1, numRuns: 100 };

async function expectTableOrError(content, extension) {
  const result = await readAll(createTempFile(content, extension)).catch((error) => error);
  if (result instanceof Error) expect(result).toBeInstanceOf(FewlabelError);
  else expect(new Set(result.map(({ length }) => length)).size).toBe(1);
}

it.each([
  ['csv', [...'ab1,;\t|" \r\n.', 'Total', 'sep=', '\uFEFF', '""']],
  ['jsonl', ['{"a":', '"b":', '1', 'NaN', '"x"', '}\n', '}', ',', '[', ']', '\\', '\n']],
])('reads any %s as a rectangle, or throws a FewlabelError', (extension, chunks) => {
  const text = fc.string({ unit: fc.constantFrom(...chunks), maxLength: 60, size: 'max' });
  return fc.assert(
    fc.property(text, (content) => expectTableOrError(content, extension)),
    RUNS,
  );
});

it('reads a workbook with a corrupt byte unchanged, or throws a FewlabelError', async () => {
  const [path, table] = [
    createTempPath('xlsx'),
    [['id', 'cost'], ...[1, 2, 3].map((n) => [`r${n}`, `${n}5`])],
  ];
  await writeTable(path, table[0], [table.slice(1)]);
  const bytes = readFileSync(path);
  const byteIndex = fc.noBias(fc.nat(bytes.length - 1));
  const property = fc.property(byteIndex, fc.nat(7), async (at, bit) => {
    const corrupt = bytes.with(at, bytes[at] ^ (1 << bit));
    const result = await readAll(createTempFile(corrupt, 'xlsx')).catch((error) => error);
    if (!(result instanceof FewlabelError)) expect(result).toEqual(table);
  });
  await fc.assert(property, RUNS);
});

it('finds the header below any titles, under any delimiter', async () => {
  const words = fc.stringMatching(/^[a-z]{3,8}( [a-z]{3,8}){0,3}$/);
  const property = fc.property(
    fc.array(fc.oneof(words, fc.constant('')), { maxLength: 4 }),
    fc.array(fc.tuple(words, fc.nat().map(String)), { minLength: 1, maxLength: 6 }),
    fc.constantFrom(...',;\t|'),
    async (titles, rows, delimiter) => {
      const table = [['note', 'cost'], ...rows];
      const lines = [...titles, ...table.map((cells) => cells.join(delimiter))];
      expect(await readAll(createTempFile(lines.join('\n')))).toEqual(table);
    },
  );
  await fc.assert(property, RUNS);
});

it('parses JSON as JSON.parse does, beside a NaN and a long id', async () => {
  const text = fc.string({ unit: fc.constantFrom(...'"\\[{:,', 'NaN', '1234567890123456') });
  const value = fc.object({ key: text, values: [text, fc.integer(), fc.boolean()], maxDepth: 3 });
  const property = fc.property(value, (object) => {
    const json = JSON.stringify(object);
    expect(parseJsonAt(`[${json},NaN,12345678901234567891]`, 'JSON', {})).toEqual([
      JSON.parse(json),
      null,
      '12345678901234567891',
    ]);
  });
  await fc.assert(property, RUNS);
});

it("converts a workbook's serial numbers to dates", async () => {
  const property = fc.property(fc.integer({ min: 61, max: 99_999 }), (days) => {
    const formatUtcDate = (...start) => new Date(Date.UTC(...start)).toISOString().slice(0, 10);
    expect(createNumberWriter(14, undefined, false)(days)).toBe(formatUtcDate(1899, 11, 30 + days));
    expect(createNumberWriter(164, 'd"m"m', true)(days)).toBe(formatUtcDate(1904, 0, 1 + days));
  });
  await fc.assert(property, RUNS);
});
