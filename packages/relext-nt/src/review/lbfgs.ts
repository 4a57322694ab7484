// Limited-memory BFGS (Nocedal 1980), with a backtracking line search.

/** Returns the value at `point`, and writes the gradient there into `gradient`. */
export type Objective = (point: Float64Array, gradient: Float64Array) => number;

const [HISTORY_SIZE, MAX_ITERATIONS] = [8, 60];
/** The search stops when an iteration lowers the value by less than this fraction. */
const TOLERANCE = 1e-5;
const [ARMIJO_SLOPE, MIN_STEP] = [1e-4, 1e-8];

export function computeDot(first: ArrayLike<number>, second: ArrayLike<number>): number {
  let sum = 0;
  for (let i = 0; i < first.length; i++) sum += first[i] * second[i];
  return sum;
}

export function addScaled(target: Float64Array, factor: number, source: ArrayLike<number>): void {
  for (let i = 0; i < target.length; i++) target[i] += factor * source[i];
}

interface Correction {
  readonly pointChange: Float64Array;
  readonly gradientChange: Float64Array;
  readonly curvature: number;
}

/** The two-loop recursion. `history` is newest first. */
function computeDirection(gradient: Float64Array, history: readonly Correction[]): Float64Array {
  const reduced = gradient.map((value) => -value);
  const factors = history.map(({ pointChange, gradientChange, curvature }) => {
    const factor = computeDot(pointChange, reduced) / curvature;
    addScaled(reduced, -factor, gradientChange);
    return factor;
  });
  const [newest] = history;
  const scale = newest
    ? newest.curvature / computeDot(newest.gradientChange, newest.gradientChange)
    : 1 / Math.max(1, Math.sqrt(computeDot(gradient, gradient)));
  const direction = reduced.map((value) => scale * value);
  for (let i = history.length - 1; i >= 0; i--) {
    const { pointChange, gradientChange, curvature } = history[i];
    addScaled(
      direction,
      factors[i] - computeDot(gradientChange, direction) / curvature,
      pointChange,
    );
  }
  return direction;
}

/** Minimizes a smooth convex function of `size` variables, from the origin. It awaits `onIteration` before each step. */
export async function minimize(
  objective: Objective,
  size: number,
  onIteration: () => Promise<void>,
): Promise<Float64Array> {
  let [point, gradient] = [new Float64Array(size), new Float64Array(size)];
  let value = objective(point, gradient);
  const history: Correction[] = [];
  for (let iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
    await onIteration();
    const direction = computeDirection(gradient, history);
    const slope = computeDot(gradient, direction);
    const [next, nextGradient] = [new Float64Array(size), new Float64Array(size)];
    let nextValue: number;
    for (let step = 1; ; step /= 2) {
      if (step < MIN_STEP) return point;
      next.set(point);
      addScaled(next, step, direction);
      nextValue = objective(next, nextGradient);
      if (nextValue <= value + ARMIJO_SLOPE * step * slope) break;
    }
    if (value - nextValue <= TOLERANCE * Math.abs(value)) return next;
    const [pointChange, gradientChange] = [next.slice(), nextGradient.slice()];
    addScaled(pointChange, -1, point);
    addScaled(gradientChange, -1, gradient);
    const curvature = computeDot(pointChange, gradientChange);
    if (curvature > 0) history.unshift({ pointChange, gradientChange, curvature });
    history.splice(HISTORY_SIZE);
    [point, gradient, value] = [next, nextGradient, nextValue];
  }
  return point;
}
