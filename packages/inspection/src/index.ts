// The public interface of @fewlabel/inspection.
export type { Evidence, Finding, ForbiddenFinding } from './checklists/evaluate-checklist.js';
export { PRESENCE_LABEL, requirementSchema, type Requirement } from './checklists/rules.js';
export { readChecklist } from './checklists/read-checklist.js';
export {
  readDetections,
  readResults,
  readTruth,
  toResults,
  type Results,
  type Truth,
} from './detections/activitynet.js';
export {
  findDetection,
  videoIds,
  type Action,
  type Detection,
  type ZoneDetection,
} from './detections/detection.js';
export {
  evaluateDetections,
  type EvaluationOptions,
  type LabelEvaluation,
  type VideoEvaluation,
} from './detections/evaluation.js';
export { detectionSchema } from './detections/schemas.js';
export {
  estimateVerdictConfidence,
  type DecisiveAction,
  type VerdictConfidence,
  type VerdictInput,
} from './detections/verdict-confidence.js';
export { INSPECTION_LIMITS } from './limits.js';
export { cameraSchema, readCameras, type Camera } from './live/cameras.js';
export type { DetectionStream, LiveModel } from './live/live-model.js';
export type {
  CameraEvent,
  ReadyEvent,
  RoundEvent,
  WarningEvent,
  WatchEvent,
  WatchOptions,
} from './live/options.js';
export { readWatchedRounds, type WatchedPeriod } from './live/round-store.js';
export { writeRoundVideo, type RoundVideoOptions } from './live/round-video.js';
export { watchRounds } from './live/watch-rounds.js';
export {
  identifyRecordings,
  placementSchema,
  readPlacements,
  type Placement,
  type RecordingOptions,
} from './recordings/recordings.js';
export { checkRenderDestination, renderVideo, type RenderOptions } from './reports/render.js';
export { checkDetectionsDestination, writeDetections } from './reports/write-detections.js';
export { checkReportDestination, writeReport, type ReportOptions } from './reports/write-report.js';
export { applyCorrections, correctionSchema, type Correction } from './reviews/corrections.js';
export { findUnusedReviews } from './reviews/match-reviews.js';
export { applyOverrides, overrideSchema, type Override } from './reviews/overrides.js';
export { readCorrections, readOverrides } from './reviews/review-tables.js';
export {
  checkRecording,
  checkRounds,
  validateRoundInputs,
  type CheckOptions,
} from './rounds/check-rounds.js';
export type { ReviewMoment, Round, RoundCorrection, RoundRecording } from './rounds/round.js';
export { readSchedule, scheduledRoundSchema, type ScheduledRound } from './schedules/schedule.js';
export { parseSeconds } from './tables/parse-seconds.js';
export {
  COLUMN_NAMES,
  readRecords,
  type LayoutOptions,
  type RecordColumns,
  type TableRecord,
} from './tables/read-records.js';
export { findMissingZones, type ZoneOptions } from './zones/assign-zones.js';
export { getZoneCrop, isInZone, zoneSchema, type Zone } from './zones/zone.js';
export { readZones, writeZones } from './zones/zone-table.js';
