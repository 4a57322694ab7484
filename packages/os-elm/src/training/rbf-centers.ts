// RBF centers that follow the distribution of the training rows without being any of them.
import { mixBits, Random, type RandomState } from '@fewlabel/core';
import {
  columnMoments,
  multiplyLarge,
  rowOf,
  selectRows,
  zeros,
  type Matrix,
} from '@fewlabel/linalg-core';

/** The minimum number of rows behind a center. */
export const GROUP_SIZE = 5;

/** A generator state that depends on every row, so that `seed` alone does not reproduce the noise. */
function createDataSeed({ data }: Matrix, seed: number): RandomState {
  const words = [1, 2, 3, 4].map((word) => mixBits(seed + word));
  for (let at = 0; at < data.length; at++)
    words[at % 4] = mixBits(
      words[at % 4] + words[(at + 3) % 4] + mixBits((data[at] * 2 ** 24) | 0),
    );
  return [words[0], words[1], words[2], words[3]];
}

/** Microaggregation: partitions the rows greedily into groups of at least `GROUP_SIZE` nearest neighbors. */
async function groupNeighbors(rows: Matrix): Promise<number[][]> {
  const products = await multiplyLarge(rows, rows, { transposeB: true });
  const squaredNorms = Float64Array.from({ length: rows.rows }, (_, i) => rowOf(products, i)[i]);
  const remaining = new Set(squaredNorms.keys());
  const groups: number[][] = [];
  for (const anchor of remaining) {
    if (remaining.size < 2 * GROUP_SIZE) break;
    const anchorProducts = rowOf(products, anchor);
    const nearest: { row: number; distance: number }[] = [];
    for (const row of remaining) {
      const distance = squaredNorms[row] - 2 * anchorProducts[row];
      if (distance >= (nearest[GROUP_SIZE - 1]?.distance ?? Infinity)) continue;
      const index = nearest.findLastIndex((other) => other.distance <= distance) + 1;
      nearest.splice(index, 0, { row, distance });
    }
    const group = nearest.slice(0, GROUP_SIZE).map(({ row }) => row);
    for (const row of group) remaining.delete(row);
    groups.push(group);
  }
  return [...groups, [...remaining]];
}

/**
 * Draws `count` centers, each from a diagonal Gaussian fitted to one group of neighboring `rows`.
 * Without the noise, a group's mean and its other rows would give an unlearned row exactly.
 *
 * @param rows - Shuffled sample rows. Time and memory are quadratic in their number.
 * @param count - The number of centers.
 * @param seed - The seed, which is mixed with a hash of `rows`.
 * @returns One row per center.
 * @example
 * const weights = rbfWeights(await sampleCenters(inputs, 200, 0), () => 1);
 */
export async function sampleCenters(rows: Matrix, count: number, seed: number): Promise<Matrix> {
  const random = new Random(createDataSeed(rows, seed));
  const moments = (await groupNeighbors(rows)).map((group) =>
    columnMoments(selectRows(rows, group)),
  );
  const centers = zeros(count, rows.columns);
  for (let i = 0; i < count; i++) {
    const [center, { means, variances }] = [rowOf(centers, i), moments[i % moments.length]];
    for (let j = 0; j < center.length; j++) {
      const deviation = Math.sqrt(Math.max(0, variances[j]));
      center[j] = deviation > 0 ? random.normal(means[j], deviation) : means[j];
    }
  }
  return centers;
}
