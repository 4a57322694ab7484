// Matches rows that no id connects to a known report: by equal content, and by their order.
import { areLabelsEqual } from '../columns/labels.js';
import {
  areCompatible,
  type KnownRows,
  type RowIdentity,
  type TableRowIdentity,
} from './known-rows.js';

/** The fraction of distinct contents above which equal content means the same report. */
export const MIN_DISTINCT_FRACTION = 0.9;
const MIN_ALIGNED_ROWS = 10;
const MAX_RELABELLED_FRACTION = 0.2;

/** Equal inputs and, unless the text is long, no different date or other cell. */
export function hasSameContent(row: TableRowIdentity, known: RowIdentity): boolean {
  return (
    row.fingerprint === known.fingerprint &&
    (row.hasLongText ||
      (areCompatible(row.dateHash, known.dateHash) &&
        areCompatible(row.contextHash, known.contextHash)))
  );
}

/**
 * Pairs each row with a different known row of the same content, and returns the pairs by row index.
 * Rows with equal labels are paired first and, with `requiresEqualLabels`, exclusively.
 */
export function pairByContent<Known extends RowIdentity>(
  rows: ReadonlyMap<number, TableRowIdentity>,
  known: KnownRows<Known>,
  isCandidate: (row: TableRowIdentity, known: Known) => boolean,
  requiresEqualLabels = false,
): Map<number, Known> {
  const pairs = new Map<number, Known>();
  const paired = new Set<Known>();
  for (const usesLabels of requiresEqualLabels ? [true] : [true, false]) {
    // Thousands of rows can share a fingerprint, so each such list is grouped once and used as stacks.
    const groupsByKey = new Map<string, Map<string, Known[]>>();
    for (const [index, row] of rows) {
      const sameInputs = known.findByFingerprint(row.fingerprint);
      if (pairs.has(index) || sameInputs.length === 0) continue;
      const [date, context] = row.hasLongText ? [0, 0] : [row.dateHash, row.contextHash];
      const createKey = (
        dateHash: number,
        contextHash: number,
        labels: readonly string[],
      ): string =>
        `${date && dateHash} ${context && contextHash} ${usesLabels ? labels.join('\n') : ''}`;
      const groups = groupsByKey.getOrInsertComputed(
        `${row.fingerprint} ${!date} ${!context} ${row.id === undefined}`,
        () =>
          Map.groupBy(sameInputs.filter((other) => isCandidate(row, other)).reverse(), (other) =>
            createKey(other.dateHash, other.contextHash, other.labels),
          ),
      );
      for (const [dateHash, contextHash] of [
        [date, context],
        [date, 0],
        [0, context],
        [0, 0],
      ]) {
        const stack = groups.get(createKey(dateHash, contextHash, row.labels)) ?? [];
        let match = stack.pop();
        while (match && paired.has(match)) match = stack.pop();
        if (!match) continue;
        pairs.set(index, match);
        paired.add(match);
        break;
      }
    }
  }
  return pairs;
}

/** Distinct contents per known row, counting the date and other cells only if `rows` have them. */
export function measureDistinctFraction<Known extends RowIdentity>(
  rows: readonly TableRowIdentity[],
  known: KnownRows<Known>,
): number {
  if (known.distinctFraction >= MIN_DISTINCT_FRACTION) return known.distinctFraction;
  const hasDates = rows.some(({ dateHash }) => dateHash !== 0);
  const hasContext = rows.some(({ contextHash }) => contextHash !== 0);
  const contents = known.rows
    .values()
    .map(
      (row) => `${row.fingerprint} ${hasDates && row.dateHash} ${hasContext && row.contextHash}`,
    );
  return new Set(contents).size / known.rows.size;
}

/**
 * If `rows` start by repeating a run of `ordered` until either list ends, returns that run. It must
 * be all of `ordered`, or have at least 10 rows and half of the shorter list.
 */
export function findAlignedRun<Known extends RowIdentity>(
  rows: readonly TableRowIdentity[],
  ordered: readonly Known[],
): Known[] | undefined {
  const minLength = Math.min(
    ordered.length,
    Math.max(MIN_ALIGNED_ROWS, Math.min(rows.length, ordered.length) / 2),
  );
  for (let start = 0; start < ordered.length; start++) {
    const length = Math.min(rows.length, ordered.length - start);
    if (length < minLength) break;
    let i = 0;
    while (i < length && hasSameContent(rows[i], ordered[start + i])) i++;
    if (i < length) continue;
    const run = ordered.slice(start, start + length);
    const relabelled = run.filter(
      ({ labels }, j) =>
        labels.length > 0 && rows[j].labels.length > 0 && !areLabelsEqual(labels, rows[j].labels),
    );
    // Sorted or periodic inputs align by chance, but their labels then differ.
    return relabelled.length <= MAX_RELABELLED_FRACTION * length ? run : undefined;
  }
  return undefined;
}

/**
 * Pairs unmatched rows with the known rows at the same positions between matched neighbors, as a
 * diff does. After the last match, a pair has `isEnclosed` only if both lists end together.
 */
export function pairByPosition<Known>(
  matches: readonly (Known | undefined)[],
  ordered: readonly Known[],
): { index: number; known: Known; isEnclosed: boolean }[] {
  const positions = new Map(ordered.map((known, position) => [known, position]));
  const pairs: { index: number; known: Known; isEnclosed: boolean }[] = [];
  let [start, knownStart] = [0, 0];
  for (let end = 0; end <= matches.length; end++) {
    const [match, isLast] = [matches[end], end === matches.length];
    if (!match && !isLast) continue;
    const knownEnd = (match && positions.get(match)) ?? ordered.length;
    const isEnclosed = end - start === knownEnd - knownStart;
    const count = isEnclosed || isLast ? Math.min(end - start, knownEnd - knownStart) : 0;
    for (let i = 0; i < count; i++)
      pairs.push({ index: start + i, known: ordered[knownStart + i], isEnclosed });
    [start, knownStart] = [end + 1, knownEnd + 1];
  }
  return pairs;
}
