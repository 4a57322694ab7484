// With too few gold rows for the ordinary hold-out, 60 of them are both scored and learned, as reviews.
import { Random } from '@fewlabel/core';
import { getMentionKey } from '@fewlabel/relation-data';
import { normalizeText } from '../evaluation/row-hashes.js';
import { MIN_SCORED_ROWS } from '../review/learn.js';
import type { DataSplit } from './hold-out.js';
import type { TrainingSet } from './training-set.js';

/** The encoder must retain at least this many rows for each one that is withheld from it. */
const MIN_TRAINING_RATIO = 10;

/**
 * Withholds random gold sentences from the encoder until they have MIN_SCORED_ROWS entity pairs. Returns
 * `undefined` if there are too few gold or training rows, or if a class would have no training row.
 */
export function withholdScoringGold(
  { examples, labels, goldCount, classes }: TrainingSet,
  seed: number,
): DataSplit | undefined {
  const texts = examples.map(({ text }) => normalizeText(text));
  const goldRows = [...examples.keys()].slice(0, goldCount);
  const sentences = [...Map.groupBy(goldRows, (row) => texts[row]).values()];
  const [test, pairKeys] = [[] as number[], new Set<string>()];
  for (const index of new Random(seed).permutation(sentences.length)) {
    if (pairKeys.size >= MIN_SCORED_ROWS) break;
    for (const row of sentences[index]) {
      test.push(row);
      pairKeys.add(getMentionKey(examples[row]));
    }
  }
  const withheld = new Set(test.map((row) => texts[row]));
  const training = [...examples.keys()].filter((row) => !withheld.has(texts[row]));
  const isFeasible =
    pairKeys.size >= MIN_SCORED_ROWS &&
    training.length >= MIN_TRAINING_RATIO * test.length &&
    new Set(training.map((row) => labels[row])).size === classes.names.length;
  return isFeasible ? { training, validation: [], test, learnsTestRows: true } : undefined;
}
