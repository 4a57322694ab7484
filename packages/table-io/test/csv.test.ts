import { existsSync, readdirSync } from 'node:fs';
import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { LIMITS, openTable, type OpenOptions } from '../src/index.js';
import { createTempFile, tempDirectory, createTempPath, readAll, readRows } from './temp-files.js';

const read = (text: string | Uint8Array, options?: OpenOptions) =>
  readAll(createTempFile(text), options);
const parseGrid = (...rows: string[]) => rows.map((row) => row.split('¦'));

describe('CSV dialects', () => {
  const clean = 'id,text,label\n007,"Smoke, then fire",火灾\n008,Bird,NA\n';
  const expected = parseGrid('id¦text¦label', '007¦Smoke, then fire¦火灾', '008¦Bird¦NA');
  const joinWith = (mark: string) => expected.map((row) => row.join(mark)).join('\n');

  it.each(
    Object.entries({
      clean,
      semicolons: joinWith(';'),
      tabs: joinWith('\t'),
      pipes: joinWith('|'),
      'sep line': `\uFEFFsep=^\r\n${joinWith('^')}`,
      'BOM and CRLF': `\uFEFF${clean.replaceAll('\n', '\r\n')}`,
      CR: clean.replaceAll('\n', '\r'),
      'mixed line ends': clean.replace('\n', '\r\n'),
      title: `Incident reports\n${clean}`,
      'padded title': `Incident reports,,\n,,\n${clean}`,
      'title with a comma': `Reports, 2024\n\n${joinWith(';')}`,
      'export details': `Report\nExported,2024-01-05\nBy,Ann\n${clean}`,
      'blank rows': `\n${clean.replaceAll('\n', '\n  \n,,\n')}`,
      'empty columns': clean.replace(/^(.+)$/gm, ',$1,,'),
      'spaced header': clean.replace('id,text,label', '"id", "text", "label" '),
    }),
  )('%s', async (_, text) => expect(await read(text)).toEqual(expected));

  it('accepts an upper-case extension', async () => {
    expect(await readAll(createTempFile(clean, 'CSV'))).toEqual(expected);
  });

  it.each([
    ['a 5" crack', 'a 5" crack'],
    ['"Stop" he said', '"Stop" he said'],
    ['"He said "stop, now" twice"', 'He said "stop, now" twice'],
    [`"He asked "why?' twice"`, `He asked "why?' twice`],
    ['"one\r\ntwo\nthree"', 'one\r\ntwo\nthree'],
    ['" kept "', ' kept '],
  ])('reads the cell %j', async (written, cell) => {
    const rows = await read(`text,label\n${written},a\n"next",b\n`);
    expect(rows).toEqual(parseGrid('text¦label', `${cell}¦a`, 'next¦b'));
  });

  it('numbers rows as a spreadsheet does, on every pass', async () => {
    const table = await openTable(createTempFile('sep=,\nTitle\n\na,b\n"x\ny",1\n\nz\n'));
    const rows = [
      { cells: ['x\ny', '1'], line: 4 },
      { cells: ['z', ''], line: 6 },
    ];
    expect([await readRows(table), await readRows(table)]).toEqual([rows, rows]);
  });

  it.each([
    ['cost;label\n1,5;a\n2,5;b', ','],
    ['cost;label\n1;a', ','],
    ['cost;label\n1.5;a', '.'],
    ['cost,label\n1.5,a', undefined],
  ])('hints at the decimal mark of %j', async (text, decimalMark) => {
    const table = await openTable(createTempFile(text));
    expect([table.columns, table.decimalMark]).toEqual([['cost', 'label'], decimalMark]);
  });

  it.each([
    'text\nSmoke, then fire\nBird, then return',
    'text\nSmoke; fire, 2 hurt\nBird\nIce, snow, hail',
    'labels\nfire;smoke;injury\nbird;engine\nice',
    'cost\n1,5\n2,5',
  ])('keeps one column in %j', async (text) => {
    expect(await read(text)).toEqual(parseGrid(...text.split('\n')));
  });
});

