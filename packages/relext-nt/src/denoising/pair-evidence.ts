// Turns the probabilities of classifiers that saw no names into training weights, scores and verdicts.
import { getMentionKey, type RelationExample } from '@fewlabel/relation-data';
import type { Labelling } from './noise-model.js';
import { DROPPED, type LabelDecision } from './rules.js';

interface Classes {
  readonly classCount: number;
  readonly noRelation: number;
}

/** What one round concludes about a row. */
export interface LabelEvidence {
  /** The class that the row has if its label is wrong. */
  readonly alternative: number;
  /** Of the label against `alternative`. */
  readonly logOdds: number;
  /** The label's weight in training, from 0 to 1. It is adjusted for the frequencies of the classes. */
  readonly weight: number;
}

/** The log-odds of a relation against "no relation" at which a row has a weight of 0.5. */
interface Thresholds {
  /** For a row with that relation. */
  readonly positive: number;
  /** For a "no relation" row. */
  readonly negative: number;
}

/** A rare relation has low odds in every context, so at least this fraction of its rows gets a weight of 0.5. */
const MIN_KEPT_FRACTION = 0.1;
/** The same fraction of rows, up to this count, gets the verdict "kept". */
const MAX_PROTECTED_ROWS = 5;
/** A weight is the sigmoid of this multiple of the distance from the threshold. */
const WEIGHT_SLOPE = 2;
/** The prior log-odds that a label is correct. The classifiers also learn the contexts of wrong relation labels. */
const [RELATION_PRIOR, NEGATIVE_PRIOR] = [-1, 2];
/** The part of a relation's lost weight that is trained as "no relation". With all of it, rare relations vanish. */
const RELABELLED_WEIGHT = 0.25;
const FREQUENCY_EXPONENT = 0.3;
const RELABEL_BELOW_WEIGHT = 0.02;
const MIN_PROBABILITY = 1e-12;

const sigmoid = (logOdds: number): number => 1 / (1 + Math.exp(-logOdds));
const computeMean = (values: readonly number[]): number =>
  values.reduce((sum, value) => sum + value, 0) / values.length;

/** `logOdds` are those of the relation's rows, and `negativeCount` is the number of "no relation" rows. */
function computeThresholds(logOdds: readonly number[], negativeCount: number): Thresholds {
  const quantile = logOdds.toSorted((a, b) => b - a)[
    Math.floor(MIN_KEPT_FRACTION * logOdds.length)
  ];
  const prior = Math.log((logOdds.length + 1) / (negativeCount + 1));
  // A knowledge base misses many pairs of a rare relation, so even its clearest phrases have low odds.
  const positive = Math.min(0, quantile ?? 0, (prior + 1) / 2);
  return { positive, negative: Math.max(positive - 1, prior + 1) };
}

/**
 * Compares a relation with "no relation" and never with another relation: without the names, a phrase such as
 * "X of Y" cannot tell an employer from a residence.
 */
export function weighEvidence(
  probabilities: readonly Float64Array[],
  { labels, trusted }: Labelling,
  { classCount, noRelation }: Classes,
): LabelEvidence[] {
  const getLogOdds = (row: number, label: number): number =>
    Math.log(
      (probabilities[row][label] + MIN_PROBABILITY) /
        (probabilities[row][noRelation] + MIN_PROBABILITY),
    );
  const rowsByLabel = Map.groupBy(labels.keys(), (row) => labels[row]);
  const thresholds = Array.from({ length: classCount }, (_, label) =>
    computeThresholds(
      (rowsByLabel.get(label) ?? []).map((row) => getLogOdds(row, label)),
      rowsByLabel.get(noRelation)?.length ?? 0,
    ),
  );
  const relations = [...thresholds.keys()].filter((label) => label !== noRelation);
  return labels.map((label, row): LabelEvidence => {
    if (trusted[row]) return { alternative: label, logOdds: Infinity, weight: 1 };
    if (label !== noRelation) {
      const logOdds = getLogOdds(row, label);
      const weight = sigmoid(WEIGHT_SLOPE * (logOdds - thresholds[label].positive));
      return { alternative: noRelation, logOdds, weight };
    }
    const alternative = relations.reduce((a, b) =>
      probabilities[row][b] > probabilities[row][a] ? b : a,
    );
    const margin = Math.min(...relations.map((k) => thresholds[k].negative - getLogOdds(row, k)));
    return {
      alternative,
      logOdds: -getLogOdds(row, alternative),
      weight: sigmoid(WEIGHT_SLOPE * margin),
    };
  });
}

interface ScoredRow {
  readonly label: number;
  /** From the classifiers. */
  readonly logOdds: number;
  /** The number of tokens between the entities. */
  readonly distance: number;
  /** The number of rows with the same entity pair. */
  readonly pairRowCount: number;
}

/**
 * The probability that each label is correct. A relation's prior odds fall with the distance, and with the
 * pair's frequency: most sentences about a frequent pair only mention both entities.
 */
export function computeScores(scoredRows: readonly ScoredRow[], noRelation: number): number[] {
  const labels = scoredRows.map(({ label }) => label);
  const relationRows = [...labels.keys()].filter((row) => labels[row] !== noRelation);
  const penalties = scoredRows.map(
    ({ distance, pairRowCount }) =>
      Math.log1p(distance) + FREQUENCY_EXPONENT * Math.log(pairRowCount),
  );
  const meanPenalty = computeMean(relationRows.map((row) => penalties[row]));
  const scores = scoredRows.map(({ label, logOdds }, row) =>
    sigmoid(
      logOdds +
        (label === noRelation ? NEGATIVE_PRIOR : RELATION_PRIOR + meanPenalty - penalties[row]),
    ),
  );
  for (const rows of Map.groupBy(relationRows, (row) => labels[row]).values()) {
    const count = Math.min(MAX_PROTECTED_ROWS, Math.ceil(MIN_KEPT_FRACTION * rows.length));
    for (const row of rows.sort((a, b) => scores[b] - scores[a]).slice(0, count))
      scores[row] = Math.max(0.5, scores[row]);
  }
  return scores;
}

/** Only a relation is ever relabelled, to "no relation", and not if its pair keeps another relation in that sentence. */
export function decideLabels(
  examples: readonly RelationExample[],
  labels: readonly number[],
  evidence: readonly LabelEvidence[],
  scores: readonly number[],
  { classCount, noRelation }: Classes,
): LabelDecision[] {
  const keys = examples.map(getMentionKey);
  const relatedKeys = new Set(
    keys.filter((_, row) => labels[row] !== noRelation && scores[row] >= 0.5),
  );
  return evidence.map(({ weight, alternative }, row) => {
    const [probabilities, target] = [new Float64Array(classCount), new Float64Array(classCount)];
    const [label, score] = [labels[row], scores[row]];
    const canRelabel = label !== noRelation && !relatedKeys.has(keys[row]);
    probabilities[label] = score;
    probabilities[alternative] += 1 - score;
    target[label] = weight;
    if (canRelabel) target[noRelation] = RELABELLED_WEIGHT * (1 - weight);
    const replacement = canRelabel && weight < RELABEL_BELOW_WEIGHT ? noRelation : DROPPED;
    return { label: score >= 0.5 ? label : replacement, probabilities, target };
  });
}
