// The one row-identity rule, through train, learn, unlearn, evaluate and review sessions.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Random } from '@fewlabel/core';
import { openTable } from '@fewlabel/table-io';
import { createTempDirectory } from '@fewlabel/test-kit';
import { describe, expect, it } from 'vitest';
import { HazardModel } from '../src';
import { readRows, toCsv } from './reports';

const OPTIONS = { label: 'hazard', text: ['narrative'], nodes: 10 };
const WITH_ID = { ...OPTIONS, id: 'no' };
const CONFLICT = { code: 'INVALID_DATA', detail: { code: 'hazard.rowConflicts' } };

/** Synthetic reports, numbered from 1, with ten words each from a vocabulary of 150. */
function createYear(year, count = 30) {
  const random = new Random(year);
  return Array.from({ length: count }, (_, i) => ({
    no: i + 1,
    date: new Date(Date.UTC(year, 0, 1 + 9 * i)).toISOString().slice(0, 10),
    narrative: Array.from({ length: 10 }, () => `w${random.integer(150)}`).join(' '),
    hazard: ['fire', 'leak', 'fall'][i % 3],
  }));
}

function selectColumns(reports, names) {
  return reports.map((report) => Object.fromEntries(names.map((name) => [name, report[name]])));
}

function countLearnedRows(model) {
  return model.categories.reduce((sum, { rows }) => sum + rows, 0);
}

async function openSession(reports, options) {
  const model = await HazardModel.train(reports, options);
  const session = model.openDesk();
  await session.add(reports);
  return { model, session };
}

const [firstYear, secondYear] = [createYear(2023), createYear(2024)];

/** `learn` and a session's `add`, with the same result fields. */
const CALLERS = {
  async learn(reports, options) {
    const model = await HazardModel.train(reports, options);
    return { model, addTable: (table, answers) => model.learn(table, answers) };
  },
  async session(reports, options) {
    const { model, session } = await openSession(reports, options);
    const addTable = async (table, answers) => {
      const { labelled, corrected } = await session.add(table, answers);
      return { learned: labelled, corrected };
    };
    return { model, addTable };
  },
};

