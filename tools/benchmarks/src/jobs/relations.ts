// Relation training, prediction and denoising through the library.
import type { RelationExample } from '@fewlabel/relation-data';
import { denoiseFeatures, RelationModel } from '@fewlabel/relext-nt';
import { readFeatureFile, writeFeatureFile } from '../data/feature-file.js';
import { measureMedian, timeCall, timeRepeatedly, type Timed } from '../harness/timing.js';
import { predictLabels } from '../relations/scoring.js';

const WARM_UP_ROW_COUNT = 32;

export interface TrainingTask {
  readonly encoder: string;
  readonly epochs: number;
  readonly seed: number;
  readonly train: RelationExample[];
  readonly test: RelationExample[];
}

interface PredictionTask {
  readonly model: string;
  readonly examples: RelationExample[];
  /** Predict one example per call, and report the time of one call. */
  readonly singly?: boolean;
}

/** Times training alone. The result is the predicted label of each test row. */
export async function trainAndPredict({
  train: gold,
  test,
  ...options
}: TrainingTask): Promise<Timed<string[]>> {
  const { seconds, result: model } = await timeCall(() =>
    RelationModel.train({ gold }, { ...options, holdOut: 0, extraction: false }),
  );
  return { seconds, result: await predictLabels(model, test) };
}

async function loadAndWarmUp({
  model: directory,
  examples,
}: PredictionTask): Promise<RelationModel> {
  const model = await RelationModel.load(directory);
  await model.predict(examples.slice(0, WARM_UP_ROW_COUNT));
  return model;
}

export async function predictRelations(task: PredictionTask): Promise<Timed<string[]>> {
  const model = await loadAndWarmUp(task);
  const batches = task.singly ? task.examples.map((example) => [example]) : [task.examples];
  const { seconds, result } = await timeRepeatedly(() =>
    Array.fromAsync(batches, (batch) => predictLabels(model, batch)),
  );
  return { result: result.flat(), seconds: seconds / batches.length };
}

/** Scores every pair of the examples' entities that occurs in a sentence, with one encoder pass per sentence. */
export async function extractTriples({
  model: directory,
  examples,
}: PredictionTask): Promise<Timed<number>> {
  const model = await RelationModel.load(directory);
  const texts = [...new Set(examples.map(({ text }) => text))];
  const entities = [...new Set(examples.map(({ h }) => h.name))].map((name) => ({ name }));
  const options = { entities, newNames: false, byLine: true };
  await model.extract(texts.slice(0, WARM_UP_ROW_COUNT), options);
  return timeRepeatedly(async () => (await model.extract(texts, options)).passes);
}

/** Times `predict` until its first progress event, before which it only validates and tokenizes. */
export async function tokenizeExamples(task: PredictionTask): Promise<Timed<number>> {
  const model = await loadAndWarmUp(task);
  return measureMedian(async () => {
    const [controller, start] = [new AbortController(), performance.now()];
    let measurement = { seconds: NaN, result: 0 };
    const onProgress = ({ total = 0 }): void => {
      measurement = { seconds: (performance.now() - start) / 1000, result: total };
      controller.abort();
    };
    await model.predict(task.examples, { onProgress, signal: controller.signal }).catch((error) => {
      if (!controller.signal.aborted) throw error;
    });
    return measurement;
  });
}

export function embedExamples({
  model,
  examples,
  file,
}: PredictionTask & { file: string }): Promise<Timed<void>> {
  return timeCall(async () =>
    writeFeatureFile(file, await (await RelationModel.load(model)).embed(examples)),
  );
}

/** The result tells whether each label is flagged as wrong. */
export function flagLabels({
  labels,
  file,
}: {
  labels: string[];
  file: string;
}): Promise<Timed<boolean[]>> {
  const features = readFeatureFile(file, labels.length);
  return timeCall(async () =>
    (await denoiseFeatures(labels, features)).map(({ verdict }) => verdict !== 'kept'),
  );
}
