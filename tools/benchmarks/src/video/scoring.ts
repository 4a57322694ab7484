// Trains a model per seed, and scores its detections.
import { hash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { ActionModel, type TrainOptions, type VideoExample } from '@fewlabel/cvae-loc';
import { evaluateDetections, toResults, type Detection, type Truth } from '@fewlabel/inspection';
import { getCachedPath } from '../harness/files.js';
import { getSeeds, settings } from '../harness/settings.js';
import { toPercent, toSeconds, type Row } from '../reporting/values.js';

/** The detections of one model per seed. */
export type SeedDetections = readonly (readonly Detection[])[];

export interface Runs {
  readonly detections: SeedDetections;
  /** The mean CPU time of training, including the extraction of any features that are not cached. */
  readonly cpuSeconds?: number;
}

/** Returns the directory of the model. With `--cache`, seeds can be trained by separate processes. */
function trainCached(examples: readonly VideoExample[], options: TrainOptions): Promise<string> {
  return getCachedPath(
    `action-${hash('sha256', JSON.stringify([examples, options]))}`,
    async (directory) => {
      const start = process.cpuUsage();
      const model = await ActionModel.train(examples, { ...options, threads: settings.threads });
      const { user, system } = process.cpuUsage(start);
      writeFileSync(`${directory}.cpu`, String((user + system) / 1e6));
      await model.save(directory);
      model.dispose();
    },
  );
}

/** `useModel` is called with each model after it has detected. */
export async function trainAndDetect(
  examples: readonly VideoExample[] | ((seed: number) => readonly VideoExample[]),
  videos: readonly string[],
  options: TrainOptions = {},
  useModel?: (model: ActionModel, detections: readonly Detection[]) => Promise<void>,
): Promise<Runs> {
  const detections: Detection[][] = [];
  let cpuSeconds = 0;
  for (const index of getSeeds()) {
    const seed = settings.seed + index;
    const directory = await trainCached(
      typeof examples === 'function' ? examples(seed) : examples,
      { ...options, seed },
    );
    cpuSeconds += Number(readFileSync(`${directory}.cpu`, 'utf8')) / getSeeds().length;
    const model = await ActionModel.load(directory, { threads: settings.threads });
    detections.push(await model.predict(videos));
    await useModel?.(model, detections[index]);
    model.dispose();
  }
  return { detections, cpuSeconds };
}

/** Yields a row of the main table, and one of the table `thresholds`. */
export function* scoreDetections(
  method: string,
  { detections, cpuSeconds }: Runs,
  truth: Truth,
): Generator<Row> {
  const scores = detections.map((run) => evaluateDetections(toResults(run), truth));
  const frameAucs = scores.flatMap(({ frameAuc }) => frameAuc ?? []);
  const labels = { Method: method };
  yield {
    labels,
    values: {
      'mAP@0.5': toPercent(scores.map(({ mAP }) => mAP[0.5])),
      'Mean over 0.1–0.5': toPercent(scores.map(({ meanMAP }) => meanMAP)),
      'Frame AUC': frameAucs.length > 0 ? toPercent(frameAucs) : undefined,
      'Training CPU time': cpuSeconds === undefined ? undefined : toSeconds(cpuSeconds),
    },
  };
  const toMean = (fractions: number[]): number => toPercent(fractions).value;
  const byThreshold = Object.keys(scores[0].mAP).map((tIoU) => [
    `@${tIoU}`,
    toMean(scores.map(({ mAP }) => mAP[tIoU])),
  ]);
  yield { table: 'thresholds', labels, values: Object.fromEntries(byThreshold) };
}

/** The average precision of each label at tIoU 0.5, as a row of the table `labels`. */
export function scoreLabels(method: string, { detections }: Runs, truth: Truth): Row {
  const scores = detections.map((run) => evaluateDetections(toResults(run), truth).labels);
  const entries = scores[0].map(({ label }, i) => [
    label,
    toPercent(scores.map((labels) => labels[i].averagePrecision)),
  ]);
  return { table: 'labels', labels: { Method: method }, values: Object.fromEntries(entries) };
}

/** Scores a baseline without localization: one proposal per label, over the full video, with that label's highest score. */
export function scoreWholeVideoBaseline({ detections }: Runs, truth: Truth): Generator<Row> {
  const removeLocalization = (detection: Detection): Detection => ({
    ...detection,
    activity: detection.activity.map(() => Math.max(...detection.activity)),
    proposals: detection.labels.map((label) => ({
      label,
      score: detection.proposals.find((action) => action.label === label)?.score ?? 0,
      segment: [0, detection.duration],
    })),
  });
  return scoreDetections(
    'whole video',
    { detections: detections.map((run) => run.map(removeLocalization)) },
    truth,
  );
}
