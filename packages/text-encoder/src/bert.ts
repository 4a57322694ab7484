// The BERT encoder (Devlin et al. 2019), over rows that each hold several passages and little padding.
import { tf, type Graph, type NamedValues, type Scope } from '@fewlabel/nn-runtime';

/** The hyperparameters of a BERT encoder. */
export interface Architecture {
  /** The number of transformer layers. */
  readonly layers: number;
  /** The number of attention heads. */
  readonly heads: number;
  /** The hidden size. */
  readonly width: number;
  /** The epsilon of layer normalization. */
  readonly epsilon: number;
}

/** A BERT encoder as plain data. */
export interface Encoder {
  /** Its hyperparameters. */
  readonly architecture: Architecture;
  /** Its constant weights. A graph input of the same name, being trainable, takes precedence. */
  readonly weights: NamedValues;
  /** If set, the pass starts at the layer of this index, from the `hidden` input instead of the tokens. */
  readonly firstLayer?: number;
}

/** The dense layers of a transformer layer: fused query, key and value; attention output; the two feed-forward layers. */
export const DENSE_LAYERS = ['attention', 'mix', 'expand', 'contract'] as const;
const MASKED = -1e4;

/** The graph inputs that `EncoderPass` reads and `packPassages` fills. */
export const PASSAGE_INPUTS: Graph['inputs'] = {
  tokens: { shape: ['rows', 'length'], dtype: 'int32' },
  positions: { shape: ['rows', 'length'], dtype: 'int32' },
  /** A token attends to those in its row with the same number. */
  passages: { shape: ['rows', 'length'], dtype: 'int32' },
};

/**
 * Declares the graph inputs that `EncoderPass` reads for an encoder.
 *
 * @param encoder - The encoder.
 * @returns The `PASSAGE_INPUTS` and, if it has a `firstLayer`, `hidden`: the output of the layer below.
 * @example
 * const graph = { inputs: declareEncoderInputs(encoder), build };
 */
export function declareEncoderInputs({ architecture, firstLayer }: Encoder): Graph['inputs'] {
  return firstLayer === undefined
    ? PASSAGE_INPUTS
    : { ...PASSAGE_INPUTS, hidden: { shape: ['rows', 'length', architecture.width] } };
}

/**
 * Removes an encoder's upper layers.
 *
 * @param encoder - The encoder, which is not modified.
 * @param layerCount - The maximum number of layers to retain.
 * @returns An encoder that shares the embeddings and the first `layerCount` layers.
 * @example
 * const shallow = truncateEncoder(await loadPretrained('FacebookAI/roberta-base'), 6);
 */
export function truncateEncoder<Model extends Encoder>(encoder: Model, layerCount: number): Model {
  const layers = Math.min(layerCount, encoder.architecture.layers);
  const weights = Object.entries(encoder.weights).filter(
    ([name]) => Number(/^layer(\d+)\./.exec(name)?.[1] ?? -1) < layers,
  );
  return {
    ...encoder,
    architecture: { ...encoder.architecture, layers },
    weights: Object.fromEntries(weights),
  };
}

/** One forward pass of an encoder within a graph. */
export class EncoderPass {
  /**
   * Binds an encoder to a graph's scope.
   *
   * @param scope - Must have the `PASSAGE_INPUTS`. Inputs `<layer>.down` and `<layer>.up` are LoRA adapters.
   * @param encoder - The architecture and weights.
   * @param dropout - The hidden dropout rate.
   * @example
   * const build = (scope) => ({ vectors: new EncoderPass(scope, encoder).run() });
   */
  constructor(
    private readonly scope: Scope,
    private readonly encoder: Encoder,
    private readonly dropout = 0,
  ) {}

  /**
   * Looks up a weight.
   *
   * @param name - Such as `layer0.mix.bias`.
   * @returns The graph input of that name, or else the encoder's constant.
   * @example
   * pass.getWeight('embedding.words');
   */
  getWeight(name: string): tf.Tensor {
    return this.scope.inputs[name] ?? this.scope.constant(this.encoder.weights[name]);
  }

