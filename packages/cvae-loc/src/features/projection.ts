// Reduces wide features to their leading singular directions, which makes training several times faster.
import type { Random } from '@fewlabel/core';
import { tf, zeros, type Engine, type Values } from '@fewlabel/nn-runtime';

const ITERATIONS = 4;
/** A direction with less than this fraction of its norm left after orthogonalization is dropped. */
const MIN_RESIDUAL = 1e-5;

/** Modified Gram-Schmidt on the rows, in place. Rows beyond the rank of the matrix become 0. */
function orthonormalizeRows({ data, shape: [count, width] }: Values): void {
  const multiplyRows = (a: number, b: number): number => {
    let sum = 0;
    for (let j = 0; j < width; j++) sum += data[a * width + j] * data[b * width + j];
    return sum;
  };
  for (let row = 0; row < count; row++) {
    const initialNorm = Math.sqrt(multiplyRows(row, row));
    for (let earlier = 0; earlier < row; earlier++) {
      const overlap = multiplyRows(row, earlier);
      for (let j = 0; j < width; j++) data[row * width + j] -= overlap * data[earlier * width + j];
    }
    const norm = Math.sqrt(multiplyRows(row, row));
    const factor = norm > MIN_RESIDUAL * initialNorm ? 1 / norm : 0;
    for (let j = 0; j < width; j++) data[row * width + j] *= factor;
  }
}

/**
 * Returns a [count, width] matrix whose rows approximate the leading right singular vectors of
 * `sample`, by subspace iteration. It is scaled so that projected rows have a mean square of 1.
 */
export async function fitProjection(
  sample: Values,
  count: number,
  engine: Engine,
  random: Random,
): Promise<Values> {
  const program = await engine.compile({
    inputs: { sample: { shape: sample.shape }, basis: { shape: [count, sample.shape[1]] } },
    build({ inputs }) {
      const projected = tf.matMul(inputs.sample, inputs.basis, false, true);
      return {
        product: tf.matMul(projected, inputs.sample, true),
        meanSquare: tf.mean(tf.square(projected)),
      };
    },
  });
  try {
    let basis: Values = zeros(count, sample.shape[1]);
    basis.data.set(basis.data.map(() => random.normal()));
    for (let iteration = 0; iteration < ITERATIONS; iteration++) {
      basis = (await program.run({ sample, basis })).product;
      orthonormalizeRows(basis);
    }
    const scale = Math.sqrt((await program.run({ sample, basis })).meanSquare.data[0]) || 1;
    return { shape: basis.shape, data: basis.data.map((value) => value / scale) };
  } finally {
    await program.dispose();
  }
}
