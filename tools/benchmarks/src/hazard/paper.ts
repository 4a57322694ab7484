// The four experiments of the HI-OSELM paper, on dna.
import { Random } from '@fewlabel/core';
import { selectRows } from '@fewlabel/linalg-core';
import { ElmClassifier } from '@fewlabel/os-elm';
import { getHazardFile, getUnseenTestFile } from '../data/hazard.js';
import { readNumericRows, type NumericRows } from '../data/tables.js';
import { runPeerJob } from '../harness/processes.js';
import { getSeeds, isSelected, settings } from '../harness/settings.js';
import { computeMean, timeCall } from '../harness/timing.js';
import { toPercent, toSeconds, type Row, type Rows } from '../reporting/values.js';
import {
  computeAccuracy,
  initializeHiOsElm,
  learnRemainingRows,
  PAPER_OPTIONS,
  trainElm,
  trainHiOsElm,
  trainOsElm,
  type ElmOptions,
} from './elm.js';

const METHODS = { ELM: trainElm, 'OS-ELM': trainOsElm, 'HI-OSELM': trainHiOsElm };
const PAPER_SEED_COUNT = 20;
const BATCH_ELM_NODE_COUNT = 240;

const files = { train: getHazardFile('dna', 'train'), test: await getUnseenTestFile('dna') };
const training = await readNumericRows(files.train);
const test = await readNumericRows(files.test);

type Method = keyof typeof METHODS;

interface Trial {
  readonly seconds: number;
  readonly trainingAccuracy: number;
  readonly testAccuracy: number;
}

/** The paper samples its initial rows at random. */
function shuffleTrainingRows(seed: number): NumericRows {
  const order = new Random(seed).permutation(training.inputs.rows);
  return {
    inputs: selectRows(training.inputs, order),
    labels: order.map((row) => training.labels[row]),
  };
}

async function runTrial(train: () => Promise<ElmClassifier>): Promise<Trial> {
  const { result: model, seconds } = await timeCall(train);
  return {
    seconds,
    trainingAccuracy: await computeAccuracy(model, training),
    testAccuracy: await computeAccuracy(model, test),
  };
}

async function runTrials(
  method: Method,
  seeds: readonly number[],
  overrides: Partial<ElmOptions>,
): Promise<Trial[]> {
  const trials: Trial[] = [];
  for (const seed of seeds) {
    const data = shuffleTrainingRows(seed);
    trials.push(
      await runTrial(() => METHODS[method](data, { ...PAPER_OPTIONS, ...overrides, seed })),
    );
  }
  return trials;
}

function summarizeTrials(trials: readonly Trial[]): Row['values'] {
  return {
    Time: toSeconds(computeMean(trials.map(({ seconds }) => seconds))),
    'Training accuracy': toPercent(
      computeMean(trials.map(({ trainingAccuracy }) => trainingAccuracy)),
    ),
    'Test accuracy': toPercent(trials.map(({ testAccuracy }) => testAccuracy)),
  };
}

async function* measureCurve(
  option: 'nodeCount' | 'initialRowCount',
  title: string,
  counts: readonly number[],
  methods: readonly Method[],
): Rows {
  for (const count of counts.filter((value) => isSelected(String(value)))) {
    const values: Row['values'] = {};
    for (const method of methods) {
      const trials = await runTrials(method, getSeeds(), { [option]: count });
      values[method] = toPercent(computeMean(trials.map(({ testAccuracy }) => testAccuracy)));
      values[`${method} time`] = summarizeTrials(trials).Time;
    }
    yield { labels: { [title]: count }, values };
  }
}

export function measureNodes(): Rows {
  return measureCurve(
    'nodeCount',
    'Hidden nodes',
    [25, 50, 100, 150, 200, 240, 300],
    ['ELM', 'OS-ELM', 'HI-OSELM'],
  );
}

export function measureInitialRows(): Rows {
  return measureCurve(
    'initialRowCount',
    'Initial rows',
    [100, 210, 260, 310, 400, 600, 900],
    ['OS-ELM', 'HI-OSELM'],
  );
}

export async function* compareMethods(): Rows {
  if (settings.peers && isSelected('SVM')) {
    const { seconds, result } = runPeerJob<Omit<Trial, 'seconds'>>('hazard', 'measure_svm', files);
    yield {
      labels: { Method: 'SVM (scikit-learn)' },
      values: summarizeTrials([{ seconds, ...result }]),
    };
  }
  for (const method of (Object.keys(METHODS) as Method[]).filter(isSelected)) {
    const overrides = method === 'ELM' ? { nodeCount: BATCH_ELM_NODE_COUNT } : {};
    yield {
      labels: { Method: method },
      values: summarizeTrials(await runTrials(method, getSeeds(PAPER_SEED_COUNT), overrides)),
    };
  }
}

export async function* compareBlockSizes(): Rows {
  const random = new Random(0);
  const cases = [
    ...[1, 20, 50].map((size) => ({ name: String(size), getBlockSize: () => size })),
    { name: '10 to 30', getBlockSize: () => 10 + random.integer(21) },
  ].map((blockCase) => ({ ...blockCase, trials: [] as Trial[] }));
  for (const seed of getSeeds(PAPER_SEED_COUNT)) {
    const data = shuffleTrainingRows(seed);
    const initialState = await (
      await initializeHiOsElm(data, { ...PAPER_OPTIONS, seed })
    ).toState();
    for (const { getBlockSize, trials } of cases)
      trials.push(
        await runTrial(() =>
          learnRemainingRows(ElmClassifier.fromState(initialState), data, {
            ...PAPER_OPTIONS,
            getBlockSize,
          }),
        ),
      );
  }
  for (const { name, trials } of cases)
    yield { labels: { 'Rows per update': name }, values: summarizeTrials(trials) };
}