  /** x Wᵀ + b, plus x Aᵀ Bᵀ where the layer has a low-rank adapter. */
  #applyDense(x: tf.Tensor, name: string): tf.Tensor {
    const {
      [`${name}.weight`]: trained,
      [`${name}.down`]: down,
      [`${name}.up`]: up,
    } = this.scope.inputs;
    const product = trained
      ? tf.matMul(x, trained, false, true)
      : this.scope.frozenDense(x, this.encoder.weights[`${name}.weight`]);
    const y = tf.add(product, this.getWeight(`${name}.bias`));
    return down ? tf.add(y, tf.matMul(tf.matMul(x, down, false, true), up, false, true)) : y;
  }

  #applyLayerNorm(x: tf.Tensor, name: string): tf.Tensor {
    return this.scope.layerNorm(
      x,
      this.getWeight(`${name}.weight`),
      this.getWeight(`${name}.bias`),
      this.encoder.architecture.epsilon,
    );
  }

  /** Self-attention. Tokens are in column-major order, so ONNX Runtime's MatMul reads each head without a copy. */
  #applyAttention(x: tf.Tensor, layer: string, mask: tf.Tensor): tf.Tensor {
    const { heads, width } = this.encoder.architecture;
    const [rows, , length] = mask.shape;
    const [queries, keys, values] = tf
      .split(this.#applyDense(x, `${layer}.attention`), 3, 1)
      .map((tensor) => tf.transpose(tf.reshape(tensor, [length, rows, heads, -1]), [1, 2, 0, 3]));
    const scores = tf.mul(tf.matMul(queries, keys, false, true), 1 / Math.sqrt(width / heads));
    const attended = tf.matMul(tf.softmax(tf.add(scores, mask)), values);
    return tf.reshape(tf.transpose(attended, [2, 0, 1, 3]), [-1, width]);
  }

  /** The position-wise sublayers: attention output, feed-forward network and their layer norms. */
  #applyFeedForward(x: tf.Tensor, attended: tf.Tensor, layer: string): tf.Tensor {
    const { scope, dropout } = this;
    const mixed = this.#applyLayerNorm(
      tf.add(x, scope.dropout(this.#applyDense(attended, `${layer}.mix`), dropout)),
      `${layer}.mixNorm`,
    );
    const change = this.#applyDense(
      scope.gelu(this.#applyDense(mixed, `${layer}.expand`)),
      `${layer}.contract`,
    );
    return this.#applyLayerNorm(
      tf.add(mixed, scope.dropout(change, dropout)),
      `${layer}.outputNorm`,
    );
  }

  /** The input of the first layer, with tokens in column-major order. */
  #buildInput(): tf.Tensor {
    const { tokens, positions, hidden } = this.scope.inputs;
    if (this.encoder.firstLayer !== undefined)
      return tf.reshape(tf.transpose(hidden, [1, 0, 2]), [-1, this.encoder.architecture.width]);
    const lookUp = (table: string, ids: tf.Tensor): tf.Tensor =>
      tf.gather(this.getWeight(table), tf.reshape(tf.transpose(ids), [-1]));
    const embedded = tf.add(
      lookUp('embedding.words', tokens),
      lookUp('embedding.positions', positions),
    );
    return this.scope.dropout(this.#applyLayerNorm(embedded, 'embedding.norm'), this.dropout);
  }

  /**
   * Builds the forward pass.
   *
   * @param pooling - Weights of shape [vectors, tokens]. They apply after the last attention, so that the
   * position-wise sublayers of the last layer run only on the pooled vectors.
   * @returns A row for each token in row-major order or, with `pooling`, for each pooled vector.
   * @example
   * const vectors = new EncoderPass(scope, encoder).run();
   */
  run(pooling?: tf.Tensor): tf.Tensor {
    const { passages } = this.scope.inputs;
    const { layers } = this.encoder.architecture;
    const [rows, length] = passages.shape;
    const isSamePassage = tf.equal(
      tf.reshape(passages, [rows, 1, length, 1]),
      tf.reshape(passages, [rows, 1, 1, length]),
    );
    const mask = tf.mul(tf.sub(1, tf.cast(isSamePassage, 'float32')), MASKED);
    let x = this.#buildInput();
    const toRowMajor = (vectors: tf.Tensor): tf.Tensor =>
      tf.reshape(tf.transpose(tf.reshape(vectors, [length, rows, -1]), [1, 0, 2]), vectors.shape);
    for (let index = this.encoder.firstLayer ?? 0; index < layers; index++) {
      const pool = (vectors: tf.Tensor): tf.Tensor =>
        pooling && index === layers - 1 ? tf.matMul(pooling, toRowMajor(vectors)) : vectors;
      x = this.#applyFeedForward(
        pool(x),
        pool(this.#applyAttention(x, `layer${index}`, mask)),
        `layer${index}`,
      );
    }
    return pooling ? x : toRowMajor(x);
  }
}
