// A hidden layer with its output weights: what classifiers and regressors share.
import { FewlabelError, reportProgress, type RunControls } from '@fewlabel/core';
import { multiply, rowRange, zeros, type Matrix } from '@fewlabel/linalg-core';
import { messages } from '../messages.js';
import { HiddenLayer, type LayerState } from './hidden-layer.js';
import { Readout, type ReadoutState } from './readout.js';
import { RowQueue } from './row-queue.js';
import {
  checkLength,
  checkWeights,
  toMatrix,
  type Inputs,
  type WithPositions,
  type Rows,
} from '../rows.js';

export interface NetworkState {
  readonly layer: LayerState;
  readonly readout: ReadoutState;
}

const QUEUE_ROWS = 512;
const BLOCK_ROWS = 2048;
/** Few enough that a block's hidden outputs stay in cache. */
const SCORED_ROWS = 256;

export class Network {
  readonly #readout: Readout;
  /** Rows that are not yet in the readout. Call `flushQueue` before reading it. */
  readonly #queue: RowQueue;
  #queuedWeights: number[] = [];
  /** Caches the hidden outputs of one predicted row, which is often learned next. */
  #lastPredicted?: { inputs: Float64Array; hidden: Matrix };

  constructor(
    readonly layer: HiddenLayer,
    readout: Readout,
  ) {
    this.#readout = readout;
    this.#queue = new RowQueue(QUEUE_ROWS, layer.state.inputs, readout.getWeights().columns);
  }

  get settings(): Pick<Readout, 'ridge' | 'forgetting'> {
    return this.#readout;
  }

  get position(): number {
    return this.#readout.position + this.#queue.rows;
  }

  /** Adds the queued rows to the readout, and returns it. */
  async flushQueue(): Promise<Readout> {
    const { rows, values, targets } = this.#queue;
    if (rows === 0) return this.#readout;
    const last = this.#lastPredicted;
    const known = rows === 1 && last?.inputs.every((value, j) => value === values.data[j]);
    const hidden = known && last ? last.hidden : await this.layer.outputs(values);
    const weights = this.#queuedWeights.some((weight) => weight !== 1)
      ? this.#queuedWeights
      : undefined;
    this.#queue.rows = 0;
    this.#queuedWeights = [];
    await this.#readout.add(hidden, targets, weights);
    return this.#readout;
  }

  /** Reorders the outputs. An index of −1 makes a new one, which was 0 for every row so far. */
  selectOutputs(columns: readonly number[]): void {
    this.#readout.selectOutputs(columns);
    this.#queue.selectOutputs(columns);
  }

  /** Makes output k the sum of the outputs whose entry of `destinations` is k. */
  async mergeOutputs(destinations: readonly number[], outputCount: number): Promise<void> {
    (await this.flushQueue()).mergeOutputs(destinations, outputCount);
    this.#queue.selectOutputs(new Array<number>(outputCount).fill(-1));
  }

  static fromState({ layer, readout }: NetworkState): Network {
    return new Network(new HiddenLayer(layer), new Readout(readout));
  }

  /** The same layer and settings, with no rows learned. */
  cloneUntrained(outputs: number): Network {
    return new Network(this.layer, Readout.createEmpty(this.layer.width, outputs, this.settings));
  }

  /** Validates the rows, and returns their inputs as a matrix. */
  checkRows(rows: WithPositions<Rows>, targetCount: number): Matrix {
    const { inputs, weights, positions } = rows;
    const checked = toMatrix(inputs, 'inputs', this.layer.state.inputs);
    checkLength({ length: targetCount }, checked.rows, 'labels' in rows ? 'labels' : 'targets');
    checkLength(positions, checked.rows, 'positions');
    checkWeights(weights, checked.rows);
    return checked;
  }

  async learn(
    inputs: Matrix,
    targets: Matrix,
    weights?: ArrayLike<number>,
    controls?: RunControls,
  ): Promise<void> {
    if (!this.#queue.hasCapacityFor(inputs)) await this.flushQueue();
    if (this.#queue.hasCapacityFor(inputs)) {
      this.#queue.push(inputs, targets);
      for (let i = 0; i < inputs.rows; i++) this.#queuedWeights.push(weights?.[i] ?? 1);
      return;
    }
    for (let start = 0; start < inputs.rows; start += BLOCK_ROWS) {
      if (controls)
        await reportProgress(controls, {
          stage: messages.learning(),
          done: start,
          total: inputs.rows,
        });
      const end = Math.min(inputs.rows, start + BLOCK_ROWS);
      const blockWeights =
        weights && Float64Array.from({ length: end - start }, (_, i) => weights[start + i]);
      const hidden = await this.layer.outputs(rowRange(inputs, start, end));
      await this.#readout.add(hidden, rowRange(targets, start, end), blockWeights);
    }
  }

  async unlearn(
    inputs: Matrix,
    targets: Matrix,
    { weights, positions }: WithPositions<Rows>,
  ): Promise<void> {
    await (
      await this.flushQueue()
    ).remove(await this.layer.outputs(inputs), targets, weights, positions);
  }

  /** Throws unless the other network's sums can be added to this one's. */
  checkMergeable({ layer, readout }: NetworkState): void {
    if (!this.layer.equals(new HiddenLayer(layer))) {
      const message = messages.mergeLayerMismatch();
      throw new FewlabelError('INVALID_MODEL', message);
    }
    const forgetting = Math.min(this.settings.forgetting, readout.forgetting);
    if (forgetting < 1)
      throw new FewlabelError('INVALID_MODEL', messages.mergeWithForgetting({ forgetting }));
  }

  /** Computes Hβ. */
  async computeScores(source: Inputs): Promise<Matrix> {
    const inputs = toMatrix(source, 'inputs', this.layer.state.inputs);
    const weights = (await this.flushQueue()).getWeights();
    if (inputs.rows === 1) {
      this.#lastPredicted = {
        inputs: inputs.data.slice(),
        hidden: await this.layer.outputs(inputs),
      };
      return multiply(this.#lastPredicted.hidden, weights);
    }
    const scores = zeros(inputs.rows, weights.columns);
    for (let start = 0; start < inputs.rows; start += SCORED_ROWS) {
      const hidden = await this.layer.outputs(rowRange(inputs, start, start + SCORED_ROWS));
      scores.data.set(multiply(hidden, weights).data, start * weights.columns);
    }
    return scores;
  }

  async toState(): Promise<NetworkState> {
    return { layer: this.layer.state, readout: (await this.flushQueue()).toState() };
  }
}
