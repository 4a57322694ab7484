// Turns sparse rows into the network's dense inputs: scaled fields, then SVD components, then hash buckets.
import { mixBits } from '@fewlabel/core';
import {
  multiplySparse,
  rowOf,
  rowSquaredNorms,
  sampleProduct,
  SparseBuilder,
  zeros,
  type Matrix,
  type SparseMatrix,
} from '@fewlabel/linalg-core';

export interface InputLayerState {
  /** A factor for each column that passes straight through: the fields, and the terms if there is no SVD. */
  readonly scales: Float64Array;
  /** Only in format version 1. A row per term: the leading right singular vectors of the training texts. */
  readonly svdComponents?: Matrix<Float32Array>;
  /** The norm of a report's vector of SVD components. */
  readonly svdScale: number;
  readonly buckets: number;
  /** The mean of each passed-through input, which evidence is measured from. */
  readonly means: Float64Array;
}

/** Known terms are also hashed into the buckets, which preserves some of what the truncated SVD discards. */
const KNOWN_TERM_WEIGHT = 0.5;

export class InputLayer {
  readonly firstComponent: number;
  readonly firstBucket: number;
  readonly width: number;
  /** The number of columns of the encoded rows that it takes. */
  readonly columnCount: number;
  readonly #termCount: number;

  constructor(readonly state: InputLayerState) {
    this.firstComponent = state.scales.length;
    this.firstBucket = this.firstComponent + (state.svdComponents?.columns ?? 0);
    this.width = this.firstBucket + state.buckets;
    this.#termCount = state.svdComponents?.rows ?? 0;
    this.columnCount = this.firstComponent + this.#termCount + state.buckets;
  }

  /** The input that a column past the fields is hashed to. */
  #getBucketInput(column: number): number {
    const slot = column - this.firstComponent - this.#termCount;
    return this.firstBucket + (slot >= 0 ? slot : (mixBits(column + 1) >>> 0) % this.state.buckets);
  }

  #getHashedWeight(column: number): number {
    return column < this.firstComponent + this.#termCount ? KNOWN_TERM_WEIGHT : 1;
  }

  /** Each row's term weights, their SVD projection, and the factor that scales it to `svdScale`. */
  #projectTerms(
    encoded: SparseMatrix,
    svdComponents: Matrix<Float32Array>,
  ): { terms: SparseMatrix; vectors: Matrix; factors: Float64Array } {
    const terms = sliceColumns(encoded, this.firstComponent, this.#termCount);
    const vectors = multiplySparse(terms, svdComponents);
    const factors = rowSquaredNorms(vectors).map(
      (square) => this.state.svdScale / Math.sqrt(square + 1e-6),
    );
    return { terms, vectors, factors };
  }

  /** A copy in which the SVD row of each term in an unused column of the encoding is zero. */
  eraseColumns(isUnused: (column: number) => boolean): InputLayer {
    if (!this.state.svdComponents) return this;
    const svdComponents = {
      ...this.state.svdComponents,
      data: this.state.svdComponents.data.slice(),
    };
    for (let term = 0; term < this.#termCount; term++)
      if (isUnused(this.firstComponent + term)) rowOf(svdComponents, term).fill(0);
    return new InputLayer({ ...this.state, svdComponents });
  }

  project(encoded: SparseMatrix): Matrix {
    const { rows, rowStarts, indices, values } = encoded;
    const { scales, svdComponents } = this.state;
    const inputs = zeros(rows, this.width);
    for (let i = 0; i < rows; i++) {
      for (let at = rowStarts[i]; at < rowStarts[i + 1]; at++) {
        const column = indices[at];
        if (column < scales.length)
          inputs.data[i * this.width + column] = values[at] * scales[column];
        else
          inputs.data[i * this.width + this.#getBucketInput(column)] +=
            values[at] * this.#getHashedWeight(column);
      }
    }
    if (!svdComponents) return inputs;
    const { vectors, factors } = this.#projectTerms(encoded, svdComponents);
    for (let i = 0, from = 0; i < rows; i++) {
      const start = i * this.width + this.firstComponent;
      for (let j = 0; j < vectors.columns; j++)
        inputs.data[start + j] = vectors.data[from++] * factors[i];
    }
    return inputs;
  }

  /** For each entry of a known term, in order, the derivative of the score through the SVD components. */
  #computeSvdSlopes(encoded: SparseMatrix, gradients: Matrix): Float64Array {
    const { svdComponents } = this.state;
    if (!svdComponents) return new Float64Array(0);
    const { terms, vectors, factors } = this.#projectTerms(encoded, svdComponents);
    for (let i = 0, to = 0; i < vectors.rows; i++) {
      const start = i * this.width + this.firstComponent;
      for (let j = 0; j < vectors.columns; j++)
        vectors.data[to++] = gradients.data[start + j] * factors[i];
    }
    return sampleProduct(terms, vectors, svdComponents);
  }

  /** Attributes a score to the sparse entries, given its gradient for each row's dense inputs. */
  attributeScores(encoded: SparseMatrix, gradients: Matrix): Float64Array {
    const { rows, rowStarts, indices, values } = encoded;
    const svdSlopes = this.#computeSvdSlopes(encoded, gradients);
    const attributions = new Float64Array(values.length);
    for (let i = 0, term = 0; i < rows; i++) {
      const gradient = rowOf(gradients, i);
      for (let at = rowStarts[i]; at < rowStarts[i + 1]; at++) {
        const column = indices[at];
        if (column < this.firstComponent) {
          attributions[at] = gradient[column] * this.state.scales[column] * values[at];
        } else {
          const svdSlope = column < this.firstComponent + this.#termCount ? svdSlopes[term++] : 0;
          attributions[at] =
            (gradient[this.#getBucketInput(column)] * this.#getHashedWeight(column) + svdSlope) *
            values[at];
        }
      }
    }
    return attributions;
  }
}

/** The `count` columns from `first` on. */
export function sliceColumns(
  { rows, rowStarts, indices, values }: SparseMatrix,
  first: number,
  count: number,
): SparseMatrix {
  const builder = new SparseBuilder(count, 'float32');
  for (let i = 0; i < rows; i++) {
    for (let at = rowStarts[i]; at < rowStarts[i + 1]; at++) {
      if (indices[at] >= first && indices[at] < first + count)
        builder.add(indices[at] - first, values[at]);
    }
    builder.endRow();
  }
  return builder.build();
}
