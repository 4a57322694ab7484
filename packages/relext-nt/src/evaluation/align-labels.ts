// Pairs true and predicted labels one to one, where an entity pair may have several of each.

interface ScoredRow {
  /** Rows with the same key have one sentence and entity pair, and so one prediction. */
  readonly pairKey: string;
  readonly truth: string;
  readonly predicted: readonly string[];
}

/**
 * Equal labels are paired first, then the others in order. A remaining label is paired with `negativeLabel`, so it
 * is one miss or one false positive. Without `negativeLabel`, a remaining true label gets the first prediction.
 */
export function alignLabelSets(
  rows: readonly ScoredRow[],
  negativeLabel: string | undefined,
): { truth: string[]; predicted: string[] } {
  const [truth, predicted] = [[] as string[], [] as string[]];
  for (const group of Map.groupBy(rows, (row) => row.pairKey).values()) {
    const [{ predicted: labels }] = group;
    const expected = new Set(group.map((row) => row.truth));
    const unmatched = labels.filter((label) => !expected.has(label));
    const partners = new Map<string, string>();
    for (const label of expected)
      partners.set(
        label,
        labels.includes(label) ? label : (unmatched.shift() ?? negativeLabel ?? labels[0]),
      );
    for (const row of group) {
      truth.push(row.truth);
      predicted.push(partners.get(row.truth) as string);
    }
    if (negativeLabel === undefined) continue;
    truth.push(...unmatched.map(() => negativeLabel));
    predicted.push(...unmatched);
  }
  return { truth, predicted };
}
