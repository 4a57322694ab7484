import { buffer } from 'node:stream/consumers';
import { describe, expect, it } from 'vitest';
import yazl from 'yazl';
import { openTable } from '../src/index.js';
import { createTempFile, readAll, readRows } from './temp-files.js';

const encodeTextCell = (value: string) => `<c t="inlineStr"><is><t>${value}</t></is></c>`;
const encodeRow = (...values: string[]) => `<row>${values.map(encodeTextCell).join('')}</row>`;

/** A workbook from each sheet's rows as XML. A sheet called "hidden" is hidden. */
async function createWorkbook(sheets: Record<string, string>, properties = '') {
  const names = Object.keys(sheets);
  const link = (id: string, kind: string, target: string) =>
    `<Relationship Id="${id}" Type="types/${kind}" Target="${target}"/>`;
  const entries = names.map(
    (name) =>
      `<sheet name="${name}" r:id="${name}" state="${name === 'hidden' ? name : 'visible'}"/>`,
  );
  const formats = [
    '00000',
    'yyyy&quot;年&quot;m&quot;月&quot;d',
    '[Red]0.0&quot; days&quot;',
    '[h]:mm',
  ];
  const parts = {
    '_rels/.rels': `<r>${link('w', 'officeDocument', 'xl/workbook.xml')}</r>`,
    'xl/workbook.xml': `<workbook><workbookPr ${properties}/>${entries.join('')}</workbook>`,
    'xl/_rels/workbook.xml.rels': `<r>${link('t', 'sharedStrings', 'text.xml')}${link('s', 'styles', 'styles.xml')}${names.map((name) => link(name, 'worksheet', `/xl/${name}.xml`)).join('')}</r>`,
    'xl/text.xml':
      '<sst><si><t/></si><si><r><t>火 </t></r>\n<r><t>&amp; &#128512;_x000D_</t></r><rPh><t>ひ</t></rPh></si></sst>',
    'xl/styles.xml': `<s>${formats.map((code, at) => `<numFmt numFmtId="${164 + at}" formatCode="${code}"/>`).join('')}<cellStyleXfs><xf/></cellStyleXfs><cellXfs>${[0, 14, 22, 20, 164, 165, 166, 167].map((id) => `<xf numFmtId="${id}"/>`).join('')}</cellXfs></s>`,
    ...Object.fromEntries(
      names.map((name) => [`xl/${name}.xml`, `<x:sheetData>${sheets[name]}</x:sheetData>`]),
    ),
  };
  const archive = new yazl.ZipFile();
  for (const [part, xml] of Object.entries(parts)) archive.addBuffer(Buffer.from(xml), part);
  archive.end();
  return createTempFile(await buffer(archive.outputStream), 'xlsx');
}

const createOneCellWorkbook = (cell: string, properties?: string) =>
  createWorkbook({ Data: `${encodeRow('value')}<row>${cell}</row>` }, properties);

describe('cells', () => {
  it.each([
    ['<c t="s"><v>1</v></c>', '火 & 😀\r'],
    ['<c><v>1.1000000000000001</v></c>', '1.1'],
    ['<c><v>12345678901234567891</v></c>', '12345678901234567891'],
    ['<c t="b"><v>0</v></c>', 'FALSE'],
    ['<c t="e"><f>1/0</f><v>#DIV/0!</v></c>', '#DIV/0!'],
    ['<c><f>1+1</f><v>2</v></c>', '2'],
    ['<c s="1"><v>45296</v></c>', '2024-01-05'],
    ['<c s="2"><v>45296.395833333299</v></c>', '2024-01-05 09:30:00'],
    ['<c s="3"><v>0.75</v></c>', '18:00:00'],
    ['<c s="4"><v>42</v></c>', '00042'],
    ['<c s="5"><v>45296</v></c>', '2024-01-05'],
    ['<c s="6"><v>2.25</v></c>', '2.25'],
    ['<c s="7"><v>1.5</v></c>', '36:00:00'],
  ])('reads %s', async (cell, expected) => {
    expect(await readAll(await createOneCellWorkbook(cell))).toEqual([['value'], [expected]]);
  });

  it('reads the 1904 date system', async () => {
    const path = await createOneCellWorkbook('<c s="1"><v>43834</v></c>', 'date1904="1"');
    expect((await readAll(path))[1]).toEqual(['2024-01-05']);
  });

  it('finds a table below a title, away from the corner', async () => {
    const number = (address: string) => `<c r="${address}"><v>1</v></c>`;
    const header = `<row r="4"><c r="A4"/>${encodeTextCell('a')}${encodeTextCell('b')}</row>`;
    const body = `<row r="5">${number('C5')}</row><row r="9">${number('B9')}${number('C9')}</row>`;
    const table = await openTable(
      await createWorkbook({ Data: `<row><c/>${encodeTextCell('Title')}</row>${header}${body}` }),
    );
    expect(table.columns).toEqual(['a', 'b']);
    expect(await readRows(table)).toEqual([
      { cells: ['', '1'], line: 5 },
      { cells: ['1', '1'], line: 9 },
    ]);
  });
});

