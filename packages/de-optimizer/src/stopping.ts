// The rules that end a run.
import type { Evolution } from './evolution.js';
import type { Settings } from './options.js';

/** The option whose rule ended the run. */
export type StopReason =
  'target' | 'tolerance' | 'patience' | 'maxEvaluations' | 'maxGenerations' | 'maxSeconds';

/** The first rule that is met, if any. */
export function getStopReason(
  { population, best, evaluations, generations, lastImprovement }: Evolution,
  settings: Settings,
  seconds: number,
): StopReason | undefined {
  const { target, tolerance, patience = Infinity, maxSeconds = Infinity } = settings;
  const worst = population[population.length - 1];
  if (target !== undefined && best.violation === 0 && best.value <= target) return 'target';
  if (tolerance !== undefined && population.length > 1 && worst.violation === 0) {
    if (worst.value - best.value <= tolerance) return 'tolerance';
  }
  if (generations - lastImprovement >= patience) return 'patience';
  if (evaluations >= settings.maxEvaluations) return 'maxEvaluations';
  if (generations >= settings.maxGenerations) return 'maxGenerations';
  return seconds >= maxSeconds ? 'maxSeconds' : undefined;
}
