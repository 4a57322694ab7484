// The fixture was trained from tiny-bert on synthetic examples and saved in format 1. It is never made again.
import { readFileSync } from 'node:fs';
import { loadModel, saveModel } from '@fewlabel/core';
import { createTempDirectory, expectClose } from '@fewlabel/test-kit';
import { expect, it } from 'vitest';
import * as z from 'zod';
import { RelationModel } from '../src/index.js';
import { getFixturePath } from './examples.js';

it('the stored model predicts and extracts as it did', async () => {
  const expected = JSON.parse(readFileSync(getFixturePath('format-1/expected.json'), 'utf8'));
  const options = { precision: 'float32', threads: 1 };
  const model = await RelationModel.load(getFixturePath('format-1/model'), options);
  const predictions = (await model.predict(expected.probes)).map(
    ({ relation, confidence, ranking }) => ({ relation, confidence, ranking }),
  );
  expectClose(predictions, expected.predictions, 1e-4);
  const { triples } = await model.extract([expected.document]);
  expectClose(JSON.parse(JSON.stringify(triples)), expected.triples, 1e-3);
  model.dispose();
});

const RAW_FORMAT = { name: 'relation-model', version: 1, schema: z.looseObject({}) };

it('retains every stored field when it is loaded and saved', async () => {
  const directory = createTempDirectory();
  await (await RelationModel.load(getFixturePath('format-1/model'))).save(directory);
  const { state } = await loadModel(getFixturePath('format-1/model'), RAW_FORMAT);
  expect((await loadModel(directory, { ...RAW_FORMAT, version: 2 })).state).toMatchObject(state);
});

it('reports that it has no record of its training rows', async () => {
  const model = await RelationModel.load(getFixturePath('format-1/model'));
  const { warningDetails } = await model.evaluate([
    { text: 'fire caused smoke', h: { name: 'fire' }, t: { name: 'smoke' }, relation: 'cause' },
  ]);
  expect(warningDetails).toMatchObject([{ code: 'relext.trainingRowsUnknown' }]);
});

it('rejects a state with a missing key, and names the key', async () => {
  const directory = createTempDirectory();
  const { state } = await loadModel(getFixturePath('format-1/model'), RAW_FORMAT);
  await saveModel(directory, RAW_FORMAT, { ...state, maxTokens: undefined });
  await expect(RelationModel.load(directory)).rejects.toMatchObject({
    code: 'INVALID_MODEL',
    message: expect.stringContaining('maxTokens'),
  });
});
