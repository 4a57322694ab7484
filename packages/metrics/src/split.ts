// Seeded stratified splits.
import { FewlabelError, Random } from '@fewlabel/core';
import { messages } from './messages.js';

/** The result of `stratifiedSplit`. */
export interface Split {
  /** The indices of the training rows, in ascending order. */
  readonly training: number[];
  /** The indices of the held-out rows, in ascending order. */
  readonly heldOut: number[];
}

/**
 * Holds out a fraction of the rows of each stratum. Every stratum keeps a training row.
 *
 * @param strata - The stratum, such as the class, of each row.
 * @param fraction - The fraction to hold out, in [0, 1).
 * @param seed - The seed of the shuffle.
 * @returns The training and held-out row indices.
 * @throws `INVALID_OPTION` if `fraction` is out of range.
 * @example
 * stratifiedSplit(['a', 'a', 'b', 'b'], 0.5).heldOut; // one of rows 0 and 1, one of rows 2 and 3
 */
export function stratifiedSplit(strata: readonly string[], fraction: number, seed = 0): Split {
  if (!(fraction >= 0 && fraction < 1)) {
    throw new FewlabelError(
      'INVALID_OPTION',
      messages.invalidFraction({ fraction: String(fraction) }),
    );
  }
  const members = Map.groupBy(new Random(seed).permutation(strata.length), (row) => strata[row]);
  const isHeldOut = new Uint8Array(strata.length);
  let remainder = 0; // carried between strata, so that many small ones still reach `fraction`
  for (const rows of members.values()) {
    remainder += rows.length * fraction;
    const count = Math.max(
      0,
      Math.min(Math.round(remainder), Math.ceil(rows.length * fraction), rows.length - 1),
    );
    for (const row of rows.slice(0, count)) isHeldOut[row] = 1;
    remainder -= count;
  }
  const all = [...strata.keys()];
  return {
    training: all.filter((row) => !isHeldOut[row]),
    heldOut: all.filter((row) => isHeldOut[row]),
  };
}
