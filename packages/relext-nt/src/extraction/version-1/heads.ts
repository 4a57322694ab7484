// The heads of a version 1 extractor: a tag for each token, and a class for each pair of spans.
import { tf, zeros, type Graph, type Scope, type Values } from '@fewlabel/nn-runtime';
import type { Window, WordSpan } from '../windows.js';

/** The first and last token of each span, and the mean of the tokens between the spans. */
const POOLS = 5;

export const POOLING_INPUT: Graph['inputs'] = {
  pooling: { shape: ['pairs', POOLS, 'rows', 'length'] },
};

/** Two spans in the order of the text. */
export type SpanPair = readonly [first: WordSpan, second: WordSpan];

export interface PositionedPair {
  readonly window: Window;
  readonly spans: SpanPair;
  /** Where the window starts among all the tokens. */
  readonly start: number;
}

function applyDense({ inputs }: Scope, name: string, x: tf.Tensor): tf.Tensor {
  return tf.add(tf.matMul(x, inputs[`${name}.weight`], false, true), inputs[`${name}.bias`]);
}

/** `vectors` has a row for each token. */
export function computeTagLogits(scope: Scope, vectors: tf.Tensor): tf.Tensor {
  return applyDense(scope, 'tag', vectors);
}

export function computePairLogits(scope: Scope, vectors: tf.Tensor): tf.Tensor {
  const { pooling } = scope.inputs;
  const [pairs, width] = [pooling.shape[0], vectors.shape[1] as number];
  const pooled = tf.matMul(tf.reshape(pooling, [pairs * POOLS, -1]), vectors);
  const pools = tf.split(tf.reshape(pooled, [pairs, -1]), [2 * width, 2 * width, width], 1);
  const [first, second, between] = ['first', 'second', 'between'].map((name, at) =>
    applyDense(scope, name, pools[at]),
  );
  const product = applyDense(scope, 'product', tf.mul(first, second));
  return applyDense(
    scope,
    'pair',
    scope.gelu(tf.add(tf.add(first, second), tf.add(between, product))),
  );
}

/** The `pooling` input, for tokens in a grid of this shape. */
export function poolPairs(
  pairs: readonly PositionedPair[],
  [rows, length]: readonly number[],
): Values {
  const pooling = zeros(pairs.length, POOLS, rows, length);
  pairs.forEach(({ window, spans, start }, index) => {
    const [a, b, c, d] = spans.flat().map((word) => start + window.tokenStarts[word]);
    [
      [a, a + 1],
      [b - 1, b],
      [c, c + 1],
      [d - 1, d],
      [b, c],
    ].forEach(([from, to], pool) => {
      const offset = (index * POOLS + pool) * rows * length;
      pooling.data.fill(1 / (to - from), offset + from, offset + to);
    });
  });
  return pooling;
}

/** Every two of the spans that do not overlap. */
export function listSpanPairs(spans: readonly WordSpan[]): SpanPair[] {
  const distinct = [...new Map(spans.map((span) => [span.join(), span])).values()];
  return distinct.flatMap((first) =>
    distinct.filter((second) => first[1] <= second[0]).map((second): SpanPair => [first, second]),
  );
}
