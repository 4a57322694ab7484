import { FewlabelError } from '@fewlabel/core';
import { encodeNpy } from '@fewlabel/test-kit/video';
import * as fc from 'fast-check';
import { createSuiteDirectory } from '@fewlabel/test-kit';
import { expect, it } from 'vitest';
import { openNpy } from '../src/features/npy.js';

fc.configureGlobal({ seed: 1, numRuns: 200 });
const getPath = createSuiteDirectory();
const generateInteger = (min, max) => fc.integer({ min, max });

it('reads any range of rows', async () => {
  await fc.assert(
    fc.property(generateInteger(1, 9), generateInteger(1, 9), fc.nat(), (length, width, index) => {
      const values = Float32Array.from({ length: length * width }, (_, i) => i / 7);
      const [rows, start] = [openNpy(getPath('a.npy', encodeNpy(values, width))), index % length];
      expect(rows.read(start, length - start)).toEqual(values.slice(start * width));
    }),
  );
});

it('either rejects a corrupt header or reads within the file', async () => {
  const edit = fc.tuple(
    generateInteger(0, 75),
    fc.constantFrom(...Buffer.from("\x00\x02 ,'()0289f")),
  );
  await fc.assert(
    fc.property(fc.array(edit, { maxLength: 3 }), generateInteger(0, 400), (edits, size) => {
      const bytes = encodeNpy(new Float32Array(12), 4);
      for (const [offset, byte] of edits) bytes[offset] = byte;
      let rows;
      try {
        rows = openNpy(getPath('a.npy', bytes.subarray(0, size)));
      } catch (error) {
        return void expect(error).toBeInstanceOf(FewlabelError);
      }
      expect(rows.read(0, rows.length)).toHaveLength(rows.length * rows.width);
    }),
    { numRuns: 1000 },
  );
});

it('reads float16, float64 and Fortran order', () => {
  const openEncoded = (dtype, order, values) => {
    const header = encodeNpy(new Float32Array(6), 2)
      .toString('latin1', 0, 128)
      .replace('f4', dtype)
      .replace('False', order);
    const bytes = Buffer.concat([Buffer.from(header, 'latin1'), new Uint8Array(values.buffer)]);
    return openNpy(getPath('other.npy', bytes));
  };
  expect([...openEncoded('f8', 'True ', Float64Array.of(1, 3, 5, 2, 4, 6)).read(1, 2)]).toEqual([
    3, 4, 5, 6,
  ]);
  expect([
    ...openEncoded('f2', 'False', Uint16Array.of(0, 0, 0x3c00, 0xc100, 0, 0)).read(1, 1),
  ]).toEqual([1, -2.5]);
  expect(() => openEncoded('f8', 'False', Float64Array.of(1))).toThrow(/truncated/);
  expect(() => openEncoded('i4', 'False', new Int32Array(6))).toThrow(/float32/);
});
