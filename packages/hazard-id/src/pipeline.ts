// The stages of a hazard model: row encoder and classifier, with the index of learned rows.
import { FewlabelError, type RunControls } from '@fewlabel/core';
import { ElmClassifier, type ClassifierState } from '@fewlabel/os-elm';
import { DenseClassifier } from './classifiers/dense-classifier.js';
import { FusedClassifier } from './classifiers/fused-classifier.js';
import type { DeclaredCategory, RowClassifier } from './classifiers/row-classifier.js';
import { TextClassifier } from './classifiers/text-classifier.js';
import type { TextState } from './classifiers/text-state.js';
import type { InputColumn } from './columns/column-choice.js';
import { normalizeDeclared } from './columns/labels.js';
import { InputLayer, type InputLayerState } from './encoding/input-layer.js';
import { RowEncoder, type EncodedRow, type EncoderState } from './encoding/row-encoder.js';
import type { SentenceLayer } from './encoding/sentences.js';
import { messages } from './messages/index.js';
import {
  createEmptyRowIndexState,
  TrainingRowIndex,
  type RowIndexState,
} from './online/training-row-index.js';

/** What a model expects of a table. */
export interface Schema {
  /** The column of categories. */
  readonly label: string;
  /** The separator of the labels in a cell, if a report can have several. */
  readonly multiLabel?: string;
  /** The column that identifies a report. */
  readonly id?: string;
  /** Columns that looked like ids in training. They identify those rows if one is later named as `id`. */
  readonly probableIds: readonly string[];
  /** The input columns. */
  readonly columns: readonly InputColumn[];
  /** The recipe that the model was trained with. */
  readonly recipe: 'default' | 'paper';
  /** Pairs of a category and its parent in the taxonomy. */
  readonly parents?: readonly (readonly [string, string])[];
  /** Pairs of a name that was renamed or merged, and the category that it is now read as. */
  readonly formerNames?: readonly (readonly [string, string])[];
}

/** The confidence of each held-out prediction, and whether it was correct. */
export interface HeldOutOutcomes {
  readonly confidences: Float64Array;
  readonly correct: Uint8Array;
}

export interface PipelineState {
  readonly schema: Schema;
  readonly encoder: EncoderState;
  /** The dense model: its input layer and its network. */
  readonly inputLayer?: InputLayerState;
  readonly classifier?: ClassifierState;
  readonly textClassifier?: TextState;
  /** The dense model's weight, in a model that has both. */
  readonly denseWeight?: number;
  readonly rowIndex: RowIndexState;
  /** The format version at training. Version 1 stored training rows in the hidden layer. */
  readonly trainedVersion: number;
  /** Whether rows were added or removed after training. */
  readonly isUpdated: boolean;
  readonly trainingOutcomes?: HeldOutOutcomes;
}

export const FORMAT_VERSION = 2;

function restoreClassifier(state: PipelineState, encoder: RowEncoder): RowClassifier {
  const { inputLayer, classifier, textClassifier, denseWeight = 0, schema } = state;
  const text = textClassifier && new TextClassifier(encoder, textClassifier);
  const dense =
    inputLayer &&
    classifier &&
    new DenseClassifier(
      new InputLayer(inputLayer),
      ElmClassifier.fromState(classifier),
      schema.multiLabel !== undefined,
    );
  const restored = text && dense ? new FusedClassifier(text, dense, denseWeight) : (text ?? dense);
  if (restored && (textClassifier?.features.columns ?? encoder.width + 1) === encoder.width + 1)
    return restored;
  throw new FewlabelError('INVALID_MODEL', messages.inconsistentModel());
}

export class Pipeline {
  isUpdated = false;
  /** From training. It gives the precision threshold of a classifier that stores no inputs. */
  trainingOutcomes?: HeldOutOutcomes;
  #rowIndex: TrainingRowIndex | RowIndexState;

  constructor(
    public schema: Schema,
    public encoder: RowEncoder,
    public classifier: RowClassifier,
    rowIndex = createEmptyRowIndexState(encoder, schema.probableIds.length),
    readonly trainedVersion = FORMAT_VERSION,
  ) {
    this.#rowIndex = rowIndex;
  }

