// Batches entity pairs, and packs them into the classifier's inputs.
import { zeros, type Feed, type Graph } from '@fewlabel/nn-runtime';
import { MAX_BATCH_TOKENS, packPassages, type Passage } from '@fewlabel/text-encoder';
import type { PassagePacker } from './pair-network.js';
import type { EncodedPair } from './pair-encoder.js';

/** The sentence, the head and the tail. */
export const SPANS = 3;
/** With MAX_BATCH_TOKENS, this bounds the memory of one run. */
const MAX_BATCH_PAIRS = 256;

export const POOLING_INPUT: Graph['inputs'] = {
  /** The weight of each token in each of a pair's spans. */
  pooling: { shape: ['pairs', SPANS, 'rows', 'length'] },
};

export function packPairs(pairs: readonly EncodedPair[], pack: PassagePacker = packPassages): Feed {
  const spans = pairs.flat();
  const { feed, starts } = pack(spans.map(({ passage }) => passage));
  const pooling = zeros(pairs.length, SPANS, ...feed.tokens.shape);
  spans.forEach(({ passage, start, end }, index) => {
    const offset = index * feed.tokens.data.length + (starts.get(passage) as number);
    pooling.data.fill(1 / (end - start), offset + start, offset + end);
  });
  return { ...feed, pooling };
}

/** The indices of the pairs, grouped by their sentence's passage. */
export function groupBySentence(pairs: readonly EncodedPair[]): number[][] {
  return [...Map.groupBy(pairs.keys(), (index) => pairs[index][0].passage).values()];
}

/** The indices of the pairs, in batches of sentences of similar length that are small enough for one run. */
export function* batchPairs(pairs: readonly EncodedPair[]): Generator<number[]> {
  const getLength = ([first]: number[]): number => pairs[first][0].passage.length;
  let [batch, seen, tokens] = [[] as number[], new Set<Passage>(), 0];
  for (const index of groupBySentence(pairs)
    .sort((a, b) => getLength(b) - getLength(a))
    .flat()) {
    const sentence = pairs[index][0].passage;
    if (
      batch.length === MAX_BATCH_PAIRS ||
      (batch.length > 0 && !seen.has(sentence) && tokens + sentence.length > MAX_BATCH_TOKENS)
    ) {
      yield batch;
      [batch, seen, tokens] = [[], new Set(), 0];
    }
    batch.push(index);
    for (const { passage } of pairs[index]) {
      if (!seen.has(passage)) tokens += passage.length;
      seen.add(passage);
    }
  }
  if (batch.length > 0) yield batch;
}
