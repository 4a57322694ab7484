// The options of `minimize`, their validation and their defaults.
import {
  controlOptions,
  functionOption,
  parseOptions,
  seedOption,
  withMessage,
} from '@fewlabel/core';
import type { Message, Progress } from '@fewlabel/core';
import * as z from 'zod';
import type { Checkpoint } from './checkpoint-schema.js';
import { messages } from './messages.js';

/** The argument of `onProgress`. */
export interface EvolutionProgress extends Progress {
  /** The number of points evaluated so far. */
  readonly evaluations: number;
  /** The number of generations after the initial population. */
  readonly generations: number;
  /** The objective at the best point so far. */
  readonly value: number;
  /** The summed constraint violation at that point. */
  readonly violation: number;
}

/** Returns one number per constraint. A point is feasible when none is above 0. */
export type Constraints = (x: Float64Array) => Iterable<number>;

/** Checks only that the value is an array: `SearchSpace` checks long ones faster than a schema. */
function createArraySchema<Item>(): z.ZodType<readonly Item[], readonly Item[]> {
  return z.custom<readonly Item[]>(Array.isArray, withMessage(messages.expectedArray()));
}

const positiveInteger = z.int().positive();

const optionsSchema = z
  .strictObject({
    /** `[low, high]` for each variable, both included. */
    bounds: createArraySchema<readonly number[]>(),
    /** Indices of the variables that take integer values only. */
    integers: z.array(z.int().nonnegative()).readonly().default([]),
    /** Inequality constraints. Default: none. */
    constraints: functionOption<Constraints>().optional(),
    /** The variant of differential evolution. Default: `lshade`. */
    algorithm: z.enum(['lshade', 'sade', 'paper']).default('lshade'),
    /** The initial member count, which `lshade` reduces during the run. Default: by algorithm. */
    populationSize: z.int().min(4).optional(),
    /** Points of the initial population. The rest are random. Default: none. */
    initialPopulation: createArraySchema<ArrayLike<number>>().default([]),
    /** Samples the random members within this fraction of each range around the first point. */
    initialSpread: z.number().positive().max(1).optional(),
    /** The evaluation budget. Default: 10,000 per variable, or none if `maxGenerations` is set. */
    maxEvaluations: positiveInteger.optional(),
    /** The maximum number of generations after the initial population. Default: none. */
    maxGenerations: z.int().nonnegative().optional(),
    /** The time limit, checked after each generation. Default: none. */
    maxSeconds: z.number().positive().optional(),
    /** Stops once a feasible value is at or below this. */
    target: z.number().optional(),
    /** Stops once all members are feasible and their values differ by at most this. */
    tolerance: z.number().nonnegative().optional(),
    /** Stops after this many generations without a better point. */
    patience: positiveInteger.optional(),
    /** The maximum number of pending calls of an async objective. Default: 1. */
    concurrency: positiveInteger.default(1),
    /** The seed of all random choices. Default: 0. */
    seed: seedOption,
    /** Cancels the run. */
    signal: controlOptions.signal,
    /** Called after every generation. */
    onProgress: functionOption<(progress: EvolutionProgress) => void>().optional(),
    /** Called and awaited every `checkpointEvery` generations, and when a stopping rule is met. */
    onCheckpoint: functionOption<(checkpoint: Checkpoint) => unknown>().optional(),
    /** The number of generations between checkpoints. Default: 10. */
    checkpointEvery: positiveInteger.default(10),
    /** Continues the run that gave this checkpoint. */
    resume: z.custom<Checkpoint>().optional(),
  })
  .superRefine(({ algorithm, populationSize, initialPopulation, initialSpread }, context) => {
    const addIssue = (option: string, message: Message): void =>
      context.addIssue({ code: 'custom', path: [option], ...withMessage(message) });
    // rand/2 needs five members besides the parent.
    if (algorithm !== 'lshade' && populationSize !== undefined && populationSize < 6) {
      addIssue(
        'populationSize',
        messages.populationTooSmall({ algorithm, min: 6, size: populationSize }),
      );
    }
    if (populationSize !== undefined && initialPopulation.length > populationSize) {
      addIssue(
        'initialPopulation',
        messages.tooManyInitialPoints({ count: initialPopulation.length, size: populationSize }),
      );
    }
    if (initialSpread !== undefined && initialPopulation.length === 0) {
      addIssue('initialSpread', messages.missingInitialPoint());
    }
  });

/** Options of `minimize`. */
export type MinimizeOptions = z.input<typeof optionsSchema>;

/** Options with every default filled in. An absent limit is Infinity. */
export type Settings = z.output<typeof optionsSchema> & {
  readonly populationSize: number;
  readonly maxEvaluations: number;
  readonly maxGenerations: number;
};

const EVALUATIONS_PER_VARIABLE = 10_000;
const FIXED_POPULATION_SIZE = { sade: 50, paper: 20 };

/** A large population explores better, but needs a larger budget to converge. */
function getInitialPopulationSize(dimension: number, evaluations: number): number {
  return Math.round(Math.max(8, Math.min(18 * dimension, 0.8 * Math.sqrt(evaluations))));
}

export function resolveOptions(options: MinimizeOptions): Settings {
  const parsed = parseOptions(optionsSchema, options);
  const { algorithm, bounds, initialPopulation, maxGenerations = Infinity } = parsed;
  const defaultBudget = EVALUATIONS_PER_VARIABLE * bounds.length;
  const defaultSize =
    algorithm === 'lshade'
      ? getInitialPopulationSize(bounds.length, parsed.maxEvaluations ?? defaultBudget)
      : FIXED_POPULATION_SIZE[algorithm];
  return {
    ...parsed,
    populationSize: parsed.populationSize ?? Math.max(defaultSize, initialPopulation.length),
    maxEvaluations:
      parsed.maxEvaluations ?? (maxGenerations === Infinity ? defaultBudget : Infinity),
    maxGenerations,
  };
}

/** An upper limit on a run's evaluations, from both budgets. */
export function getEvaluationBound(settings: Settings): number {
  return Math.min(settings.maxEvaluations, (settings.maxGenerations + 1) * settings.populationSize);
}
