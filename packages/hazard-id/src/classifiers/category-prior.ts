// A score for each category before any label: the similarity of a report to its name, by embedding and by n-grams.
import {
  multiply,
  rowOf,
  transpose,
  WeightTable,
  zeros,
  type Matrix,
  type SparseVector,
} from '@fewlabel/linalg-core';
import type { FeatureWeighting } from './feature-weighting.js';

/** direction · embedding + ngrams · features − offset, with mean 0 and a standard deviation of about 1. */
export interface CategoryPrior {
  readonly direction: Float32Array;
  readonly ngrams: SparseVector;
  readonly offset: number;
}

/** The standard deviations of the two similarities and of their weighted sum, where there are no reports to measure them. */
const TYPICAL_DEVIATIONS = { embedding: 0.1, ngrams: 0.02, sum: 1.8 };
const MIN_DEVIATION = 0.02;
/** The weight of the standardized n-gram similarity. That of the embedding is 1. */
const NGRAM_WEIGHT = 1.5;
/** Added to the n-gram similarity's deviation, which is near 0 for a name that few reports contain. */
const NGRAM_DEVIATION_OFFSET = 0.0075;
const MIN_REPORT_COUNT = 20;
const MIN_PROTOTYPE_ROWS = 5;
const MAX_PROTOTYPE_ROWS = 30;
const FILTER_SIZE = 2 ** 16;

/** An inverted index of one sparse vector per category. */
class NgramIndex {
  /** By column modulo `FILTER_SIZE`, 1 if `#postings` may have it. */
  readonly #filter = new Uint8Array(FILTER_SIZE);
  readonly #postings = new Map<number, { category: number; weight: number }[]>();

  constructor(vectors: readonly SparseVector[]) {
    vectors.forEach(({ indices, values }, category) =>
      indices.forEach((column, at) => {
        this.#filter[column % FILTER_SIZE] = 1;
        this.#postings.getOrInsert(column, []).push({ category, weight: values[at] });
      }),
    );
  }

