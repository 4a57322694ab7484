// The error of de-optimizer, scipy and pygmo after equal numbers of evaluations.
import { runJob } from '../harness/processes.js';
import { getSeeds, isSelected, selectPeers } from '../harness/settings.js';
import { summarizeSamples, type Row, type Rows } from '../reporting/values.js';
import { solveWithPeer, TUNED_PEERS } from './peers.js';
import { createProblem, FUNCTION_NAMES, getError, type Solution } from './problems.js';

const BUDGETS = [
  { table: 'long', dimension: 30, evaluationCount: 100_000, seedCount: 5 },
  { table: 'short', dimension: 10, evaluationCount: 400, seedCount: 25 },
] as const;

export function* compareErrors(): Rows {
  for (const { table, dimension, evaluationCount, seedCount } of BUDGETS) {
    for (const name of FUNCTION_NAMES.filter((candidate) => isSelected(`${table} ${candidate}`))) {
      const problems = getSeeds(seedCount).map((seed) =>
        createProblem(name, dimension, evaluationCount, seed + 1),
      );
      const values: Row['values'] = {};
      for (const algorithm of ['lshade', 'sade'])
        values[algorithm] = summarizeSamples(
          runJob<Solution[]>('evolution', 'solveProblems', { problems, algorithm }).result.map(
            getError,
          ),
        );
      for (const [peerName, peer] of selectPeers(Object.entries(TUNED_PEERS[table])))
        values[peerName] = summarizeSamples(solveWithPeer(peer, problems).result.map(getError));
      yield { table, labels: { Function: name }, values };
    }
  }
}
