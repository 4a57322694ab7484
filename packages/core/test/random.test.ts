import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { Random } from '../src';

const draw = <Value>(count: number, next: () => Value) => Array.from({ length: count }, next);
const computeMean = (values: number[]) =>
  values.reduce((sum, value) => sum + value) / values.length;

/** xoshiro128** step by step, in unsigned BigInt arithmetic. */
function createReferenceGenerator(state: readonly number[]) {
  const toUint32 = (value: bigint) => BigInt.asUintN(32, value);
  const rotateLeft = (value: bigint, by: bigint) => toUint32(value << by) | (value >> (32n - by));
  const s = state.map((value) => toUint32(BigInt(value)));
  return () => {
    const result = toUint32(rotateLeft(toUint32(s[1] * 5n), 7n) * 9n);
    const shifted = toUint32(s[1] << 9n);
    s[2] ^= s[0];
    s[3] ^= s[1];
    s[1] ^= s[2];
    s[0] ^= s[3];
    s[2] ^= shifted;
    s[3] = rotateLeft(s[3], 11n);
    return Number(result);
  };
}

it('gives the bits of xoshiro128**', async () => {
  await fc.assert(
    fc.property(fc.maxSafeInteger(), (seed) => {
      const random = new Random(seed);
      expect(draw(50, createReferenceGenerator(random.state))).toEqual(
        draw(50, () => random.bits()),
      );
    }),
    { seed: 1 },
  );
});

it('keeps the sequence of a seed, on which saved models rely', () => {
  const random = new Random(7);
  expect(draw(3, () => random.bits())).toMatchInlineSnapshot(`
    [
      1626967764,
      2441338640,
      1502411654,
    ]
  `);
});

it('gives every seed its own sequence', () => {
  const seeds = [0, 1, 2, -1, -2, 2 ** 31, -(2 ** 31), 2 ** 32 - 1, 2 ** 32, 2 ** 32 + 1, 2 ** 33];
  expect(new Set(seeds.map((seed) => new Random(seed).bits())).size).toBe(seeds.length);
});

it('resumes from a state that went through JSON', () => {
  const random = new Random(3);
  random.normal();
  const copy = new Random(JSON.parse(JSON.stringify(random.state)));
  expect(draw(9, () => copy.normal())).toEqual(draw(9, () => random.normal()));
});

it('draws uniform numbers, integers and normal deviates', () => {
  const random = new Random();
  const uniform = draw(20_000, () => random.uniform(-1, 3));
  expect(uniform.every((value) => value >= -1 && value < 3)).toBe(true);
  expect(computeMean(uniform)).toBeCloseTo(1, 1);
  expect(new Set(draw(200, () => random.integer(4)))).toEqual(new Set([0, 1, 2, 3]));
  const normal = draw(20_000, () => (random.normal(5, 2) - 5) / 2);
  expect(computeMean(normal)).toBeCloseTo(0, 1);
  expect(computeMean(normal.map((value) => value ** 2))).toBeCloseTo(1, 1);
  expect(computeMean(normal.map((value) => +(Math.abs(value) < 1)))).toBeCloseTo(0.683, 1);
});

it('draws every permutation about equally often', () => {
  const random = new Random();
  const orders = draw(6000, () => random.permutation(3).join(''));
  for (const order of ['012', '021', '102', '120', '201', '210']) {
    expect(Math.abs(orders.filter((other) => other === order).length - 1000)).toBeLessThan(100);
  }
  expect(random.permutation(0)).toEqual([]);
});
