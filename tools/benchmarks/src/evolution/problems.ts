// Test functions with their minimum of 0 at the origin, and shifted, rotated instances of them.
import { Random } from '@fewlabel/core';

/** Every variable lies in [-BOUND, BOUND]. */
export const BOUND = 100;
/** Smaller errors count as 0, as in the CEC competitions. */
export const ERROR_TOLERANCE = 1e-8;

function sumTerms(z: Float64Array, term: (value: number, index: number) => number): number {
  let total = 0;
  for (let i = 0; i < z.length; i++) total += term(z[i], i);
  return total;
}

function rastrigin(z: Float64Array): number {
  let total = 0;
  for (let i = 0; i < z.length; i++) {
    const scaled = 0.0512 * z[i];
    total += scaled * scaled + 10 - 10 * Math.cos(2 * Math.PI * scaled);
  }
  return total;
}

/** Each is scaled so that [-BOUND, BOUND] covers its standard domain. peers/evolution.py has the same definitions. */
const FUNCTIONS = {
  ellipsoid: (z) => sumTerms(z, (v, i) => Math.exp((Math.log(1e6) * i) / (z.length - 1)) * v * v),
  cigar: (z) => sumTerms(z, (v, i) => (i === 0 ? 1 : 1e6) * v * v),
  rosenbrock: (z) =>
    sumTerms(z, (v, i) => {
      if (i === 0) return 0;
      const previous = 0.02048 * z[i - 1] + 1;
      return 100 * (0.02048 * v + 1 - previous * previous) ** 2 + (previous - 1) ** 2;
    }),
  rastrigin,
  ackley: (z) =>
    20 +
    Math.E -
    20 * Math.exp(-0.2 * Math.sqrt(sumTerms(z, (v) => (0.32 * v) ** 2) / z.length)) -
    Math.exp(sumTerms(z, (v) => Math.cos(2 * Math.PI * 0.32 * v)) / z.length),
  griewank: (z) =>
    1 +
    sumTerms(z, (v) => (6 * v) ** 2) / 4000 -
    z.reduce((product, v, i) => product * Math.cos((6 * v) / Math.sqrt(i + 1)), 1),
} satisfies Record<string, (z: Float64Array) => number>;

type FunctionName = keyof typeof FUNCTIONS;

export const FUNCTION_NAMES = Object.keys(FUNCTIONS) as FunctionName[];

export interface Solution {
  readonly x: number[];
  /** The objective at `x`; equal to the error, since every minimum is 0. */
  readonly value: number;
  readonly seconds: number;
}

export function getError({ value }: Solution): number {
  return value < ERROR_TOLERANCE ? 0 : value;
}

/** f(rotation · (x − shift)), as plain data that the peers receive too. */
export interface Problem {
  readonly name: FunctionName;
  readonly shift: number[];
  /** Omitted when measuring solver overhead, which needs a cheap objective. */
  readonly rotation?: number[][];
  readonly evaluations: number;
  /** de-optimizer stops once it reaches this error. */
  readonly target?: number;
  readonly seed: number;
}

function dot(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let total = 0;
  for (let i = 0; i < a.length; i++) total += a[i] * b[i];
  return total;
}

/** A uniformly random orthogonal matrix, by Gram-Schmidt on normal vectors. */
function createRandomRotation(dimension: number, random: Random): number[][] {
  const rows: number[][] = [];
  while (rows.length < dimension) {
    let row = Array.from({ length: dimension }, () => random.normal());
    for (const basisRow of rows) {
      const projection = dot(row, basisRow);
      row = row.map((value, i) => value - projection * basisRow[i]);
    }
    const length = Math.hypot(...row);
    rows.push(row.map((value) => value / length));
  }
  return rows;
}

export function createProblem(
  name: FunctionName,
  dimension: number,
  evaluations: number,
  seed: number,
): Problem {
  const random = new Random(1_000_000 + seed);
  const shift = Array.from({ length: dimension }, () => random.uniform(-0.8 * BOUND, 0.8 * BOUND));
  return { name, shift, rotation: createRandomRotation(dimension, random), evaluations, seed };
}

export function createObjective({ name, shift, rotation }: Problem): (x: Float64Array) => number {
  const base = FUNCTIONS[name];
  const shifted = new Float64Array(shift.length);
  const rotated = new Float64Array(shift.length);
  const rows = rotation?.map((row) => Float64Array.from(row));
  return (x) => {
    for (let i = 0; i < x.length; i++) shifted[i] = x[i] - shift[i];
    if (!rows) return base(shifted);
    for (let i = 0; i < x.length; i++) rotated[i] = dot(rows[i], shifted);
    return base(rotated);
  };
}
