// The options of training and denoising.
import { controlOptions, FewlabelError, seedOption } from '@fewlabel/core';
import { engineOptions } from '@fewlabel/nn-runtime';
import * as z from 'zod';
import { negativeLabelOption } from './classifier/class-list.js';
import { descriptionsOption } from './denoising/descriptions.js';
import { messages } from './messages.js';
import { RECIPES, type Recipe } from './recipes.js';

const RECIPE_NAMES = Object.keys(RECIPES) as (keyof typeof RECIPES)[];
const DENOISING_OPTIONS = [
  'noise',
  'descriptions',
  'negativeTraining',
  'rounds',
  'denoiseEpochs',
  'cachedFeatures',
] as const;

export const denoiseSchema = z.strictObject({
  /** The method: `default`, `paper` or `sent`. Default: `default`. */
  recipe: z.enum(RECIPE_NAMES.filter((name) => 'rule' in RECIPES[name])).default('default'),
  /** A name on Hugging Face, or a directory. Default: by the language of the text and `encoderSize`. */
  encoder: z.string().min(1).optional(),
  /**
   * `auto` retains and tunes as many layers of the base encoder as suit the amount of data. `base` uses all of them,
   * and is the most accurate. Default: `auto`, but all layers with `encoder` or the `paper` recipe.
   */
  encoderSize: z.enum(['auto', 'base', 'small']).optional(),
  /** The number of the encoder's first layers to retain. Default: by `encoderSize`. */
  encoderLayers: z.int().min(1).optional(),
  /** Labels that mean "no relation", such as `0`, besides NA and the like. */
  negativeLabel: negativeLabelOption,
  /** Low-rank adapters or the weights themselves. Default: by recipe. */
  tuning: z.enum(['lora', 'full']).optional(),
  /** The number of top layers to tune. Default: by `encoderSize`. */
  layers: z.int().min(0).optional(),
  /** A longer sentence loses the tokens furthest from the entities. Default: 256. */
  maxTokens: z.int().min(8).default(256),
  /** The peak learning rate. Default: by recipe, tuning and hidden size. */
  learningRate: z.number().positive().optional(),
  /** Sentences per batch. Default: by recipe and amount of data. */
  batchSize: z.int().min(1).optional(),
  /** Whether wrong labels follow the entity `pair`, as in distant supervision, or occur `row` by row. Default: detected. */
  noise: z.enum(['pair', 'row']).optional(),
  /** Example phrases of the relations, for denoising by entity pair, which they select. Default: none. */
  descriptions: descriptionsOption.optional(),
  /** With false, the denoiser's classifiers minimize cross-entropy instead, as an ablation. Default: true. */
  negativeTraining: z.boolean().optional(),
  /** Rounds of filtering and relabelling. Default: by recipe. */
  rounds: z.int().min(1).optional(),
  /** Epochs of the encoder before features are cached, or else in each round. Default: by recipe and row count. */
  denoiseEpochs: z.int().min(0).optional(),
  /** Whether the rounds train linear classifiers on cached features instead of the encoder. Default: by recipe. */
  cachedFeatures: z.boolean().optional(),
  /** A directory for checkpoints. The same call resumes from them, until `removeCheckpoints`. Default: none. */
  checkpoints: z.string().min(1).optional(),
  /** The same seed gives the same result. Default: 0. */
  seed: seedOption,
  ...engineOptions,
  ...controlOptions,
});

export const trainSchema = denoiseSchema.extend({
  /** The method: `default`, `paper`, `sent` or `plain`. Default: `default`. */
  recipe: z.enum(RECIPE_NAMES).default('default'),
  /** The distant rows are already denoised and reviewed: skip denoising, and run the rest of the recipe. Default: false. */
  reviewed: z.boolean().default(false),
  /** Epochs over the denoised and gold rows. Default: by recipe and row count. */
  epochs: z.int().min(1).optional(),
  /** Whether to end by fine-tuning on the gold rows alone. Default: by recipe. */
  transfer: z.boolean().optional(),
  /** Whether the model can `extract`. With false it classifies marked pairs, a little more accurately. Default: true. */
  extraction: z.boolean().default(true),
  /** Epochs of the network that extracts. Except under `paper` that is the only network, and a larger `epochs` applies. Default: `epochs`. */
  extractionEpochs: z.int().min(1).optional(),
  /** The fraction of sentences, up to 500, that is held out for early stopping, calibration and the score. Default: 0.1. */
  holdOut: z.number().min(0).max(0.5).default(0.1),
});

/** Options of `denoise`. */
export type DenoiseOptions = z.input<typeof denoiseSchema>;
/** Options of `RelationModel.train`. */
export type TrainOptions = z.input<typeof trainSchema>;

type ParsedOptions = z.output<typeof denoiseSchema> | z.output<typeof trainSchema>;
/** A recipe, overridden by the user's options. */
export type Settings = Omit<Recipe, 'batchSize'> &
  Partial<Pick<Recipe, 'batchSize'>> &
  Omit<ParsedOptions, keyof Recipe> &
  Partial<Pick<z.output<typeof trainSchema>, 'holdOut' | 'extraction' | 'extractionEpochs'>>;

export function applyRecipe(options: ParsedOptions): Settings {
  const userOptions = Object.entries(options).filter(([, value]) => value !== undefined);
  const recipe: Recipe = RECIPES[options.recipe];
  const isJoint =
    'extraction' in options && options.extraction && recipe.representation === 'markers';
  const settings = {
    ...recipe,
    ...(options.encoder !== undefined && { encoderSize: 'base' }),
    ...(isJoint && { representation: 'spans', batchSize: undefined }),
    ...Object.fromEntries(userOptions),
    ...(isJoint &&
      options.extractionEpochs && {
        epochs: Math.max(options.extractionEpochs, options.epochs ?? 1),
      }),
    ...('reviewed' in options && options.reviewed && { rule: undefined }),
  } as Settings;
  const option = DENOISING_OPTIONS.find((name) => options[name] !== undefined);
  if (!settings.rule && option)
    throw new FewlabelError('INVALID_OPTION', messages.denoisingDisabled({ option }));
  if (!settings.cachedFeatures && settings.denoiseEpochs === 0)
    throw new FewlabelError('INVALID_OPTION', messages.denoiseEpochsZero());
  return settings;
}
