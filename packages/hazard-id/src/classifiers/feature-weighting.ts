// Turns an encoded row into the text model's features: blocks of TF-IDF weights and an embedding, each normalized.
import type { SparseVector } from '@fewlabel/linalg-core';
import type { RowEncoder } from '../encoding/row-encoder.js';

/** The settings that evolution fits. */
export interface TextSettings {
  readonly ridge: number;
  /** The character n-grams' fraction of the text's squared norm. */
  readonly characterFraction: number;
  /** The squared norms of the embedding and of the fields, relative to the text's. */
  readonly embeddingWeight: number;
  readonly fieldWeight: number;
  /** The score per standard deviation of similarity to a category's name. */
  readonly priorWeight: number;
}

export interface WeightingState {
  readonly settings: TextSettings;
  /** The number of rows that `frequencies` were counted in. */
  readonly documentCount: number;
  /** The columns that at least two of those rows have, and their document frequencies. */
  readonly columns: Int32Array;
  readonly frequencies: Int32Array;
  readonly embeddingMean: Float32Array;
}

/** The column layout of the features, which is the encoder's with one more column for the intercept. */
export type FeatureLayout = Pick<
  RowEncoder,
  'firstBucket' | 'firstNgram' | 'identityWidth' | 'firstSentenceColumn' | 'width'
>;

const INTERCEPT_SQUARED_NORM = 0.1;

/** The squared norms of the blocks: fields, words, characters, embedding and intercept. */
export function computeBlockWeights({
  characterFraction,
  embeddingWeight,
  fieldWeight,
}: TextSettings): number[] {
  const total = 1 + embeddingWeight + fieldWeight;
  return [
    ...[fieldWeight, 1 - characterFraction, characterFraction, embeddingWeight].map(
      (weight) => weight / total,
    ),
    INTERCEPT_SQUARED_NORM,
  ];
}

interface ColumnTables {
  readonly idf: Float32Array;
  readonly frequencies: Int32Array;
}

/** The tables have 8 MB, so the weightings that differ only in their settings share them. */
const tablesByColumns = new WeakMap<Int32Array, ColumnTables>();

function createColumnTables(
  { firstSentenceColumn, width }: FeatureLayout,
  state: WeightingState,
): ColumnTables {
  const computeIdf = (frequency: number): number =>
    1 + Math.log((1 + Math.max(1, state.documentCount)) / (1 + frequency));
  const idf = new Float32Array(width + 1).fill(computeIdf(1)).fill(1, firstSentenceColumn);
  const frequencies = new Int32Array(firstSentenceColumn);
  for (let i = 0; i < state.columns.length; i++) {
    frequencies[state.columns[i]] = state.frequencies[i];
    idf[state.columns[i]] = computeIdf(state.frequencies[i]);
  }
  return { idf, frequencies };
}

export class FeatureWeighting {
  /** By column, the inverse document frequency. It is 1 for the embedding and the intercept. */
  readonly idf: Float32Array;
  /** By column, the document frequency, or 0 if it is below 2. */
  readonly frequencies: Int32Array;
  readonly #blockEnds: readonly number[];
  readonly #blockWeights: readonly number[];

