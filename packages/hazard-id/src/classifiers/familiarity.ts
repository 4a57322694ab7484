// Detects a text that resembles no category: one whose n-grams are rarer in the known reports than those of nearly all of them.
import type { SparseVector } from '@fewlabel/linalg-core';
import type { ScoredClassification } from '@fewlabel/os-elm';
import { sampleEvenly } from '../columns/reports.js';
import type { FeatureWeighting } from './feature-weighting.js';
import type { RowClassification } from './row-classifier.js';

/** Counts the learned rows that have a column. */
export interface RowCounter {
  countRows(column: number): number;
}

/** An n-gram counts as half known if 1 + documentCount / this many other rows have it. */
const ROWS_PER_HALF_COUNT = 300;
const THRESHOLD_QUANTILE = 0.02;
/** Keeps the threshold away from texts that are all about equally familiar. */
const MAX_FRACTION_OF_MEDIAN = 0.75;
const MAX_THRESHOLD_ROWS = 1000;
const MAX_UNFAMILIAR_CONFIDENCE = 0.25;

/**
 * The mean of n / (n + half count) over a row's n-grams, weighted by squared IDF, where n other rows have the n-gram.
 * `selfCount` is 1 for a row that is itself counted. Returns `undefined` for a row without n-grams.
 */
export function computeFamiliarity(
  { indices }: SparseVector,
  { layout, state, idf, frequencies }: FeatureWeighting,
  learned: RowCounter,
  selfCount: 0 | 1,
): number | undefined {
  const { firstNgram, firstSentenceColumn } = layout;
  const halfCount = 1 + state.documentCount / ROWS_PER_HALF_COUNT;
  let known = 0;
  let total = 0;
  for (let at = 0; at < indices.length && indices[at] < firstSentenceColumn; at++) {
    const column = indices[at];
    if (column < firstNgram) continue;
    const weight = idf[column] * idf[column];
    const count = (frequencies[column] || learned.countRows(column)) - selfCount;
    total += weight;
    if (count > 0) known += (weight * count) / (count + halfCount);
  }
  return total > 0 ? known / total : undefined;
}

/** The 2% quantile of the familiarity of `rows`, which `weighting` has counted, up to 0.75 of the median. */
export function fitFamiliarityThreshold(
  rows: readonly SparseVector[],
  weighting: FeatureWeighting,
): number {
  const none = { countRows: () => 0 };
  const sorted = Float64Array.from(
    sampleEvenly(rows, MAX_THRESHOLD_ROWS).flatMap(
      (row) => computeFamiliarity(row, weighting, none, 1) ?? [],
    ),
  ).sort();
  const getQuantile = (fraction: number): number =>
    sorted[Math.floor(fraction * sorted.length)] ?? 0;
  const threshold = Math.min(
    getQuantile(THRESHOLD_QUANTILE),
    MAX_FRACTION_OF_MEDIAN * getQuantile(0.5),
  );
  // Rounded, so that it does not identify a row.
  return Math.floor(200 * threshold) / 200;
}

/** Scales the probabilities down to at most 0.25. */
export function markUnfamiliar({
  labels,
  ranking,
  margin,
}: ScoredClassification): RowClassification {
  const maxProbability = Math.max(0, ...ranking.map(({ probability }) => probability));
  const factor = Math.min(1, MAX_UNFAMILIAR_CONFIDENCE / maxProbability);
  const scaled = ranking.map(({ label, probability }) => ({
    label,
    probability: factor * probability,
  }));
  return { labels, ranking: scaled, margin, isUnfamiliar: true };
}