  addProducts({ indices, values }: SparseVector, scores: Float64Array): void {
    for (let at = 0; at < indices.length; at++) {
      if (this.#filter[indices[at] % FILTER_SIZE] === 0) continue;
      for (const { category, weight } of this.#postings.get(indices[at]) ?? [])
        scores[category] += weight * values[at];
    }
  }
}

export class PriorScorer {
  readonly #index: NgramIndex;
  /** One row per dimension of the embedding, and the indices of all rows. */
  readonly #directions: WeightTable;
  readonly #dimensions: Int32Array;

  constructor(
    private readonly priors: readonly CategoryPrior[],
    width: number,
  ) {
    this.#index = new NgramIndex(priors.map(({ ngrams }) => ngrams));
    this.#dimensions = Int32Array.from({ length: width }, (_, j) => j);
    this.#directions = new WeightTable(priors.length);
    this.#directions.reserveRows(width);
    for (const j of this.#dimensions)
      this.#directions.addOuterProduct(
        { indices: Int32Array.of(j), values: Float32Array.of(1) },
        Float64Array.from(priors, ({ direction }) => direction[j] ?? 0),
      );
  }

  computeScores(features: SparseVector, embedding: Float32Array): Float64Array {
    const scores = new Float64Array(this.priors.length);
    this.priors.forEach(({ offset }, k) => (scores[k] = -offset));
    this.#directions.addProduct({ indices: this.#dimensions, values: embedding }, scores);
    this.#index.addProducts(features, scores);
    return scores;
  }
}

function scaleVector({ indices, values }: SparseVector, factor: number): SparseVector {
  return { indices: indices.slice(), values: values.map((value) => factor * value) };
}

function stackEmbeddings(embeddings: readonly Float32Array[], width: number): Matrix {
  const stacked = zeros(embeddings.length, width);
  embeddings.forEach((embedding, i) => rowOf(stacked, i).set(embedding));
  return stacked;
}

/** Standardizes each row in place, dividing by `getDivisor` of its standard deviation. */
function standardizeRows(
  scores: Matrix,
  getDivisor: (deviation: number) => number,
): { mean: number; divisor: number }[] {
  return Array.from({ length: scores.rows }, (_, k) => {
    const row = rowOf(scores, k);
    const mean = row.reduce((sum, score) => sum + score / row.length, 0);
    const variance = row.reduce((sum, score) => sum + (score - mean) ** 2 / row.length, 0);
    const divisor = getDivisor(Math.sqrt(variance));
    row.set(row.map((score) => (score - mean) / divisor));
    return { mean, divisor };
  });
}

/** For each category, the sum of the embeddings of the reports that it ranks highest. */
function computePrototypes(scores: Matrix, embeddings: Matrix): Matrix {
  const byReport = transpose(scores);
  const bestScores = Array.from({ length: byReport.rows }, (_, i) =>
    Math.max(...rowOf(byReport, i)),
  );
  const count = Math.max(
    MIN_PROTOTYPE_ROWS,
    Math.min(MAX_PROTOTYPE_ROWS, Math.floor(scores.columns / scores.rows / 2)),
  );
  const selection = zeros(scores.rows, scores.columns);
  for (let k = 0; k < scores.rows; k++) {
    const margins = rowOf(scores, k).map((score, i) => score - bestScores[i] / 2);
    const order = [...margins.keys()].sort((a, b) => margins[b] - margins[a]);
    for (const i of order.slice(0, count)) rowOf(selection, k)[i] = 1;
  }
  return multiply(selection, embeddings);
}

function createUnfittedPrior(embedding: Float32Array, ngrams: SparseVector): CategoryPrior {
  const { sum, ...deviations } = TYPICAL_DEVIATIONS;
  return {
    direction: embedding.map((value) => value / deviations.embedding / sum),
    ngrams: scaleVector(ngrams, NGRAM_WEIGHT / (deviations.ngrams + NGRAM_DEVIATION_OFFSET) / sum),
    offset: 0,
  };
}

/**
 * Averages the standardized similarity to each name with that to the reports that it ranks highest.
 * `names` and `reports` are features of `weighting`. No label is used.
 */
export function fitCategoryPriors(
  names: readonly SparseVector[],
  reports: readonly SparseVector[],
  weighting: FeatureWeighting,
): CategoryPrior[] {
  const nameEmbeddings = names.map((name) => weighting.getEmbedding(name));
  const nameNgrams = names.map((name) => weighting.getNgrams(name));
  const present = reports.filter((report) => weighting.getEmbedding(report).length > 0);
  if (present.length < MIN_REPORT_COUNT || names.length === 0)
    return names.map((_, k) => createUnfittedPrior(nameEmbeddings[k], nameNgrams[k]));
  const width = weighting.state.embeddingMean.length;
  const embeddings = stackEmbeddings(
    present.map((report) => weighting.getEmbedding(report)),
    width,
  );
  const limitDeviation = (deviation: number): number => Math.max(MIN_DEVIATION, deviation);
  const directions = stackEmbeddings(nameEmbeddings, width);
  const scores = multiply(directions, embeddings, { transposeB: true });
  const embeddingScales = standardizeRows(scores, limitDeviation);

  const [index, byReport] = [new NgramIndex(nameNgrams), zeros(present.length, names.length)];
  present.forEach((report, i) => index.addProducts(report, rowOf(byReport, i)));
  const ngramScores = transpose(byReport);
  const ngramScales = standardizeRows(
    ngramScores,
    (deviation) => (deviation + NGRAM_DEVIATION_OFFSET) / NGRAM_WEIGHT,
  );
  ngramScores.data.forEach((score, at) => (scores.data[at] += score));
  const sumScales = standardizeRows(scores, (deviation) => Math.max(1, deviation));

  const prototypes = computePrototypes(scores, embeddings);
  const prototypeScales = standardizeRows(
    multiply(prototypes, embeddings, { transposeB: true }),
    limitDeviation,
  );
  return names.map((_, k) => {
    const embeddingFactor = 0.5 / sumScales[k].divisor / embeddingScales[k].divisor;
    const ngramFactor = 0.5 / sumScales[k].divisor / ngramScales[k].divisor;
    const [prototype, prototypeFactor] = [rowOf(prototypes, k), 0.5 / prototypeScales[k].divisor];
    return {
      direction: Float32Array.from(
        rowOf(directions, k),
        (value, j) => embeddingFactor * value + prototypeFactor * prototype[j],
      ),
      ngrams: scaleVector(nameNgrams[k], ngramFactor),
      offset:
        embeddingFactor * embeddingScales[k].mean +
        ngramFactor * ngramScales[k].mean +
        prototypeFactor * prototypeScales[k].mean,
    };
  });
}
