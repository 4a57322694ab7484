// Finds the times at which something small moves and no person is large enough for pose estimation.
// The absence of a detection at those times is no evidence that an action was skipped.
import { subtractSegments, type Frame, type Segment } from '@fewlabel/video-io';
import { POSE_RATE } from '../feature-kind.js';
import type { Pose } from './blazepose.js';
import { CELL_SIZE, clusterCells } from './motion.js';
import { overlaps, type Box } from './region.js';

/** The smallest body, in pixels of the scaled frame, whose poses are reliable enough to classify. */
const MIN_READABLE_PIXELS = 48;
/** The side of a pose's region, relative to the height of the body. */
const REGION_SIDE_RATIO = 1.25;
/** A cell has changed if it differs by `minLevels` and by `noiseFactor` times the frame's mean difference. */
const CHANGE = { minLevels: 4, noiseFactor: 5, minCells: 2 };
/** If more cells than this changed, the cause is lighting or a large object. */
const MAX_CHANGED_CELLS = 1500;
/** Changes in two successive frames at most this many steps apart are movement. A 1 Hz clock has none. */
const MAX_FRAME_GAP_STEPS = 3;
/** A track ends after this many steps without change. It exceeds the period of a clock. */
const MAX_IDLE_STEPS = POSE_RATE + 2;
/** Movement within this many steps of a readable person is attributed to that person or their shadow. */
const PERSON_MARGIN_STEPS = 5 * POSE_RATE;
/** Something that keeps moving in one location for this long is equipment, such as a fan. */
const MIN_FIXTURE_STEPS = 30 * POSE_RATE;
/** An overlay lies in the top or bottom `bandFraction` of the frame, and changes for `timeFraction` of the time. */
const OVERLAY = { bandFraction: 0.15, timeFraction: 0.8 };

interface CellMeans {
  readonly means: Float32Array;
  readonly columns: number;
  readonly rows: number;
}

/** Successive changes in one neighborhood. */
interface MotionTrack {
  readonly firstStep: number;
  lastStep: number;
  /** The latest change, and the union of all changes. */
  box: Box;
  bounds: Box;
  /** The last step at which a small change, and not a large object, updated the track. */
  lastChangeStep: number;
  hasMovement: boolean;
}

function expandBox({ left, top, right, bottom }: Box, margin: number): Box {
  return { left: left - margin, top: top - margin, right: right + margin, bottom: bottom + margin };
}

function uniteBoxes(a: Box, b: Box): Box {
  return {
    left: Math.min(a.left, b.left),
    top: Math.min(a.top, b.top),
    right: Math.max(a.right, b.right),
    bottom: Math.max(a.bottom, b.bottom),
  };
}

/**
 * An upright box may exceed `MIN_READABLE_PIXELS`, to include raised arms and figures that the
 * tracker misses.
 */
function isSmall({ left, top, right, bottom }: Box): boolean {
  const [width, height] = [right - left, bottom - top];
  return height <= 2 * MIN_READABLE_PIXELS && width <= Math.max(MIN_READABLE_PIXELS, height);
}

/** Averages the green channel over every pixel of each cell, because a limb can be one pixel wide. */
function averageCells({ pixels, width, height }: Frame): CellMeans {
  const [columns, rows] = [Math.floor(width / CELL_SIZE), Math.floor(height / CELL_SIZE)];
  const means = new Float32Array(columns * rows);
  for (let y = 0; y < rows * CELL_SIZE; y++) {
    let cell = Math.floor(y / CELL_SIZE) * columns;
    for (let i = 3 * width * y + 1, end = cell + columns; cell < end; i += 3 * CELL_SIZE)
      means[cell++] += (pixels[i] + pixels[i + 3] + pixels[i + 6] + pixels[i + 9]) / CELL_SIZE ** 2;
  }
  return { means, columns, rows };
}

/** Returns a box around each cluster of changed cells, or one around the frame if too many changed. */
function findChanges({ means, columns, rows }: CellMeans, previous: Float32Array): Box[] {
  let differenceSum = 0;
  for (let i = 0; i < means.length; i++) differenceSum += Math.abs(means[i] - previous[i]);
  const threshold = Math.max(CHANGE.minLevels, (CHANGE.noiseFactor * differenceSum) / means.length);
  const changed: number[] = [];
  for (let i = 0; i < means.length; i++) {
    if (Math.abs(means[i] - previous[i]) <= threshold) continue;
    if (changed.push(i) > MAX_CHANGED_CELLS)
      return [{ left: 0, top: 0, right: CELL_SIZE * columns, bottom: CELL_SIZE * rows }];
  }
  return clusterCells(changed, columns, CHANGE.minCells);
}

