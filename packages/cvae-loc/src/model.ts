// The public model class.
import { resolve } from 'node:path';
import {
  checkModelDestination,
  controlSchema,
  FewlabelError,
  loadModel,
  parseOptions,
  saveModel,
  Turns,
  type ModelRevision,
  type RunControls,
} from '@fewlabel/core';
import type { Detection, DetectionStream, Zone } from '@fewlabel/inspection';
import type { Engine } from '@fewlabel/nn-runtime';
import * as z from 'zod';
import { createModelEngine, createUnreadableDetection, Detector } from './detection/detector.js';
import { CacheDirectory } from './features/cache/cache-directory.js';
import { FeatureCache } from './features/cache/feature-cache.js';
import { openVideoFeatureSet, reopenFeatureSet, type FeatureSet } from './features/feature-set.js';
import { LocalJobRunner } from './jobs/local-runner.js';
import { RecordingReader, type Recording } from './jobs/recording-reader.js';
import { detectRemotely, shareModel } from './jobs/remote-detection.js';
import { SlidingDetector } from './live/sliding-detector.js';
import { encodeModelState, MODEL_FORMAT, type ModelState } from './model-state.js';
import {
  loadSchema,
  saveSchema,
  trainSchema,
  type LoadOptions,
  type SaveOptions,
  type TrainOptions,
} from './options.js';
import { createPostureState } from './recipes/postures.js';
import { groupCorrections, groupExamples } from './training/examples.js';
import { learnCorrections, type LearnReport } from './training/learn.js';
import type { VideoExample } from './training/manifest.js';
import { selectFeatureSet, trainModelState } from './training/train.js';
import { isInTrainingSet, listTrainingFiles } from './training/training-files.js';
import type { TrainingReport } from './training/training-set.js';
import { addZoneDetections, requirePoses, type DetectZonesOptions } from './zones/add-zones.js';

const videosSchema = z.object({ videos: z.array(z.string()) });

/** What a model computes with. `localRunner` loads no networks if the reader has another runner. */
interface Runtime {
  readonly engine: Engine;
  readonly reader: RecordingReader;
  readonly localRunner: LocalJobRunner;
}

export function createRuntime(featureSet: FeatureSet, options: LoadOptions): Runtime {
  const { runner, split } = options;
  const engine = createModelEngine(options);
  const directory = new CacheDirectory(options.cache ?? runner?.cache);
  const cache = new FeatureCache(directory, featureSet.name);
  const localRunner = new LocalJobRunner(featureSet, cache, engine, options);
  const readerOptions = { split, isRemote: runner !== undefined };
  const reader = new RecordingReader(featureSet, cache, runner ?? localRunner, readerOptions);
  return { engine, reader, localRunner };
}

/**
 * A temporal action localization model, trained from video-level labels.
 *
 * @example
 * const model = await ActionModel.train([
 *   { video: 'monday.mp4', labels: ['walking', 'squatting check'] },
 *   { video: 'tuesday.mp4', labels: ['walking'] },
 * ]);
 * const [{ timeline }] = await model.predict(['wednesday.mp4']);
 */
export class ActionModel {
  readonly #queue = new Turns();
  readonly #detector: Detector;

  private constructor(
    state: ModelState,
    private readonly runtime: Runtime,
    private revision?: ModelRevision,
  ) {
    this.#detector = new Detector(state, runtime.engine);
  }

  private get state(): ModelState {
    return this.#detector.state;
  }

  /**
   * Creates the model that needs no training. It detects `sitting`, `squatting`, `standing` and
   * `walking` from pose geometry.
   *
   * @param options - The pose networks, the cache and the runtime.
   * @returns A model that can predict, learn and be saved like any other.
   * @throws `INVALID_OPTION`, also for a `backbone` without pose networks; `UNREADABLE_FILE`.
   * @example
   * const [{ timeline }] = await (await ActionModel.createPostureModel()).predict(['monday.mp4']);
   */
  static async createPostureModel(options?: LoadOptions): Promise<ActionModel> {
    const settings = parseOptions(loadSchema, options);
    const featureSet = await openVideoFeatureSet(settings.backbone);
    return new ActionModel(
      createPostureState(featureSet.kind),
      createRuntime(featureSet, settings),
    );
  }

