import { readFileSync } from 'node:fs';
import { buffer, text } from 'node:stream/consumers';
import { describe, expect, it } from 'vitest';
import yauzl from 'yauzl';
import yazl from 'yazl';
import {
  getDisplayText,
  getOutputCell,
  openTable,
  writeTable,
  writeTableWithColumns,
} from '../src/index.js';
import { createTempFile, createTempPath, readAll, readRows } from './temp-files.js';

const SHEET = 'xl/worksheets/sheet1.xml';
const FORMATS = ['&quot;SR-&quot;0000', '0.0%', 'dd/mm/yyyy', '[h]:mm'];
const textCell = (address, value) => `<c r="${address}" t="inlineStr"><is><t>${value}</t></is></c>`;
const numberCell = (address, value, style = 0) =>
  `<c r="${address}" s="${style}"><v>${value}</v></c>`;
const encodeRow = (line, ...cells) => `<row r="${line}" spans="1:3">${cells.join('')}</row>`;
const encodeTextRow = (line, ...values) =>
  encodeRow(
    line,
    ...values.map((value, index) => (value ? textCell('ABCDEF'[index] + line, value) : '')),
  );
const encodeLink = (id, kind, target) =>
  `<Relationship Id="${id}" Type="types/${kind}" Target="${target}"/>`;

function createParts(rows, { before = '', after = '' } = {}) {
  return {
    '[Content_Types].xml': '<Types/>',
    '_rels/.rels': `<Relationships>${encodeLink('w', 'officeDocument', 'xl/workbook.xml')}</Relationships>`,
    'xl/workbook.xml':
      '<workbook><sheets><sheet name="Data" r:id="a"/><sheet name="Notes" r:id="b"/></sheets></workbook>',
    'xl/_rels/workbook.xml.rels': `<Relationships>${encodeLink('a', 'worksheet', 'worksheets/sheet1.xml')}${encodeLink('b', 'worksheet', 'notes.xml')}${encodeLink('s', 'styles', 'styles.xml')}</Relationships>`,
    'xl/styles.xml': `<styleSheet>${FORMATS.map((code, index) => `<numFmt numFmtId="${164 + index}" formatCode="${code}"/>`).join('')}<cellXfs>${[0, 164, 165, 166, 167].map((id) => `<xf numFmtId="${id}"/>`).join('')}</cellXfs></styleSheet>`,
    'xl/notes.xml': `<worksheet><sheetData>${encodeTextRow(1, 'Notes')}</sheetData></worksheet>`,
    [SHEET]: `<worksheet>${before}<sheetData>${rows.join('')}</sheetData>${after}</worksheet>`,
  };
}

async function createWorkbook(parts, extension = 'xlsx') {
  const archive = new yazl.ZipFile();
  for (const [name, xml] of Object.entries(parts)) archive.addBuffer(Buffer.from(xml), name);
  archive.end();
  return createTempFile(await buffer(archive.outputStream), extension);
}

async function readParts(file) {
  const archive = await yauzl.openPromise(file);
  const parts = {};
  for await (const entry of archive.eachEntry())
    parts[entry.fileName] = await text(await archive.openReadStreamPromise(entry));
  return parts;
}

/** Writes `input` with `columns` set to `getValues(row)`, and returns the output path. */
async function setColumns(input, columns, getValues, extension = 'xlsx') {
  const table = await openTable(input);
  const output = createTempPath(extension);
  async function* generateUpdates() {
    for await (const rows of table.batches())
      yield rows.map((row) => ({ row, values: getValues(row) }));
  }
  await writeTableWithColumns(output, table, columns, generateUpdates());
  return output;
}

const REPORT_CELLS = [
  numberCell('A4', 1, 1),
  numberCell('B4', 0.125, 2),
  textCell('C4', '1.10'),
  numberCell('D4', 45296, 3),
  numberCell('E4', 1.5, 4),
  '<c r="F4"><f>A4*2</f><v>2</v></c>',
];
const REPORT_ROWS = [
  encodeTextRow(1, 'Site reports'),
  encodeTextRow(3, 'no', 'rate', 'version', 'date', 'hours', 'twice'),
  encodeRow(4, ...REPORT_CELLS),
];

