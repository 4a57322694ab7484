import { join } from 'node:path';
import { Random } from '@fewlabel/core';
import { openTable, tableFromRecords } from '@fewlabel/table-io';
import { createTempDirectory } from '@fewlabel/test-kit';
import { describe, expect, it } from 'vitest';
import { HazardModel, writePredictions } from '../src/index.js';
import {
  BY_FIELDS,
  BY_TEXT,
  createSyntheticReports,
  KEYWORDS,
  openTextTable,
  readRows,
  toCsv,
} from './reports.js';

const LABELS = Object.keys(KEYWORDS);

async function reloadModel(model) {
  const directory = join(createTempDirectory(), 'model');
  await model.save(directory);
  return HazardModel.load(directory);
}

describe.each([
  ['text', BY_TEXT],
  ['fields', BY_FIELDS],
])('a model of %s', (kind, options) => {
  it('scores random labels at chance by cross-validation, and accepts no row', async () => {
    const random = new Random(1);
    const reports = createSyntheticReports(60).map((report) => ({
      ...report,
      hazard: LABELS[random.integer(3)],
    }));
    // A copy of a text in another fold would be predicted correctly.
    const rows = kind === 'text' ? [...reports, ...reports.slice(0, 40)] : reports;
    const model = await HazardModel.train(rows, options);
    const { heldOut } = (await reloadModel(model)).training;
    expect(heldOut).toEqual(model.training.heldOut);
    expect(heldOut).toMatchObject({ method: 'crossValidation', rows: rows.length });
    expect(heldOut!.intervals!.accuracy.lower).toBeLessThan(heldOut!.baseline!.accuracy);
    const [{ predictions, warningDetails }] = await Array.fromAsync(
      model.predictChunks(reports, { minPrecision: 0.9 }),
    );
    expect(predictions.filter(({ accepted }) => accepted)).toEqual([]);
    expect(warningDetails).toMatchObject([{ code: 'hazard.noPrecisionThreshold' }]);
  });

  it('accepts only the rows that it can classify, as evaluate reports', async () => {
    const random = new Random(2);
    // Every fourth report has random labels and inputs that show it.
    const addNoise = (report, i) =>
      i % 4
        ? report
        : {
            ...report,
            narrative: report.narrative.replace(
              new RegExp(Object.values(KEYWORDS).flat().join('|')),
              'unclear',
            ),
            wind: 25,
            shift: 'unknown',
            hazard: LABELS[random.integer(3)],
          };
    const model = await reloadModel(
      await HazardModel.train(createSyntheticReports(240).map(addNoise), options),
    );
    const [test, file] = [
      createSyntheticReports(400, 1).map(addNoise),
      join(createTempDirectory(), 'sorted.csv'),
    ];
    const { accepted } = await writePredictions(model, tableFromRecords(test), file, {
      minPrecision: 0.95,
      evidence: 0,
    });
    const rows = (await readRows(file)).filter((cells) => cells.at(-1) === 'yes');
    const precision = rows.filter((cells) => cells[5] === cells[6]).length / rows.length;
    expect([(await openTable(file)).columns.at(-1), rows.length]).toEqual(['accepted', accepted]);
    expect(accepted).toBeGreaterThan(250);
    expect(precision).toBeGreaterThan(0.95);
    const { rows: rowCount, accuracy, coverage } = await model.evaluate(test);
    expect(accuracy).toBeLessThan(0.9);
    expect(coverage[2]).toMatchObject({
      minPrecision: 0.95,
      coverage: accepted! / rowCount,
      precision,
    });
  });

  it('ranks changed labels first, in a table and in a session', async () => {
    const changed = [4, 30, 77];
    const archive = createSyntheticReports(90).map((report, i) =>
      changed.includes(i) ? { ...report, hazard: LABELS[(i + 1) % 3] } : report,
    );
    const model = await HazardModel.train(archive, { ...options, holdOut: 0 });
    const session = model.openDesk();
    await session.add(archive);
    for (const { rows, suspects } of [
      await model.audit(archive, { count: 3 }),
      await session.audit({ count: 3 }),
    ]) {
      expect(rows).toBe(90);
      expect(suspects.toSorted((a, b) => a.row - b.row)).toMatchObject(
        changed.map((i) => ({ row: i + 1, suggested: [LABELS[i % 3]] })),
      );
    }
    expect((await session.getScores()).current).toMatchObject({ rows: 90 });
  });
});

it('holds out the given fraction, and never accepts a text that resembles no category', async () => {
  const model = await HazardModel.train(createSyntheticReports(90), { ...BY_TEXT, holdOut: 0.2 });
  expect(model.training.heldOut).toMatchObject({ method: 'holdOut', rows: 18 });
  const predictions = await model.predict(
    [{ narrative: 'A stray dog bit a visitor' }, { narrative: 'hydraulic engine leaking' }],
    { minPrecision: 0.5 },
  );
  expect(predictions.map(({ accepted }) => accepted)).toEqual([false, true]);
});

it('records a learning curve and refits as the reviews arrive, and restores both', async () => {
  const reports = createSyntheticReports(155);
  const table = await openTextTable(toCsv(reports.map(({ id, narrative }) => ({ id, narrative }))));
  const model = await HazardModel.train(table, { taxonomy: [], text: ['narrative'], id: 'id' });
  const [initialModel, unattendedModel, session] = [
    await reloadModel(model),
    await reloadModel(model),
    model.openDesk(),
  ];
  await session.addFile(table.file!);
  await session.changeCategories({ kind: 'add', categories: LABELS.map((name) => ({ name })) });
  expect(await session.getScores()).toEqual({ curve: [] });
  for (let i = 0; i < 110; i++) {
    const [{ key, row }] = (await session.queue(1)).reports;
    await session.review([{ key, labels: [reports[row - 2].hazard] }]);
  }
  const { current, curve } = await session.getScores();
  expect(curve.map(({ rows }) => rows).slice(-7)).toEqual([43, 51, 61, 73, 87, 104, 110]);
  expect(curve.at(-1)).toMatchObject({
    accuracy: current!.accuracy,
    baseline: current!.baseline.accuracy,
  });
  expect(current!.accuracy).toBeGreaterThan(current!.baseline.accuracy);

  expect((await model.learn([])).refitDue).toBe(false);
  expect((await unattendedModel.learn(reports.slice(0, 110), { label: 'hazard' })).refitDue).toBe(
    true,
  );
  await unattendedModel.refit();
  expect((await unattendedModel.learn([])).refitDue).toBe(false);

  const restored = await initialModel.restoreSession(session.toState());
  expect((await restored.getScores()).curve).toEqual(curve);
  const { accepted, waiting } = await restored.countAccepted(0.8);
  const file = join(createTempDirectory(), 'sorted.csv');
  await restored.write(file, { minPrecision: 0.8 });
  expect([waiting, accepted > 30]).toEqual([45, true]);
  expect((await readRows(file)).filter((cells) => cells.includes('accepted'))).toHaveLength(
    accepted,
  );
});
