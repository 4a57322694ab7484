// The public interface of @fewlabel/relext-nt.
export { removeCheckpoints } from '@fewlabel/core';
export type { EngineOptions as LoadOptions } from '@fewlabel/nn-runtime';
export { defaultEncoderFor, encodeTokens, loadSentenceEncoder } from '@fewlabel/text-encoder';
export type { EncodedText, SentenceEncoder } from '@fewlabel/text-encoder';
export type { RelationPrediction } from './classifier/network.js';
export { encodePhrases } from './classifier/phrases.js';
export type { MarkedText } from './denoising/context-features.js';
export { denoiseFeatures, denoiseProbabilities } from './denoising/denoise-features.js';
export type {
  FeatureDenoiseOptions,
  ProbabilityDenoiseOptions,
} from './denoising/denoise-features.js';
export { countVerdicts, type Verdict, type VerdictCounts } from './denoising/label-status.js';
export type { EvaluateOptions, EvaluationResult } from './evaluation/evaluate.js';
export type {
  EvaluateExtractionOptions,
  ExtractionEvaluation,
} from './evaluation/evaluate-extraction.js';
export type { TripleScores } from './evaluation/triple-scores.js';
export type { TrainingPlan } from './training/plan.js';
export type { RelationEvaluation } from './evaluation/scores.js';
export type { Extraction, ExtractOptions } from './extraction/extract.js';
export { readLabel } from './extraction/pair-classes.js';
export { RelationModel } from './model.js';
export type { DenoiseOptions, TrainOptions } from './options.js';
export { cleanedRows, flaggedRows, type Decisions } from './review/decisions.js';
export type { LearnResult } from './review/learn.js';
export type { QueueEntry, QueueOptions } from './review/queue.js';
export type { ReviewScore } from './review/review-state.js';
export type { ReviewedExample } from './review/reviewed-rows.js';
export { queueVerdicts, scoreVerdicts, type VerdictQueueOptions } from './review/verdict-queue.js';
export {
  judgedExampleSchema,
  withPrediction,
  withQueueEntry,
  withVerdict,
} from './review/result-rows.js';
export type { JudgedExample, PredictedExample, QueuedExample } from './review/result-rows.js';
export { denoise } from './training/denoise.js';
export type { ExtractorReport, StageReport, TrainingReport } from './training/report.js';
export type { RelationData } from './training/training-set.js';
