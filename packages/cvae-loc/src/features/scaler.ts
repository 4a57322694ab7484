// Feature scaling, fitted on the training set and stored with the model.

export interface Scaler {
  readonly mean: Float32Array;
  readonly gain: Float32Array;
  /** Scaled values are clipped to ±`clipLimit`. */
  readonly clipLimit: number;
  /** Clipped values are then moved this far towards 0, but not past it. */
  readonly deadZone?: number;
}

const MAX_DEVIATIONS = 5;
/**
 * Added to each standard deviation, as a fraction of their RMS, to bound the gain of near-constant
 * features.
 */
const MIN_RELATIVE_DEVIATION = 0.01;

export class FeatureMoments {
  readonly #sums: Float64Array;
  readonly #squares: Float64Array;
  #count = 0;

  constructor(readonly width: number) {
    this.#sums = new Float64Array(width);
    this.#squares = new Float64Array(width);
  }

  add(rows: Float32Array): void {
    const [sums, squares, { width }] = [this.#sums, this.#squares, this];
    for (let offset = 0; offset < rows.length; this.#count++) {
      for (let j = 0; j < width; j++, offset++) {
        sums[j] += rows[offset];
        squares[j] += rows[offset] * rows[offset];
      }
    }
  }

  #computeRootMean(values: Float64Array): number {
    return Math.sqrt(values.reduce((sum, value) => sum + value, 0) / this.width) || 1;
  }

  /** Scales each feature to mean 0 and standard deviation 1. */
  createStandardScaler(): Scaler {
    const mean = this.#sums.map((sum) => sum / this.#count);
    const variances = this.#squares.map((sum, j) => Math.max(0, sum / this.#count - mean[j] ** 2));
    const minDeviation = MIN_RELATIVE_DEVIATION * this.#computeRootMean(variances);
    const gain = Float32Array.from(
      variances,
      (variance) => 1 / (Math.sqrt(variance) + minDeviation),
    );
    return { mean: Float32Array.from(mean), gain, clipLimit: MAX_DEVIATIONS };
  }

  /** Scales all features by one factor, to the given root mean square. */
  createUniformScaler(rootMeanSquare = 1): Scaler {
    const gain =
      rootMeanSquare / this.#computeRootMean(this.#squares.map((sum) => sum / this.#count));
    const mean = new Float32Array(this.width);
    return { mean, gain: mean.map(() => gain), clipLimit: Number.MAX_VALUE };
  }
}

/** Writes the scaled columns from `first` to `end` of every row into `out`, from its start. */
export function scaleInto(
  { mean, gain, clipLimit, deadZone }: Scaler,
  rows: Float32Array,
  out: Float32Array,
  first = 0,
  end = mean.length,
): void {
  for (let row = 0, offset = 0; row < rows.length; row += mean.length) {
    for (let j = first; j < end; j++) {
      const value = (rows[row + j] - mean[j]) * gain[j];
      const clipped = value > clipLimit ? clipLimit : value < -clipLimit ? -clipLimit : value;
      out[offset++] = deadZone
        ? clipped - Math.max(-deadZone, Math.min(deadZone, clipped))
        : clipped;
    }
  }
}
