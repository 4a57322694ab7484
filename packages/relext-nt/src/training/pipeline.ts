// Denoises, trains on the denoised and gold rows, then fine-tunes on the gold rows.
import { createWarningFields, type Message } from '@fewlabel/core';
import type { TrainingSample } from '../classifier/pair-network.js';
import { countVerdicts, toVerdict } from '../denoising/label-status.js';
import { DROPPED, findArgmax } from '../denoising/rules.js';
import { scorePredictions, type RelationEvaluation } from '../evaluation/scores.js';
import { messages } from '../messages.js';
import { MIN_HELD_OUT_SENTENCES, splitTrainingSet, type DataSplit } from './hold-out.js';
import { planTransfer } from './plan.js';
import { selectNoiseKind } from './noise-kind.js';
import { refineRows } from './refine.js';
import type { TrainingReport } from './report.js';
import { withholdScoringGold } from './scoring-gold.js';
import type { Stages } from './stages.js';

/** An encoder that denoising has warmed up needs fewer epochs. */
const WARM_EPOCH_FRACTION = 2 / 3;
const MIN_EXAMPLES_PER_CLASS = 5;

function collectWarnings(
  { data }: Stages,
  labels: readonly number[],
  isUnscored: boolean,
): Message[] {
  const counts = data.classes.countClasses(labels.filter((label) => label !== DROPPED));
  const relations = data.classes.names.filter((_, label) => counts[label] < MIN_EXAMPLES_PER_CLASS);
  return [
    data.skippedCount > 0 && messages.droppedRowsExcluded({ rowCount: data.skippedCount }),
    data.predictedCount > 0 && messages.goldPredictionsExcluded({ rowCount: data.predictedCount }),
    relations.length > 0 &&
      messages.rareRelations({ minExamples: MIN_EXAMPLES_PER_CLASS, relations }),
    isUnscored && messages.noHeldOutScore({ minSentences: MIN_HELD_OUT_SENTENCES }),
    data.classes.noRelation < 0 && messages.noNegativeLabel(),
  ].filter((warning) => warning !== false);
}

async function scoreRows(
  { data, settings, learner }: Stages,
  rows: readonly number[],
): Promise<RelationEvaluation> {
  const { names, isNoRelation } = data.classes;
  const probabilities = await learner.infer(rows, 'probabilities', {
    signal: settings.signal,
    stage: messages.validating(),
  });
  return scorePredictions(
    rows.map((row) => names[data.labels[row]]),
    probabilities.map((row) => names[findArgmax(row)]),
    isNoRelation,
  );
}

export async function runPipeline(
  stages: Stages,
  holdOut: number,
): Promise<{ report: TrainingReport; split: DataSplit }> {
  const { data, settings } = stages;
  const heldOutSplit = splitTrainingSet(data, holdOut, settings.seed);
  const needsScore = holdOut > 0 && settings.transfer && heldOutSplit.test.length === 0;
  const split = (needsScore && withholdScoringGold(data, settings.seed)) || heldOutSplit;
  const { training } = split;
  const [validation, test] = settings.earlyStopping
    ? [split.validation, split.test]
    : [[], [...split.validation, ...split.test]];
  const isGold = (row: number): boolean => row < data.goldCount;
  // Against labels that follow the entity pair, the best score belongs to the epoch that fits the noise best.
  const hasBiasedValidation =
    data.goldCount === 0 && settings.rule && selectNoiseKind(data, settings) === 'pair';
  // An epoch counts as worse only if the score falls by more than about twice its standard error.
  const stopping = validation.length > 0 &&
    !hasBiasedValidation && {
      validate: async () => (await scoreRows(stages, validation)).microF1,
      tolerance: 1 / Math.sqrt(validation.length),
    };

  const decisions =
    settings.rule && !training.every(isGold)
      ? await refineRows(stages, training, settings.rule)
      : undefined;
  const labels = decisions?.map(({ label }) => label) ?? training.map((row) => data.labels[row]);
  const samples = training.flatMap((example, i): TrainingSample | [] => {
    // Posteriors are soft targets, so a dropped row is trained on too.
    if (decisions && settings.rule === 'posterior')
      return {
        example,
        target: { probabilities: decisions[i].target ?? decisions[i].probabilities },
      };
    return labels[i] === DROPPED ? [] : { example, target: { label: labels[i], negatives: 0 } };
  });
  const isWarm =
    decisions &&
    settings.cachedFeatures &&
    stages.reports.length > 0 &&
    settings.representation !== 'spans';
  await stages.fit(messages.training(), samples, {
    ...stopping,
    epochs: settings.epochs ?? Math.ceil(stages.plan.epochs * (isWarm ? WARM_EPOCH_FRACTION : 1)),
  });
  const gold = samples.filter(({ example }) => isGold(example));
  if (settings.transfer && gold.length > 0 && gold.length < samples.length) {
    await stages.fit(messages.transferring(), gold, {
      ...stopping,
      ...planTransfer(data, training.filter(isGold), settings),
    });
  }
  const verdicts = decisions?.flatMap((decision, i) =>
    isGold(training[i]) ? [] : toVerdict(decision, data.labels[training[i]], data.classes.names),
  );
  const report = {
    recipe: settings.recipe,
    encoder: stages.plan.encoder,
    encoderLayers: stages.plan.encoderLayers,
    tunedLayers: stages.plan.tunedLayers,
    goldRows: data.goldCount,
    distantRows: data.examples.length - data.goldCount,
    validationRows: validation.length,
    denoising: verdicts && countVerdicts(verdicts),
    stages: stages.reports,
    heldOut: test.length > 0 ? await scoreRows(stages, test) : undefined,
    ...createWarningFields(collectWarnings(stages, labels, holdOut > 0 && test.length === 0)),
  };
  return { report, split: { ...split, validation, test } };
}