describe.each(Object.keys(CALLERS))('%s', (caller) => {
  const start = CALLERS[caller];

  it.each([
    ['with', ['no', 'date', 'narrative', 'hazard']],
    ['without', ['no', 'narrative', 'hazard']],
  ])(
    'stops at a second year numbered from 1 again, %s dates, and keeps both years',
    async (_, names) => {
      const [first, second] = [firstYear, secondYear].map((year) => selectColumns(year, names));
      const { model, addTable } = await start(first, WITH_ID);
      const error = await addTable(second).catch((thrown) => thrown);
      expect(error).toMatchObject(CONFLICT);
      expect(error.message).toMatch(/30 rows \(1-30\).*Row 1 has the id "1".*conflicts/);
      expect(countLearnedRows(model)).toBe(30);
      expect(await addTable(second, { conflicts: 'new' })).toMatchObject({
        learned: 30,
        corrected: 0,
      });
      for (const table of [first, second, [...first, ...second]])
        expect(await addTable(table)).toMatchObject({ learned: 0, corrected: 0 });
      expect(countLearnedRows(model)).toBe(60);
    },
  );

  it('takes an answer for each row', async () => {
    const { model, addTable } = await start(firstYear, WITH_ID);
    const table = secondYear.slice(0, 4);
    await expect(addTable(table, { editedRows: [1], newRows: [2] })).rejects.toMatchObject({
      detail: {
        params: {
          count: 2,
          conflicts: [
            { row: 3, id: '3' },
            { row: 4, id: '4' },
          ],
        },
      },
    });
    await expect(addTable(table, { editedRows: [1], newRows: [1] })).rejects.toThrow(
      /row 1 is in both/,
    );
    expect(await addTable(table, { editedRows: [1], conflicts: 'new' })).toMatchObject({
      learned: 3,
      corrected: 1,
    });
    expect(countLearnedRows(model)).toBe(33);
  });

  it('reads a shortened narrative as an edit', async () => {
    const [first, [shortened]] = [
      firstYear,
      [{ ...firstYear[4], narrative: firstYear[4].narrative.split(' ').slice(0, 2).join(' ') }],
    ].map((reports) => selectColumns(reports, ['no', 'narrative', 'hazard']));
    const { model, addTable } = await start(first, WITH_ID);
    expect(await addTable(first.with(4, shortened))).toMatchObject({ learned: 0, corrected: 1 });
    expect(countLearnedRows(model)).toBe(30);
  });

  it('counts a growing file without an id once, in any order, and corrects a label', async () => {
    const grown = selectColumns([...firstYear, ...secondYear], ['narrative', 'hazard']);
    const { model, addTable } = await start(grown.slice(0, 30), OPTIONS);
    expect(await addTable(grown)).toMatchObject({ learned: 30, corrected: 0 });
    const relabelled = grown.with(0, { ...grown[0], hazard: 'fall' }).toReversed();
    expect(await addTable(relabelled)).toMatchObject({ learned: 0, corrected: 1 });
    expect(countLearnedRows(model)).toBe(60);
    expect(await addTable([grown[5]], { newRows: [1] })).toMatchObject({ learned: 1 });
  });

  it('distinguishes equal narratives without an id by their dates', async () => {
    const useTemplates = (reports) =>
      reports.map(({ date, hazard }) => ({ date, narrative: `routine ${hazard} report`, hazard }));
    const { addTable } = await start(useTemplates(firstYear), OPTIONS);
    expect(await addTable(useTemplates(secondYear))).toMatchObject({ learned: 30 });
    expect(await addTable(useTemplates([...secondYear, ...firstYear]))).toMatchObject({
      learned: 0,
    });
  });

  it('stops at a rewritten row of a growing file without an id', async () => {
    const first = selectColumns(firstYear, ['narrative', 'hazard']);
    const { model, addTable } = await start(first, OPTIONS);
    const table = first.with(7, { ...first[7], narrative: 'rewritten from scratch' });
    await expect(addTable(table)).rejects.toMatchObject({
      detail: { params: { count: 1, conflicts: [{ row: 8 }] } },
    });
    await addTable(table, { conflicts: 'edit' });
    expect(countLearnedRows(model)).toBe(30);
  });

  it('stops at indistinguishable rows that come again in another order', async () => {
    const first = firstYear.map(({ hazard }, i) => ({ shift: `s${(i * i) % 7}`, hazard }));
    const { model, addTable } = await start(first, { label: 'hazard', nodes: 5 });
    await expect(addTable(first.toReversed())).rejects.toMatchObject(CONFLICT);
    await addTable(first.toReversed(), { conflicts: 'edit' });
    expect(countLearnedRows(model)).toBe(30);
  });

  it('stops when every known report has a new id', async () => {
    const { model, addTable } = await start(firstYear, WITH_ID);
    const renumbered = firstYear.map((report) => ({ ...report, no: `A-${report.no}` }));
    await expect(addTable(renumbered)).rejects.toMatchObject(CONFLICT);
    await addTable(renumbered, { conflicts: 'edit' });
    expect(await addTable(renumbered)).toMatchObject({ learned: 0 });
    expect(countLearnedRows(model)).toBe(30);
  });

  it('finds a renamed id column, and an edit under it', async () => {
    const { addTable } = await start(firstYear, WITH_ID);
    const table = firstYear
      .with(0, { ...firstYear[0], narrative: `${firstYear[0].narrative} w1` })
      .concat({ ...secondYear[0], no: 31 })
      .map(({ no, ...report }) => ({ 'Case number': no, ...report }));
    expect(await addTable(table)).toMatchObject({ learned: 1, corrected: 1 });
  });
});

