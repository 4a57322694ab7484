// Denoises labels that follow the entity pair, by asking whether the sentence without the names states them.
import { Random, reportProgress, type Message, type RunControls } from '@fewlabel/core';
import type { RelationExample } from '@fewlabel/relation-data';
import { messages } from '../messages.js';
import {
  encodeContexts,
  getPairContext,
  splitTokens,
  type PairContext,
} from './context-features.js';
import type { LabelledContext } from './descriptions.js';
import { collectLabelSets, getNameKeys } from './entity-pairs.js';
import { assignFolds } from './feature-scorer.js';
import type { Labelling } from './noise-model.js';
import { computeScores, decideLabels, weighEvidence, type LabelEvidence } from './pair-evidence.js';
import type { LabelDecision } from './rules.js';
import { SparseClassifier, type SparseSample, type SparseTarget } from './sparse-classifier.js';

export interface PairNoiseSettings extends RunControls {
  readonly classCount: number;
  readonly noRelation: number;
  readonly rounds: number;
  readonly seed: number;
  /** With false, the classifiers minimize cross-entropy. */
  readonly negativeTraining: boolean;
  readonly phrases: readonly LabelledContext[];
}

const FOLDS = 5;
/** The cross-entropy scores are averaged over this many assignments of the folds, to reduce their variance. */
const SCORING_REPEATS = 2;
/** Bounds a classifier's memory to 128 MB. */
const MAX_WEIGHT_COUNT = 2 ** 24;
/** An example phrase counts as this many trusted rows. */
const PHRASE_WEIGHT = 5;

/** Scales each class to a mean weight of 1. Otherwise every round would lower a rare relation's odds further. */
function rescaleWeights(evidence: readonly LabelEvidence[], labels: readonly number[]): number[] {
  const means = new Map<number, number>();
  for (const [label, rows] of Map.groupBy(evidence, (_, row) => labels[row]))
    means.set(label, rows.reduce((sum, { weight }) => sum + weight, 0) / rows.length);
  return evidence.map(({ weight }, row) => weight / (means.get(labels[row]) || 1));
}

/** Creates a function that predicts each row with a classifier that trained on the other folds and on the phrases. */
function createCrossValidator(
  contexts: readonly PairContext[],
  foldByRow: readonly number[],
  random: Random,
  settings: PairNoiseSettings,
): (targets: readonly SparseTarget[], stage: Message) => Promise<Float64Array[]> {
  const { classCount, phrases } = settings;
  const { vectors, featureCount } = encodeContexts(
    contexts,
    Math.floor(MAX_WEIGHT_COUNT / classCount),
  );
  const phraseSamples = phrases.map(({ label }, index): SparseSample => ({
    vector: vectors[foldByRow.length + index],
    labels: [label],
    weight: PHRASE_WEIGHT,
    isPositive: true,
  }));
  return async (targets, stage) => {
    const samples = targets.map(({ labels, weight, isPositive }, row) => ({
      vector: vectors[row],
      labels,
      weight,
      isPositive,
    }));
    const probabilities = new Array<Float64Array>(samples.length);
    for (let fold = 0; fold < FOLDS; fold++) {
      await reportProgress(settings, { stage, done: fold, total: FOLDS });
      const classifier = new SparseClassifier(featureCount, classCount);
      classifier.fit(
        [...samples.filter((_, row) => foldByRow[row] !== fold), ...phraseSamples],
        random,
      );
      for (const row of samples.keys())
        if (foldByRow[row] === fold) probabilities[row] = classifier.predict(vectors[row]);
    }
    await reportProgress(settings, { stage, done: FOLDS, total: FOLDS });
    return probabilities;
  };
}

/**
 * Scores each row with classifiers that have seen neither its names nor any row of its entity pair. From the
 * second round on, rows are weighted by the previous round's evidence, which filters the probable noise.
 */
export async function denoiseByPair(
  examples: readonly RelationExample[],
  labelling: Labelling,
  settings: PairNoiseSettings,
): Promise<LabelDecision[]> {
  const { labels, trusted } = labelling;
  const { noRelation, rounds, phrases, negativeTraining } = settings;
  const random = new Random(settings.seed);
  const contexts = [...examples.map(getPairContext), ...phrases.map(({ context }) => context)];
  const pairKeys = getNameKeys(examples).map((keys) => keys.sort().join('\n'));
  const foldByRow = assignFolds(pairKeys, FOLDS, random);
  const labelSets = collectLabelSets(examples, labels, noRelation);

  const predictRows = createCrossValidator(contexts, foldByRow, random, settings);
  const history: LabelEvidence[][] = [];
  for (let round = 1; round <= rounds; round++) {
    const weights = round === 1 ? [] : rescaleWeights(history[round - 2], labels);
    const targets = labels.map((label, row) => ({
      labels: trusted[row] ? [label] : labelSets[row],
      weight: weights[row] ?? 1,
      isPositive: trusted[row] || !negativeTraining,
    }));
    const stage = messages.denoising({ round, roundCount: rounds });
    history.push(weighEvidence(await predictRows(targets, stage), labelling, settings));
  }

  // Negative training on filtered rows gives no calibrated probabilities, so half of a score comes from
  // cross-entropy on the original labels. That classifier reads only the words between the entities.
  const innerContexts = contexts.map((context) => ({ ...context, before: '', after: '' }));
  const originalTargets = labels.map((label) => ({ labels: [label], weight: 1, isPositive: true }));
  const calibrated: LabelEvidence[][] = [];
  for (let repeat = 0; repeat < SCORING_REPEATS; repeat++) {
    const folds = assignFolds(pairKeys, FOLDS, random);
    const predictInner = createCrossValidator(innerContexts, folds, random, settings);
    const probabilities = await predictInner(originalTargets, messages.scoringLabels());
    calibrated.push(weighEvidence(probabilities, labelling, settings));
  }
  const getMeanLogOdds = (runs: readonly LabelEvidence[][], row: number): number =>
    runs.reduce((sum, run) => sum + run[row].logOdds, 0) / runs.length;
  const rowsByPair = Map.groupBy(pairKeys, (key) => key);
  const rows = labels.map((label, row) => ({
    label,
    logOdds: (getMeanLogOdds(history, row) + getMeanLogOdds(calibrated, row)) / 2,
    distance: splitTokens(contexts[row].between).length,
    pairRowCount: rowsByPair.get(pairKeys[row])?.length ?? 1,
  }));
  const scores = computeScores(rows, noRelation);
  return decideLabels(examples, labels, history[rounds - 1], scores, settings);
}
