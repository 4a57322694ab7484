// An online sequential extreme learning machine for numeric targets.
import { FewlabelError, loadModel, parseOptions } from '@fewlabel/core';
import { columnMoments, rowOf, selectRows, type Matrix } from '@fewlabel/linalg-core';
import { messages } from './messages.js';
import { regressorStateSchema, type RegressorState } from './stored-state.js';
import { squaredLoss } from './training/leave-one-out.js';
import { createNetwork } from './training/create-network.js';
import { Network } from './network/network.js';
import { OnlineModel } from './online-model.js';
import { elmOptions, type ElmOptions } from './options.js';
import { toMatrix, type Inputs, type WithPositions, type Rows } from './rows.js';

/** Training rows of an `ElmRegressor`. */
export interface RegressionRows extends Rows {
  /** A number for each row, or several. */
  readonly targets: readonly number[] | Inputs;
}

const FORMAT = { name: 'elm-regressor', version: 1, schema: regressorStateSchema };

function toTargetMatrix({ targets }: RegressionRows, columns?: number): Matrix {
  const rows =
    'data' in targets ? targets : targets.map((row) => (typeof row === 'number' ? [row] : row));
  return toMatrix(rows, 'targets', columns);
}

function subtractOffsets(targets: Matrix, offsets: Float64Array): Matrix {
  return {
    ...targets,
    data: targets.data.map((value, at) => value - offsets[at % offsets.length]),
  };
}

/** An OS-ELM for numeric targets. It learns, unlearns and merges as `ElmClassifier` does. */
export class ElmRegressor extends OnlineModel<RegressorState> {
  protected readonly format = FORMAT;
  /** The means of the training targets. The ridge shrinks predictions toward these, not toward 0. */
  readonly #offsets: Float64Array;

  private constructor(network: Network, offsets: Float64Array) {
    super(network);
    this.#offsets = offsets;
  }

  /**
   * Selects the layer and ridge for `data`, and learns its rows.
   *
   * @param data - The inputs, targets and optional weights.
   * @param options - Layer, ridge, seed, cancellation and progress.
   * @returns The trained model.
   * @throws `INVALID_OPTION`, `INVALID_DATA`, `SHAPE_MISMATCH`, `NOT_FINITE` or `LIMIT_EXCEEDED`.
   * @example
   * const model = await ElmRegressor.train({ inputs, targets: inputs.map(([x]) => Math.sin(x)) });
   */
  static async train(data: RegressionRows, options?: ElmOptions): Promise<ElmRegressor> {
    const settings = parseOptions(elmOptions, options);
    const rawTargets = toTargetMatrix(data);
    const counted = [...Array(rawTargets.rows).keys()].filter((row) => data.weights?.[row] !== 0);
    const offsets = columnMoments(selectRows(rawTargets, counted)).means;
    const targets = subtractOffsets(rawTargets, offsets);
    const { network } = await createNetwork(data, targets, squaredLoss, settings);
    await network.learn(network.checkRows(data, targets.rows), targets, data.weights, settings);
    const model = new ElmRegressor(network, offsets);
    model.isUpdated = false;
    return model;
  }

  /**
   * Restores a model from plain data.
   *
   * @param state - The result of `toState`.
   * @returns The model.
   * @example
   * const copy = ElmRegressor.fromState(await model.toState());
   */
  static fromState(state: RegressorState): ElmRegressor {
    return new ElmRegressor(Network.fromState(state), state.offsets);
  }

  /**
   * Loads a saved model and validates its state.
   *
   * @param directory - A directory that `save` wrote.
   * @returns The model.
   * @throws `INVALID_MODEL` if it is missing, corrupt or of another type.
   * @example
   * const model = await ElmRegressor.load('model');
   */
  static async load(directory: string): Promise<ElmRegressor> {
    const { state, revision } = await loadModel(directory, FORMAT);
    const model = ElmRegressor.fromState(state);
    model.revision = revision;
    return model;
  }

  /**
   * Creates a shard for `merge`.
   *
   * @returns A model with the same layer and settings that has learned no rows.
   * @example
   * const shard = model.blank();
   */
  blank(): ElmRegressor {
    return new ElmRegressor(this.network.cloneUntrained(this.#offsets.length), this.#offsets);
  }

  #checkRows(data: WithPositions<RegressionRows>): [inputs: Matrix, targets: Matrix] {
    const targets = subtractOffsets(toTargetMatrix(data, this.#offsets.length), this.#offsets);
    return [this.network.checkRows(data, targets.rows), targets];
  }

  /**
   * Learns any number of rows.
   *
   * @param data - The inputs, targets and optional weights.
   * @returns A promise that resolves when the rows are learned.
   * @throws `INVALID_DATA`, `SHAPE_MISMATCH` or `NOT_FINITE`, without changing the model.
   * @example
   * await model.learn({ inputs: [[2]], targets: [0.909] });
   */
  learn(data: RegressionRows): Promise<void> {
    return this.queue.take(async () => {
      await this.network.learn(...this.#checkRows(data), data.weights);
      this.isUpdated = true;
    });
  }

  /**
   * Removes rows from the output weights.
   *
   * @param data - The rows as they were learned, with their `positions` if `forgetting` is below 1.
   * @returns A promise that resolves when the rows are removed.
   * @throws The errors of `learn`; `INVALID_DATA` if the rows cannot have been learned.
   * @example
   * await model.unlearn({ inputs: [[2]], targets: [0.909] });
   */
  unlearn(data: WithPositions<RegressionRows>): Promise<void> {
    return this.queue.take(async () => {
      await this.network.unlearn(...this.#checkRows(data), data);
      this.isUpdated = true;
    });
  }

  /**
   * Adds the rows that another model has learned.
   *
   * @param other - A model that shares this one's layer, through `blank`.
   * @returns A promise that resolves when the rows are added.
   * @throws `INVALID_MODEL` if the layers or offsets differ, or `forgetting` is below 1.
   * @example
   * await model.merge(shard);
   */
  merge(other: ElmRegressor): Promise<void> {
    const pending = other.toState();
    return this.queue.take(async () => {
      const state = await pending;
      this.network.checkMergeable(state);
      if (String(state.offsets) !== String(this.#offsets)) {
        throw new FewlabelError('INVALID_MODEL', messages.mergeOffsetMismatch());
      }
      (await this.network.flushQueue()).merge(state.readout, [...this.#offsets.keys()]);
      this.isUpdated = true;
    });
  }

  /**
   * Predicts the targets.
   *
   * @param inputs - The rows.
   * @returns One record per row, with one value per target.
   * @throws `SHAPE_MISMATCH` or `NOT_FINITE`.
   * @example
   * const [{ values }] = await model.predict([[1]]);
   */
  predict(inputs: Inputs): Promise<{ values: number[] }[]> {
    return this.queue.take(async () => {
      const scores = await this.network.computeScores(inputs);
      return Array.from({ length: scores.rows }, (_, i) => ({
        values: Array.from(rowOf(scores, i), (score, k) => score + this.#offsets[k]),
      }));
    });
  }

  protected async createState(): Promise<RegressorState> {
    return { ...(await this.network.toState()), offsets: this.#offsets };
  }
}
