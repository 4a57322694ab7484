// Mixes the text model's probabilities with those of an RBF model of the fields, for a table that has both.
import type { RunControls } from '@fewlabel/core';
import type { Matrix, SparseMatrix } from '@fewlabel/linalg-core';
import type { RankedLabel, SolveOptions } from '@fewlabel/os-elm';
import type { DenseClassifier } from './dense-classifier.js';
import type {
  Attributions,
  EncodedExamples,
  LearnedExamples,
  RowClassification,
  RowClassifier,
} from './row-classifier.js';
import type { TextClassifier } from './text-classifier.js';

const DENSE_WEIGHTS = [0.25, 0.5, 0.75, 1];
/** The RBF model is used only if it lowers the held-out Brier score by this fraction. */
const MIN_GAIN = 0.01;
/** The predicted class maximizes probability × (count + 1)^−PRIOR_EXPONENT. */
const PRIOR_EXPONENT = 0.2;

function mixRankings(
  text: RowClassification,
  dense: RowClassification,
  denseWeight: number,
): RankedLabel[] {
  const byLabel = new Map(dense.ranking.map(({ label, probability }) => [label, probability]));
  return text.ranking.map(({ label, probability }) => ({
    label,
    probability: (1 - denseWeight) * probability + denseWeight * (byLabel.get(label) ?? 0),
  }));
}

/** The RBF model's weight with the lowest Brier score, given both models' held-out predictions. It may be 0. */
export function chooseDenseWeight(
  text: readonly RowClassification[],
  dense: readonly RowClassification[],
  truths: readonly (readonly string[])[],
): number {
  const computeLoss = (denseWeight: number): number =>
    truths
      .flatMap((truth, i) =>
        mixRankings(text[i], dense[i], denseWeight).map(
          ({ label, probability }) => probability - Number(truth.includes(label)),
        ),
      )
      .reduce((sum, error) => sum + error * error, 0);
  const losses = DENSE_WEIGHTS.map(computeLoss);
  const lowest = Math.min(...losses);
  return lowest < (1 - MIN_GAIN) * computeLoss(0) ? DENSE_WEIGHTS[losses.indexOf(lowest)] : 0;
}

export class FusedClassifier implements RowClassifier {
  constructor(
    readonly text: TextClassifier,
    readonly dense: DenseClassifier,
    readonly denseWeight: number,
  ) {
    text.isDecidedByFields = denseWeight > 0.5;
  }

  get labels(): readonly string[] {
    return this.text.labels;
  }

  get counts(): readonly number[] {
    return this.text.counts;
  }

  get thresholds(): readonly number[] {
    const [{ labels, denseWeight }, { labels: denseLabels, thresholds }] = [this, this.dense];
    return this.text.thresholds.map(
      (threshold, k) =>
        (1 - denseWeight) * threshold +
        denseWeight * (thresholds[denseLabels.indexOf(labels[k])] ?? threshold),
    );
  }

  get position(): number {
    return this.text.position;
  }

  get forgetting(): number {
    return this.text.forgetting;
  }

  async learn(examples: EncodedExamples): Promise<void> {
    await this.dense.learn(examples);
    await this.text.learn(examples);
  }

  async unlearn(examples: LearnedExamples): Promise<void> {
    await this.dense.unlearn(examples);
    await this.text.unlearn(examples);
  }

  solve(options?: SolveOptions): Promise<void> {
    return this.text.solve(options);
  }

  async prepareToLearn(): Promise<void> {
    await this.dense.prepareToLearn();
    await this.text.prepareToLearn();
  }

  #mixPredictions(
    text: readonly RowClassification[],
    dense: readonly RowClassification[],
  ): RowClassification[] {
    const { labels, counts, thresholds } = this;
    const indices = new Map(labels.map((label, k) => [label, k]));
    const getIndex = ({ label }: RankedLabel): number => indices.get(label) ?? 0;
    const getScore = (ranked: RankedLabel): number =>
      ranked.probability * (counts[getIndex(ranked)] + 1) ** -PRIOR_EXPONENT;
    return text.map((prediction, i) => {
      if (prediction.isUnfamiliar || labels.length === 0) return prediction;
      const sorted = mixRankings(prediction, dense[i], this.denseWeight).sort(
        (a, b) => b.probability - a.probability,
      );
      const passing = sorted.filter((ranked) => ranked.probability >= thresholds[getIndex(ranked)]);
      const chosen =
        passing.length > 0
          ? passing
          : [sorted.reduce((best, ranked) => (getScore(ranked) > getScore(best) ? ranked : best))];
      const ranking = [...new Set([...chosen, ...sorted])];
      const margin = Math.abs(ranking[0].probability - (ranking[1]?.probability ?? 0));
      return { labels: chosen.map(({ label }) => label), ranking, margin, isUnfamiliar: false };
    });
  }

  async predict(encoded: SparseMatrix, options?: SolveOptions): Promise<RowClassification[]> {
    return this.#mixPredictions(
      await this.text.predict(encoded, options),
      await this.dense.predict(encoded),
    );
  }

  async predictHeldOut(
    examples: LearnedExamples,
    controls?: RunControls,
  ): Promise<RowClassification[]> {
    return this.#mixPredictions(
      await this.text.predictHeldOut(examples, controls),
      await this.dense.predictHeldOut(examples),
    );
  }

  /** The RBF model stores no inputs, so the mixture has no held-out predictions without them. */
  async sampleHeldOut(): Promise<undefined> {
    return undefined;
  }

  async attributeScores(encoded: SparseMatrix, labels: readonly string[]): Promise<Attributions> {
    const { denseWeight, dense } = this;
    const text = await this.text.attributeScores(encoded, labels);
    // A declared category without rows has no output in the RBF model.
    const weights = labels.map((label) => (dense.labels.includes(label) ? denseWeight : 0));
    const { entries, baselines } = await dense.attributeScores(
      encoded,
      labels.map((label, i) => (weights[i] > 0 ? label : dense.labels[0])),
    );
    weights.forEach((weight, i) => {
      for (let at = encoded.rowStarts[i]; at < encoded.rowStarts[i + 1]; at++)
        entries[at] = weight * entries[at] + (1 - weight) * text.entries[at];
      for (let j = 0; baselines && j < baselines.columns; j++)
        baselines.data[i * baselines.columns + j] *= weight;
    });
    return { entries, baselines };
  }

  weightRows(encoded: SparseMatrix): SparseMatrix {
    return this.text.weightRows(encoded);
  }

  async renameLabels(
    names: ReadonlyMap<string, string>,
    counts: ReadonlyMap<string, number>,
  ): Promise<void> {
    await this.dense.renameLabels(names);
    await this.text.renameLabels(names, counts);
  }

  outputWeights(): Promise<Matrix> {
    return this.text.outputWeights();
  }
}
