// Solves (XXᵀ + Λ)α = T by randomized successive over-relaxation, keeping W = Xᵀα.
import { mixBits, Random, reportProgress, type RunControls } from '@fewlabel/core';
import type { SparseVector, WeightTable } from '@fewlabel/linalg-core';
import { messages } from '../messages.js';

export interface DualRow extends SparseVector {
  readonly squaredNorm: number;
  /** The row's entry of Λ: the ridge divided by its weight. */
  ridge: number;
  targets: Float64Array;
  /** The row's α, one value per output. */
  coefficients: Float64Array;
}

const RELAXATION = 1.25;
const MAX_EPOCHS = 500;
const PROGRESS_ROWS = 1024;

/** When to stop: at `tolerance`, or at `looseTolerance` once `maxMultiplications` are spent. */
export interface StoppingRule {
  /** The root mean square of the rows' residual norms. */
  readonly tolerance: number;
  readonly looseTolerance: number;
  readonly maxMultiplications: number;
}

export const SOLUTION_RULE: StoppingRule = {
  tolerance: 1e-11,
  looseTolerance: 3e-3,
  maxMultiplications: 3e8,
};
export const VALIDATION_RULE: StoppingRule = {
  tolerance: 1e-3,
  looseTolerance: 5e-2,
  maxMultiplications: 5e7,
};
/** A local update also revisits this many older rows per new row. */
const REVISITED_ROWS = 16;

/** Moves one row's α by `relaxation` times its exact coordinate step. Returns the squared residual before it. */
function updateRow(row: DualRow, weights: WeightTable, step: Float64Array, relaxation = 1): number {
  const { targets, coefficients, ridge } = row;
  const factor = relaxation / (row.squaredNorm + ridge);
  weights.addProduct(row, step.fill(0));
  let squaredResidual = 0;
  for (let k = 0; k < step.length; k++) {
    const residual = targets[k] - step[k] - ridge * coefficients[k];
    squaredResidual += residual * residual;
    coefficients[k] += step[k] = factor * residual;
  }
  weights.addOuterProduct(row, step);
  return squaredResidual;
}

/** Fits `newRows`, revisits pseudo-random ones of `rows`, and fits `newRows` again. */
export function updateLocally(
  rows: readonly DualRow[],
  newRows: readonly DualRow[],
  weights: WeightTable,
  seed: number,
): void {
  const step = new Float64Array(weights.columns);
  for (const row of newRows) updateRow(row, weights, step);
  for (let i = 0; i < REVISITED_ROWS * newRows.length; i++)
    updateRow(rows[(mixBits(seed + i) >>> 0) % rows.length], weights, step);
  for (const row of newRows) updateRow(row, weights, step);
}

/** `weights` must be Xᵀα for the rows' coefficients, and still is after a cancellation. */
export async function runCoordinateDescent(
  rows: readonly DualRow[],
  weights: WeightTable,
  { tolerance, looseTolerance, maxMultiplications }: StoppingRule,
  controls: RunControls,
): Promise<void> {
  const [random, step] = [new Random(0), new Float64Array(weights.columns)];
  // An entry costs about as much as 8 outputs, for its memory accesses.
  const epochCost =
    2 * (weights.columns + 8) * rows.reduce((sum, { indices }) => sum + indices.length, 0);
  const stage = messages.solving();
  for (let epoch = 1; epoch <= MAX_EPOCHS; epoch++) {
    const order = random.permutation(rows.length);
    let total = 0;
    for (let i = 0; i < rows.length; i++) {
      if (i % PROGRESS_ROWS === 0) await reportProgress(controls, { stage, done: epoch - 1 });
      total += updateRow(rows[order[i]], weights, step, epoch === 1 ? 1 : RELAXATION);
    }
    const residual = Math.sqrt(total / (rows.length || 1));
    if (residual <= (epoch * epochCost > maxMultiplications ? looseTolerance : tolerance)) return;
  }
}
