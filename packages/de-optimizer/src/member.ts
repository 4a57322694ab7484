// A candidate solution, and the order in which candidates rank.

export interface Member {
  /** What evolution varies. Integer variables stay fractional here, which preserves diversity. */
  readonly genes: Float64Array;
  /** What the objective sees: `genes` itself, or a copy with the integer variables rounded. */
  readonly x: Float64Array;
  value: number;
  /** The sum of the constraints above 0. NaN when the objective or a constraint gave NaN. */
  violation: number;
}

export function hasNaN(member: Member): boolean {
  return Number.isNaN(member.violation);
}

/**
 * Negative when `a` is better, by Deb's feasibility rules: the smaller violation wins, then the
 * smaller value. NaN ranks below everything, Infinity included.
 */
export function compareMembers(a: Member, b: Member): number {
  if (a.violation === b.violation) return a.value < b.value ? -1 : a.value > b.value ? 1 : 0;
  if (a.violation < b.violation) return -1;
  if (a.violation > b.violation) return 1;
  return Number(hasNaN(a)) - Number(hasNaN(b));
}

/** By how much a better `trial` beats its `parent`; 0 where that is not a finite number. */
export function computeImprovement(parent: Member, trial: Member): number {
  const gain =
    parent.violation === trial.violation
      ? parent.value - trial.value
      : parent.violation - trial.violation;
  return Number.isFinite(gain) ? gain : 0;
}

/**
 * A stable insertion sort. After selection only the replaced members are out of order, so this is faster
 * than `Array.prototype.sort`.
 */
export function restoreOrder(members: Member[]): void {
  for (let i = 1; i < members.length; i++) {
    const member = members[i];
    let index = i;
    for (; index > 0 && compareMembers(member, members[index - 1]) < 0; index--) {
      members[index] = members[index - 1];
    }
    members[index] = member;
  }
}
