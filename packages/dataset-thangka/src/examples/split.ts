// Splits examples into a training and a test set with no sentence or entity pair in common.
import { parseOptions, Random, seedOption } from '@fewlabel/core';
import type { RelationExample } from '@fewlabel/relation-data';
import * as z from 'zod';
import { getPairKey, getSentenceKey } from './example.js';

/** The options of `splitExamples`. */
export interface SplitOptions {
  /** The target fraction of each label's rows in the test set. Default: 0.2. */
  readonly testFraction?: number;
  /** The same seed gives the same split. Default: 0. */
  readonly seed?: number;
}

export type Leak = 'sentence' | 'pair';

const splitOptions = z.strictObject({
  testFraction: z.number().gt(0).lt(1).default(0.2),
  seed: seedOption,
});

/** Union-find over the rows: two rows are connected if they have the same sentence or entity pair. */
function findConnectedComponents(examples: readonly RelationExample[]): number[][] {
  const parents = [...examples.keys()];
  const findRoot = (row: number): number => {
    while (parents[row] !== row) row = parents[row] = parents[parents[row]];
    return row;
  };
  for (const getKey of [getSentenceKey, getPairKey]) {
    for (const rows of Map.groupBy(examples.keys(), (row) => getKey(examples[row])).values())
      for (const row of rows) parents[findRoot(row)] = findRoot(rows[0]);
  }
  return [...Map.groupBy(examples.keys(), findRoot).values()];
}

/**
 * Splits examples, stratified by label, so that the two sets have no sentence or entity pair in common.
 * Connected rows stay together, so the test set can deviate from `testFraction`.
 *
 * @param examples - The examples to split.
 * @param options - The test fraction and the seed.
 * @returns The two sets, each in input order.
 * @throws `INVALID_OPTION`.
 * @example
 * const { train, test } = splitExamples(await loadWrittenExamples(), { testFraction: 0.1 });
 */
export function splitExamples<Example extends RelationExample>(
  examples: readonly Example[],
  options?: SplitOptions,
): { train: Example[]; test: Example[] } {
  const { testFraction, seed } = parseOptions(splitOptions, options);
  const getLabel = (row: number): string | undefined => examples[row].relation;
  const totals = Map.groupBy(examples.keys(), getLabel);
  const remainingCounts = new Map(
    Array.from(totals, ([label, rows]) => [label, testFraction * rows.length]),
  );
  const groups = findConnectedComponents(examples);
  const inTest = new Set<number>();
  for (const groupIndex of new Random(seed).permutation(groups.length)) {
    const byLabel = [...Map.groupBy(groups[groupIndex], getLabel)];
    // How much the group would lower the chi-squared distance from the target counts.
    const gain = byLabel.reduce((sum, [label, { length }]) => {
      const missing = remainingCounts.get(label) ?? 0;
      return sum + (missing ** 2 - (missing - length) ** 2) / (totals.get(label)?.length ?? 1);
    }, 0);
    if (gain <= 0) continue;
    for (const [label, { length }] of byLabel)
      remainingCounts.set(label, (remainingCounts.get(label) ?? 0) - length);
    for (const row of groups[groupIndex]) inTest.add(row);
  }
  return {
    train: examples.filter((_, row) => !inTest.has(row)),
    test: examples.filter((_, row) => inTest.has(row)),
  };
}

/** Returns a function that says what an example shares with the `heldOut` ones, if anything. */
export function createLeakDetector(
  heldOut: readonly RelationExample[],
): (example: RelationExample) => Leak | undefined {
  const [sentences, pairs] = [
    new Set(heldOut.map(getSentenceKey)),
    new Set(heldOut.map(getPairKey)),
  ];
  return (example) => {
    if (sentences.has(getSentenceKey(example))) return 'sentence';
    return pairs.has(getPairKey(example)) ? 'pair' : undefined;
  };
}

/**
 * Removes the examples that would leak into a test set.
 *
 * @param examples - The training examples.
 * @param heldOut - The test examples.
 * @returns The examples that share no sentence and no entity pair with `heldOut`.
 * @example
 * const train = withoutLeaks(distant, test);
 */
export function withoutLeaks<Example extends RelationExample>(
  examples: readonly Example[],
  heldOut: readonly RelationExample[],
): Example[] {
  const detectLeak = createLeakDetector(heldOut);
  return examples.filter((example) => !detectLeak(example));
}
