import { join } from 'node:path';
import { openTable, tableFromRecords } from '@fewlabel/table-io';
import { createTempDirectory } from '@fewlabel/test-kit';
import { describe, expect, it } from 'vitest';
import {
  findClusters,
  findSimilarNames,
  HazardModel,
  previewTable,
  readTaxonomy,
  writeClusters,
} from '../src/index.js';
import {
  BY_FIELDS,
  BY_TEXT,
  createSyntheticReports,
  KEYWORDS,
  openTextTable,
  readRows,
  toCsv,
} from './reports.js';

const past = createSyntheticReports(45);
const later = createSyntheticReports(30, 1);
const unlabelled = later.map(({ id, narrative, date }) => ({ id, narrative, date }));
const TAXONOMY = Object.entries(KEYWORDS).map(([name, words]) => ({
  name,
  description: words.join(' '),
  parent: name === 'people' ? 'human' : 'physical',
}));

const countRows = ({ categories }) =>
  Object.fromEntries(categories.map(({ label, rows }) => [label, rows]));
const writeTableFile = async (text) => (await openTextTable(text)).file!;

async function reloadModel(model) {
  const directory = join(createTempDirectory(), 'model');
  await model.save(directory);
  return HazardModel.load(directory);
}

describe('a taxonomy', () => {
  it('is read with joined descriptions, and rejected if it is empty or has two parents', async () => {
    expect(
      await readTaxonomy(
        await writeTableFile(
          'Category,Description,Parent\nFire,smoke,Energy\n,unnamed,\nfire,flames,\nFall,,',
        ),
      ),
    ).toEqual([{ name: 'Fire', description: 'smoke; flames', parent: 'Energy' }, { name: 'Fall' }]);
    for (const [text, code] of [
      ['category,description\n,a', 'hazard.emptyTaxonomy'],
      ['category,parent\nOther,A\nOther,B', 'hazard.conflictingParents'],
    ])
      await expect(readTaxonomy(await writeTableFile(text))).rejects.toMatchObject({
        detail: { code },
      });
  });

  it('trains without a label column, and rolls up scores and trends by parent', async () => {
    await expect(HazardModel.train(unlabelled, {})).rejects.toMatchObject({
      detail: { code: 'hazard.labelOrTaxonomy' },
    });
    const model = await reloadModel(
      await HazardModel.train(unlabelled, { taxonomy: TAXONOMY, text: ['narrative'] }),
    );
    const { accuracy, parents } = await model.evaluate(past, { label: 'hazard' });
    expect(accuracy).toBeGreaterThan(0.9);
    expect(parents!.labels.map(({ label, support }) => [label, support])).toEqual([
      ['physical', 30],
      ['human', 15],
    ]);
    const session = model.openDesk();
    await session.add(past.map(({ hazard, ...report }) => ({ ...report, category: hazard })));
    expect(await session.trend({ byParent: true })).toMatchObject({
      labels: ['physical', 'human'],
      totals: [30, 15],
    });
    await model.changeCategories({ kind: 'rename', from: 'people', to: 'crew' });
    expect(model.categories.find(({ label }) => label === 'crew')!.parent).toBe('human');
  });

  it.each([undefined, 'id'])(
    'learns a written queue back, and queues other reports next (id %s)',
    async (id) => {
      const model = await HazardModel.train(unlabelled, {
        taxonomy: TAXONOMY,
        text: ['narrative'],
        id,
      });
      const writeQueue = async () => {
        const [session, file] = [model.openDesk(), join(createTempDirectory(), 'queue.xlsx')];
        await session.add(unlabelled);
        await session.writeQueue(file, { count: 9 });
        return { session, columns: (await openTable(file)).columns, rows: await readRows(file) };
      };
      const fillQueue = ({ columns, rows }) =>
        writeTableFile(
          [
            columns,
            ...rows.map((cells) =>
              cells.with(3, later.find((report) => report.id === cells[0])!.hazard),
            ),
          ].join('\n'),
        );
      const first = await writeQueue();
      expect(first.columns.slice(0, 4)).toEqual(['id', 'narrative', 'date', 'category']);
      expect(await model.learn(await openTable(await fillQueue(first)))).toMatchObject({
        learned: 9,
      });
      const second = await writeQueue();
      expect(new Set([...first.rows, ...second.rows].map(([key]) => key)).size).toBe(18);
      expect(await second.session.addFile(await fillQueue(second))).toMatchObject({
        known: 9,
        corrected: 9,
        waiting: 0,
      });
      expect(model.categories.reduce((sum, { rows }) => sum + rows, 0)).toBe(18);
    },
  );
});

