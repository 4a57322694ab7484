// The forms of objective, and the interface that evaluates them.
import { FewlabelError } from '@fewlabel/core';
import type { Member } from '../member.js';
import { messages } from '../messages.js';

/** Scores one point. `x` is reused: do not change it, and copy it to keep it. */
export type PointObjective = (x: Float64Array) => number | PromiseLike<number>;

/** Scores a full generation at once, with one value per point, in order. */
export interface BatchObjective {
  /** Returns the objective value of each point of `population`. */
  batch(population: Float64Array[]): ArrayLike<number> | PromiseLike<ArrayLike<number>>;
}

/** Scores points in worker threads, with a function `(x, data) => number` from a module. */
export interface WorkerObjective {
  /** The URL of a JavaScript module. */
  readonly module: URL;
  /** The function's export name; `default` when absent. */
  readonly exportName?: string;
  /** Cloned once into each thread, and passed as the second argument. */
  readonly data?: unknown;
  /** The number of worker threads. Default: one per core. */
  readonly threads?: number;
}

/** The function to minimize, in any of its three forms. */
export type Objective = PointObjective | BatchObjective | WorkerObjective;

export interface Evaluator {
  /** Sets every member's `value`. */
  evaluate(members: readonly Member[]): Promise<void>;
  close?(): Promise<void>;
}

export function checkNumber(value: unknown, source: 'objective' | 'batch' | 'constraints'): number {
  if (typeof value === 'number') return value;
  throw new FewlabelError('INVALID_DATA', messages.notNumber({ source, type: typeof value }));
}
