// A pretrained sentence encoder, supplied by the caller, as additional inputs.
import { FewlabelError, reportProgress, type RunControls } from '@fewlabel/core';
import { memoize } from '../columns/memoize.js';
import { messages } from '../messages/index.js';

/** Turns a text into an embedding. `loadSentenceEncoder` of `@fewlabel/text-encoder` returns one. */
export interface SentenceEncoder {
  /** The name that a saved model passes to `loadEncoder`. */
  readonly name: string;
  /** Returns a unit vector, which must depend only on `text`. */
  encode(text: string): Promise<Float32Array>;
  /** The same encoder with mean pooling, which models of format version 1 were trained with. */
  withMeanPooling?(): SentenceEncoder;
  /** Called by the model's `dispose`, for an encoder that `loadEncoder` returned. */
  dispose?(): void;
}

export interface SentenceState {
  readonly name: string;
  /** The embedding of `PROBE_TEXT`, which detects a changed encoder. */
  readonly probe: Float32Array;
}

export const PROBE_TEXT = 'Smoke filled the cabin after takeoff. 起飞后客舱冒烟。';
/** Quantized arithmetic differs slightly between processors. */
const MIN_PROBE_COSINE = 0.995;

async function matchesProbe(encoder: SentenceEncoder, { probe }: SentenceState): Promise<boolean> {
  const vector = await encoder.encode(PROBE_TEXT);
  // For unit vectors, the squared distance is 2 − 2 × cosine. A static encoder may also return zeros.
  const squaredDistance = vector.reduce((sum, value, j) => sum + (value - probe[j]) ** 2, 0);
  return vector.length === probe.length && squaredDistance <= 2 - 2 * MIN_PROBE_COSINE;
}

export class SentenceLayer {
  readonly #encodeText: (text: string) => Promise<Float32Array>;

  private constructor(
    readonly state: SentenceState,
    readonly encoder: SentenceEncoder,
  ) {
    // Training encodes each text twice, and a report is often learned after it is predicted.
    this.#encodeText = memoize((text) => encoder.encode(text));
  }

  static async create(encoder: SentenceEncoder): Promise<SentenceLayer> {
    const probe = await encoder.encode(PROBE_TEXT);
    return new SentenceLayer({ name: encoder.name, probe }, encoder);
  }

  /** Loads the encoder of the model in `directory`, and checks that its output is unchanged. */
  static async load(
    state: SentenceState,
    directory: string,
    loadEncoder?: (name: string) => Promise<SentenceEncoder>,
  ): Promise<SentenceLayer> {
    const [{ name }, location] = [state, { file: directory }];
    if (!loadEncoder)
      throw new FewlabelError('INVALID_MODEL', messages.missingEncoderLoader({ name }), location);
    const encoder = await loadEncoder(name);
    if (await matchesProbe(encoder, state)) return new SentenceLayer(state, encoder);
    const meanPooled = encoder.withMeanPooling?.();
    if (meanPooled && (await matchesProbe(meanPooled, state)))
      return new SentenceLayer(state, meanPooled);
    encoder.dispose?.();
    throw new FewlabelError('INVALID_MODEL', messages.changedEncoder({ name }), location);
  }

  /** An empty text gets an empty vector. */
  async encodeTexts(texts: readonly string[], controls: RunControls): Promise<ArrayLike<number>[]> {
    const vectors: ArrayLike<number>[] = [];
    const stage = messages.encodingSentences();
    for (const [done, text] of texts.entries()) {
      await reportProgress(controls, { stage, done, total: texts.length });
      vectors.push(text.trim() ? await this.#encodeText(text.trim().replace(/\s+/g, ' ')) : []);
    }
    return vectors;
  }
}