it('clusters reports by topic, and writes a taxonomy to complete', async () => {
  const topics = ['smoke flames oven', 'ladder scaffold roof', '灭火器 压力 不足'];
  const reports = Array.from({ length: 60 }, (_, i) => ({
    narrative: `${topics[i % 3]} near bay ${i}`,
  }));
  const clusters = await findClusters(reports, { text: ['narrative'], count: 3 });
  expect(clusters.map(({ size, reports: typical }) => [size, typical.length])).toEqual(
    new Array(3).fill([20, 5]),
  );
  expect(clusters.map(({ words }) => words.join(' '))).toEqual(
    expect.arrayContaining([topics[0], topics[1], expect.stringContaining('压力')]),
  );
  const file = join(createTempDirectory(), 'taxonomy.csv');
  await writeClusters(file, clusters);
  expect((await readRows(file))[0].slice(0, 2)).toEqual(['', clusters[0].words.join(', ')]);
  expect(await findClusters(reports.slice(0, 2), { text: ['narrative'] })).toHaveLength(2);
});

it('suggests an empty category column', async () => {
  const table = tableFromRecords(past.map((report) => ({ ...report, category: '' })));
  expect((await previewTable(table)).suggested.label).toBe('category');
  const unnamed = tableFromRecords(past.map(({ narrative }) => ({ narrative, 'body part': '' })));
  expect((await previewTable(unnamed)).suggested.label).toBe('body part');
});

it.each([
  ['Eletrical', ['Electrical']],
  ['Fier', ['Fire']],
  ['slips & trips', ['Slip or trip']],
  ['Electrical fault', ['Electrical']],
  ['高空坠落', ['高处坠落']],
  ['eletrical fault', ['Electrical']],
  ['fire', []],
  ['Fall', []],
  ['Level 2', []],
])('finds the names similar to %s', (name, expected) => {
  expect(
    findSimilarNames(name, ['Electrical', 'Fire', 'Slip or trip', 'Level 1', '高处坠落']),
  ).toEqual(expected);
});

describe.each([
  ['text', BY_TEXT],
  ['fields', BY_FIELDS],
])('a model of %s', (_, options) => {
  it('keeps its rows through a rename and a merge, and reads former names as the new ones', async () => {
    const trained = await HazardModel.train(past, { ...options, id: 'id', holdOut: 0 });
    await trained.changeCategories({ kind: 'rename', from: 'PEOPLE', to: 'crew' });
    await trained.changeCategories({ kind: 'merge', from: ['crew', 'equipment'], to: 'internal' });
    const model = await reloadModel(trained);
    expect(countRows(model)).toEqual({ internal: 30, environment: 15 });
    expect(await model.learn(past)).toMatchObject({ unchanged: 45, newLabels: [] });
    expect((await model.evaluate(later)).accuracy).toBeGreaterThan(0.9);
    for (const [from, to, code] of [
      ['internal', 'Environment', 'hazard.categoryExists'],
      ['missing', 'other', 'hazard.unknownCategory'],
      ['internal', ' ', 'hazard.emptyReviewLabel'],
    ])
      await expect(model.changeCategories({ kind: 'rename', from, to })).rejects.toMatchObject({
        detail: { code },
      });
    const { warningDetails } = await model.learn([{ ...later[1], hazard: 'enviroment' }]);
    expect(warningDetails).toMatchObject([
      { code: 'hazard.similarCategory', params: { name: 'enviroment', similar: ['environment'] } },
    ]);
  });

  it('restores a session whose categories changed, and exports the new names', async () => {
    const file = await writeTableFile(
      toCsv([...past, ...later.map((report) => ({ ...report, hazard: '' }))]),
    );
    const model = await HazardModel.train(await openTable(file), {
      ...options,
      id: 'id',
      holdOut: 0,
    });
    const [initialModel, session] = [await reloadModel(model), model.openDesk()];
    await session.addFile(file);
    await session.review([
      { key: '1-47', labels: ['birds'] },
      { key: '1-49', labels: ['people'], reviewer: 'ana' },
    ]);
    await session.changeCategories({ kind: 'rename', from: 'birds', to: 'wildlife' });
    await session.addFile(await writeTableFile(toCsv(createSyntheticReports(3, 2))));
    await session.changeCategories({ kind: 'merge', from: ['people'], to: 'equipment' });
    await session.changeCategories({ kind: 'rename', from: 'wildlife', to: 'people' });
    const restored = await initialModel.restoreSession(
      JSON.parse(JSON.stringify(session.toState())),
    );
    expect(countRows(model)).toEqual({ equipment: 33, environment: 16, people: 1 });
    expect(countRows(initialModel)).toEqual(countRows(model));
    const { reviews } = await restored.searchReviews();
    expect(reviews).toMatchObject([
      { key: '1-49', labels: ['equipment'], reviewer: 'ana' },
      { key: '1-47', labels: ['people'] },
    ]);
    const output = join(createTempDirectory(), 'sorted.csv');
    await restored.write(output);
    expect((await readRows(output))[2][5]).toBe('equipment');
  });
});

