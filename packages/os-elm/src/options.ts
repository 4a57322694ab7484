// Training options and their defaults.
import { controlOptions, seedOption } from '@fewlabel/core';
import * as z from 'zod';
import { HiddenLayer } from './network/hidden-layer.js';

/** The Gram matrix of a layer this wide takes 512 MB. */
export const MAX_WIDTH = 8192;

export const elmOptions = z.strictObject({
  /** The number of hidden nodes. Default: 200. */
  nodes: z.int().min(1).max(MAX_WIDTH).default(200),
  /** The nonlinearity. RBF nodes are centered near groups of training rows. Default: `rbf`. */
  activation: z.enum(['rbf', 'sigmoid', 'relu']).default('rbf'),
  /** Also connects the inputs directly to the output weights. Default: true. */
  directLinks: z.boolean().default(true),
  /** An existing layer. It overrides `nodes`, `activation` and `directLinks`. */
  layer: z.instanceof(HiddenLayer).optional(),
  /** The L2 penalty on the output weights. Default: selected by leave-one-out error. */
  ridge: z.number().positive().optional(),
  /** The initial value of the ridge search. Default: 0.1. */
  ridgeGuess: z.number().positive().default(0.1),
  /** The lower bound of the ridge search. Default: 0. */
  smallestRidge: z.number().min(0).max(30).default(0),
  /** The factor by which a row's weight decays with each later row. Default: 1 (no decay). */
  forgetting: z.number().min(0.5).max(1).default(1),
  /** The seed of the hidden layer. Default: 0. */
  seed: seedOption,
  ...controlOptions,
});

export const classifierOptions = elmOptions.extend({
  /** Favors rare labels where that raises the leave-one-out macro-F1. Default: false. */
  balance: z.boolean().default(false),
});

/** Training options of `ElmRegressor` and `ElmClassifier`. */
export type ElmOptions = z.input<typeof elmOptions>;
export type ElmSettings = z.output<typeof elmOptions>;
/** Training options of `ElmClassifier`. */
export type ClassifierOptions = z.input<typeof classifierOptions>;
