// An ELM with a dense hidden layer: for tables without text, the paper recipe and format version 1.
import {
  scaleColumns,
  selectColumns,
  SparseBuilder,
  toFloat64,
  type Matrix,
  type SparseMatrix,
} from '@fewlabel/linalg-core';
import type { Classification, ElmClassifier, LabelledRows } from '@fewlabel/os-elm';
import { sliceColumns, type InputLayer } from '../encoding/input-layer.js';
import type {
  Attributions,
  EncodedExamples,
  LearnedExamples,
  RowClassification,
  RowClassifier,
} from './row-classifier.js';

/** Encoded rows and their labels, as an `ElmClassifier` takes them. */
export function createLabelledRows(
  inputLayer: InputLayer,
  { encoded, labels }: EncodedExamples,
  isMultiLabel: boolean,
): LabelledRows {
  return {
    inputs: inputLayer.project(encoded),
    labels: isMultiLabel ? labels : labels.map(([label]) => label),
  };
}

function markFamiliar(classifications: readonly Classification[]): RowClassification[] {
  return classifications.map(({ labels, ranking }) => ({ labels, ranking, isUnfamiliar: false }));
}

export class DenseClassifier implements RowClassifier {
  constructor(
    public inputLayer: InputLayer,
    readonly network: ElmClassifier,
    private readonly isMultiLabel: boolean,
  ) {}

  get labels(): readonly string[] {
    return this.network.labels;
  }

  get counts(): readonly number[] {
    return this.network.counts;
  }

  get thresholds(): readonly number[] {
    return this.network.thresholds;
  }

  get position(): number {
    return this.network.position;
  }

  get forgetting(): number {
    return this.network.forgetting;
  }

  /** Drops the n-gram columns of a table that also has text. */
  #selectInputs(encoded: SparseMatrix): SparseMatrix {
    const { columnCount } = this.inputLayer;
    return encoded.columns > columnCount ? sliceColumns(encoded, 0, columnCount) : encoded;
  }

  #createRows({ encoded, labels }: EncodedExamples): LabelledRows {
    return createLabelledRows(
      this.inputLayer,
      { encoded: this.#selectInputs(encoded), labels },
      this.isMultiLabel,
    );
  }

  learn(examples: EncodedExamples): Promise<void> {
    return this.network.learn(this.#createRows(examples));
  }

  unlearn(examples: LearnedExamples): Promise<void> {
    return this.network.unlearn({ ...this.#createRows(examples), positions: examples.positions });
  }

  async solve(): Promise<void> {
    await this.network.outputWeights();
  }

  prepareToLearn(): Promise<void> {
    return this.network.prepareToLearn();
  }

  async predict(encoded: SparseMatrix): Promise<RowClassification[]> {
    return markFamiliar(
      await this.network.predict(this.inputLayer.project(this.#selectInputs(encoded))),
    );
  }

  async predictHeldOut(examples: LearnedExamples): Promise<RowClassification[]> {
    return markFamiliar(
      await this.network.predictLeaveOneOut({
        ...this.#createRows(examples),
        positions: examples.positions,
      }),
    );
  }

  async sampleHeldOut(): Promise<undefined> {
    return undefined;
  }

  /**
   * Compares each row with a report that has average fields and no text. The score's gradient halfway
   * between the two, times their difference, is the midpoint rule for integrated gradients.
   */
  async attributeScores(encoded: SparseMatrix, labels: readonly string[]): Promise<Attributions> {
    const { inputLayer } = this;
    const { means } = inputLayer.state;
    const selected = this.#selectInputs(encoded);
    const inputs = inputLayer.project(selected);
    const midpoints = scaleColumns(toFloat64(inputs), new Float64Array(inputs.columns).fill(0.5));
    for (let i = 0; i < inputs.rows; i++)
      for (let j = 0; j < means.length; j++) midpoints.data[i * inputs.columns + j] += means[j] / 2;
    const gradients = await this.network.gradients(midpoints, labels);
    const attributions = inputLayer.attributeScores(selected, gradients);
    const entries = new Float64Array(encoded.indices.length);
    // The selected entries are the first of each row.
    for (let i = 0; i < encoded.rows; i++)
      entries.set(
        attributions.subarray(selected.rowStarts[i], selected.rowStarts[i + 1]),
        encoded.rowStarts[i],
      );
    return { entries, baselines: scaleColumns(selectColumns(gradients, [...means.keys()]), means) };
  }

  weightRows(encoded: SparseMatrix): SparseMatrix {
    const { rows, columns, data } = this.inputLayer.project(this.#selectInputs(encoded));
    const builder = new SparseBuilder(columns, 'float32');
    for (let i = 0; i < rows; i++) {
      for (let j = 0; j < columns; j++)
        if (data[i * columns + j] !== 0) builder.add(j, data[i * columns + j]);
      builder.endRow();
    }
    return builder.build();
  }

  renameLabels(names: ReadonlyMap<string, string>): Promise<void> {
    return this.network.renameLabels(names);
  }

  outputWeights(): Promise<Matrix> {
    return this.network.outputWeights();
  }
}