describe('sheets', () => {
  const reports = encodeRow('text', 'label') + encodeRow('Smoke', 'Fire');
  const codes = encodeRow('code', 'meaning') + encodeRow('F', 'Fire');

  it('skips empty, hidden and cover sheets', async () => {
    const path = await createWorkbook({
      Empty: '',
      Cover: encodeRow('Reports'),
      hidden: codes,
      Data: reports,
    });
    expect((await readAll(path))[0]).toEqual(['text', 'label']);
  });

  it('rejects two tables, unless an option selects one', async () => {
    const path = await createWorkbook({ Codes: codes, Data: reports });
    await expect(openTable(path)).rejects.toThrow(/"Codes" and "Data".*option sheet/);
    await expect(openTable(path, { sheet: 'Other' })).rejects.toThrow(/Sheets: "Codes" and "Data"/);
    for (const options of [
      { sheet: 'data' },
      { sheet: 2 },
      { sheet: '2' },
      { expectColumns: ['label'] },
    ]) {
      expect((await openTable(path, options)).columns).toEqual(['text', 'label']);
    }
  });
});

describe('errors', () => {
  it.each([
    ['<c r="A2"><f>1+1</f><v/></c>', /row 2: cell A2 has a formula without a saved result/],
    ['<c t="s"><v>9</v></c>', /row 2: cell 1 refers to shared string 9/],
    ['<c r="ZZZZ2"><v>1</v></c>', /16,384 columns/],
    ['<c></c>'.repeat(500_000), /uncompressed bytes per compressed byte/],
  ])('rejects sheet %#', async (cell, message) => {
    await expect(openTable(await createOneCellWorkbook(cell))).rejects.toThrow(message);
  });

  it('rejects a file that is not a workbook', async () => {
    await expect(openTable(createTempFile('a,b\n', 'xlsx'))).rejects.toThrow(
      /not an XLSX workbook/,
    );
  });
});

it('fills cells that are merged downwards, but not those of the header or a blank row', async () => {
  const rows = [
    encodeRow('no', 'Event', '', 'hazard'),
    encodeRow('', 'place', 'time', ''),
    encodeRow('1', 'gate', 'dawn', 'fire'),
    encodeRow('2', 'ramp', 'noon'),
    encodeRow(),
    encodeRow('3', 'gate', 'dusk'),
    encodeRow('4', '', 'dawn'),
  ];
  const merges = ['A1:A2', 'B1:C1', 'D1:D2', 'D3:D6', 'B6:B7'].map(
    (range) => `<x:mergeCell ref="${range}"/>`,
  );
  expect(await readAll(await createWorkbook({ a: [...rows, ...merges].join('') }))).toEqual([
    ['no', 'Event / place', 'Event / time', 'hazard'],
    ['1', 'gate', 'dawn', 'fire'],
    ['2', 'ramp', 'noon', 'fire'],
    ['3', 'gate', 'dusk', 'fire'],
    ['4', 'gate', 'dawn', ''],
  ]);
});
