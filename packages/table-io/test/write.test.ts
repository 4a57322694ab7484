import { linkSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { formatCsv, openTable, writeTable } from '../src/index.js';
import { visitXml } from '../src/xlsx/archive.js';
import { SHEET_PART } from '../src/xlsx/workbook-template.js';
import { createTempFile, tempDirectory, createTempPath, readAll } from './temp-files.js';

describe.each(['csv', 'tsv', 'xlsx', 'jsonl'])('%s', (extension) => {
  it('reads back the text that was written', async () => {
    const chunks = [
      ...`a火😀,;|"' \t\r\n=+-@<&01.\0\uFFFF`,
      '_x000D_',
      '_x0041',
      '2024-01-05',
      '09:30:00',
    ];
    const cell = fc.oneof(
      fc.string({ unit: fc.constantFrom(...chunks), maxLength: 6 }),
      fc.double().map(String),
      fc.stringMatching(/^-?\d{1,20}(\.\d{1,18})?$/),
    );
    const property = fc.property(
      fc.array(fc.tuple(cell, cell), { maxLength: 30 }),
      async (pairs) => {
        const columns = ['id', '__proto__', '=text'];
        const rows = [['x', 'y'], ...pairs].map((pair, at) => [`00${at}`, ...pair]);
        const path = createTempPath(extension);
        await writeTable(path, columns, [rows.slice(0, 2), [], rows.slice(2)]);
        expect(await readAll(path)).toEqual([columns, ...rows]);
      },
    );
    await fc.assert(property, { seed: 2, numRuns: 40 });
  });

  it('keeps the old file when the rows fail', async () => {
    const path = createTempFile('old', extension);
    async function* generateFailingRows() {
      yield [['x']];
      throw new Error('stopped');
    }
    await expect(
      writeTable(path, ['a'], generateFailingRows(), { overwrite: true }),
    ).rejects.toThrow('stopped');
    await expect(writeTable(path, ['a'], [[['x', 'y']]], { overwrite: true })).rejects.toThrow(
      /row 2: 2 cells for 1/,
    );
    expect(readFileSync(path, 'utf8')).toBe('old');
    expect(readdirSync(tempDirectory).filter((name) => name.endsWith('.tmp'))).toEqual([]);
  });
});

it('guards formulas, but not negative numbers', () => {
  expect(formatCsv([['=cmd', '@a', '-2+3', '-1.5', -2, '-', 'a,"b"', NaN], ['a;b']])).toBe(
    `'=cmd,'@a,'-2+3,-1.5,-2,-,"a,""b""",\n"a;b"\n`,
  );
});

it("writes CSV for Excel, in the input's dialect", async () => {
  const like = await openTable(createTempFile('a;b\n1,5;x\n'));
  const path = createTempPath('csv');
  await writeTable(path, ['火', 'score'], [[['1,5', -0.25]]], { like });
  expect(readFileSync(path, 'utf8')).toBe('\uFEFF火;score\r\n1,5;-0,25\r\n');
});

it('stores numbers and dates as such in XLSX, and the rest as text', async () => {
  const numbers = [0.5, '-12,50', '123456789012', '2024-01-05', '2024-01-05 09:30:00', '18:00:00'];
  const texts = ['007', '1234567890123456', '=1+1', '1.234', '2024-02-30'];
  const cells = [...numbers, ...texts];
  const path = createTempPath('xlsx');
  const like = await openTable(createTempFile('a;b\n'));
  await writeTable(path, ['value'], [cells.map((cell) => [cell])], { like });
  const kinds: string[] = [];
  await visitXml(path, SHEET_PART, { open: (tag) => /^[vtf]$/.test(tag) && kinds.push(tag) });
  expect(kinds.join('')).toBe(`t${'v'.repeat(numbers.length)}${'t'.repeat(texts.length)}`);
  expect((await readAll(path)).flat()).toEqual(['value', '0.5', '-12.50', ...cells.slice(2)]);
});

it('never replaces the input, under any path', async () => {
  const like = await openTable(createTempFile('a\nx\n'));
  const alias = createTempPath('csv');
  linkSync(like.file!, alias);
  for (const path of [like.file!, alias]) {
    await expect(writeTable(path, ['a'], [], { like })).rejects.toMatchObject({
      code: 'UNSAFE_OUTPUT',
    });
  }
});

it('reports invalid paths and cells past the XLSX limit', async () => {
  await expect(writeTable(createTempPath('pdf'), ['a'], [])).rejects.toThrow(/must end in/);
  await expect(writeTable(join(tempDirectory, 'no', 'a.csv'), ['a'], [])).rejects.toThrow(
    /directory/,
  );
  await expect(writeTable(createTempPath('xlsx'), ['a'], [[['x'.repeat(40_000)]]])).rejects.toThrow(
    /row 2, column "a": an XLSX cell holds at most 32,767/,
  );
});

it('writes formula-like text verbatim with guardFormulas: false', () => {
  expect(formatCsv([['=a', '-x', "'@b"]], { guardFormulas: false })).toBe("=a,-x,'@b\n");
});
