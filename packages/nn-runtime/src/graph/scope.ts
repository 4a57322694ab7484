// Fused layers. Each engine implements the forward pass; the gradients are defined here.
import { tf } from './tf.js';
import type { Values } from './values.js';

/** The forward operations that each engine implements. They need no gradients. */
export interface Primitives {
  constant(values: Values): tf.Tensor;
  /** 0 with probability `rate`, else 1 / (1 − rate). */
  dropoutMask(shape: readonly number[], rate: number): tf.Tensor;
  /** x W, or x Wᵀ when `transposed`. */
  multiplyByConstant(x: tf.Tensor, weights: Values, transposed: boolean): tf.Tensor;
  /** Layer normalization over the last axis, and each row's 1 / σ. */
  normalize(
    x: tf.Tensor,
    scale: tf.Tensor,
    shift: tf.Tensor,
    epsilon: number,
  ): [tf.Tensor, tf.Tensor];
  gelu(x: tf.Tensor): tf.Tensor;
}

/** `forward` as a differentiable op. It returns its value, and the tensors that `backward` needs. */
function withGradient(
  inputs: tf.Tensor[],
  forward: () => [value: tf.Tensor, ...saved: tf.Tensor[]],
  backward: (dy: tf.Tensor, saved: tf.Tensor[]) => tf.Tensor[],
): tf.Tensor {
  return tf.customGrad((...args) => {
    const [value, ...saved] = forward();
    (args.at(-1) as tf.GradSaveFunc)(saved);
    return { value, gradFunc: backward };
  })(...inputs);
}

/** A graph's access to its inputs, to constant weights and to the fused layers. */
export class Scope {
  readonly #primitives: Primitives;

  /** @internal An engine creates the scope. */
  constructor(
    /** The graph's inputs, by name. */
    readonly inputs: Readonly<Record<string, tf.Tensor>>,
    primitives: Primitives,
  ) {
    this.#primitives = primitives;
  }

  /** @internal Returns a scope that also has `inputs`. */
  addInputs(inputs: Readonly<Record<string, tf.Tensor>>): Scope {
    return new Scope({ ...this.inputs, ...inputs }, this.#primitives);
  }

  /**
   * Embeds a constant in the graph.
   *
   * @param values - A tensor that does not change during the lifetime of the program.
   * @returns The constant.
   * @example
   * tf.gather(scope.constant(table), scope.inputs.ids);
   */
  constant(values: Values): tf.Tensor {
    return this.#primitives.constant(values);
  }

  /**
   * Stops gradients.
   *
   * @param compute - Builds a tensor.
   * @returns The result of `compute`, through which no gradient flows.
   * @example
   * const target = scope.fixed(() => tf.softmax(logits));
   */
  fixed(compute: () => tf.Tensor): tf.Tensor {
    return withGradient(
      [],
      () => [compute()],
      () => [],
    );
  }

  /**
   * Applies inverted dropout, with a new mask in every run.
   *
   * @param x - The input.
   * @param rate - The probability of zeroing an element, in [0, 1).
   * @returns The masked input, scaled by 1 / (1 − rate).
   * @example
   * scope.dropout(hidden, 0.1);
   */
  dropout(x: tf.Tensor, rate: number): tf.Tensor {
    return rate === 0 ? x : tf.mul(x, this.#primitives.dropoutMask(x.shape, rate));
  }

  /**
   * Multiplies by constant weights, at the engine's precision.
   *
   * @param x - A matrix of shape [rows, inputs].
   * @param weights - W, of shape [outputs, inputs].
   * @returns x Wᵀ.
   * @example
   * scope.frozenDense(scope.inputs.x, weights);
   */
  frozenDense(x: tf.Tensor, weights: Values): tf.Tensor {
    return withGradient(
      [x],
      () => [this.#primitives.multiplyByConstant(x, weights, true)],
      (dy) => [this.#primitives.multiplyByConstant(dy, weights, false)],
    );
  }

  /**
   * Applies layer normalization. With g = dy · scale, dx = (g − mean(g) − x̂ · mean(g x̂)) / σ.
   *
   * @param x - A matrix whose rows are normalized.
   * @param scale - The gain of each column.
   * @param shift - The bias of each column.
   * @param epsilon - Added to the variance.
   * @returns x̂ · scale + shift.
   * @example
   * scope.layerNorm(hidden, scale, shift, 1e-12);
   */
  layerNorm(x: tf.Tensor, scale: tf.Tensor, shift: tf.Tensor, epsilon: number): tf.Tensor {
    const primitives = this.#primitives;
    return withGradient(
      [x, scale, shift],
      () => [primitives.normalize(x, scale, shift, epsilon)[0], x, scale],
      (dy, [x, scale]) => {
        const [normalized, inverseDeviation] = primitives.normalize(
          x,
          tf.onesLike(scale),
          tf.zerosLike(scale),
          epsilon,
        );
        const scaled = tf.mul(dy, scale);
        const projection = tf.mul(normalized, tf.mean(tf.mul(scaled, normalized), -1, true));
        const centered = tf.sub(tf.sub(scaled, projection), tf.mean(scaled, -1, true));
        return [
          tf.mul(centered, inverseDeviation),
          tf.sum(tf.mul(dy, normalized), 0),
          tf.sum(dy, 0),
        ];
      },
    );
  }

  /**
   * Applies the exact GELU, whose derivative is Φ(x) + x φ(x).
   *
   * @param x - The input.
   * @returns x Φ(x).
   * @example
   * scope.gelu(hidden);
   */
  gelu(x: tf.Tensor): tf.Tensor {
    return withGradient(
      [x],
      () => [this.#primitives.gelu(x), x],
      (dy, [x]) => {
        const z = tf.mul(x, Math.SQRT1_2);
        const gaussian = tf.exp(tf.sub(Math.log(2 / Math.sqrt(Math.PI)), tf.square(z)));
        return [tf.mul(dy, tf.mul(tf.add(tf.add(tf.erf(z), tf.mul(z, gaussian)), 1), 0.5))];
      },
    );
  }
}
