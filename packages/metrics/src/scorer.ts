// Classification scores, accumulated one row at a time.

/** The scores of one label. */
export interface LabelScores {
  /** The label. */
  readonly label: string;
  /** The number of rows whose true labels include it. */
  readonly support: number;
  /** The fraction of its predictions that are correct. */
  readonly precision: number;
  /** The fraction of its rows for which it was predicted. */
  readonly recall: number;
  /** The harmonic mean of precision and recall. */
  readonly f1: number;
}

/** One cell of the confusion matrix. */
export interface Confusion {
  /** The true label. */
  readonly truth: string;
  /** The predicted label. */
  readonly predicted: string;
  /** The number of rows with this pair. */
  readonly rows: number;
}

/** Every score is a fraction, and 0 where it would divide by zero. */
export interface ClassificationScores {
  /** The number of rows scored. */
  readonly rows: number;
  /** The fraction of rows whose predicted label set equals the true one. */
  readonly accuracy: number;
  /** The F1 over all pairs of a row and a label. */
  readonly microF1: number;
  /** The mean F1 of the labels that were true or predicted at least once. */
  readonly macroF1: number;
  /** The scores of each label, in descending order of support. */
  readonly labels: readonly LabelScores[];
  /** Counts of the rows with one true and one predicted label, the largest first. */
  readonly confusion: readonly Confusion[];
}

interface LabelCounts {
  hits: number;
  support: number;
  predictions: number;
  readonly predictedAs: Map<string, number>;
}

export function divideOrZero(numerator: number, denominator: number): number {
  return denominator > 0 ? numerator / denominator : 0;
}

/**
 * Scores single-label and multi-label predictions in constant memory.
 *
 * @example
 * const scorer = new Scorer();
 * scorer.add(['fire', 'smoke'], ['fire']);
 * scorer.scores().microF1; // 2 / 3
 */
export class Scorer {
  readonly #labelCounts = new Map<string, LabelCounts>();
  #rows = 0;
  #exactRows = 0;

  #getCounts(label: string): LabelCounts {
    let counts = this.#labelCounts.get(label);
    if (!counts) {
      counts = { hits: 0, support: 0, predictions: 0, predictedAs: new Map() };
      this.#labelCounts.set(label, counts);
    }
    return counts;
  }

  /**
   * Adds one row. A true label that the model cannot predict counts as an error.
   *
   * @param truth - The true labels.
   * @param predicted - The predicted labels.
   * @example
   * scorer.add(['fire', 'smoke'], ['fire']);
   */
  add(truth: readonly string[], predicted: readonly string[]): void {
    const [expected, actual] = [new Set(truth), new Set(predicted)];
    let hits = 0;
    for (const label of actual) this.#getCounts(label).predictions++;
    for (const label of expected) {
      const counts = this.#getCounts(label);
      counts.support++;
      if (!actual.has(label)) continue;
      counts.hits++;
      hits++;
    }
    this.#rows++;
    if (hits === expected.size && hits === actual.size) this.#exactRows++;
    if (expected.size === 1 && actual.size === 1) {
      const { predictedAs } = this.#getCounts(truth[0]);
      predictedAs.set(predicted[0], (predictedAs.get(predicted[0]) ?? 0) + 1);
    }
  }

  /**
   * Computes the scores of the rows added so far.
   *
   * @returns Overall and per-label scores, and the confusion counts.
   * @example
   * const { accuracy, macroF1 } = scorer.scores();
   */
  scores(): ClassificationScores {
    const labelCounts = [...this.#labelCounts].sort(
      ([a, first], [b, second]) => second.support - first.support || (a < b ? -1 : 1),
    );
    const sumOver = (getValue: (counts: LabelCounts) => number): number =>
      labelCounts.reduce((sum, [, counts]) => sum + getValue(counts), 0);
    const countTrueAndPredicted = (counts: LabelCounts): number =>
      counts.support + counts.predictions;
    const computeF1 = (counts: LabelCounts): number =>
      divideOrZero(2 * counts.hits, countTrueAndPredicted(counts));
    return {
      rows: this.#rows,
      accuracy: divideOrZero(this.#exactRows, this.#rows),
      microF1: divideOrZero(2 * sumOver((counts) => counts.hits), sumOver(countTrueAndPredicted)),
      macroF1: divideOrZero(sumOver(computeF1), labelCounts.length),
      labels: labelCounts.map(([label, counts]) => ({
        label,
        support: counts.support,
        precision: divideOrZero(counts.hits, counts.predictions),
        recall: divideOrZero(counts.hits, counts.support),
        f1: computeF1(counts),
      })),
      confusion: labelCounts
        .flatMap(([truth, { predictedAs }]) =>
          [...predictedAs].map(([predicted, rows]) => ({ truth, predicted, rows })),
        )
        .sort((a, b) => b.rows - a.rows),
    };
  }
}
