// Denoising for any classifier: from labels and probabilities, or from labels and features.
import {
  controlOptions,
  FewlabelError,
  parseOptions,
  seedOption,
  type Message,
} from '@fewlabel/core';
import { createEngine } from '@fewlabel/nn-runtime';
import * as z from 'zod';
import { checkNegativeLabels, ClassList, negativeLabelOption } from '../classifier/class-list.js';
import { messages } from '../messages.js';

import { createFeatureScorer } from './feature-scorer.js';
import { runRounds } from './rounds.js';
import { applyRule, RULES } from './rules.js';
import { toVerdict, type Verdict } from './label-status.js';

type Rows = readonly ArrayLike<number>[];

/** With more epochs, a small set's classifiers fit its noise. The published rules need that closer fit. */
const MAX_POSTERIOR_EPOCHS = 14;

const shared = {
  /** The rule that filters and relabels. Default: `posterior`. */
  rule: z.enum(RULES).default('posterior'),
  /** Labels that mean "no relation", besides NA and the like. The `sent` rule relabels noise to it. */
  negativeLabel: negativeLabelOption,
  /** For each row, whether its label is known to be correct. Default: false for all. */
  trusted: z.array(z.boolean()).readonly().optional(),
};
const probabilitySchema = z.strictObject({
  ...shared,
  /** The label of each column of the probabilities. */
  classes: z.array(z.string()).min(2).readonly(),
});
const featureSchema = z.strictObject({
  ...shared,
  /** For each row, a value that it shares with its near-duplicates, so that they are held out together. */
  groups: z.array(z.unknown()).readonly().optional(),
  /** Rounds of training, filtering and relabelling. Default: 3. */
  rounds: z.int().min(1).default(3),
  /** Determines the folds and the complementary labels. Default: 0. */
  seed: seedOption,
  ...controlOptions,
});

/** Options of `denoiseProbabilities`. */
export type ProbabilityDenoiseOptions = z.input<typeof probabilitySchema>;
/** Options of `denoiseFeatures`. */
export type FeatureDenoiseOptions = z.input<typeof featureSchema>;

function checkLengths(
  labels: readonly string[],
  lists: Record<string, readonly unknown[] | undefined>,
): void {
  for (const [name, list] of Object.entries(lists)) {
    if (list && list.length !== labels.length)
      throw new FewlabelError(
        'SHAPE_MISMATCH',
        messages.lengthMismatch({ name, rowCount: list.length, labelCount: labels.length }),
      );
  }
}

function checkRows(
  rows: Rows,
  width: number,
  describeExpected: (params: { width: number }) => Message,
  isValid: (value: number) => boolean,
): void {
  rows.forEach((row, index) => {
    let valid = 0;
    while (valid < row.length && isValid(row[valid])) valid++;
    if (width > 0 && row.length === width && valid === width) return;
    throw new FewlabelError('INVALID_DATA', describeExpected({ width }), {
      row: index + 1,
    });
  });
}

/**
 * Detects and corrects noisy labels from any classifier's out-of-fold probabilities.
 *
 * @param labels - The label of each row.
 * @param probabilities - For each row, from a classifier that did not train on it, one value per class.
 * @param options - `classes` is required.
 * @returns A verdict for each row.
 * @throws `INVALID_OPTION`; `SHAPE_MISMATCH` if the row counts differ; `INVALID_DATA` for an invalid row.
 * @example
 * denoiseProbabilities(['a', 'b'], [[0.9, 0.1], [0.2, 0.8]], { classes: ['a', 'b'] });
 */
export function denoiseProbabilities(
  labels: readonly string[],
  probabilities: Rows,
  options: ProbabilityDenoiseOptions,
): Verdict[] {
  const {
    rule,
    classes,
    negativeLabel,
    trusted = labels.map(() => false),
  } = parseOptions(probabilitySchema, options);
  checkLengths(labels, { probabilities, trusted });
  checkRows(probabilities, classes.length, messages.invalidProbabilities, (p) => p >= 0 && p <= 1);
  if (labels.length === 0) return [];
  checkNegativeLabels(negativeLabel, classes);
  const list = new ClassList(classes, negativeLabel);
  const labelIndices = labels.map((label, index) => {
    if (list.findIndex(label) >= 0) return list.findIndex(label);
    throw new FewlabelError('INVALID_DATA', messages.labelNotInClasses({ label }), {
      row: index + 1,
    });
  });
  return applyRule(rule, probabilities, { labels: labelIndices, trusted }, list.noRelation).map(
    (decision, row) => toVerdict(decision, labelIndices[row], classes),
  );
}

/**
 * Detects and corrects noisy labels with cross-validated linear classifiers on fixed features.
 *
 * @param labels - The label of each row.
 * @param features - A vector for each row, from a model that did not train on these labels.
 * @param options - The rule, rounds, groups and trusted rows.
 * @returns A verdict for each row.
 * @throws `INVALID_OPTION`; `SHAPE_MISMATCH` if the row counts differ; `INVALID_DATA` for an invalid row or a single label.
 * @example
 * const verdicts = await denoiseFeatures(labels, await model.embed(examples));
 */
export async function denoiseFeatures(
  labels: readonly string[],
  features: Rows,
  options?: FeatureDenoiseOptions,
): Promise<Verdict[]> {
  const {
    rule,
    rounds,
    negativeLabel,
    trusted = labels.map(() => false),
    ...rest
  } = parseOptions(featureSchema, options);
  checkLengths(labels, { features, trusted, groups: rest.groups });
  if (labels.length === 0) return [];
  checkRows(features, features[0].length, messages.invalidFeatures, Number.isFinite);
  checkNegativeLabels(negativeLabel, labels);
  const list = ClassList.fromLabels(labels, negativeLabel);
  const labelIndices = labels.map((label) => list.findIndex(label));
  const score = createFeatureScorer(createEngine(), features, {
    ...rest,
    rule,
    classes: list.names.length,
    maxEpochs: rule === 'posterior' ? MAX_POSTERIOR_EPOCHS : undefined,
  });
  const decisions = await runRounds({ labels: labelIndices, trusted }, score, {
    rule,
    rounds,
    noRelation: list.noRelation,
  });
  return decisions.map((decision, row) => toVerdict(decision, labelIndices[row], list.names));
}
