// BIOES tags: decodes the tag probabilities of a version 1 extractor into spans.
import type { WordSpan } from '../windows.js';

/** Tag 0 is outside any name. */
const [BEGIN, INSIDE, END, SINGLE] = [1, 2, 3, 4];
export const TAGS = 5;

/** The threshold is low, because the pair classifier rejects the false proposals. */
const MIN_SPAN_SCORE = 0.05;
const MAX_WORDS_IN_NAME = 30;

/** Returns the most probable name spans, which may overlap. A span scores as its least likely tag. */
export function proposeSpans(probabilities: readonly ArrayLike<number>[]): WordSpan[] {
  const found: { span: WordSpan; score: number }[] = [];
  probabilities.forEach((first, start) => {
    found.push({ span: [start, start + 1], score: first[SINGLE] });
    const limit = Math.min(probabilities.length, start + MAX_WORDS_IN_NAME);
    for (
      let last = start + 1, open = first[BEGIN];
      last < limit && open >= MIN_SPAN_SCORE;
      last++
    ) {
      found.push({ span: [start, last + 1], score: Math.min(open, probabilities[last][END]) });
      open = Math.min(open, probabilities[last][INSIDE]);
    }
  });
  return found
    .filter(({ score }) => score >= MIN_SPAN_SCORE)
    .sort((a, b) => b.score - a.score)
    .slice(0, Math.ceil(probabilities.length / 2) + 1)
    .map(({ span }) => span);
}
