// Trains a model's networks from examples, from scratch or from a base model.
import { basename } from 'node:path';
import { FewlabelError, reportProgress, type RunControls } from '@fewlabel/core';
import type { Engine, NamedValues } from '@fewlabel/nn-runtime';
import { normalizeLabel } from '@fewlabel/table-io';
import { Detector } from '../detection/detector.js';
import { isNpy } from '../features/feature-kind.js';
import {
  createNpyFeatureSet,
  openVideoFeatureSet,
  reopenFeatureSet,
  type FeatureSet,
} from '../features/feature-set.js';
import type { RecordingReader } from '../jobs/recording-reader.js';
import { messages } from '../messages.js';
import { encodeModelSpec, encodeModelState, type ModelState } from '../model-state.js';
import { transferWeights } from '../network/layers.js';
import type { TrainSettings } from '../options.js';
import type { ModelSpec } from '../recipes/recipe.js';
import { RECIPES } from '../recipes/registry.js';
import type { Bag } from './bags.js';
import { planCheckpoints } from './checkpoints.js';
import type { GroupedExamples } from './examples.js';
import { MIN_HELD_OUT_RECORDINGS, type Folds } from './folds.js';
import { evaluateHeldOut, type HeldOutBag, type HeldOutResult } from './held-out.js';
import { isInTrainingSet, listTrainingFiles } from './training-files.js';
import { readTrainingSet } from './training-set.js';

/** The width of I3D's RGB and flow features, concatenated. */
const TWO_STREAM_WIDTH = 2048;

/** Chooses the features from the examples' file type, the settings and the `base` model. */
export async function selectFeatureSet(
  { videos }: GroupedExamples,
  { snippetSeconds, streams, backbone, recipe }: TrainSettings,
  base?: ModelState,
): Promise<FeatureSet> {
  const files = [...videos.keys()];
  const hasNpy = files.some(isNpy);
  const file = files.find((other) => isNpy(other) !== isNpy(files[0]));
  if (file !== undefined)
    throw new FewlabelError('INVALID_DATA', messages.mixedFileTypes({ first: files[0] }), { file });
  if (!hasNpy && (snippetSeconds ?? streams) !== undefined) {
    const option = snippetSeconds === undefined ? 'streams' : 'snippetSeconds';
    throw new FewlabelError('INVALID_OPTION', messages.optionRequiresNpy({ option }));
  }
  if (hasNpy && backbone !== undefined)
    throw new FewlabelError('INVALID_OPTION', messages.backboneWithNpy());
  if (base?.recipe === 'postures')
    throw new FewlabelError('INVALID_OPTION', messages.baseWithoutWeights());
  if (base && recipe !== undefined && recipe !== base.recipe) {
    const detail = messages.baseRecipeMismatch({ recipe, baseRecipe: base.recipe });
    throw new FewlabelError('INVALID_OPTION', detail);
  }
  if (base)
    return reopenFeatureSet(
      { ...base.features, ...(snippetSeconds && { snippetSeconds }) },
      backbone,
    );
  return hasNpy ? createNpyFeatureSet(snippetSeconds) : openVideoFeatureSet(backbone);
}

function inferStreams(
  { kind, networkFiles }: FeatureSet,
  width: number,
  streamCount = width === TWO_STREAM_WIDTH ? 2 : 1,
): ModelSpec['streams'] {
  if (kind.name === 'snippets')
    return networkFiles.map((file) => basename(file, '.onnx') as 'rgb' | 'flow');
  if (streamCount === 2 && width % 2 === 1)
    throw new FewlabelError('INVALID_OPTION', messages.oddWidthForTwoStreams({ width }));
  return streamCount === 2 ? ['rgb', 'flow'] : ['rgb'];
}

/** Detects in each fold's recordings with the one network that has not trained on them. */
async function scoreFolds(
  state: ModelState,
  bags: readonly Bag[],
  folds: Folds,
  engine: Engine,
  controls: RunControls,
): Promise<HeldOutResult | undefined> {
  const [results, stage] = [[] as HeldOutBag[], messages.scoringHeldOut()];
  const total = bags.filter(({ track }) => folds.has(track.file)).length;
  for (const [fold, network] of state.networks.entries()) {
    const foldBags = bags.filter(({ track }) => folds.get(track.file) === fold);
    const detector = new Detector({ ...state, networks: [network] }, engine);
    try {
      for (const [track, group] of Map.groupBy(foldBags, (bag) => bag.track)) {
        await reportProgress(controls, { stage, done: results.length, total });
        const { located } = await detector.locateActions(track, controls);
        const occurrences = located.map((actions) => actions.occurrences);
        for (const bag of group) results.push({ bag, occurrences });
      }
    } finally {
      await detector.dispose();
    }
  }
  return evaluateHeldOut(results, state.labels);
}

export async function trainModelState(
  examples: GroupedExamples,
  reader: RecordingReader,
  engine: Engine,
  settings: TrainSettings,
  base?: ModelState,
): Promise<ModelState> {
  const { labels } = examples;
  const { featureSet } = reader;
  const recipe = base && base.recipe !== 'postures' ? base.recipe : (settings.recipe ?? 'default');
  const { bags, moments, recordings, report } = await readTrainingSet(examples, reader, settings);
  if (base && featureSet.kind.name !== 'pose' && base.scaler.mean.length !== moments.width) {
    const widths = { actual: moments.width, expected: base.scaler.mean.length };
    throw new FewlabelError('SHAPE_MISMATCH', messages.baseWidthMismatch(widths));
  }
  const trainingFiles = await listTrainingFiles(recordings, base?.trainingFiles, settings.signal);
  const spec: ModelSpec = {
    labels,
    features: featureSet.kind,
    scaler: base?.scaler ?? RECIPES[recipe].createScaler(moments, featureSet.kind),
    streams: base?.streams ?? inferStreams(featureSet, moments.width, settings.streams),
  };
  const baseKeys = base?.labels.map(normalizeLabel) ?? [];
  const baseColumns = labels.map((label) => baseKeys.indexOf(normalizeLabel(label)));
  const initializeWeights = (initial: NamedValues, network: number): NamedValues =>
    base
      ? transferWeights(initial, base.networks[network % base.networks.length], baseColumns)
      : initial;
  const getCheckpointLocation = await planCheckpoints(bags, settings, [
    recipe,
    encodeModelSpec(spec),
    base && encodeModelState(base),
  ]);
  const { folds, ...weights } = await RECIPES[recipe].fit(bags, spec, {
    ...settings,
    engine,
    base,
    initializeWeights,
    getCheckpointLocation,
  });
  const state = {
    ...spec,
    ...weights,
    recipe,
    isVersion1: false,
    corrections: [],
    training: report,
    trainingFiles,
  };
  // A recording that the base model may have trained on is not held out from any network.
  const unseenFolds = new Map(folds);
  for (const recording of base ? recordings : [])
    if (base && (await isInTrainingSet(recording, base.trainingFiles, settings.signal)) !== false)
      unseenFolds.delete(recording.file);
  if (unseenFolds.size < MIN_HELD_OUT_RECORDINGS) return state;
  const result = await scoreFolds(state, bags, unseenFolds, engine, settings);
  if (!result) return state;
  const { calibration, heldOut, moments: reviewMoments } = result;
  return { ...state, calibration, training: { ...report, heldOut, moments: reviewMoments } };
}
