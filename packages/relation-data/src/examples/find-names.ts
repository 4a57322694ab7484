// Searches a text for the entities that have no offsets.
import type { ErrorLocation } from '@fewlabel/core';
import { checkLimit, LIMITS } from '../input/limits.js';
import type { CodePoints, Span } from '../text/code-points.js';
import { isInsideWord } from '../text/words.js';

export interface Occurrence {
  readonly span: Span;
  /** 0 for an exact match on word boundaries, else a sum of `CASE_PENALTY` and `SUBWORD_PENALTY`. */
  readonly penalty: number;
}

const CASE_PENALTY = 1;
const SUBWORD_PENALTY = 3;

/** The weights order pairs lexicographically: by penalty, then by overlap, then by distance. */
const OVERLAP_COST = 2 * LIMITS.textLength;
const PENALTY_COST = 2 * OVERLAP_COST;

/** Lowercases and normalizes white space. U+0130 is skipped, since lowercasing it shifts offsets. */
function foldCase(text: string): string {
  return text
    .replace(/[^\u0130]+/g, (run) => run.toLowerCase())
    .replace(/[ς\s]/g, (character) => (character === 'ς' ? 'σ' : ' '));
}

/** Every case-insensitive occurrence of `name` in the text. */
export function findOccurrences(
  points: CodePoints,
  name: string,
  location: ErrorLocation,
): Occurrence[] {
  const { text } = points;
  const [foldedText, foldedName] = [foldCase(text), foldCase(name)];
  const occurrences: Occurrence[] = [];
  for (
    let start = foldedText.indexOf(foldedName);
    start >= 0;
    start = foldedText.indexOf(foldedName, start + 1)
  ) {
    const span: Span = [start, start + foldedName.length];
    if (!points.isValidSpan(span)) continue;
    const isSubword = span.some((offset) => isInsideWord(text, offset));
    const penalty =
      (isSubword ? SUBWORD_PENALTY : 0) + (text.startsWith(name, start) ? 0 : CASE_PENALTY);
    checkLimit('occurrences', occurrences.push({ span, penalty }), location);
  }
  return occurrences;
}

/** The pair of distinct spans with the minimum cost. The earliest head wins a tie. */
export function choosePair(
  heads: readonly Occurrence[],
  tails: readonly Occurrence[],
): [Span, Span] | undefined {
  let bestPair: [Span, Span] | undefined;
  let minCost = Infinity;
  for (const { span: head, penalty: headPenalty } of heads) {
    for (const { span: tail, penalty: tailPenalty } of tails) {
      if (head[0] === tail[0] && head[1] === tail[1]) continue;
      const gap = Math.max(head[0], tail[0]) - Math.min(head[1], tail[1]);
      const cost = (headPenalty + tailPenalty) * PENALTY_COST + (gap < 0 ? OVERLAP_COST : gap);
      if (cost < minCost) [bestPair, minCost] = [[head, tail], cost];
    }
  }
  return bestPair;
}
