// Mutation, binomial crossover and bound repair: the inner loop of every algorithm.
import type { Random } from '@fewlabel/core';
import type { SearchSpace } from '../search-space.js';

/** Crossover rates are rounded to this many binary digits. */
const RATE_DIGITS = 8;

/**
 * 32 independent bits, each set with probability `level` / 2⁸, from at most 8 draws.
 * OR with a random word maps a bit's probability p to (1 + p) / 2 and AND maps it to p / 2, so
 * following the binary digits of `level` from the lowest builds it exactly.
 */
export function createRandomMask(random: Random, level: number): number {
  if (level >= 1 << RATE_DIGITS) return -1;
  let mask = 0;
  for (let digit = level & -level; digit > 0 && digit < 1 << RATE_DIGITS; digit <<= 1) {
    const word = random.bits() | 0;
    const useOr = -Number((level & digit) !== 0);
    mask = (mask & word) | (useOr & (mask | word));
  }
  return mask;
}

/** One term `weight · (plus − minus)` of a mutant. */
interface Difference {
  weight: number;
  plus: Float64Array;
  minus: Float64Array;
}

/** Builds trial vectors from mutants of the form base + Σₖ wₖ (plusₖ − minusₖ), with k ≤ 3. */
export class TrialVectorGenerator {
  readonly #space: SearchSpace;
  readonly #random: Random;
  readonly #differences: Difference[];
  #base: Float64Array;
  #differenceCount = 0;

  constructor(space: SearchSpace, random: Random) {
    this.#space = space;
    this.#random = random;
    const placeholder = space.lower;
    this.#base = placeholder;
    this.#differences = [0, 1, 2].map(() => ({ weight: 0, plus: placeholder, minus: placeholder }));
  }

  /** Starts a new mutant. */
  from(base: Float64Array): this {
    this.#base = base;
    this.#differenceCount = 0;
    return this;
  }

  add(weight: number, plus: Float64Array, minus: Float64Array): this {
    const difference = this.#differences[this.#differenceCount++];
    difference.weight = weight;
    difference.plus = plus;
    difference.minus = minus;
    return this;
  }

  /**
   * Fills `trial`. Each gene comes from the mutant with probability `rate`, one always does, and
   * the others come from `parent`. A gene out of bounds is set halfway between its parent's
   * and the bound. Only the chosen genes of the mutant are computed.
   */
  applyCrossover(parent: Float64Array, rate: number, trial: Float64Array): void {
    const { dimension, lower, upper } = this.#space;
    const random = this.#random;
    const base = this.#base;
    const count = this.#differenceCount;
    const { weight: weight1, plus: plus1, minus: minus1 } = this.#differences[0];
    const { weight: weight2, plus: plus2, minus: minus2 } = this.#differences[1];
    const { weight: weight3, plus: plus3, minus: minus3 } = this.#differences[2];
    const level = Math.round(rate * (1 << RATE_DIGITS));
    const forced = random.integer(dimension);

    trial.set(parent);
    for (let start = 0; start < dimension; start += 32) {
      let mask = createRandomMask(random, level);
      if (forced >> 5 === start >> 5) mask |= 1 << (forced & 31);
      if (dimension - start < 32) mask &= ~(-1 << (dimension - start));
      // Visiting the set bits avoids one unpredictable branch per gene.
      for (; mask !== 0; mask &= (mask - 1) | 0) {
        const i = start + 31 - Math.clz32(mask & -mask);
        let gene = base[i] + weight1 * (plus1[i] - minus1[i]);
        if (count > 1) gene += weight2 * (plus2[i] - minus2[i]);
        if (count > 2) gene += weight3 * (plus3[i] - minus3[i]);
        if (!(gene >= lower[i])) gene = parent[i] + (lower[i] - parent[i]) / 2;
        else if (gene > upper[i]) gene = parent[i] + (upper[i] - parent[i]) / 2;
        trial[i] = gene;
      }
    }
  }
}
