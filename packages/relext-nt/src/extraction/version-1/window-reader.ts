// Runs a version 1 extractor: the encoder once for each window, then the small head for its pairs.
import {
  mapRecord,
  tf,
  type Engine,
  type Graph,
  type NamedValues,
  type Program,
} from '@fewlabel/nn-runtime';
import { EncoderPass, packPassages, PASSAGE_INPUTS, type Encoder } from '@fewlabel/text-encoder';

import {
  computePairLogits,
  POOLING_INPUT,
  poolPairs,
  computeTagLogits,
  type SpanPair,
} from './heads.js';
import { TAGS } from './tags.js';
import type { TaggerState } from '../extractor-state.js';
import type { Window } from '../windows.js';

export interface EncodedWindow {
  readonly window: Window;
  /** For each word, the probability of each tag. */
  readonly tags: readonly Float32Array[];
  /** The tokens' vectors, concatenated. */
  readonly vectors: Float32Array;
}

/** This bounds the memory of one run. */
const PAIRS_IN_RUN = 512;

function declareInputs(values: NamedValues): Graph['inputs'] {
  return mapRecord(values, ({ shape }) => ({ shape }));
}

export class WindowReader {
  private constructor(
    private readonly state: TaggerState,
    private readonly width: number,
    private readonly encoding: Program,
    private readonly pairing: Program,
  ) {}

  static async compile(
    engine: Engine,
    encoder: Encoder,
    state: TaggerState,
  ): Promise<WindowReader> {
    const { width } = encoder.architecture;
    const heads = declareInputs(state.heads);
    const encoding = await engine.compile({
      inputs: { ...PASSAGE_INPUTS, ...declareInputs(state.adapters), ...heads },
      build(scope) {
        const vectors = new EncoderPass(scope, encoder).run();
        return { vectors, tags: tf.softmax(computeTagLogits(scope, vectors)) };
      },
    });
    const pairing = await engine.compile({
      inputs: { ...POOLING_INPUT, ...heads, vectors: { shape: ['rows', 'length', width] } },
      build: (scope) => ({
        classes: tf.softmax(
          computePairLogits(scope, tf.reshape(scope.inputs.vectors, [-1, width])),
        ),
      }),
    });
    return new WindowReader(state, width, encoding, pairing);
  }

  async encode(windows: readonly Window[]): Promise<EncodedWindow[]> {
    const { feed, starts } = packPassages(windows.map(({ passage }) => passage));
    const { vectors, tags } = await this.encoding.run({
      ...feed,
      ...this.state.adapters,
      ...this.state.heads,
    });
    return windows.map((window) => {
      const start = starts.get(window.passage) as number;
      const getTags = (token: number): Float32Array =>
        tags.data.subarray((start + token) * TAGS, (start + token + 1) * TAGS);
      return {
        window,
        tags: window.tokenStarts.slice(0, -1).map(getTags),
        vectors: vectors.data.slice(
          start * this.width,
          (start + window.passage.length) * this.width,
        ),
      };
    });
  }

  /** For each pair, the probability of each class. */
  async classify(
    { window, vectors }: EncodedWindow,
    pairs: readonly SpanPair[],
  ): Promise<Float32Array[]> {
    const grid = [1, window.passage.length];
    const rows: Float32Array[] = [];
    while (rows.length < pairs.length) {
      const positioned = pairs
        .slice(rows.length, rows.length + PAIRS_IN_RUN)
        .map((spans) => ({ window, spans, start: 0 }));
      const { classes } = await this.pairing.run({
        ...this.state.heads,
        pooling: poolPairs(positioned, grid),
        vectors: { data: vectors, shape: [...grid, this.width] },
      });
      const count = classes.shape[1];
      positioned.forEach((_, at) => rows.push(classes.data.subarray(at * count, (at + 1) * count)));
    }
    return rows;
  }

  async dispose(): Promise<void> {
    await Promise.all([this.encoding.dispose(), this.pairing.dispose()]);
  }
}
