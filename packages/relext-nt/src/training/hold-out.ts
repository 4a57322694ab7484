// Splits a training set into training, validation and test rows.
import { Random } from '@fewlabel/core';
import { stratifiedSplit } from '@fewlabel/metrics';
import { nameKey, type RelationExample } from '@fewlabel/relation-data';
import { normalizeText } from '../evaluation/row-hashes.js';
import type { TrainingSet } from './training-set.js';

/** A score from fewer sentences is mostly sampling error. */
export const MIN_HELD_OUT_SENTENCES = 20;
const MAX_HELD_OUT_SENTENCES = 500;
/** A group is skipped if it would raise the held-out sentence count above this multiple of the target. */
const MAX_OVERSHOOT = 1.25;

/** Row indices. No sentence is in two of the lists. */
export interface DataSplit {
  readonly training: number[];
  /** Selects the epoch. */
  readonly validation: number[];
  /** Gives the reported score. */
  readonly test: number[];
  /** The model learns the `test` rows as reviews after training. */
  readonly learnsTestRows?: boolean;
}

/** Returns the unordered entity pair of each row. An alias counts as the entity that `labelTexts` linked it to. */
function getPairKeys(examples: readonly RelationExample[]): string[] {
  const keysByName = new Map<string, string>();
  const getKey = (name: string): string => keysByName.getOrInsertComputed(name, nameKey);
  const mainNames = new Map<string, string>();
  for (const example of examples) {
    for (const side of ['h', 't'] as const) {
      const mainName = example.extra?.[`${side}.entity`];
      if (typeof mainName === 'string')
        mainNames.getOrInsert(getKey(example[side].name), getKey(mainName));
    }
  }
  return examples.map(({ h, t }) =>
    [h, t]
      .map(({ name }) => mainNames.get(getKey(name)) ?? getKey(name))
      .sort()
      .join('\n'),
  );
}

class GroupSplitter {
  constructor(
    private readonly data: TrainingSet,
    /** For each row, its sentence without case and white space. */
    private readonly texts: readonly string[],
    /** For each row, the key of its group. */
    private readonly groupKeys: readonly string[],
    private readonly seed: number,
  ) {}

  collectSentences(rows: readonly number[]): Set<string> {
    return new Set(rows.map((row) => this.texts[row]));
  }

  /** Returns a stratified sample of `fraction` of the groups in random order, followed by the other groups. */
  #orderGroups(
    rows: readonly number[],
    fraction: number,
    classCounts: readonly number[],
  ): string[] {
    const { labels } = this.data;
    // A group's stratum is its rarest label.
    const rarestLast = rows.toSorted((a, b) => classCounts[labels[b]] - classCounts[labels[a]]);
    const groups = [
      ...new Map(rarestLast.map((row) => [this.groupKeys[row], String(labels[row])])),
    ];
    const { heldOut, training } = stratifiedSplit(
      groups.map(([, stratum]) => stratum),
      fraction,
      this.seed,
    );
    const random = new Random(this.seed);
    return [heldOut, training].flatMap((indices) =>
      random.permutation(indices.length).map((index) => groups[indices[index]][0]),
    );
  }

  /** Selects all sentences of some groups, about `targetCount` in total. Every class retains a row. */
  #selectSentences(rows: readonly number[], targetCount: number): Set<string> {
    const { labels, classes } = this.data;
    const rowsByText = Map.groupBy(rows, (row) => this.texts[row]);
    const rowsByGroup = Map.groupBy(rows, (row) => this.groupKeys[row]);
    const remainingCounts = classes.countClasses(rows.map((row) => labels[row]));
    const selected = new Set<string>();
    for (const key of this.#orderGroups(rows, targetCount / rowsByText.size, remainingCounts)) {
      if (selected.size >= Math.round(targetCount)) break;
      const added = [...this.collectSentences(rowsByGroup.get(key) ?? []).difference(selected)];
      if (selected.size + added.length > MAX_OVERSHOOT * targetCount) continue;
      const removed = Map.groupBy(
        added.flatMap((text) => rowsByText.get(text) ?? []),
        (row) => labels[row],
      );
      if (removed.entries().some(([label, { length }]) => length === remainingCounts[label]))
        continue;
      for (const [label, { length }] of removed) remainingCounts[label] -= length;
      for (const text of added) selected.add(text);
    }
    return selected;
  }

  /**
   * Holds out about `targetCount` sentences of `rows`, or none if under MIN_HELD_OUT_SENTENCES are available.
   * The two lists share no sentence and no group: a row whose sentence is held out but whose group remains is in neither.
   */
  splitRows(rows: number[], targetCount: number): { remaining: number[]; heldOut: number[] } {
    const selected =
      targetCount < MIN_HELD_OUT_SENTENCES ? new Set() : this.#selectSentences(rows, targetCount);
    if (selected.size < MIN_HELD_OUT_SENTENCES) return { remaining: rows, heldOut: [] };
    const remaining = rows.filter((row) => !selected.has(this.texts[row]));
    const remainingGroups = new Set(remaining.map((row) => this.groupKeys[row]));
    return { remaining, heldOut: rows.filter((row) => !remainingGroups.has(this.groupKeys[row])) };
  }
}

/**
 * Holds out `fraction` of the gold sentences; distant rows with those sentences are not trained on.
 * Without gold, it holds out entity pairs, because distant supervision labels a row by its pair.
 * Half of the held-out sentences become validation rows, if each half reaches MIN_HELD_OUT_SENTENCES.
 */
export function splitTrainingSet(data: TrainingSet, fraction: number, seed: number): DataSplit {
  const { examples, goldCount } = data;
  const allRows = [...examples.keys()];
  if (fraction === 0) return { training: allRows, validation: [], test: [] };
  const hasGold = goldCount > 0;
  const candidates = hasGold ? allRows.slice(0, goldCount) : allRows;
  const texts = examples.map(({ text }) => normalizeText(text));
  const splitter = new GroupSplitter(data, texts, hasGold ? texts : getPairKeys(examples), seed);
  const targetCount = Math.min(
    fraction * splitter.collectSentences(candidates).size,
    MAX_HELD_OUT_SENTENCES,
  );
  const { heldOut } = splitter.splitRows(candidates, targetCount);
  const sentences = splitter.collectSentences(heldOut);
  const { remaining: test, heldOut: validation } = splitter.splitRows(heldOut, sentences.size / 2);
  return {
    training: allRows.filter((row) => !sentences.has(texts[row])),
    validation,
    test,
  };
}
