// The entry point: evolves a population until a stopping rule is met.
import { createProgress, FewlabelError } from '@fewlabel/core';
import { readCheckpoint, writeCheckpoint } from './checkpoint.js';
import { Evolution } from './evolution.js';
import { hasNaN } from './member.js';
import { applyConstraints, createEvaluator } from './evaluation/evaluators.js';
import type { Objective } from './evaluation/objective.js';
import { messages } from './messages.js';
import { getEvaluationBound, resolveOptions } from './options.js';
import type { EvolutionProgress, MinimizeOptions, Settings } from './options.js';
import { EventLoopYielder } from './evaluation/event-loop-yielder.js';
import { SearchSpace } from './search-space.js';
import { getStopReason, type StopReason } from './stopping.js';

/** The result of `minimize`. */
export interface MinimizeResult {
  /** The best point found. */
  readonly x: Float64Array;
  /** The objective at `x`. */
  readonly value: number;
  /** Whether `x` meets the constraints. If no point did, `x` has the smallest violation. */
  readonly feasible: boolean;
  /** The sum of the constraints above 0 at `x`. */
  readonly violation: number;
  /** The number of points evaluated. */
  readonly evaluations: number;
  /** Generations after the first population. */
  readonly generations: number;
  /** The option whose rule ended the run. */
  readonly stoppedBy: StopReason;
}

/** Counts in evaluations, or in generations if `maxGenerations` is reached first. */
function getProgress(evolution: Evolution, settings: Settings): EvolutionProgress {
  const { evaluations, generations, best } = evolution;
  const { maxEvaluations, maxGenerations } = settings;
  const [done, total] =
    getEvaluationBound(settings) < maxEvaluations
      ? [generations, maxGenerations]
      : [evaluations, maxEvaluations];
  const { value, violation } = best;
  return {
    ...createProgress({ stage: messages.evolving(), done, total }),
    evaluations,
    generations,
    value,
    violation,
  };
}

function getResult(evolution: Evolution, stoppedBy: StopReason): MinimizeResult {
  const { evaluations, generations, best } = evolution;
  if (hasNaN(best)) {
    const detail = messages.allPointsNaN({ evaluations });
    throw new FewlabelError('NOT_FINITE', detail);
  }
  const { x, value, violation } = best;
  return { x, value, feasible: violation === 0, violation, evaluations, generations, stoppedBy };
}

/**
 * Minimizes `objective` within bounds by differential evolution. For one seed, every form of
 * objective gives the same result, and so does a run resumed from a checkpoint.
 *
 * @param objective - A function of one point, a batch function, or a module to run in worker
 *   threads.
 * @param options - Bounds, constraints, algorithm, stopping rules and checkpoints.
 * @returns The best point found, and why the run stopped.
 * @throws `INVALID_OPTION`, also for a checkpoint that does not match; `INVALID_DATA` or
 *   `SHAPE_MISMATCH` if a callback does not return the expected numbers; `NOT_FINITE` if every
 *   point is NaN. Errors of the callbacks are rethrown.
 * @example
 * const { x } = await minimize(([a, b]) => (1 - a) ** 2 + 100 * (b - a * a) ** 2, {
 *   bounds: [[-5, 5], [-5, 5]],
 * }); // x is [1, 1]
 */
export async function minimize(
  objective: Objective,
  options: MinimizeOptions,
): Promise<MinimizeResult> {
  const startTime = performance.now();
  const settings = resolveOptions(options);
  const { constraints, signal, onProgress, onCheckpoint, checkpointEvery, resume } = settings;
  const space = new SearchSpace(settings);
  const snapshot = resume === undefined ? undefined : readCheckpoint(resume, settings, space);
  const evolution = new Evolution(settings, space, snapshot);
  const checkRules = (): StopReason | undefined =>
    getStopReason(evolution, settings, (performance.now() - startTime) / 1000);

  signal?.throwIfAborted();
  const yielder = new EventLoopYielder(signal);
  const evaluator = await createEvaluator(objective, settings, yielder);
  try {
    let stoppedBy = snapshot && checkRules();
    while (!stoppedBy) {
      const members = evolution.ask();
      await evaluator.evaluate(members);
      applyConstraints(members, constraints);
      evolution.tell();
      stoppedBy = checkRules();
      onProgress?.(getProgress(evolution, settings));
      if (onCheckpoint && (stoppedBy || evolution.generations % checkpointEvery === 0)) {
        await onCheckpoint(writeCheckpoint(evolution.snapshot(), settings, space));
      }
      if (yielder.isDue()) await yielder.pause();
    }
    return getResult(evolution, stoppedBy);
  } finally {
    await evaluator.close?.();
  }
}
