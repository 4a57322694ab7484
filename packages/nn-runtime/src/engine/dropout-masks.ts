// Seeded dropout masks in O(1) per draw: each is a view at a random offset into one precomputed mask.
import { FewlabelError, Random } from '@fewlabel/core';
import { countElements, type Values } from '../graph/values.js';
import { messages } from '../messages.js';

const WINDOW_STARTS = 1 << 20;

/** Draws the index in the precomputed mask at which a mask starts. */
export function drawMaskStart(random: Random | undefined): number {
  if (!random) throw new FewlabelError('INVALID_OPTION', messages.randomRequired());
  return random.integer(WINDOW_STARTS);
}

export class DropoutMasks {
  readonly #longMasks = new Map<number, Float32Array>();

  /** The precomputed mask for `rate`, which is long enough for masks of `size` elements. */
  getLongMask(rate: number, size: number): Float32Array {
    let long = this.#longMasks.get(rate);
    if (!long || long.length < WINDOW_STARTS + size) {
      const source = new Random(); // fixed seed: a longer mask has the shorter one as its prefix
      long = new Float32Array(WINDOW_STARTS + 2 * size).map(() =>
        source.uniform() < rate ? 0 : 1 / (1 - rate),
      );
      this.#longMasks.set(rate, long);
    }
    return long;
  }

  draw(shape: readonly number[], rate: number, random: Random | undefined): Values {
    const [size, start] = [countElements(shape), drawMaskStart(random)];
    return { data: this.getLongMask(rate, size).subarray(start, start + size), shape };
  }
}
