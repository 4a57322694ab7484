// The test rows on which fewlabel and every peer are scored.

/** Removes the test rows whose input, as identified by `getInputKey`, occurs in `trainingRows`. */
export function excludeTrainingRows<Item>(
  testRows: readonly Item[],
  trainingRows: readonly Item[],
  getInputKey: (row: Item) => string,
): Item[] {
  const trainingKeys = new Set(trainingRows.map(getInputKey));
  return testRows.filter((row) => !trainingKeys.has(getInputKey(row)));
}

/** Throws unless a method returned exactly one prediction per test row. */
export function checkPredictionCount(predictionCount: number, testRowCount: number): void {
  if (predictionCount !== testRowCount)
    throw new Error(
      `expected ${testRowCount} predictions, one per test row, but got ${predictionCount}`,
    );
}
