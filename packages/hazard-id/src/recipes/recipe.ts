// What a recipe decides: a model's vocabulary, input layer and hidden layer.
import type { SparseMatrix } from '@fewlabel/linalg-core';
import type { ClassifierOptions } from '@fewlabel/os-elm';
import type { EncodingPlan } from '../encoding/fit-encoder.js';
import type { InputLayer } from '../encoding/input-layer.js';
import type { RowEncoder } from '../encoding/row-encoder.js';

export interface DesignRows {
  readonly encoder: RowEncoder;
  /** Every sampled row. Steps that need no labels may use them all. */
  readonly encoded: SparseMatrix;
  /** The rows whose labels may be used. */
  readonly training: readonly number[];
  /** The labels of the `training` rows. */
  readonly labels: readonly (readonly string[])[];
}

export interface Recipe {
  readonly encoding: EncodingPlan;
  /** Fits the input layer and chooses the hidden layer. It must store no training row. */
  fit(rows: DesignRows): Promise<{ inputLayer: InputLayer; classifierOptions: ClassifierOptions }>;
}
