// The fixed hidden layer of an extreme learning machine, which maps inputs to the matrix H.
import { isDeepStrictEqual } from 'node:util';
import {
  applyElementwise,
  multiplyLarge,
  ResidentMatrix,
  rowOf,
  toFloat64,
  zeros,
  type Matrix,
} from '@fewlabel/linalg-core';

/** The nonlinearity of the hidden nodes. */
export type Activation = 'sigmoid' | 'relu' | 'rbf';

/** The parameters of a `HiddenLayer`. */
export interface LayerState {
  /** The nonlinearity of the nodes. */
  readonly activation: Activation;
  /** The number of inputs per row. */
  readonly inputs: number;
  /** Input j becomes (x − means[j]) · factors[j] before anything else. */
  readonly scaling?: { readonly means: Float64Array; readonly factors: Float64Array };
  /**
   * A column per node, with the coefficients of [x, ‖x‖², 1]. That covers both affine and radial nodes.
   * With fewer rows than `inputs` + 2, x is only the first inputs.
   */
  readonly weights: Matrix;
  /** Multiplies every node's output. */
  readonly gain: number;
  /** Inputs from this index on are also direct links to the output weights. */
  readonly firstLink: number;
  /** A constant last output, or 0 for none. A large value makes the ridge penalty on it negligible. */
  readonly intercept: number;
}

/** Up to this many rows, copying the weights for a product would cost more than using them. */
const MAX_RESIDENT_ROWS = 8;

/** An activation's derivative, from its output. */
const DERIVATIVES: Record<Activation, (output: number) => number> = {
  sigmoid: (output) => output * (1 - output),
  relu: (output) => (output > 0 ? 1 : 0),
  rbf: (output) => output,
};

/** Fixed hidden nodes, optional direct links and an optional intercept. */
export class HiddenLayer {
  /** Values per row of `outputs`: nodes, then direct links, then the intercept. */
  readonly width: number;
  #resident?: ResidentMatrix;

  /**
   * Creates a layer from its parameters.
   *
   * @param state - The parameters, which must not change afterwards.
   * @example
   * const weights = rbfWeights(fromRows([[0, 0]]), () => 1);
   * new HiddenLayer({ activation: 'rbf', inputs: 2, weights, gain: 1, firstLink: 2, intercept: 0 });
   */
  constructor(readonly state: LayerState) {
    const { weights, inputs, firstLink, intercept } = state;
    this.width = weights.columns + inputs - firstLink + (intercept === 0 ? 0 : 1);
  }

  #scale(inputs: Matrix): Matrix {
    if (!this.state.scaling) return inputs;
    const { means, factors } = this.state.scaling;
    const { rows, columns, data } = inputs;
    const scaled = zeros(rows, columns);
    for (let i = 0, at = 0; i < rows; i++) {
      for (let j = 0; j < columns; j++, at++) scaled.data[at] = (data[at] - means[j]) * factors[j];
    }
    return scaled;
  }

  async #activate({ rows, columns, data }: Matrix): Promise<Matrix> {
    const { weights, activation } = this.state;
    const used = weights.rows - 2;
    const augmented = zeros(rows, weights.rows);
    for (let i = 0, to = 0; i < rows; i++) {
      let squaredNorm = 0;
      for (let at = i * columns, end = at + used; at < end; at++) {
        augmented.data[to++] = data[at];
        squaredNorm += data[at] * data[at];
      }
      augmented.data[to++] = squaredNorm;
      augmented.data[to++] = 1;
    }
    const sums =
      rows > MAX_RESIDENT_ROWS
        ? await multiplyLarge(augmented, weights)
        : (this.#resident ??= new ResidentMatrix(toFloat64(weights))).leftMultiply(augmented);
    return applyElementwise(sums, activation === 'rbf' ? 'exp' : activation);
  }

  /**
   * Computes the hidden outputs H.
   *
   * @param inputs - One row per sample.
   * @returns A matrix with `width` columns.
   * @example
   * const hidden = await layer.outputs(fromRows([[0.5, 1]]));
   */
  async outputs(inputs: Matrix): Promise<Matrix> {
    const { gain, firstLink, intercept } = this.state;
    const scaled = this.#scale(inputs);
    const nodes = await this.#activate(scaled);
    if (gain === 1 && this.width === nodes.columns) return nodes;
    const hidden = zeros(inputs.rows, this.width);
    const [out, activations, linked] = [hidden.data, nodes.data, scaled.data];
    for (let i = 0, from = 0, to = 0; i < inputs.rows; i++) {
      for (const end = from + nodes.columns; from < end;) out[to++] = gain * activations[from++];
      for (let j = firstLink; j < inputs.columns; j++) out[to++] = linked[i * inputs.columns + j];
      if (intercept !== 0) out[to++] = intercept;
    }
    return hidden;
  }

  /**
   * Computes, for each row i, the gradient of h(x) · outputWeights[i] with respect to x.
   *
   * @param inputs - One row per sample.
   * @param outputWeights - One row of `width` weights per sample.
   * @returns A matrix with the shape of `inputs`.
   * @example
   * await layer.gradients(fromRows([[0.5, 1]]), fromRows([[1]]));
   */
  async gradients(inputs: Matrix, outputWeights: Matrix): Promise<Matrix> {
    const { weights, activation, gain, firstLink, scaling } = this.state;
    const scaled = this.#scale(inputs);
    const slopes = await this.#activate(scaled);
    const getDerivative = DERIVATIVES[activation];
    for (let i = 0; i < inputs.rows; i++) {
      const [row, beta] = [rowOf(slopes, i), rowOf(outputWeights, i)];
      for (let node = 0; node < row.length; node++)
        row[node] = getDerivative(row[node]) * gain * beta[node];
    }
    const augmented = await multiplyLarge(slopes, weights, { transposeB: true });
    const used = weights.rows - 2;
    const gradients = zeros(inputs.rows, inputs.columns);
    for (let i = 0; i < inputs.rows; i++) {
      const [out, x, back, beta] = [gradients, scaled, augmented, outputWeights].map((source) =>
        rowOf(source, i),
      );
      for (let j = 0; j < used; j++) out[j] = back[j] + 2 * x[j] * back[used];
      for (let j = firstLink; j < out.length; j++) out[j] += beta[weights.columns + j - firstLink];
      if (scaling) for (let j = 0; j < out.length; j++) out[j] *= scaling.factors[j];
    }
    return gradients;
  }

  /**
   * Compares the parameters of two layers.
   *
   * @param other - Another layer.
   * @returns Whether they are identical.
   * @example
   * model.layer.equals(model.blank().layer); // true
   */
  equals(other: HiddenLayer): boolean {
    return isDeepStrictEqual(this.state, other.state);
  }
}
