import { join } from 'node:path';
import { openTable, tableFromRecords } from '@fewlabel/table-io';
import { createTempDirectory } from '@fewlabel/test-kit';
import { describe, expect, it } from 'vitest';
import { HazardModel, previewTable } from '../src/index.js';
import { highlightWords } from '../src/review/highlights.js';
import { countOverTime } from '../src/review/trend.js';
import { BY_FIELDS, BY_TEXT, createSyntheticReports, openTextTable, readRows } from './reports.js';

const past = createSyntheticReports(90);
const later = createSyntheticReports(30, 1);
const pending = later.map((report) => ({ ...report, hazard: '' }));

async function createSession(options, tables = [past, pending]) {
  const model = await HazardModel.train(tables[0], options);
  const session = model.openDesk();
  for (const table of tables) await session.add(table);
  return { model, session };
}

async function expectSameWeights(model, other) {
  expect(model.categories).toEqual(other.categories);
  const [{ data }, expected] = [await model.outputWeights(), await other.outputWeights()];
  expect(Math.max(...data.map((value, i) => Math.abs(value - expected.data[i])))).toBeLessThan(
    1e-5,
  );
}

describe.each([{ id: undefined }, { id: 'id' }])('with the id $id', ({ id }) => {
  const options = { ...BY_TEXT, id };

  it('ends as a model that learned each last review once', async () => {
    const { model, session } = await createSession(options);
    for (const [key, ...labels] of [
      ['2-1', 'people'],
      ['2-1', 'People'],
      ['2-2', 'birds'],
      ['2-3', 'people'],
      ['2-3', 'equipment'],
      ['2-2'],
      ['1-1', 'people'],
      ['1-1'],
    ])
      await session.review([{ key, labels }]);
    const expected = await HazardModel.train(past, options);
    await expected.learn([
      { ...later[0], hazard: 'people' },
      { ...later[2], hazard: 'equipment' },
    ]);
    await expectSameWeights(model, expected);
    expect(await session.queue()).toMatchObject({ waiting: 28, reviewed: 2 });
  });

  it('counts a report once when its table or the export comes again', async () => {
    const { model, session } = await createSession(options);
    await session.review([{ key: '2-1', labels: ['people'] }]);
    const file = join(createTempDirectory(), 'sorted.xlsx');
    await session.write(file);
    expect(await session.add(await openTable(file))).toEqual({
      waiting: 0,
      labelled: 0,
      known: 120,
      corrected: 0,
      warnings: [],
      warningDetails: [],
    });
    // Saved again with American dates and one more column. The table's new labels replace the review.
    const resaved = [{ ...past[0], hazard: 'people' }, ...past.slice(1), later[0], later[1]].map(
      (report) => ({
        ...report,
        date: report.date.replace(/(\d+)-0?(\d+)-0?(\d+)/, '$2/$3/$1'),
        status: 'closed',
      }),
    );
    expect(await session.add(resaved)).toMatchObject({ known: 92, corrected: 3, warnings: [] });
    expect(model.categories.map(({ label, rows }) => [label, rows]).sort()).toEqual([
      ['environment', 31],
      ['equipment', 30],
      ['people', 31],
    ]);
    const again = join(createTempDirectory(), 'again.xlsx');
    await session.write(again);
    expect((await readRows(again))[1]).toEqual([
      ...Object.values(past[1]).map(String),
      'closed',
      'given',
      '',
      '',
    ]);
    expect((await previewTable(await openTable(again))).suggested.label).toBe('hazard');
  });

  it('does not learn the training table again when it comes second', async () => {
    const model = await HazardModel.train(past, options);
    const session = model.openDesk();
    for (const table of [pending, past]) await session.add(table);
    await expectSameWeights(model, await HazardModel.train(past, options));
  });

  it('unlearns rows, and says which it never learned', async () => {
    const [model, expected] = [
      await HazardModel.train(past, options),
      await HazardModel.train(past, options),
    ];
    await model.learn(later.slice(0, 5).with(0, { ...later[0], hazard: 'birds' }));
    const directory = createTempDirectory();
    expect(
      await model.unlearn([{ ...later[0], hazard: 'birds' }, ...later.slice(1, 7)]),
    ).toMatchObject({
      removed: 5,
      unknown: 2,
    });
    await model.save(directory);
    const loaded = await HazardModel.load(directory);
    await expectSameWeights(loaded, expected);
    await expect(loaded.unlearn(past)).rejects.toThrow('needs at least one');
    expect(await loaded.learn(later.slice(0, 1))).toMatchObject({ learned: 1 });
  });
});

it('does not train on the columns that an export adds', async () => {
  const { session } = await createSession(BY_TEXT);
  const file = join(createTempDirectory(), 'sorted.csv');
  await session.write(file);
  const listInputs = async (table) =>
    (await HazardModel.train(table, { label: 'hazard' })).schema.columns.map(({ name }) => name);
  expect(await listInputs(await openTable(file))).toEqual(await listInputs([...past, ...pending]));
});

