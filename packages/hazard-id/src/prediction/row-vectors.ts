// Dense vectors of reports, for clustering.
import { mixBits } from '@fewlabel/core';
import { rowOf, zeros, type Matrix, type SparseMatrix } from '@fewlabel/linalg-core';
import type { Pipeline } from '../pipeline.js';

const VECTOR_WIDTH = 256;

/** Unit rows whose dot products approximate the classifier's similarity, by signed feature hashing. An empty row is zero. */
export function computeRowVectors(
  { classifier }: Pick<Pipeline, 'classifier'>,
  encoded: SparseMatrix,
): Matrix {
  const { rows, rowStarts, indices, values } = classifier.weightRows(encoded);
  const vectors = zeros(rows, VECTOR_WIDTH);
  for (let i = 0; i < rows; i++) {
    const vector = rowOf(vectors, i);
    // Consecutive columns, as an embedding has, do not collide.
    for (let at = rowStarts[i]; at < rowStarts[i + 1]; at++)
      vector[indices[at] % VECTOR_WIDTH] += (mixBits(indices[at] + 1) & 1 ? 1 : -1) * values[at];
    const norm = Math.hypot(...vector) || 1;
    for (let j = 0; j < VECTOR_WIDTH; j++) vector[j] /= norm;
  }
  return vectors;
}
