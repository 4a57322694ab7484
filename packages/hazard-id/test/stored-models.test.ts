// The fixtures were trained on synthetic reports and saved in format 1. They are never made again.
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { createTempDirectory, expectClose } from '@fewlabel/test-kit';
import { expect, it } from 'vitest';
import { HazardModel } from '../src';

const getFixturePath = (name) =>
  fileURLToPath(new URL(`fixtures/format-1/${name}`, import.meta.url));
const {
  probes,
  lesson: update,
  ...models
} = JSON.parse(readFileSync(getFixturePath('expected.json'), 'utf8'));

it.each(['default', 'paper'])('the stored %s model predicts and learns as it did', async (name) => {
  const [original, directory] = [
    await HazardModel.load(getFixturePath(name)),
    createTempDirectory(),
  ];
  const { state } = JSON.parse(readFileSync(getFixturePath(`${name}/model.json`), 'utf8'));
  await original.save(directory);
  const model = await HazardModel.load(directory);
  expect(model).toMatchObject({ schema: state.schema, training: state.training });
  expect(await model.predict(probes)).toEqual(await original.predict(probes));
  const predictRankings = async () => (await model.predict(probes)).map(({ ranking }) => ranking);
  expectClose(await predictRankings(), models[name].before, 1e-4);
  expect(await model.learn(update)).toMatchObject({ learned: 3, corrected: 1, unchanged: 1 });
  expectClose(await predictRankings(), models[name].after, 1e-4);
});
