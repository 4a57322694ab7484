import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { getDisplayText, openTable } from '@fewlabel/table-io';
import { createTempDirectory } from '@fewlabel/test-kit';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { ZipFile } from 'yazl';
import { createSyntheticReports, TestServer } from './server.js';

const server = new TestServer();
beforeAll(() => server.start());
afterAll(() => server.remove());

const REPORTS = createSyntheticReports(30, 3);
const LINES = REPORTS.trim().split('\n');

async function trainProject(csv, choices = {}) {
  const job = await server.waitForJob(await server.trainHazards(csv, { id: 'id', ...choices }));
  const path = `/hazard/${job.project}`;
  return {
    job,
    path,
    addTable: async (content, options = {}) =>
      server.runJob(`${path}/add`, {
        table: await server.upload(job.project, 'later.csv', content),
        ...options,
      }),
    async countReports() {
      const { totals, undated } = await server.call('GET', `${path}/trend`);
      return { total: totals.reduce((sum, count) => sum + count), undated };
    },
  };
}

/** A workbook whose first column has the format `"SR-"0000`, and whose second has `0.0%`. */
function createWorkbook(rows) {
  const namespace = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"';
  const relationships = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';
  const formatRelationships = (...targets) =>
    `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">${targets
      .map(
        ([type, target]) =>
          `<Relationship Id="${type}" Type="${relationships}/${type}" Target="${target}"/>`,
      )
      .join('')}</Relationships>`;
  const formatCell = (value, column, row) =>
    typeof value === 'number'
      ? `<c r="${'ABCD'[column]}${row}" s="${column + 1}"><v>${value}</v></c>`
      : `<c r="${'ABCD'[column]}${row}" t="inlineStr"><is><t>${value}</t></is></c>`;
  const sheetRows = rows.map(
    (cells, i) =>
      `<row r="${i + 1}">${cells.map((value, j) => formatCell(value, j, i + 1)).join('')}</row>`,
  );
  const zip = new ZipFile();
  for (const [name, xml] of Object.entries({
    '[Content_Types].xml':
      '<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types"/>',
    '_rels/.rels': formatRelationships(['officeDocument', 'xl/workbook.xml']),
    'xl/_rels/workbook.xml.rels': formatRelationships(
      ['worksheet', 'worksheets/sheet1.xml'],
      ['styles', 'styles.xml'],
    ),
    'xl/workbook.xml': `<workbook ${namespace} xmlns:r="${relationships}"><sheets><sheet name="Reports" sheetId="1" r:id="worksheet"/></sheets></workbook>`,
    'xl/styles.xml': `<styleSheet ${namespace}><numFmts><numFmt numFmtId="164" formatCode="&quot;SR-&quot;0000"/><numFmt numFmtId="165" formatCode="0.0%"/></numFmts><cellXfs><xf numFmtId="0"/><xf numFmtId="164"/><xf numFmtId="165"/></cellXfs></styleSheet>`,
    'xl/worksheets/sheet1.xml': `<worksheet ${namespace}><sheetData>${sheetRows.join('')}</sheetData></worksheet>`,
  }))
    zip.addBuffer(Buffer.from(xml), name);
  zip.end();
  return buffer(zip.outputStream);
}

it('detects the separator 、, and exports cells as they were displayed, with their label order', async () => {
  const rows = LINES.slice(1).map((line, i) => {
    const [, , narrative, hazard] = line.split(',');
    return [
      i + 1,
      0.125,
      narrative,
      [`${hazard}、animals`, `animals、${hazard}`, hazard][hazard ? (i % 5) % 3 : 2],
    ];
  });
  const project = await server.createProject('hazard');
  const table = await server.upload(
    project,
    'book.xlsx',
    await createWorkbook([['id', 'load', 'narrative', 'hazard'], ...rows]),
  );
  const path = `/hazard/${project}`;
  const { suggested } = await server.call('GET', `${path}/tables/${table}`);
  expect(suggested).toMatchObject({ label: 'hazard', multiLabel: '、' });
  expect(await server.runJob(`${path}/train`, { ...suggested, table })).toMatchObject({
    status: 'done',
  });
  const expected = rows.map(([id, , ...others]) => [
    `SR-${String(id).padStart(4, '0')}`,
    '12.5%',
    ...others,
  ]);
  const csvLines = (await server.call('GET', `${path}/export?format=csv`)).trim().split('\r\n');
  expect(csvLines.slice(1).map((line) => line.split(',').slice(0, 4))).toEqual(expected);

  const file = join(createTempDirectory(), 'export.xlsx');
  writeFileSync(file, await (await fetch(`${server.url}/api${path}/export?format=xlsx`)).bytes());
  const displayed = [];
  for await (const batch of (await openTable(file)).batches())
    displayed.push(
      ...batch.map((row) => [0, 1, 2, 3].map((column) => getDisplayText(row, column))),
    );
  expect(displayed).toEqual(expected);
});

it('recognizes known reports after their id and date columns are renamed', async () => {
  const { addTable, countReports } = await trainProject(REPORTS);
  const renamed = createSyntheticReports(30, 6).replace('id,date', 'report no,occurred');
  expect(await addTable(renamed)).toMatchObject({ status: 'done' });
  expect(await countReports()).toEqual({ total: 36, undated: 0 });
});

it('asks about a shortened narrative, and restores the answer after a restart', async () => {
  const { addTable, countReports } = await trainProject(REPORTS);
  const later = `${LINES[0]}\nR0,2024-01-15,oil,equipment\nR1,2025-02-15,tired crew,people\n`;
  const { errorDetail } = await addTable(later);
  expect(errorDetail).toMatchObject({
    code: 'hazard.rowConflicts',
    params: {
      conflicts: [
        { row: 2, id: 'R0' },
        { row: 3, id: 'R1' },
      ],
    },
  });
  expect(await countReports()).toEqual({ total: 33, undated: 0 });
  expect(await addTable(later, { editedRows: [2], newRows: [3] })).toMatchObject({
    status: 'done',
  });
  await server.stop();
  await server.start();
  expect(await countReports()).toEqual({ total: 34, undated: 0 });
});

it.each([
  ['new', 34],
  ['edit', 33],
])(
  'asks about a repeated id in the first table, and counts the answer "%s" once',
  async (conflicts, total) => {
    const csv = `${REPORTS}R1,2024-03-15,tired crew,people\n`;
    expect((await trainProject(csv)).job.errorDetail.code).toBe('hazard.rowConflicts');
    const { addTable, countReports } = await trainProject(csv, { conflicts });
    expect(await countReports()).toEqual({ total, undated: 0 });
    expect(await addTable(csv, { conflicts })).toMatchObject({ status: 'done' });
    expect(await countReports()).toEqual({ total, undated: 0 });
  },
);
