// Classification scores with their confidence intervals and the majority baseline.
import { Random } from '@fewlabel/core';
import { computeWilsonInterval, type ConfidenceInterval } from './proportions.js';
import { divideOrZero, Scorer, type ClassificationScores, type LabelScores } from './scorer.js';

/** The 95% confidence intervals of the overall scores. */
export interface ScoreIntervals {
  /** The Wilson interval of the accuracy. */
  readonly accuracy: ConfidenceInterval;
  /** The interval of micro-F1. With one label per row, it is that of the accuracy. */
  readonly microF1: ConfidenceInterval;
  /** The interval of macro-F1 over the labels that occur. */
  readonly macroF1: ConfidenceInterval;
}

/** The scores of always predicting the most frequent label of the scored rows. */
export interface BaselineScores {
  /** The most frequent label, or nothing if there are no rows. */
  readonly labels: readonly string[];
  /** Its accuracy. */
  readonly accuracy: number;
  /** Its micro-F1. */
  readonly microF1: number;
  /** Its macro-F1. */
  readonly macroF1: number;
}

/** The scores of one label, with their 95% confidence intervals. */
export interface EstimatedLabelScores extends LabelScores {
  /** The interval of each score. */
  readonly intervals: {
    /** The Wilson interval of the precision. */
    readonly precision: ConfidenceInterval;
    /** The Wilson interval of the recall. */
    readonly recall: ConfidenceInterval;
    /** The Wilson interval of the Jaccard index J, transformed by F1 = 2J / (1 + J). */
    readonly f1: ConfidenceInterval;
  };
}

/** The result of `ScoreEstimator.estimate`. */
export interface EstimatedScores extends ClassificationScores {
  /** The scores of each label, in descending order of support. */
  readonly labels: readonly EstimatedLabelScores[];
  /** The 95% confidence intervals of the overall scores. */
  readonly intervals: ScoreIntervals;
  /** The scores of always predicting the most frequent label. */
  readonly baseline: BaselineScores;
}

/** The rows that have the same true and the same predicted labels. */
interface RowGroup {
  rowCount: number;
  /** The indices of the labels that are both true and predicted. */
  readonly hits: readonly number[];
  /** The indices of the true labels, and then of the predicted ones. */
  readonly occurrences: readonly number[];
}

const RESAMPLE_COUNT = 400;
const TAIL_PROBABILITY = 0.025;

/** Marsaglia and Tsang's method, for `shape` ≥ 1. */
function sampleGamma(random: Random, shape: number): number {
  if (shape === 1) return -Math.log1p(-random.uniform());
  const d = shape - 1 / 3;
  for (;;) {
    const x = random.normal();
    const v = (1 + x / Math.sqrt(9 * d)) ** 3;
    if (v > 0 && Math.log(random.uniform()) < x ** 2 / 2 + d * (1 - v + Math.log(v))) return d * v;
  }
}

function computeSum(values: Float64Array): number {
  return values.reduce((sum, value) => sum + value, 0);
}

/** The percentile interval has zero width at a score of 0 or 1, so it is extended to the Wilson interval of `score`. */
function computeBootstrapInterval(
  resamples: Float64Array,
  score: number,
  rowCount: number,
): ConfidenceInterval {
  const [sorted, tailCount] = [resamples.toSorted(), TAIL_PROBABILITY * resamples.length];
  const { lower, upper } = computeWilsonInterval(score * rowCount, rowCount);
  return {
    lower: Math.min(lower, sorted[tailCount]),
    upper: Math.max(upper, sorted[sorted.length - 1 - tailCount]),
  };
}

function computeBaseline(
  { rows, labels }: ClassificationScores,
  exactRowCount: number,
): BaselineScores {
  const supports = labels.map(({ support }) => support).filter((support) => support > 0);
  const [hits = 0] = supports;
  return {
    labels: labels.slice(0, 1).map(({ label }) => label),
    accuracy: divideOrZero(exactRowCount, rows),
    microF1: divideOrZero(
      2 * hits,
      supports.reduce((sum, support) => sum + support, rows),
    ),
    macroF1: divideOrZero(2 * hits, (hits + rows) * supports.length),
  };
}

/**
 * Scores predictions as `Scorer` does, with 95% confidence intervals and the majority baseline.
 * Its memory grows with the number of distinct pairs of true and predicted labels.
 *
 * @example
 * const estimator = new ScoreEstimator();
 * estimator.add(['fire'], ['fire']);
 * const { accuracy, intervals, baseline } = estimator.estimate();
 */
