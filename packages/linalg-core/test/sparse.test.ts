import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import {
  fromRows,
  multiplySparse,
  sampleProduct,
  selectRows,
  selectSparseRows,
  SparseBuilder,
  toDense,
  toRows,
  transposeSparse,
  zeros,
} from '../src';
import { matrixSchema, sparseMatrixSchema } from '../src/schemas';
import {
  expectClose,
  flipped,
  integers,
  PRECISIONS,
  runs,
  toSparse,
  multiplyNaively,
  matchCode,
} from './helpers';

it.each(PRECISIONS)(
  'matches dense loops in $precision, with repeated columns',
  async ({ precision, convert }) => {
    const entry = fc.tuple(fc.nat(12), fc.integer({ min: -9, max: 9 }));
    const lists = fc.array(fc.array(entry, { maxLength: 11 }), { maxLength: 40, size: 'max' });
    await fc.assert(
      fc.property(lists, fc.nat(11), (rows, width) => {
        const builder = new SparseBuilder(13, precision);
        const dense = zeros(rows.length, 13);
        rows.forEach((row, i) => {
          for (const [column, value] of row) {
            builder.add(column, value);
            dense.data[i * 13 + column] += value;
          }
          builder.endRow();
        });
        const sparse = builder.build();
        const b = convert(integers(13, width));
        const picked = [...rows.keys()].map((i) => (i * i) % rows.length);
        expectClose(toDense(sparse), dense);
        expectClose(toDense(transposeSparse(sparse)), flipped(dense));
        expectClose(multiplySparse(sparse, b), multiplyNaively(dense, b));
        expectClose(toDense(selectSparseRows(sparse, picked)), selectRows(dense, picked));
        expect(selectSparseRows(sparse, picked).values.constructor).toBe(b.data.constructor);
      }),
      {
        ...runs(60),
        examples: [
          [[], 3],
          [[[]], 0],
        ],
      },
    );
  },
);

it('builds only finished rows, and goes on after a truncation', () => {
  const source = toSparse(
    fromRows([
      [1, 0],
      [0, 2],
    ]),
  );
  const builder = new SparseBuilder(2);
  builder.copyRow(source, 0);
  builder.copyRow(source, 0);
  builder.add(1, 9);
  expect(toRows(toDense(builder.build()))).toEqual([
    [1, 0],
    [1, 0],
  ]);
  builder.truncate(1);
  builder.copyRow(source, 1);
  builder.truncate(5);
  expect(builder.build()).toEqual(source);
});

it.each([-1, 2, 0.5, NaN])('rejects column or row %f of two', (index) => {
  expect(() => new SparseBuilder(2).add(index, 1)).toThrow(matchCode('SHAPE_MISMATCH'));
  expect(() => selectSparseRows(toSparse(zeros(2, 2)), [index])).toThrow(
    matchCode('SHAPE_MISMATCH'),
  );
});

it('rejects a product of the wrong shape or with NaN', () => {
  const a = toSparse(fromRows([[1, NaN]]));
  expect(() => multiplySparse(a, zeros(3, 1))).toThrow('cannot multiply 1×2 by 3×1');
  expect(() => multiplySparse(a, zeros(2, 1))).toThrow(matchCode('NOT_FINITE'));
});

it('samples a product where the pattern has entries', () => {
  const [a, b] = [integers(3, 11, 1), integers(4, 11, 2)];
  const full = toRows(multiplyNaively(a, flipped(b)));
  const pattern = toSparse(
    fromRows([
      [0, 1, 0, 1],
      [0, 0, 0, 0],
      [1, 0, 0, 1],
    ]),
  );
  expect([...sampleProduct(pattern, a, b)]).toEqual([
    full[0][1],
    full[0][3],
    full[2][0],
    full[2][3],
  ]);
  expect(() => sampleProduct(pattern, b, a)).toThrow(matchCode('SHAPE_MISMATCH'));
});

it('validates stored matrices', () => {
  const dense = integers(2, 3);
  const sparse = toSparse(dense);
  expect([matrixSchema.parse(dense), sparseMatrixSchema.parse(sparse)]).toEqual([dense, sparse]);
  for (const change of [{ rows: 3 }, { data: [...dense.data] }])
    expect(matrixSchema.safeParse({ ...dense, ...change }).success).toBe(false);
  for (const change of [{ rows: 3 }, { columns: 0 }, { values: new Float64Array(0) }])
    expect(sparseMatrixSchema.safeParse({ ...sparse, ...change }).success).toBe(false);
});
