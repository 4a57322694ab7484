// The public interface of @fewlabel/metrics.
export { predictThenLearn, type OnlineLearner, type StreamScores } from './predict-then-learn.js';
export { relationScores, type RelationScores } from './relation-scores.js';
export { Scorer, type ClassificationScores, type Confusion, type LabelScores } from './scorer.js';
export { isSemEvalLabel, semEvalScore } from './semeval.js';
export { stratifiedSplit, type Split } from './split.js';
export { rocAuc, type ScoredWeights } from './roc.js';
export {
  intervalScores,
  meanAveragePrecision,
  temporalIou,
  type IntervalScores,
  type LabelledInterval,
  type ScoredInterval,
} from './temporal.js';
export {
  computeWilsonInterval,
  findPrecisionThreshold,
  type ConfidenceInterval,
  type Outcomes,
} from './proportions.js';
export {
  ScoreEstimator,
  type BaselineScores,
  type EstimatedLabelScores,
  type EstimatedScores,
  type ScoreIntervals,
} from './score-estimator.js';
export { adjustPValues, computeBinomialTail, computeHypergeometricTail } from './significance.js';
