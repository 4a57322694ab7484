// The models in fixtures/format-1 were saved by version 0.1.0, from synthetic rows.
import { join } from 'node:path';
import { createTempDirectory, expectClose } from '@fewlabel/test-kit';
import { expect, it } from 'vitest';
import { classifierStateSchema, ElmClassifier, ElmRegressor } from '../src';
import { createBlobs } from './data';
import expected from './fixtures/format-1/predictions.json';

const OPTIONS = { nodes: 5 };

it.each([
  ['single-label', ElmClassifier],
  ['multi-label', ElmClassifier],
  ['regressor', ElmRegressor],
])('loads a format 1 %s model with unchanged predictions', async (name, Model) => {
  const model = await Model.load(join(import.meta.dirname, 'fixtures/format-1', name));
  expectClose(await model.predict(expected.inputs), expected[name], 1e-12);
});

it('rejects a state with a missing key or inconsistent dimensions', async () => {
  const state = await (await ElmClassifier.train(createBlobs(30), OPTIONS)).toState();
  expect(classifierStateSchema.parse(state)).toEqual(state);
  for (const change of [
    { calibration: { multiLabel: false } },
    { labels: ['a'] },
    { layer: { ...state.layer, firstLink: 1 } },
    { readout: { ...state.readout, packedGram: new Float64Array(1) } },
  ])
    expect(classifierStateSchema.safeParse({ ...state, ...change }).success).toBe(false);
});

it('does not store a label after its last row is unlearned', async () => {
  const { inputs, labels } = createBlobs(30);
  const labelSets = labels.map((label) => [label]).with(0, ['confidential']);
  const model = await ElmClassifier.train({ inputs, labels: labelSets }, OPTIONS);
  await model.unlearn({ inputs: [inputs[0]], labels: [labelSets[0]] });
  expect(JSON.stringify(await model.toState())).not.toContain('confidential');
});

it('replaces a model that has learned since training only with overwrite', async () => {
  const directory = join(await createTempDirectory(), 'model');
  const trainModel = () => ElmClassifier.train(createBlobs(30), OPTIONS);
  await (await trainModel()).save(directory);
  const updated = await trainModel();
  await updated.learn(createBlobs(3, 1));
  await updated.save(directory);
  const retrained = await trainModel();
  await expect(retrained.save(directory)).rejects.toMatchObject({ code: 'UNSAFE_OUTPUT' });
  await retrained.save(directory, { overwrite: true });
  expect((await ElmClassifier.load(directory)).position).toBe(30);
});
