// Denoising and review on the real distant labels of NYT.
import { Random } from '@fewlabel/core';
import { rocAuc } from '@fewlabel/metrics';
import {
  getMentionKey,
  isNoRelation,
  mergeGoldRows,
  type RelationExample,
} from '@fewlabel/relation-data';
import { denoise, RelationModel } from '@fewlabel/relext-nt';
import type { DenoiseOptions, LearnResult, TrainOptions } from '@fewlabel/relext-nt';
import { NYT_DESCRIPTIONS, readNyt } from '../data/nyt.js';
import { getCachedPath } from '../harness/files.js';
import { runPeerJob } from '../harness/processes.js';
import { getSeeds, isSelected, settings } from '../harness/settings.js';
import { toPercent, toSeconds, type Row, type Rows } from '../reporting/values.js';
import { getLabels, scoreModel } from './scoring.js';

const { seed, threads, epochs } = settings;
const REVIEW_CASES = [
  ['queue', 60],
  ['queue', 200],
  ['random', 200],
] as const;
const [SAMPLE_ROW_COUNT, SAMPLE_TEST_ROW_COUNT] = [300, 600];

const DETECTORS: Record<string, DenoiseOptions> = {
  Default: {},
  'Default, with descriptions': { descriptions: NYT_DESCRIPTIONS },
  'Default, without negative training': { negativeTraining: false },
  'Default, one round': { rounds: 1 },
};

/** Far shorter than published. With so few steps, the paper's learning rate of 2e-4 does not converge. */
const SAMPLE_RECIPES: Record<string, TrainOptions> = {
  '`sent`': { recipe: 'sent', cachedFeatures: false, rounds: 2, denoiseEpochs: 1 },
  '`paper`': { recipe: 'paper', rounds: 2, denoiseEpochs: 1, learningRate: 4e-5 },
};

interface Detection {
  readonly scores: readonly number[];
  readonly flags: readonly boolean[];
}

function scoreDetections(runs: readonly Detection[], isWrong: readonly boolean[]): Row['values'] {
  const computeAuc = ({ scores }: Detection): number =>
    rocAuc(
      isWrong.map((wrong, row) => ({ score: -scores[row], positive: +wrong, negative: +!wrong })),
    );
  const computeAccuracy = ({ flags }: Detection): number =>
    flags.filter((flag, row) => flag === isWrong[row]).length / isWrong.length;
  return {
    Rows: isWrong.length,
    AUC: toPercent(runs.map(computeAuc)),
    Accuracy: toPercent(runs.map(computeAccuracy)),
  };
}

/** The judged rows are denoised together with the distant rows, with their distant labels. */
export async function* measureDetection(): Rows {
  const distant = await readNyt('distant');
  const relations = new Set(getLabels(distant).filter((label) => !isNoRelation(label)));
  const judged = (await readNyt('judged')).filter(({ relation = '' }) => relations.has(relation));
  const isWrong = judged.map(({ extra }) => extra?.is_noise === true);
  const rows = [...distant, ...judged];
  const toRow = (method: string, runs: readonly Detection[]): Row => ({
    labels: { Method: method },
    values: scoreDetections(runs, isWrong),
  });

  yield toRow('Flag every row', [{ scores: judged.map(() => 0), flags: judged.map(() => true) }]);
  for (const [method, options] of Object.entries(DETECTORS)) {
    if (!isSelected(method)) continue;
    const runs: Detection[] = [];
    for (const runSeed of getSeeds()) {
      const verdicts = (await denoise({ distant: rows }, { ...options, seed: runSeed })).slice(
        distant.length,
      );
      runs.push({
        scores: verdicts.map(({ score }) => score),
        flags: verdicts.map(({ verdict }) => verdict !== 'kept'),
      });
    }
    yield toRow(method, runs);
  }
  if (!settings.peers || !isSelected('cleanlab')) return;
  const { result } = runPeerJob<Detection>('denoising', 'flag_pairs', { rows });
  yield toRow('cleanlab', [
    { scores: result.scores.slice(distant.length), flags: result.flags.slice(distant.length) },
  ]);
}