  /**
   * Trains a model. A video that cannot be read is skipped, and listed in `training.skipped`.
   *
   * @param examples - Videos or .npy files, each with the actions that occur in it.
   * @param options - The recipe, features, cache and runtime.
   * @returns The trained model.
   * @throws `INVALID_OPTION`; `INVALID_DATA` if no video is usable or the labels cannot be
   *   distinguished; `SHAPE_MISMATCH`; `INVALID_MODEL` for an invalid `from`; `MISSING_PROGRAM`.
   * @example
   * const model = await ActionModel.train(await readManifest('tags.csv'), { seed: 1 });
   */
  static async train(
    examples: readonly VideoExample[],
    options?: TrainOptions,
  ): Promise<ActionModel> {
    const settings = parseOptions(trainSchema, options);
    const grouped = groupExamples(examples);
    const base =
      settings.from === undefined
        ? undefined
        : (await loadModel(settings.from, MODEL_FORMAT)).state;
    const runtime = createRuntime(await selectFeatureSet(grouped, settings, base), settings);
    try {
      const state = await trainModelState(grouped, runtime.reader, runtime.engine, settings, base);
      return new ActionModel(state, runtime);
    } catch (error) {
      await runtime.localRunner.dispose();
      throw error;
    }
  }

  /**
   * Checks that `save` would accept a directory, so that a caller can fail before training.
   *
   * @param directory - The model directory.
   * @param options - `overwrite`, as for `save`.
   * @returns A promise that resolves if the directory can be used.
   * @throws `UNSAFE_OUTPUT`, or `INVALID_OPTION` for an unwritable path.
   * @example
   * await ActionModel.checkDestination('actions');
   */
  static async checkDestination(directory: string, options?: SaveOptions): Promise<void> {
    await checkModelDestination(directory, MODEL_FORMAT.name, parseOptions(saveSchema, options));
  }

  /**
   * Loads a saved model.
   *
   * @param directory - A directory that `save` wrote.
   * @param options - The backbone's path if it has moved, the cache and the runtime.
   * @returns The model.
   * @throws `INVALID_MODEL` if the model is missing or corrupt or the backbone differs;
   *   `UNREADABLE_FILE` if the backbone is missing; `INVALID_OPTION`.
   * @example
   * const model = await ActionModel.load('actions', { threads: 2 });
   */
  static async load(directory: string, options?: LoadOptions): Promise<ActionModel> {
    const settings = parseOptions(loadSchema, options);
    const { state, revision } = await loadModel(directory, MODEL_FORMAT);
    const featureSet = await reopenFeatureSet(state.features, settings.backbone);
    return new ActionModel(state, createRuntime(featureSet, settings), revision);
  }

  /** The actions that the model detects. */
  get labels(): readonly string[] {
    return this.state.labels;
  }

  /** What the model was trained on, with the skipped videos and the warnings. */
  get training(): TrainingReport {
    return this.state.training;
  }

  /**
   * Detects actions. A file that cannot be read gets a `duration` of 0 and a `problem`, and does not
   * stop the others.
   *
   * @param videos - Paths of videos, or of .npy files if the model was trained on those.
   * @param options - `signal` and `onProgress`.
   * @returns One detection for each path, in order.
   * @throws `INVALID_OPTION`, `MISSING_PROGRAM`, `DISK_FULL`, `DISPOSED`, or a queue's `UNAVAILABLE`.
   * @example
   * const [{ timeline, unread }] = await model.predict(['monday.mp4']);
   */
  async predict(videos: readonly string[], options?: RunControls): Promise<Detection[]> {
    const controls = parseOptions(controlSchema, options);
    const files = parseOptions(videosSchema, { videos }).videos.map((file) => resolve(file));
    return this.#queue.take(() => this.#detectFiles(files, controls));
  }

