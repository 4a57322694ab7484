// The public interface of @fewlabel/cvae-loc.
export { removeCheckpoints } from '@fewlabel/core';
export * from './results.js';
export type { Plane } from './features/i3d/planes.js';
export { tvL1Flow, type Flow } from './features/i3d/tv-l1.js';
export { getBlazePoseFiles } from './features/pose/blazepose.js';
export { cropSchema, type Crop } from '@fewlabel/video-io';
export {
  describePeople,
  findInViewSegments,
  JOINT_NAMES,
  SKELETON_EDGES,
  type People,
  type PersonSample,
  type PersonTrack,
} from './features/pose/people.js';
export {
  concatenateTracks,
  type PoseStream,
  type SegmentTrack,
} from './features/pose/pose-stream.js';
export type { FeatureTrack } from './features/track.js';
export { PoseReader, type PoseReaderOptions, type ReadTrackOptions } from './jobs/pose-reader.js';
export { JOB_VERSION, jobSchema, type Job, type JobRunner } from './jobs/job.js';
export { describeRecordingError } from './jobs/recording-error.js';
export { JobWorker } from './jobs/worker.js';
export { ActionModel } from './model.js';
export type { LoadOptions, RuntimeOptions, SaveOptions, TrainOptions } from './options.js';
export type { HeldOutLabel, HeldOutScores, ReviewMoment } from './training/held-out.js';
export type { LearnReport } from './training/learn.js';
export { readManifest, type VideoExample } from './training/manifest.js';
export type { SkippedVideo, TrainingReport } from './training/training-set.js';
export type { DetectZonesOptions } from './zones/add-zones.js';
