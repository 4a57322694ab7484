// Least squares, eigenvectors and the truncated SVD, checked by their defining equations.
import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import {
  fromRows,
  identity,
  leastSquares,
  pseudoInverse,
  symmetricEigen,
  truncatedSvd,
  zeros,
} from '../src';
import {
  asRow,
  build,
  diagonal,
  expectClose,
  flipped,
  integers,
  normals,
  PRECISIONS,
  runs,
  scaled,
  toSparse,
  sum,
  multiplyNaively,
  matchCode,
} from './helpers';

const ofRank = (rows: number, columns: number, rank: number, seed: number) =>
  multiplyNaively(normals(rows, rank, seed), normals(rank, columns, seed + 1));
const symmetric = (size: number, seed = 0) =>
  sum(normals(size, size, seed), flipped(normals(size, size, seed)));

describe('pseudoInverse and leastSquares', () => {
  it('meet the Moore–Penrose conditions at any shape and rank', async () => {
    await fc.assert(
      fc.property(fc.nat(25), fc.nat(25), fc.nat(25), fc.nat(), (rows, columns, rank, seed) => {
        const a = ofRank(rows, columns, rank, seed);
        const inverse = pseudoInverse(a);
        expectClose(multiplyNaively(a, inverse, a), a, 1e-9);
        expectClose(multiplyNaively(inverse, a, inverse), inverse, 1e-9);
        for (const projection of [multiplyNaively(a, inverse), multiplyNaively(inverse, a)]) {
          expectClose(projection, flipped(projection), 1e-9);
        }
      }),
      runs(200),
    );
  });

  it.each(PRECISIONS)('see a lost rank through $precision rounding', async ({ convert }) => {
    await fc.assert(
      fc.property(fc.integer({ min: 2, max: 8 }), fc.nat(3), fc.nat(), (size, extra, seed) => {
        const a = convert(ofRank(size + extra, size, size - 1, seed));
        expect(() => leastSquares(a, zeros(a.rows, 1))).toThrow(matchCode('SINGULAR_MATRIX'));
      }),
      runs(500),
    );
  });

  it('invert a constant matrix, whose rounding errors are all alike', () => {
    for (const [rows, columns] of [
      [2, 2],
      [7, 3],
      [60, 60],
      [1000, 4],
    ]) {
      const inverse = pseudoInverse(build(rows, columns, () => 0.1));
      expectClose(
        inverse,
        build(columns, rows, () => 10 / (rows * columns)),
        1e-12,
      );
    }
  });

  it('solve a problem too ill-conditioned for the normal equations', () => {
    const a = build(30, 12, (i, j) => (i / 29) ** j);
    const x = normals(12, 1);
    expectClose(leastSquares(a, multiplyNaively(a, x)), x, 1e-6);
  });

  it.each([1e-200, 1e200])('work at the scale %f', (scale) => {
    const a = normals(7, 4);
    expectClose(scaled(pseudoInverse(scaled(a, scale)), scale), pseudoInverse(a), 1e-13);
  });

  it('take empty matrices and reject unequal row counts', () => {
    expectClose(leastSquares(zeros(0, 3), zeros(0, 2)), zeros(3, 2));
    expectClose(leastSquares(zeros(3, 0), zeros(3, 2)), zeros(0, 2));
    expect(() => leastSquares(identity(2), zeros(3, 1))).toThrow(matchCode('SHAPE_MISMATCH'));
  });
});

describe('symmetricEigen', () => {
  it('rebuilds the matrix from orthonormal vectors, largest value first', async () => {
    await fc.assert(
      fc.property(
        fc.nat(35),
        fc.nat(35),
        fc.constantFrom(1, -1, 1e-200, 1e200),
        fc.nat(),
        (size, rank, scale, seed) => {
          const root = integers(size, rank, seed);
          for (const shape of [symmetric(size, seed), multiplyNaively(root, flipped(root))]) {
            const a = scaled(shape, scale);
            const { values, vectors } = symmetricEigen(a);
            expectClose(multiplyNaively(vectors, diagonal(values), flipped(vectors)), a, 1e-12);
            expectClose(multiplyNaively(flipped(vectors), vectors), identity(size), 1e-13);
            expect([...values]).toEqual([...values].sort((x, y) => y - x));
          }
        },
      ),
      runs(80),
    );
  });

  it('rejects a matrix that is not square or not symmetric', () => {
    expect(() => symmetricEigen(zeros(2, 3))).toThrow(matchCode('SHAPE_MISMATCH'));
    expect(() =>
      symmetricEigen(
        fromRows([
          [1, 2],
          [3, 1],
        ]),
      ),
    ).toThrow(matchCode('INVALID_DATA'));
  });
});

