// Outputs, labels and reviews that must survive ordinary use.
import { appendFileSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { getDisplayText, openTable, tableFromRecords, writeTable } from '@fewlabel/table-io';
import { createTempDirectory } from '@fewlabel/test-kit';
import { beforeEach, describe, expect, it } from 'vitest';
import { HazardModel, previewTable, writePredictions } from '../src';
import { withEmbeddingCache } from '../src/encoding/embedding-cache';
import { BY_TEXT, createSyntheticReports, openTextTable } from './reports';

const OPTIONS = { ...BY_TEXT, nodes: 10 };
const [reports, later] = [createSyntheticReports(30), createSyntheticReports(3, 1)];
const UNSAFE = { code: 'UNSAFE_OUTPUT' };

async function readDisplayedRows(file) {
  const table = await openTable(file);
  const rows = (await Array.fromAsync(table.batches())).flat();
  return rows.map((row) => row.cells.map((_, i) => getDisplayText(row, i)));
}

it('replaces its own predictions, but not a file that was edited since', async () => {
  const [model, file] = [
    await HazardModel.train(reports, OPTIONS),
    join(createTempDirectory(), 'sorted.csv'),
  ];
  const writeFile = (options) => writePredictions(model, tableFromRecords(later), file, options);
  await writeFile();
  await writeFile();
  appendFileSync(file, 'my review');
  await expect(writeFile()).rejects.toMatchObject(UNSAFE);
  expect(readFileSync(file, 'utf8')).toContain('my review');
  await writeFile({ overwrite: true });
  expect(readFileSync(file, 'utf8')).not.toContain('my review');
});

it('replaces a trained model, but not one that has learned since', async () => {
  const directory = createTempDirectory();
  const trainAndSave = async (options) =>
    (await HazardModel.train(reports, OPTIONS)).save(directory, options);
  await trainAndSave();
  await HazardModel.update(directory, (model) => model.learn(reports));
  await trainAndSave();
  await HazardModel.update(directory, (model) => model.learn(later));
  await HazardModel.update(directory, (model) => model.learn(later));
  await expect(HazardModel.checkDestination(directory)).rejects.toMatchObject(UNSAFE);
  await expect(trainAndSave()).rejects.toMatchObject(UNSAFE);
  await trainAndSave({ overwrite: true });
});

describe('several labels in a cell', () => {
  const listLabels = async (table, multiLabel) =>
    (await HazardModel.train(table, { ...OPTIONS, multiLabel })).categories
      .map(({ label }) => label)
      .sort();

  it.each(['\\n', '\n', '\\r\\n'])('are split at line breaks by %j', async (multiLabel) => {
    const table = await openTextTable(
      'narrative,hazard\nwet stairs,Fall\nsmoke,Fire\nfell in smoke,"Fall\r\nFire"',
    );
    expect(await listLabels(table, multiLabel)).toEqual(['Fall', 'Fire']);
  });

  it.each(['|', ';'])('are the elements of an array, with the separator %s', async (multiLabel) => {
    const records = [['a', 'b;c'], ['a'], ['d']].map((hazard, i) => ({
      narrative: `text ${i}`,
      hazard,
    }));
    const jsonl = await openTextTable(
      records.map((record) => JSON.stringify(record)).join('\n'),
      'in.jsonl',
    );
    for (const table of [records, jsonl])
      expect(await listLabels(table, multiLabel)).toEqual(['a', 'b;c', 'd']);
  });

  it.each([
    [['消防', '电气', '消防、电气'], '、'],
    [['fire', 'fall', 'fire\nfall'], '\\n'],
    [['fire', 'fall', 'fire|fall'], '|'],
    [['火灾、爆炸', '电气', '机械'], undefined],
  ])('are detected in %j', async (labels, expected) => {
    const table = tableFromRecords(
      reports.map(({ narrative }, i) => ({ narrative, category: labels[i % 3] })),
    );
    expect((await previewTable(table)).suggested.multiLabel).toBe(expected);
  });
});

describe('a workbook with number formats', () => {
  let directory, input;
  const rows = reports.map(({ narrative, hazard }, i) => [
    { value: String(i + 1), numberFormat: '"SR-"0000' },
    { value: '0.125', numberFormat: '0.0%' },
    narrative,
    i === 0 ? 'people; equipment' : i === 1 ? '' : hazard,
  ]);
  beforeEach(async () => {
    directory = createTempDirectory();
    input = join(directory, 'book.xlsx');
    await writeTable(input, ['no', 'rate', 'narrative', 'hazard'], [rows]);
  });
  const trainModel = async () =>
    HazardModel.train(await openTable(input), { ...OPTIONS, id: 'no', multiLabel: ';' });
  const expected = ['SR-0001', '12.5%', reports[0].narrative, 'people; equipment'];

  it('keeps them in predictions', async () => {
    const file = join(directory, 'predicted.xlsx');
    await writePredictions(await trainModel(), await openTable(input), file);
    expect((await readDisplayedRows(file))[0].slice(0, 4)).toEqual(expected);
  });

  it.each(['xlsx', 'csv'])(
    'keeps them and the order of unreviewed labels in an export to %s',
    async (extension) => {
      const session = (await trainModel()).openDesk();
      await session.addFile(input);
      await session.review([{ key: '1-3', labels: ['dust'] }]);
      for (const name of ['one-table', 'two-tables']) {
        const file = join(directory, `${name}.${extension}`);
        await session.write(file);
        const [first, second] = await readDisplayedRows(file);
        expect([first.slice(0, 5), second.slice(3, 5)]).toEqual([
          [...expected, 'given'],
          ['dust', name === 'one-table' ? 'reviewed' : 'given'],
        ]);
        if (name === 'one-table')
          expect(await session.addFile(file)).toMatchObject({ known: 30, corrected: 0 });
      }
      expect((await session.details('1-2')).id).toBe('SR-0001');
    },
  );
});

it("undoes only the reviewer's own review", async () => {
  const session = (await HazardModel.train(reports, OPTIONS)).openDesk();
  await session.add(later.map(({ narrative }) => ({ narrative })));
  const submitReview = (key, reviewer, ...labels) => session.review([{ key, labels, reviewer }]);
  const rejection = { detail: { code: 'hazard.reviewByOtherReviewer' } };
  await submitReview('1-1', 'ana', 'people');
  await submitReview('1-2', 'ben', 'people');
  expect((await session.queue(1, { reviewer: 'ana' })).lastReview.key).toBe('1-1');
  await expect(submitReview('1-2', 'ana')).rejects.toMatchObject(rejection);
  await submitReview('1-1', 'ana');
  await submitReview('1-2', 'ana', 'people');
  for (const reviewer of ['ana', 'ben'])
    await expect(submitReview('1-2', reviewer)).rejects.toMatchObject(rejection);
  expect((await session.queue()).reviewed).toBe(1);
});

it('caches embeddings in a private file, and still detects a changed encoder', async () => {
  const directory = createTempDirectory();
  const [file, modelDirectory] = [join(directory, 'vectors.sqlite'), join(directory, 'model')];
  let callCount = 0;
  const createEncoder = (vector, extra = {}) => ({
    name: 'constant',
    encode: async () => (callCount++, Float32Array.from(vector)),
    ...extra,
  });
  const encoder = withEmbeddingCache(createEncoder([1, 0]), file);
  await (await HazardModel.train(reports, { ...OPTIONS, encoder })).save(modelDirectory);
  encoder.dispose();
  const loadWith = (inner) =>
    HazardModel.load(modelDirectory, { loadEncoder: async () => withEmbeddingCache(inner, file) });
  await expect(loadWith(createEncoder([0, 1]))).rejects.toThrow('has changed');
  const model = await loadWith(
    createEncoder([0, 1], { withMeanPooling: () => createEncoder([1, 0]) }),
  );
  callCount = 0;
  await model.predict(reports);
  model.dispose();
  expect(callCount).toBe(0);
  if (process.platform !== 'win32') expect(statSync(file).mode & 0o777).toBe(0o600);
});
