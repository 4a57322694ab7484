// The public interface of @fewlabel/video-io.
export {
  computeCoverage,
  getProblemDetail,
  hasErrorAtEnd,
  markUnread,
  type Coverage,
} from './coverage/coverage.js';
export {
  DECODER_VERSION,
  decodeResultSchema,
  mergeDecodeResults,
  shiftDecodeResult,
  type DecodeResult,
} from './coverage/decode-result.js';
export { checkFfmpegInstalled } from './ffmpeg/process.js';
export { EXCLUDED_DIRECTORIES, findVideos, VIDEO_EXTENSION } from './find-videos.js';
export { cropSchema, type Crop } from './frames/crop.js';
export { captureStills } from './frames/stills.js';
export type { FrameRange, Sampling } from './frames/decode.js';
export { NotSeekableError, visitFrames, type DecodeOptions } from './frames/visit-frames.js';
export type { Frame } from './coverage/frame-grid.js';
export { VIDEO_LIMITS } from './limits.js';
export { videoMetadataSchema, type VideoMetadata } from './probing/metadata.js';
export { findKeyFrames, type KeyFrames } from './probing/packets.js';
export { probeVideo } from './probing/probe.js';
export { FrameSkipper } from './skipping/frame-skipper.js';
export {
  formatTime,
  getSegmentLength,
  mergeSegments,
  roundToMillisecond,
  subtractSegments,
  type Segment,
} from './segments.js';
export { needsTranscoding, transcodeVideo, type TranscodeOptions } from './transcode.js';
