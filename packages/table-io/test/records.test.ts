import { describe, expect, it } from 'vitest';
import { openTable, tableFromRecords } from '../src/index.js';
import { createTempFile, readAll, readRows } from './temp-files.js';

describe('records', () => {
  it('gives every key a column, and every value as text', async () => {
    const table = tableFromRecords([
      { n: 1.5, ok: true, when: new Date('2024-01-05T09:30Z'), tags: ['a', 2] },
      { n: NaN, ok: null, constructor: { deep: [1] } },
    ]);
    expect(table.columns).toEqual(['n', 'ok', 'when', 'tags', 'constructor']);
    expect(table.rows).toEqual([
      { cells: ['1.5', 'true', '2024-01-05 09:30:00', 'a;2', ''], line: 1 },
      { cells: ['', '', '', '', '{"deep":[1]}'], line: 2 },
    ]);
    expect(await readRows(table)).toEqual(table.rows);
    expect(await readRows(tableFromRecords([]))).toEqual([]);
  });

  it('rejects a value that is not a record', () => {
    expect(() => tableFromRecords([{}, null])).toThrow(/row 2: expected an object/);
  });
});

describe('JSONL', () => {
  it('reads late keys, blank lines and any line end', async () => {
    const table = await openTable(
      createTempFile('\uFEFF{"a":1}\r\n\r{"__proto__":["x","y"]}', 'jsonl'),
    );
    expect(table.columns).toEqual(['a', '__proto__']);
    expect(await readRows(table)).toEqual([
      { cells: ['1', ''], line: 1 },
      { cells: ['', 'x;y'], line: 3 },
    ]);
  });

  it("keeps every digit of long ids, and reads Python's NaN", async () => {
    const line =
      '{"id": 12345678901234567891, "x": NaN, "y": 0.12345678901234566, "t": "a\\": NaN"}';
    const [, cells] = await readAll(createTempFile(line, 'jsonl'));
    expect(cells).toEqual(['12345678901234567891', '', '0.12345678901234566', 'a": NaN']);
  });

  it.each([
    ['{"a":1}\n{"a":', /row 2: expected one JSON object per line/],
    ['{"a":1}\n[1]', /row 2: expected an object/],
    [`{"a":${'['.repeat(50_000)}${']'.repeat(50_000)}}`, /row 1: .* levels of nesting/],
    ['\n', /empty/],
  ])('rejects file %#', async (text, message) => {
    await expect(readAll(createTempFile(text, 'jsonl'))).rejects.toThrow(message);
  });
});

it('keeps the elements of an array cell, which may contain the separator', async () => {
  const record = { id: '1', labels: ['fire; smoke', 'leak'] };
  const fromFile = await openTable(createTempFile(JSON.stringify(record), 'jsonl'));
  for (const table of [tableFromRecords([record]), fromFile])
    expect((await readRows(table))[0].lists).toEqual(new Map([[1, record.labels]]));
});
