// Finds triples with an extractor that was stored in format 1: BIOES tags, and one class for each pair of spans.
import { resolveTaggedName, type LinkedName, type LinkedSentence } from '../linking.js';
import type { PairClasses } from '../pair-classes.js';
import { HAS_WORD } from '../triple-finder.js';
import type { Criteria, SentenceWindow, TripleCandidate, TripleFinder } from '../triple-finder.js';
import type { WordSpan } from '../windows.js';
import { listSpanPairs } from './heads.js';
import { proposeSpans } from './tags.js';
import type { EncodedWindow, WindowReader } from './window-reader.js';

/** Class 0 is "unrelated". Relation r has class 2r + 1 if its head comes first in the text, and 2r + 2 if not. */
const UNRELATED = 0;

/** The known names, and the tagger's proposals that do not lie inside one. */
function collectNames(
  { window, tags }: EncodedWindow,
  { text, known }: LinkedSentence,
  { newNames, index }: Criteria,
): Map<WordSpan, LinkedName> {
  const namesBySpan = new Map<WordSpan, LinkedName>();
  for (const name of known) {
    const span = window.findSpan(name.pos);
    if (span) namesBySpan.set(span, name);
  }
  const characters = [...text];
  for (const span of newNames ? proposeSpans(tags) : []) {
    const pos = window.getPosition(span);
    if (known.some((other) => other.pos[0] <= pos[0] && pos[1] <= other.pos[1])) continue;
    const name = characters.slice(...pos).join('');
    if (HAS_WORD.test(name))
      namesBySpan.set(span, { name, pos, entity: resolveTaggedName(name, index) });
  }
  return namesBySpan;
}

/** Returns the most probable relation that reaches `minConfidence` and that the entities' types allow. */
function selectRelation(
  first: LinkedName,
  second: LinkedName,
  probabilities: Float32Array,
  classes: PairClasses,
  { types, symmetric, ignoredRelations, minConfidence }: Criteria,
): TripleCandidate | undefined {
  if (1 - probabilities[UNRELATED] < minConfidence || first.entity.id === second.entity.id)
    return undefined;
  let best: TripleCandidate | undefined;
  classes.relations.forEach((relation, index) => {
    if (ignoredRelations.has(relation)) return;
    const [forward, backward] = probabilities.subarray(2 * index + 1, 2 * index + 3);
    const considerDirection = (
      head: LinkedName,
      tail: LinkedName,
      directedProbability: number,
    ): void => {
      const confidence = symmetric.has(relation) ? forward + backward : directedProbability;
      if (confidence < minConfidence || (best && confidence <= best.confidence)) return;
      if (types.allows({ relation, headType: head.entity.type, tailType: tail.entity.type }))
        best = { head, relation, tail, confidence };
    };
    considerDirection(first, second, forward);
    considerDirection(second, first, backward);
  });
  return best;
}

export class TaggerFinder implements TripleFinder {
  readonly isMultiLabel = false;

  constructor(
    private readonly reader: WindowReader,
    private readonly classes: PairClasses,
  ) {}

  async findTriples(
    windows: readonly SentenceWindow[],
    criteria: Criteria,
  ): Promise<TripleCandidate[][]> {
    const found: TripleCandidate[][] = [];
    const encodedWindows = await this.reader.encode(windows.map(({ window }) => window));
    for (const [index, encoded] of encodedWindows.entries()) {
      const namesBySpan = collectNames(encoded, windows[index].sentence, criteria);
      const pairs = listSpanPairs([...namesBySpan.keys()]);
      const scores = await this.reader.classify(encoded, pairs);
      found[index] = pairs.flatMap((spans, at) => {
        const [first, second] = spans.map((span) => namesBySpan.get(span) as LinkedName);
        return selectRelation(first, second, scores[at], this.classes, criteria) ?? [];
      });
    }
    return found;
  }

  dispose(): Promise<void> {
    return this.reader.dispose();
  }
}