  static fromState(state: PipelineState, sentences?: SentenceLayer): Pipeline {
    const encoder = new RowEncoder(state.encoder, sentences);
    const pipeline = new Pipeline(
      state.schema,
      encoder,
      restoreClassifier(state, encoder),
      state.rowIndex,
      state.trainedVersion,
    );
    pipeline.isUpdated = state.isUpdated;
    pipeline.trainingOutcomes = state.trainingOutcomes;
    return pipeline;
  }

  /** Built on first use, so that a model that only predicts loads quickly. */
  get rowIndex(): TrainingRowIndex {
    if (!(this.#rowIndex instanceof TrainingRowIndex))
      this.#rowIndex = new TrainingRowIndex(this.#rowIndex, this.encoder.identityWidth);
    return this.#rowIndex;
  }

  get textClassifier(): TextClassifier | undefined {
    const { classifier } = this;
    if (classifier instanceof FusedClassifier) return classifier.text;
    return classifier instanceof TextClassifier ? classifier : undefined;
  }

  get denseClassifier(): DenseClassifier | undefined {
    const { classifier } = this;
    if (classifier instanceof FusedClassifier) return classifier.dense;
    return classifier instanceof DenseClassifier ? classifier : undefined;
  }

  /** Whether it is the default model of a table with text, which can declare categories and refit. */
  get isTextModel(): boolean {
    return this.textClassifier !== undefined;
  }

  get isRefitDue(): boolean {
    return this.textClassifier?.isRefitDue ?? false;
  }

  /** Fits a text model's settings again, to its learned rows. Encoded rows and positions stay valid. */
  async refit(controls?: RunControls): Promise<void> {
    await this.textClassifier?.refit(controls);
  }

  /** Adds categories that need no labelled rows, or changes their descriptions. */
  async declareCategories(categories: readonly DeclaredCategory[]): Promise<void> {
    if (!this.textClassifier)
      throw new FewlabelError('INVALID_OPTION', messages.taxonomyNeedsTextModel());
    await this.textClassifier.declareCategories(
      normalizeDeclared(categories, this.classifier.labels),
    );
    this.isUpdated = true;
  }

  /** `names` has the new name of each label to change. Labels that get the same name are merged. */
  async renameLabels(names: ReadonlyMap<string, string>): Promise<void> {
    const renameAll = (labels: readonly string[]): string[] =>
      [...new Set(labels.map((label) => names.get(label) ?? label))].sort();
    await this.classifier.renameLabels(names, this.rowIndex.countLabels(renameAll));
    this.rowIndex.mapLabels(renameAll);
    this.isUpdated = true;
  }

  /** Whether one row could be an edit of the other. */
  areSimilar(first: EncodedRow, second: EncodedRow): boolean {
    return this.encoder.areSimilar(first, second, this.textClassifier?.weighting.idf);
  }

  /** Erases the terms, n-grams and category values that no learned row has. The weights do not change. */
  eraseUnusedColumns(): void {
    const [{ columnCounts }, dense] = [this.rowIndex, this.denseClassifier];
    if (!columnCounts) return;
    const isUnused = (column: number): boolean => columnCounts[column] === 0;
    this.encoder = this.encoder.eraseColumns(isUnused);
    if (dense) dense.inputLayer = dense.inputLayer.eraseColumns(isUnused);
    this.textClassifier?.eraseUnusedColumns();
  }

  async toState(): Promise<PipelineState> {
    const [rowIndex, { classifier, denseClassifier, textClassifier }] = [this.#rowIndex, this];
    return {
      schema: this.schema,
      encoder: this.encoder.state,
      inputLayer: denseClassifier?.inputLayer.state,
      classifier: await denseClassifier?.network.toState(),
      textClassifier: await textClassifier?.toState(),
      denseWeight: classifier instanceof FusedClassifier ? classifier.denseWeight : undefined,
      rowIndex: rowIndex instanceof TrainingRowIndex ? rowIndex.toState() : rowIndex,
      trainedVersion: this.trainedVersion,
      isUpdated: this.isUpdated,
      trainingOutcomes: this.trainingOutcomes,
    };
  }
}
