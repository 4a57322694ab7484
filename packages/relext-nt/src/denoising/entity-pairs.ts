// Groups rows by their entity pair, and tests whether the labels are a function of that pair.
import { getMentionKey, nameKey, type RelationExample } from '@fewlabel/relation-data';

/** Under this many repeated pairs, their agreement is weak evidence. */
const MIN_REPEATED_PAIRS = 20;
/** A knowledge base gives no conflicts. People give some, since a pair is related in one sentence and not in another. */
const MAX_CONFLICT_FRACTION = 0.03;

/** For each row, the keys of its head's and its tail's name. */
export function getNameKeys(examples: readonly RelationExample[]): string[][] {
  const keysByName = new Map<string, string>();
  return examples.map(({ h, t }) =>
    [h, t].map(({ name }) => keysByName.getOrInsertComputed(name, nameKey)),
  );
}

/**
 * For each row, the distinct relations of all rows with its sentence and mentions, its own label first.
 * "No relation" excludes every relation, so it is never combined with one.
 */
export function collectLabelSets(
  examples: readonly RelationExample[],
  labels: readonly number[],
  noRelation: number,
): number[][] {
  const keys = examples.map(getMentionKey);
  const relationsByKey = new Map<string, Set<number>>();
  labels.forEach((label, row) => {
    if (label !== noRelation)
      relationsByKey.getOrInsertComputed(keys[row], () => new Set()).add(label);
  });
  return labels.map((label, row) =>
    label === noRelation
      ? [label]
      : [...new Set([label, ...(relationsByKey.get(keys[row]) ?? [])])],
  );
}

/**
 * Whether a related pair has the same label in every sentence, as under distant supervision. It compares
 * the first two sentences of each pair that has several, so that a frequent pair counts once.
 */
export function isLabelledByPair(
  examples: readonly RelationExample[],
  labels: readonly number[],
  noRelation: number,
): boolean {
  const nameKeys = getNameKeys(examples);
  let [pairCount, conflictCount] = [0, 0];
  for (const rows of Map.groupBy(examples.keys(), (row) => nameKeys[row].join('\n')).values()) {
    const [first, second] = Map.groupBy(rows, (row) => examples[row].text)
      .values()
      .map((sentenceRows) => new Set(sentenceRows.map((row) => labels[row])));
    if (!second || [...first, ...second].every((label) => label === noRelation)) continue;
    pairCount++;
    if (first.isDisjointFrom(second)) conflictCount++;
  }
  return pairCount >= MIN_REPEATED_PAIRS && conflictCount <= MAX_CONFLICT_FRACTION * pairCount;
}
