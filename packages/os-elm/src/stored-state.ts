// The stored form of a model. These keys are on disk: to rename one, add a format migration.
import { tensorSchemas, withMessage } from '@fewlabel/core';
import { matrixSchema } from '@fewlabel/linalg-core';
import * as z from 'zod';
import type { Calibration } from './calibration/decision.js';
import { messages } from './messages.js';
import { HiddenLayer } from './network/hidden-layer.js';

const count = z.int().nonnegative();
const inconsistentState = withMessage(messages.inconsistentState());

/** Validates the stored `state` of a `HiddenLayer`. */
export const layerStateSchema = z
  .object({
    activation: z.enum(['sigmoid', 'relu', 'rbf']),
    inputs: count,
    scaling: z.object({ means: tensorSchemas.float64, factors: tensorSchemas.float64 }).optional(),
    weights: matrixSchema,
    gain: z.number(),
    firstLink: count,
    intercept: z.number(),
  })
  .refine(
    ({ inputs, scaling, weights, firstLink }) =>
      weights.rows <= inputs + 2 &&
      firstLink <= inputs &&
      (!scaling || (scaling.means.length === inputs && scaling.factors.length === inputs)),
    inconsistentState,
  );

const networkSchema = z.object({
  /** The parameters of the hidden layer. */
  layer: layerStateSchema,
  /** The sums HᵀH and HᵀT, the output weights and their settings. */
  readout: z.object({
    packedGram: tensorSchemas.float64,
    cross: matrixSchema,
    ridge: z.number().positive(),
    forgetting: z.number().positive().max(1),
    position: count,
    weights: matrixSchema,
  }),
});

function hasConsistentShapes(
  { layer, readout }: z.output<typeof networkSchema>,
  outputCount: number,
): boolean {
  const { width } = new HiddenLayer(layer);
  return (
    readout.packedGram.length === (width * (width + 1)) / 2 &&
    [readout.cross, readout.weights].every(
      ({ rows, columns }) => rows === width && columns === outputCount,
    )
  );
}

export const curveSchema = z.object({
  slope: z.number(),
  offset: z.number(),
  threshold: z.number(),
});

export const labelCalibrationSchema = z.object({
  multiLabel: z.literal(true),
  curves: z.array(curveSchema.extend({ label: z.string() })).readonly(),
  pooled: curveSchema,
  neverEmpty: z.boolean(),
});

const calibrationSchema = z.discriminatedUnion('multiLabel', [
  z.object({
    multiLabel: z.literal(false),
    /** The softmax's inverse temperature. */
    sharpness: z.number(),
    /** The weight of the class prior that is subtracted from each score. */
    handicap: z.number(),
  }),
  labelCalibrationSchema,
]);

/** Validates the result of `ElmClassifier.toState`, for a model that stores it in its own state. */
export const classifierStateSchema = networkSchema
  .extend({
    /** The labels, in the order of the output weights' columns. */
    labels: z.array(z.string()).readonly(),
    /** The number of learned rows of each label. */
    counts: z.array(z.number()).readonly(),
    /** The parameters that convert scores to probabilities. */
    calibration: calibrationSchema,
  })
  .refine(
    (state) =>
      state.counts.length === state.labels.length &&
      hasConsistentShapes(state, state.labels.length),
    inconsistentState,
  );

export const regressorStateSchema = networkSchema
  .extend({
    /** The means of the training targets, which are added to each prediction. */
    offsets: tensorSchemas.float64,
  })
  .refine((state) => hasConsistentShapes(state, state.offsets.length), inconsistentState);

/** An `ElmClassifier` as JSON values and typed arrays. */
export type ClassifierState = z.output<typeof classifierStateSchema>;

/** An `ElmRegressor` as JSON values and typed arrays. */
export type RegressorState = z.output<typeof regressorStateSchema>;

type StoredCalibration = ClassifierState['calibration'];

/** Converts to the stored form, without the curves of `removedLabels`. */
export function encodeCalibration(
  calibration: Calibration,
  removedLabels: ReadonlySet<string>,
): StoredCalibration {
  if (calibration.multiLabel)
    return {
      ...calibration,
      curves: calibration.curves.filter(({ label }) => !removedLabels.has(label)),
    };
  const { inverseTemperature, priorAdjustment } = calibration;
  return { multiLabel: false, sharpness: inverseTemperature, handicap: priorAdjustment };
}

export function decodeCalibration(stored: StoredCalibration): Calibration {
  if (stored.multiLabel) return stored;
  return {
    multiLabel: false,
    inverseTemperature: stored.sharpness,
    priorAdjustment: stored.handicap,
  };
}
