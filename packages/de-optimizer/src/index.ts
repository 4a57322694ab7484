// The public interface of the package.
export type { Checkpoint } from './checkpoint-schema.js';
export { minimize, type MinimizeResult } from './minimize.js';
export type {
  BatchObjective,
  Objective,
  PointObjective,
  WorkerObjective,
} from './evaluation/objective.js';
export type { Constraints, EvolutionProgress, MinimizeOptions } from './options.js';
export type { StopReason } from './stopping.js';