export class SmallFigureDetector {
  #activeTracks: MotionTrack[] = [];
  readonly #endedTracks: MotionTrack[] = [];
  /** The step ranges in which a person was large enough to read, with their margins. */
  readonly #readableRanges: [number, number][] = [];
  #firstStep?: number;
  #previous?: { readonly step: number; readonly grid: CellMeans };

  addFrame(step: number, frame: Frame, poses: readonly (Pose | undefined)[]): void {
    const grid = averageCells(frame);
    const previous = this.#previous;
    this.#firstStep ??= step;
    this.#previous = { step, grid };
    if (poses.some((pose) => pose && pose.region.side >= REGION_SIDE_RATIO * MIN_READABLE_PIXELS))
      this.#addReadableStep(step);
    if (!previous) return;
    const hasSkippedFrames = step - previous.step > MAX_IDLE_STEPS;
    this.#activeTracks = this.#activeTracks.filter((track) => {
      // A fan or a counter continued in the frames that were not decoded.
      if (hasSkippedFrames && this.#isFixture(track, previous.step)) track.lastStep = step;
      const isActive = step - track.lastStep <= MAX_IDLE_STEPS;
      if (!isActive && track.hasMovement) this.#endedTracks.push(track);
      return isActive;
    });
    const boxes = findChanges(grid, previous.grid.means);
    // Small changes in a frame with a large change are usually fragments of it.
    const hasLargeChange = !boxes.every(isSmall);
    for (const box of boxes) {
      const track = this.#refreshNearbyTracks(box, step);
      if (!hasLargeChange) this.#addChange(track, box, step, previous.step);
    }
  }

  #addReadableStep(step: number): void {
    const [start, end] = [step - PERSON_MARGIN_STEPS, step + 1 + PERSON_MARGIN_STEPS];
    const last = this.#readableRanges.at(-1);
    if (last && last[1] >= start) last[1] = end;
    else this.#readableRanges.push([start, end]);
  }

  /** Any change keeps nearby tracks alive, so that a passing person does not split a fan's track. */
  #refreshNearbyTracks(box: Box, step: number): MotionTrack | undefined {
    const neighborhood = expandBox(box, 3 * CELL_SIZE);
    const nearby = this.#activeTracks.filter((track) => overlaps(track.box, neighborhood));
    for (const track of nearby) track.lastStep = step;
    return nearby[0];
  }

  #addChange(track: MotionTrack | undefined, box: Box, step: number, previousStep: number): void {
    if (!track) {
      const steps = { firstStep: previousStep, lastStep: step, lastChangeStep: step };
      this.#activeTracks.push({ ...steps, box, bounds: box, hasMovement: false });
      return;
    }
    track.hasMovement ||=
      track.lastChangeStep === previousStep && step - previousStep <= MAX_FRAME_GAP_STEPS;
    track.box = track.lastChangeStep === step ? uniteBoxes(track.box, box) : box;
    track.bounds = uniteBoxes(track.bounds, box);
    track.lastChangeStep = step;
  }

  /** Whether the track is equipment, or an overlay such as a frame counter. */
  #isFixture(
    { firstStep, lastStep, bounds }: MotionTrack,
    step = this.#previous?.step ?? 0,
  ): boolean {
    if (!this.#previous) return false;
    const stepCount = lastStep - firstStep;
    if (stepCount >= MIN_FIXTURE_STEPS && isSmall(bounds)) return true;
    const { grid } = this.#previous;
    const height = CELL_SIZE * grid.rows;
    const band = OVERLAY.bandFraction * height;
    return (
      (bounds.bottom <= band || bounds.top >= height - band) &&
      stepCount >= OVERLAY.timeFraction * (step - (this.#firstStep ?? step))
    );
  }

  /** Whether something small has been moving until now, and is not known to be equipment. */
  get hasMovement(): boolean {
    return this.#activeTracks.some((track) => track.hasMovement && !this.#isFixture(track));
  }

  /** Returns the half-open step ranges found so far. They may overlap. */
  getStepRanges(): Segment[] {
    return [...this.#endedTracks, ...this.#activeTracks]
      .filter((track) => track.hasMovement && !this.#isFixture(track))
      .flatMap(({ firstStep, lastChangeStep }) =>
        subtractSegments([firstStep, lastChangeStep + 1], this.#readableRanges),
      );
  }
}
