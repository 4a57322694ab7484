// The default model of tables with text.
import { Random } from '@fewlabel/core';
import { getSparseRow, SparseBuilder } from '@fewlabel/linalg-core';
import { tableFromRecords } from '@fewlabel/table-io';
import { createTempDirectory, expectClose } from '@fewlabel/test-kit';
import { describe, expect, it } from 'vitest';
import { HazardModel } from '../src';
import { PriorScorer } from '../src/classifiers/category-prior';
import { TextRegression } from '../src/classifiers/text-regression';
import { NgramHasher } from '../src/encoding/ngrams';
import { segmentWords } from '../src/encoding/segmentation';
import { TableEncoder } from '../src/encoding/table-encoder';
import { IncrementalUpdate } from '../src/online/learn-table';
import { trainOptions } from '../src/options';
import { rankForReview } from '../src/prediction/review-order';
import { highlightWords } from '../src/review/highlights';
import { trainPipeline } from '../src/training/train';
import { BY_TEXT, createSyntheticReports, KEYWORDS } from './reports';

const OPTIONS = { ...BY_TEXT, holdOut: 0 };
const dropLabels = (reports) => reports.map(({ narrative }) => ({ narrative }));
const computeMean = (values) =>
  values.reduce((sum, value) => sum + Number(value), 0) / values.length;
const computeAccuracy = (predictions, reports) =>
  computeMean(predictions.map(({ labels }, i) => labels[0] === reports[i].hazard));

async function createPipeline(reports, options = {}) {
  return (
    await trainPipeline(tableFromRecords(reports), trainOptions.parse({ ...OPTIONS, ...options }))
  ).pipeline;
}

async function encodeReports({ encoder }, reports) {
  const table = tableFromRecords(reports);
  const rows = (await Array.fromAsync(table.batches())).flat();
  return (await new TableEncoder(encoder, table, {}).encodeRows(rows)).encoded;
}

async function learnReports(pipeline, reports) {
  const update = new IncrementalUpdate(pipeline, tableFromRecords(reports), {});
  await update.plan();
  return update.apply();
}

it("has as many n-grams as scikit-learn's word and char_wb analyzers", () => {
  // CountVectorizer(ngram_range=(1, 2)) and (analyzer='char_wb', ngram_range=(4, 4)) on 'smoke cabin smoke'.
  const builder = new SparseBuilder(2 ** 20);
  new NgramHasher({ bucketCount: 2 ** 20 }).encodeWords(['smoke', 'cabin', 'smoke'], builder, 0);
  builder.endRow();
  const { indices, values } = builder.build();
  expect(indices.filter((bucket) => bucket < 2 ** 19).length).toBe(4);
  expect(indices.filter((bucket) => bucket >= 2 ** 19).length).toBe(8);
  expectClose([...new Set(values)], [1 + Math.LN2, 1]);
});

describe('from category names', () => {
  const reports = createSyntheticReports(90);

  it('predicts from descriptions, with no label column, and keeps the categories', async () => {
    const taxonomy = Object.entries(KEYWORDS).map(([name, words]) => ({
      name,
      description: words.join(', '),
    }));
    const model = await HazardModel.train(dropLabels(reports), { ...OPTIONS, taxonomy });
    expect(computeAccuracy(await model.predict(reports), reports)).toBeGreaterThan(0.95);
    await model.learn([{ ...reports[0], hazard: 'Equipment' }, reports[1]]);
    await model.unlearn([reports[1]]);
    expect(model.categories.map(({ label, rows }) => [label, rows])).toEqual([
      ['equipment', 1],
      ['environment', 0],
      ['people', 0],
    ]);
  });

  it('relates names to reports through an encoder, also after loading', async () => {
    const encode = async (text) => {
      const matches = Object.entries(KEYWORDS).map(([name, words]) =>
        [name, ...words].some((word) => text.includes(word)),
      );
      return Float32Array.from(matches, Number);
    };
    const encoder = { name: 'topics', encode };
    const taxonomy = Object.keys(KEYWORDS).map((name) => ({ name }));
    const model = await HazardModel.train(dropLabels(reports), { ...OPTIONS, taxonomy, encoder });
    const directory = createTempDirectory();
    await model.save(directory);
    const loaded = await HazardModel.load(directory, { loadEncoder: async () => encoder });
    expect(computeAccuracy(await loaded.predict(reports), reports)).toBe(1);
    // This text has a zero embedding.
    expect((await loaded.predict([{ narrative: 'gate' }]))[0].confidence).toBeGreaterThan(0);
  });

  it('has a prior that matches the words of a description, apart from the embedding', async () => {
    // The embedding depends only on the text's length, so it is noise.
    const encode = async ({ length }) => Float32Array.of(Math.cos(length), Math.sin(length));
    const taxonomy = Object.entries(KEYWORDS).map(([name, words]) => ({
      name,
      description: words.join(' '),
    }));
    const options = { ...OPTIONS, taxonomy, encoder: { name: 'lengths', encode } };
    const pipeline = await createPipeline(dropLabels(reports), options);
    const { categories } = await pipeline.textClassifier.toState();
    const features = pipeline.classifier.weightRows(await encodeReports(pipeline, reports));
    const scorer = new PriorScorer(
      categories.map(({ prior }) => prior),
      2,
    );
    const scores = reports.map((_, i) => {
      const row = getSparseRow(features, i);
      return scorer
        .computeScores(row, new Float32Array(2))
        .map((score, k) => score + categories[k].prior.offset);
    });
    expect(scores.map((row) => categories[row.indexOf(Math.max(...row))].name)).toEqual(
      reports.map(({ hazard }) => hazard),
    );
  });

  it('starts with no category, and needs a text column', async () => {
    const model = await HazardModel.train(dropLabels(reports), { ...OPTIONS, taxonomy: [] });
    expect((await model.predict([reports[0]]))[0]).toMatchObject({ labels: [], confidence: 0 });
    const options = { label: 'hazard', ignore: ['narrative'], taxonomy: [{ name: 'people' }] };
    await expect(HazardModel.train(reports, options)).rejects.toThrow('text column');
  });
});

