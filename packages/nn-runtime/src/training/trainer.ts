// Minimizes a loss by mini-batch gradient descent.
import { createProgress, mixBits, parseOptions, Random, reportProgress } from '@fewlabel/core';
import type { Engine } from '../graph/graph.js';
import type { Feed } from '../graph/values.js';
import { getLearningRateFactor, createAdamState, type AdamState } from './adamw.js';
import { Checkpoint } from './checkpoint.js';
import { DeviceOptimizer } from './device-optimizer.js';
import { createStoppingState, recordScore } from './early-stopping.js';
import { fitSchema, type FitOptions, type FitSettings } from './fit-options.js';
import {
  deserializeFitState,
  serializeFitState,
  storedFitSchema,
  type EpochReport,
  type FitState,
} from './fit-state.js';
import { HostOptimizer, type Objective, type Optimizer } from './optimizer.js';
import type { Parameters } from './parameters.js';

/** The training set of `Trainer.fit`. */
export interface TrainingData {
  /** The number of items. */
  readonly items: number;
  /** The inputs for these items. Several feeds, to bound memory, are accumulated into one step. */
  feeds(items: number[], random: Random): Iterable<Feed>;
  /** Awaited once before the first step, and not at all if a checkpoint holds the finished run. */
  prepare?(): Promise<void>;
}

const PLAIN_ADAM = { weightDecay: 0, clipNorm: Infinity, biasCorrection: true };

/** Compiles an objective once, for any number of fits. A fit changes the parameters in place. */
export class Trainer {
  readonly #optimizer: Optimizer;
  readonly #parameters: Parameters;

  /** The optimizer's state between calls of `step`. Save and restore it to resume a custom schedule. */
  adam?: AdamState;

  private constructor(optimizer: Optimizer, parameters: Parameters) {
    this.#optimizer = optimizer;
    this.#parameters = parameters;
  }

  /**
   * Compiles the loss and its gradients.
   *
   * @param engine - From `createEngine`.
   * @param objective - The parameters, the other inputs and the loss.
   * @returns The trainer.
   * @throws `INVALID_OPTION` for an unavailable device; `LIMIT_EXCEEDED` for constants over 2 GB.
   * @example
   * const trainer = await Trainer.create(createEngine(), { parameters, inputs, loss });
   */
  static async create(engine: Engine, objective: Objective): Promise<Trainer> {
    const optimizer = engine.compileResident
      ? await DeviceOptimizer.create(engine.compileResident, objective)
      : await HostOptimizer.create(engine, objective);
    return new Trainer(optimizer, objective.parameters);
  }