describe('XLSX to XLSX', () => {
  it('appends columns and leaves every other cell and part unchanged', async () => {
    const after =
      '<mergeCells count="1"><mergeCell ref="A1:H1"/></mergeCells><hyperlinks><hyperlink ref="A4" location="Notes!A1"/></hyperlinks>';
    const parts = createParts(REPORT_ROWS, { after });
    const output = await setColumns(await createWorkbook(parts), ['predicted', 'score'], () => [
      '=1+1 & <b>',
      0.5,
    ]);
    const written = await readParts(output);
    expect({ ...written, [SHEET]: parts[SHEET] }).toEqual(parts);
    for (const xml of [REPORT_ROWS[0], REPORT_CELLS.join(''), after])
      expect(written[SHEET]).toContain(xml);
    expect((await readAll(output)).map((cells) => cells.slice(5))).toEqual([
      ['twice', 'predicted', 'score'],
      ['2', '=1+1 & <b>', '0.5'],
    ]);
  });

  it('updates the columns of an earlier run in place, and keeps a cell for undefined', async () => {
    const first = await setColumns(
      await createWorkbook(createParts(REPORT_ROWS)),
      ['a', 'b', 'c'],
      () => ['x', 'y', 'z'],
    );
    const second = await setColumns(first, ['c', 'a', 'b', 'twice', 'd'], () => [
      '',
      7,
      undefined,
      '2',
      'new',
    ]);
    expect((await readAll(second)).map((cells) => cells.slice(6))).toEqual([
      ['a', 'b', 'c', 'd'],
      ['7', 'y', '', 'new'],
    ]);
    const parts = await readParts(second);
    expect(parts[SHEET]).toContain(REPORT_CELLS.join(''));
    expect(parts['xl/workbook.xml']).toContain('</sheets><calcPr fullCalcOnLoad="1"/>');
  });

  it('extends the dimension, the filter and an Excel table, and unhides the new columns', async () => {
    const before = '<dimension ref="A1:F4"/><cols><col min="7" max="16384" hidden="1"/></cols>';
    const input = await createWorkbook({
      ...createParts(REPORT_ROWS, { before, after: '<autoFilter ref="A3:F4"/>' }),
      'xl/worksheets/_rels/sheet1.xml.rels': `<Relationships>${encodeLink('t', 'table', '../table.xml')}</Relationships>`,
      'xl/table.xml':
        '<table ref="F3:F4"><autoFilter ref="F3:F4"/><tableColumns count="1"><tableColumn id="4" name="twice"/></tableColumns></table>',
    });
    const parts = await readParts(await setColumns(input, ['a"b'], () => [1]));
    expect(parts[SHEET]).toMatch(
      /<dimension ref="A1:G4"\/><cols><col min="7" max="7" width="20" customWidth="1"\/><col max="16384" hidden="1" min="8"\/><\/cols>.*<autoFilter ref="A3:G4"\/>/,
    );
    expect(parts['xl/table.xml']).toBe(
      '<table ref="F3:G4"><autoFilter ref="F3:G4"/><tableColumns count="2"><tableColumn id="4" name="twice"/><tableColumn id="5" name="a&#34;b"/></tableColumns></table>',
    );
  });

  it('appends after a formula with an empty result', async () => {
    const formula = '<c r="C2" t="str"><f>""</f><v></v></c>';
    const rows = [
      encodeTextRow(1, 'a', 'b'),
      encodeRow(2, textCell('A2', 'x'), textCell('B2', 'y'), formula),
    ];
    const output = await setColumns(await createWorkbook(createParts(rows)), ['new'], () => [1]);
    expect((await readParts(output))[SHEET]).toContain(`${formula}<c r="D2"><v>1</v></c>`);
  });

  it('does not put new columns into the last group of a two-row header', async () => {
    const rows = [
      encodeTextRow(1, 'no', 'Event', '', 'Cost'),
      encodeTextRow(2, '', 'site', 'time', 'net'),
      encodeTextRow(3, '1', 'gate', 'dawn', '5'),
      encodeTextRow(4, '2', 'ramp', 'noon', '6'),
    ];
    const output = await setColumns(await createWorkbook(createParts(rows)), ['p', 'q'], () => [
      'x',
      'y',
    ]);
    expect((await readAll(output))[0]).toEqual([
      'no',
      'Event / site',
      'Event / time',
      'Cost / net',
      'p',
      'q',
    ]);
  });

  it('unmerges only the ranges in which a value changes', async () => {
    const rows = [['no', 'label'], ['1', 'fire'], ['2'], ['3'], ['4', 'leak'], ['5']].map(
      (cells, index) => encodeTextRow(index + 1, ...cells),
    );
    const after =
      '<mergeCells count="2"><mergeCell ref="B2:B4"/><mergeCell ref="B5:B6"/></mergeCells>';
    const output = await setColumns(
      await createWorkbook(createParts(rows, { after })),
      ['label'],
      ({ line }) => [line === 4 ? 'fall' : undefined],
    );
    expect((await readAll(output)).map(([, label]) => label)).toEqual([
      'label',
      'fire',
      'fire',
      'fall',
      'leak',
      'leak',
    ]);
    expect((await readParts(output))[SHEET]).toContain(
      '<mergeCells><mergeCell ref="B5:B6"/></mergeCells>',
    );
  });

  it('keeps a shared formula whose first cell is replaced', async () => {
    const rows = [
      encodeTextRow(1, 'no', 'label'),
      encodeRow(
        2,
        numberCell('A2', 1),
        '<c r="B2"><f t="shared" ref="B2:B3" si="0">LOG10(A2)+$A$2&amp;"A2"</f><v>1</v></c>',
      ),
      encodeRow(3, numberCell('A3', 2), '<c r="B3"><f t="shared" si="0"/><v>2</v></c>'),
    ];
    const output = await setColumns(
      await createWorkbook(createParts(rows)),
      ['label'],
      ({ line }) => [line === 2 ? 'fire' : undefined],
    );
    expect((await readParts(output))[SHEET]).toContain('<f>LOG10(A3)+$A$2&#38;"A2"</f>');
  });

  it('streams many prefixed rows without addresses', async () => {
    const rows = Array.from(
      { length: 5000 },
      (_, index) =>
        `<x:row><x:c t="str"><x:v>火${index}</x:v></x:c><x:c t="str"><x:v>b</x:v></x:c></x:row>`,
    );
    const parts = {
      ...createParts([]),
      [SHEET]: `<x:worksheet><x:sheetData>${rows.join('')}<x:row/></x:sheetData></x:worksheet>`,
    };
    const output = await setColumns(await createWorkbook(parts), ['line'], ({ line }) => [line]);
    expect((await readAll(output)).slice(1)).toEqual(
      rows.slice(1).map((_, index) => [`火${index + 1}`, 'b', `${index + 2}`]),
    );
  });

  it('omits the macros of an XLSM input', async () => {
    const input = await createWorkbook(
      {
        ...createParts(REPORT_ROWS),
        '[Content_Types].xml':
          '<Types><Override PartName="/xl/workbook.xml" ContentType="application/vnd.ms-excel.sheet.macroEnabled.main+xml"/><Override PartName="/xl/vbaProject.bin"/></Types>',
        'xl/vbaProject.bin': 'macros',
      },
      'xlsm',
    );
    expect(JSON.stringify(await readParts(await setColumns(input, ['a'], () => [1])))).not.toMatch(
      /macro|vba/i,
    );
  });

  it('rejects invalid updates, and keeps the old output', async () => {
    const table = await openTable(await createWorkbook(createParts(REPORT_ROWS)));
    const [row] = await readRows(table);
    const output = createTempFile('old', 'xlsx');
    const write = (columns, updates, overwrite = true) =>
      writeTableWithColumns(output, table, columns, [updates], { overwrite });
    const update = { row, values: [1] };
    await expect(write(['a'], [update], false)).rejects.toMatchObject({ code: 'UNSAFE_OUTPUT' });
    await expect(write(['a'], [update, update])).rejects.toMatchObject({ code: 'INVALID_DATA' });
    await expect(write(['a', 'b'], [update])).rejects.toMatchObject({ code: 'SHAPE_MISMATCH' });
    await expect(write(['a', 'a'], [])).rejects.toMatchObject({ code: 'INVALID_OPTION' });
    expect(readFileSync(output, 'utf8')).toBe('old');
  });
});

