// Extracts the main joints of each person in view, five times per second.
import { roundToMillisecond, subtractSegments, type Segment } from '@fewlabel/video-io';
import { getChunkGrid, type Chunk } from '../chunks/plan.js';
import type { Extraction, Extractor, StepFrame } from '../extractor.js';
import { POSE_RATE } from '../feature-kind.js';
import type { PoseModel } from './blazepose.js';
import { encodePoses } from './pose-rows.js';
import { SmallFigureDetector } from './small-figure.js';
import { matchTracks } from './track-matching.js';
import { Tracker } from './tracker.js';

/** Frames are scaled down to at most this many pixels on their longer side. */
const MAX_FRAME_SIDE = 960;

/** The tracking state for one period of the chunk grid, including its warm-up. */
class TrackingSession {
  readonly #smallFigures = new SmallFigureDetector();
  #tracker: Tracker;
  #row: Float32Array = encodePoses([], 1);

  /** `reportedSteps` are the steps whose results come from this session. */
  constructor(
    private readonly model: PoseModel,
    private readonly reportedSteps: Segment,
  ) {
    this.#tracker = new Tracker(model);
  }

  get isIdle(): boolean {
    return !this.#tracker.hasTrack && !this.#smallFigures.hasMovement;
  }

  async addFrame(frame: StepFrame, step: number): Promise<Float32Array> {
    if (frame === undefined) {
      [this.#tracker, this.#row] = [new Tracker(this.model), encodePoses([], 1)];
    } else if (frame !== 'same') {
      const poses = await this.#tracker.trackFrame(frame);
      this.#smallFigures.addFrame(step, frame, poses);
      this.#row = encodePoses(poses, frame.height);
    }
    return this.#row;
  }

  getSmallFigureSegments(): Segment[] {
    const [first, end] = this.reportedSteps;
    const toSeconds = (step: number): number => roundToMillisecond(step / POSE_RATE);
    return this.#smallFigures
      .getStepRanges()
      .flatMap((range) =>
        subtractSegments(range, [
          [-1, first],
          [end, Number.MAX_VALUE],
        ]),
      )
      .map(([from, to]) => [toSeconds(from), toSeconds(to)]);
  }
}

/**
 * A tracker's output depends on the frame at which it started. So a new session takes over at every
 * possible chunk boundary, after the same warm-up, and a single pass gives the same rows as chunks do.
 */
function withTrackerHandover(
  model: PoseModel,
  { first, end = Infinity, warmUp }: Chunk,
): Pick<Extraction, 'addFrame' | 'canSkipUntil' | 'getSmallFigureSegments'> {
  const grid = getChunkGrid(1 / POSE_RATE);
  const startSession = (step: number): TrackingSession =>
    new TrackingSession(model, [step, step + grid.length]);
  const finishedSegments: Segment[] = [];
  let [nextStep, handoverStep] = [first - warmUp, first + grid.length];
  let [current, successor] = [startSession(first), startSession(handoverStep)];
  let reorderSlots = (row: Float32Array): Float32Array => row;
  return {
    // A successor needs every frame of its warm-up, as it gets them at the start of a chunk.
    canSkipUntil: (seconds) =>
      nextStep >= handoverStep - grid.length &&
      seconds * POSE_RATE < handoverStep - grid.warmUp &&
      current.isIdle,
    async addFrame(frame) {
      const step = nextStep++;
      const row = reorderSlots(await current.addFrame(frame, step));
      if (step < handoverStep - grid.warmUp || handoverStep >= end) return row;
      const successorRow = await successor.addFrame(frame, step);
      if (nextStep === handoverStep) {
        reorderSlots = matchTracks(row, successorRow);
        finishedSegments.push(...current.getSmallFigureSegments());
        handoverStep += grid.length;
        [current, successor] = [successor, startSession(handoverStep)];
      }
      return row;
    },
    getSmallFigureSegments: () => [
      ...finishedSegments.splice(0),
      ...current.getSmallFigureSegments(),
    ],
  };
}

export function createPoseExtractor(model: PoseModel): Extractor {
  return {
    startChunk(metadata, chunk) {
      const scale = Math.min(1, MAX_FRAME_SIDE / Math.max(metadata.width, metadata.height));
      const [width, height] = [metadata.width, metadata.height].map((side) =>
        Math.ceil(side * scale),
      );
      return {
        sampling: { rate: POSE_RATE, width, height },
        stepsPerSnippet: 1,
        ...withTrackerHandover(model, chunk),
      };
    },
    dispose: () => model.dispose(),
  };
}
