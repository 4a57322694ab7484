// Runs jobs in this process. Both a run without a queue and a queue's worker use it.
import type { RunControls } from '@fewlabel/core';
import type { Engine } from '@fewlabel/nn-runtime';
import type { Crop } from '@fewlabel/video-io';
import { Detector } from '../detection/detector.js';
import type { FeatureCache } from '../features/cache/feature-cache.js';
import { watchFile } from '../features/cache/file-signature.js';
import { hashFile } from '../features/cache/hash.js';
import { extractChunk } from '../features/chunks/extract.js';
import { planChunks } from '../features/chunks/plan.js';
import type { Extractor } from '../features/extractor.js';
import type { FeatureSet } from '../features/feature-set.js';
import { PoseStream } from '../features/pose/pose-stream.js';
import type { RuntimeOptions } from '../options.js';
import type { Job, JobRunner } from './job.js';
import { RecordingReader } from './recording-reader.js';
import { loadSharedModel } from './remote-detection.js';

type Task<Kind> = Extract<Job['task'], { kind: Kind }>;

/** Runs one job at a time, for one feature set and one cache. Networks load on first use. */
export class LocalJobRunner implements JobRunner {
  #extractor?: Promise<Extractor>;
  #model?: { readonly digest: string; readonly detector: Detector };

  constructor(
    readonly featureSet: FeatureSet,
    private readonly featureCache: FeatureCache,
    private readonly engine: Engine,
    private readonly runtime: Pick<RuntimeOptions, 'device' | 'threads'>,
  ) {}

  get cache(): string {
    return this.featureCache.directory.root;
  }

  /** Accepts every path, because the jobs run in the submitter's process. */
  async checkPath(): Promise<void> {}

  async run(job: Job, controls: RunControls): Promise<string> {
    const { task } = job;
    if (task.kind === 'plan') return this.#planVideo(job, controls);
    if (task.kind === 'extract') await this.#extractFeatures(job, task, controls);
    else await this.#detectActions(job, task, controls);
    return task.digest;
  }

  /** Loads the networks once. The feature set must be one of videos. */
  loadExtractor(): Promise<Extractor> {
    const { device, threads } = this.runtime;
    const { loadExtractor } = this.featureSet;
    if (!loadExtractor) throw new Error('.npy features have no extractor');
    return (this.#extractor ??= loadExtractor({ device, threads }));
  }

  /** The feature set must be one of poses. */
  openPoseStream(crop?: Crop): PoseStream {
    const { threads } = this.runtime;
    return new PoseStream(() => this.loadExtractor(), this.featureSet.kind, { crop, threads });
  }

  async #planVideo({ paths: { video }, signature }: Job, { signal }: RunControls): Promise<string> {
    const { kind } = this.featureSet;
    const assertUnchanged = await watchFile(video, signature);
    const digest = await hashFile(video, signal);
    const needsPlan = kind.name !== 'npy' && !(await this.featureCache.readPlan(digest));
    const plan = needsPlan && (await planChunks(video, kind.snippetSeconds, signal));
    await assertUnchanged();
    if (plan) await this.featureCache.writePlan(digest, plan);
    return digest;
  }

  async #extractFeatures(
    { paths: { video }, signature }: Job,
    { digest, chunk }: Task<'extract'>,
    controls: RunControls,
  ): Promise<void> {
    const cache = this.featureCache;
    if (!this.featureSet.loadExtractor || (await cache.readChunk(digest, chunk))) return;
    const assertUnchanged = await watchFile(video, signature);
    const { metadata } = cache.requireEntry(await cache.readPlan(digest));
    const { threads } = this.runtime;
    const extractor = await this.loadExtractor();
    const result = await extractChunk(
      {
        ...{ video, metadata, chunk, extractor, threads, assertUnchanged },
        writeRows: (writeNpy) => cache.writeChunkRows(digest, chunk, writeNpy),
      },
      controls,
    );
    await cache.commitChunk(digest, chunk, result);
  }

  async #loadDetector(digest: string): Promise<Detector> {
    if (this.#model?.digest === digest) return this.#model.detector;
    const state = await loadSharedModel(this.featureCache.directory, digest);
    const previous = this.#model;
    this.#model = { digest, detector: new Detector(state, this.engine) };
    await previous?.detector.dispose();
    return this.#model.detector;
  }

  async #detectActions(
    { paths: { video }, signature }: Job,
    { digest, model, crop }: Task<'detect'>,
    controls: RunControls,
  ): Promise<void> {
    const detector = await this.#loadDetector(model);
    const assertUnchanged = await watchFile(video, signature);
    // Only the model records the snippet length of .npy features.
    const featureSet = { ...this.featureSet, kind: detector.state.features };
    const reader = new RecordingReader(featureSet, this.featureCache, this);
    const track = await reader.readTrack({ file: video, signature, digest, crop }, controls);
    const detection = await detector.detectActions(track, controls);
    await assertUnchanged();
    await this.featureCache.writeDetection(digest, model, detection, crop);
  }

  async dispose(): Promise<void> {
    const extractor = await this.#extractor?.catch(() => undefined);
    await Promise.all([extractor?.dispose(), this.#model?.detector.dispose()]);
  }
}
