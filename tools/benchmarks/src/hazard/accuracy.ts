// Accuracy of the hazard commands on unseen test rows.
import { writeFileSync } from 'node:fs';
import {
  getHazardFile,
  getTrainArguments,
  getUnseenTestFile,
  HAZARD_DATASETS,
  type HazardDataset,
} from '../data/hazard.js';
import { argv } from '../harness/arguments.js';
import { createOutputPath } from '../harness/files.js';
import { runCommand, runPeerCommand } from '../harness/processes.js';
import { getSeeds, isSelected, resolveInput, settings } from '../harness/settings.js';
import { computeMean } from '../harness/timing.js';
import { toPercent, type Row, type Rows } from '../reporting/values.js';
import { readMeanConfidence, scorePredictionFile, type PredictionScores } from './scoring.js';

const SENTENCE_ENCODER = 'minishlab/potion-base-8M';

export async function scoreModel(
  dataset: HazardDataset,
  model: string,
): Promise<PredictionScores & { confidence: number }> {
  const [testFile, outputFile] = [
    await getUnseenTestFile(dataset),
    createOutputPath('predicted.csv'),
  ];
  runCommand(argv`hazard predict ${testFile} --model ${model} --evidence 0 --out ${outputFile}`);
  const scores = await scorePredictionFile(outputFile, testFile, HAZARD_DATASETS[dataset]);
  return { ...scores, confidence: await readMeanConfidence(outputFile) };
}

export async function scorePeerModel(
  dataset: HazardDataset,
  model: string,
): Promise<PredictionScores> {
  const [table, out] = [await getUnseenTestFile(dataset), createOutputPath('predicted.csv')];
  const columns = HAZARD_DATASETS[dataset];
  runPeerCommand('hazard', 'predict', { table, model, columns, out });
  return scorePredictionFile(out, table, columns);
}

function summarizeScores(scores: readonly PredictionScores[]): Row['values'] {
  return {
    'Test rows': scores[0].rows,
    'Micro-F1': toPercent(scores.map(({ microF1 }) => microF1)),
    'Macro-F1': toPercent(scores.map(({ macroF1 }) => macroF1)),
    'Of true labels': toPercent(
      scores.map(({ labels }) =>
        computeMean(labels.filter(({ support }) => support > 0).map(({ f1 }) => f1)),
      ),
    ),
  };
}

async function trainAndScore(
  dataset: HazardDataset,
  flags: readonly string[] = [],
): Promise<Row['values']> {
  const scores: (PredictionScores & { confidence: number })[] = [];
  for (const seed of getSeeds()) {
    const model = createOutputPath('model');
    runCommand(argv`${getTrainArguments(dataset, model)} ${flags} --seed ${seed}`);
    scores.push(await scoreModel(dataset, model));
  }
  return {
    ...summarizeScores(scores),
    Correct: toPercent(scores.map(({ rowPrecision }) => rowPrecision)),
    'Mean confidence': toPercent(scores.map(({ confidence }) => confidence)),
  };
}

async function trainAndScorePeer(dataset: HazardDataset): Promise<Row['values']> {
  const [model, columns] = [createOutputPath('model.joblib'), HAZARD_DATASETS[dataset]];
  runPeerCommand('hazard', 'train', {
    table: getHazardFile(dataset, 'train'),
    model,
    columns,
    numeric_model: 'trees',
  });
  return summarizeScores([await scorePeerModel(dataset, model)]);
}

export async function* measureAccuracy(): Rows {
  for (const dataset of Object.keys(HAZARD_DATASETS) as HazardDataset[]) {
    const methods = {
      default: () => trainAndScore(dataset),
      paper: () => trainAndScore(dataset, ['--recipe', 'paper']),
      ...(settings.peers && { 'scikit-learn': () => trainAndScorePeer(dataset) }),
    };
    for (const [method, measure] of Object.entries(methods))
      if (isSelected(`${dataset} ${method}`))
        yield { labels: { Data: dataset, Method: method }, values: await measure() };
  }
}

export async function* measureEncoder(): Rows {
  for (const dataset of (['asrs', 'safenet', 'msha', 'food'] as const).filter(isSelected))
    yield {
      labels: { Data: dataset },
      values: await trainAndScore(dataset, ['--encoder', SENTENCE_ENCODER]),
    };
}

/** The paper recipe with a factor table that matches nothing. `hazard/accuracy` has it with the built-in table. */
export async function* measureFactors(): Rows {
  const factorFile = createOutputPath('factors.csv');
  writeFileSync(factorFile, 'domain,term\nnone,xyzzy\n');
  yield {
    labels: { Data: 'asrs', 'Factor table': 'no term that occurs' },
    values: await trainAndScore('asrs', argv`--recipe paper --factors ${factorFile}`),
  };
}

export function* measureStream(): Rows {
  const file = resolveInput('data', 'hazard/electricity.csv');
  for (const option of ['default', '0.99', '1'].filter(isSelected)) {
    const flags = option === 'default' ? [] : ['--forgetting', option];
    const results = getSeeds().map(
      (seed) =>
        runCommand(argv`hazard stream ${file} --label class --seed ${seed} ${flags}`).result,
    );
    yield {
      labels: { '`--forgetting`': option },
      values: {
        Factor: results[0].forgetting,
        Accuracy: toPercent(results.map(({ accuracy }) => accuracy)),
        'Repeating the last label': toPercent(results[0].repeatLastAccuracy),
      },
    };
  }
}
