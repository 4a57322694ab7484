// The interface between decoded frames and feature rows.
import type { Frame, Sampling, Segment, VideoMetadata } from '@fewlabel/video-io';
import type { Chunk } from './chunks/plan.js';

/** A new frame, `same` if the previous frame is still displayed, or `undefined` if there is no footage. */
export type StepFrame = Frame | 'same' | undefined;

/** The state of feature extraction for one chunk of a video. */
export interface Extraction {
  readonly sampling: Sampling;
  readonly stepsPerSnippet: number;
  /** Processes the next step. Returns a row whenever a snippet is complete. */
  addFrame(frame: StepFrame): Promise<Float32Array | undefined>;
  /** Whether the frames from now until this time can be skipped if nothing changes in them. Absent if never. */
  canSkipUntil?(seconds: number): boolean;
  /** Returns the row of a final, incomplete snippet. */
  flushSnippet?(): Promise<Float32Array | undefined>;
  /** Returns the times at which a moving figure was too small to read. A later call may omit those returned. */
  getSmallFigureSegments?(): Segment[];
}

/** Starts the extraction of `chunk`, at the size of its crop. */
export function startExtraction(
  extractor: Extractor,
  metadata: VideoMetadata,
  chunk: Chunk,
): Extraction {
  const { crop } = chunk;
  if (!crop) return extractor.startChunk(metadata, chunk);
  const width = Math.max(2, Math.round(metadata.width * (crop.right - crop.left)));
  const height = Math.max(2, Math.round(metadata.height * (crop.bottom - crop.top)));
  const extraction = extractor.startChunk({ ...metadata, width, height }, chunk);
  return { ...extraction, sampling: { ...extraction.sampling, crop } };
}

/** Holds the loaded networks. */
export interface Extractor {
  startChunk(metadata: VideoMetadata, chunk: Chunk): Extraction;
  dispose(): Promise<void>;
}
