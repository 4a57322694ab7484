// Tracks the people in a fixed camera's view, running the networks only on regions that changed.
import type { Frame } from '@fewlabel/video-io';
import { isSameBody, type Pose, type PoseModel } from './blazepose.js';
import { isLimbOrShadow, getBoundingBox, isSamePerson } from './pose-geometry.js';
import { ChangeDetector, Grid } from './motion.js';
import { MAX_PEOPLE } from './pose-rows.js';
import { getEnclosingSquare, createTiles, type Box, type Region } from './region.js';

/** Frames between searches for new people: with no track, with a track, and over the full frame. */
const SEARCH_STEPS = { empty: 2, occupied: 5, fullFrame: 10 };
/** Frames for which a lost track keeps its last pose and is searched for. */
const MAX_MISSED_FRAMES = 3;
const BACKGROUND_STEPS = 25;
const MAX_CHANGES_PER_SEARCH = 2;
/** Poses whose region side is smaller than this are rejected. */
const MIN_BODY_PIXELS = 32;
/**
 * A track is not updated if less than this fraction of its box changed. A moving hand exceeds it.
 */
const MIN_MOTION_FRACTION = 0.002;
/**
 * A pose with lower `presence` must differ from the background by `levels` in `changedFraction` of
 * its box.
 */
const LOW_CONFIDENCE = { presence: 0.995, changedFraction: 0.1, levels: 25 };

/** The presence threshold for the first frame, which has no background model. */
const MIN_FIRST_FRAME_PRESENCE = 0.95;

interface View {
  readonly frame: Frame;
  readonly grid: Grid;
}

interface Track {
  readonly pose: Pose;
  /** The grid of the frame from which `pose` was estimated. */
  readonly grid: Grid;
  missed: number;
}

export class Tracker {
  /** A person keeps one slot for the lifetime of their track. */
  readonly #tracks: (Track | undefined)[] = new Array(MAX_PEOPLE).fill(undefined);
  #changes!: ChangeDetector;
  /** The background model: the latest value of each cell outside every tracked box. */
  #background?: Uint8Array;
  #steps = 0;
  readonly #lastSearch = { changes: 0, fullFrame: 0 };

  constructor(private readonly model: PoseModel) {}