  /** Sums the gradient over these items in the optimizer, and returns their loss. */
  async #accumulate(
    data: TrainingData,
    items: number[],
    batchSize: number,
    random: Random,
  ): Promise<number> {
    let [loss, runs] = [0, 0];
    for (let start = 0; start < items.length; start += batchSize) {
      for (const feed of data.feeds(items.slice(start, start + batchSize), random))
        loss += await this.#optimizer.addBatch(feed, random, runs++ === 0);
    }
    return loss;
  }

  /**
   * Takes one step of Adam without weight decay or clipping, for a custom schedule.
   *
   * @param feed - The inputs of one batch.
   * @param count - The number of items in the batch, by which the gradient is divided.
   * @param learningRate - The learning rate of this step.
   * @param random - The source of dropout masks.
   * @returns The loss, summed over the batch.
   * @throws `NO_CONVERGENCE` if the gradient is not finite; `SHAPE_MISMATCH` for an invalid feed.
   * @example
   * const loss = await trainer.step({ x, y }, 32, 1e-3, new Random(1));
   */
  async step(feed: Feed, count: number, learningRate: number, random: Random): Promise<number> {
    const optimizer = this.#optimizer;
    const adam = (this.adam ??= createAdamState(this.#parameters));
    await optimizer.loadState(adam);
    const loss = await optimizer.addBatch(feed, random, true);
    await optimizer.applyUpdate(count, learningRate, adam, PLAIN_ADAM);
    await optimizer.storeState(adam);
    return loss;
  }

  async #createState({ validate }: FitSettings): Promise<FitState> {
    const weights = this.#parameters.data;
    const stopping = validate && createStoppingState(weights, await validate());
    return {
      weights,
      epochs: [],
      running: { adam: createAdamState(this.#parameters), stopping, epochLoss: 0 },
    };
  }

  /**
   * Trains with AdamW. A run that resumes from a checkpoint has the result of an uninterrupted one.
   * On WebGPU the weights stay on the device, and `parameters` receives them after each epoch.
   *
   * @param data - The item count, and the feeds for a batch of items.
   * @param options - The schedule, early stopping and checkpoint.
   * @returns The loss and validation score of each epoch.
   * @throws `INVALID_OPTION`; `NO_CONVERGENCE` if the gradient is not finite; the errors of `Checkpoint`.
   * @example
   * const epochs = await trainer.fit({ items: 100, feeds }, { epochs: 5, learningRate: 1e-3 });
   */
  async fit(data: TrainingData, options: FitOptions): Promise<EpochReport[]> {
    const settings = parseOptions(fitSchema, options);
    const { seed, stage, batchSize, validate, signal } = settings;
    const weights = this.#parameters.data;
    const checkpoint = settings.checkpoint && new Checkpoint(settings.checkpoint, storedFitSchema);
    const saved = await checkpoint?.load();
    const { epochs, running, ...resumed } = saved
      ? deserializeFitState(saved)
      : await this.#createState(settings);
    weights.set(resumed.weights);
    const stepItems = batchSize * settings.accumulation;
    const stepsPerEpoch = Math.ceil(data.items / stepItems);
    const total = stepsPerEpoch * settings.epochs;
    if (saved)
      settings.onProgress?.(
        createProgress({ stage, done: running?.adam.steps ?? total, total, resumed: true }),
      );
    if (!running) return epochs;
    await data.prepare?.();

    const { adam, stopping } = running;
    const optimizer = this.#optimizer;
    await optimizer.loadState(adam);
    // Randomness follows from the seed and the step alone, so a checkpoint need not hold it.
    const createStepRandom = (index: number): Random => new Random(mixBits(seed) * 2 ** 20 + index);
    let order: number[] | undefined;
    while (adam.steps < total && (stopping?.epochsWithoutImprovement ?? 0) < settings.patience) {
      const step = adam.steps;
      try {
        await reportProgress(settings, { stage, done: step, total });
      } finally {
        if (checkpoint?.isDue || signal?.aborted) {
          await optimizer.storeState(adam);
          await checkpoint?.save(serializeFitState({ weights, epochs, running }));
        }
      }
      order ??= createStepRandom(-1 - epochs.length).permutation(data.items);
      const start = (step % stepsPerEpoch) * stepItems;
      const items = order.slice(start, start + stepItems);
      running.epochLoss += await this.#accumulate(data, items, batchSize, createStepRandom(step));
      const rate = settings.learningRate * getLearningRateFactor(step, total, settings.warmUp);
      await optimizer.applyUpdate(items.length, rate, adam, settings);
      if (adam.steps % stepsPerEpoch !== 0) continue;
      await optimizer.storeWeights();
      const score = await validate?.();
      if (stopping && score !== undefined)
        recordScore(stopping, weights, score, settings.tolerance);
      epochs.push({ loss: running.epochLoss / data.items, score });
      [order, running.epochLoss] = [undefined, 0];
    }
    if (stopping) weights.set(stopping.bestWeights);
    await checkpoint?.save({ weights, epochs });
    return epochs;
  }

  /**
   * Releases the compiled graph. The parameters remain valid.
   *
   * @returns A promise that resolves once it is released.
   * @example
   * await trainer.dispose();
   */
  dispose(): Promise<void> {
    return this.#optimizer.dispose();
  }
}
