// The methods that classifiers and regressors share.
import {
  saveModel,
  Turns,
  type ModelFormat,
  type ModelRevision,
  type SaveModelOptions,
} from '@fewlabel/core';
import { toFloat64, type Matrix } from '@fewlabel/linalg-core';
import type { HiddenLayer } from './network/hidden-layer.js';
import type { Network } from './network/network.js';

/** Options of `save`. */
export type SaveOptions = Pick<SaveModelOptions, 'overwrite' | 'shared'>;

/** Calls on one model run in call order. Do not modify their arguments until they resolve. */
export abstract class OnlineModel<State extends object> {
  protected readonly queue = new Turns();
  protected revision?: ModelRevision;
  /** False only between `train` and the first update. `save` protects an updated model from replacement. */
  protected isUpdated = true;
  protected abstract readonly format: ModelFormat;

  protected constructor(protected readonly network: Network) {}

  protected abstract createState(): Promise<State>;

  /** The fixed hidden layer. */
  get layer(): HiddenLayer {
    return this.network.layer;
  }

  /** The L2 penalty on the output weights. */
  get ridge(): number {
    return this.network.settings.ridge;
  }

  /** The factor by which a row's weight decays with each later row. */
  get forgetting(): number {
    return this.network.settings.forgetting;
  }

  /** The position of the next row: the number of rows learned, including unlearned ones. */
  get position(): number {
    return this.network.position;
  }

  /**
   * Copies the output weights.
   *
   * @returns β, with a row per output of the layer and a column per label or target.
   * @example
   * const { rows, columns, data } = await model.outputWeights();
   */
  outputWeights(): Promise<Matrix> {
    return this.queue.take(async () => toFloat64((await this.network.flushQueue()).getWeights()));
  }

  /**
   * Factorizes the normal equations now, so that the first `learn` after loading is as fast as
   * later ones.
   *
   * @returns A promise that resolves when the factor is ready.
   * @example
   * await model.prepareToLearn();
   */
  prepareToLearn(): Promise<void> {
    return this.queue.take(async () => (await this.network.flushQueue()).prepareUpdates());
  }

  /**
   * Exports the model as plain data, to store in another model or to send to a worker.
   *
   * @returns The argument for `fromState`.
   * @example
   * const copy = ElmClassifier.fromState(await model.toState());
   */
  toState(): Promise<State> {
    return this.queue.take(() => this.createState());
  }

  /**
   * Saves the model atomically.
   *
   * @param directory - A new or empty directory, or one with a model of the same type.
   * @param options - Overwrite protection and permissions.
   * @returns A promise that resolves when the model is on disk.
   * @throws `MODEL_CHANGED` if another process saved to `directory` after this model read it;
   *   `UNSAFE_OUTPUT` if it holds other files or, without `overwrite`, another model that has
   *   learned since training; `DISK_FULL`.
   * @example
   * await model.save('model');
   */
  save(directory: string, options?: SaveOptions): Promise<void> {
    return this.queue.take(async () => {
      this.revision = await saveModel(
        directory,
        this.format,
        await this.createState(),
        this.revision,
        { ...options, updated: this.isUpdated },
      );
    });
  }

  /**
   * Closes the model. Later calls throw `DISPOSED`.
   *
   * @example
   * model.dispose();
   */
  dispose(): void {
    this.queue.close();
  }
}
