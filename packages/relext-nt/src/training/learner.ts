// A network in training, on a fixed list of examples that are referred to by index.
import { Random, type Message, type RunControls } from '@fewlabel/core';
import {
  mapRecord,
  Parameters,
  Trainer,
  type Engine,
  type EpochReport,
  type FitOptions,
  type NamedValues,
  type Program,
} from '@fewlabel/nn-runtime';
import { truncateEncoder, type Encoder } from '@fewlabel/text-encoder';
import { infer } from '../classifier/pair-network.js';
import type {
  Dropout,
  PairNetwork,
  PassagePacker,
  TrainingSample,
} from '../classifier/pair-network.js';
import { canCacheLayers, FrozenLayers } from './frozen-layers.js';
import { pruneEmbeddings, type PrunedEmbeddings } from './prune-embeddings.js';
import { initializeTunedWeights, mergeParameters, type Tuning } from './tuning.js';

export interface LearnerSettings extends Tuning {
  readonly exampleCount: number;
  /** Multiplies the learning rate of the heads. */
  readonly headRateFactor: number;
  readonly classPriors: readonly number[];
  readonly dropout: Dropout;
  readonly seed: number;
}

export class Learner {
  readonly #words: PrunedEmbeddings;
  readonly #encoder: Encoder;
  readonly #frozenLayers?: FrozenLayers;
  readonly #parameters: Parameters;
  #trainer?: Trainer;
  #inference?: Program;

  constructor(
    private readonly engine: Engine,
    { architecture, weights }: Encoder,
    private readonly network: PairNetwork,
    private readonly settings: LearnerSettings,
  ) {
    const passages = new Set(network.listPassages([...Array(settings.exampleCount).keys()]));
    const tokenCount = passages.values().reduce((sum, { length }) => sum + length, 0);
    const frozenCount = architecture.layers - Math.max(1, settings.layers ?? Infinity);
    if (frozenCount > 0 && canCacheLayers(tokenCount, architecture.width)) {
      const frozen = truncateEncoder({ architecture, weights }, frozenCount);
      this.#frozenLayers = new FrozenLayers(engine, frozen, [...passages]);
    }
    this.#words = pruneEmbeddings(weights['embedding.words'], passages);
    this.#encoder = {
      architecture,
      weights: { ...weights, 'embedding.words': this.#words.table },
      firstLayer: this.#frozenLayers && frozenCount,
    };
    this.#parameters = this.#initializeParameters();
  }

  #initializeParameters(): Parameters {
    const { classPriors, seed } = this.settings;
    const random = new Random(seed);
    const heads = this.network.initializeHeads(
      this.#encoder.architecture.width,
      classPriors,
      random,
    );
    const tuned = initializeTunedWeights(this.#encoder, this.settings, random);
    const { headRateFactor } = this.settings;
    const scaledHeads = mapRecord(heads, (head) => ({
      ...head,
      rateFactor: (head.rateFactor ?? 1) * headRateFactor,
    }));
    return new Parameters({ ...scaledHeads, ...tuned });
  }

  readonly #pack: PassagePacker = (passages) =>
    this.#frozenLayers?.pack(passages) ?? this.#words.pack(passages);

  async #cacheFrozenLayers(
    examples: readonly number[],
    { signal, onProgress }: RunControls,
  ): Promise<void> {
    await this.#frozenLayers?.addPassages(this.network.listPassages(examples), {
      signal,
      onProgress,
    });
  }

  /** Restores the initial parameters. */
  reset(): void {
    this.#parameters.data.set(this.#initializeParameters().data);
  }

  async fit(samples: readonly TrainingSample[], options: FitOptions): Promise<EpochReport[]> {
    const examples = samples.map(({ example }) => example);
    this.#trainer ??= await Trainer.create(this.engine, {
      parameters: this.#parameters,
      ...this.network.createObjective(this.#encoder, this.settings.dropout),
    });
    return this.#trainer.fit(
      {
        ...this.network.createTrainingData(samples, this.#pack),
        prepare: () => this.#cacheFrozenLayers(examples, options),
      },
      options,
    );
  }

  async infer(
    examples: readonly number[],
    output: 'features' | 'probabilities',
    controls: RunControls & { stage: Message },
  ): Promise<Float32Array[]> {
    await this.#cacheFrozenLayers(examples, controls);
    this.#inference ??= await this.engine.compile(
      this.network.createInferenceGraph(this.#encoder, this.#parameters.inputs),
    );
    return infer(this.#inference, this.network.createBatches(examples, this.#pack), output, {
      ...controls,
      rowCount: examples.length,
      trainable: this.#parameters.values,
    });
  }

  /** The trained adapters, heads or weights, by name. */
  get parameters(): NamedValues {
    return this.#parameters.values;
  }

  /** The trained network's weights. The pretrained word embeddings are changed in place. */
  mergeWeights(): NamedValues {
    const weights = mergeParameters(this.#encoder.weights, this.#parameters.values);
    return { ...weights, 'embedding.words': this.#words.restoreTable(weights['embedding.words']) };
  }

  async dispose(): Promise<void> {
    const compiled = [this.#trainer, this.#inference, this.#frozenLayers];
    this.#trainer = this.#inference = undefined;
    await Promise.all(compiled.map((program) => program?.dispose()));
  }
}
