// An online sequential extreme learning machine for classes or sets of labels.
import { FewlabelError, loadModel, parseOptions } from '@fewlabel/core';
import { selectRows, transpose, type Matrix } from '@fewlabel/linalg-core';
import { calibrateClasses } from './calibration/softmax.js';
import {
  selectCurves,
  decideLabels,
  type Calibration,
  type Classification,
} from './calibration/decision.js';
import { calibrateLabels } from './calibration/platt-scaling.js';
import { countLabels, labelTargets, type RowLabels } from './label-targets.js';
import { messages } from './messages.js';
import {
  classifierStateSchema,
  decodeCalibration,
  encodeCalibration,
  type ClassifierState,
} from './stored-state.js';
import { marginLoss } from './training/leave-one-out.js';
import { createNetwork } from './training/create-network.js';
import { Network } from './network/network.js';
import { OnlineModel } from './online-model.js';
import { classifierOptions, type ClassifierOptions } from './options.js';
import { checkLength, toMatrix, type Inputs, type WithPositions, type Rows } from './rows.js';

/** Training rows of an `ElmClassifier`. */
export interface LabelledRows extends Rows {
  /** One string per row for a single-label model, or one array per row for a multi-label one. */
  readonly labels: readonly RowLabels[];
}

const FORMAT = { name: 'elm-classifier', version: 1, schema: classifierStateSchema };

function checkLabelType(labels: readonly RowLabels[], multiLabel: boolean): void {
  if (!Array.isArray(labels)) throw new FewlabelError('INVALID_DATA', messages.missingLabels());
  const row = labels.findIndex((rowLabels) => Array.isArray(rowLabels) !== multiLabel);
  if (row < 0) return;
  const message = multiLabel ? messages.expectedLabelArray() : messages.expectedSingleLabel();
  throw new FewlabelError('INVALID_DATA', message, { row: row + 1 });
}

/**
 * OS-ELM (Liang, Huang, Saratchandran and Sundararajan 2006). After any sequence of `learn`,
 * `unlearn` and `merge`, the output weights are those of one batch fit to the remaining rows.
 *
 * @example
 * const model = await ElmClassifier.train({ inputs: [[0], [1]], labels: ['low', 'high'] });
 * await model.learn({ inputs: [[0.9]], labels: ['high'] });
 * const [{ labels }] = await model.predict([[0.8]]); // ['high']
 */
export class ElmClassifier extends OnlineModel<ClassifierState> {
  protected readonly format = FORMAT;
  #calibration: Calibration;
  #labels: readonly string[];
  #counts: readonly number[];
  /** Labels whose last row was unlearned. The stored state must not contain their names. */
  readonly #removedLabels = new Set<string>();

  private constructor(
    network: Network,
    state: Pick<ClassifierState, 'labels' | 'counts'> & { calibration: Calibration },
  ) {
    super(network);
    this.#labels = state.labels;
    this.#counts = state.counts;
    this.#calibration = state.calibration;
  }

  /**
   * Selects the layer, ridge and calibration for `data`, without learning its rows.
   *
   * @param data - The inputs, labels and optional weights.
   * @param options - Layer, ridge, seed, cancellation and progress.
   * @returns A model that has learned no rows.
   * @throws The errors of `train`.
   * @example
   * const model = await ElmClassifier.design({ inputs: [[0], [1]], labels: ['low', 'high'] });
   */
  static async design(data: LabelledRows, options?: ClassifierOptions): Promise<ElmClassifier> {
    const settings = parseOptions(classifierOptions, options);
    const multiLabel = Array.isArray(data.labels?.[0]);
    checkLabelType(data.labels, multiLabel);
    const { labels, targets } = labelTargets(data.labels);
    const { network, validation } = await createNetwork(data, targets, marginLoss, settings);
    const calibration = multiLabel
      ? calibrateLabels(validation, labels, settings.balance)
      : calibrateClasses(validation, settings.balance);
    return new ElmClassifier(network.cloneUntrained(0), { labels: [], counts: [], calibration });
  }

  /**
   * Selects the layer, ridge and calibration for `data`, and learns its rows.
   *
   * @param data - The inputs, labels and optional weights.
   * @param options - Layer, ridge, seed, cancellation and progress.
   * @returns The trained model.
   * @throws `INVALID_OPTION`, `INVALID_DATA`, `SHAPE_MISMATCH`, `NOT_FINITE` or `LIMIT_EXCEEDED`.
   * @example
   * const model = await ElmClassifier.train({ inputs: [[0], [1]], labels: ['low', 'high'] });
   */
  static async train(data: LabelledRows, options?: ClassifierOptions): Promise<ElmClassifier> {
    const model = await ElmClassifier.design(data, options);
    await model.#learn(data, options);
    model.isUpdated = false;
    return model;
  }

  /**
   * Restores a model from plain data. Validate stored data with `classifierStateSchema` first.
   *
   * @param state - The result of `toState`.
   * @returns The model.
   * @example
   * const copy = ElmClassifier.fromState(await model.toState());
   */
  static fromState(state: ClassifierState): ElmClassifier {
    return new ElmClassifier(Network.fromState(state), {
      ...state,
      calibration: decodeCalibration(state.calibration),
    });
  }

