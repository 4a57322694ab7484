// Denoises the distant rows of a training set with its encoder.
import { Random, type Message } from '@fewlabel/core';
import { collectLabelSets } from '../denoising/entity-pairs.js';
import { assignFolds, createFeatureScorer } from '../denoising/feature-scorer.js';
import { messages } from '../messages.js';
import { runRounds, type RoundScorer } from '../denoising/rounds.js';
import type { Rule, LabelDecision } from '../denoising/rules.js';
import type { Target } from '../classifier/loss.js';
import { getDefaultEpochs } from '../recipes.js';
import { refineByPair, selectNoiseKind } from './noise-kind.js';
import type { Stages } from './stages.js';

type Targets = Parameters<RoundScorer>[0];

/**
 * An encoder memorizes a row's label, right or wrong, in one or two epochs. So the sentences are split in
 * halves, and each half is scored through an encoder that trained on the other.
 */
class CrossFitting {
  readonly #halfByRow: number[];

  constructor(sentences: readonly string[], seed: number) {
    this.#halfByRow = assignFolds(sentences, 2, new Random(seed));
  }

  excludeHalf(half: number, targets: Targets): Targets {
    return targets.map((target, row) => (this.#halfByRow[row] === half ? undefined : target));
  }

  /** Each row's result from the run that excluded it. */
  async runOutOfFold<Result>(run: (half: number) => Promise<readonly Result[]>): Promise<Result[]> {
    const results = [await run(0), await run(1)];
    return this.#halfByRow.map((half, row) => results[half][row]);
  }
}

/** Returns a decision for each of `rows`. Denoising by row on cached features is the only case in which a learner of marked pairs retains its warmed-up weights. */
export function refineRows(
  stages: Stages,
  rows: readonly number[],
  rule: Rule,
): Promise<LabelDecision[]> {
  const { data, settings } = stages;
  return selectNoiseKind(data, settings) === 'pair'
    ? refineByPair(data, settings, rows)
    : stages.withMarkedPairs((markedStages) => refineByRow(markedStages, rows, rule));
}

async function refineByRow(
  stages: Stages,
  rows: readonly number[],
  rule: Rule,
): Promise<LabelDecision[]> {
  const { data, settings, learner, controls } = stages;
  const { seed, rounds, cachedFeatures, denoiseEpochs, negativeTraining } = settings;
  const labels = rows.map((row) => data.labels[row]);
  const trusted = rows.map((row) => row < data.goldCount);
  const sentences = rows.map((row) => data.examples[row].text);
  const crossFitting = new CrossFitting(sentences, seed);

  const trainAndRun = async (
    stage: Message,
    targets: Targets,
    output: 'features' | 'probabilities',
  ): Promise<Float32Array[]> => {
    const samples = targets.flatMap((target, i) => (target ? { example: rows[i], target } : []));
    const defaultEpochs = getDefaultEpochs(samples.length);
    learner.reset();
    await stages.fit(stage, samples, {
      epochs: denoiseEpochs ?? (cachedFeatures ? Math.floor(defaultEpochs / 2) : defaultEpochs),
    });
    return learner.infer(rows, output, { ...controls, stage: messages.encoding() });
  };
  const scoreWithEncoder: RoundScorer = (targets, stage) => {
    const run = (trainingTargets: Targets): Promise<Float32Array[]> =>
      trainAndRun(stage, trainingTargets, 'probabilities');
    return rule === 'posterior'
      ? crossFitting.runOutOfFold((half) => run(crossFitting.excludeHalf(half, targets)))
      : run(targets.map((target, i) => (trusted[i] ? undefined : target)));
  };
  const cacheFeatures = async (): Promise<RoundScorer> => {
    const originalTargets = labels.map((label): Target => ({ label, negatives: 0 }));
    const scoring = {
      ...controls,
      classes: data.classes.names.length,
      groups: sentences,
      rule,
      seed,
    };
    const scorers: RoundScorer[] = [];
    for (const half of [0, 1]) {
      const stage = messages.warmingUp({ half: half + 1 });
      const features = await trainAndRun(
        stage,
        crossFitting.excludeHalf(half, originalTargets),
        'features',
      );
      scorers.push(createFeatureScorer(stages.engine, features, scoring));
    }
    return (targets, stage) => crossFitting.runOutOfFold((half) => scorers[half](targets, stage));
  };

  const score = cachedFeatures ? await cacheFeatures() : scoreWithEncoder;
  const decisions = await runRounds({ labels, trusted }, score, {
    rule,
    rounds,
    negativeTraining,
    noRelation: data.classes.noRelation,
    labelSets: collectLabelSets(
      rows.map((row) => data.examples[row]),
      labels,
      data.classes.noRelation,
    ),
  });
  if (!cachedFeatures) learner.reset();
  return decisions;
}