it('replaces a learned report that comes edited and without its label', async () => {
  const options = { ...BY_TEXT, id: 'id' };
  const edited = { ...past[0], narrative: `${past[0].narrative} again` };
  const [model, expected] = [
    await HazardModel.train(past, options),
    await HazardModel.train(past, options),
  ];
  const session = model.openDesk();
  expect(await session.add([{ ...edited, hazard: '' }])).toMatchObject({ waiting: 0 });
  await session.review([{ key: '1-1', labels: ['birds'] }]);
  await expected.learn([{ ...edited, hazard: 'birds' }]);
  await expectSameWeights(model, expected);
});

it('unlearns rows from before the model had an id, unless it is cancelled', async () => {
  const [model, expected] = [
    await HazardModel.train(past, BY_TEXT),
    await HazardModel.train(past, BY_TEXT),
  ];
  const named = later.map((report, i) => ({ ...report, id: `new ${i}` }));
  await model.learn(named.slice(0, 3));
  await model.learn(named.slice(3, 5), { id: 'id' });
  await expect(model.unlearn(named, { signal: AbortSignal.abort() })).rejects.toThrow();
  expect(await model.unlearn(named)).toMatchObject({ removed: 5, unknown: 25 });
  await expectSameWeights(model, expected);
});

it('writes over none of its tables, and rejects unknown options', async () => {
  const { session } = await createSession(BY_TEXT);
  const file = join(createTempDirectory(), 'sorted.csv');
  await session.write(file);
  await session.add(await openTable(file));
  await expect(session.write(file)).rejects.toMatchObject({ code: 'UNSAFE_OUTPUT' });
  await expect(session.review([], { keepdecided: true })).rejects.toThrow('keepdecided');
});

it('keeps apart two reports that share an id, once told that the second is new', async () => {
  const { session } = await createSession({ ...BY_TEXT, id: 'id' }, [past]);
  await session.add([{ id: past[0].id, narrative: 'icing at the gate' }], { conflicts: 'new' });
  expect((await session.queue()).reports).toMatchObject([{ key: '2-1', labels: ['environment'] }]);
});

it('replaces an edited report as learn does, and keeps its other cells', async () => {
  const options = { ...BY_TEXT, id: 'id' };
  const edited = [
    { id: past[0].id, narrative: `${past[0].narrative} icing`, hazard: 'environment' },
  ];
  const { model, session } = await createSession(options, [past, edited]);
  const expected = await HazardModel.train(past, options);
  await expected.learn(edited);
  await expectSameWeights(model, expected);
  const file = join(createTempDirectory(), 'sorted.csv');
  await session.write(file);
  const rows = await readRows(file);
  expect([rows.length, rows[0].slice(0, 6)]).toEqual([
    90,
    Object.values({ ...past[0], ...edited[0] }).map(String),
  ]);
});

it('treats indistinguishable rows as new, unless the same table has grown', async () => {
  const keepFewColumns = (reports) => reports.map(({ shift, hazard }) => ({ shift, hazard }));
  const { session } = await createSession({ label: 'hazard', nodes: 40 }, [keepFewColumns(past)]);
  expect(await session.add(keepFewColumns([...past, ...pending]))).toMatchObject({
    known: 90,
    waiting: 30,
  });
  expect(await session.add(keepFewColumns(createSyntheticReports(30, 2)))).toMatchObject({
    known: 0,
    labelled: 30,
  });
});

it('exports numbers and dates in one format', async () => {
  const { session } = await createSession(BY_FIELDS, [
    past,
    await openTextTable('wind;shift;date;Category\n1,25;day;14/02/2024;people\n'),
  ]);
  const file = join(createTempDirectory(), 'sorted.csv');
  await session.write(file);
  expect((await readRows(file))[90].slice(2, 5)).toEqual(['1.25', 'day', '2024-02-14']);
  const { warnings } = await session.add([
    { wind: 1, shift: 'day', date: '2024-01-01', Category: 'people' },
  ]);
  expect(warnings).toEqual([expect.stringContaining('If "Category" holds the categories')]);
});

it('asks for the order of dates that do not show it', async () => {
  const tables = [past.map((report) => ({ ...report, date: '01/02/2024' }))];
  await expect(createSession(BY_TEXT, tables)).rejects.toThrow('date order');
});

it('orders the queue of a model without text as predict would, after each review', async () => {
  const { model, session } = await createSession(BY_FIELDS);
  await session.queue();
  await session.review([{ key: '2-1', labels: ['people'] }]);
  const expected = (await model.predict(pending))
    .map(({ confidence }, i) => ({ key: `2-${i + 1}`, confidence }))
    .slice(1)
    .sort((a, b) => a.confidence - b.confidence);
  expect((await session.queue(10)).reports.map(({ key }) => key)).toEqual(
    expected.slice(0, 10).map(({ key }) => key),
  );
});

