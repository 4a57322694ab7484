// A descriptor of pose and motion that is invariant to the person's position, size and heading.
import { ARMS_WIDTH, describeArms } from './arms.js';
import { describePosture, POSTURE_WIDTH } from './postures.js';
import {
  ANKLE,
  EAR,
  FINGER,
  getDistance,
  getHeading,
  HIP,
  JOINT_COUNT,
  MIRRORED,
  NOSE,
  SHOULDER,
  Skeleton,
  WRIST,
} from './skeleton.js';

const ONE_SIDED_PAIRS = [
  [WRIST, NOSE],
  [FINGER, NOSE],
  [FINGER, EAR],
  [WRIST, SHOULDER],
  [WRIST, HIP],
  [ANKLE, HIP],
  [NOSE, HIP],
];
const PAIRS = [
  ...ONE_SIDED_PAIRS,
  ...ONE_SIDED_PAIRS.map(([a, b]) => [MIRRORED[a], MIRRORED[b]]),
  [WRIST, WRIST + 1],
  [ANKLE, ANKLE + 1],
];
const [FROM, TO] = [0, 1].map((end) => Int32Array.from(PAIRS, (pair) => pair[end]));

/** The columns for joints, distances and motion. Models of format version 1 read only these. */
export const BODY_WIDTH = 5 * JOINT_COUNT + 3 * PAIRS.length + 2;
/** The body, then the arms, and last the posture. */
export const DESCRIPTOR_WIDTH = BODY_WIDTH + ARMS_WIDTH + POSTURE_WIDTH;

function writeBodyDescriptor(
  current: Skeleton,
  previous: Skeleton,
  out: Float32Array,
  offset: number,
): void {
  const { points2d, points3d } = current;
  const heading = getHeading(current);
  const [cos, sin] = [Math.cos(heading), Math.sin(heading)];
  for (let joint = 0; joint < JOINT_COUNT; joint++) {
    out[offset++] = points3d[3 * joint] * cos + points3d[3 * joint + 2] * sin;
    out[offset++] = points3d[3 * joint + 1];
    out[offset++] = points3d[3 * joint + 2] * cos - points3d[3 * joint] * sin;
    out[offset++] = current.visibility[joint];
    out[offset++] = Math.sqrt(getDistance(points2d, joint, previous.points2d, joint, 2));
  }
  for (let pair = 0; pair < PAIRS.length; pair++) {
    const distance2d = (out[offset++] = getDistance(points2d, FROM[pair], points2d, TO[pair], 2));
    out[offset++] = getDistance(points3d, FROM[pair], points3d, TO[pair], 3);
    out[offset++] = Math.sqrt(
      Math.abs(
        distance2d - getDistance(previous.points2d, FROM[pair], previous.points2d, TO[pair], 2),
      ),
    );
  }
  for (let axis = 0; axis < 2; axis++)
    out[offset++] = Math.tanh(
      (2 * (current.center[axis] - previous.center[axis])) / current.unitsPerMeter,
    );
}

/**
 * Returns `length` rows of `DESCRIPTOR_WIDTH` values. Pose i starts at `rows[start + i * stride]`.
 */
export function describePoses(
  rows: Float32Array,
  start: number,
  stride: number,
  length: number,
  isMirrored: boolean,
): Float32Array {
  const out = new Float32Array(length * DESCRIPTOR_WIDTH);
  const skeletons = Array.from({ length }, () => new Skeleton());
  skeletons.forEach((skeleton, i) => skeleton.read(rows, start + i * stride, isMirrored));
  for (let i = 0; i < length; i++) {
    const offset = i * DESCRIPTOR_WIDTH;
    writeBodyDescriptor(skeletons[i], skeletons[Math.max(0, i - 1)], out, offset);
    out.set(describeArms(skeletons, i), offset + BODY_WIDTH);
    out.set(describePosture(skeletons, i), offset + BODY_WIDTH + ARMS_WIDTH);
  }
  return out;
}
