// The scipy and pygmo solvers of peers/evolution.py.
import { runPeerCommand, type Measurement } from '../harness/processes.js';
import {
  BOUND,
  createObjective,
  ERROR_TOLERANCE,
  type Problem,
  type Solution,
} from './problems.js';

export interface PeerSolver {
  readonly solver: 'scipy' | 'sade' | 'de1220';
  readonly settings: object;
}

export interface PeerSolution extends Solution {
  /** Time until the solver first reached `value`, or an error below ERROR_TOLERANCE. */
  readonly secondsToBest: number;
}

const SCIPY_STRATEGY = { strategy: 'randtobest1bin', mutation: [0.4, 0.9], recombination: 0.7 };

/** For 100,000 and for 400 evaluations: the best of a grid, by mean log error on other shifts and rotations. */
export const TUNED_PEERS = {
  long: {
    scipy: { solver: 'scipy', settings: { population_size: 60, ...SCIPY_STRATEGY } },
    'pygmo sade': { solver: 'sade', settings: { population_size: 60, variant: 7 } },
    'pygmo de1220': { solver: 'de1220', settings: { population_size: 30 } },
  },
  short: {
    scipy: { solver: 'scipy', settings: { population_size: 12, ...SCIPY_STRATEGY } },
    'pygmo sade': { solver: 'sade', settings: { population_size: 12, variant: 6 } },
    'pygmo de1220': { solver: 'de1220', settings: { population_size: 8 } },
  },
} satisfies Record<string, Record<string, PeerSolver>>;

/** Throws if the peer's objective differs from the TypeScript one at a solution. */
export function solveWithPeer(
  peer: PeerSolver,
  problems: readonly Problem[],
): Measurement<PeerSolution[]> {
  const input = { ...peer, problems, bound: BOUND, tolerance: ERROR_TOLERANCE };
  const run = runPeerCommand<PeerSolution[]>('evolution', 'solve_problems', input);
  run.result.forEach(({ x, value }, i) => {
    const expected = createObjective(problems[i])(Float64Array.from(x));
    if (!(Math.abs(value - expected) <= 1e-9 * (1 + expected)))
      throw new Error(
        `${problems[i].name} is ${expected} in problems.ts but ${value} in evolution.py`,
      );
  });
  return run;
}
