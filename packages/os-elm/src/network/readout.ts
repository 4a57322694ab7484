// The output weights: a ridge regression that learns, forgets, unlearns and merges.
import { FewlabelError, hasErrorCode } from '@fewlabel/core';
import {
  Cholesky,
  multiply,
  rowOf,
  rowSquaredNorms,
  selectColumns,
  toFloat64,
  zeros,
  type Matrix,
} from '@fewlabel/linalg-core';
import { messages } from '../messages.js';
import { NormalEquations, getStableRidge, type EquationsState } from './normal-equations.js';
import { RowQueue } from './row-queue.js';
import { applyRowWeights } from '../rows.js';

export interface ReadoutState extends EquationsState {
  readonly ridge: number;
  readonly forgetting: number;
  /** Rows learned so far, unlearned ones included. */
  readonly position: number;
  readonly weights: Matrix;
}

const QUEUE_ROWS = 64;
/** A factorization of width n costs about as much as n / COLUMNS_PER_UPDATE rank-one updates. */
const COLUMNS_PER_UPDATE = 12;
/** Refactorizing after this many updates discards their accumulated rounding error. */
const UPDATES_PER_FACTORIZATION = 10_000;

/**
 * Stores the normal equations, and solves for the weights lazily: by recursive least squares on a
 * Cholesky factor if few rows are pending, else by a new factorization.
 *
 * With forgetting, new rows get growing weights, so that they are still rank-one updates. The sums
 * are rescaled once per half-life. The ridge does not decay, which keeps the solution stable.
 */
export class Readout {
  readonly ridge: number;
  readonly forgetting: number;
  #position: number;
  #equations: NormalEquations;
  #weights: Matrix;
  #factor?: Cholesky;
  /** Whether the weights solve the sums plus the first `#applied` queued rows. */
  #solved = true;
  #updatesLeft = 0;
  readonly #queue: RowQueue;
  #applied = 0;

  constructor(state: ReadoutState) {
    this.ridge = state.ridge;
    this.forgetting = state.forgetting;
    this.#position = state.position;
    this.#equations = new NormalEquations(state);
    this.#weights = toFloat64(state.weights);
    this.#queue = new RowQueue(QUEUE_ROWS, state.cross.rows, state.cross.columns);
  }

  static createEmpty(
    width: number,
    outputs: number,
    { ridge, forgetting }: Pick<Readout, 'ridge' | 'forgetting'>,
  ): Readout {
    const weights = zeros(width, outputs);
    return new Readout({
      ...NormalEquations.createEmptyState(width, outputs),
      ridge,
      forgetting,
      position: 0,
      weights,
    });
  }

  get position(): number {
    return this.#position;
  }

