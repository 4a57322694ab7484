// Test functions with known minima.

export const createBounds = (dimension, low, high) =>
  Array.from({ length: dimension }, () => [low, high]);

/** 0 at (1, …, 1). */
export const sphere = (x) => x.reduce((sum, v) => sum + (v - 1) ** 2, 0);

/** 0 at (1, …, 1). */
export const rosenbrock = (x) =>
  x.slice(1).reduce((sum, v, i) => sum + 100 * (v - x[i] ** 2) ** 2 + (x[i] - 1) ** 2, 0);

/** 0 at the origin, with a local minimum near every integer point. */
export const rastrigin = (x) =>
  x.reduce((sum, v) => sum + v * v + 10 - 10 * Math.cos(2 * Math.PI * v), 0);

/** Wraps an objective to keep a copy of every point that it is given. */
export function createRecorder(objective) {
  const points = [];
  const record = (x) => {
    points.push([...x]);
    return objective(x);
  };
  return { points, record };
}

export const ALGORITHMS = ['lshade', 'sade', 'paper'] as const;
