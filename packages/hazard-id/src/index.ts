// The public interface of @fewlabel/hazard-id.
export type { Audit, AuditReport, LabelDisagreement } from './audit/audit.js';
export { findClusters, writeClusters } from './clusters/cluster-table.js';
export type { Cluster } from './clusters/find-clusters.js';
export type { ExcludedColumn, InputColumn } from './columns/column-choice.js';
export type { ColumnKind } from './columns/column-kinds.js';
export { ACCEPTED_COLUMN, PREDICTION_COLUMNS } from './columns/output-columns.js';
export { previewTable, sampleTexts, type TablePreview } from './columns/preview.js';
export type { Reports } from './columns/reports.js';
export type { SentenceEncoder } from './encoding/sentences.js';
export type { RowConflict } from './messages/learning.js';
export { HazardModel } from './model.js';
export type { LearnReport } from './online/learn-table.js';
export type { UnlearnReport } from './online/unlearn-table.js';
export type {
  AddFileOptions,
  AddOptions,
  AuditOptions,
  ClusterOptions,
  ClusterTableOptions,
  ConflictOptions,
  SessionOptions,
  EvaluateOptions,
  ExportOptions,
  LearnOptions,
  LoadOptions,
  PredictOptions,
  QueueOptions,
  ReadingOptions,
  ReviewOptions,
  SaveOptions,
  SearchOptions,
  SessionAuditOptions,
  StreamOptions,
  TrainOptions,
  TrendOptions,
  UnlearnOptions,
  WritePredictionsOptions,
  WriteQueueOptions,
} from './options.js';
export type { Schema } from './pipeline.js';
export type { Evaluation } from './prediction/evaluate.js';
export type { Evidence } from './prediction/evidence.js';
export type { HazardPrediction, PredictionChunk } from './prediction/predict-rows.js';
export {
  predictionCells,
  writePredictions,
  type WrittenPredictions,
} from './prediction/prediction-table.js';
export { HAZARD_FACTORS, readFactorTable, type FactorTable } from './recipes/factor-table.js';
export type { AddReport } from './review/add-table.js';
export type { Review } from './review/apply-reviews.js';
export type { TextPiece } from './review/highlights.js';
export type { LearningCurvePoint, SessionScores } from './review/learning-curve.js';
export type { ReportCell, ReportSummary } from './review/report-view.js';
export type {
  AcceptedCount,
  Queue,
  ReportDetails,
  ReviewSearch,
  SessionTrend,
  WrittenQueue,
} from './review/results.js';
export type { RisingCategory } from './review/rising.js';
export type { SessionState, SessionTableState } from './review/session-state.js';
export type { ReviewDesk } from './review/session.js';
export type { Trend } from './review/trend.js';
export type { Coverage, ModelScores } from './scores/model-scores.js';
export type { HeldOutScores } from './scores/stored-scores.js';
export { categoryChangeSchema, type Category, type CategoryChange } from './taxonomy/categories.js';
export { findSimilarNames } from './taxonomy/similar-names.js';
export { readTaxonomy, type TaxonomyEntry } from './taxonomy/taxonomy.js';
export type { StreamReport } from './training/stream.js';
export { trainingReportSchema, type TrainingReport } from './training/training-report.js';