  /** The position whose row has weight 1. */
  get #origin(): number {
    const halfLife = Math.ceil(Math.LN2 / -Math.log(this.forgetting));
    return this.forgetting < 1 ? this.#position - (this.#position % halfLife) : 0;
  }

  #getDecayedWeights(
    getPosition: (row: number) => number,
    rows: number,
    weights?: ArrayLike<number>,
  ): ArrayLike<number> | undefined {
    if (this.forgetting === 1) return weights;
    const origin = this.#origin;
    const decayedWeights = new Float64Array(rows);
    for (let row = 0; row < rows; row++) {
      const decay = this.forgetting ** (origin - getPosition(row));
      // A decay below 1e-100 becomes 0, because subnormal numbers are slow.
      decayedWeights[row] = decay < 1e-100 ? 0 : decay * (weights?.[row] ?? 1);
    }
    return decayedWeights;
  }

  /** The current weights of rows that were learned at `positions`. */
  #getLearnedWeights(
    rows: number,
    weights?: ArrayLike<number>,
    positions?: ArrayLike<number>,
  ): ArrayLike<number> | undefined {
    const getPosition = (row: number): number => {
      const position = positions?.[row] ?? NaN;
      if (position >= 0 && position < this.#position) return position;
      const message = messages.invalidPosition({
        position: String(positions?.[row]),
        nextPosition: this.#position,
      });
      throw new FewlabelError('INVALID_DATA', message, { row: row + 1 });
    };
    return this.#getDecayedWeights(getPosition, rows, weights);
  }

  /** For learned rows, (hβ − ℓt) / (1 − ℓ), where the leverage ℓ is the row's weight × hᵀ(HᵀH + λI)⁻¹h. */
  computeLeaveOneOutScores(
    hidden: Matrix,
    targets: Matrix,
    weights?: ArrayLike<number>,
    positions?: ArrayLike<number>,
  ): Matrix {
    const rowWeights = this.#getLearnedWeights(hidden.rows, weights, positions);
    const norms = rowSquaredNorms(
      multiply(hidden, this.#refactorAndSolve(this.ridge).inverseUpper()),
    );
    const scores = multiply(hidden, this.#weights);
    norms.forEach((norm, i) => {
      const leverage = Math.min(norm * (rowWeights?.[i] ?? 1), 1 - 1e-9);
      for (let at = i * scores.columns; at < (i + 1) * scores.columns; at++)
        scores.data[at] = (scores.data[at] - leverage * targets.data[at]) / (1 - leverage);
    });
    return scores;
  }

  /** Makes output k the sum of the outputs whose entry of `destinations` is k. */
  mergeOutputs(destinations: readonly number[], outputCount: number): void {
    this.#flush();
    const mapping = zeros(destinations.length, outputCount);
    destinations.forEach((destination, k) => (mapping.data[k * outputCount + destination] = 1));
    this.#equations.cross = multiply(this.#equations.cross, mapping);
    this.#weights = multiply(this.#weights, mapping);
    this.#queue.selectOutputs(new Array<number>(outputCount).fill(-1));
  }

  #flush(): void {
    const queue = this.#queue;
    if (queue.rows === 0) return;
    this.#equations.addSmallBlock(queue.values, queue.targets);
    this.#solved &&= this.#applied === queue.rows;
    queue.rows = this.#applied = 0;
  }

  async add(hidden: Matrix, targets: Matrix, weights?: ArrayLike<number>): Promise<void> {
    const [start, oldOrigin] = [this.#position, this.#origin];
    this.#position += hidden.rows;
    if (this.#origin > oldOrigin) {
      this.#flush();
      this.#equations.scale(this.forgetting ** (this.#origin - oldOrigin));
      this.#solved = false;
    }
    const decayedWeights = this.#getDecayedWeights((row) => start + row, hidden.rows, weights);
    const [h, t] = [
      applyRowWeights(hidden, decayedWeights),
      applyRowWeights(targets, decayedWeights),
    ];
    if (h.rows > QUEUE_ROWS) {
      this.#solved = false;
      return this.#equations.addLargeBlock(h, t);
    }
    if (!this.#queue.hasCapacityFor(h)) this.#flush();
    this.#queue.push(h, t);
  }

  /** Subtracts rows. Throws, without a change, if the sums are then not positive definite. */
  async remove(
    hidden: Matrix,
    targets: Matrix,
    weights?: ArrayLike<number>,
    positions?: ArrayLike<number>,
  ): Promise<void> {
    const decayedWeights = this.#getLearnedWeights(hidden.rows, weights, positions);
    this.#flush();
    const before = this.#equations.toState();
    const roundingRidge = getStableRidge(this.#equations.gram, this.ridge);
    this.#solved = false;
    try {
      await this.#equations.addLargeBlock(
        applyRowWeights(hidden, decayedWeights),
        applyRowWeights(targets, decayedWeights),
        -1,
      );
      this.#refactorAndSolve(roundingRidge);
    } catch (cause) {
      this.#equations = new NormalEquations(before);
      if (!hasErrorCode(cause, 'SINGULAR_MATRIX')) throw cause;
      throw new FewlabelError('INVALID_DATA', messages.rowsNotLearned(), { cause });
    }
  }

  /** Adds another readout's rows. `columns` gives its output for each one here, or −1. */
  merge(other: ReadoutState, columns: readonly number[]): void {
    this.#equations.addState(other, columns);
    this.#position += other.position;
    this.#solved = false;
  }

  /** Reorders the outputs. An index of −1 makes a new one, which was 0 for every row so far. */
  selectOutputs(columns: readonly number[]): void {
    this.#equations.cross = selectColumns(this.#equations.cross, columns);
    this.#weights = selectColumns(this.#weights, columns);
    this.#queue.selectOutputs(columns);
  }

  #refactorAndSolve(ridge: number): Cholesky {
    this.#flush();
    const { gram, cross } = this.#equations;
    if (this.#factor) this.#factor.refactor(gram, getStableRidge(gram, ridge));
    else this.#factor = new Cholesky(gram, getStableRidge(gram, ridge));
    this.#weights = this.#factor.solve(cross);
    this.#updatesLeft = UPDATES_PER_FACTORIZATION;
    this.#solved = true;
    return this.#factor;
  }

  /** β ← β + (HᵀH + λI)⁻¹h (t − βᵀh)ᵀ */
  #applyRow(factor: Cholesky, row: number): void {
    const [hidden, targets] = [rowOf(this.#queue.values, row), rowOf(this.#queue.targets, row)];
    const gain = factor.update(hidden);
    const { columns, data } = this.#weights;
    for (let k = 0; k < columns; k++) {
      let error = targets[k];
      for (let j = 0; j < hidden.length; j++) error -= hidden[j] * data[j * columns + k];
      for (let j = 0; j < hidden.length; j++) data[j * columns + k] += gain[j] * error;
    }
  }

  /** Factorizes the sums if that has not been done, and leaves the weights as they are. */
  prepareUpdates(): void {
    const weights = this.getWeights();
    if (this.#factor) return;
    this.#refactorAndSolve(this.ridge);
    this.#weights = weights;
  }

  /** The live weights β, a column per output. */
  getWeights(): Matrix {
    const pendingCount = this.#queue.rows - this.#applied;
    if (this.#solved && pendingCount === 0) return this.#weights;
    const maxUpdateCount = Math.min(this.#updatesLeft, 1 + this.#weights.rows / COLUMNS_PER_UPDATE);
    if (this.#solved && this.#factor && pendingCount <= maxUpdateCount) {
      while (this.#applied < this.#queue.rows) this.#applyRow(this.#factor, this.#applied++);
      this.#updatesLeft -= pendingCount;
    } else {
      this.#refactorAndSolve(this.ridge);
    }
    return this.#weights;
  }

  toState(): ReadoutState {
    const weights = toFloat64(this.getWeights());
    this.#flush();
    const { ridge, forgetting, position } = this;
    return { ...this.#equations.toState(), ridge, forgetting, position, weights };
  }
}