describe('number formats', () => {
  const displayed = ['SR-0001', '12.5%', '1.10', '2024-01-05', '36:00:00', '2'];

  it.each(['csv', 'jsonl'])('are applied in %s output', async (extension) => {
    const output = await setColumns(
      await createWorkbook(createParts(REPORT_ROWS)),
      ['twice', 'a'],
      () => [undefined, 'x'],
      extension,
    );
    expect((await readAll(output))[1]).toEqual([...displayed, 'x']);
  });

  it('are copied to a new workbook, where text stays text', async () => {
    const table = await openTable(await createWorkbook(createParts(REPORT_ROWS)));
    const [row] = await readRows(table);
    const output = createTempPath('xlsx');
    await writeTable(output, table.columns, [
      [row.cells.map((_, index) => getOutputCell(row, index))],
    ]);
    expect(await readRows(await openTable(output))).toEqual([{ ...row, line: 2 }]);
    expect((await readParts(output))[SHEET]).toContain('>1.10</t>');
  });

  it('keep a JSON string as text in XLSX output', async () => {
    const output = await setColumns(createTempFile('{"a":"12","b":34}', 'jsonl'), [], () => []);
    expect((await readParts(output))[SHEET]).toMatch(/>12<\/t>.*<v>34<\/v>/);
  });

  it.each([
    ['21340001', '00000\\-0000', '02134-0001'],
    ['1234.5', '"€"#,##0.00', '€1,234.50'],
    ['-1234.567', '#,##0.00_);[Red](#,##0.00)', '(1,234.567)'],
    ['0.07', '0%', '7%'],
    ['0.1234', '0%', '12.34%'],
    ['2.25', '0.0" days"', '2.25 days'],
    ['-5', '0;[Red]0', '-5'],
    ['0', '0;-0;"-"', '0'],
    ['7', ';;;', '7'],
    ['1234567', '#,##0,', '1234567'],
    ['1234567', '0.00E+00', '1234567'],
    ['1234567890123457000', '0', '1234567890123457000'],
    ['007', '@', '007'],
  ])('display %s with %s as %s', (value, code, expected) => {
    expect(getDisplayText({ cells: [value], line: 2, numberFormats: [code] }, 0)).toBe(expected);
  });
});
