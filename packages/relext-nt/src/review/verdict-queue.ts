// The review order and the score of the denoiser's verdicts. Neither needs a model.
import { parseOptions, Random, seedOption } from '@fewlabel/core';
import { createNoRelationPredicate, labelKey } from '@fewlabel/relation-data';
import * as z from 'zod';
import { negativeLabelOption } from '../classifier/class-list.js';
import { estimateF1 } from '../evaluation/f1-interval.js';
import { MIN_SCORED_ROWS } from './learn.js';
import { sampleByPriority, type QueueEntry } from './queue.js';
import type { JudgedExample } from './result-rows.js';
import type { ReviewScore } from './review-state.js';

/** A row's utility grows with its uncertainty, and is higher if it is flagged or has a relation. */
const [MIN_UTILITY, CANDIDATE_UTILITY] = [0.03, 0.3];

/** The score uses the longest start of the queue of which this fraction has been reviewed. */
const MIN_REVIEWED_FRACTION = 0.8;

const optionsSchema = z.strictObject({
  /** Determines the order. Default: 0. */
  seed: seedOption,
  /** Labels that mean "no relation", besides NA and the like. */
  negativeLabel: negativeLabelOption,
});

/** Options of `queueVerdicts` and `scoreVerdicts`. */
export type VerdictQueueOptions = z.input<typeof optionsSchema>;

function computeUtilities(rows: readonly JudgedExample[], negativeLabel: string[]): number[] {
  const isNoRelation = createNoRelationPredicate(negativeLabel);
  const labels = new Set(rows.map((row) => row.given));
  const relations = new Set(labels.values().filter((label) => !isNoRelation(label)));
  return rows.map(({ score, verdict, given: label }) => {
    const isCandidate = verdict !== 'kept' || relations.has(label);
    return (
      MIN_UTILITY + Math.sqrt(Math.min(score, 1 - score)) + (isCandidate ? CANDIDATE_UTILITY : 0)
    );
  });
}

/**
 * Orders all rows for review, flagged or not. The order is random, and favors uncertain rows and rows with a relation.
 *
 * @param rows - The results of `withVerdict`.
 * @param options - The seed, and further "no relation" labels.
 * @returns Each row's index, and the weight to pass to `RelationModel.learn` with its review.
 * @throws `INVALID_OPTION`.
 * @example
 * const [{ index }] = queueVerdicts(rows);
 */
export function queueVerdicts(
  rows: readonly JudgedExample[],
  options?: VerdictQueueOptions,
): Pick<QueueEntry, 'index' | 'samplingWeight'>[] {
  const { seed, negativeLabel } = parseOptions(optionsSchema, options);
  const utilities = computeUtilities(rows, negativeLabel);
  const mean = utilities.reduce((sum, utility) => sum + utility, 0) / rows.length;
  return sampleByPriority(utilities, rows.length, new Random(seed)).map(({ index }) => ({
    index,
    samplingWeight: mean / utilities[index],
  }));
}

/**
 * Estimates the micro-F1 of the denoised labels of all rows, from reviews made in the order of `queueVerdicts`.
 * Reviews of rows far down that order are ignored, since they are not a random sample.
 *
 * @param rows - The results of `withVerdict`.
 * @param reviews - For a row's index, the correct labels of its entity pair. An empty list skips the row.
 * @param options - The options that were given to `queueVerdicts`.
 * @returns The score, whose `before` is that of the original labels; `undefined` under 60 reviews.
 * @throws `INVALID_OPTION`.
 * @example
 * const score = scoreVerdicts(rows, new Map([[3, ['acquired']], [8, ['NA']]]));
 */
export function scoreVerdicts(
  rows: readonly JudgedExample[],
  reviews: ReadonlyMap<number, readonly string[]>,
  options?: VerdictQueueOptions,
): ReviewScore | undefined {
  const { negativeLabel } = parseOptions(optionsSchema, options);
  if (reviews.size < MIN_SCORED_ROWS) return undefined;
  const ranked = queueVerdicts(rows, options).flatMap(({ index }, rank) => {
    const labels = reviews.get(index);
    return labels ? { index, labels, rank } : [];
  });
  const sampleSize =
    ranked.findLastIndex(({ rank }, count) => count + 1 >= MIN_REVIEWED_FRACTION * (rank + 1)) + 1;
  const reviewed = ranked.slice(0, sampleSize).filter(({ labels }) => labels.length > 0);
  if (reviewed.length < MIN_SCORED_ROWS) return undefined;
  const utilities = computeUtilities(rows, negativeLabel);
  const isNoRelation = createNoRelationPredicate(negativeLabel);
  const toKeys = (labels: readonly string[]): string[] => [
    ...new Set(labels.filter((label) => !isNoRelation(label)).map(labelKey)),
  ];
  const scoreLabels = (
    getLabels: (row: JudgedExample) => string[],
  ): ReturnType<typeof estimateF1> =>
    estimateF1(
      reviewed.map(({ index, labels }) => ({
        expected: toKeys(labels),
        predicted: toKeys(getLabels(rows[index])),
        weight: 1 / utilities[index],
      })),
    );
  return {
    rows: reviewed.length,
    ...scoreLabels((row) => (row.verdict === 'dropped' ? [] : [row.proposed])),
    before: scoreLabels((row) => [row.given]).microF1,
  };
}
