// The recipes, as settings of one pipeline. To add one, add an entry to RECIPES, and follow
// "Adding a recipe" in the README.
import type { Rule } from './denoising/rules.js';
import type { Representation } from './classifier/pair-encoder.js';

export interface Recipe {
  /** How a pair is encoded: with markers in its sentence, or as three passages. `applyRecipe` replaces `markers` by `spans` in a model that extracts. */
  readonly representation: Representation;
  /** The default encoder's size, and how many of its layers are used. */
  readonly encoderSize: 'auto' | 'base' | 'small';
  /** Low-rank adapters, or the weights themselves. */
  readonly tuning: 'lora' | 'full';
  /** Sentences per batch. */
  readonly batchSize: number;
  /** Batches per optimizer step. */
  readonly accumulation: number;
  /** Adam's bias correction. Without it, the optimizer is BertAdam. */
  readonly biasCorrection: boolean;
  /** Whether validation rows select the epoch. */
  readonly earlyStopping: boolean;
  /** The denoising rule. Without one, the distant labels are used unchanged. */
  readonly rule?: Rule;
  /** Rounds of filtering and relabelling. */
  readonly rounds: number;
  /** Whether the rounds train linear classifiers on cached features, rather than the encoder. */
  readonly cachedFeatures: boolean;
  /** Whether to end by fine-tuning on the gold rows alone. */
  readonly transfer: boolean;
  /** Where these are absent, they follow from the tuning and the amount of data. */
  readonly learningRate?: number;
  readonly epochs?: number;
  readonly denoiseEpochs?: number;
}

const plain: Recipe = {
  representation: 'markers',
  encoderSize: 'auto',
  tuning: 'lora',
  batchSize: 16,
  accumulation: 1,
  biasCorrection: true,
  earlyStopping: true,
  rounds: 3,
  cachedFeatures: true,
  transfer: false,
};

export const RECIPES = {
  default: { ...plain, rule: 'posterior', transfer: true },
  plain,
  sent: { ...plain, rule: 'sent' },
  paper: {
    representation: 'separate',
    encoderSize: 'base',
    tuning: 'full',
    batchSize: 3,
    accumulation: 4,
    biasCorrection: false,
    earlyStopping: false,
    rule: 'paper',
    rounds: 10,
    cachedFeatures: false,
    transfer: true,
    learningRate: 2e-4,
    epochs: 25,
    denoiseEpochs: 10,
  },
} as const satisfies Record<string, Recipe>;

const BASE_WIDTH = 768;

/** The rate is inversely proportional to the hidden size `width`. */
export function getDefaultLearningRate(
  { tuning, representation }: Pick<Recipe, 'tuning' | 'representation'>,
  width: number,
): number {
  if (tuning === 'lora' && representation === 'spans')
    return (1e-3 * BASE_WIDTH) / Math.max(width, BASE_WIDTH / 4);
  return ((tuning === 'lora' ? 5e-4 : 4e-5) * BASE_WIDTH) / Math.max(width, BASE_WIDTH / 16);
}

/** Fewer rows get more epochs: 13 for 400, 4 for 8,000, and 2 from 26,000. */
export function getDefaultEpochs(rows: number): number {
  return Math.min(30, Math.max(2, Math.round(4 * (8000 / rows) ** 0.4)));
}
