// These models were trained on synthetic data by format version 1. Never regenerate them.
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { loadModel, saveModel } from '@fewlabel/core';
import { createSuiteDirectory, expectClose } from '@fewlabel/test-kit';
import { expect, it } from 'vitest';
import { ActionModel } from '../src/index.js';
import { getFixturePath, readFixture } from './helpers.js';

const getPath = createSuiteDirectory();

// Another ffmpeg or processor may round pixels differently, which moves a pose a little.
it.each([
  ['pose', 'round.mp4', { timeline: 0.21, activity: 0.1 }],
  ['paper', 'round.npy', { timeline: 0.001, activity: 0.001 }],
])('the stored %s model predicts as it did', async (name, input, tolerances) => {
  const model = await ActionModel.load(getFixturePath(name), { cache: getPath('cache') });
  const [detection] = await model.predict([getFixturePath(input)]);
  for (const [field, tolerance] of Object.entries(tolerances))
    expectClose(detection[field], readFixture('stored/expected.json')[name][field], tolerance);
});

it('rejects a corrupt model and a newer format version', async () => {
  cpSync(getFixturePath('pose'), getPath('model'), { recursive: true });
  const tensors = `model/${readdirSync(getPath('model')).find((name) => name.startsWith('tensors'))}`;
  getPath(tensors, readFileSync(getPath(tensors)).fill(1, 5000, 5004));
  await expect(ActionModel.load(getPath('model'))).rejects.toThrow(/model: the model is corrupt/);
  getPath(
    'model/model.json',
    JSON.stringify({ ...readFixture('stored/pose/model.json'), version: 3 }),
  );
  await expect(ActionModel.load(getPath('model'))).rejects.toThrow(/model: format version 3/);
});

it('loads the training report of a stored model, and saves the same keys again', async () => {
  const { state } = readFixture('stored/pose/model.json');
  const model = await ActionModel.load(getFixturePath('pose'));
  expect(model.training).toMatchObject(state.training);
  expect(model.training.warningDetails.map(({ text }) => text)).toEqual(state.training.warnings);
  await model.save(getPath('copy'));
  expect(JSON.parse(readFileSync(getPath('copy/model.json'), 'utf8')).state).toMatchObject(state);
});

it('rejects a state with a missing key, and names the key', async () => {
  const format = { name: 'action-model', version: 1 };
  const { state } = await loadModel(getFixturePath('paper'), format);
  await saveModel(getPath('invalid'), format, {
    ...state,
    scaler: { ...state.scaler, most: undefined },
  });
  await expect(ActionModel.load(getPath('invalid'))).rejects.toThrow(/scaler\.most/);
});
