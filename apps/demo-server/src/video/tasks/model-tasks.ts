// The worker tasks that run a video model. The neural runtime is loaded only by those that need it.
import { existsSync } from 'node:fs';
import { cp } from 'node:fs/promises';
import { join } from 'node:path';
import {
  addLocation,
  createProgress,
  createWarningFields,
  FewlabelError,
  type Message,
  type Progress,
  type RunControls,
} from '@fewlabel/core';
import type { ActionModel, PoseReader, VideoExample } from '@fewlabel/cvae-loc';
import { messages as actionMessages } from '@fewlabel/cvae-loc/messages';
import { deleteCachedFeatures } from '@fewlabel/cvae-loc/results';
import { getZoneCrop, PRESENCE_LABEL, renderVideo, type Detection } from '@fewlabel/inspection';
import { normalizeLabel } from '@fewlabel/table-io';
import { messages } from '../../messages.js';
import { writeJson } from '../../storage/json-files.js';
import { getDetectionPath, locateDetections } from '../detection-files.js';
import type { ModelInput, ProjectInput, RecordingInput } from '../project-input.js';
import type { Model, Poses, TrainingMethod } from '../schemas.js';
import type { Zone } from '../site-schemas.js';
import { evaluateProject } from './evaluation.js';
import { readDetection } from './recordings.js';

/** In a training job's directory: the model, and for an update the model that it was applied to. */
const [MODEL_DIRECTORY, BASE_DIRECTORY] = ['model', 'base'];

/** Loads each version of the project's model at most once. */
class ModelLoader {
  readonly models = new Map<string, ActionModel>();

  constructor(private readonly cache: string) {}

  async loadModel({ directory }: ModelInput): Promise<ActionModel> {
    const { ActionModel } = await import('@fewlabel/cvae-loc');
    const model =
      this.models.get(directory) ??
      (await ActionModel.load(join(directory, MODEL_DIRECTORY), { cache: this.cache }));
    return this.models.getOrInsert(directory, model);
  }
}

/** Calls `detect` for each recording, and writes its result at once, so that a cancelled job loses at most one. */
async function detectEach<Item extends RecordingInput & { model: ModelInput }>(
  recordings: readonly Item[],
  controls: RunControls,
  detect: (recording: Item, controls: RunControls) => Promise<Detection[]>,
): Promise<void> {
  const readingCode = actionMessages.readingVideos().code;
  for (const [index, recording] of recordings.entries()) {
    const onProgress = ({ stageDetail, done }: Progress): void =>
      controls.onProgress?.(
        createProgress({
          stage: messages.detecting(),
          done: index + (stageDetail.code === readingCode ? done : 1),
          total: recordings.length,
        }),
      );
    const [detection] = await detect(recording, { ...controls, onProgress });
    await writeJson(getDetectionPath(recording.model.directory, recording.id), {
      ...detection,
      file: recording.id,
    });
  }
}

/**
 * The newest model checks the recordings that have no detection, and those in `recheck`. The zones
 * that the checklist has gained are then added by the model that made each detection.
 */
async function updateDetections(
  input: ProjectInput,
  recheck: ReadonlySet<string>,
  loader: ModelLoader,
  controls: RunControls,
): Promise<void> {
  const [newest] = input.models;
  const modelById = await locateDetections(input.models, input.recordings);
  const pending = input.recordings
    .filter(({ id }) => !modelById.has(id) || (recheck.has(id) && modelById.get(id) !== newest))
    .map((recording) => ({ ...recording, model: newest }));
  await detectEach(pending, controls, async ({ file, model }, fileControls) =>
    (await loader.loadModel(model)).predict([file], fileControls),
  );
  const incomplete = (await evaluateProject(input)).recordings.filter(
    ({ missingZones, needsPresence }) => missingZones.length > 0 || needsPresence,
  );
  await detectEach(incomplete, controls, async (recording, fileControls) => {
    const { file, missingZones, needsPresence } = recording;
    const model = await loader.loadModel(recording.model);
    const inView = needsPresence
      ? (await model.predict([file], fileControls))[0].inView
      : undefined;
    const stored = await readDetection(recording);
    const zones = missingZones.map(({ name, polygon }) => ({ name, polygon }));
    return model.detectZones([{ ...stored, file, inView: inView ?? stored.inView }], {
      zones,
      ...fileControls,
    });
  });
}

/**
 * Each example is `partial`, since a correction says nothing about other labels or times. Presence is
 * not learned unless it is also a label, and nor is a rejection in a zone: the action may occur outside it.
 */
export function listCorrectionExamples({
  recordings,
  labels: modelLabels,
}: Pick<ProjectInput, 'recordings' | 'labels'>): VideoExample[] {
  return recordings.flatMap(({ file, corrections }) =>
    corrections.flatMap(({ labels, start, end, time, absent, zone }) => {
      if (absent && zone !== undefined) return [];
      const actions = labels.filter(
        (label) => label !== PRESENCE_LABEL || modelLabels.includes(label),
      );
      return actions.length > 0
        ? { video: file, labels: actions, start, end, time, absent, partial: true }
        : [];
    }),
  );
}

