// Each video command reads its inputs, calls the library and prints the result.
import { addLocation, FewlabelError, type RunControls } from '@fewlabel/core';
import type { LoadOptions, TrainOptions, VideoExample } from '@fewlabel/cvae-loc';
import * as results from '@fewlabel/cvae-loc/results';
import type { Detection } from '@fewlabel/cvae-loc/results';
import { expandFilePatterns } from '@fewlabel/table-io';
import { withCheckpoints } from '../checkpoints.js';
import { formatCount, formatList } from '../format.js';
import { splitLayoutFlags, type LayoutFlags } from '../table-flags.js';
import { clearProgress, createRunControls, printResult, printWarning } from '../terminal.js';
import type { JsonResults } from './json-results.js';
import { messages } from './messages.js';
import { withQueue, type QueueFlags } from './queue.js';
import { describeDetections, describeEvaluation, describeTraining } from './summaries.js';

interface JsonFlag {
  readonly json?: boolean;
}

interface OutputFlags extends JsonFlag {
  readonly out: string;
  readonly overwrite?: boolean;
}

/** `device` is any text here, which the library validates. */
type RuntimeFlags<Options> = Omit<Options, 'device'> & QueueFlags & { readonly device?: string };
export type ModelFlags = RuntimeFlags<LoadOptions> & { readonly model?: string };

/** Expands the pattern of an argument that takes one file. */
export async function expandSingleFile(pattern: string): Promise<string> {
  const files = await expandFilePatterns([pattern]);
  if (files.length === 1) return files[0];
  throw new FewlabelError('INVALID_OPTION', messages.expectedOneFile({ pattern, files }));
}

export async function readAllDetections(files: readonly string[]): Promise<Detection[]> {
  return (await Promise.all(files.map((file) => results.readDetections(file)))).flat();
}

async function predictVideos(
  videos: string[],
  { model: directory, ...flags }: ModelFlags,
  controls: RunControls,
): Promise<Detection[]> {
  if (directory === undefined) throw new FewlabelError('INVALID_OPTION', messages.modelRequired());
  results.videoIds(videos); // throws for duplicate ids before any decoding
  const { ActionModel } = await import('@fewlabel/cvae-loc');
  return withQueue(flags, async (options) => {
    const model = await ActionModel.load(directory, options as LoadOptions);
    const detections = await model.predict(videos, controls);
    clearProgress();
    for (const labels of model.training.inseparable)
      printWarning(messages.inseparableLabels({ labels }));
    return detections;
  });
}

async function readManifests(
  patterns: string[],
  layout: ReturnType<typeof splitLayoutFlags>[0],
): Promise<VideoExample[]> {
  const { readManifest } = await import('@fewlabel/cvae-loc');
  const files = await expandFilePatterns(patterns);
  return (await Array.fromAsync(files, (file) => readManifest(file, layout))).flat();
}

export async function trainModel(
  manifests: string[],
  { out, overwrite, json, ...flags }: OutputFlags & RuntimeFlags<TrainOptions> & LayoutFlags,
): Promise<void> {
  const { ActionModel } = await import('@fewlabel/cvae-loc');
  await ActionModel.checkDestination(out, { overwrite });
  const [layout, trainFlags] = splitLayoutFlags(flags);
  const examples = await readManifests(manifests, layout);
  const { training } = await withCheckpoints(out, flags.checkpoints, async (controls) => {
    const model = await withQueue(trainFlags, (options) =>
      ActionModel.train(examples, { ...(options as TrainOptions), ...controls }),
    );
    await model.save(out, { overwrite });
    return model;
  });
  clearProgress();
  for (const { video, problemDetail } of training.skipped)
    printWarning(messages.skippedVideo({ video, cause: problemDetail }));
  for (const warning of training.warningDetails) printWarning(warning);
  await printResult(json, training, [...describeTraining(training), `Saved the model in ${out}.`]);
}

