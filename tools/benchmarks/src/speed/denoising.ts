// denoiseFeatures against cleanlab, on the same vectors and synthetic label noise.
import { Random } from '@fewlabel/core';
import { addLabelNoise } from '../data/label-noise.js';
import { getRelationModel, readDataset, SPEED_MODEL_ROW_COUNT } from '../data/relations.js';
import { getCachedPath } from '../harness/files.js';
import { runInterleaved, runJob, runPeerJob } from '../harness/processes.js';
import { isSelected, selectPeers } from '../harness/settings.js';
import { getLabels, scoreNoiseDetection } from '../relations/scoring.js';
import { formatNumber, type Rows } from '../reporting/values.js';
import { checkScore, createComparisonRows } from './comparison.js';

const F1_TOLERANCE = 0.05;

export async function* compareDenoising(): Rows {
  const { train, test } = await readDataset('SemEval');
  for (const rowCount of [990, 9900]) {
    const task = `${formatNumber(rowCount)} rows`;
    if (!isSelected(task)) continue;
    const examples = [...train.slice(SPEED_MODEL_ROW_COUNT), ...test].slice(0, rowCount);
    const labels = getLabels(addLabelNoise(examples, 'uniform', new Random(0)));
    const isWrong = examples.map(({ relation }, row) => relation !== labels[row]);
    const file = await getCachedPath(`vectors-${rowCount}`, async (path) =>
      runJob('relations', 'embedExamples', {
        model: await getRelationModel('MiniLM'),
        examples,
        file: path,
      }),
    );
    const [run, ...peerRuns] = runInterleaved([
      () => runJob<boolean[]>('relations', 'flagLabels', { labels, file }),
      ...selectPeers([() => runPeerJob<boolean[]>('denoising', 'flag_labels', { labels, file })]),
    ]);
    const computeF1 = (flags: readonly boolean[]): number => scoreNoiseDetection(flags, isWrong).f1;
    yield* createComparisonRows(
      task,
      run,
      peerRuns.map((peer) => ({
        ...peer,
        name: 'cleanlab',
        agreement: checkScore('F1', computeF1(run.result), computeF1(peer.result), F1_TOLERANCE),
      })),
    );
  }
}
