// One scorer for the prediction files of fewlabel and of its peers.
import { Scorer, type ClassificationScores } from '@fewlabel/metrics';
import { readColumn } from '../data/tables.js';
import { checkPredictionCount } from '../data/unseen-rows.js';
import { computeMean } from '../harness/timing.js';

export interface PredictionScores extends ClassificationScores {
  /** The mean, over the rows, of the fraction of predicted labels that are true. With one label per row, it is the accuracy. */
  readonly rowPrecision: number;
}

/** Scores column `predicted` of `predictionFile` against column `label` of `testFile`, row by row. */
export async function scorePredictionFile(
  predictionFile: string,
  testFile: string,
  { label, multiLabel }: { label: string; multiLabel?: string },
): Promise<PredictionScores> {
  const splitLabels = (cell: string): string[] =>
    (multiLabel ? cell.split(multiLabel) : [cell]).map((name) => name.trim()).filter(Boolean);
  const truth = await readColumn(testFile, label);
  const predicted = await readColumn(predictionFile, 'predicted');
  checkPredictionCount(predicted.length, truth.length);
  const scorer = new Scorer();
  const precisions = truth.map((cell, row) => {
    const [expected, actual] = [splitLabels(cell), splitLabels(predicted[row])];
    scorer.add(expected, actual);
    return actual.filter((name) => expected.includes(name)).length / (actual.length || 1);
  });
  return { ...scorer.scores(), rowPrecision: computeMean(precisions) };
}

/** The mean of column `confidence`. */
export async function readMeanConfidence(predictionFile: string): Promise<number> {
  return computeMean((await readColumn(predictionFile, 'confidence')).map(Number));
}