it('has a mean confidence near its accuracy when a third of the labels are random', async () => {
  const random = new Random(1);
  const [training, test] = [300, 600].map((count, seed) =>
    createSyntheticReports(count, seed).map((report) =>
      random.uniform() < 1 / 3
        ? { ...report, hazard: Object.keys(KEYWORDS)[random.integer(3)] }
        : report,
    ),
  );
  const predictions = await (
    await HazardModel.train(training, OPTIONS)
  ).predict(test, { evidence: 0 });
  const accuracy = computeAccuracy(predictions, test);
  expect(accuracy).toBeLessThan(0.85);
  expect(
    Math.abs(computeMean(predictions.map(({ confidence }) => confidence)) - accuracy),
  ).toBeLessThan(0.06);
});

it('flags a text that resembles no category, and still predicts one', async () => {
  const model = await HazardModel.train(createSyntheticReports(60), OPTIONS);
  const [unrelated, related] = await model.predict([
    { narrative: 'Whisk the eggs with sugar and flour' },
    createSyntheticReports(1, 1)[0],
  ]);
  expect(unrelated).toMatchObject({
    unfamiliar: true,
    labels: [expect.any(String)],
    warnings: [expect.stringContaining('resembles no category')],
  });
  expect(unrelated.confidence).toBeLessThanOrEqual(0.25);
  expect(related).toMatchObject({ unfamiliar: false, warnings: [] });
});

it('flags a text whose words are all known, but each from one report only', async () => {
  const strayWords = ['whisk', 'eggs', 'sugar', 'flour'];
  const reports = createSyntheticReports(120).map((report, i) =>
    i < strayWords.length
      ? { ...report, narrative: `${report.narrative} ${strayWords[i]}` }
      : report,
  );
  const model = await HazardModel.train(reports, OPTIONS);
  const [unrelated, ...related] = await model.predict([
    { narrative: strayWords.join(' ') },
    ...createSyntheticReports(100, 1),
  ]);
  expect(unrelated.unfamiliar).toBe(true);
  expect(related.filter(({ unfamiliar }) => unfamiliar)).toEqual([]);
});

it('cites and marks whole Chinese words', async () => {
  const texts = {
    甲: ['仓库的显示器损坏', '车间的显示器过期'],
    乙: ['仓库的电线裸露', '车间的电线老化'],
  };
  const reports = Object.entries(texts).flatMap(([hazard, list]) =>
    list.map((narrative) => ({ narrative, hazard })),
  );
  const narrative = '车间的显示器损坏';
  const [{ evidence }] = await (await HazardModel.train(reports, OPTIONS)).predict([{ narrative }]);
  expect(segmentWords(narrative)).toEqual(['车间', '的', '显示器', '损坏']);
  expect(
    evidence
      .map(({ value }) => value)
      .slice(0, 2)
      .sort(),
  ).toEqual(['损坏', '显示器'].sort());
  expect(highlightWords(narrative, ['显示器']).filter(({ marked }) => marked)).toEqual([
    { text: '显示器', marked: true },
  ]);
});