describe('headers', () => {
  it('names empty and repeated columns', async () => {
    const [columns, row] = await read(',note,note,note (2),__proto__,\n1,a,b,c,d,e\n');
    expect(columns.join()).toBe('Column 1,note,note (3),note (2),__proto__,Column 6');
    expect(row.join('')).toBe('1abcde');
  });

  it.each([
    ' ,Time,Time,Report 1,Report 2,\nACN,Date,Hour,Narrative,Narrative,\n\n1,202401,6,a,b,\n',
    'ACN,Time,,Report 1,Report 2\n,Date,Hour,Narrative,Narrative\n1,202401,6,a,b\n',
    ',Time,,Report 1,Report 2\nACN,Date,Hour,Narrative,Narrative\n1,202401,6,a,b\n',
  ])('joins two header rows in %j', async (text) => {
    const names = 'ACN¦Time / Date¦Time / Hour¦Report 1 / Narrative¦Report 2 / Narrative';
    expect(await read(text)).toEqual(parseGrid(names, '1¦202401¦6¦a¦b'));
  });

  it('rejects an ambiguous header row, unless an option selects one', async () => {
    const text = 'labels\nfire;smoke\nbird;engine\n';
    const oneColumn = parseGrid('labels', 'fire;smoke', 'bird;engine');
    await expect(read(text)).rejects.toThrow(/row 1 or row 2.*headerRow/);
    expect(await read(text, { headerRow: 1 })).toEqual(oneColumn);
    expect(await read(text, { expectColumns: ['Labels'] })).toEqual(oneColumn);
    expect(await read(text, { headerRow: 2 })).toEqual(parseGrid('fire¦smoke', 'bird¦engine'));
  });

  it('follows expected names past export details', async () => {
    const text = 'Unit,North\nBy,Ann\n\ntext,label\nSmoke,Fire\n';
    expect(await read(text, { expectColumns: ['label'] })).toEqual(
      parseGrid('text¦label', 'Smoke¦Fire'),
    );
  });

  it.each(['text,label\nSmoke,Fire\nGull,Bird', 'text,label\n\nSmoke,Fire\nGull,Bird\nHeat,Fire'])(
    'does not take a value for an expected name in %j',
    async (text) => {
      expect((await read(text, { expectColumns: ['fire'] }))[0]).toEqual(['text', 'label']);
    },
  );
});

describe('errors', () => {
  const many = 'x,y\n'.repeat(40_000);

  it.each([
    ['a,b\n1,2\n3,4,5\n', /row 3: cell 3 \("5"\) has no column/],
    ['a,b,\nx,y,\nx, z,y,\n', /row 3: cell 3/],
    ['a,b\nx,y\nsmoke, fire,z\nq,r\n', /row 3: cell 3/],
    ['a,b\n1,"open\n2,x\n', /row 2: a cell opens with a quote/],
    ['a,b\n1,"open\n2,"x"\n', /row 2: a cell opens with a quote/],
    ['a,b\n1,"He said "stop"\nand left"\n', /row 2: a cell opens with a quote/],
    ['a,"b\n1,2\n', /row 1: a cell opens with a quote/],
    ['', /empty/],
  ])('rejects %j', async (text, message) => expect(read(text)).rejects.toThrow(message));

  it('names a row far into the file', async () => {
    await expect(read(`a,b\n${many}1,"open\n${many}`)).rejects.toThrow(/row 40002: a cell opens/);
  });

  it('rejects input past the limits', async () => {
    const limit = { code: 'LIMIT_EXCEEDED' };
    const long = 'x'.repeat(LIMITS.rowCharacters + 100_000);
    await expect(read(`a,b\n1,"${long}`, { delimiter: ',' })).rejects.toMatchObject(limit);
    await expect(read('a,'.repeat(LIMITS.columns + 1))).rejects.toMatchObject(limit);
  });

  it('decodes only the named encoding', async () => {
    const gb18030 = Uint8Array.of(0x61, 0x0a, 0xbb, 0xf0);
    const utf16 = Buffer.from('\uFEFFa\tb\r\n火\t1\r\n', 'utf16le');
    await expect(read(gb18030)).rejects.toThrow(/option encoding/);
    await expect(read(utf16)).rejects.toThrow(/option encoding/);
    await expect(read(Buffer.from('a,b', 'utf16le'))).rejects.toThrow(/option encoding/);
    await expect(read('a', { encoding: 'klingon' })).rejects.toThrow(/unknown encoding/);
    expect(await read(gb18030, { encoding: 'gb18030' })).toEqual(parseGrid('a', '火'));
    expect(await read(utf16, { encoding: 'utf-16le' })).toEqual(parseGrid('a¦b', '火¦1'));
    expect(await read(Uint8Array.of(0x80), { encoding: 'windows-1252' })).toEqual([['€']]);
  });

  it('reports unreadable files and invalid options', async () => {
    await expect(openTable(createTempPath('csv'))).rejects.toThrow(/no such file/);
    await expect(openTable(tempDirectory)).rejects.toThrow(/not a directory/);
    await expect(openTable(createTempFile('', 'xls'))).rejects.toThrow(/Save the table as/);
    await expect(read('a', { delimiter: '::' })).rejects.toThrow(/option delimiter/);
    await expect(read('a\n', { headerRow: 4 })).rejects.toThrow(/row 4: the header row/);
  });
});

