// Validates reviewed examples, and merges those of one entity pair into a set of labels.
import { hash } from 'node:crypto';
import { FewlabelError } from '@fewlabel/core';
import {
  getMentionKey,
  checkExamples,
  type ExampleInput,
  type RelationExample,
} from '@fewlabel/relation-data';
import type { ClassList } from '../classifier/class-list.js';
import { messages } from '../messages.js';
import { getField, getReviewedLabel, nestResultFields } from './result-rows.js';

/** An example whose `relation` a person has checked. */
export interface ReviewedExample extends ExampleInput {
  /** From the example's `QueueEntry`. Default: `extra.samplingWeight`, or else 1. */
  readonly samplingWeight?: number;
}

export interface ReviewedPair {
  readonly example: RelationExample;
  readonly labels: number[];
  readonly samplingWeight?: number;
}

const HASH_DIGITS = 24;

export function hashText(text: string): string {
  return hash('sha256', text).slice(0, HASH_DIGITS);
}

export function hashMentions(example: RelationExample): string {
  return hashText(getMentionKey(example));
}

function readSamplingWeight(example: RelationExample, row: number): number | undefined {
  const value = getField(example, 'samplingWeight');
  if (value === undefined) return undefined;
  // A spreadsheet may save a decimal comma.
  const weight = Number(value.replace(',', '.'));
  if (weight > 0 && Number.isFinite(weight)) return weight;
  throw new FewlabelError('INVALID_DATA', messages.invalidSamplingWeight({ value }), { row });
}

export function collectReviewedPairs(
  input: readonly ReviewedExample[],
  classes: ClassList,
): { pairs: Map<string, ReviewedPair>; unreviewedCount: number; unknownLabels: string[] } {
  const examples = checkExamples(Array.isArray(input) ? input.map(nestResultFields) : input);
  const pairs = new Map<string, ReviewedPair>();
  const unknownLabels = new Set<string>();
  let unreviewedCount = 0;
  for (const [index, example] of examples.entries()) {
    const [name, row] = [getReviewedLabel(example), example.line ?? index + 1];
    const label = name === undefined ? -1 : classes.findIndex(name);
    if (name === undefined) unreviewedCount++;
    else if (label < 0) unknownLabels.add(name);
    if (label < 0) continue;
    const samplingWeight = readSamplingWeight(example, row);
    const { labels } = pairs.getOrInsert(hashMentions(example), {
      example,
      labels: [],
      samplingWeight,
    });
    if (!labels.includes(label)) labels.push(label);
    const names = labels.map((k) => classes.names[k]);
    const negativeLabel = names.find((other) => classes.isNoRelation(other));
    const relation = names.find((other) => !classes.isNoRelation(other));
    if (negativeLabel !== undefined && relation !== undefined)
      throw new FewlabelError(
        'INVALID_DATA',
        messages.contradictoryReviews({ label: relation, negativeLabel }),
        { row },
      );
  }
  if (unreviewedCount === examples.length)
    throw new FewlabelError('INVALID_DATA', messages.noReviewedRows({ rowCount: unreviewedCount }));
  return { pairs, unreviewedCount, unknownLabels: [...unknownLabels] };
}