it('uses an interaction of numbers in a table that also has text', async () => {
  const random = new Random(2);
  const [training, test] = [240, 200].map((count, seed) =>
    createSyntheticReports(count, seed).map(({ narrative }) => {
      const [x, y] = [random.normal(), random.normal()];
      return { narrative, x, y, hazard: x * y > 0 ? 'same' : 'opposite' };
    }),
  );
  const model = await HazardModel.train(training, { ...OPTIONS, features: ['x', 'y'] });
  const directory = createTempDirectory();
  await model.save(directory);
  const predictions = await (await HazardModel.load(directory)).predict(test);
  expect(computeAccuracy(predictions, test)).toBeGreaterThan(0.85);
  expect(['x', 'y']).toContain(predictions[0].evidence[0].column);
});

it('gives held-out predictions that do not know their own label', async () => {
  const reports = createSyntheticReports(60).with(0, {
    ...createSyntheticReports(1)[0],
    hazard: 'people',
  });
  const pipeline = await createPipeline(reports);
  const [{ labels, prediction }] = await pipeline.classifier.sampleHeldOut();
  expect([labels, prediction.labels]).toEqual([['people'], ['equipment']]);
  const examples = {
    encoded: await encodeReports(pipeline, [reports[0]]),
    labels: [labels],
    positions: [0],
  };
  expectClose(await pipeline.classifier.predictHeldOut(examples), [prediction]);
});

it('merges categories as if the rows had been learned under one name', async () => {
  const [first, later] = [createSyntheticReports(9), createSyntheticReports(20, 1)];
  const [merged, direct] = [await createPipeline(first), await createPipeline(first)];
  await learnReports(
    merged,
    later.map((report, i) => (i % 2 ? { ...report, hazard: `old ${report.hazard}` } : report)),
  );
  await merged.renameLabels(new Map(Object.keys(KEYWORDS).map((name) => [`old ${name}`, name])));
  await learnReports(direct, later);
  expect(merged.classifier.counts).toEqual(direct.classifier.counts);
  expectClose(await merged.classifier.outputWeights(), await direct.classifier.outputWeights());
  expect(await learnReports(merged, later)).toMatchObject({ unchanged: 20 });
});

it('is due for a refit when its rows have doubled, and then equals a new fit', async () => {
  const reports = createSyntheticReports(110);
  const pipeline = await createPipeline(reports.slice(0, 20));
  expect(await learnReports(pipeline, reports.slice(20, 60))).toMatchObject({ refitDue: false });
  expect(await learnReports(pipeline, reports.slice(60))).toMatchObject({ refitDue: true });
  await pipeline.refit();
  expect(pipeline.isRefitDue).toBe(false);
  const trained = await createPipeline(reports);
  expect(pipeline.textClassifier.weighting.state.frequencies).toEqual(
    trained.textClassifier.weighting.state.frequencies,
  );
  const encoded = await encodeReports(pipeline, createSyntheticReports(30, 1));
  const [actual, expected] = await Promise.all(
    [pipeline, trained].map(({ classifier }) => classifier.predict(encoded)),
  );
  expect(actual.map(({ labels }) => labels)).toEqual(expected.map(({ labels }) => labels));
});

it('stays within its memory budget, and keeps the rows of a rare category', async () => {
  const pipeline = await createPipeline(createSyntheticReports(6));
  const model = new TextRegression(
    pipeline.encoder,
    await pipeline.textClassifier.toState(),
    20_000,
  );
  const features = model.getFeatures(0);
  for (let i = 0; i < 1000; i++)
    model.addRows([[i % 200 === 0 ? 'people' : 'equipment']], () => features);
  expect(model.solver.entryCount).toBeLessThanOrEqual(20_000);
  expect([...model.rows.values()].filter(([label]) => label === 'people').length).toBe(7);
});

it('asks first for small margins in categories with few rows, and spreads a batch over categories', () => {
  const candidates = [
    ['common', 0.1],
    ['rare', 0.3],
    ['rare', 0.2],
    ['rare', 0.25],
    ['common', 0.9],
  ].map(([label, margin]) => ({ labels: [label], confidence: 0.5, margin }));
  expect(rankForReview(candidates, { labels: ['common', 'rare'], counts: [5, 0] }, 4)).toEqual([
    2, 0, 3, 1,
  ]);
});
