// Ranks reports by their distance in the model's input space.
import type { SparseMatrix } from '@fewlabel/linalg-core';
import type { DenseClassifier } from '../classifiers/dense-classifier.js';
import type { InputLayerState } from '../encoding/input-layer.js';
import type { Pipeline } from '../pipeline.js';

type Similarity = (row: number) => number;

/** Minus the squared distance in the dense model's input space, less a constant: 2ab − b². Texts have length 1, so theirs is 2ab. */
function createDenseSimilarity(
  { scales, svdScale }: InputLayerState,
  fieldInputs: number,
  encodings: SparseMatrix,
  query: number,
): Similarity {
  const { rowStarts, indices, values, columns } = encodings;
  const squares = scales.map((scale) => scale * scale);
  const queryWeights = new Float64Array(columns);
  for (let at = rowStarts[query]; at < rowStarts[query + 1]; at++) {
    const column = indices[at];
    queryWeights[column] +=
      2 * values[at] * (column < squares.length ? squares[column] : svdScale ** 2);
  }
  return (row) => {
    let similarity = 0;
    for (let at = rowStarts[row], end = rowStarts[row + 1]; at < end; at++) {
      const column = indices[at];
      const selfTerm = column < fieldInputs ? squares[column] * values[at] : 0;
      similarity += values[at] * (queryWeights[column] - selfTerm);
    }
    return similarity;
  };
}

export class SimilaritySearch {
  /** By row of the encodings, the norm of its weights under `#idf`, or 0 if it has not been computed. */
  #norms = new Float32Array(0);
  #idf?: Float32Array;

  /** The cosine of the TF-IDF weights of fields and words, which are each row's first entries, times a constant. */
  #createTextSimilarity(
    idf: Float32Array,
    endColumn: number,
    { rows, rowStarts, indices, values }: SparseMatrix,
    query: number,
  ): Similarity {
    if (idf !== this.#idf || rows !== this.#norms.length) this.#norms = new Float32Array(rows);
    this.#idf = idf;
    const [norms, queryWeights] = [this.#norms, new Float32Array(endColumn)];
    for (let at = rowStarts[query]; at < rowStarts[query + 1] && indices[at] < endColumn; at++)
      queryWeights[indices[at]] += values[at] * idf[indices[at]] ** 2;
    return (row) => {
      const [start, rowEnd] = [rowStarts[row], rowStarts[row + 1]];
      let product = 0;
      let end = start;
      for (; end < rowEnd && indices[end] < endColumn; end++)
        product += values[end] * queryWeights[indices[end]];
      if (norms[row] === 0) {
        let squaredNorm = 0;
        for (let at = start; at < end; at++) squaredNorm += (values[at] * idf[indices[at]]) ** 2;
        norms[row] = Math.sqrt(squaredNorm || 1);
      }
      return product / norms[row];
    };
  }

  /** The `count` candidates nearest to row `query`, nearest first. Texts without a common word are omitted. */
  findNearestRows<Candidate extends { readonly encodingRow: number }>(
    { encoder, textClassifier, denseClassifier }: Pipeline,
    encodings: SparseMatrix,
    query: number,
    candidates: readonly Candidate[],
    count: number,
  ): Candidate[] {
    const fieldInputs = encoder.offsets[encoder.state.fields.length];
    const computeSimilarity = textClassifier
      ? this.#createTextSimilarity(
          textClassifier.weighting.idf,
          encoder.identityWidth,
          encodings,
          query,
        )
      : createDenseSimilarity(
          (denseClassifier as DenseClassifier).inputLayer.state,
          fieldInputs,
          encodings,
          query,
        );
    const best: { candidate: Candidate; similarity: number }[] = [];
    for (const candidate of candidates) {
      const similarity = computeSimilarity(candidate.encodingRow);
      if (similarity <= (best[count - 1]?.similarity ?? (fieldInputs > 0 ? -Infinity : 0)))
        continue;
      const index = best.findLastIndex((other) => other.similarity >= similarity) + 1;
      best.splice(index, 0, { candidate, similarity });
      best.length = Math.min(best.length, count);
    }
    return best.map(({ candidate }) => candidate);
  }
}
