// What a saved model reveals of its training rows, before and after unlearning.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { loadModel, Random } from '@fewlabel/core';
import { createTempDirectory, expectClose } from '@fewlabel/test-kit';
import { expect, it } from 'vitest';
import { HazardModel } from '../src';
import { NgramHasher } from '../src/encoding/ngrams';
import { MODEL_FORMAT } from '../src/stored-model';
import { BY_TEXT, createSyntheticReports } from './reports';

async function saveAndRead(model) {
  const directory = createTempDirectory();
  await model.save(directory);
  const bytes = Buffer.concat(
    readdirSync(directory).map((name) => readFileSync(join(directory, name))),
  );
  return { directory, bytes, state: (await loadModel(directory, MODEL_FORMAT)).state };
}

/** Decodes the first field of every RBF center: a node's weights are [2γa, −γ, −γ‖a‖²]. */
function decodeCenters({ classifier, inputLayer, encoder }) {
  const { rows, columns, data } = classifier.layer.weights;
  const { knots } = encoder.fields[0];
  return Array.from({ length: columns }, (_, node) => {
    const gamma = -data[(rows - 2) * columns + node];
    return knots.slice(1).reduce((value, knot, bin) => {
      const input = data[bin * columns + node] / (2 * gamma) / inputLayer.scales[bin];
      const isBeyondKnots = (bin === 0 && input < 0) || (bin === knots.length - 2 && input > 1);
      const base = input > 1 ? 1 : 0;
      return (
        value + (knot - knots[bin]) * (isBeyondKnots ? base + Math.atanh(input - base) : input)
      );
    }, knots[0]);
  });
}

it('stores no salary in the centers, the bin edges or as a number', async () => {
  const random = new Random(3);
  const reports = Array.from({ length: 40 }, (_, i) => ({
    salary: 30_000 + random.integer(9_000_000) / 100,
    age: 20 + random.integer(40),
    hazard: ['fire', 'fall'][i % 2],
  }));
  const model = await HazardModel.train(reports, { label: 'hazard' });
  await model.unlearn(reports.slice(0, 10));
  const { state, bytes } = await saveAndRead(model);
  const centers = decodeCenters(state);
  // The decoding works: the centers cover the range of salaries.
  expect(centers.filter((value) => value > 30_000 && value < 120_000).length).toBeGreaterThan(30);
  for (const { salary } of reports) {
    const stored = [...centers, ...state.encoder.fields[0].knots];
    expect(stored.filter((value) => Math.abs(value - salary) < 1)).toEqual([]);
    expect(bytes.includes(Buffer.from(Float64Array.of(salary).buffer))).toBe(false);
  }
  expect(state.rowIndex.encodings.rows).toBe(0);
});

it.each([
  ['with an id', { id: 'id' }],
  ['without an id', {}],
  ['multi-label', { id: 'id', multiLabel: ';' }],
  ['with the paper recipe', { recipe: 'paper' }],
])('keeps no word, value, label or id of unlearned rows, %s', async (_, options) => {
  const remaining = createSyntheticReports(60);
  const secrets = createSyntheticReports(6, 1).map((report, i) => ({
    ...report,
    id: `secretid${i}`,
    narrative: `${report.narrative} zorblat`,
    wind: i === 0 ? 'qwindq' : report.wind,
    shift: 'quuxshift',
    hazard: 'harassment',
  }));
  const model = await HazardModel.train([...secrets, ...remaining], {
    ...BY_TEXT,
    nodes: 10,
    features: ['shift', 'wind'],
    ...options,
  });
  const findSecrets = async () => {
    const { bytes } = await saveAndRead(model);
    return ['zorblat', 'quuxshift', 'harassment', 'qwindq', 'secretid'].filter((text) =>
      bytes.includes(text),
    );
  };
  // The default recipe stores words only as hashes, which the next test follows.
  expect((await findSecrets()).length).toBeGreaterThanOrEqual(3);
  expect(await model.unlearn(secrets)).toMatchObject({ removed: 6, warnings: [] });
  expect(await findSecrets()).toEqual([]);

  const { directory, state } = await saveAndRead(model);
  const { fingerprints, dateHashes, contextHashes, idHashes } = state.rowIndex;
  for (const hashes of [fingerprints, dateHashes, contextHashes, ...idHashes])
    expect([...hashes.slice(0, 6)]).toEqual([0, 0, 0, 0, 0, 0]);
  const loaded = await HazardModel.load(directory);
  expectClose(await loaded.predict(secrets), await model.predict(secrets));
  expect(await loaded.learn([...remaining, ...secrets])).toMatchObject({
    learned: 6,
    unchanged: 60,
  });
});

it.each([{}, { id: 'id' }])(
  'keeps no hashed n-gram that only unlearned rows had, with %j',
  async (options) => {
    const remaining = createSyntheticReports(30);
    const secrets = createSyntheticReports(3, 1).map((report) => ({
      ...report,
      narrative: `${report.narrative} zqxjvw`,
    }));
    const model = await HazardModel.train([...secrets, ...remaining], { ...BY_TEXT, ...options });
    const countSecretColumns = async () => {
      const { encoder, textClassifier, rowIndex } = (await saveAndRead(model)).state;
      const secretColumns = [];
      new NgramHasher(encoder.ngrams).encodeWords(
        ['zqxjvw'],
        { add: (column) => secretColumns.push(column) },
        0,
      );
      const stored = [
        textClassifier.features.indices,
        textClassifier.weighting.columns,
        rowIndex.encodings.indices,
      ];
      return secretColumns.filter((column) => stored.some((columns) => columns.includes(column)))
        .length;
    };
    // The word, and its five character 4-grams.
    expect(await countSecretColumns()).toBe(6);
    await model.unlearn(secrets);
    expect(await countSecretColumns()).toBe(0);
  },
);

it('erases the words of a version that an edit replaced', async () => {
  const reports = createSyntheticReports(30);
  const original = reports
    .slice(0, 2)
    .map((report) => ({ ...report, narrative: `${report.narrative} zorblat` }));
  const model = await HazardModel.train([...original, ...reports.slice(2)], {
    ...BY_TEXT,
    nodes: 10,
    id: 'id',
  });
  expect(await model.learn(reports)).toMatchObject({ corrected: 2 });
  await model.unlearn(reports.slice(0, 2));
  expect((await saveAndRead(model)).bytes.includes('zorblat')).toBe(false);
});

it('says what a version-1 model keeps, also after it is saved again', async () => {
  const model = await HazardModel.load(
    fileURLToPath(new URL('fixtures/format-1/default', import.meta.url)),
  );
  const expected = {
    removed: 1,
    warnings: [expect.stringMatching(/version 1.*RBF centers\. Training again/)],
  };
  expect(await model.unlearn([{ id: 'R0-59' }])).toMatchObject(expected);
  const { directory, bytes } = await saveAndRead(model);
  expect(bytes.includes('R0-59')).toBe(false);
  expect(await (await HazardModel.load(directory)).unlearn([{ id: 'R0-58' }])).toMatchObject(
    expected,
  );
});
