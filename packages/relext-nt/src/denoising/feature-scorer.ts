// Scores rows with linear classifiers on fixed features. All folds train at once, as one wide layer.
import { Random, type Message, type RunControls } from '@fewlabel/core';
import {
  Parameters,
  tf,
  Trainer,
  zeros,
  type Engine,
  type Scope,
  type TrainingData,
  type Values,
} from '@fewlabel/nn-runtime';
import {
  createTargetFeed,
  declareTargetInputs,
  computeTargetLoss,
  type Target,
} from '../classifier/loss.js';
import type { RoundScorer } from './rounds.js';
import type { Rule } from './rules.js';

export interface FeatureScoring extends RunControls {
  readonly classes: number;
  /** Rows with the same value, such as one sentence, are held out together. */
  readonly groups?: readonly unknown[];
  readonly rule: Rule;
  readonly seed: number;
  /** Caps the epochs, so that a small set takes fewer than DEFAULT_STEPS steps. */
  readonly maxEpochs?: number;
}

const FOLDS = 5;
/** Short training is the regularizer: with more steps, the classifiers fit the label noise. */
const [DEFAULT_STEPS, MIN_STEPS, MIN_EPOCHS, RATE_TIMES_WIDTH] = [300, 40, 3, 1.5];
const BATCH_SIZE = 128;
const SCORING_ROWS = 2048;

function standardize(features: readonly ArrayLike<number>[]): Float32Array[] {
  const width = features[0].length;
  const [means, variances] = [new Float64Array(width), new Float64Array(width)];
  for (const row of features) for (let j = 0; j < width; j++) means[j] += row[j] / features.length;
  for (const row of features)
    for (let j = 0; j < width; j++) variances[j] += (row[j] - means[j]) ** 2 / features.length;
  const scales = variances.map((variance, j) =>
    variance > 1e-14 * means[j] ** 2 ? 1 / Math.sqrt(variance) : 0,
  );
  return features.map((row) => {
    const scaled = new Float32Array(width);
    for (let j = 0; j < width; j++) scaled[j] = (row[j] - means[j]) * scales[j];
    return scaled;
  });
}

function stackRows(rows: readonly Float32Array[]): Values {
  const stacked = zeros(rows.length, rows[0].length);
  rows.forEach((row, index) => stacked.data.set(row, index * row.length));
  return stacked;
}

/** The `posterior` rule gets out-of-fold scores. The published rules score rows that were trained on. */
export function createFeatureScorer(
  engine: Engine,
  features: readonly ArrayLike<number>[],
  { classes, groups, rule, seed, maxEpochs = Infinity, signal, onProgress }: FeatureScoring,
): RoundScorer {
  const rows = standardize(features);
  const width = rows[0].length;
  const folds = rule === 'posterior' ? FOLDS : 1;
  const foldByRow = assignFolds(groups ?? [...rows.keys()], folds, new Random(seed + 1));
  const inputs = { features: { shape: ['rows', width] } };
  const computeLogits = ({ inputs: { features, weight, bias } }: Scope): tf.Tensor =>
    tf.reshape(tf.add(tf.matMul(features, weight), bias), [-1, folds, classes]);

  async function trainClassifiers(
    targets: readonly (Target | undefined)[],
    stage: Message,
  ): Promise<Parameters> {
    const parameters = new Parameters({
      weight: zeros(width, folds * classes),
      bias: { ...zeros(folds * classes), rateFactor: Math.sqrt(width) },
    });
    const getFoldTargets = (row: number): (Target | undefined)[] =>
      Array.from({ length: folds }, (_, fold) =>
        folds > 1 && fold === foldByRow[row] ? undefined : targets[row],
      );
    const trainer = await Trainer.create(engine, {
      parameters,
      inputs: { ...inputs, ...declareTargetInputs(['rows', folds, classes]) },
      loss: (scope) => computeTargetLoss(scope, computeLogits(scope)),
    });
    const data: TrainingData = {
      items: rows.length,
      feeds: (items, random) => [
        {
          features: stackRows(items.map((row) => rows[row])),
          ...createTargetFeed(items.flatMap(getFoldTargets), classes, random, [
            items.length,
            folds,
          ]),
        },
      ],
    };
    const countEpochs = (steps: number): number =>
      Math.ceil(steps / Math.ceil(rows.length / BATCH_SIZE));
    const epochs = Math.max(
      MIN_EPOCHS,
      countEpochs(MIN_STEPS),
      Math.min(maxEpochs, countEpochs(DEFAULT_STEPS)),
    );
    const steps = { epochs, batchSize: BATCH_SIZE, learningRate: RATE_TIMES_WIDTH / width };
    await trainer
      .fit(data, { ...steps, seed, stage, signal, onProgress })
      .finally(() => trainer.dispose());
    return parameters;
  }

  async function predictRows(parameters: Parameters): Promise<Float32Array[]> {
    const predictor = await engine.compile({
      inputs: { ...inputs, ...parameters.inputs },
      build: (scope) => ({ probabilities: tf.softmax(computeLogits(scope)) }),
    });
    const scored: Float32Array[] = [];
    for (let start = 0; start < rows.length; start += SCORING_ROWS) {
      const { probabilities } = await predictor.run({
        features: stackRows(rows.slice(start, start + SCORING_ROWS)),
        ...parameters.values,
      });
      for (let row = 0; row < probabilities.shape[0]; row++) {
        const at = (row * folds + foldByRow[start + row]) * classes;
        scored.push(probabilities.data.slice(at, at + classes));
      }
    }
    await predictor.dispose();
    return scored;
  }

  return async (targets, stage) => predictRows(await trainClassifiers(targets, stage));
}

/** The fold of each row. Rows of one group share a fold. */
export function assignFolds(groups: readonly unknown[], folds: number, random: Random): number[] {
  const distinct = [...new Set(groups)];
  const foldByGroup = new Map(
    random.permutation(distinct.length).map((group, index) => [distinct[group], index % folds]),
  );
  return groups.map((group) => foldByGroup.get(group) as number);
}
