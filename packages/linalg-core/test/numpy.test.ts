// The fixture comes from tools/reference/linalg.py.
import { describe, expect, it } from 'vitest';
import {
  Cholesky,
  fromRows,
  leastSquares,
  pseudoInverse,
  symmetricEigen,
  truncatedSvd,
} from '../src';
import numpy from './fixtures/numpy.json';
import {
  asRow,
  diagonal,
  expectClose,
  flipped,
  PRECISIONS,
  toSparse,
  multiplyNaively,
  matchCode,
} from './helpers';

// The inputs are exact in float32 and the work is done in float64, so one tolerance serves both.
const TOLERANCE = 1e-11;

describe.each(PRECISIONS)('agreement with numpy on $precision input', ({ precision, convert }) => {
  const input = (rows: number[][]) => convert(fromRows(rows));

  it.each(numpy.cholesky)('Cholesky of size $a.length', (known) => {
    const factor = new Cholesky(input(known.a));
    expectClose(factor.upper(), fromRows(known.upper), TOLERANCE);
    expectClose(factor.solve(input(known.b)), fromRows(known.solution), TOLERANCE);
  });

  it.each(numpy.cholesky)('update of size $a.length', (known) => {
    const factor = new Cholesky(input(known.a));
    expectClose(asRow(factor.update(input([known.x]).data)), asRow(known.gain), TOLERANCE);
    expectClose(factor.upper(), fromRows(known.updated), TOLERANCE);
  });

  it.each(numpy.cholesky)('downdate of size $a.length', (known) => {
    const factor = new Cholesky(input(known.a));
    factor.downdate(input([known.removed]).data);
    expectClose(factor.upper(), fromRows(known.downdated), TOLERANCE);
  });

  it.each(numpy.leastSquares)('pseudo-inverse: $name', ({ a, inverse }) => {
    expectClose(pseudoInverse(input(a)), fromRows(inverse), TOLERANCE);
  });

  it.each(numpy.leastSquares)('least squares: $name', ({ a, b, rank, solution }) => {
    const solve = () => leastSquares(input(a), input(b));
    if (rank === Math.min(a.length, a[0].length)) {
      expectClose(solve(), fromRows(solution), TOLERANCE);
    } else {
      expect(solve).toThrow(matchCode('SINGULAR_MATRIX'));
      expect(solve).toThrow(`rank ${rank}`);
    }
  });

  it.each(numpy.eigen)('eigenvalues: $name', ({ a, values }) => {
    expectClose(asRow(symmetricEigen(input(a)).values), asRow(values), TOLERANCE);
  });

  it.each(numpy.svd)('truncated SVD, dense and sparse: $name', async (known) => {
    // Singular vectors have no fixed sign, but this product of them has.
    const best = multiplyNaively(
      fromRows(known.left),
      diagonal(known.values),
      flipped(fromRows(known.right)),
    );
    for (const a of [input(known.a), toSparse(input(known.a), precision)]) {
      const { left, values, right } = await truncatedSvd(a, known.values.length);
      expectClose(asRow(values), asRow(known.values), TOLERANCE);
      expectClose(multiplyNaively(left, diagonal(values), flipped(right)), best, 1e-8);
    }
  });
});
