// An example as passages of tokens, and the three spans of them that the classifier reads.
import { splitAtEntities, type RelationExample } from '@fewlabel/relation-data';
import type { Passage, TextTokenizer } from '@fewlabel/text-encoder';

/**
 * `spans`: one unmarked pass for all pairs of a sentence. `markers`: one pass for each pair, with its entities
 * marked. `separate`: the paper's three passes.
 */
export type Representation = 'spans' | 'markers' | 'separate';

export interface Span {
  readonly passage: Passage;
  readonly start: number;
  readonly end: number;
}

export type EncodedPair = readonly [sentence: Span, head: Span, tail: Span];

const START_AND_END = 2;

/** Selects at most `maxContentTokens` token indices: the markers, then the entities, then the nearest context. */
function selectTokenIndices(
  length: number,
  entities: readonly (readonly number[])[],
  maxContentTokens: number,
): number[] {
  const indices = Array.from({ length }, (_, index) => index);
  if (length <= maxContentTokens) return indices;
  const costs = indices.map((index) =>
    Math.min(
      ...entities.map(([open, close]) => {
        const distance = Math.min(Math.abs(index - open), Math.abs(index - close));
        return index > open && index < close ? distance / length : distance;
      }),
    ),
  );
  return indices
    .sort((a, b) => costs[a] - costs[b])
    .slice(0, maxContentTokens)
    .sort((a, b) => a - b);
}

export class PairEncoder {
  /** Interns passages, so that equal ones are encoded once per batch. */
  readonly #passages = new Map<string, Passage>();
  readonly #idsByText = new Map<string, number[]>();
  readonly #markers: readonly number[];

  constructor(
    private readonly tokenizer: TextTokenizer,
    private readonly representation: Exclude<Representation, 'spans'>,
    private readonly maxTokens: number,
  ) {
    this.#markers = [' $', ' #'].flatMap((marker) => tokenizer.encodeExact(marker).slice(-1));
  }

  #tokenize(text: string): number[] {
    const ids =
      this.#idsByText.get(text) ??
      (text.trim() === '' ? [] : this.tokenizer.encode(` ${text.trim()}`));
    this.#idsByText.set(text, ids);
    return ids;
  }

  /** Returns the span of the passage's start token, which represents the entire passage. */
  #encodeSequence(ids: readonly number[]): Span {
    const retained = ids.slice(0, this.maxTokens - START_AND_END);
    const key = retained.join();
    const passage = this.#passages.get(key) ?? [
      this.tokenizer.start,
      ...retained,
      this.tokenizer.end,
    ];
    this.#passages.set(key, passage);
    return { passage, start: 0, end: 1 };
  }

  /**
   * Marks the entities in the order of the text, so that a pair and its reverse share a passage.
   * The order of the spans distinguishes head from tail.
   */
  #encodeMarked(example: RelationExample): EncodedPair {
    const { h, t } = example;
    const headIsFirst = (h.pos[0] - t.pos[0] || t.pos[1] - h.pos[1]) <= 0;
    const ids: number[] = [];
    const marked: number[][] = [[], []]; // the indices of the first and the second entity's markers
    const mark = (entity: number): void =>
      void marked[entity].push(ids.push(this.#markers[entity]) - 1);
    for (const { text, inHead, inTail } of [
      ...splitAtEntities(example),
      { text: '', inHead: false, inTail: false },
    ]) {
      const inside = headIsFirst ? [inHead, inTail] : [inTail, inHead];
      for (const entity of [1, 0]) if (!inside[entity] && marked[entity].length === 1) mark(entity);
      for (const entity of [0, 1]) if (inside[entity] && marked[entity].length === 0) mark(entity);
      for (const id of this.#tokenize(text)) ids.push(id);
    }
    const retained = selectTokenIndices(ids.length, marked, this.maxTokens - START_AND_END);
    const sentence = this.#encodeSequence(retained.map((index) => ids[index]));
    const [first, second] = marked.map(([open, close]) => ({
      ...sentence,
      start: retained.indexOf(open) + 1,
      end: retained.indexOf(close) + 2,
    }));
    return headIsFirst ? [sentence, first, second] : [sentence, second, first];
  }

  encode(example: RelationExample): EncodedPair {
    if (this.representation === 'markers') return this.#encodeMarked(example);
    const encodeSequence = (text: string): Span => this.#encodeSequence(this.#tokenize(text));
    return [
      encodeSequence(example.text),
      encodeSequence(example.h.name),
      encodeSequence(example.t.name),
    ];
  }
}
