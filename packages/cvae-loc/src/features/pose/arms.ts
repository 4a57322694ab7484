// Describes the raised arm and the head. Ordering the arms by height makes this independent of
// which hand acts, and of the left-right confusions of the pose network in profile views.
import {
  EAR,
  ELBOW,
  FINGER,
  getDistance,
  getHeading,
  getMidpoint,
  NOSE,
  SHOULDER,
  WRIST,
  type Skeleton,
} from './skeleton.js';

/** The arm that is higher over this many snippets on each side comes first. */
const HEIGHT_RADIUS = 2;
/** Of the lower arm, only the heights of the elbow and wrist and two distances are used. */
const LOWER_ARM_COLUMNS = [0, 5, 15, 25, 28];
export const ARMS_WIDTH = 31 + LOWER_ARM_COLUMNS.length + 6;

/** From −1 for a face that points left in the image to 1 for one that points right. */
function getFacing({ points2d }: Skeleton): number {
  return Math.tanh((points2d[2 * NOSE] - getMidpoint(points2d, 2, EAR, 0)) / 0.04);
}

function describeArm(skeleton: Skeleton, side: number): number[] {
  const { points2d, points3d } = skeleton;
  const [shoulder, elbow, wrist, finger] = [SHOULDER, ELBOW, WRIST, FINGER].map(
    (joint) => joint + side,
  );
  const [facing, heading] = [getFacing(skeleton), getHeading(skeleton)];
  const [cos, sin] = [Math.cos(heading), Math.sin(heading)];
  const outward = Math.tanh(
    (points2d[2 * shoulder] - getMidpoint(points2d, 2, SHOULDER, 0)) / 0.08,
  );
  const values: number[] = [];
  const bones = [
    [elbow, shoulder],
    [wrist, elbow],
    [finger, wrist],
    [wrist, NOSE],
    [finger, NOSE],
  ];
  for (const [to, from] of bones) {
    const [x, y] = [
      points2d[2 * to] - points2d[2 * from],
      points2d[2 * to + 1] - points2d[2 * from + 1],
    ];
    const [worldX, worldZ] = [
      points3d[3 * to] - points3d[3 * from],
      points3d[3 * to + 2] - points3d[3 * from + 2],
    ];
    const lateral = (1 - 2 * side) * (worldX * cos + worldZ * sin);
    values.push(y, x * facing, x * outward, lateral, worldZ * cos - worldX * sin);
  }
  const measure2d = (a: number, b: number): number => getDistance(points2d, a, points2d, b, 2);
  const measure3d = (a: number, b: number): number => getDistance(points3d, a, points3d, b, 3);
  values.push(
    Math.sqrt(measure2d(finger, NOSE)),
    Math.sqrt(measure2d(finger, EAR + side)),
    Math.sqrt(measure2d(wrist, NOSE)),
    measure2d(wrist, shoulder),
    measure3d(wrist, shoulder),
    measure3d(finger, NOSE),
  );
  return values;
}

/** Returns the `ARMS_WIDTH` values of one of a person's consecutive poses. */
export function describeArms(skeletons: readonly Skeleton[], index: number): number[] {
  let heightDifference = 0;
  for (const { points2d } of skeletons.slice(
    Math.max(0, index - HEIGHT_RADIUS),
    index + HEIGHT_RADIUS + 1,
  ))
    for (const joint of [WRIST, FINGER])
      heightDifference += points2d[2 * joint + 1] - points2d[2 * joint + 3];
  const raisedSide = heightDifference < 0 ? 0 : 1;
  const skeleton = skeletons[index];
  const { points2d } = skeleton;
  const facing = getFacing(skeleton);
  const [neckX, neckY] = [0, 1].map((axis) => getMidpoint(points2d, 2, SHOULDER, axis));
  const lowerArm = describeArm(skeleton, 1 - raisedSide);
  return [
    ...describeArm(skeleton, raisedSide),
    ...LOWER_ARM_COLUMNS.map((column) => lowerArm[column]),
    points2d[2 * NOSE + 1] - getMidpoint(points2d, 2, EAR, 1),
    points2d[2 * NOSE + 1] - neckY,
    (points2d[2 * NOSE] - neckX) * facing,
    neckX * facing,
    getDistance(points2d, WRIST, points2d, WRIST + 1, 2),
    Math.abs(facing),
  ];
}
