// Early stopping that retains the latest weights whose score is within a tolerance of the best.

export interface StoppingState {
  bestScore: number;
  /** The latest weights that scored at least `bestScore - tolerance`. */
  readonly bestWeights: Float32Array;
  /** Consecutive epochs that scored less. */
  epochsWithoutImprovement: number;
}

export function createStoppingState(weights: Float32Array, score: number): StoppingState {
  return { bestScore: score, bestWeights: weights.slice(), epochsWithoutImprovement: 0 };
}

export function recordScore(
  state: StoppingState,
  weights: Float32Array,
  score: number,
  tolerance: number,
): void {
  if (score >= state.bestScore - tolerance) {
    state.bestWeights.set(weights);
    state.bestScore = Math.max(state.bestScore, score);
    state.epochsWithoutImprovement = 0;
  } else {
    state.epochsWithoutImprovement++;
  }
}
