// Scores that hold for new reports: no leaked label, no trained row, no prediction taken as truth.
import { join } from 'node:path';
import { Random } from '@fewlabel/core';
import { openTable, tableFromRecords } from '@fewlabel/table-io';
import { createTempDirectory } from '@fewlabel/test-kit';
import { describe, expect, it } from 'vitest';
import { HazardModel, writePredictions } from '../src';
import { chooseColumns, findColumnRoles } from '../src/columns/column-choice';
import { LabelReader } from '../src/columns/labels';
import { BY_TEXT, createSyntheticReports, readRows } from './reports';

const OPTIONS = { ...BY_TEXT, nodes: 10 };
const [reports, unseen] = [createSyntheticReports(60), createSyntheticReports(12, 1)];

describe('a column that reveals the label', () => {
  const LABELS = ['Fire', 'Burn', 'Fall', 'Slip'];

  function findExcluded(createCell, options = {}) {
    const random = new Random(0);
    const table = tableFromRecords(
      createSyntheticReports(200).map(({ narrative }) => {
        const k = random.integer(4);
        return { narrative, extra: createCell(k, random), hazard: LABELS[k] };
      }),
    );
    const roles = findColumnRoles(table, {
      label: 'hazard',
      text: [],
      features: [],
      categories: [],
      ignore: [],
      ...options,
    });
    return chooseColumns(
      table,
      new LabelReader(undefined).selectLabelled(table.rows, roles.label),
      roles,
    ).excluded.map(({ name }) => name);
  }
  const addNoise = (k, random, rate) =>
    random.uniform() < rate ? (k + 1 + random.integer(3)) % 4 : k;

  it.each([
    ['a copy', (k) => LABELS[k].toUpperCase()],
    ['a copy with 15% differences', (k, random) => LABELS[addNoise(k, random, 0.15)]],
    ['a numeric code', (k) => 10 * k],
    ['a code with 3% differences', (k, random) => `C${addNoise(k, random, 0.03)}`],
    ['a finer code', (k, random) => `C${k}-${random.integer(4)}`],
    ['a merged copy', (k) => ['Heat', 'Gravity'][k >> 1]],
    ['a code that half of the rows have', (k, random) => (random.uniform() < 0.5 ? `C${k}` : '')],
    [
      'a note that names it',
      (k, random) => `closed as ${LABELS[k]} by clerk ${random.integer(1000)}`,
    ],
  ])('is excluded if it is %s', (_, createCell) =>
    expect(findExcluded(createCell)).toEqual(['extra']),
  );

  it.each([
    ['is right in 88% of the rows', (k, random) => `area ${addNoise(k, random, 0.12)}`],
    ['separates the labels by a threshold', (k, random) => 100 * k + random.integer(90)],
    [
      'is a templated narrative',
      (k, random) => `template number ${k}${random.integer(3)} of the form`,
    ],
  ])('is not a predictor that %s', (_, createCell) => expect(findExcluded(createCell)).toEqual([]));

  it.each(['features', 'categories', 'text'])('is used if %s names it', (option) =>
    expect(findExcluded((k) => LABELS[k], { [option]: ['extra'] })).toEqual([]),
  );
});

it('reports an input that training always had and a table never has', async () => {
  const model = await HazardModel.train(reports, { ...OPTIONS, features: ['shift'] });
  const blanked = unseen.map((report) => ({ ...report, shift: '' }));
  const warnings = [expect.stringMatching(/no row has a value for "shift"/)];
  expect((await model.predict(blanked))[0].warnings).toEqual(warnings);
  expect((await model.evaluate(blanked)).warnings).toEqual(warnings);
  const file = join(createTempDirectory(), 'out.csv');
  expect(
    (await writePredictions(model, tableFromRecords(blanked.slice(0, 1)), file)).warnings,
  ).toEqual(warnings);
  expect((await model.predict([...blanked, unseen[0]]))[0].warnings).toEqual([]);
});

describe.each([{ id: 'id' }, {}])('evaluate with %j', (options) => {
  it('scores only rows that the model has not learned, and counts the others', async () => {
    const model = await HazardModel.train(reports, { ...OPTIONS, ...options });
    await expect(model.evaluate(reports)).rejects.toMatchObject({
      detail: { code: 'hazard.noUnseenRows' },
    });
    await model.learn(unseen.slice(0, 2));
    const copy = { ...reports[0], id: 'copy', date: '2020-01-01' };
    expect(await model.evaluate([...reports.toReversed(), copy, ...unseen])).toMatchObject({
      rows: 10,
      trained: 63,
    });
  });

  it('scores new reports that reuse ids, and counts an unknown label as an error', async () => {
    const model = await HazardModel.train(reports, { ...OPTIONS, ...options });
    const table = unseen.map((report, i) => ({
      ...report,
      id: reports[i].id,
      hazard: i < 3 ? 'drones' : report.hazard,
    }));
    expect(await model.evaluate(table)).toMatchObject({
      rows: 12,
      trained: 0,
      accuracy: 0.75,
      warnings: [expect.stringContaining('"drones"')],
    });
  });
});

it.each([undefined, ';'])(
  'learns only corrected rows of the predicted column, with multiLabel %s',
  async (multiLabel) => {
    const model = await HazardModel.train(reports, { ...OPTIONS, multiLabel });
    const file = join(createTempDirectory(), 'sorted.csv');
    await writePredictions(
      model,
      tableFromRecords(unseen.map(({ narrative }) => ({ narrative }))),
      file,
    );
    const { columns } = await openTable(file);
    const rows = (await readRows(file)).map((cells) =>
      Object.fromEntries(columns.map((name, i) => [name, cells[i]])),
    );
    const corrected = rows.with(0, { ...rows[0], predicted: 'drones' });
    const options = { label: 'predicted' };
    const rejection = { detail: { code: 'hazard.labelIsPrediction' } };
    await expect(model.evaluate(corrected, options)).rejects.toMatchObject(rejection);
    await expect(HazardModel.train(corrected, options)).rejects.toMatchObject(rejection);
    const withoutRanking = corrected.map(({ narrative, predicted }) => ({ narrative, predicted }));
    await expect(model.learn(withoutRanking, options)).rejects.toMatchObject(rejection);
    expect(await model.learn(corrected, options)).toMatchObject({ learned: 1, unreviewed: 11 });
    expect(await model.learn(corrected, options)).toMatchObject({ learned: 0, unreviewed: 11 });
    expect(await model.learn(corrected, { ...options, allReviewed: true })).toMatchObject({
      learned: 11,
      unchanged: 1,
    });
  },
);

it('counts the trend by the date that varies, not by an export date', async () => {
  const table = reports.map((report) => ({ exported: '2025-01-31', ...report }));
  const model = await HazardModel.train(table, OPTIONS);
  const session = model.openDesk();
  await session.add(table);
  expect(await session.trend()).toMatchObject({ column: 'date', unit: 'month' });
  const laterExport = table.map((report) => ({ ...report, exported: '2025-02-28' }));
  expect(await session.add(laterExport)).toMatchObject({ known: 60 });
});

it("uses a table's only input when it is a few repeated narratives", async () => {
  const records = Array.from({ length: 20 }, (_, i) =>
    i % 2
      ? { narrative: 'Smoke from the oven', hazard: 'fire' }
      : { narrative: 'Oil under the pump', hazard: 'leak' },
  );
  const model = await HazardModel.train(records, { label: 'hazard' });
  expect(model.schema.columns.map(({ name }) => name)).toEqual(['narrative']);
});