export async function learnCorrections(
  manifests: string[],
  {
    model: directory,
    out = directory,
    overwrite,
    json,
    ...flags
  }: Partial<OutputFlags> & RuntimeFlags<LoadOptions> & LayoutFlags & { model: string },
): Promise<void> {
  const { ActionModel } = await import('@fewlabel/cvae-loc');
  const [layout, options] = splitLayoutFlags(flags);
  const corrections = await readManifests(manifests, layout);
  const model = await ActionModel.load(directory, options as LoadOptions);
  const report = await model.learn(corrections, createRunControls());
  await model.save(out, { overwrite });
  clearProgress();
  await printResult(json, report satisfies JsonResults['video learn'], [
    `Applied ${formatCount(corrections.length, 'row')}. The model now stores ${formatCount(report.corrections, 'correction')}.`,
    `Saved the model in ${out}.`,
  ]);
}

export async function savePostureModel({ out, overwrite, json }: OutputFlags): Promise<void> {
  const { ActionModel } = await import('@fewlabel/cvae-loc');
  const model = await ActionModel.createPostureModel();
  await model.save(out, { overwrite });
  const result: JsonResults['video postures'] = { out, labels: model.labels };
  await printResult(json, result, [`Saved a model of ${formatList(model.labels)} in ${out}.`]);
}

export async function detectActions(
  inputs: string[],
  {
    out = [],
    overwrite,
    json,
    ...flags
  }: ModelFlags & Omit<OutputFlags, 'out'> & { out?: string[] },
): Promise<void> {
  const videos = await results.findVideos(inputs);
  const outputs = [...new Set(out)];
  for (const file of outputs) await results.checkDetectionsDestination(file, videos, { overwrite });
  const detections = await predictVideos(videos, flags, createRunControls());
  const problems = detections.flatMap(({ file, problemDetail }) =>
    problemDetail ? addLocation(problemDetail, { file }) : [],
  );
  if (detections.every(({ duration }) => duration === 0)) {
    const [cause, count] = [problems[0], detections.length];
    const detail = count > 1 ? messages.noReadableVideo({ count, cause }) : cause;
    throw new FewlabelError('UNREADABLE_FILE', detail);
  }
  for (const problem of problems) printWarning(problem);
  const writtenFiles: string[] = [];
  for (const file of outputs)
    writtenFiles.push(...(await results.writeDetections(file, detections, { overwrite })));
  const ids = results.videoIds(videos);
  const result: JsonResults['video detect'] = {
    videos: detections.map((detection, i) => {
      const { file, duration, timeline, unread, problem, problemDetail, inTrainingSet } = detection;
      return {
        id: ids[i],
        file,
        duration,
        timeline,
        unread,
        problem,
        problemDetail,
        inTrainingSet,
      };
    }),
  };
  await printResult(json, result, [
    ...describeDetections(ids, detections),
    outputs.length > 0 ? `Wrote ${formatList(writtenFiles)}.` : '',
  ]);
}

export async function evaluateResults(
  files: string[],
  {
    truth,
    subset,
    encoding,
    json,
  }: JsonFlag & { truth: string; subset?: string; encoding?: string },
): Promise<void> {
  const evaluation = results.evaluateDetections(
    await results.readResultFiles(files),
    await results.readTruth(await expandSingleFile(truth), { encoding }),
    { subset },
  );
  await printResult(json, evaluation, describeEvaluation(evaluation));
}

export async function renderCaptions(
  pattern: string,
  {
    out,
    overwrite,
    detections,
    json,
    ...flags
  }: ModelFlags & OutputFlags & { detections?: string },
): Promise<void> {
  const video = await expandSingleFile(pattern);
  await results.checkRenderDestination(out, video, { overwrite });
  const controls = createRunControls();
  const candidates =
    detections === undefined
      ? await predictVideos([video], flags, controls)
      : await readAllDetections(await expandFilePatterns([detections]));
  const detection = results.findDetection(video, candidates);
  await results.renderVideo(video, detection, out, { overwrite, ...controls });
  clearProgress();
  if (detection.problemDetail) printWarning(addLocation(detection.problemDetail, { file: video }));
  const result: JsonResults['video render'] = { out, actions: detection.timeline.length };
  await printResult(json, result, [`Wrote ${out}.`]);
}

export async function convertVideo(
  pattern: string,
  { out, overwrite, frameRate, json }: OutputFlags & { frameRate?: number },
): Promise<void> {
  const video = await expandSingleFile(pattern);
  await results.renderVideo(video, undefined, out, {
    overwrite,
    frameRate,
    ...createRunControls(),
  });
  await printResult(json, { out } satisfies JsonResults['video convert'], [`Wrote ${out}.`]);
}
