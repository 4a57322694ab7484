// Chooses the spans of a window that may be the ends of a triple.
import { resolveTaggedName, type LinkedName } from './linking.js';
import { HAS_WORD, type Criteria, type SentenceWindow } from './triple-finder.js';
import type { Pos, WordSpan } from './windows.js';

const MIN_NAME_PROBABILITY = 0.03;
/** The number of proposals in a window is at most the larger of these two. */
const [MIN_PROPOSAL_LIMIT, PROPOSALS_PER_WORD] = [16, 0.25];
/** The probability that a match of a name from the caller's list is an entity, before the network's evidence. */
const LISTED_NAME_PRIOR = 0.8;

/** Two Tibetan letters without a tsheg between them are in one syllable, which no name divides. */
const TIBETAN_LETTERS = /^[\u0f40-\u0fbc]{2}$/;

export interface ScoredName extends LinkedName {
  readonly span: WordSpan;
  readonly probability: number;
}

function isInside(inner: Pos, outer: Pos): boolean {
  return outer[0] <= inner[0] && inner[1] <= outer[1];
}

/**
 * Returns the known names, and the most probable other spans that do not lie inside a name that the caller listed.
 * A name that is known only from training gets no advantage, since it may be a common word or a part of a new name.
 */
export function selectNames(
  { window, sentence }: SentenceWindow,
  candidates: readonly WordSpan[],
  probabilities: Float32Array,
  { newNames, index, listed }: Criteria,
): ScoredName[] {
  const names = new Map<string, ScoredName>();
  const listedPositions: Pos[] = [];
  for (const name of sentence.known) {
    const span = window.findSpan(name.pos);
    if (!span) continue;
    const candidate = candidates.findIndex(([start, end]) => start === span[0] && end === span[1]);
    const isListed = !newNames || listed.names.get(name.name) !== undefined;
    if (isListed) listedPositions.push(name.pos);
    const prior = isListed || candidate < 0 ? LISTED_NAME_PRIOR : 0;
    const probability = prior + (1 - prior) * (probabilities[candidate] ?? 0);
    names.set(span.join(), { ...name, span, probability });
  }
  if (!newNames) return [...names.values()];

  const characters = [...sentence.text];
  const proposals = [
    ...probabilities.keys().filter((i) => probabilities[i] >= MIN_NAME_PROBABILITY),
  ]
    .sort((a, b) => probabilities[b] - probabilities[a])
    .slice(0, Math.max(MIN_PROPOSAL_LIMIT, PROPOSALS_PER_WORD * window.words.length));
  for (const candidate of proposals) {
    const [span, probability] = [candidates[candidate], probabilities[candidate]];
    const pos = window.getPosition(span);
    if (names.has(span.join()) || listedPositions.some((other) => isInside(pos, other))) continue;
    const name = characters.slice(...pos).join('');
    const splitsSyllable = pos.some((at) =>
      TIBETAN_LETTERS.test(`${characters[at - 1]}${characters[at]}`),
    );
    if (splitsSyllable || !HAS_WORD.test(name)) continue;
    names.set(span.join(), {
      name,
      pos,
      span,
      probability,
      entity: resolveTaggedName(name, index),
    });
  }
  return [...names.values()];
}
