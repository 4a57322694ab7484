// Normalizes and compares relation labels.
import { normalizeLabel, normalizeName } from '@fewlabel/table-io';

/** Label keys with the separators `-_/.` removed. */
const NO_RELATION_KEYS = new Set([
  ...['na', 'none', 'null', 'nil', 'other', 'others', 'unknown'],
  ...['norelation', 'norel', 'nonrelation', 'unrelated', 'notrelated', 'noneoftheabove', 'nota'],
  ...['无', '无关', '无关系', '没有关系', '其他', '其它', '未知'],
  ...['無', '無關', '無關係', '沒有關係'],
]);

/** Whether two texts differ only in case, character width or white space. */
export function isSameText(first: string, second: string): boolean {
  return normalizeName(first).replaceAll(' ', '') === normalizeName(second).replaceAll(' ', '');
}

/**
 * Computes the key by which labels are compared.
 *
 * @param label - A relation label or an entity type.
 * @returns A key that ignores case, character width, white space and a final full stop.
 * @example
 * labelKey('Born In.') === labelKey('bornin'); // true
 */
export function labelKey(label: string): string {
  return normalizeLabel(label).replaceAll(' ', '');
}

/** Maps each label to the most frequent label with the same key. The earlier label wins a tie. */
export function findCanonicalLabels(labels: Iterable<string>): Map<string, string> {
  const counts = new Map<string, number>();
  for (const label of labels) counts.set(label, (counts.get(label) ?? 0) + 1);
  const byAscendingCount = [...counts].reverse().sort((a, b) => a[1] - b[1]);
  const canonicalByKey = new Map(byAscendingCount.map(([label]) => [labelKey(label), label]));
  return new Map(
    Array.from(counts.keys(), (label) => [label, canonicalByKey.get(labelKey(label)) ?? label]),
  );
}

/**
 * Tests for a conventional "no relation" label, such as `NA`, `no_relation`, `Other` or `无关系`.
 *
 * @param label - A relation label.
 * @returns Whether the label means "no relation" without being declared.
 * @example
 * isNoRelation('n/a'); // true
 */
export function isNoRelation(label: string): boolean {
  return NO_RELATION_KEYS.has(labelKey(label).replace(/[-_/.]/g, ''));
}

/**
 * Extends `isNoRelation` with the labels that a data set uses for "no relation".
 *
 * @param declaredLabels - Additional "no relation" labels, compared by `labelKey`.
 * @returns A predicate that is true for those labels and for the conventional ones.
 * @example
 * ['0', 'NA', 'owns'].map(createNoRelationPredicate(['0'])); // [true, true, false]
 */
export function createNoRelationPredicate(
  declaredLabels: readonly string[] = [],
): (label: string) => boolean {
  const declaredKeys = new Set(declaredLabels.map(labelKey));
  return (label) => isNoRelation(label) || declaredKeys.has(labelKey(label));
}
