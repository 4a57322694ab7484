import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { openTable, writeTable } from '@fewlabel/table-io';
import { expectClose, createTempDirectory } from '@fewlabel/test-kit';
import { describe, expect, it } from 'vitest';
import { HazardModel, writePredictions } from '../src';
import { BY_FIELDS, BY_TEXT, createSyntheticReports, openTextTable, toCsv } from './reports';

const [reports, probes] = [createSyntheticReports(90), createSyntheticReports(6, 1)];
const model = await HazardModel.train(reports, BY_FIELDS);
const predictRankings = async (trained, source, options) =>
  (await trained.predict(source, options)).map(({ ranking }) => ranking);
const toEuropeanFormat = (row) => ({
  ...row,
  wind: String(row.wind).replace('.', ','),
  date: row.date.split('-').reverse().join('/'),
});

describe('the same reports, saved another way, train the same model', () => {
  const expectSameRankings = async (table) =>
    expectClose(
      await predictRankings(await HazardModel.train(table, BY_FIELDS), probes),
      await predictRankings(model, probes),
    );

  it('with a title, semicolons, decimal commas and the day first', async () => {
    await expectSameRankings(
      await openTextTable(
        `\uFEFFSafety reports\n\n${toCsv(reports.map(toEuropeanFormat), ';')}\n;;;;;\n`,
      ),
    );
  });

  it('with dates as day numbers, full stops after words, units and totals', async () => {
    const typed = reports.map((row, i) => ({
      ...row,
      date: (Date.parse(row.date) - Date.UTC(1899, 11, 30)) / 86_400_000,
      ...(i % 4 === 0 && { shift: `${row.shift}.`, hazard: `${row.hazard}.` }),
    }));
    const [header, ...rows] = toCsv(typed).split('\n');
    await expectSameRankings(
      await openTextTable([header, ',,m/s,,,', ...rows, 'Total,,1800.5,,,'].join('\n')),
    );
  });

  it.each(['xlsx', 'tsv', 'jsonl'])('as %s', async (extension) => {
    const file = join(createTempDirectory(), `reports.${extension}`);
    await writeTable(file, Object.keys(reports[0]), [reports.map(Object.values)]);
    await expectSameRankings(await openTable(file));
  });
});

describe('predict', () => {
  it('finds columns in any order and letter case', async () => {
    const table = await openTextTable(
      toCsv(
        probes.map(({ date, shift, wind }) => ({
          DATE: date,
          ' Shift': shift.toUpperCase(),
          Wind: wind,
        })),
      ),
    );
    expectClose(await predictRankings(model, table), await predictRankings(model, probes));
  });

  it('names a missing column and its near match', async () => {
    await expect(
      model.predict(await openTextTable('winds,shift,date\n1,day,2024-01-01')),
    ).rejects.toThrow(/no column named "wind". Did you mean "winds"/);
  });

  it('takes missing, unseen and absurd values, and reports unreadable ones', async () => {
    const rows = ['', 'N/A', 'gusty', 1e300].map((wind) => ({ wind, shift: 'weekend', date: '' }));
    const [empty, marked, unreadable, absurd] = await model.predict(rows);
    expect([marked, { ...unreadable, warnings: [] }].map(({ ranking }) => ranking)).toEqual([
      empty.ranking,
      empty.ranking,
    ]);
    expect([empty.warnings, marked.warnings, unreadable.warnings]).toEqual([
      [],
      [],
      ['"gusty" in "wind" is not a number'],
    ]);
    expect(absurd.labels).toEqual(['environment']);
  });

  it.each([
    [
      'wind\tshift\tdate\n1.234\tday\t2024-01-02',
      /row 2, column "wind": "1.234".*decimalMark/,
      { decimalMark: ',' },
      1234,
    ],
    [
      'wind,shift,date\n1.234,day,02/01/2024',
      /row 2, column "date".*dateOrder/,
      { dateOrder: 'dmy' },
      1.234,
    ],
  ])('asks about an ambiguous value (case %#)', async (text, message, answer, wind) => {
    const table = await openTextTable(text);
    await expect(model.predict(table)).rejects.toThrow(message);
    expectClose(
      await predictRankings(model, table, answer),
      await predictRankings(model, [{ wind, shift: 'day', date: '2024-01-02' }]),
    );
  });

  it('reads dates that lost their format', async () => {
    const predictDates = (...dates) =>
      predictRankings(
        model,
        dates.map((date) => ({ ...probes[0], date })),
      );
    expectClose(
      await predictDates('45296', '20240105'),
      await predictDates('2024-01-05', '2024-01-05'),
    );
  });

  it('resolves a date by a row far below it', async () => {
    const table = await openTextTable(
      `wind,shift,date\n${'5,day,02/01/2024\n'.repeat(5000)}5,day,01/31/2024`,
    );
    expectClose(
      (await predictRankings(model, table))[0],
      (await predictRankings(model, [{ wind: 5, shift: 'day', date: '2024-02-01' }]))[0],
    );
  });
});

it('reads the two-row header of an ASRS export', async () => {
  const rows = reports.map(({ narrative, hazard }, i) => `${1000 + i},${narrative},,${hazard}`);
  const table = await openTextTable(
    [
      ' ,Report 1,Report 2,Assessments',
      'ACN,Narrative,Narrative,Primary Problem',
      '',
      ...rows,
    ].join('\n'),
  );
  const { training } = await HazardModel.train(table, {
    label: 'Primary Problem',
    text: ['Report 1 / Narrative'],
    id: 'acn',
  });
  expect(training).toMatchObject({ rows: 90, heldOut: { accuracy: 1 } });
});

it("writes predictions beside the user's columns, which stay as they were", async () => {
  const out = join(createTempDirectory(), 'out.csv');
  const table = await openTextTable(
    'id;narrative;Predicted\n007;engine leaking at the gate;mine\n008;=1+1 fatigue;',
  );
  await writePredictions(await HazardModel.train(reports, BY_TEXT), table, out);
  const [header, first, second] = readFileSync(out, 'utf8').trim().split('\r\n');
  expect(header).toBe(
    'id;narrative;Predicted;predicted_2;confidence_2;ranking_2;evidence_2;warnings_2',
  );
  expect(first).toMatch(
    /^007;engine leaking at the gate;mine;equipment;[01](,\d+)?;"equipment \d+%; /,
  );
  expect(second).toMatch(/^008;'=1\+1 fatigue;;people;/);
});

it('asks how to read 1.234 in records whose other numbers have decimal commas', async () => {
  const rows = reports.map((row, i) => ({ ...toEuropeanFormat(row), cost: `${1 + (i % 9)}.250` }));
  await expect(HazardModel.train(rows, BY_FIELDS)).rejects.toThrow(/"cost".*decimalMark/);
});
