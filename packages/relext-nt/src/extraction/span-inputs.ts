// The inputs of the span heads: candidate spans, chosen spans, and ordered pairs of them.
import { zeros, type Feed, type Graph } from '@fewlabel/nn-runtime';
import type { PackedPassages } from '@fewlabel/text-encoder';
import type { Window, WordSpan } from './windows.js';

/** A longer name is only found if it is known. */
const MAX_WORDS_IN_NAME = 30;
/** A word count's bucket is the number of these that it reaches. Stored models depend on them. */
const BUCKET_STARTS = [1, 2, 3, 4, 5, 7, 10, 16, 24, 36];
export const DISTANCE_BUCKET_COUNT = BUCKET_STARTS.length + 1;

const declareIndices = (size: string): Graph['inputs'][string] => ({
  shape: [size],
  dtype: 'int32',
});

export const CANDIDATE_INPUTS: Graph['inputs'] = {
  /** An index into [rows, length, length]: the row, the first token and the last token. */
  candidateCells: declareIndices('candidates'),
  candidateLengths: declareIndices('candidates'),
};

export const PAIR_INPUTS: Graph['inputs'] = {
  firstTokens: declareIndices('spans'),
  lastTokens: declareIndices('spans'),
  /** Indices of spans. */
  heads: declareIndices('pairs'),
  tails: declareIndices('pairs'),
  distances: declareIndices('pairs'),
  /** Weights that average the tokens between the two spans. */
  between: { shape: ['pairs', 'rows', 'length'] },
};

/** Some spans of a window, and ordered pairs of their indices. */
export interface SpanSelection {
  readonly window: Window;
  readonly spans: readonly WordSpan[];
  readonly pairs: readonly (readonly [head: number, tail: number])[];
}

function getBucket(wordCount: number): number {
  return BUCKET_STARTS.findLastIndex((start) => start <= wordCount) + 1;
}

function toIndexTensor(indices: readonly number[]): Feed[string] {
  return { data: Int32Array.from(indices), shape: [indices.length] };
}

/** Every span of at most MAX_WORDS_IN_NAME words. */
export function listCandidates({ words }: Window): WordSpan[] {
  const spans: WordSpan[] = [];
  for (let start = 0; start < words.length; start++) {
    const maxEnd = Math.min(words.length, start + MAX_WORDS_IN_NAME);
    for (let end = start + 1; end <= maxEnd; end++) spans.push([start, end]);
  }
  return spans;
}

/** The `CANDIDATE_INPUTS`, in the order of `windows` and of each window's `candidates`. */
export function packCandidates(
  windows: readonly { window: Window; candidates: readonly WordSpan[] }[],
  { feed, starts }: PackedPassages,
): Feed {
  const [, length] = feed.tokens.shape;
  const [cells, lengths]: number[][] = [[], []];
  for (const { window, candidates } of windows) {
    const { passage, tokenStarts } = window;
    const offset = starts.get(passage) as number;
    for (const [start, end] of candidates) {
      const lastColumn = (offset + tokenStarts[end] - 1) % length;
      cells.push((offset + tokenStarts[start]) * length + lastColumn);
      lengths.push(getBucket(end - start - 1));
    }
  }
  return { candidateCells: toIndexTensor(cells), candidateLengths: toIndexTensor(lengths) };
}

/** The `PAIR_INPUTS`, with the spans and the pairs in the order of `selections`. */
export function packSpanPairs(
  selections: readonly SpanSelection[],
  { feed, starts }: PackedPassages,
): Feed {
  const [firstTokens, lastTokens, heads, tails, distances]: number[][] = [[], [], [], [], []];
  const pairCount = selections.reduce((sum, { pairs }) => sum + pairs.length, 0);
  const between = zeros(pairCount, ...feed.tokens.shape);
  for (const { window, spans, pairs } of selections) {
    const offset = starts.get(window.passage) as number;
    const getToken = (word: number): number => offset + window.tokenStarts[word];
    for (const [head, tail] of pairs) {
      const gapStart = Math.min(spans[head][1], spans[tail][1]);
      const gapEnd = Math.max(spans[head][0], spans[tail][0]);
      const [from, to] = [getToken(gapStart), getToken(gapEnd)];
      const row = heads.length * feed.tokens.data.length;
      if (to > from) between.data.fill(1 / (to - from), row + from, row + to);
      const isHeadFirst = (spans[head][0] - spans[tail][0] || spans[tail][1] - spans[head][1]) < 0;
      distances.push(getBucket(gapEnd - gapStart) + (isHeadFirst ? DISTANCE_BUCKET_COUNT : 0));
      heads.push(firstTokens.length + head);
      tails.push(firstTokens.length + tail);
    }
    for (const [start, end] of spans) {
      firstTokens.push(getToken(start));
      lastTokens.push(getToken(end) - 1);
    }
  }
  return {
    firstTokens: toIndexTensor(firstTokens),
    lastTokens: toIndexTensor(lastTokens),
    heads: toIndexTensor(heads),
    tails: toIndexTensor(tails),
    distances: toIndexTensor(distances),
    between,
  };
}
