// The conditional VAE of DGAM (Shi et al. 2020), which models features x given attention λ.
import { Random } from '@fewlabel/core';
import { tf, zeros, type NamedValues, type Values } from '@fewlabel/nn-runtime';
import { applyDense, initDenseLayers, type Weights } from './layers.js';

export interface CvaeSizes {
  readonly latent: number;
  readonly hidden: number;
}

export const PAPER_CVAE: CvaeSizes = { latent: 128, hidden: 128 };
/** The prior is N(rλ · 1, I), and the divergence from it has the weight β. */
const [R, BETA] = [1, 0.1];
const NOISE_OFFSET_COUNT = 1 << 18;

export function initCvaeWeights(
  width: number,
  random: Random,
  { latent, hidden } = PAPER_CVAE,
): NamedValues {
  return initDenseLayers(
    {
      'cvae/encoder0': [width + 1, hidden],
      'cvae/encoder1': [hidden, hidden],
      'cvae/encoder2': [hidden, 2 * latent],
      'cvae/decoder0': [latent + 1, hidden],
      'cvae/decoder1': [hidden, hidden],
      'cvae/decoder2': [hidden, width],
    },
    random,
  );
}

function applyMlp(weights: Weights, name: string, x: tf.Tensor, attention: tf.Tensor): tf.Tensor {
  const first = tf.relu(applyDense(weights, `cvae/${name}0`, tf.concat([x, attention], 1)));
  return applyDense(weights, `cvae/${name}2`, tf.relu(applyDense(weights, `cvae/${name}1`, first)));
}

function computeDecodingError(
  weights: Weights,
  x: tf.Tensor,
  z: tf.Tensor,
  attention: tf.Tensor,
): tf.Tensor {
  return tf.mean(tf.square(tf.sub(x, applyMlp(weights, 'decoder', z, attention))), 1, true);
}

/** For each row, (x − f(z, λ))² + β · ½[(μ − rλ)² + s² − ln s² − 1], each a mean over its dimensions. */
export function computeCvaeLoss(
  weights: Weights,
  x: tf.Tensor,
  attention: tf.Tensor,
  noise: tf.Tensor,
): tf.Tensor {
  const [mean, logVariance] = tf.split(applyMlp(weights, 'encoder', x, attention), 2, 1);
  const z = tf.add(mean, tf.mul(tf.exp(tf.mul(logVariance, 0.5)), noise));
  const varianceTerm = tf.sub(tf.sub(tf.exp(logVariance), logVariance), 1);
  const divergence = tf.mean(
    tf.add(tf.square(tf.sub(mean, tf.mul(attention, R))), varianceTerm),
    1,
    true,
  );
  return tf.add(computeDecodingError(weights, x, z, attention), tf.mul(divergence, BETA / 2));
}

/**
 * The per-row error of decoding a sample from the prior. Its gradient reaches λ directly and
 * through z.
 */
export function computeReconstructionLoss(
  weights: Weights,
  x: tf.Tensor,
  attention: tf.Tensor,
  noise: tf.Tensor,
): tf.Tensor {
  return computeDecodingError(weights, x, tf.add(tf.mul(attention, R), noise), attention);
}

/**
 * Standard normal noise, sampled as a random window of one precomputed series to avoid per-step
 * generation.
 */
export class LatentNoise {
  #series: Float32Array = new Float32Array();

  constructor(private readonly sizes = PAPER_CVAE) {}

  draw(rows: number, random: Random): Values {
    const size = rows * this.sizes.latent;
    if (this.#series.length < NOISE_OFFSET_COUNT + size) {
      const source = new Random();
      this.#series = zeros(NOISE_OFFSET_COUNT + 2 * size).data.map(() => source.normal());
    }
    const start = random.integer(NOISE_OFFSET_COUNT);
    return { data: this.#series.subarray(start, start + size), shape: [rows, this.sizes.latent] };
  }
}
