// The interface between a pipeline and its classifier, which takes encoded rows.
import type { RunControls } from '@fewlabel/core';
import type { Matrix, SparseMatrix } from '@fewlabel/linalg-core';
import { MAX_KERNEL_ROWS, type Classification, type SolveOptions } from '@fewlabel/os-elm';

export interface RowClassification extends Classification {
  /** Whether the row resembles none of the training rows and category names. */
  readonly isUnfamiliar: boolean;
  /** In a text model, the distance from the decision boundary, from 0 to about 1. */
  readonly margin?: number;
}

export interface EncodedExamples {
  readonly encoded: SparseMatrix;
  readonly labels: readonly (readonly string[])[];
}

export interface LearnedExamples extends EncodedExamples {
  /** The classifier's `position` when each row was learned. */
  readonly positions: readonly number[];
}

export interface HeldOutRow {
  readonly position: number;
  /** The labels that the row was learned with. */
  readonly labels: readonly string[];
  readonly prediction: RowClassification;
}

export interface Attributions {
  /** How much each entry of the encoded rows adds to its row's score. */
  readonly entries: Float64Array;
  /** For each row, what an average row would add in each of the first columns. */
  readonly baselines?: Matrix;
}

/** A category that exists without labelled rows. */
export interface DeclaredCategory {
  /** Its name. */
  readonly name: string;
  /** What its reports are about, in the language of the reports. */
  readonly description?: string;
}

/** For `predict` in a review session: a large text model gets a local update, and no exact solution. */
export const INTERACTIVE: SolveOptions = { maxExactRows: MAX_KERNEL_ROWS };

export interface RowClassifier {
  readonly labels: readonly string[];
  /** The number of learned rows of each label. */
  readonly counts: readonly number[];
  /** In a multi-label model, the probability from which each label is predicted. */
  readonly thresholds: readonly number[];
  /** The number of rows learned, including unlearned ones. */
  readonly position: number;
  readonly forgetting: number;
  learn(examples: EncodedExamples): Promise<void>;
  unlearn(examples: LearnedExamples): Promise<void>;
  /** Brings the weights and the calibration up to date, which `predict` otherwise does. */
  solve(options?: SolveOptions): Promise<void>;
  /** Makes the first `learn` after loading as fast as later ones. */
  prepareToLearn(): Promise<void>;
  predict(encoded: SparseMatrix, options?: SolveOptions): Promise<RowClassification[]>;
  /** Predicts learned rows from the other rows. */
  predictHeldOut(examples: LearnedExamples, controls?: RunControls): Promise<RowClassification[]>;
  /**
   * Held-out predictions of a sample of the learned rows, if the classifier stores their inputs.
   * `queuedFraction` is the fraction of the learned rows that a review queue chose.
   */
  sampleHeldOut(controls?: RunControls, queuedFraction?: number): Promise<HeldOutRow[] | undefined>;
  /** Explains one label per row, with the weights of the last `predict`. */
  attributeScores(encoded: SparseMatrix, labels: readonly string[]): Promise<Attributions>;
  /** The rows in the space in which the classifier compares them. */
  weightRows(encoded: SparseMatrix): SparseMatrix;
  /** `counts` has the number of learned rows of each label after renaming. */
  renameLabels(
    names: ReadonlyMap<string, string>,
    counts: ReadonlyMap<string, number>,
  ): Promise<void>;
  outputWeights(): Promise<Matrix>;
}
