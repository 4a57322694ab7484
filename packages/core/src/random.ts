// Seeded random numbers that can be saved and resumed.

/** The four 32-bit words of a generator. */
export type RandomState = readonly [number, number, number, number];

/**
 * Hashes a 32-bit integer with MurmurHash3's finalizer.
 *
 * @param value - The integer.
 * @returns A signed 32-bit integer. Adjacent inputs give unrelated outputs.
 * @example
 * const bucket = mixBits(id) & 1023;
 */
export function mixBits(value: number): number {
  value = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  value = Math.imul(value ^ (value >>> 13), 0xc2b2ae35);
  return value ^ (value >>> 16);
}

/**
 * Blackman and Vigna's xoshiro128** generator.
 *
 * @example
 * const random = new Random(7);
 * const copy = new Random(random.state);
 * random.normal() === copy.normal(); // true
 */
export class Random {
  readonly #words = new Int32Array(4);

  /**
   * Creates a generator.
   *
   * @param seed - An integer, or the `state` of another generator. The default is 0.
   * @example
   * const random = new Random(7);
   */
  constructor(seed: number | RandomState = 0) {
    if (typeof seed === 'number') {
      const highBits = mixBits(Math.floor(seed / 2 ** 32));
      for (let i = 0; i < 4; i++) {
        // The even words fix the seed's low half and the odd ones its high half, so no two collide.
        const lowBits = mixBits(seed) + Math.imul(i + 1, 0x9e3779b9);
        this.#words[i] = mixBits(i % 2 === 0 ? lowBits : lowBits ^ highBits);
      }
    } else {
      this.#words.set(seed);
    }
  }

  /** The current state, to store and resume from. */
  get state(): RandomState {
    const [a, b, c, d] = this.#words;
    return [a, b, c, d];
  }

  set state(state: RandomState) {
    this.#words.set(state);
  }

  /**
   * Draws 32 bits.
   *
   * @returns An unsigned integer.
   * @example
   * const childSeed = random.bits();
   */
  bits(): number {
    const words = this.#words;
    const second = words[1];
    const scaled = Math.imul(second, 5);
    const third = words[2] ^ words[0];
    const fourth = words[3] ^ second;
    words[0] ^= fourth;
    words[1] = second ^ third;
    words[2] = third ^ (second << 9);
    words[3] = (fourth << 11) | (fourth >>> 21);
    return Math.imul((scaled << 7) | (scaled >>> 25), 9) >>> 0;
  }

  /**
   * Draws from a uniform distribution.
   *
   * @param low - The inclusive lower bound. The default is 0.
   * @param high - The exclusive upper bound. The default is 1.
   * @returns A number in [low, high).
   * @example
   * random.uniform(-1, 1);
   */
  uniform(low = 0, high = 1): number {
    return low + (high - low) * this.bits() * 2 ** -32;
  }

  /**
   * Draws an index.
   *
   * @param count - The number of possible values.
   * @returns An integer in [0, count).
   * @example
   * rows[random.integer(rows.length)];
   */
  integer(count: number): number {
    return Math.floor(this.uniform() * count);
  }

  /**
   * Draws from a normal distribution.
   *
   * @param mean - The default is 0.
   * @param deviation - The standard deviation. The default is 1.
   * @returns The sample.
   * @example
   * random.normal(0, 0.02);
   */
  normal(mean = 0, deviation = 1): number {
    const radius = Math.sqrt(-2 * Math.log(1 - this.uniform()));
    return mean + deviation * radius * Math.cos(2 * Math.PI * this.uniform());
  }

  /**
   * Draws a permutation.
   *
   * @param count - Its length.
   * @returns The integers in [0, count), shuffled.
   * @example
   * random.permutation(rows.length).map((index) => rows[index]);
   */
  permutation(count: number): number[] {
    const order = new Array<number>(count).fill(0);
    for (let i = 1; i < count; i++) {
      const other = this.integer(i + 1);
      order[i] = order[other];
      order[other] = i;
    }
    return order;
  }
}
