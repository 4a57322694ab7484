// What the generation loop needs from a variant of differential evolution.
import type { Member } from '../member.js';

export interface Algorithm {
  /**
   * Writes the genes of `trials[i]` for the parent `population[i]`, for each trial.
   * The population is sorted best first. `budgetFraction` is the fraction of the budget used.
   */
  createTrials(
    population: readonly Member[],
    trials: readonly Member[],
    budgetFraction: number,
  ): void;
  /** Records that trial `index` was strictly better than its parent, which is about to be reused. */
  recordImprovement(index: number, parent: Member, trial: Member): void;
  /** Adapts to the generation's improvements. Returns the new population size. */
  adapt(budgetFraction: number): number;
  /** The adaptive state, which is valid between generations. */
  state: Float64Array[];
}
