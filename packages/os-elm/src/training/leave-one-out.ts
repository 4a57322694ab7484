// Exact leave-one-out predictions of ridge regression, and the search for the ridge.
import { reportProgress, type RunControls } from '@fewlabel/core';
import {
  Cholesky,
  gramLarge,
  multiply,
  multiplyLarge,
  rowSquaredNorms,
  zeros,
  type Matrix,
} from '@fewlabel/linalg-core';
import { messages } from '../messages.js';
import { getStableRidge } from '../network/normal-equations.js';
import { applyRowWeights } from '../rows.js';

/** Predicts each row with the model fitted to all other rows under this ridge. */
export type LeaveOneOut = (ridge: number) => Promise<Matrix>;
export type Loss = (predicted: Matrix, targets: Matrix, weights?: ArrayLike<number>) => number;

const RIDGE_STEP = 4;
const MAX_RIDGE = 30;
/**
 * The loss is multiplied by ridge^(−RIDGE_PREFERENCE / rows), so a flat loss favors a larger ridge.
 */
const RIDGE_PREFERENCE = 1;

/**
 * Prepares exact leave-one-out predictions. Row i's residual is its ordinary residual divided by 1
 * − hᵢᵀ(HᵀH + λI)⁻¹hᵢ. With fewer rows than columns, the cheaper dual form (GT)ᵢ / Gᵢᵢ with G =
 * (HHᵀ + λI)⁻¹ is used.
 *
 * @param hidden - The layer's outputs H.
 * @param targets - The targets T.
 * @param weights - A positive weight per row. Default: 1.
 * @returns A function from a ridge λ to the predictions.
 * @example
 * const predict = await leaveOneOut(hidden, targets);
 * const scores = await predict(0.1);
 */
export async function leaveOneOut(
  hidden: Matrix,
  targets: Matrix,
  weights?: ArrayLike<number>,
): Promise<LeaveOneOut> {
  const [h, t] = [applyRowWeights(hidden, weights), applyRowWeights(targets, weights)];
  const dual = h.rows <= h.columns;
  const products = await (dual ? multiplyLarge(h, h, { transposeB: true }) : gramLarge(h));
  const rightSide = dual ? t : await multiplyLarge(h, t, { transposeA: true });
  return async (ridge) => {
    const factor = new Cholesky(products, getStableRidge(products, ridge));
    const solution = factor.solve(rightSide);
    const inverse = factor.inverseUpper();
    const norms = rowSquaredNorms(dual ? inverse : await multiplyLarge(h, inverse));
    const fitted = dual ? solution : multiply(h, solution);
    const predicted = zeros(t.rows, t.columns);
    for (let i = 0, at = 0; i < t.rows; i++) {
      const divisor =
        (dual ? norms[i] : Math.max(1 - norms[i], 1e-12)) * Math.sqrt(weights?.[i] ?? 1);
      for (const end = at + t.columns; at < end; at++) {
        const residual = dual ? fitted.data[at] : t.data[at] - fitted.data[at];
        predicted.data[at] = targets.data[at] - residual / divisor;
      }
    }
    return predicted;
  };
}

function createSquaredLoss(getError: (predicted: number, target: number) => number): Loss {
  return ({ rows, columns, data }, targets, weights) => {
    let total = 0;
    for (let i = 0, at = 0; i < rows; i++) {
      let sum = 0;
      for (const end = at + columns; at < end; at++)
        sum += getError(data[at], targets.data[at]) ** 2;
      total += sum * (weights?.[i] ?? 1);
    }
    return total / rows;
  };
}

export const squaredLoss: Loss = createSquaredLoss((predicted, target) => predicted - target);

/**
 * The mean squared hinge loss for 0/1 targets: a score beyond its target has no error.
 *
 * @param predicted - The scores.
 * @param targets - The 0/1 targets.
 * @param weights - A weight per row. Default: 1.
 * @returns The loss per row.
 * @example
 * marginLoss(fromRows([[1.5]]), fromRows([[1]])); // 0
 */
export const marginLoss: Loss = createSquaredLoss((predicted, target) =>
  Math.max(0, target > 0 ? 1 - predicted : predicted),
);

interface RidgeSearch extends RunControls {
  /** The number of rows that are predicted. */
  readonly rows: number;
  /** The initial ridge. */
  readonly guess: number;
  /** A lower bound for the ridge. Default: 0. */
  readonly floor?: number;
}

/**
 * Finds a local minimum of the leave-one-out loss, in steps of a factor of 4. The ridge is at most
 * 30 and at least min(1, (10 / rows)²), because few rows cannot validate a smaller one.
 *
 * @param predict - The result of `leaveOneOut`.
 * @param getLoss - Scores leave-one-out predictions.
 * @param search - The row count, initial ridge, lower bound, `signal` and `onProgress`.
 * @returns The ridge and its predictions.
 * @example
 * await chooseRidge(predict, (scores) => marginLoss(scores, targets), { rows: 100, guess: 0.1 });
 */
export async function chooseRidge(
  predict: LeaveOneOut,
  getLoss: (predicted: Matrix) => number,
  search: RidgeSearch,
): Promise<{ ridge: number; predicted: Matrix }> {
  const { rows, guess, floor = 0, ...controls } = search;
  const minRidge = Math.max(floor, Math.min(1, (10 / rows) ** 2));
  let done = 0;
  const evaluateRidge = async (
    ridge: number,
  ): Promise<{ ridge: number; predicted: Matrix; loss: number }> => {
    await reportProgress(controls, { stage: messages.choosingRidge(), done: done++ });
    const predicted = await predict(ridge);
    return { ridge, predicted, loss: getLoss(predicted) * ridge ** (-RIDGE_PREFERENCE / rows) };
  };
  const first = await evaluateRidge(Math.max(minRidge, Math.min(MAX_RIDGE, guess)));
  let best = first;
  for (const step of [1 / RIDGE_STEP, RIDGE_STEP]) {
    while (best.ridge * step >= minRidge && best.ridge * step <= MAX_RIDGE) {
      const next = await evaluateRidge(best.ridge * step);
      if (!(next.loss < best.loss)) break;
      best = next;
    }
    if (best !== first) break;
  }
  return best;
}
