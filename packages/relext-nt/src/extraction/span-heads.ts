// The heads on one unmarked pass of the encoder. They score spans as names, and ordered pairs of spans as relations.
import type { Random } from '@fewlabel/core';
import { tf, zeros, type Parameter, type Scope } from '@fewlabel/nn-runtime';
import type { EncoderPass } from '@fewlabel/text-encoder';
import { createRandomTensor, initializeSoftmaxHead } from '../training/tuning.js';
import { DISTANCE_BUCKET_COUNT } from './span-inputs.js';

export const PAIR_WIDTH = 256;
const POINTER_WIDTH = 64;
const OUTPUT_DEVIATION = 0.01;
/** The initial logit of a span. Under 1% of all spans are names. */
const INITIAL_NAME_LOGIT = -5;
/** The distance embeddings start at 0 and have no fan-in, so Adam needs larger steps for them. */
const DISTANCE_RATE_FACTOR = 5;
/** Adam changes a layer's output in proportion to its input count, so wider layers get a lower rate. */
const getRateFactor = (inputCount: number): number =>
  Math.min(1, Math.sqrt(PAIR_WIDTH / inputCount));

export function initializeSpanHeads(
  width: number,
  classPriors: readonly number[],
  typeCount: number,
  random: Random,
): Record<string, Parameter> {
  const createLayer = (
    name: string,
    outputs: number,
    inputs: number,
    deviation = 0.5 / Math.sqrt(inputs),
  ): Record<string, Parameter> => ({
    [`${name}.weight`]: {
      ...createRandomTensor([outputs, inputs], () => random.normal(0, deviation)),
      rateFactor: getRateFactor(inputs),
    },
    [`${name}.bias`]: zeros(outputs),
  });
  return {
    ...initializeSoftmaxHead(PAIR_WIDTH, classPriors, random),
    ...createLayer('name.pointers', 2 * POINTER_WIDTH, width),
    ...createLayer('name.ends', 2, width, OUTPUT_DEVIATION),
    'name.lengths': {
      ...createRandomTensor([DISTANCE_BUCKET_COUNT], () => INITIAL_NAME_LOGIT),
      rateFactor: DISTANCE_RATE_FACTOR,
    },
    ...(typeCount > 0 && createLayer('name.type', typeCount, 2 * width, OUTPUT_DEVIATION)),
    ...createLayer('pair.roles', 2 * PAIR_WIDTH, 2 * width),
    ...createLayer('pair.product', PAIR_WIDTH, PAIR_WIDTH),
    ...createLayer('pair.between', PAIR_WIDTH, width),
    'pair.distances': {
      ...zeros(2 * DISTANCE_BUCKET_COUNT, PAIR_WIDTH),
      rateFactor: DISTANCE_RATE_FACTOR,
    },
    ...createLayer('triple.relation', classPriors.length, PAIR_WIDTH, OUTPUT_DEVIATION),
    ...createLayer('triple.link', 1, PAIR_WIDTH, OUTPUT_DEVIATION),
  };
}

export class SpanHeads {
  /** `vectors` has a row for each token, in row-major order. `pass` supplies the weights. */
  constructor(
    private readonly scope: Scope,
    private readonly pass: EncoderPass,
    readonly vectors: tf.Tensor,
  ) {}

  #applyDense(name: string, x: tf.Tensor): tf.Tensor {
    const [weight, bias] = ['weight', 'bias'].map((kind) => this.pass.getWeight(`${name}.${kind}`));
    return tf.add(tf.matMul(x, weight, false, true), bias);
  }

  /** Token-pair scoring, as in GlobalPointer (Su et al. 2022): a logit for each of the `CANDIDATE_INPUTS`. */
  computeNameLogits(): tf.Tensor {
    const { passages, candidateCells, candidateLengths } = this.scope.inputs;
    const [rows, length] = passages.shape;
    const [queries, keys] = tf
      .split(this.#applyDense('name.pointers', this.vectors), 2, 1)
      .map((pointers) => tf.reshape(pointers, [rows, length, POINTER_WIDTH]));
    const [starts, ends] = tf.split(this.#applyDense('name.ends', this.vectors), 2, 1);
    const grid = tf.add(
      tf.mul(tf.matMul(queries, keys, false, true), 1 / Math.sqrt(POINTER_WIDTH)),
      tf.add(tf.reshape(starts, [rows, length, 1]), tf.reshape(ends, [rows, 1, length])),
    );
    return tf.add(
      tf.gather(tf.reshape(grid, [-1]), candidateCells),
      tf.gather(this.pass.getWeight('name.lengths'), candidateLengths),
    );
  }

  /** The vectors of each span's first and last token, concatenated. */
  #gatherSpans(): tf.Tensor {
    const { firstTokens, lastTokens } = this.scope.inputs;
    return tf.concat(
      [tf.gather(this.vectors, firstTokens), tf.gather(this.vectors, lastTokens)],
      1,
    );
  }

  computeTypeLogits(): tf.Tensor {
    return this.#applyDense('name.type', this.#gatherSpans());
  }

  /**
   * For each of the `PAIR_INPUTS`: `logits` of the softmax over labels, which assumes that both spans are
   * entities, and `tripleLogits`, an independent logit for each label that is also trained on wrong spans.
   * `features` includes the `phrases` input, if there is one.
   */
  scorePairs(): { features: tf.Tensor; logits: tf.Tensor; tripleLogits: tf.Tensor } {
    const { heads, tails, distances, between, phrases } = this.scope.inputs;
    const [asHead, asTail] = tf.split(this.#applyDense('pair.roles', this.#gatherSpans()), 2, 1);
    const [head, tail] = [tf.gather(asHead, heads), tf.gather(asTail, tails)];
    const terms = [
      head,
      tail,
      this.#applyDense('pair.product', tf.mul(head, tail)),
      tf.gather(this.pass.getWeight('pair.distances'), distances),
      tf.matMul(
        tf.reshape(between, [heads.shape[0], -1]),
        this.#applyDense('pair.between', this.vectors),
      ),
    ];
    const hidden = this.scope.gelu(terms.reduce((sum, term) => tf.add(sum, term)));
    const features = phrases ? tf.concat([hidden, phrases], 1) : hidden;
    const logits = this.#applyDense('head', features);
    // The log probability is a constant here, so that wrong spans do not shift the softmax towards "no relation".
    const tripleLogits = tf.add(
      this.scope.fixed(() => tf.logSoftmax(logits)),
      tf.add(this.#applyDense('triple.relation', hidden), this.#applyDense('triple.link', hidden)),
    );
    return { features, logits, tripleLogits };
  }
}
