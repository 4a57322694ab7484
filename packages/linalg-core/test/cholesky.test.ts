import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { Cholesky, fromRows, gram, identity, zeros } from '../src';
import {
  asRow,
  at,
  build,
  expectClose,
  flipped,
  integers,
  normals,
  PRECISIONS,
  runs,
  sum,
  multiplyNaively,
  getUpperTriangle,
  matchCode,
} from './helpers';

const definite = (size: number, seed = 0) =>
  sum(gram(normals(size + 5, size, seed)), identity(size));

function checkFactor(size: number, width: number, seed: number) {
  const [a, b] = [definite(size, seed), normals(size, width, seed + 1)];
  const factor = new Cholesky(a);
  const upper = factor.upper();
  expectClose(multiplyNaively(flipped(upper), upper), a, 1e-13);
  expectClose(multiplyNaively(upper, factor.inverseUpper()), identity(size), 1e-12);
  expectClose(multiplyNaively(a, factor.solve(b)), b, 1e-11);
}

it('rebuilds, inverts and solves at any small size', async () => {
  await fc.assert(fc.property(fc.nat(40), fc.nat(9), fc.nat(), checkFactor), {
    ...runs(60),
    examples: [
      [0, 2, 0],
      [3, 0, 0],
    ],
  });
});

it.each([
  [95, 1],
  [96, 2],
  [97, 259],
  [195, 3],
])('does so at size %i with %i right-hand sides', (size, width) => checkFactor(size, width, 0));

it('solves at a size that has its own heap from the start and halves past a block', () => {
  const [a, b] = [definite(531), normals(531, 2, 1)];
  expectClose(multiplyNaively(a, new Cholesky(a).solve(b)), b, 1e-10);
});

it('reads only the upper triangle, adds the shift and leaves its input alone', () => {
  const a = definite(30);
  const half = getUpperTriangle(a);
  expectClose(new Cholesky(half, 1).upper(), new Cholesky(sum(a, identity(30))).upper());
  expectClose(half, getUpperTriangle(a));
});

it('follows a run of updates with the right gains, and downdates back', async () => {
  await fc.assert(
    fc.property(fc.integer({ min: 1, max: 30 }), fc.nat(), (size, seed) => {
      let a = definite(size, seed);
      const factor = new Cholesky(a);
      const start = factor.upper();
      const columns = Array.from({ length: 10 }, (_, i) => normals(size, 1, seed + i + 1));
      for (const x of columns) {
        a = sum(a, multiplyNaively(x, flipped(x)));
        expectClose(multiplyNaively(a, flipped(asRow(factor.update(x.data)))), x, 1e-12);
      }
      expectClose(factor.upper(), new Cholesky(a).upper(), 1e-12);
      for (const x of columns) factor.downdate(x.data);
      expectClose(factor.upper(), start, 1e-11);
    }),
    runs(25),
  );
});

it.each(PRECISIONS)(
  'rejects singular $precision matrices, whatever the rounding',
  async ({ convert }) => {
    await fc.assert(
      fc.property(fc.integer({ min: 2, max: 40 }), fc.nat(), (size, seed) => {
        const a = gram(convert(normals(size - 1, size, seed)));
        expect(() => new Cholesky(a)).toThrow(matchCode('SINGULAR_MATRIX'));
      }),
      runs(400),
    );
  },
);

it('rejects zero and indefinite matrices, but not a badly scaled one', () => {
  for (const a of [
    zeros(3, 3),
    fromRows([
      [1, 2],
      [2, 1],
    ]),
  ]) {
    expect(() => new Cholesky(a)).toThrow(matchCode('SINGULAR_MATRIX'));
  }
  const a = definite(8);
  const stretched = build(8, 8, (i, j) => at(a, i, j) * 2 ** (20 * (i + j)));
  const upper = new Cholesky(stretched).upper();
  expectClose(
    build(8, 8, (i, j) => at(upper, i, j) / 2 ** (20 * j)),
    new Cholesky(a).upper(),
    1e-14,
  );
});

it.each([NaN, Infinity])('rejects %f in the matrix', (bad) => {
  for (const index of [0, 19, 399]) {
    const a = definite(20);
    a.data[index] = bad;
    expect(() => new Cholesky(a)).toThrow(matchCode('NOT_FINITE'));
  }
});

it('is unchanged by a rejected call', () => {
  const factor = new Cholesky(identity(2));
  const invalidCalls: [string, () => unknown][] = [
    ['SINGULAR_MATRIX', () => factor.downdate(Float64Array.of(0.6, 0.8))],
    ['SINGULAR_MATRIX', () => factor.downdate(Float64Array.of(3, 0))],
    ['NOT_FINITE', () => factor.downdate(Float64Array.of(0, NaN))],
    ['NOT_FINITE', () => factor.update(Float64Array.of(1, NaN))],
    ['NOT_FINITE', () => factor.update(Float64Array.of(1, 1e200))],
    ['NOT_FINITE', () => factor.solve(fromRows([[1], [Infinity]]))],
    ['SHAPE_MISMATCH', () => factor.update(Float64Array.of(1))],
    ['SHAPE_MISMATCH', () => factor.solve(zeros(3, 1))],
    ['SHAPE_MISMATCH', () => factor.refactor(zeros(2, 3))],
  ];
  for (const [code, call] of invalidCalls) {
    expect(call).toThrow(matchCode(code));
    expectClose(factor.upper(), identity(2));
  }
});

it('rejects a solution that overflows', () => {
  const factor = new Cholesky(fromRows([[1e-200]]));
  expect(() => factor.solve(fromRows([[1e200]]))).toThrow(matchCode('NOT_FINITE'));
});

it('gives no answers between a failed refactor and a successful one', () => {
  const factor = new Cholesky(identity(4));
  const b = integers(4, 1);
  expect(() => factor.refactor(gram(normals(3, 4)))).toThrow(matchCode('SINGULAR_MATRIX'));
  for (const call of [
    () => factor.solve(b),
    () => factor.update(b.data),
    () => factor.upper(),
    () => factor.inverseUpper(),
  ]) {
    expect(call).toThrow(matchCode('SINGULAR_MATRIX'));
  }
  factor.refactor(identity(4));
  expectClose(factor.solve(b), b);
});