describe('truncatedSvd', () => {
  it('rebuilds a matrix of low rank, and gives no more triplets than it has', async () => {
    await fc.assert(
      fc.property(
        fc.nat(30),
        fc.nat(30),
        fc.nat(6),
        fc.boolean(),
        fc.nat(),
        async (rows, columns, rank, sparse, seed) => {
          const a = ofRank(rows, columns, rank, seed);
          const { left, values, right } = await truncatedSvd(sparse ? toSparse(a) : a, 8, { seed });
          expect(values).toHaveLength(Math.min(rows, columns, rank));
          expectClose(multiplyNaively(left, diagonal(values), flipped(right)), a, 1e-9);
          for (const side of [left, right]) {
            expectClose(multiplyNaively(flipped(side), side), identity(values.length), 1e-7);
          }
        },
      ),
      {
        ...runs(80),
        examples: [
          [0, 4, 2, true, 0],
          [4, 0, 2, false, 0],
          [5, 4, 0, true, 0],
        ],
      },
    );
  });

  it.each([0, 4])(
    'keeps values down to 10⁻⁵ of the largest with %i power iterations',
    async (powerIterations) => {
      const known = [1, 1e-1, 1e-3, 1e-5, 1e-8, 0, 0, 0];
      const [u, v] = [1, 2].map((seed) => symmetricEigen(symmetric(8, seed)).vectors);
      const { values } = await truncatedSvd(multiplyNaively(u, diagonal(known), v), 8, {
        powerIterations,
      });
      expectClose(asRow(values.map((value, i) => value / known[i])), asRow([1, 1, 1, 1]), 1e-4);
    },
  );

  it('works on a matrix large enough for onnxruntime', async () => {
    const a = ofRank(500, 300, 5, 0);
    const { left, values, right } = await truncatedSvd(a, 5);
    expectClose(multiplyNaively(left, diagonal(values), flipped(right)), a, 1e-10);
  });

  it('depends on the seed alone', async () => {
    const a = normals(40, 30);
    const [first, again, other] = await Promise.all(
      [1, 1, 2].map((seed) => truncatedSvd(a, 2, { seed })),
    );
    expect(again).toEqual(first);
    expect(other.values).not.toEqual(first.values);
  });

  it('reports progress and stops on a signal', async () => {
    const controller = new AbortController();
    const seen: number[] = [];
    const call = truncatedSvd(normals(9, 9), 2, {
      signal: controller.signal,
      onProgress: ({ done }) => seen.push(done) === 2 && controller.abort(new Error('enough')),
    });
    await expect(call).rejects.toThrow('enough');
    expect(seen).toEqual([0, 1]);
  });

  it.each([
    [0, {}],
    [1.5, {}],
    [1, { powerIterations: -1 }],
    [1, { powerIterations: NaN }],
    [1, { seed: 0.5 }],
    [1, { iterations: 2 }],
  ])('rejects rank %f with %o', async (rank, options) => {
    await expect(truncatedSvd(identity(3), rank, options)).rejects.toThrow(
      matchCode('INVALID_OPTION'),
    );
  });
});

it.each([NaN, -Infinity])('every factorization rejects %f', async (bad) => {
  const a = identity(5);
  a.data[12] = bad;
  const expectedError = matchCode('NOT_FINITE');
  expect(() => pseudoInverse(a)).toThrow(expectedError);
  expect(() => leastSquares(a, zeros(5, 1))).toThrow(expectedError);
  expect(() => leastSquares(identity(5), a)).toThrow(expectedError);
  expect(() => symmetricEigen(a)).toThrow(expectedError);
  await expect(truncatedSvd(a, 2)).rejects.toThrow(expectedError);
  await expect(truncatedSvd(toSparse(a), 2)).rejects.toThrow(expectedError);
});
