import { copyFileSync } from 'node:fs';
import { createSuiteDirectory } from '@fewlabel/test-kit';
import { beforeAll, expect, it } from 'vitest';
import {
  ActionModel,
  evaluateDetections,
  readResultFiles,
  toResults,
  writeDetections,
} from '../src/index.js';
import { createSyntheticFeatures, getFixturePath } from './helpers.js';

const getPath = createSuiteDirectory();
const LABELS = ['check', 'record'];
const createExample = (name, action, seed) => ({
  video: getPath(`${name}.npy`, createSyntheticFeatures(40, [[action, 10, 18]], seed)),
  labels: [LABELS[action]],
});
const examples = [0, 1, 2, 3, 4, 5].map((i) => createExample(`train${i}`, i % 2, i));
const unseen = [createExample('test0', 0, 10), createExample('test1', 1, 11)];
const getVideos = (list) => list.map(({ video }) => video);
const createTruth = (labelsById) =>
  new Map(
    Object.entries(labelsById).map(([id, label]) => [
      id,
      { annotations: [{ label, segment: [10, 18] }] },
    ]),
  );
let model;
beforeAll(async () => {
  model = await ActionModel.train(examples, { snippetSeconds: 1, epochs: 60 });
  await model.save(getPath('model'));
});

it('recognizes training videos by content, after saving and under another name', async () => {
  copyFileSync(examples[0].video, getPath('copy.npy'));
  const loaded = await ActionModel.load(getPath('model'));
  const detections = await loaded.predict([
    examples[1].video,
    getPath('copy.npy'),
    unseen[0].video,
  ]);
  expect(detections.map(({ inTrainingSet }) => inTrainingSet)).toEqual([true, true, false]);
});

it('excludes training videos from the scores, and counts them', async () => {
  // Were the training videos scored, their wrong true labels would lower the scores.
  const truth = createTruth({ train0: 'record', train1: 'check', test0: 'check', test1: 'record' });
  await writeDetections(
    getPath('{id}.result.json'),
    await model.predict(getVideos([...examples, ...unseen])),
  );
  const evaluation = evaluateDetections(await readResultFiles([getPath('*.result.json')]), truth);
  expect(evaluation).toMatchObject({ videos: 2, excluded: 2, unverified: 0, undetected: 0 });
  expect(evaluation.mAP['0.3']).toBe(1);
});

it('gives no score if the model was trained on every video', async () => {
  const results = toResults(await model.predict([examples[0].video]));
  expect(() => evaluateDetections(results, createTruth({ train0: 'check' }))).toThrow(/train/);
});

it('counts the intervals of a label that the model does not know as missed', async () => {
  const results = toResults(await model.predict(getVideos(unseen)));
  const evaluation = evaluateDetections(results, createTruth({ test0: 'check', test1: 'climb' }));
  expect([evaluation.unknownLabels, evaluation.mAP['0.3']]).toEqual([['climb'], 0.5]);
});

it('keeps the training videos of the model that it was trained from', async () => {
  const tuned = await ActionModel.train(unseen, { from: getPath('model'), epochs: 1 });
  const files = getVideos([examples[0], unseen[0], createExample('new', 0, 20)]);
  expect((await tuned.predict(files)).map(({ inTrainingSet }) => inTrainingSet)).toEqual([
    true,
    true,
    false,
  ]);
});

it('does not claim that a video is unseen if the base model has no record', async () => {
  const tuned = await ActionModel.train(examples, { from: getFixturePath('paper'), epochs: 1 });
  const detections = await tuned.predict(getVideos([examples[0], unseen[0]]));
  expect(detections.map(({ inTrainingSet }) => inTrainingSet)).toEqual([true, undefined]);
  expect(
    evaluateDetections(toResults(detections), createTruth({ test0: 'check' })).unverified,
  ).toBe(1);
});

it("combines another program's results files, and rejects a video that occurs in two", async () => {
  const writeResults = (name, id) => getPath(name, JSON.stringify({ results: { [id]: [] } }));
  const files = [writeResults('a.json', 'first'), writeResults('b.json', 'second')];
  expect([...(await readResultFiles(files)).proposals.keys()]).toEqual(['first', 'second']);
  await expect(readResultFiles([...files, writeResults('c.json', 'first')])).rejects.toThrow(
    /c.json: .*"first"/,
  );
});
