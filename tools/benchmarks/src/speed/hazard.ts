// The hazard commands as processes: start-up, comparison with scikit-learn, and scaling with table size.
import { cpSync } from 'node:fs';
import {
  getHazardFile,
  getHazardModel,
  getTrainArguments,
  HAZARD_DATASETS,
  writeRepeatedRows,
  type HazardDataset,
} from '../data/hazard.js';
import { argv } from '../harness/arguments.js';
import { createOutputPath } from '../harness/files.js';
import {
  CLI_PATH,
  runCommand,
  runInterleaved,
  runPeerCommand,
  runProgram,
  type Cost,
  type Measurement,
} from '../harness/processes.js';
import { isSelected, resolveInput, selectPeers } from '../harness/settings.js';
import { scoreModel, scorePeerModel } from '../hazard/accuracy.js';
import { formatNumber, type Row, type Rows } from '../reporting/values.js';
import {
  checkRowCount,
  checkScore,
  createComparisonRows,
  createTimingRow,
  formatPercent,
} from './comparison.js';

const START_UP_ROUND_COUNT = 15;
const MACRO_F1_TOLERANCE = 0.01;
const PEER_NAME = 'scikit-learn';

type RowCountRun = Measurement<Record<string, number>>;

export async function* measureStartUp(): Rows {
  const [model, file] = [
    await getHazardModel('asrs'),
    await writeRepeatedRows(getHazardFile('asrs', 'test'), 1),
  ];
  const tasks = {
    'Node.js alone': () => runProgram([process.execPath, '-e', '0']),
    '`fewlabel --help`': () => runProgram([process.execPath, CLI_PATH, '--help']),
    '`hazard predict`, one narrative': () =>
      runCommand(argv`hazard predict ${file} --model ${model}`),
  };
  const costs = runInterleaved<Cost>(Object.values(tasks), START_UP_ROUND_COUNT);
  yield* Object.keys(tasks).map((task, i) => createTimingRow(task, costs[i]));
}

async function* compareOnDataset(dataset: HazardDataset): Rows {
  const [model, peerModel] = [createOutputPath('model'), createOutputPath('model.joblib')];
  const peerInput = { model: peerModel, columns: HAZARD_DATASETS[dataset] };
  const [training, ...peerTraining] = runInterleaved<RowCountRun>([
    () => runCommand(getTrainArguments(dataset, model)),
    ...selectPeers([
      (): RowCountRun =>
        runPeerCommand('hazard', 'train', { ...peerInput, table: getHazardFile(dataset, 'train') }),
    ]),
  ]);
  const peers = await Array.fromAsync(peerTraining, async (run) => {
    const [scores, peerScores] = [
      await scoreModel(dataset, model),
      await scorePeerModel(dataset, peerModel),
    ];
    return {
      ...run,
      name: PEER_NAME,
      agreement: checkScore('macro-F1', scores.macroF1, peerScores.macroF1, MACRO_F1_TOLERANCE),
    };
  });
  yield* createComparisonRows(`Train, ${dataset}`, training, peers);

  for (const rowCount of [2000, 20_000]) {
    const table = await writeRepeatedRows(getHazardFile(dataset, 'test'), rowCount);
    const [prediction, ...peerRuns] = runInterleaved<RowCountRun>(
      [
        () =>
          runCommand(
            argv`hazard predict ${table} --model ${model} --evidence 0 --out ${createOutputPath('out.csv')}`,
          ),
        ...selectPeers([
          (): RowCountRun =>
            runPeerCommand('hazard', 'predict', {
              ...peerInput,
              table,
              out: createOutputPath('out.csv'),
            }),
        ]),
      ],
      2,
    );
    yield* createComparisonRows(
      `Predict, ${dataset}, ${formatNumber(rowCount)} rows`,
      prediction,
      peerRuns.map((run) => ({
        ...run,
        name: PEER_NAME,
        agreement: checkRowCount(prediction.result.rows, run.result.rows),
      })),
    );
  }
}

export async function* compareCommands(): Rows {
  for (const dataset of (['dna', 'safenet', 'tmc2007'] as const).filter(isSelected))
    yield* compareOnDataset(dataset);
}

function timeCommand(command: string, inputName: string, args: readonly string[]): Row {
  const run = runCommand(['hazard', command, ...args]);
  const { accuracy, largestWeight, learned } = run.result;
  let note: string | undefined;
  if (command === 'learn') note = `${formatNumber(learned)} rows learned`;
  if (command === 'stream')
    note = `accuracy ${formatPercent(accuracy)}, largest weight ${largestWeight.toFixed(2)}`;
  return createTimingRow(`\`${command}\`, ${inputName}`, run, note);
}

export async function* measureScaling(): Rows {
  for (const rowCount of [5000, 50_000]) {
    const name = `${formatNumber(rowCount)} narratives`;
    if (!isSelected(name)) continue;
    const [file, model] = [
      await writeRepeatedRows(getHazardFile('asrs', 'test'), rowCount),
      createOutputPath('model'),
    ];
    cpSync(await getHazardModel('asrs'), model, { recursive: true });
    yield timeCommand(
      'predict',
      name,
      argv`${file} --model ${model} --out ${createOutputPath('out.csv')}`,
    );
    yield timeCommand('learn', name, argv`${file} --model ${model}`);
  }
  for (const rowCount of [100_000, 1_000_000]) {
    const name = `${formatNumber(rowCount)} electricity rows`;
    if (!isSelected(name)) continue;
    const [file, model] = [
      await writeRepeatedRows(resolveInput('data', 'hazard/electricity.csv'), rowCount),
      createOutputPath('model'),
    ];
    yield timeCommand('train', name, argv`${file} --label class --out ${model}`);
    yield timeCommand(
      'predict',
      name,
      argv`${file} --model ${model} --out ${createOutputPath('out.csv')}`,
    );
    yield timeCommand('stream', name, argv`${file} --label class`);
  }
}