async function loadNytModel(recipe: 'default' | 'plain'): Promise<RelationModel> {
  const directory = await getCachedPath(`NYT-${recipe}${epochs ?? ''}-${seed}`, async (path) => {
    const distant = await readNyt('distant');
    const model = await RelationModel.train(
      { distant },
      { recipe, encoderSize: 'small', epochs, seed, threads },
    );
    await model.save(path);
    model.dispose();
  });
  return RelationModel.load(directory, { threads });
}

/** The simulated reviewer gives every gold relation of each selected pair, or else "no relation". */
async function selectReviews(
  model: RelationModel,
  gold: readonly RelationExample[],
  selection: 'queue' | 'random',
  options: { count: number; seed: number },
): Promise<RelationExample[]> {
  const pairs = [...Map.groupBy(mergeGoldRows([gold]), getMentionKey).values()];
  const unlabelled = pairs.map(([{ text, h, t }]) => ({ text, h, t }));
  const entries =
    selection === 'queue'
      ? await model.queue(unlabelled, options)
      : new Random(options.seed)
          .permutation(pairs.length)
          .slice(0, options.count)
          .map((index) => ({ index, samplingWeight: 1 }));
  return entries.flatMap(({ index, samplingWeight }) =>
    pairs[index].map((row) => ({ ...row, samplingWeight })),
  );
}

async function simulateReviews(
  model: RelationModel,
  test: readonly RelationExample[],
  selection: 'queue' | 'random',
  count: number,
): Promise<Row['values']> {
  const gold = await readNyt('gold');
  const runs: { f1: number; result: LearnResult; seconds: number }[] = [];
  for (const reviewSeed of getSeeds()) {
    const reviews = await selectReviews(model, gold, selection, { count, seed: reviewSeed });
    const start = process.cpuUsage();
    const result = await model.learn(reviews);
    const { user, system } = process.cpuUsage(start);
    runs.push({ f1: await scoreModel(model, test), result, seconds: (user + system) / 1e6 });
    await model.unlearn(reviews);
  }
  const scores = runs.flatMap(({ result }) => result.score ?? []);
  return {
    'Test F1': toPercent(runs.map(({ f1 }) => f1)),
    "`learn`'s score": toPercent(scores.map(({ microF1 }) => microF1)),
    'Interval width': toPercent(scores.map(({ interval }) => interval.upper - interval.lower)),
    'CPU time of `learn`': toSeconds(Math.max(...runs.map(({ seconds }) => seconds))),
  };
}

/** Test F1 of each recipe, before and after simulated reviews. Cases are named like `default queue 200`. */
export async function* measureReviews(): Rows {
  const test = await readNyt('test');
  for (const recipe of ['plain', 'default'] as const) {
    let model: RelationModel | undefined;
    for (const [selection, count] of [['none', 0] as const, ...REVIEW_CASES]) {
      if (!isSelected(`${recipe} ${selection} ${count}`)) continue;
      model ??= await loadNytModel(recipe);
      yield {
        labels: {
          Recipe: `\`${recipe}\``,
          Epochs: epochs ?? 'default',
          Reviews: count,
          'Selected by': selection,
        },
        values:
          selection === 'none'
            ? { 'Test F1': toPercent(await scoreModel(model, test)) }
            : await simulateReviews(model, test, selection, count),
      };
    }
    model?.dispose();
  }
}

/** `paper` and `sent` on a small sample. Both retrain the encoder in each round, as published. */
export async function* comparePublishedRecipes(): Rows {
  const distant = (await readNyt('distant')).slice(0, SAMPLE_ROW_COUNT);
  const test = (await readNyt('test')).slice(0, SAMPLE_TEST_ROW_COUNT);
  for (const [title, options] of Object.entries(SAMPLE_RECIPES)) {
    if (!isSelected(title)) continue;
    const model = await RelationModel.train(
      { distant },
      { encoderSize: 'small', extraction: false, holdOut: 0, epochs: 3, seed, threads, ...options },
    );
    const { denoising } = model.training;
    yield {
      labels: { Recipe: title, 'Distant rows': SAMPLE_ROW_COUNT },
      values: {
        'Test rows': test.length,
        Relabelled: denoising?.relabelled,
        Dropped: denoising?.dropped,
        'Test F1': toPercent(await scoreModel(model, test)),
      },
    };
    model.dispose();
  }
}