  /**
   * Loads a saved model and validates its state.
   *
   * @param directory - A directory that `save` wrote.
   * @returns The model.
   * @throws `INVALID_MODEL` if it is missing, corrupt or of another type.
   * @example
   * const model = await ElmClassifier.load('model');
   */
  static async load(directory: string): Promise<ElmClassifier> {
    const { state, revision } = await loadModel(directory, FORMAT);
    const model = ElmClassifier.fromState(state);
    model.revision = revision;
    return model;
  }

  /** The labels that some learned row has, in the order of the output weights' columns. */
  get labels(): readonly string[] {
    return this.#labels;
  }

  /** How many learned rows have each label. */
  get counts(): readonly number[] {
    return this.#counts;
  }

  /** The probability from which each label is predicted. Empty for a model of classes. */
  get thresholds(): number[] {
    if (!this.#calibration.multiLabel) return [];
    return selectCurves(this.#labels, this.#calibration).map(({ threshold }) => threshold);
  }

  /**
   * Creates a shard for `merge`.
   *
   * @returns A model with the same layer and settings that has learned no rows.
   * @example
   * const shard = model.blank();
   */
  blank(): ElmClassifier {
    return new ElmClassifier(this.network.cloneUntrained(0), {
      labels: [],
      counts: [],
      calibration: this.#calibration,
    });
  }

  /** Adds or removes output columns so that they match `labels`. */
  #setLabels(labels: readonly string[]): void {
    if (labels.length === this.#labels.length) return;
    const columns = labels.map((label) => this.#labels.indexOf(label));
    this.network.selectOutputs(columns);
    this.#counts = columns.map((column) => this.#counts[column] ?? 0);
    this.#labels = labels;
  }

  /** Changes the counts, and drops the labels that no row has. */
  #updateCounts(changes: readonly number[], sign: 1 | -1): void {
    this.#counts = this.#counts.map((count, k) => count + sign * changes[k]);
    this.#labels.forEach((label, k) => {
      if (this.#counts[k] > 0) this.#removedLabels.delete(label);
      else if (sign < 0) this.#removedLabels.add(label);
    });
    this.#setLabels(this.#labels.filter((_, k) => this.#counts[k] > 0));
    this.isUpdated = true;
  }

  #checkRows(data: WithPositions<LabelledRows>): Matrix {
    checkLabelType(data.labels, this.#calibration.multiLabel);
    return this.network.checkRows(data, data.labels.length);
  }

  async #learn(data: LabelledRows, controls?: ClassifierOptions): Promise<void> {
    const inputs = this.#checkRows(data);
    const { labels, targets } = labelTargets(data.labels, this.#labels);
    this.#setLabels(labels);
    await this.network.learn(inputs, targets, data.weights, controls);
    this.#updateCounts(countLabels(targets, data.weights), 1);
  }

  /**
   * Learns any number of rows. Their labels may be new.
   *
   * @param data - The inputs, labels and optional weights.
   * @returns A promise that resolves when the rows are learned.
   * @throws `INVALID_DATA`, `SHAPE_MISMATCH`, `NOT_FINITE` or `LIMIT_EXCEEDED`, without changing
   *   the model.
   * @example
   * await model.learn({ inputs: [[0.9]], labels: ['high'] });
   */
  learn(data: LabelledRows): Promise<void> {
    return this.queue.take(() => this.#learn(data));
  }

  /**
   * Removes rows from the output weights, and each label that has no row left.
   *
   * @param data - The rows as they were learned, with their `positions` if `forgetting` is below 1.
   * @returns A promise that resolves when the rows are removed.
   * @throws The errors of `learn`; `INVALID_DATA` if the rows cannot have been learned.
   * @example
   * await model.unlearn({ inputs: [[0.9]], labels: ['high'] });
   */
  unlearn(data: WithPositions<LabelledRows>): Promise<void> {
    return this.queue.take(async () => {
      const inputs = this.#checkRows(data);
      const { labels, targets } = labelTargets(data.labels, this.#labels);
      const counts = countLabels(targets, data.weights);
      const excess = counts.findIndex((count, k) => count > (this.#counts[k] ?? -1));
      if (excess >= 0) {
        const detail = messages.excessUnlearnedRows({
          label: labels[excess],
          rowCount: counts[excess],
          learnedCount: this.#counts[excess] ?? 0,
        });
        throw new FewlabelError('INVALID_DATA', detail);
      }
      await this.network.unlearn(inputs, targets, data);
      this.#updateCounts(counts, -1);
    });
  }

  /**
   * Adds the rows that another model has learned.
   *
   * @param other - A model that shares this one's layer, through `blank`.
   * @returns A promise that resolves when the rows are added.
   * @throws `INVALID_MODEL` if the layers or label types differ, or `forgetting` is below 1.
   * @example
   * await model.merge(shard);
   */
  merge(other: ElmClassifier): Promise<void> {
    const pending = other.toState();
    return this.queue.take(async () => {
      const state = await pending;
      this.network.checkMergeable(state);
      if (state.calibration.multiLabel !== this.#calibration.multiLabel) {
        throw new FewlabelError('INVALID_MODEL', messages.mergeLabelTypeMismatch());
      }
      this.#setLabels(labelTargets([state.labels], this.#labels).labels);
      const columns = this.#labels.map((label) => state.labels.indexOf(label));
      (await this.network.flushQueue()).merge(state.readout, columns);
      this.#updateCounts(
        columns.map((column) => state.counts[column] ?? 0),
        1,
      );
    });
  }

  /**
   * Predicts labels with calibrated probabilities.
   *
   * @param inputs - The rows.
   * @returns One record per row.
   * @throws `SHAPE_MISMATCH` or `NOT_FINITE`.
   * @example
   * const [{ labels, ranking }] = await model.predict([[0.8]]);
   */
  predict(inputs: Inputs): Promise<Classification[]> {
    return this.queue.take(async () =>
      decideLabels(
        await this.network.computeScores(inputs),
        this.#labels,
        this.#counts,
        this.#calibration,
      ),
    );
  }

  /**
   * Predicts each learned row with the output weights of all the other rows.
   *
   * @param data - Rows as they were learned, with their `positions` if `forgetting` is below 1.
   * @returns One record per row.
   * @throws The errors of `learn`; `INVALID_DATA` for a label that the model does not have.
   * @example
   * const [{ labels }] = await model.predictLeaveOneOut({ inputs: [[0.9]], labels: ['high'] });
   */
  predictLeaveOneOut(data: WithPositions<LabelledRows>): Promise<Classification[]> {
    return this.queue.take(async () => {
      const hidden = await this.layer.outputs(this.#checkRows(data));
      const { labels, targets } = labelTargets(data.labels, this.#labels);
      if (labels.length > this.#labels.length)
        throw new FewlabelError(
          'INVALID_DATA',
          messages.unknownLabel({ label: labels[this.#labels.length] }),
        );
      const readout = await this.network.flushQueue();
      const scores = readout.computeLeaveOneOutScores(
        hidden,
        targets,
        data.weights,
        data.positions,
      );
      return decideLabels(scores, this.#labels, this.#counts, this.#calibration);
    });
  }

  /**
   * Renames labels. Classes that get the same name are merged, as if they had been learned under it.
   *
   * @param names - The new name of each label to change.
   * @returns A promise that resolves when the labels are renamed.
   * @throws `INVALID_OPTION` if two labels of a multi-label model get the same name.
   * @example
   * await model.renameLabels(new Map([['high', 'severe']]));
   */
  renameLabels(names: ReadonlyMap<string, string>): Promise<void> {
    return this.queue.take(async () => {
      const renamed = this.#labels.map((label) => names.get(label) ?? label);
      const labels = [...new Set(renamed)];
      if (this.#calibration.multiLabel) {
        const label = renamed.find((name, k) => renamed.indexOf(name) < k);
        if (label !== undefined)
          throw new FewlabelError('INVALID_OPTION', messages.cannotMergeLabels({ label }));
        const curves = selectCurves(this.#labels, this.#calibration).map((curve, k) => ({
          ...curve,
          label: renamed[k],
        }));
        this.#calibration = { ...this.#calibration, curves };
      }
      await this.network.mergeOutputs(
        renamed.map((name) => labels.indexOf(name)),
        labels.length,
      );
      this.#counts = labels.map((label) =>
        this.#counts.reduce((sum, count, k) => (renamed[k] === label ? sum + count : sum), 0),
      );
      this.#labels = labels;
      for (const label of labels) this.#removedLabels.delete(label);
      this.isUpdated = true;
    });
  }

  /**
   * Computes the gradient of a label's score with respect to each row's inputs.
   *
   * @param inputs - The rows.
   * @param labels - One label per row.
   * @returns A matrix with the shape of `inputs`.
   * @throws `INVALID_DATA` for an unknown label; `SHAPE_MISMATCH`; `NOT_FINITE`.
   * @example
   * await model.gradients([[0.8]], ['high']);
   */
  gradients(inputs: Inputs, labels: readonly string[]): Promise<Matrix> {
    return this.queue.take(async () => {
      const checked = toMatrix(inputs, 'inputs', this.layer.state.inputs);
      checkLength(labels, checked.rows, 'labels');
      const columns = labels.map((label) => this.#labels.indexOf(label));
      const unknown = columns.indexOf(-1);
      if (unknown >= 0)
        throw new FewlabelError(
          'INVALID_DATA',
          messages.unknownLabel({ label: String(labels[unknown]) }),
          { row: unknown + 1 },
        );
      return this.layer.gradients(
        checked,
        selectRows(transpose((await this.network.flushQueue()).getWeights()), columns),
      );
    });
  }

  protected async createState(): Promise<ClassifierState> {
    return {
      ...(await this.network.toState()),
      labels: this.#labels,
      counts: this.#counts,
      calibration: encodeCalibration(this.#calibration, this.#removedLabels),
    };
  }
}
