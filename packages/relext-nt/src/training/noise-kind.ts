// Selects how the default recipe denoises: by entity pair, without the encoder, or by row, with it.
import { FewlabelError } from '@fewlabel/core';
import { parseDescriptions } from '../denoising/descriptions.js';
import { isLabelledByPair } from '../denoising/entity-pairs.js';
import { denoiseByPair } from '../denoising/pair-noise.js';
import type { LabelDecision } from '../denoising/rules.js';
import { messages } from '../messages.js';
import type { Settings } from '../options.js';
import type { TrainingSet } from './training-set.js';

/** Follows the options if they apply to one kind only, and otherwise the labels of the distant rows. */
export function selectNoiseKind(
  { examples, labels, goldCount, classes }: TrainingSet,
  settings: Settings,
): 'pair' | 'row' {
  const { noise, descriptions, denoiseEpochs, cachedFeatures, rule, recipe } = settings;
  const pairOption = noise === 'pair' ? 'noise' : descriptions && 'descriptions';
  const [rowOption] = [
    noise === 'row' && 'noise',
    denoiseEpochs !== undefined && 'denoiseEpochs',
    !cachedFeatures && 'cachedFeatures',
  ].filter((option) => option !== false);
  if (!pairOption) {
    const canUsePairs = rule === 'posterior' && !rowOption && classes.noRelation >= 0;
    return canUsePairs &&
      isLabelledByPair(examples.slice(goldCount), labels.slice(goldCount), classes.noRelation)
      ? 'pair'
      : 'row';
  }
  const error =
    (rule !== 'posterior' && messages.defaultRecipeOnly({ option: pairOption, recipe })) ||
    (rowOption && messages.conflictingNoiseOptions({ pairOption, rowOption })) ||
    (classes.noRelation < 0 && messages.pairNoiseWithoutNegatives({ option: pairOption }));
  if (error) throw new FewlabelError('INVALID_OPTION', error);
  return 'pair';
}

/** Returns a decision for each of `rows`. */
export function refineByPair(
  { examples, labels, goldCount, classes }: TrainingSet,
  { rounds, seed, signal, onProgress, negativeTraining = true, descriptions = [] }: Settings,
  rows: readonly number[],
): Promise<LabelDecision[]> {
  return denoiseByPair(
    rows.map((row) => examples[row]),
    { labels: rows.map((row) => labels[row]), trusted: rows.map((row) => row < goldCount) },
    {
      classCount: classes.names.length,
      noRelation: classes.noRelation,
      phrases: parseDescriptions(descriptions, classes),
      rounds,
      negativeTraining,
      seed,
      signal,
      onProgress,
    },
  );
}
