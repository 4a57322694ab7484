// Differential evolution against scipy and pygmo: time for equal evaluations, and time to equal error.
import { solveWithPeer, TUNED_PEERS, type PeerSolver } from '../evolution/peers.js';
import {
  createProblem,
  ERROR_TOLERANCE,
  FUNCTION_NAMES,
  getError,
  type Problem,
  type Solution,
} from '../evolution/problems.js';
import { runJob, type Measurement } from '../harness/processes.js';
import { isSelected, selectPeers } from '../harness/settings.js';
import { computeSum } from '../harness/timing.js';
import { formatNumber, roundToDigits, type Row, type Rows } from '../reporting/values.js';
import { createComparisonRows } from './comparison.js';

const [DIMENSION, EVALUATION_COUNT] = [30, 100_000];
/** No setting was tuned on the shifts and rotations of these seeds. */
const SEEDS = [101, 102];
const MIN_REACHED_FRACTION = 0.75;
const THROUGHPUT_PEERS: Record<string, PeerSolver> = {
  // scipy evaluates fastest with this population size.
  scipy: { solver: 'scipy', settings: { population_size: 100 } },
  'pygmo sade': TUNED_PEERS.long['pygmo sade'],
};

function solveProblems(problems: readonly Problem[]): Measurement<Solution[]> {
  return runJob('evolution', 'solveProblems', { problems });
}

function compareThroughput(task: string, dimension: number): Row[] {
  const problems = [
    { ...createProblem('rastrigin', dimension, EVALUATION_COUNT, SEEDS[0]), rotation: undefined },
  ];
  const run = solveProblems(problems);
  const peers = selectPeers(Object.entries(THROUGHPUT_PEERS)).map(([name, solver]) => {
    const {
      result: [solution],
      megabytes,
    } = solveWithPeer(solver, problems);
    const errors = [run.result[0], solution].map((each) =>
      formatNumber(roundToDigits(getError(each))),
    );
    return {
      name,
      megabytes,
      seconds: solution.seconds,
      agreement: { passed: true, summary: `error ${errors.join(' and ')}` },
    };
  });
  return createComparisonRows(task, run, peers);
}

/** The peer is timed until it first reaches its final error. A fewlabel run that never reaches that error counts in full. */
function compareTimeToError(task: string, name: string, solver: PeerSolver): Row[] {
  const problems = FUNCTION_NAMES.flatMap((functionName) =>
    SEEDS.map((seed) => createProblem(functionName, DIMENSION, EVALUATION_COUNT, seed)),
  );
  const { result: solutions, megabytes } = solveWithPeer(solver, problems);
  const targets = solutions.map(({ value }) => Math.max(value, ERROR_TOLERANCE));
  const run = solveProblems(problems.map((problem, i) => ({ ...problem, target: targets[i] })));
  const reachedCount = run.result.filter(({ value }, i) => value <= targets[i]).length;
  const agreement = {
    passed: reachedCount >= MIN_REACHED_FRACTION * problems.length,
    summary: `reached in ${reachedCount}`,
  };
  const seconds = computeSum(solutions.map(({ secondsToBest }) => secondsToBest));
  return createComparisonRows(task, run, [{ name, seconds, megabytes, agreement }]);
}

export function* compareEvolution(): Rows {
  for (const dimension of [DIMENSION, 10 * DIMENSION]) {
    const task = `${formatNumber(EVALUATION_COUNT)} evaluations, ${dimension} variables`;
    if (isSelected(task)) yield* compareThroughput(task, dimension);
  }
  const task = `To the peer's error, ${FUNCTION_NAMES.length * SEEDS.length} problems`;
  if (!isSelected(task)) return;
  for (const [name, solver] of selectPeers(Object.entries(TUNED_PEERS.long)))
    yield* compareTimeToError(task, name, solver);
}
