// Matches the person slots of two trackers, so that a person keeps one slot across a tracker
// handover.
import { JOINT_WIDTH, JOINTS, PERSON_WIDTH } from './pose-rows.js';

/** The maximum mean joint distance between two poses of one person, in frame heights. */
const SAME_PERSON_DISTANCE = 0.15;

function listPermutations(slots: readonly number[]): number[][] {
  if (slots.length === 0) return [[]];
  return slots.flatMap((slot, i) =>
    listPermutations(slots.toSpliced(i, 1)).map((rest) => [slot, ...rest]),
  );
}

function getPerson(rows: Float32Array, slot: number): Float32Array {
  return rows.subarray(slot * PERSON_WIDTH, (slot + 1) * PERSON_WIDTH);
}

/** Negative for the same person, positive for different people, and 0 if either slot is empty. */
function computeMatchCost(a: Float32Array, b: Float32Array): number {
  if (!a[0] || !b[0]) return 0;
  let sum = 0;
  for (let x = 1; x < PERSON_WIDTH; x += JOINT_WIDTH)
    sum += Math.hypot(a[x] - b[x], a[x + 1] - b[x + 1]);
  return sum / JOINTS.length - SAME_PERSON_DISTANCE;
}

/**
 * Takes two trackers' rows for the same frame. Returns a function that reorders the second
 * tracker's rows into the first tracker's slots.
 */
export function matchTracks(
  previousRow: Float32Array,
  nextRow: Float32Array,
): (rows: Float32Array) => Float32Array {
  const slots = [...Array(nextRow.length / PERSON_WIDTH).keys()];
  const computeCost = (order: readonly number[]): number =>
    order.reduce(
      (sum, from, to) =>
        sum + computeMatchCost(getPerson(previousRow, to), getPerson(nextRow, from)),
      0,
    );
  const order = listPermutations(slots).reduce((best, next) =>
    computeCost(next) < computeCost(best) ? next : best,
  );
  return (rows) => {
    const reordered = new Float32Array(rows.length);
    for (let first = 0; first < rows.length / PERSON_WIDTH; first += slots.length)
      order.forEach((from, to) =>
        reordered.set(getPerson(rows, first + from), (first + to) * PERSON_WIDTH),
      );
    return reordered;
  };
}