export class ScoreEstimator {
  readonly #scorer = new Scorer();
  readonly #labelIndices = new Map<string, number>();
  readonly #groups = new Map<string, RowGroup>();
  /** By label, the number of rows whose only true label it is. */
  readonly #soleLabelCounts = new Map<string, number>();
  #isSingleLabel = true;

  /**
   * Adds one row.
   *
   * @param truth - The true labels.
   * @param predicted - The predicted labels.
   * @example
   * estimator.add(['fire', 'smoke'], ['fire']);
   */
  add(truth: readonly string[], predicted: readonly string[]): void {
    this.#scorer.add(truth, predicted);
    const [expected, actual] = [truth, predicted].map((labels) =>
      Array.from(new Set(labels), (label) =>
        this.#labelIndices.getOrInsert(label, this.#labelIndices.size),
      ),
    );
    this.#groups.getOrInsertComputed(`${expected.join()}|${actual.join()}`, () => ({
      rowCount: 0,
      hits: expected.filter((index) => actual.includes(index)),
      occurrences: [...expected, ...actual],
    })).rowCount++;
    if (expected.length === 1)
      this.#soleLabelCounts.set(truth[0], (this.#soleLabelCounts.get(truth[0]) ?? 0) + 1);
    this.#isSingleLabel &&= expected.length === 1 && actual.length === 1;
  }

  /** By label index, the weighted number of hits, and of true plus predicted labels. */
  #sumGroups(getWeight: (rowCount: number) => number): {
    hits: Float64Array;
    occurrences: Float64Array;
  } {
    const [hits, occurrences] = [0, 1].map(() => new Float64Array(this.#labelIndices.size));
    for (const group of this.#groups.values()) {
      const weight = getWeight(group.rowCount);
      for (const index of group.hits) hits[index] += weight;
      for (const index of group.occurrences) occurrences[index] += weight;
    }
    return { hits, occurrences };
  }

  /** The Bayesian bootstrap gives every row a positive weight, so that no rare label is missing from a resample. */
  #resampleScores(): { microF1: Float64Array; macroF1: Float64Array } {
    const random = new Random(0);
    const [microF1, macroF1] = [0, 1].map(() => new Float64Array(RESAMPLE_COUNT));
    for (let i = 0; i < RESAMPLE_COUNT; i++) {
      const { hits, occurrences } = this.#sumGroups((rowCount) => sampleGamma(random, rowCount));
      microF1[i] = divideOrZero(2 * computeSum(hits), computeSum(occurrences));
      macroF1[i] = divideOrZero(
        computeSum(hits.map((count, k) => divideOrZero(2 * count, occurrences[k]))),
        hits.length,
      );
    }
    return { microF1, macroF1 };
  }

  /**
   * Computes the scores of the rows added so far. The same rows give the same intervals.
   *
   * @returns The scores of `Scorer`, their intervals and the baseline.
   * @example
   * const { lower, upper } = estimator.estimate().intervals.macroF1;
   */
  estimate(): EstimatedScores {
    const scores = this.#scorer.scores();
    const { rows } = scores;
    const totals = this.#sumGroups((rowCount) => rowCount);
    const resamples = this.#resampleScores();
    const accuracy = computeWilsonInterval(Math.round(scores.accuracy * rows), rows);
    const labels = scores.labels.map((labelScores): EstimatedLabelScores => {
      const index = this.#labelIndices.get(labelScores.label) as number;
      const [hits, occurrences] = [totals.hits[index], totals.occurrences[index]];
      const { lower, upper } = computeWilsonInterval(hits, occurrences - hits);
      const intervals = {
        precision: computeWilsonInterval(hits, occurrences - labelScores.support),
        recall: computeWilsonInterval(hits, labelScores.support),
        f1: { lower: (2 * lower) / (1 + lower), upper: (2 * upper) / (1 + upper) },
      };
      return { ...labelScores, intervals };
    });
    return {
      ...scores,
      labels,
      intervals: {
        accuracy,
        microF1: this.#isSingleLabel
          ? accuracy
          : computeBootstrapInterval(resamples.microF1, scores.microF1, rows),
        macroF1: computeBootstrapInterval(resamples.macroF1, scores.macroF1, rows),
      },
      baseline: computeBaseline(scores, this.#soleLabelCounts.get(labels.at(0)?.label ?? '') ?? 0),
    };
  }
}