it.each([BY_TEXT, BY_FIELDS])('finds the past twin of a report', async (options) => {
  const { session } = await createSession(options, [
    past,
    [{ ...past[7], id: 'twin', hazard: '' }],
  ]);
  const { similar, cells } = await session.details('2-1');
  expect(similar[0]).toMatchObject({ key: '1-8', labels: [past[7].hazard] });
  expect(cells.some(({ pieces }) => pieces.some(({ marked }) => marked))).toBe(true);
});

it('rejects a batch of reviews with an invalid one', async () => {
  const { session } = await createSession(BY_TEXT);
  const good = { key: '2-1', labels: ['people'] };
  for (const bad of [
    { key: '9-9', labels: ['people'] },
    { key: '2-2', labels: ['a', 'b'] },
    { key: '2-2', labels: [' '] },
  ])
    await expect(session.review([good, bad])).rejects.toMatchObject({ causedByInput: true });
  expect((await session.queue()).reviewed).toBe(0);
});

it('marks every form of a word, and Chinese pairs', () => {
  const markWords = (text, words) =>
    highlightWords(text, words)
      .map(({ text, marked }) => (marked ? `[${text}]` : text))
      .join('');
  expect(markWords('Leaks 😀 were LEAKING; bleak.', ['leaking'])).toBe(
    '[Leaks] 😀 were [LEAKING]; bleak.',
  );
  expect(markWords('液压油泄漏，油 泄。APU起火', ['油泄', '泄漏', 'apu'])).toBe(
    '液压[油泄漏]，油 泄。[APU]起火',
  );
});

it('counts by weeks from Monday, with empty ones', () => {
  const on = (day, ...labels) => ({ date: { time: Date.parse(day), precision: 'day' }, labels });
  const trend = countOverTime([
    on('2024-01-07', 'a'),
    on('2024-01-08', 'a', 'b'),
    on('2024-03-31', 'b'),
    { labels: ['b'] },
  ]);
  expect(trend).toMatchObject({ unit: 'week', labels: ['b', 'a'], totals: [3, 2], undated: 1 });
  expect(trend.periods).toHaveLength(13);
  expect(trend.periods.slice(0, 3)).toEqual([
    { start: '2024-01-01', counts: [0, 1] },
    { start: '2024-01-08', counts: [1, 1] },
    { start: '2024-01-15', counts: [0, 0] },
  ]);
});

it.each([
  [['202401', '2024年3月'], 'month', 3],
  [['2019', '2021.0'], 'year', 3],
  [['13/01/2024', '01/02/2024'], 'day', 20],
  [['45304', '45323'], 'day', 20],
])('reads the dates %j', async (dates, unit, periods) => {
  const { session } = await createSession(BY_TEXT, [
    past.map((report, i) => ({ ...report, date: dates[i % 2] })),
  ]);
  const trend = await session.trend();
  expect([trend.unit, trend.periods.length]).toEqual([unit, periods]);
});

it('reads the dates of a later table that lacks the first one’s row of groups', async () => {
  const session = (
    await HazardModel.train(past, { label: 'hazard', text: ['narrative'], features: ['date'] })
  ).openDesk();
  await session.add(past.map(({ date, ...report }) => ({ ...report, 'Event / date': date })));
  await session.add(later);
  expect((await session.trend()).undated).toBe(0);
});

it('suggests the roles of columns', async () => {
  const { suggested } = await previewTable(tableFromRecords([...past, ...pending]));
  expect(suggested).toEqual({ label: 'hazard', id: 'id', date: 'date', text: ['narrative'] });
});

it('learns from a sentence encoder what words cannot tell, and insists on the same one', async () => {
  // The label is the parity of a number's digit sum, which no n-gram shows and this encoder does.
  const isOdd = (text) =>
    (text.match(/\d/g) ?? []).reduce((sum, digit) => sum + +digit, 0) % 2 === 1;
  const createEncoder = (sign) => ({
    name: 'parity',
    encode: async (text) => Float32Array.of(+isOdd(text), sign * +!isOdd(text)),
  });
  const reports = (start) =>
    past.map((_, i) => ({
      narrative: `report of ${start + i}`,
      hazard: isOdd(`${start + i}`) ? 'z' : 'q',
    }));
  const directory = createTempDirectory();
  await (
    await HazardModel.train(reports(0), { ...BY_TEXT, encoder: createEncoder(1) })
  ).save(directory);
  const model = await HazardModel.load(directory, { loadEncoder: async () => createEncoder(1) });
  expect((await model.evaluate(reports(500))).accuracy).toBe(1);
  expect(
    (await (await HazardModel.train(reports(0), BY_TEXT)).evaluate(reports(500))).accuracy,
  ).toBeLessThan(0.7);
  await expect(HazardModel.load(directory)).rejects.toThrow('loadEncoder');
  await expect(
    HazardModel.load(directory, { loadEncoder: async () => createEncoder(-1) }),
  ).rejects.toThrow('has changed');
});
