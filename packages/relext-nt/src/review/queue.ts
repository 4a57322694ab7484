// Selects the rows to review: a random sample that favors informative rows, with the weights that undo that bias.
import { controlOptions, Random, seedOption } from '@fewlabel/core';
import type { RelationExample } from '@fewlabel/relation-data';
import * as z from 'zod';
import { ClassList } from '../classifier/class-list.js';
import { findArgmax } from '../denoising/rules.js';
import { createRowMatcher } from '../evaluation/row-hashes.js';
import { applyHead, pickHead } from './head-update.js';
import { MIN_SCORED_ROWS, type Embedder, type ReviewableState } from './learn.js';
import { hashMentions } from './reviewed-rows.js';

export const queueSchema = z.strictObject({
  /** The number of rows to select. Default: 60. */
  count: z.int().min(1).default(MIN_SCORED_ROWS),
  /** The same seed selects the same rows. Default: 0. */
  seed: seedOption,
  ...controlOptions,
});

/** Options of `RelationModel.queue`. */
export type QueueOptions = z.input<typeof queueSchema>;

/** A row to review. */
export interface QueueEntry {
  /** The row's index in the examples. */
  readonly index: number;
  /** The model's prediction. */
  readonly relation: string;
  /** Its probability. */
  readonly confidence: number;
  /** Under 1 for a kind of row that the queue favors, and over 1 for another. Pass it to `learn` with the review. */
  readonly samplingWeight: number;
}

/** The encoder reads a random sample of at most this many rows, which bounds the time. */
const MAX_CANDIDATES = 5000;
/** Every row can be selected, so that the score also finds the relations that the model confidently misses. */
const MIN_UTILITY = 0.01;
/** A predicted relation may be an artifact of the distant labels, however confident it is. */
const RELATION_UTILITY = 0.03;
const UNCERTAINTY_EXPONENT = 1.5;

function computeUtility(confidence: number, isRelation: boolean): number {
  return (
    MIN_UTILITY + (1 - confidence) ** UNCERTAINTY_EXPONENT + (isRelation ? RELATION_UTILITY : 0)
  );
}

/**
 * Priority sampling (Duffield, Lund and Thorup 2007): selects the `count` highest values of utility / uniform.
 * A weight is the inverse of the row's inclusion probability, scaled so that a uniform sample has a mean weight of 1.
 */
export function sampleByPriority(
  utilities: readonly number[],
  count: number,
  random: Random,
): { index: number; samplingWeight: number }[] {
  const priorities = utilities.map((utility) => utility / (1 - random.uniform()));
  const order = [...utilities.keys()].sort((a, b) => priorities[b] - priorities[a]);
  const threshold = count < order.length ? priorities[order[count]] : 0;
  const fraction = Math.min(1, count / order.length);
  return order.slice(0, count).map((index) => ({
    index,
    samplingWeight: Number((fraction * Math.max(1, threshold / utilities[index])).toPrecision(4)),
  }));
}

/** Unseen rows come first: only they are scored, and the encoder has not memorized a label for them. */
export async function selectQueue(
  state: ReviewableState,
  examples: readonly RelationExample[],
  embed: Embedder,
  { count, seed }: z.output<typeof queueSchema>,
): Promise<QueueEntry[]> {
  const excluded = new Set(state.reviews?.rows.map(({ mentionHash }) => mentionHash));
  // Each round needs new random numbers, since the remaining rows are those that drew low priorities before.
  const random = new Random(new Random(seed).bits() + excluded.size);
  const candidates = random.permutation(examples.length).filter((index) => {
    const mentionHash = hashMentions(examples[index]);
    return !excluded.has(mentionHash) && excluded.add(mentionHash);
  });
  const isTrained = createRowMatcher(state.trainedRowHashes ?? new Uint8Array());
  const { unseen = [], trained = [] } = Object.groupBy(candidates, (index) =>
    isTrained(examples[index]) ? 'trained' : 'unseen',
  );
  const { names, isNoRelation } = new ClassList(state.relations, state.negativeLabels);
  const head = pickHead(state.weights);

  const sampleRows = async (rows: readonly number[], sampleSize: number): Promise<QueueEntry[]> => {
    if (sampleSize <= 0) return [];
    const indices = rows.slice(0, Math.max(MAX_CANDIDATES, sampleSize));
    const predictions = (await embed(indices.map((index) => examples[index]))).map((features) => {
      const probabilities = applyHead(head, features);
      const label = findArgmax(probabilities);
      return { relation: names[label], confidence: probabilities[label] };
    });
    const utilities = predictions.map(({ relation, confidence }) =>
      computeUtility(confidence, !isNoRelation(relation)),
    );
    return sampleByPriority(utilities, sampleSize, random).map(({ index, samplingWeight }) => ({
      index: indices[index],
      ...predictions[index],
      samplingWeight,
    }));
  };
  const entries = await sampleRows(unseen, count);
  return [...entries, ...(await sampleRows(trained, count - entries.length))];
}