it("writes a renamed category into the copy of a session's only table, and searches its reviews", async () => {
  const model = await HazardModel.train(past, { ...BY_TEXT, holdOut: 0 });
  const [session, output] = [model.openDesk(), join(createTempDirectory(), 'sorted.csv')];
  await session.addFile(await writeTableFile(toCsv(past)));
  await session.changeCategories({ kind: 'rename', from: 'people', to: 'crew' });
  await session.review([
    { key: '1-2', labels: ['people'] },
    { key: '1-3', labels: ['equipment'], reviewer: 'ana' },
  ]);
  await session.write(output);
  expect((await readRows(output)).slice(0, 3).map((cells) => cells[5])).toEqual([
    'crew',
    'equipment',
    'crew',
  ]);
  const searchKeys = async (options) =>
    (await session.searchReviews(options)).reviews.map(({ key }) => key);
  expect(await searchKeys({ label: 'Crew' })).toEqual(['1-2']);
  expect(await searchKeys({ text: `r0-1 ${past[1].narrative.toUpperCase()}` })).toEqual(['1-3']);
  expect(await searchKeys({ reviewer: 'ana' })).toEqual(['1-3']);
  expect(await searchKeys({ offset: 1 })).toEqual(['1-2']);
});

it('keeps its predictions through a rename, in a session whose model is too large for the closed form', async () => {
  const reports = createSyntheticReports(1050).map(({ id, narrative, hazard }) => ({
    id,
    narrative,
    hazard,
  }));
  const model = await HazardModel.train(reports, { ...BY_TEXT, id: 'id', holdOut: 0 });
  const session = model.openDesk();
  await session.add(unlabelled);
  const getConfidences = async () =>
    (await session.queue(30)).reports
      .toSorted((a, b) => a.key.localeCompare(b.key))
      .map(({ confidence }) => confidence);
  const before = await getConfidences();
  await session.changeCategories({ kind: 'rename', from: 'people', to: 'crew' });
  (await getConfidences()).forEach((confidence, i) => expect(confidence).toBeCloseTo(before[i], 2));
});

it('retains a review that a later table replaced, for a restore without that table', async () => {
  const trainModel = () => HazardModel.train(past, { ...BY_TEXT, id: 'id', holdOut: 0 });
  const session = (await trainModel()).openDesk();
  await session.addFile((await openTextTable(toCsv(unlabelled))).file!);
  await session.review([{ key: '1-2', labels: ['people'] }]);
  await session.addFile((await openTextTable(toCsv([later[0]]))).file!);
  await session.changeCategories({ kind: 'rename', from: 'people', to: 'crew' });
  const restored = await (await trainModel()).restoreSession(session.toState());
  expect((await restored.details('1-2')).labels).toEqual(['equipment']);
  const state = restored.toState();
  const reverted = await (
    await trainModel()
  ).restoreSession({ ...state, tables: state.tables.slice(0, 1) });
  expect((await reverted.details('1-2')).labels).toEqual(['crew']);
});
