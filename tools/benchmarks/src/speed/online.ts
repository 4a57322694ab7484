// Online updates on dna, by block size, and the paper recipe.
import { getHazardFile, getUnseenTestFile, writeRepeatedRows } from '../data/hazard.js';
import { runInterleaved, runJob, runPeerJob } from '../harness/processes.js';
import { isSelected, selectPeers } from '../harness/settings.js';
import type { OnlineTask } from '../jobs/online.js';
import type { Row, Rows } from '../reporting/values.js';
import { checkScore, createComparisonRows } from './comparison.js';

const BLAS_PEER = { 'numpy, direct BLAS': 'learn_with_blas' };
const ALL_PEERS = { ...BLAS_PEER, pyoselm: 'learn_with_pyoselm', 'scikit-elm': 'learn_with_skelm' };
const BLOCK_SIZES = [1, 20, 500];
/** Each library samples its own hidden layer, which changes accuracy by several points. */
const ACCURACY_TOLERANCE = 0.05;

function compareTask(
  name: string,
  job: string,
  task: OnlineTask,
  peerJobs: Record<string, string>,
): Row[] {
  if (!isSelected(name)) return [];
  const peers = selectPeers(Object.entries(peerJobs));
  const [run, ...peerRuns] = runInterleaved([
    () => runJob<number>('online', job, task),
    ...peers.map(
      ([, peerJob]) =>
        () =>
          runPeerJob<number>('online', peerJob, task),
    ),
  ]);
  return createComparisonRows(
    name,
    run,
    peerRuns.map((peer, i) => ({
      ...peer,
      name: peers[i][0],
      agreement: checkScore('accuracy', run.result, peer.result, ACCURACY_TOLERANCE),
    })),
  );
}

export async function* compareOnlineLearning(): Rows {
  const task = {
    train: getHazardFile('dna', 'train'),
    test: await getUnseenTestFile('dna'),
    nodeCount: 200,
    initialRowCount: 310,
  };
  for (const blockSize of BLOCK_SIZES)
    yield* compareTask(
      `A row, in blocks of ${blockSize}`,
      'learnRows',
      { ...task, blockSize },
      ALL_PEERS,
    );
  const train = await writeRepeatedRows(task.train, 20_000);
  for (const blockSize of BLOCK_SIZES)
    yield* compareTask(
      `A row of 20,000, in blocks of ${blockSize}`,
      'learnRows',
      { ...task, train, blockSize },
      BLAS_PEER,
    );
  yield* compareTask(
    'A row, one by one, weights read at the end',
    'learnRows',
    { ...task, blockSize: 1, lazy: true },
    BLAS_PEER,
  );
  yield* compareTask(
    'The paper recipe',
    'trainPaperRecipe',
    { ...task, blockSize: 20 },
    { numpy: 'train_paper_recipe' },
  );
}