  constructor(
    readonly layout: FeatureLayout,
    readonly state: WeightingState,
  ) {
    const { firstNgram, identityWidth, firstSentenceColumn, width } = layout;
    const tables = tablesByColumns.getOrInsertComputed(state.columns, () =>
      createColumnTables(layout, state),
    );
    this.idf = tables.idf;
    this.frequencies = tables.frequencies;
    this.#blockEnds = [
      firstNgram,
      2 * identityWidth - firstNgram,
      firstSentenceColumn,
      width,
      width + 1,
    ];
    this.#blockWeights = computeBlockWeights(state.settings);
  }

  /** Counts document frequencies in `rows`, which are encoded rows or features. */
  static fit(
    layout: FeatureLayout,
    rows: readonly SparseVector[],
    base: Pick<WeightingState, 'settings' | 'embeddingMean'>,
  ): FeatureWeighting {
    const counts = new Int32Array(layout.firstSentenceColumn);
    const repeated: number[] = [];
    for (const { indices, values } of rows)
      for (let at = 0; at < indices.length && indices[at] < counts.length; at++)
        if (values[at] !== 0 && ++counts[indices[at]] === 2) repeated.push(indices[at]);
    const columns = Int32Array.from(repeated).sort();
    const frequencies = columns.map((column) => counts[column]);
    const { settings, embeddingMean } = base;
    const documentCount = rows.length;
    return new FeatureWeighting(layout, {
      settings,
      embeddingMean,
      documentCount,
      columns,
      frequencies,
    });
  }

  /** The blocks of a row, as views. A row's entries are in block order. */
  splitBlocks({ indices, values }: SparseVector): SparseVector[] {
    let at = 0;
    return this.#blockEnds.map((end) => {
      const start = at;
      while (at < indices.length && indices[at] < end) at++;
      return { indices: indices.subarray(start, at), values: values.subarray(start, at) };
    });
  }

  #normalizeBlocks(features: SparseVector): SparseVector {
    const { indices, values } = features;
    let end = 0;
    for (let block = 0; block < this.#blockEnds.length; block++) {
      const start = end;
      const endColumn = this.#blockEnds[block];
      let squaredNorm = 0;
      for (; end < indices.length && indices[end] < endColumn; end++)
        squaredNorm += values[end] * values[end];
      const factor = squaredNorm > 0 ? Math.sqrt(this.#blockWeights[block] / squaredNorm) : 0;
      for (let at = start; at < end; at++) values[at] *= factor;
    }
    return features;
  }

  /** One feature per entry of `row`, then the intercept. A number is reduced to the bin edges that it is past. */
  computeFeatures(row: SparseVector): SparseVector {
    const [{ firstBucket, firstNgram, firstSentenceColumn, width }, { idf }] = [this.layout, this];
    const { length } = row.indices;
    const [indices, values] = [new Int32Array(length + 1), new Float32Array(length + 1)];
    indices.set(row.indices);
    for (let at = 0; at < length; at++) {
      const column = indices[at];
      if (column >= firstSentenceColumn)
        values[at] = row.values[at] - this.state.embeddingMean[column - firstSentenceColumn];
      else if (column >= firstNgram) values[at] = row.values[at] * idf[column];
      else if (column < firstBucket) values[at] = Math.round(row.values[at]) * idf[column];
      // Two category values can hash to one bucket, and only the first then counts.
      else if (indices.indexOf(column) === at) values[at] = idf[column];
    }
    indices[length] = width;
    values[length] = 1;
    return this.#normalizeBlocks({ indices, values });
  }

  /** Converts features that `previous` computed. */
  convertFeatures(
    { indices, values: previousValues }: SparseVector,
    previous: FeatureWeighting,
  ): SparseVector {
    const values = new Float32Array(indices.length);
    for (let at = 0; at < values.length; at++)
      values[at] = (previousValues[at] * this.idf[indices[at]]) / previous.idf[indices[at]];
    return this.#normalizeBlocks({ indices, values });
  }

  /** The word and character n-grams in `features`, as a view. */
  getNgrams(features: SparseVector): SparseVector {
    const [fields, words, characters] = this.splitBlocks(features).map(
      ({ indices }) => indices.length,
    );
    const end = fields + words + characters;
    return {
      indices: features.indices.subarray(fields, end),
      values: features.values.subarray(fields, end),
    };
  }

  /** The centered unit embedding in `features`. It is empty without an encoder or a text. */
  getEmbedding(features: SparseVector): Float32Array {
    const { indices, values } = features;
    const start = indices.length - 1 - this.state.embeddingMean.length;
    if (start === indices.length - 1 || indices[start] !== this.layout.firstSentenceColumn)
      return new Float32Array(0);
    const factor = 1 / Math.sqrt(this.#blockWeights[3]);
    const embedding = values.slice(start, -1);
    for (let j = 0; j < embedding.length; j++) embedding[j] *= factor;
    return embedding;
  }
}