/** A correction that cannot be learned, such as an action where no pose was found, gives a warning. */
async function learnCorrections(
  model: ActionModel,
  corrections: readonly VideoExample[],
  controls: RunControls,
): Promise<Message[]> {
  try {
    if (corrections.length > 0) await model.learn(corrections, controls);
    return [];
  } catch (error) {
    if (!(error instanceof FewlabelError && error.code === 'INVALID_DATA')) throw error;
    if (corrections.length === 1)
      return [
        messages.correctionNotLearned({
          cause: addLocation(error.detail, { file: corrections[0].video }),
        }),
      ];
    // A failed call leaves the model unchanged, so bisection finds the invalid ones.
    const middle = corrections.length >> 1;
    const warnings = await learnCorrections(model, corrections.slice(0, middle), controls);
    return [...warnings, ...(await learnCorrections(model, corrections.slice(middle), controls))];
  }
}

async function createModel(
  input: ProjectInput,
  method: TrainingMethod,
  directory: string,
  controls: RunControls,
): Promise<{ model: ActionModel; warnings?: Message[] }> {
  const { ActionModel } = await import('@fewlabel/cvae-loc');
  const { cache, recordings, models } = input;
  const corrections = listCorrectionExamples(input);
  if (method === 'postures') return { model: await ActionModel.createPostureModel({ cache }) };
  if (method === 'full') {
    const tagged = recordings.flatMap(({ file, tags }) =>
      tags ? { video: file, labels: tags } : [],
    );
    // The tags define the labels. A correction of another, such as a posture, would add one without examples.
    const labels = new Set(tagged.flatMap((example) => example.labels).map(normalizeLabel));
    const applicable = corrections.filter((example) =>
      example.labels.every((label) => labels.has(normalizeLabel(label))),
    );
    return { model: await ActionModel.train([...tagged, ...applicable], { cache, ...controls }) };
  }
  // `learn` cannot be undone, so each update applies all the current corrections to the same base.
  const [previousBase, previousModel] = [BASE_DIRECTORY, MODEL_DIRECTORY].map((name) =>
    join(models[0].directory, name),
  );
  const base = join(directory, BASE_DIRECTORY);
  await cp(existsSync(previousBase) ? previousBase : previousModel, base, { recursive: true });
  const model = await ActionModel.load(base, { cache });
  return { model, warnings: await learnCorrections(model, corrections, controls) };
}

/** The new model checks the training clips again. The footage of rounds keeps its detections. */
export async function trainModel(
  { method, directory, ...input }: ProjectInput & { method: TrainingMethod; directory: string },
  controls: RunControls,
): Promise<Model> {
  const { model, warnings = [] } = await createModel(input, method, directory, controls);
  await model.save(join(directory, MODEL_DIRECTORY));
  const loader = new ModelLoader(input.cache);
  loader.models.set(directory, model);
  const models = [{ version: input.models.length + 1, directory }, ...input.models];
  const checklist =
    input.checklist.length > 0 ? input.checklist : model.labels.map((action) => ({ action }));
  const trainingClips = new Set(input.recordings.filter(({ tags }) => tags).map(({ id }) => id));
  await updateDetections(
    { ...input, models, checklist, labels: model.labels },
    trainingClips,
    loader,
    controls,
  );
  return {
    ...model.training,
    ...createWarningFields([...model.training.warningDetails, ...warnings]),
  };
}

export function detectActions(
  { recheck, ...input }: ProjectInput & { recheck: readonly string[] },
  controls: RunControls,
): Promise<void> {
  return updateDetections(input, new Set(recheck), new ModelLoader(input.cache), controls);
}

let openReader: { readonly cache: string; readonly reader: Promise<PoseReader> } | undefined;

/** The poses from `from` to `to` seconds, in the full frame or in the crop of `zone`. */
export async function readPoses({
  file,
  cache,
  from,
  to,
  zone,
}: {
  file: string;
  cache: string;
  from: number;
  to: number;
  zone?: Zone;
}): Promise<Poses> {
  const { describePeople, PoseReader, SKELETON_EDGES } = await import('@fewlabel/cvae-loc');
  if (openReader?.cache !== cache) {
    void openReader?.reader.then(
      (reader) => reader.dispose(),
      () => undefined,
    );
    openReader = { cache, reader: PoseReader.open({ cache }) };
  }
  const track = await (
    await openReader.reader
  ).readTrack(file, { crop: zone && getZoneCrop(zone) });
  return {
    edges: SKELETON_EDGES,
    people: describePeople(track, [from, to]).people.map(({ samples }) => samples),
  };
}

export async function deleteFeatures({
  file,
  cache,
}: {
  file: string;
  cache: string;
}): Promise<void> {
  await deleteCachedFeatures(file, { cache });
}

export function convertRecording(
  { file, outputFile }: { file: string; outputFile: string },
  controls: RunControls,
): Promise<void> {
  return renderVideo(file, undefined, outputFile, { overwrite: true, ...controls });
}
