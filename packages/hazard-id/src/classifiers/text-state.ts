// The stored form of a text classifier.
import { tensorSchemas, withMessage } from '@fewlabel/core';
import { matrixSchema, sparseMatrixSchema } from '@fewlabel/linalg-core';
import { scoreCalibrationSchema } from '@fewlabel/os-elm';
import * as z from 'zod';
import { messages } from '../messages/index.js';

const { float32, int32 } = tensorSchemas;
const count = z.int().min(0);
const weight = z.number().min(0);

const categorySchema = z.object({
  name: z.string(),
  description: z.string().optional(),
  /** Whether it exists without learned rows. */
  isDeclared: z.boolean(),
  count,
  prior: z.object({
    direction: float32,
    ngrams: z.object({ indices: int32, values: float32 }),
    offset: z.number(),
  }),
});

export const textStateSchema = z
  .object({
    forgetting: z.number().positive().max(1),
    seed: z.number(),
    position: count,
    /** The number of learned rows at the last fit of the settings. */
    fittedRowCount: count,
    /** Over the memory budget, the fraction of rows that is retained. */
    retainedFraction: z.number().min(0).max(1),
    weighting: z.object({
      settings: z.object({
        ridge: z.number().positive(),
        characterFraction: weight.max(1),
        embeddingWeight: weight,
        fieldWeight: weight,
        priorWeight: weight,
      }),
      documentCount: count,
      columns: int32,
      frequencies: int32,
      embeddingMean: float32,
    }),
    /** A text is unfamiliar if `computeFamiliarity` gives at most this. */
    familiarityThreshold: weight,
    categories: z.array(categorySchema),
    calibration: scoreCalibrationSchema,
    /** The number of retained rows at the last calibration, and of rows changed since. */
    calibratedRowCount: count,
    changeCount: count,
    /** One entry per retained row. */
    positions: int32,
    labelIndices: z.array(z.array(count)),
    /** These two have the retained rows, and then one row per category's name. */
    features: sparseMatrixSchema,
    coefficients: matrixSchema,
  })
  .refine(
    ({ positions, labelIndices, categories, features, coefficients }) =>
      labelIndices.length === positions.length &&
      labelIndices.every((indices) => indices.every((k) => k < categories.length)) &&
      features.rows === positions.length + categories.length &&
      coefficients.rows === features.rows &&
      coefficients.columns === categories.length,
    withMessage(messages.inconsistentModel()),
  );

export type TextState = z.output<typeof textStateSchema>;
export type TextCategory = z.output<typeof categorySchema>;
