// The search space: bounds, integer variables and initial points.
import { FewlabelError, type Message, type Random } from '@fewlabel/core';
import type { Member } from './member.js';
import { messages } from './messages.js';
import type { Settings } from './options.js';

function rejectOption(option: string, reason: Message): never {
  throw new FewlabelError('INVALID_OPTION', messages.invalidOption({ option, reason }));
}

/**
 * Just under 0.5, so that the outermost integers get an equal interval but rounding stays in
 * bounds.
 */
const ROUNDING_MARGIN = 0.499;

export class SearchSpace {
  readonly dimension: number;
  /** Limits of the genes. For integer variables they are wider than the bounds. */
  readonly lower: Float64Array;
  readonly upper: Float64Array;
  readonly integers: readonly number[];

  constructor({ bounds, integers, initialPopulation }: Settings) {
    if (bounds.length === 0) rejectOption('bounds', messages.emptyBounds());
    this.dimension = bounds.length;
    this.lower = new Float64Array(bounds.length);
    this.upper = new Float64Array(bounds.length);
    this.integers = [...new Set(integers)].sort((a, b) => a - b);
    for (let i = 0; i < bounds.length; i++) this.#setRange(i, bounds[i]);
    for (const index of this.integers) this.#makeInteger(index);
    for (const [index, point] of initialPopulation.entries()) {
      this.#checkPoint(`initialPopulation.${index}`, point);
    }
  }

  createMember(): Member {
    const genes = new Float64Array(this.dimension);
    const x = this.integers.length > 0 ? new Float64Array(this.dimension) : genes;
    return { genes, x, value: NaN, violation: NaN };
  }

  /** Sets `x` to `genes`, with the integer variables rounded. */
  decode({ genes, x }: Member): void {
    if (x === genes) return;
    x.set(genes);
    // Adding 0 turns -0 into 0.
    for (const index of this.integers) x[index] = Math.round(genes[index]) + 0;
  }

  /** Samples a uniform point within the bounds, or within `spread` of each range around `center`. */
  sample(genes: Float64Array, random: Random, center: ArrayLike<number>, spread?: number): void {
    for (let i = 0; i < genes.length; i++) {
      let low = this.lower[i];
      let high = this.upper[i];
      if (spread !== undefined) {
        const radius = spread * (high - low);
        low = Math.max(low, center[i] - radius);
        high = Math.min(high, center[i] + radius);
      }
      genes[i] = low + (high - low) * random.uniform();
    }
  }

  #setRange(index: number, range: readonly number[]): void {
    const isPair = range?.length === 2 && Number.isFinite(range[0]) && Number.isFinite(range[1]);
    if (!isPair || range[0] > range[1] || range[1] - range[0] === Infinity) {
      rejectOption(`bounds.${index}`, messages.invalidRange({ range: String(range) }));
    }
    this.lower[index] = range[0];
    this.upper[index] = range[1];
  }

  #makeInteger(index: number): void {
    if (index >= this.dimension) {
      rejectOption(
        'integers',
        messages.integerIndexOutOfRange({ index, dimension: this.dimension }),
      );
    }
    const first = Math.ceil(this.lower[index]);
    const last = Math.floor(this.upper[index]);
    if (first > last)
      rejectOption(
        `bounds.${index}`,
        messages.rangeWithoutInteger({ low: this.lower[index], high: this.upper[index] }),
      );
    // From 2^40 on, a double is too coarse for ROUNDING_MARGIN, and values would round out of bounds.
    const margin = Math.max(-first, last) < 2 ** 40 ? ROUNDING_MARGIN : 0;
    this.lower[index] = first - margin;
    this.upper[index] = last + margin;
  }

  #checkPoint(option: string, point: ArrayLike<number>): void {
    const { dimension, lower, upper } = this;
    if (point?.length !== dimension)
      rejectOption(option, messages.pointLengthMismatch({ dimension, length: point?.length ?? 0 }));
    for (let i = 0; i < dimension; i++) {
      const value = point[i];
      if (!(typeof value === 'number' && value >= lower[i] && value <= upper[i])) {
        rejectOption(`${option}.${i}`, messages.pointOutOfBounds({ value: String(value) }));
      }
    }
  }
}
