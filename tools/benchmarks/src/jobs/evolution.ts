// de-optimizer on a list of problems.
import { minimize, type MinimizeOptions } from '@fewlabel/de-optimizer';
import { createObjective, BOUND, type Problem, type Solution } from '../evolution/problems.js';
import { computeSum, timeCall, type Timed } from '../harness/timing.js';

export async function solveProblems({
  problems,
  algorithm = 'lshade',
}: {
  problems: readonly Problem[];
  algorithm?: MinimizeOptions['algorithm'];
}): Promise<Timed<Solution[]>> {
  const solutions: Solution[] = [];
  for (const problem of problems) {
    const objective = createObjective(problem);
    const { result, seconds } = await timeCall(() =>
      minimize(objective, {
        bounds: problem.shift.map(() => [-BOUND, BOUND]),
        maxEvaluations: problem.evaluations,
        target: problem.target,
        seed: problem.seed,
        algorithm,
      }),
    );
    solutions.push({ x: [...result.x], value: result.value, seconds });
  }
  return { result: solutions, seconds: computeSum(solutions.map(({ seconds }) => seconds)) };
}
