// Detects and corrects noisy labels in distant examples.
import { FewlabelError, parseOptions } from '@fewlabel/core';
import type { Rule } from '../denoising/rules.js';
import { toVerdict, type Verdict } from '../denoising/label-status.js';
import { messages } from '../messages.js';
import { denoiseSchema, applyRecipe, type DenoiseOptions } from '../options.js';
import { refineByPair, selectNoiseKind } from './noise-kind.js';
import { refineRows } from './refine.js';
import { withStages } from './stages.js';
import { joinExamples, type RelationData } from './training-set.js';

/**
 * Decides for each distant example whether its label is kept, relabelled or dropped. Labels that follow
 * the entity pair, as in distant supervision, are denoised without an encoder.
 *
 * @param examples - `distant`, and optionally `gold`, whose labels are trusted.
 * @param options - The recipe, the encoder and overrides of the recipe's settings.
 * @returns A verdict for each distant example, in order.
 * @throws `INVALID_OPTION`; `INVALID_DATA` for an invalid example, no distant examples or under two labels;
 * `UNREADABLE_FILE` or `INVALID_MODEL` if the encoder does not load.
 * @example
 * const verdicts = await denoise({ gold, distant });
 */
export async function denoise(
  examples: RelationData,
  options?: DenoiseOptions,
): Promise<Verdict[]> {
  const settings = applyRecipe(parseOptions(denoiseSchema, options));
  const data = joinExamples(examples, { negativeLabels: settings.negativeLabel });
  const { labels, classes, goldCount } = data;
  if (goldCount === labels.length)
    throw new FewlabelError('INVALID_DATA', messages.noDistantExamples());
  const rows = [...labels.keys()];
  const decisions = await (selectNoiseKind(data, settings) === 'pair'
    ? refineByPair(data, settings, rows)
    : withStages(data, settings, (stages) => refineRows(stages, rows, settings.rule as Rule)));
  return decisions
    .map((decision, row) => {
      // The row's own surface form of its label replaces the class's canonical name.
      const names = classes.names.with(labels[row], data.examples[row].relation as string);
      return toVerdict(decision, labels[row], names);
    })
    .slice(goldCount);
}