it('keeps the dates of a table whose id and date columns were renamed, under the first names', async () => {
  const { session } = await openSession(firstYear, WITH_ID);
  const table = [...firstYear, ...secondYear].map(({ date, narrative, hazard }, i) => ({
    ref: i + 1,
    occurred: date,
    narrative,
    hazard,
  }));
  expect(await session.add(table)).toMatchObject({ known: 30, labelled: 30 });
  expect(await session.trend()).toMatchObject({ column: 'date', undated: 0 });
  const file = join(createTempDirectory(), 'out.csv');
  await session.write(file);
  expect((await openTable(file)).columns.slice(0, 5)).toEqual([
    'no',
    'date',
    'narrative',
    'hazard',
    'review status',
  ]);
  expect((await readRows(file))[59].slice(0, 2)).toEqual(['60', secondYear[29].date]);
});

it.each([
  ['edit', 30],
  ['new', 31],
])(
  'stops at an id that the first file repeats, and follows the answer %s',
  async (conflicts, count) => {
    const table = [...firstYear, { ...secondYear[1], no: 1 }];
    await expect(HazardModel.train(table, WITH_ID)).rejects.toThrow(/row 31 is also on row 1/);
    const model = await HazardModel.train(table, { ...WITH_ID, conflicts });
    const session = model.openDesk();
    expect(await session.add(table, { conflicts })).toMatchObject({ labelled: count });
    expect(await session.add(table, { conflicts })).toMatchObject({ labelled: 0, corrected: 0 });
    expect(await model.learn(table, { conflicts })).toMatchObject({ learned: 0, corrected: 0 });
    expect(countLearnedRows(model)).toBe(count);
  },
);

it("does not unlearn the first year for the second year's ids", async () => {
  const model = await HazardModel.train(firstYear, WITH_ID);
  await expect(model.unlearn(secondYear.slice(0, 5))).rejects.toMatchObject(CONFLICT);
  await model.learn(secondYear, { conflicts: 'new' });
  await expect(model.unlearn([{ no: 1 }])).rejects.toThrow(/2 reports with the id "1"/);
  expect(await model.unlearn(secondYear)).toMatchObject({ removed: 30, unknown: 0 });
  expect(await model.learn(firstYear)).toMatchObject({ unchanged: 30 });
  expect(await model.unlearn([{ no: 1 }, { no: 99 }])).toMatchObject({ removed: 1, unknown: 1 });
});

it("queues a second year's reports, not giving them the first year's labels", async () => {
  const session = (await HazardModel.train(firstYear, WITH_ID)).openDesk();
  const table = secondYear.map((report) => ({ ...report, hazard: '' }));
  await expect(session.add(table)).rejects.toMatchObject(CONFLICT);
  expect(await session.add(table, { conflicts: 'new' })).toMatchObject({ waiting: 30 });
});

describe('a stored session', () => {
  const writeFiles = () =>
    [firstYear, secondYear.map((report) => ({ ...report, hazard: '' }))].map((reports) => {
      const file = join(createTempDirectory(), 'reports.csv');
      writeFileSync(file, toCsv(reports));
      return file;
    });

  it('is restored with its answers, reviews and weights', async () => {
    const files = writeFiles();
    const model = await HazardModel.train(firstYear, WITH_ID);
    const session = model.openDesk();
    await session.addFile(files[0]);
    await session.review([{ key: '1-2', labels: ['leak'] }]);
    await session.addFile(files[1], { conflicts: 'new' });
    await session.review([{ key: '2-3', labels: ['dust'], reviewer: 'ana' }]);
    const copy = await HazardModel.train(firstYear, WITH_ID);
    const restored = await copy.restoreSession(JSON.parse(JSON.stringify(session.toState())));
    expect(copy.categories).toEqual(model.categories);
    expect(await restored.queue(1, { reviewer: 'ana' })).toMatchObject({
      waiting: 29,
      reviewed: 2,
      lastReview: { key: '2-3' },
    });
    await restored.add(firstYear);
    expect(() => restored.toState()).toThrow(/addFile/);
  });

  it('opens without stored answers, and finds a review by the key of any version', async () => {
    const files = writeFiles();
    const model = await HazardModel.train(firstYear, WITH_ID);
    const session = await model.restoreSession({
      tables: [...files, files[0]].map((file) => ({ file })),
      reviews: [{ key: '3-2', labels: ['dust'], tables: 3 }],
    });
    expect(await session.queue()).toMatchObject({ waiting: 30, lastReview: { key: '1-2' } });
  });
});
