// Corrections as stored exemplars. Each one overrides a label's score only at snippets whose features
// are close to its own, so it cannot change footage that looks different.
import { mixBits } from '@fewlabel/core';
import { scaleInto, type Scaler } from '../features/scaler.js';
import type { Sequence } from '../features/sequences.js';

export const KEY_WIDTH = 64;
/** A key averages this many snippets on each side. */
const KEY_RADIUS = 1;

export interface Correction {
  readonly label: number;
  /** The score to give: 1 if the label occurs, and 0 if not. */
  readonly target: number;
  /** Rows of `KEY_WIDTH` values, one for each corrected snippet. */
  readonly keys: Float32Array;
  /** The correction applies fully within half of this squared distance from a key, and not beyond it. */
  readonly squaredRadius: number;
}

/** A count sketch of the scaled features (Charikar et al. 2002), which preserves distances. */
export function computeKeys({ length, views: [rows] }: Sequence, scaler: Scaler): Float32Array {
  const [width, scaled] = [scaler.mean.length, new Float32Array(rows.length)];
  scaleInto(scaler, rows, scaled);
  const signs = Int8Array.from(scaler.mean, (_, column) => (mixBits(column) & 1 ? 1 : -1));
  const sketches = new Float32Array(length * KEY_WIDTH);
  for (let i = 0; i < length; i++)
    for (let j = 0; j < width; j++)
      sketches[i * KEY_WIDTH + (j % KEY_WIDTH)] += signs[j] * scaled[i * width + j];
  const keys = new Float32Array(sketches.length);
  for (let i = 0; i < length; i++)
    for (let offset = -KEY_RADIUS; offset <= KEY_RADIUS; offset++) {
      const from = KEY_WIDTH * Math.max(0, Math.min(length - 1, i + offset));
      for (let j = 0; j < KEY_WIDTH; j++)
        keys[i * KEY_WIDTH + j] += sketches[from + j] / (2 * KEY_RADIUS + 1);
    }
  return keys;
}

/** The squared distance from row `index` of `keys` to the nearest row of `others`, up to `limit`. */
export function findNearestDistance(
  keys: Float32Array,
  index: number,
  others: Float32Array,
  limit = Infinity,
): number {
  let nearest = limit;
  for (let offset = 0; offset < others.length; offset += KEY_WIDTH) {
    let sum = 0;
    for (let j = 0; j < KEY_WIDTH && sum < nearest; j++)
      sum += (keys[index * KEY_WIDTH + j] - others[offset + j]) ** 2;
    nearest = Math.min(nearest, sum);
  }
  return nearest;
}

/** Changes each stream's [snippets, labels] scores in place. A later correction overrides an earlier one. */
export function applyCorrections(
  corrections: readonly Correction[],
  keys: Float32Array,
  scoresByStream: readonly Float32Array[],
): void {
  const length = keys.length / KEY_WIDTH;
  const labelCount = scoresByStream[0].length / length;
  for (const { label, target, keys: exemplars, squaredRadius } of corrections)
    for (let i = 0; i < length; i++) {
      const distance = findNearestDistance(keys, i, exemplars, squaredRadius);
      const strength = Math.min(1, 2 - (2 * distance) / squaredRadius);
      const index = i * labelCount + label;
      for (const scores of scoresByStream) scores[index] += strength * (target - scores[index]);
    }
}
