// Relation examples with synthetic label noise, and a new text to extract from.
import { Random } from '@fewlabel/core';
import { loadWrittenExamples } from '@fewlabel/dataset-thangka';
import type { RelationExample } from '@fewlabel/relation-data';
import { generateMaintenanceExamples, MAINTENANCE_TEXT } from './maintenance-notes.js';

/** Examples of which some have a wrong label. */
export interface NoisyRelations {
  /** The examples, with noisy labels. */
  readonly examples: readonly RelationExample[];
  /** Each example's label before the noise. */
  readonly truth: readonly string[];
  /** A text of the same domain, to extract triples from. */
  readonly text: string;
}

const NOISE_RATE = 0.15;
const ENGLISH_EXAMPLE_COUNT = 480;
const CHINESE_TEXT =
  '这幅唐卡的主尊是文殊菩萨，梵文写作Mañjuśrī。文殊菩萨简称文殊，意译为妙吉祥。左侧的观世音菩萨又称观自在菩萨。绿度母被视为观世音菩萨的化身。';

/**
 * Loads examples in which each label is replaced by another with probability 0.15.
 *
 * @param language - `en` for synthetic maintenance notes, or `zh` for model-written and model-labelled
 * sentences about Thangka figures.
 * @returns The same examples, true labels and text on every call.
 * @example
 * const { examples, truth } = await loadNoisyRelations('en');
 */
export async function loadNoisyRelations(language: 'en' | 'zh'): Promise<NoisyRelations> {
  const random = new Random(0);
  const cleanExamples =
    language === 'zh'
      ? await loadWrittenExamples()
      : generateMaintenanceExamples(ENGLISH_EXAMPLE_COUNT, random);
  const truth = cleanExamples.map(({ relation }) => String(relation));
  const labels = [...new Set(truth)];
  const examples = cleanExamples.map(({ text, h, t, relation }) => {
    const otherLabels = labels.filter((label) => label !== relation);
    return {
      text,
      h,
      t,
      relation:
        random.uniform() < NOISE_RATE ? otherLabels[random.integer(otherLabels.length)] : relation,
    };
  });
  return { examples, truth, text: language === 'zh' ? CHINESE_TEXT : MAINTENANCE_TEXT };
}
