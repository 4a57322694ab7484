// The exports that load no neural runtime: detection files, rounds, evaluation and cache cleanup.
export {
  checkDetectionsDestination,
  checkRenderDestination,
  checkRounds,
  evaluateDetections,
  findDetection,
  readChecklist,
  readDetections,
  readPlacements,
  readResults,
  readSchedule,
  readTruth,
  renderVideo,
  toResults,
  videoIds,
  writeDetections,
  type Action,
  type CheckOptions,
  type Detection,
  type Finding,
  type LabelEvaluation,
  type LayoutOptions,
  type Placement,
  type Requirement,
  type Results,
  type Round,
  type ScheduledRound,
  type Truth,
  type VideoEvaluation,
} from '@fewlabel/inspection';
export { findVideos, formatTime, type Segment } from '@fewlabel/video-io';
export { readResultFiles } from './detection/result-files.js';
export {
  deleteCachedFeatures,
  type DeleteCachedFeaturesOptions,
} from './features/cache/delete-features.js';
export { LIMITS } from './limits.js';
