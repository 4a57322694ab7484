// One pose in body-centered coordinates, from which the descriptors are computed.
import { JOINT_WIDTH, JOINTS } from './pose-rows.js';

export const JOINT_COUNT = JOINTS.length;
/** Indices into `JOINTS`. Each right joint follows its left joint. */
export const [NOSE, EAR, SHOULDER, ELBOW, WRIST, FINGER, HIP, KNEE, ANKLE] = [
  0, 1, 3, 5, 7, 9, 11, 13, 15,
];
export const MIRRORED = Array.from(JOINTS, (_, joint) => joint && joint + (joint % 2 ? 1 : -1));
const TORSO = [SHOULDER, SHOULDER + 1, HIP, HIP + 1];
const EPSILON = 1e-9;

/** One pose relative to the torso center, in meters, in image (2D) and world (3D) coordinates. */
export class Skeleton {
  readonly points2d = new Float64Array(2 * JOINT_COUNT);
  readonly points3d = new Float64Array(3 * JOINT_COUNT);
  readonly visibility = new Float64Array(JOINT_COUNT);
  /** The torso center: image x and y, an unused entry, and world x, y and z. */
  readonly center = new Float64Array(JOINT_WIDTH);
  unitsPerMeter = 1;

  read(rows: Float32Array, start: number, isMirrored: boolean): void {
    const { points2d, points3d, center } = this;
    const flip = isMirrored ? -1 : 1;
    center.fill(0);
    for (const joint of TORSO)
      for (let i = 0; i < JOINT_WIDTH; i++) center[i] += rows[start + joint * JOINT_WIDTH + i] / 4;
    let [squaredNorm2d, squaredNorm3d] = [EPSILON, EPSILON];
    for (let joint = 0; joint < JOINT_COUNT; joint++) {
      const offset = start + JOINT_WIDTH * (isMirrored ? MIRRORED[joint] : joint);
      squaredNorm2d += (points2d[2 * joint] = flip * (rows[offset] - center[0])) ** 2;
      squaredNorm2d += (points2d[2 * joint + 1] = rows[offset + 1] - center[1]) ** 2;
      this.visibility[joint] = rows[offset + 2];
      squaredNorm3d += (points3d[3 * joint] = flip * (rows[offset + 3] - center[3])) ** 2;
      squaredNorm3d += (points3d[3 * joint + 1] = rows[offset + 4] - center[4]) ** 2;
      points3d[3 * joint + 2] = rows[offset + 5] - center[5];
    }
    center[0] *= flip;
    // Unlike the torso length, this scale is stable when the person bends toward the camera.
    this.unitsPerMeter = Math.sqrt(squaredNorm2d / squaredNorm3d);
    for (let i = 0; i < points2d.length; i++) points2d[i] /= this.unitsPerMeter;
  }
}

export function getDistance(
  a: Float64Array,
  i: number,
  b: Float64Array,
  j: number,
  axes: number,
): number {
  let sum = 0;
  for (let axis = 0; axis < axes; axis++) sum += (a[axes * i + axis] - b[axes * j + axis]) ** 2;
  return Math.sqrt(sum);
}

/** One coordinate of the midpoint of a left `joint` and its right counterpart. */
export function getMidpoint(
  points: Float64Array,
  axes: number,
  joint: number,
  axis: number,
): number {
  return (points[axes * joint + axis] + points[axes * (joint + 1) + axis]) / 2;
}

/** The rotation of the shoulders and hips about the vertical axis, in radians. */
export function getHeading({ points3d }: Skeleton): number {
  const getLateralAxis = (axis: number): number =>
    points3d[3 * SHOULDER + axis] -
    points3d[3 * SHOULDER + 3 + axis] +
    points3d[3 * HIP + axis] -
    points3d[3 * HIP + 3 + axis];
  return Math.atan2(getLateralAxis(2), getLateralAxis(0));
}
