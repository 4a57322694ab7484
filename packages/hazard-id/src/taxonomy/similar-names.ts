// Finds the existing category names that a new name may be a misspelling of. Pages bundle it, so it imports nothing.

const MAX_NAME_LENGTH = 200;
/** A Chinese character carries about as much information as this many letters. */
const IDEOGRAPH_LENGTH = 1.5;
/** Within a longer name, shorter words must match exactly. */
const MIN_MISSPELLED_WORD_LENGTH = 6;
const [ONE_EDIT_LENGTH, TWO_EDIT_LENGTH] = [4, 10];

/** Lower-case words without accents, punctuation, "and", "or" and plural endings. */
function normalizeWords(name: string): string[] {
  const folded = name
    .slice(0, MAX_NAME_LENGTH)
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .toLowerCase();
  return (folded.match(/[\p{L}\p{M}\p{N}]+/gu) ?? [])
    .filter((word) => word !== 'and' && word !== 'or')
    .map((word) => word.replace(/(?<=...)ies$/, 'y').replace(/(?<=..[^s])s$/, ''));
}

/** The optimal string alignment distance: insertions, deletions, substitutions and adjacent transpositions. */
function computeEditDistance(a: readonly string[], b: readonly string[]): number {
  let [beforePrevious, previous] = [
    [] as number[],
    Array.from({ length: b.length + 1 }, (_, j) => j),
  ];
  for (let i = 1; i <= a.length; i++) {
    const current = [i];
    for (let j = 1; j <= b.length; j++) {
      current[j] = Math.min(
        previous[j] + 1,
        current[j - 1] + 1,
        previous[j - 1] + Number(a[i - 1] !== b[j - 1]),
      );
      if (i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1])
        current[j] = Math.min(current[j], beforePrevious[j - 2] + 1);
    }
    [beforePrevious, previous] = [previous, current];
  }
  return previous[b.length];
}

/** The edit distance, or infinity if it is too large for a typing error at this length. */
function computeTypoDistance(a: string, b: string): number {
  const length = Math.max(a.length, b.length) * (/\p{sc=Han}/u.test(a) ? IDEOGRAPH_LENGTH : 1);
  const maxDistance = Number(length >= ONE_EDIT_LENGTH) + Number(length >= TWO_EDIT_LENGTH);
  const distance =
    Math.abs(a.length - b.length) > maxDistance ? Infinity : computeEditDistance([...a], [...b]);
  return distance <= maxDistance ? distance : Infinity;
}

/** 0 for the same words, the edit distance for a misspelling, 3 if one name's words are in the other, and otherwise infinite. */
function compareNames(first: readonly string[], second: readonly string[]): number {
  const [a, b] = [first.join(''), second.join('')];
  // Codes and levels that differ in a digit are different categories.
  if (a === '' || b === '' || a.replace(/\P{N}/gu, '') !== b.replace(/\P{N}/gu, ''))
    return Infinity;
  if (a === b || first.toSorted().join() === second.toSorted().join()) return 0;
  const distance = computeTypoDistance(a, b);
  if (distance < Infinity) return distance;
  const containsWords = (words: readonly string[], subset: readonly string[]): boolean =>
    subset.every((word) =>
      words.some(
        (other) =>
          computeTypoDistance(word, other) <= Number(other.length >= MIN_MISSPELLED_WORD_LENGTH),
      ),
    );
  return containsWords(first, second) || containsWords(second, first) ? 3 : Infinity;
}

/**
 * Finds the names that differ from `name` only by a typing error, punctuation, accents, a plural,
 * word order or additional words. Names with different digits are never similar.
 *
 * @param name - The name of a category that is about to be created.
 * @param names - The existing categories.
 * @returns The similar names, the closest first. There are none if `name` is one of `names`, in any letter case.
 * @example
 * findSimilarNames('Eletrical', ['Electrical', 'Fire']); // ['Electrical']
 */
export function findSimilarNames(name: string, names: readonly string[]): string[] {
  if (names.some((other) => other.toLowerCase() === name.trim().toLowerCase())) return [];
  const words = normalizeWords(name);
  return names
    .map((other) => ({ other, distance: compareNames(words, normalizeWords(other)) }))
    .filter(({ distance }) => distance < Infinity)
    .sort((a, b) => a.distance - b.distance)
    .map(({ other }) => other);
}
