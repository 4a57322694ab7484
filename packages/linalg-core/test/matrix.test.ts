import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import {
  applyElementwise,
  checkFinite,
  columnMoments,
  fromRows,
  matrix,
  rowOf,
  rowRange,
  rowSquaredNorms,
  scaleColumns,
  selectColumns,
  selectRows,
  toFloat64,
  toRows,
  transpose,
  zeros,
} from '../src';
import {
  asRow,
  build,
  expectClose,
  flipped,
  integers,
  PRECISIONS,
  runs,
  matchCode,
} from './helpers';

const sample = () =>
  fromRows([
    [1, 2],
    [3, 4],
    [5, 6],
  ]);

describe('matrix helpers', () => {
  it('reject data of the wrong shape', () => {
    expect(() => matrix(2, 2, new Float32Array(3))).toThrow(
      'data of length 3 does not match the shape 2×2',
    );
    expect(() => matrix(0, -1, new Float64Array(0))).toThrow(matchCode('SHAPE_MISMATCH'));
    expect(() => fromRows([[1, 2], [3]])).toThrow('row 2 has 1 numbers');
  });

  it.each(PRECISIONS)('transpose $precision', async ({ convert }) => {
    await fc.assert(
      fc.property(fc.nat(40), fc.nat(40), (rows, columns) => {
        const a = convert(integers(rows, columns));
        expectClose(transpose(a), flipped(a));
      }),
      runs(40),
    );
  });

  it('give views of rows, cut at the last one', () => {
    const a = sample();
    rowOf(a, 1)[0] = 30;
    rowRange(a, 2, 3).data[1] = 60;
    expect(toRows(rowRange(a, 1, 99))).toEqual([
      [30, 4],
      [5, 60],
    ]);
    expectClose(rowRange(a, 5, 9), zeros(0, 2));
  });

  it('select rows and columns that exist', () => {
    expect(toRows(selectRows(sample(), [2, -1, 2]))).toEqual([
      [5, 6],
      [0, 0],
      [5, 6],
    ]);
    expect(toRows(selectColumns(sample(), [1, -1]))).toEqual([
      [2, 0],
      [4, 0],
      [6, 0],
    ]);
    expect(() => selectRows(sample(), [3])).toThrow(matchCode('SHAPE_MISMATCH'));
    expect(() => selectColumns(sample(), [2])).toThrow(matchCode('SHAPE_MISMATCH'));
  });

  it('scale columns and measure rows', () => {
    expect(toRows(scaleColumns(sample(), [2, -1]))).toEqual([
      [2, -2],
      [6, -4],
      [10, -6],
    ]);
    expect([...rowSquaredNorms(sample())]).toEqual([5, 25, 61]);
  });

  it('measure columns far from zero, constant or empty', () => {
    const { means, variances } = columnMoments(build(4, 2, (i, j) => (j ? 0.1 : 1e12 + i)));
    expect([...means, ...variances]).toEqual([1e12 + 1.5, 0.1, 1.25, 0]);
    expect(columnMoments(zeros(0, 1))).toEqual({
      means: Float64Array.of(0),
      variances: Float64Array.of(0),
    });
  });

  it('name the first entry that is not finite', () => {
    const a = fromRows([
      [1, 2],
      [-Infinity, NaN],
    ]);
    expect(() => checkFinite(a, 'x')).toThrow('-Infinity at row 2, column 1 of x');
  });
});

describe('applyElementwise', () => {
  const FUNCTIONS = {
    exp: Math.exp,
    sigmoid: (x: number) => 1 / (1 + Math.exp(-x)),
    relu: (x: number) => Math.max(0, x),
  };

  it.each(['exp', 'sigmoid', 'relu'] as const)('computes %s in place, across chunks', (name) => {
    for (const length of [0, 1, 2, 7, 4096, 4097, 8195]) {
      const source = build(
        1,
        length,
        (_, j) => (j % 2 ? 5 : 450) * Math.sin(j) + (j % 2 ? 0 : 251),
      );
      const target = toFloat64(source);
      expect(applyElementwise(target, name)).toBe(target);
      const wrong = source.data.filter((x, i) => {
        const expected = FUNCTIONS[name](x);
        return !(Math.abs(target.data[i] - expected) <= 2e-15 * expected);
      });
      expect([...wrong]).toEqual([]);
    }
  });

  it('stays finite at the extremes, and keeps NaN', () => {
    const apply = (name: keyof typeof FUNCTIONS) => [
      ...applyElementwise(asRow([-Infinity, -201, Infinity, NaN]), name).data,
    ];
    const tiny = expect.closeTo(0, 80);
    expect(apply('exp')).toEqual([0, 0, expect.closeTo(Math.exp(709), -294), NaN]);
    expect(apply('sigmoid')).toEqual([tiny, tiny, 1, NaN]);
    expect(apply('relu')).toEqual([0, 0, Infinity, NaN]);
  });

  it('touches only the rows of a view', () => {
    const a = fromRows([[-1], [-2], [-3]]);
    applyElementwise(rowRange(a, 1, 2), 'relu');
    expect([...a.data]).toEqual([-1, 0, -3]);
  });
});