describe('streaming', () => {
  it('reads the same at any chunk boundary', async () => {
    const cell = fc.string({ unit: fc.constantFrom(...'a火😀,;" \r\n'), maxLength: 12 });
    const rows = fc.array(cell, { minLength: 6, maxLength: 6 });
    const lineEnd = fc.constantFrom('\n', '\r\n', '\r');
    const property = fc.property(rows, lineEnd, fc.nat(90), async (texts, end, shift) => {
      const cells = ['x'.repeat(65_520 - shift), ...texts];
      const lines = cells.map((text, at) => `${at},"${text.replaceAll('"', '""')}"`);
      const table = await openTable(createTempFile(['id,text', ...lines].join(end)));
      const expected = cells.map((text, at) => ({ cells: [`${at}`, text], line: at + 2 }));
      expect(await readRows(table)).toEqual(expected);
    });
    await fc.assert(property, { seed: 1, numRuns: 100 });
  });

  it('bounds its batches', async () => {
    const sizes = [];
    const table = await openTable(createTempFile(`a,b\n${'1,2\n'.repeat(50_000)}`));
    for await (const batch of table.batches()) sizes.push(batch.length);
    expect(Math.max(...sizes)).toBeLessThanOrEqual(1000);
    expect(sizes.reduce((sum, size) => sum + size)).toBe(50_000);
  });

  it.runIf(existsSync('/dev/fd'))('closes the file when iteration stops early', async () => {
    const table = await openTable(createTempFile(`a,b\n${'1,2\n'.repeat(50_000)}`));
    const before = readdirSync('/dev/fd').length;
    for (let pass = 0; pass < 5; pass++) {
      for await (const batch of table.batches()) if (batch.length > 0) break;
    }
    await expect.poll(() => readdirSync('/dev/fd').length).toBeLessThanOrEqual(before);
  });
});

it('rejects too many columns at the first such row, also below the header', async () => {
  await expect(readAll(createTempFile(`a,b\n${'1,'.repeat(20_000)}\n`))).rejects.toThrow(
    /row 2: over the limit of 16,384 columns/,
  );
});

describe('a cell that opens a quote', () => {
  const toText = (rows: string[][], delimiter: string, end = '\n') =>
    rows.map((row) => row.join(delimiter) + end).join('');
  const inchMark = parseGrid(
    'id¦text¦label',
    '1¦"Stop he said¦Fall',
    '2¦Wet floor¦Slip',
    '3¦Crack of 5"¦Leak',
    '4¦Smoke¦Fire',
  );

  it.each([
    ['\t', '\n'],
    ['\t', '\r\n'],
    [',', '\n'],
    [';', '\r\n'],
  ])('does not join rows up to a later quote (%j, %j)', async (delimiter, end) => {
    const table = await openTable(createTempFile(toText(inchMark, delimiter, end)));
    expect(await readRows(table)).toEqual(
      inchMark.slice(1).map((cells, index) => ({ cells, line: index + 2 })),
    );
  });

  it.each([
    [['text¦label', '"Stop he said¦Fall', 'Wet floor¦Slip', 'Crack of 5"¦Leak']],
    [['label¦text', 'Fall¦"Stop he said', 'Slip¦Crack of 5"', 'Leak¦Oil']],
    [['id¦text¦label', '1¦"Stop¦Fall', '2¦Wet floor¦Slip']],
    [['id¦text¦label', '1¦"Stop¦Fall', '2¦He said "go" twice¦Slip', '3¦"Run¦Fire']],
    [['id¦text¦label', '1¦"Stop¦Fall', '2¦"Run¦Slip', '3¦5"¦Fire']],
    [['id¦text¦size', '1¦"Stop¦5"', '2¦Wet floor¦3']],
    [['id¦text¦size', '1¦"Stop¦4', '2¦Wet floor¦3"', '3¦Oil¦2']],
    [['id¦text¦label', '1¦"¦Fall', '2¦Wet floor¦Slip']],
  ])('is literal text in the TSV rows %j', async (lines) => {
    expect(await read(toText(parseGrid(...lines), '\t'))).toEqual(parseGrid(...lines));
  });

  it.each([3_000, 300_000])('is literal text in TSV with %i following rows', async (rowCount) => {
    const rows = await read(
      `id\ttext\n0\t"Stop\n${'1\tWet floor at gate\n'.repeat(rowCount)}2\t5"\n`,
    );
    expect([rows.length, rows[1], rows.at(-1)]).toEqual([
      rowCount + 3,
      ['0', '"Stop'],
      ['2', '5"'],
    ]);
  });

  it.each([
    ['id\ttext\tlabel\n1\t"one\ntwo"\tFall\n2\tOil\tLeak\n', 'one\ntwo'],
    ['id\ttext\tlabel\n1\t"one\ttwo"\tFall\n2\tOil\tLeak\n', 'one\ttwo'],
    ['id\ttext\n1\t"Findings:\n•\tOil"\n2\tOil\n', 'Findings:\n•\tOil'],
    [
      'id,text,label\n1,"smoke, fire\n2, then more",Fall\n2,Oil,Leak\n',
      'smoke, fire\n2, then more',
    ],
    ['id,text,label\n1,"冒烟,起火\n已处理,完毕",Fall\n2,Oil,Leak\n', '冒烟,起火\n已处理,完毕'],
    ['id,text\r\n1,"Steps\n2,Mop"\r\n2,Oil\r\n', 'Steps\n2,Mop'],
    ['id,text\n1,"Steps\n2,Mop"\n2,"Oil,water"\n', 'Steps\n2,Mop'],
  ])('remains one quoted cell in %j', async (text, cell) => {
    const rows = await read(text);
    expect([rows.length, rows[1][1]]).toEqual([3, cell]);
  });
});
