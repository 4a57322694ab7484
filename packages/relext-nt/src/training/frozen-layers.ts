// Caches the output of the layers below the tuned ones, so that later epochs do not compute it again.
import { reportProgress, type RunControls } from '@fewlabel/core';
import { zeros, type Engine, type Program } from '@fewlabel/nn-runtime';
import {
  batchByPassageLength,
  EncoderPass,
  packPassages,
  PASSAGE_INPUTS,
} from '@fewlabel/text-encoder';
import type { Encoder, PackedPassages, Passage } from '@fewlabel/text-encoder';
import { messages } from '../messages.js';

/** Above this size, the frozen layers are computed in every epoch instead. */
const MAX_CACHE_BYTES = 2 ** 30;

/** Passages are batched within fixed chunks, so that a resumed run computes the same batches and the same vectors. */
const CHUNK_SIZE = 256;

export function canCacheLayers(tokenCount: number, width: number): boolean {
  return tokenCount * width * Float16Array.BYTES_PER_ELEMENT <= MAX_CACHE_BYTES;
}

export class FrozenLayers {
  readonly #vectors = new Map<Passage, Float16Array>();
  readonly #batches: Passage[][] = [];
  #program?: Program;

  /** `encoder` has only the frozen layers. `passages` are all the distinct ones that may be requested. */
  constructor(
    private readonly engine: Engine,
    private readonly encoder: Encoder,
    passages: readonly Passage[],
  ) {
    for (let start = 0; start < passages.length; start += CHUNK_SIZE) {
      const chunk = passages.slice(start, start + CHUNK_SIZE);
      this.#batches.push(...batchByPassageLength(chunk, (passage) => passage));
    }
  }

  /** Encodes the batches of the passages that are not cached yet. */
  async addPassages(passages: readonly Passage[], controls: RunControls): Promise<void> {
    const missing = new Set(passages.filter((passage) => !this.#vectors.has(passage)));
    const batches = this.#batches.filter((batch) => batch.some((passage) => missing.has(passage)));
    const { width } = this.encoder.architecture;
    for (const [done, batch] of batches.entries()) {
      await reportProgress(controls, { stage: messages.encoding(), done, total: batches.length });
      this.#program ??= await this.engine.compile({
        inputs: PASSAGE_INPUTS,
        build: (scope) => ({ vectors: new EncoderPass(scope, this.encoder).run() }),
      });
      const { feed, starts } = packPassages(batch);
      const { data } = (await this.#program.run(feed)).vectors;
      for (const [passage, start] of starts) {
        const vectors = data.subarray(start * width, (start + passage.length) * width);
        this.#vectors.set(passage, new Float16Array(vectors));
      }
    }
  }

  /** Packs cached passages, with their vectors as the `hidden` input. */
  pack(passages: Iterable<Passage>): PackedPassages {
    const { feed, starts } = packPassages(passages);
    const { width } = this.encoder.architecture;
    const hidden = zeros(...feed.tokens.shape, width);
    for (const [passage, start] of starts)
      hidden.data.set(this.#vectors.get(passage) as Float16Array, start * width);
    return { feed: { ...feed, hidden }, starts };
  }

  async dispose(): Promise<void> {
    const program = this.#program;
    this.#program = undefined;
    this.#vectors.clear();
    await program?.dispose();
  }
}
