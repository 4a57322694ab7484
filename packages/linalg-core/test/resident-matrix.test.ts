import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { fromRows, identity, multiply, ResidentMatrix, toFloat64, zeros } from '../src';
import {
  expectClose,
  flipped,
  integers,
  runs,
  scaled,
  sum,
  multiplyNaively,
  getUpperTriangle,
  matchCode,
} from './helpers';

/** Enough calls for a small matrix to move to its own heap part of the way through. */
const STEPS = 8;

it('multiplies, scales and adds alike before and after it moves', async () => {
  await fc.assert(
    fc.property(fc.nat(21), fc.nat(21), fc.nat(5), fc.nat(), (rows, columns, batch, seed) => {
      let expected = integers(rows, columns, seed);
      const resident = new ResidentMatrix(toFloat64(expected));
      for (let step = 1; step <= STEPS; step++) {
        const [left, addend] = [integers(batch, rows, seed + step), integers(rows, columns, step)];
        expectClose(resident.leftMultiply(left), multiplyNaively(left, expected));
        const factor = [1, 0.5, -2][step % 3];
        resident.scaleAndAdd(factor, step % 2 ? addend : undefined);
        expected = sum(scaled(expected, factor), scaled(addend, step % 2));
        expectClose(resident.view(), expected);
      }
    }),
    runs(40),
  );
});

it.each([0, 1, 7, 66, 259, 365])('adds Gram matrices of size %i', (size) => {
  let expected = identity(size);
  const resident = new ResidentMatrix(identity(size));
  for (let step = 0; step < STEPS; step++) {
    const block = integers(step, size, step);
    resident.addGram(block);
    expected = sum(expected, multiplyNaively(flipped(block), block));
    expectClose(getUpperTriangle(resident.view()), getUpperTriangle(expected));
  }
});

it('keeps its entries when its heap grows and when other work runs', () => {
  const source = integers(9, 7);
  const resident = new ResidentMatrix(toFloat64(source));
  for (let step = 0; step < STEPS; step++) resident.scaleAndAdd(1);
  const left = integers(20_000, 9);
  expectClose(resident.leftMultiply(left), multiply(left, source));
  expectClose(resident.view(), source);
});

it('rejects a wrong shape or NaN, and is unchanged', () => {
  const resident = new ResidentMatrix(identity(2));
  const nonFinite = fromRows([
    [1, 2],
    [NaN, 4],
  ]);
  const invalidCalls: [string, () => unknown][] = [
    ['SHAPE_MISMATCH', () => resident.leftMultiply(zeros(1, 3))],
    ['SHAPE_MISMATCH', () => resident.addGram(zeros(1, 3))],
    ['SHAPE_MISMATCH', () => resident.scaleAndAdd(2, zeros(1, 2))],
    ['NOT_FINITE', () => resident.leftMultiply(nonFinite)],
    ['NOT_FINITE', () => resident.addGram(nonFinite)],
    ['NOT_FINITE', () => resident.scaleAndAdd(2, nonFinite)],
    ['NOT_FINITE', () => resident.scaleAndAdd(NaN)],
  ];
  for (const [code, call] of invalidCalls) {
    expect(call).toThrow(matchCode(code));
    expectClose(resident.view(), identity(2));
  }
});