  async #detectFiles(files: string[], controls: RunControls): Promise<Detection[]> {
    const { state } = this;
    const { reader } = this.runtime;
    await reader.prepareRunner(files);
    const modelDigest =
      reader.options.isRemote && (await shareModel(reader.cache.directory, state));
    const detectFile = async (
      recording: Recording,
      fileControls: RunControls,
    ): Promise<Detection> => {
      const detection = modelDigest
        ? await detectRemotely(reader, recording, modelDigest, fileControls)
        : await this.#detector.detectActions(
            await reader.readTrack(recording, fileControls),
            fileControls,
          );
      const inTrainingSet = await isInTrainingSet(recording, state.trainingFiles, controls.signal);
      return { ...detection, inTrainingSet };
    };
    const results = await reader.mapRecordings(files, controls, detectFile);
    return results.map((result, i) =>
      result.failure ? createUnreadableDetection(files[i], result.failure, state) : result.value,
    );
  }

  /**
   * Detects actions and presence in the zones of each recording's camera, from a crop of the frame.
   * A zone that a detection already has, with the same polygon, is not detected again.
   *
   * @param detections - The results of `predict`. Their videos must still be at their paths.
   * @param options - `zones`, how to read cameras from file names, `signal` and `onProgress`.
   * @returns The detections with `zones`, for `checkRounds`.
   * @throws The errors of `predict` and `findMissingZones`; `INVALID_OPTION` unless the model reads poses.
   * @example
   * const detections = await model.detectZones(await model.predict(videos), { zones });
   */
  detectZones(detections: readonly Detection[], options: DetectZonesOptions): Promise<Detection[]> {
    return this.#queue.take(() =>
      addZoneDetections(detections, options, this.runtime.reader, this.#detector),
    );
  }

  /**
   * Starts detecting in the successive files of one live camera, as `watchRounds` does. It runs in
   * this process, and caches nothing.
   *
   * @param zones - The zones of that camera. Default: none.
   * @returns The stream, which is valid until `dispose`.
   * @throws `INVALID_OPTION` unless the model reads poses.
   * @example
   * const [detection] = await model.openStream().addSegment('segment-0001.mp4');
   */
  openStream(zones: readonly Zone[] = []): DetectionStream {
    requirePoses(this.runtime.reader);
    return new SlidingDetector(zones, {
      openPoseStream: (crop) => this.runtime.localRunner.openPoseStream(crop),
      withDetector: (callback) => this.#queue.take(() => callback(this.#detector)),
    });
  }

  /**
   * Applies corrections in place, without training. Each changes the model only for footage that
   * is nearly identical to the corrected moment. If the call fails, the model is unchanged.
   *
   * @param corrections - Examples with the model's labels. A later one overrides an earlier one.
   * @param options - `signal` and `onProgress`.
   * @returns The number of corrections that the model now stores.
   * @throws `INVALID_OPTION`; `INVALID_DATA` for an unknown label, an unreadable video, or an action
   *   where no person is; `SHAPE_MISMATCH`; `LIMIT_EXCEEDED`; `DISPOSED`.
   * @example
   * await model.learn([{ video: 'monday.mp4', labels: ['drink'], start: 12, end: 15, absent: true }]);
   */
  async learn(corrections: readonly VideoExample[], options?: RunControls): Promise<LearnReport> {
    const controls = parseOptions(controlSchema, options);
    const videos = [...groupCorrections(corrections, this.labels).videos];
    return this.#queue.take(async () => {
      const [detector, previous] = [this.#detector, this.state];
      const results = await this.runtime.reader.readTracks(
        videos.map(([file]) => file),
        controls,
      );
      const inputs = results.map((result, i) => {
        if (!result.failure) return result.value;
        throw new FewlabelError('INVALID_DATA', result.failure, { file: videos[i][0] });
      });
      const recordings = inputs.map(({ recording }) => recording);
      const trainingFiles = await listTrainingFiles(
        recordings,
        previous.trainingFiles,
        controls.signal,
      );
      try {
        for (const [i, { track }] of inputs.entries())
          await learnCorrections(detector, track, videos[i][1], controls);
      } catch (error) {
        detector.state = previous;
        throw error;
      }
      detector.state = { ...detector.state, trainingFiles };
      return { corrections: detector.state.corrections.length };
    });
  }

  /**
   * Saves the model atomically, readable only by its owner.
   *
   * @param directory - A new or empty directory, or one that contains an action model.
   * @param options - `overwrite`.
   * @returns A promise that resolves once the model is on disk.
   * @throws `UNSAFE_OUTPUT`, `MODEL_CHANGED` if another process saved there since `load`, or `DISK_FULL`.
   * @example
   * await model.save('actions');
   */
  async save(directory: string, options?: SaveOptions): Promise<void> {
    const { overwrite } = parseOptions(saveSchema, options);
    await this.#queue.take(async () => {
      const stored = encodeModelState(this.state);
      this.revision = await saveModel(directory, MODEL_FORMAT, stored, this.revision, {
        overwrite,
        updated: this.state.corrections.length > 0,
      });
    });
  }

  /**
   * Releases the networks after the pending calls have finished. Later calls throw `DISPOSED`.
   *
   * @example
   * model.dispose();
   */
  dispose(): void {
    this.#queue.close(() =>
      Promise.all([this.#detector.dispose(), this.runtime.localRunner.dispose()]),
    );
  }
}
