// Converts pose features into each person's position and skeleton over time.
import { mergeSegments, roundToMillisecond, type Segment } from '@fewlabel/video-io';
import { POSE_RATE } from '../feature-kind.js';
import type { FeatureTrack } from '../track.js';
import { JOINT_WIDTH, MAX_PEOPLE, PERSON_WIDTH } from './pose-rows.js';

const ROWS_PER_READ = 4096;
const FULL_FRAME = { left: 0, top: 0, right: 1, bottom: 1 };
const PAIRED_JOINTS = ['Ear', 'Shoulder', 'Elbow', 'Wrist', 'Finger', 'Hip', 'Knee', 'Ankle'];

/** The names of a sample's `joints`, in order: `nose`, `leftEar`, `rightEar`, …, `rightAnkle`. */
export const JOINT_NAMES: readonly string[] = [
  'nose',
  ...PAIRED_JOINTS.flatMap((joint) => [`left${joint}`, `right${joint}`]),
];
const [LEFT_HIP, LEFT_ANKLE] = ['leftHip', 'leftAnkle'].map((name) => JOINT_NAMES.indexOf(name));

/** The pairs of indices into `JOINT_NAMES` that a drawing of the skeleton connects. */
// prettier-ignore
export const SKELETON_EDGES: readonly (readonly [number, number])[] = [
  [0, 1], [0, 2], [3, 4], [3, 5], [5, 7], [7, 9], [4, 6], [6, 8], [8, 10],
  [3, 11], [4, 12], [11, 12], [11, 13], [13, 15], [12, 14], [14, 16],
];

/** One person in one frame. Coordinates are fractions of the full frame's width and height, and may lie outside it. */
export interface PersonSample {
  /** Seconds from the start of the track. */
  readonly time: number;
  /** The midpoint of the ankles, which is estimated if they are hidden. */
  readonly position: readonly [x: number, y: number];
  /** The midpoint of the hips. */
  readonly center: readonly [x: number, y: number];
  /** The joints of `JOINT_NAMES`. `visibility` is a probability. */
  readonly joints: readonly (readonly [x: number, y: number, visibility: number])[];
}

/** One uninterrupted appearance of a person. */
export interface PersonTrack {
  /** When it starts and ends, in seconds. */
  readonly segment: Segment;
  /** Five samples per second. */
  readonly samples: readonly PersonSample[];
}

/** The result of `describePeople`. */
export interface People {
  /** When at least one person was in view, in order. */
  readonly inView: readonly Segment[];
  /** The appearances, by start time. */
  readonly people: readonly PersonTrack[];
}

function toSegment(firstStep: number, endStep: number, { coverage }: FeatureTrack): Segment {
  const [start, end] = [firstStep, endStep].map((step) =>
    roundToMillisecond(Math.min(coverage.duration, step / POSE_RATE)),
  );
  return [start, end];
}

/** Calls `visit` with the joints in each occupied slot of the steps [first, end). */
function visitPoses(
  { kind, rows }: FeatureTrack,
  [first, end]: Segment,
  visit: (step: number, slot: number, joints: Float32Array) => void,
): void {
  if (kind.name !== 'pose') return;
  for (let start = first; start < end; start += ROWS_PER_READ) {
    const values = rows.read(start, Math.min(ROWS_PER_READ, end - start));
    for (let person = 0; person * PERSON_WIDTH < values.length; person++) {
      const offset = person * PERSON_WIDTH;
      if (values[offset] !== 1) continue;
      const joints = values.subarray(offset + 1, offset + PERSON_WIDTH);
      visit(start + Math.floor(person / MAX_PEOPLE), person % MAX_PEOPLE, joints);
    }
  }
}

/**
 * Finds when a person was in view.
 *
 * @param track - The features of a recording.
 * @returns Disjoint segments in seconds, in order. There are none unless the features are poses.
 * @example
 * findInViewSegments(await poses.readTrack('monday.mp4')); // [[12.4, 31]]
 */
export function findInViewSegments(track: FeatureTrack): Segment[] {
  const spans: [number, number][] = [];
  visitPoses(track, [0, track.rows.length], (step) => {
    const last = spans.at(-1);
    if (last && last[1] >= step) last[1] = step + 1;
    else spans.push([step, step + 1]);
  });
  return spans.map(([first, end]) => toSegment(first, end, track));
}

/** Rows hold coordinates in heights of the cropped frame. */
function createSample({ view }: FeatureTrack, step: number, values: Float32Array): PersonSample {
  const { left, top, bottom } = view?.crop ?? FULL_FRAME;
  const roundFraction = (value: number): number => Math.round(1e4 * value) / 1e4;
  const joints = JOINT_NAMES.map((_, joint): [number, number, number] => {
    const [x, y, visibility] = values.subarray(joint * JOINT_WIDTH, (joint + 1) * JOINT_WIDTH);
    return [
      roundFraction(left + (x * (bottom - top)) / (view?.aspectRatio ?? 1)),
      roundFraction(top + y * (bottom - top)),
      roundFraction(visibility),
    ];
  });
  const getMidpoint = (joint: number): [number, number] => [
    roundFraction((joints[joint][0] + joints[joint + 1][0]) / 2),
    roundFraction((joints[joint][1] + joints[joint + 1][1]) / 2),
  ];
  const time = roundToMillisecond(step / POSE_RATE);
  return { time, position: getMidpoint(LEFT_ANKLE), center: getMidpoint(LEFT_HIP), joints };
}

/**
 * Lists each person's position and skeleton over time.
 *
 * @param track - The features of a recording.
 * @param range - The start and end in seconds. Default: the complete track.
 * @returns The appearances within `range`. There are none unless the features are poses.
 * @example
 * const { inView, people } = describePeople(await poses.readTrack('monday.mp4'), [0, 60]);
 */
export function describePeople(track: FeatureTrack, range: Segment = [0, Infinity]): People {
  const steps: Segment = [
    Math.max(0, Math.floor(range[0] * POSE_RATE)),
    Math.min(track.rows.length, Math.ceil(range[1] * POSE_RATE)),
  ];
  const appearances: { firstStep: number; samples: PersonSample[] }[] = [];
  const latestBySlot: typeof appearances = [];
  visitPoses(track, steps, (step, slot, joints) => {
    const latest = latestBySlot[slot];
    if (!latest || latest.firstStep + latest.samples.length < step)
      appearances.push((latestBySlot[slot] = { firstStep: step, samples: [] }));
    latestBySlot[slot].samples.push(createSample(track, step, joints));
  });
  const people = appearances.map(({ firstStep, samples }) => ({
    segment: toSegment(firstStep, firstStep + samples.length, track),
    samples,
  }));
  return { inView: mergeSegments(people.map(({ segment }) => segment)), people };
}
