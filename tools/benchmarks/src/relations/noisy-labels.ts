// The recipes on noisy labels, and noise detection against cleanlab.
import {
  denoise,
  denoiseFeatures,
  RelationModel,
  type TrainOptions,
  type Verdict,
} from '@fewlabel/relext-nt';
import { writeFeatureFile } from '../data/feature-file.js';
import {
  createNoisyDataset,
  readCrowdTruth,
  SMALL_ENCODERS,
  type NoisyDataset,
} from '../data/relations.js';
import { createOutputPath } from '../harness/files.js';
import { runPeerJob } from '../harness/processes.js';
import { isSelected, settings } from '../harness/settings.js';
import { toPercent, type Row, type Rows } from '../reporting/values.js';
import { getLabels, scoreModel, scoreNoiseDetection, toScoreValues } from './scoring.js';

const PAPER_ROW_COUNT = 600;

const { seed, threads } = settings;

function toFlags(verdicts: readonly Verdict[]): boolean[] {
  return verdicts.map(({ verdict }) => verdict !== 'kept');
}

async function* compareOnDataset(
  labels: Row['labels'],
  dataset: NoisyDataset,
  encoder: string,
): Rows {
  const { gold, distant, test, isWrong } = dataset;
  const options = { seed, threads, encoder };
  // Runs with the same `checkpoints` resume from their shared stages, which does not change a result.
  const checkpoints = createOutputPath('checkpoints');
  const trainModel = (
    overrides: TrainOptions,
    examples = { gold, distant },
  ): Promise<RelationModel> =>
    RelationModel.train(examples, { ...options, holdOut: 0, extraction: false, ...overrides });
  const toDetectionRow = (method: string, flags: readonly boolean[]): Row => ({
    table: 'detection',
    labels: { ...labels, Method: method },
    values: toScoreValues(scoreNoiseDetection(flags, isWrong)),
  });

  const goldModel = await trainModel({}, { gold, distant: [] });
  const values: Row['values'] = {
    'Test rows': test.length,
    'Gold only': toPercent(await scoreModel(goldModel, test)),
  };
  const features = await goldModel.embed(distant);
  goldModel.dispose();
  const recipes: Record<string, TrainOptions> = {
    '`plain`': { recipe: 'plain' },
    '`sent`': { checkpoints, recipe: 'sent' },
    'Default, no transfer': { checkpoints, transfer: false },
    Default: { checkpoints },
  };
  for (const [title, overrides] of Object.entries(recipes)) {
    const model = await trainModel(overrides);
    values[title] = toPercent(await scoreModel(model, test));
    model.dispose();
  }
  yield { table: 'f1', labels, values };

  for (const recipe of ['default', 'sent'] as const)
    yield toDetectionRow(
      `\`denoise\`, ${recipe}`,
      toFlags(await denoise({ gold, distant }, { ...options, checkpoints, recipe })),
    );
  yield toDetectionRow(
    '`denoiseFeatures`',
    toFlags(await denoiseFeatures(getLabels(distant), features, { seed })),
  );
  if (!settings.peers) return;
  const file = createOutputPath('features');
  writeFeatureFile(file, features);
  yield toDetectionRow(
    'cleanlab',
    runPeerJob<boolean[]>('denoising', 'flag_labels', { labels: getLabels(distant), file }).result,
  );
}

export async function* compareRecipes(): Rows {
  for (const name of ['SemEval', 'FinRE'] as const) {
    for (const noise of ['uniform', 'confusable'] as const) {
      if (!isSelected(`${name} ${noise}`)) continue;
      const dataset = await createNoisyDataset(name, noise, settings.rows, seed);
      yield* compareOnDataset(
        { Data: name, Noise: noise, Rows: settings.rows },
        dataset,
        SMALL_ENCODERS[name],
      );
    }
  }
  if (isSelected('CrowdTruth real'))
    yield* compareOnDataset(
      { Data: 'CrowdTruth', Noise: 'real', Rows: 'all' },
      await readCrowdTruth(seed),
      SMALL_ENCODERS.CrowdTruth,
    );
}

/** The paper recipe with fewer rows, rounds and epochs than published. */
export async function* measurePaperRecipe(): Rows {
  const { gold, distant, test } = await createNoisyDataset(
    'SemEval',
    'uniform',
    PAPER_ROW_COUNT,
    seed,
  );
  // With this few steps, the published learningRate of 2e-4 gives an F1 of 0.
  const schedule = { rounds: 2, denoiseEpochs: 2, epochs: 5, learningRate: 4e-5 };
  const model = await RelationModel.train(
    { gold, distant },
    {
      seed,
      threads,
      recipe: 'paper',
      encoder: SMALL_ENCODERS.SemEval,
      extraction: false,
      ...schedule,
    },
  );
  yield {
    labels: { Data: 'SemEval', Noise: 'uniform', Rows: PAPER_ROW_COUNT },
    values: {
      'Rows dropped': model.training.denoising?.dropped,
      F1: toPercent(await scoreModel(model, test)),
    },
  };
  model.dispose();
}