  #getVisiblePoses(): Pose[] {
    return this.#tracks.flatMap((track) => (track?.missed === 0 ? track.pose : []));
  }

  /**
   * Rejects static false positives: a pose with presence < 0.995 must differ from the background
   * in 10% of its bounding box.
   */
  #isPerson(pose: Pose, grid: Grid): boolean {
    if (pose.region.side < MIN_BODY_PIXELS) return false;
    if (pose.presence >= LOW_CONFIDENCE.presence) return true;
    if (!this.#background) return pose.presence >= MIN_FIRST_FRAME_PRESENCE;
    return (
      grid.getChangedFraction(this.#background, getBoundingBox(pose), LOW_CONFIDENCE.levels) >=
      LOW_CONFIDENCE.changedFraction
    );
  }

  async #updateTracks({ frame, grid }: View): Promise<void> {
    const trackedPoses: Pose[] = [];
    for (const [slot, track] of this.#tracks.entries()) {
      if (!track) continue;
      const box = getBoundingBox(track.pose);
      if (
        track.missed === 0 &&
        grid.getChangedFraction(track.grid.cells, box) < MIN_MOTION_FRACTION
      ) {
        trackedPoses.push(track.pose);
        continue;
      }
      const pose = await this.model.findPose(frame, track.pose.region);
      if (pose && trackedPoses.some((other) => isSamePerson(pose, other))) {
        this.#tracks[slot] = undefined;
      } else if (pose && this.#isPerson(pose, grid)) {
        trackedPoses.push(pose);
        this.#tracks[slot] = { pose, grid, missed: 0 };
        for (const known of [box, getBoundingBox(pose)]) this.#changes.acknowledgeBox(grid, known);
      } else if (++track.missed > MAX_MISSED_FRAMES) this.#tracks[slot] = undefined;
    }
  }

  /**
   * Starts a track for a person in `region`, in the slot of a lost track or else in a free slot.
   */
  async #startTrack({ frame, grid }: View, region: Region): Promise<boolean> {
    const known = this.#getVisiblePoses();
    const lostSlot = this.#tracks.findIndex((track) => track?.missed);
    const slot = lostSlot >= 0 ? lostSlot : this.#tracks.indexOf(undefined);
    if (slot < 0 || known.some((other) => isSameBody(other.region, region))) return false;
    // A second, centered inference refines the pose and removes most false positives.
    const coarsePose = await this.model.findPose(frame, region);
    const pose = coarsePose && (await this.model.findPose(frame, coarsePose.region));
    if (!pose || !this.#isPerson(pose, grid)) return false;
    if (
      known.some(
        (other) => isSamePerson(pose, other) || isLimbOrShadow(getBoundingBox(pose), other),
      )
    )
      return false;
    this.#tracks[slot] = { pose, grid, missed: 0 };
    this.#changes.acknowledgeBox(grid, getBoundingBox(pose));
    return true;
  }

  async #searchRegion(view: View, within: Region): Promise<boolean> {
    let found = false;
    for (const region of (await this.model.findPeople(view.frame, within)).slice(0, MAX_PEOPLE))
      found = (await this.#startTrack(view, region)) || found;
    return found;
  }

  async #searchChange(view: View, box: Box, fullFrame: Region): Promise<void> {
    if (this.#getVisiblePoses().some((pose) => isLimbOrShadow(box, pose))) return;
    // The detector locates heads, so it can miss a person who faces away from the camera.
    const isUpright = box.bottom - box.top > Math.max(MIN_BODY_PIXELS, box.right - box.left);
    if (isUpright && (await this.#startTrack(view, getEnclosingSquare(box, 1.3)))) return;
    const around = getEnclosingSquare(box, 1.6);
    const near = { ...around, side: Math.max(around.side, fullFrame.side / 5) };
    const isWide = near.side >= fullFrame.side;
    if ((await this.#searchRegion(view, isWide ? fullFrame : near)) || isWide) return;
    if (this.#steps - this.#lastSearch.fullFrame < SEARCH_STEPS.fullFrame) return;
    this.#lastSearch.fullFrame = this.#steps;
    await this.#searchRegion(view, fullFrame);
  }

  async #searchIfDue(view: View): Promise<void> {
    const { frame, grid } = view;
    const fullFrame = getEnclosingSquare({
      left: 0,
      top: 0,
      right: frame.width,
      bottom: frame.height,
    });
    if (this.#steps === 0) {
      this.#changes = new ChangeDetector(grid);
      await this.#searchRegion(view, fullFrame);
      // A motionless person triggers no change, so the first frame is also searched in tiles.
      if (this.#getVisiblePoses().length === 0)
        for (const tile of createTiles(frame)) await this.#searchRegion(view, tile);
      return;
    }
    const justLost = this.#tracks.flatMap((track) => (track?.missed === 1 ? track.pose : []));
    for (const { region } of justLost) await this.#searchRegion(view, region);
    const interval =
      this.#getVisiblePoses().length > 0 ? SEARCH_STEPS.occupied : SEARCH_STEPS.empty;
    if (justLost.length === 0 && this.#steps - this.#lastSearch.changes < interval) return;
    this.#lastSearch.changes = this.#steps;
    for (const box of this.#changes.findChanges(grid).slice(0, MAX_CHANGES_PER_SEARCH))
      await this.#searchChange(view, box, fullFrame);
  }

  /** Whether a person is tracked, or was until a moment ago. */
  get hasTrack(): boolean {
    return this.#tracks.some(Boolean);
  }

  /** Processes the next frame and returns the pose in each slot. */
  async trackFrame(frame: Frame): Promise<(Pose | undefined)[]> {
    const grid = new Grid(frame);
    await this.#updateTracks({ frame, grid });
    await this.#searchIfDue({ frame, grid });
    const poses = this.#tracks.map((track) => track?.pose);
    if (this.#steps++ % BACKGROUND_STEPS === 0) {
      const [background, before] = [grid.cells.slice(), this.#background];
      // The background behind a person present since the first frame is unknown and stays 0.
      for (const pose of poses)
        if (pose)
          grid.copyBox(
            getBoundingBox(pose),
            before ?? new Uint8Array(background.length),
            background,
          );
      this.#background = background;
    }
    return poses;
  }
}
