import * as fc from 'fast-check';
import { beforeEach, describe, expect, it, vi } from 'vitest';
import {
  fromRows,
  gram,
  gramLarge,
  multiply,
  multiplyLarge,
  rowRange,
  toFloat32,
  zeros,
} from '../src';
import { loadRuntime, multiplyOnRuntime } from '../src/dense/onnx-product';
import {
  expectClose,
  flipped,
  integers,
  normals,
  PRECISIONS,
  runs,
  multiplyNaively,
  matchCode,
} from './helpers';

vi.mock('../src/dense/onnx-product', { spy: true });
beforeEach(() => void vi.clearAllMocks());

const TRANSPOSES = [false, true].flatMap((transposeA) =>
  [false, true].map((transposeB) => ({ transposeA, transposeB })),
);

describe.each(PRECISIONS)('$precision products', ({ precision, convert }) => {
  async function checkTransposes(
    run: typeof multiply | typeof multiplyLarge,
    shape: number[],
    seed = 0,
  ) {
    const [rows, depth, columns] = shape;
    const [a, b] = [integers(rows, depth, seed), integers(depth, columns, seed + 1)];
    const expected = multiplyNaively(a, b);
    for (const options of TRANSPOSES) {
      const left = convert(options.transposeA ? flipped(a) : a);
      const product = await run(left, convert(options.transposeB ? flipped(b) : b), options);
      expect(product.data.constructor).toBe(left.data.constructor);
      expectClose(product, expected);
    }
  }

  it('equal naive loops on small and empty shapes', async () => {
    const shapes = fc.array(fc.nat(19), { minLength: 3, maxLength: 3 });
    await fc.assert(
      fc.property(shapes, fc.nat(), (shape, seed) => checkTransposes(multiply, shape, seed)),
      runs(100),
    );
  });

  it.each([
    [63, 255, 9],
    [64, 256, 256],
    [65, 257, 257],
    [131, 3, 515],
    [5, 515, 7],
    [0, 3, 2],
    [3, 0, 2],
    [3, 2, 0],
  ])('equal naive loops at %i×%i×%i', (...shape) => checkTransposes(multiply, shape));

  it('give the Gram matrix', async () => {
    const sizes = fc.oneof(fc.nat(20), fc.constantFrom(63, 65, 255, 257, 261));
    await fc.assert(
      fc.property(fc.nat(12), sizes, fc.nat(), (rows, columns, seed) => {
        const a = integers(rows, columns, seed);
        expectClose(gram(convert(a)), multiplyNaively(flipped(a), a));
      }),
      { ...runs(40), examples: [[259, 67, 0]] },
    );
  });

  it('round no worse than their precision on either engine', async () => {
    const [a, b] = [convert(normals(90, 300)), convert(normals(300, 77, 1))];
    const tolerance = precision === 'float32' ? 1e-5 : 1e-14;
    const expected = multiplyNaively(a, b);
    expectClose(multiply(a, b), expected, tolerance);
    expectClose(await multiplyLarge(a, b), expected, tolerance);
  });

  it('run on onnxruntime when large, and only then', async () => {
    await checkTransposes(multiplyLarge, [7, 5, 3]);
    expect(multiplyOnRuntime).not.toHaveBeenCalled();
    const size = fc.integer({ min: 127, max: 140 });
    await fc.assert(
      fc.property(fc.tuple(size, size, size), (shape) => checkTransposes(multiplyLarge, shape)),
      runs(3),
    );
    expect(multiplyOnRuntime).toHaveBeenCalledTimes(12);
  });

  it('take views, and overlapping calls, on onnxruntime', async () => {
    const vectorBytes = convert(integers(400, 101));
    const parts = [rowRange(vectorBytes, 1, 200), rowRange(vectorBytes, 197, 400)];
    const products = await Promise.all(parts.map((part) => gramLarge(part)));
    parts.forEach((part, i) => expectClose(products[i], multiplyNaively(flipped(part), part)));
    expect(multiplyOnRuntime).toHaveBeenCalledTimes(2);
  });

  it('stay on WASM without onnxruntime', async () => {
    vi.mocked(loadRuntime).mockResolvedValueOnce(undefined);
    const a = convert(integers(200, 101));
    expectClose(await gramLarge(a), multiplyNaively(flipped(a), a));
    expect(multiplyOnRuntime).not.toHaveBeenCalled();
  });

  it.each([NaN, Infinity])('name an entry that is %f, even against zeros', async (bad) => {
    for (const size of [9, 130]) {
      const [nonFinite, zero] = [convert(integers(size, size)), convert(zeros(size, size))];
      nonFinite.data[6 * size + 4] = bad;
      for (const options of TRANSPOSES) {
        await expect(multiplyLarge(nonFinite, zero, options)).rejects.toThrow(
          'row 7, column 5 of the left',
        );
        await expect(multiplyLarge(zero, nonFinite, options)).rejects.toThrow(
          'row 7, column 5 of the right',
        );
      }
      await expect(gramLarge(nonFinite)).rejects.toThrow(matchCode('NOT_FINITE'));
    }
  });
});

it('rejects a Gram matrix that overflows away from its first row', () => {
  expect(() => gram(fromRows([[1, 1e200]]))).toThrow('overflows');
});

it('rejects operands that do not fit', () => {
  expect(() => multiply(zeros(2, 3), zeros(2, 3))).toThrow('cannot multiply 2×3 by 2×3');
  expect(() => multiply<Float32Array | Float64Array>(zeros(2, 2), toFloat32(zeros(2, 2)))).toThrow(
    matchCode('SHAPE_MISMATCH'),
  );
});
