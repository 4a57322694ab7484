// Spherical k-means, for unit vectors.
import { Random, reportProgress, type RunControls } from '@fewlabel/core';
import { multiply, rowOf, zeros, type Matrix } from '@fewlabel/linalg-core';
import { messages } from '../messages/index.js';

export interface Clustering {
  readonly centers: Matrix;
  /** For each row, the index of its nearest center. */
  readonly assignments: Int32Array;
  /** For each row, its cosine with that center. */
  readonly similarities: Float64Array;
}

const RESTART_COUNT = 5;
const MAX_ITERATIONS = 25;

export function assignRows(vectors: Matrix, centers: Matrix): Clustering {
  const products = multiply(vectors, centers, { transposeB: true });
  const assignments = Int32Array.from({ length: vectors.rows }, (_, i) =>
    rowOf(products, i).indexOf(Math.max(...rowOf(products, i))),
  );
  return {
    centers,
    assignments,
    similarities: Float64Array.from(assignments, (k, i) => rowOf(products, i)[k]),
  };
}

/** k-means++: each center is a row, drawn with a probability proportional to its distance from the earlier centers. */
function chooseInitialCenters(vectors: Matrix, count: number, random: Random): Matrix {
  const centers = zeros(count, vectors.columns);
  const distances = new Float64Array(vectors.rows).fill(1);
  for (let k = 0; k < count; k++) {
    let remaining = random.uniform() * distances.reduce((sum, distance) => sum + distance, 0);
    const center = zeros(1, vectors.columns);
    center.data.set(
      rowOf(
        vectors,
        Math.max(
          0,
          distances.findIndex((distance) => (remaining -= distance) < 0),
        ),
      ),
    );
    rowOf(centers, k).set(center.data);
    multiply(vectors, center, { transposeB: true }).data.forEach(
      (cosine, i) => (distances[i] = Math.max(0, Math.min(distances[i], 1 - cosine))),
    );
  }
  return centers;
}

function computeCenters(vectors: Matrix, { centers: previous, assignments }: Clustering): Matrix {
  const centers = zeros(previous.rows, previous.columns);
  assignments.forEach((k, i) => {
    const [center, vector] = [rowOf(centers, k), rowOf(vectors, i)];
    for (let j = 0; j < center.length; j++) center[j] += vector[j];
  });
  for (let k = 0; k < centers.rows; k++) {
    const norm = Math.hypot(...rowOf(centers, k)) || 1;
    rowOf(centers, k).set(rowOf(centers, k).map((value) => value / norm));
  }
  return centers;
}

/** The best of several runs. The same vectors give the same centers. */
export async function fitCenters(
  vectors: Matrix,
  count: number,
  controls: RunControls,
): Promise<Matrix> {
  const random = new Random(0);
  let best = { centers: zeros(count, vectors.columns), total: -Infinity };
  for (let done = 0; done < RESTART_COUNT; done++) {
    await reportProgress(controls, { stage: messages.clustering(), done, total: RESTART_COUNT });
    let clustering = assignRows(vectors, chooseInitialCenters(vectors, count, random));
    for (let iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
      const previous = clustering.assignments;
      clustering = assignRows(vectors, computeCenters(vectors, clustering));
      if (clustering.assignments.every((k, i) => k === previous[i])) break;
    }
    const total = clustering.similarities.reduce((sum, similarity) => sum + similarity, 0);
    if (total > best.total) best = { centers: clustering.centers, total };
  }
  return best.centers;
}
