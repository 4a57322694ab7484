// Scores four postures from pose geometry, without training.
import { POSE_RATE } from '../feature-kind.js';
import { ANKLE, getMidpoint, HIP, KNEE, SHOULDER, type Skeleton } from './skeleton.js';

/** Sorted, as the labels of a trained model are. */
export const POSTURE_LABELS = ['sitting', 'squatting', 'standing', 'walking'] as const;
/** Six measurements, followed by one score for each of `POSTURE_LABELS`. */
export const POSTURE_WIDTH = 6 + POSTURE_LABELS.length;
/** Speed is the displacement between the poses this many snippets before and after. */
export const SPEED_RADIUS = 2;
/** In meters per second, as seen in the image plane. */
const MIN_WALKING_SPEED = 0.13;

/** The unit vector from joint `from` to joint `to`, in world coordinates, in which y points down. */
function getDirection({ points3d }: Skeleton, from: number, to: number): number[] {
  const vector = [0, 1, 2].map((axis) => points3d[3 * to + axis] - points3d[3 * from + axis]);
  const length = Math.hypot(...vector) || 1;
  return vector.map((value) => value / length);
}

function averageSides(measure: (side: number) => number): number {
  return (measure(0) + measure(1)) / 2;
}

/** The slower of the hips and the feet, so that neither bending nor shuffling counts as walking. */
function computeSpeed(skeletons: readonly Skeleton[], index: number): number {
  const first = Math.max(0, index - SPEED_RADIUS);
  const last = Math.min(skeletons.length - 1, index + SPEED_RADIUS);
  const computeDistance = (joint: number): number => {
    const [from, to] = [skeletons[first], skeletons[last]].map(
      ({ points2d, center, unitsPerMeter }) =>
        [0, 1].map((axis) => center[axis] + unitsPerMeter * getMidpoint(points2d, 2, joint, axis)),
    );
    return Math.hypot(to[0] - from[0], to[1] - from[1]) / skeletons[index].unitsPerMeter;
  };
  return (
    (Math.min(computeDistance(HIP), computeDistance(ANKLE)) * POSE_RATE) / Math.max(1, last - first)
  );
}

/** A soft test of `value` > `threshold`, which rises from 0.27 to 0.73 within ±`softness`. */
function scoreAbove(value: number, threshold: number, softness: number): number {
  return 1 / (1 + Math.exp((threshold - value) / softness));
}

/** Returns the `POSTURE_WIDTH` values of one of a person's consecutive poses. */
export function describePosture(skeletons: readonly Skeleton[], index: number): number[] {
  const skeleton = skeletons[index];
  const getCoordinate = (joint: number, axis: number): number =>
    getMidpoint(skeleton.points3d, 3, joint, axis);
  // These are cosines: 1 for a vertical torso or thigh, and for a straight knee.
  const torso = averageSides((side) => getDirection(skeleton, SHOULDER + side, HIP + side)[1]);
  const thighs = [0, 1].map((side) => getDirection(skeleton, HIP + side, KNEE + side));
  const thigh = averageSides((side) => thighs[side][1]);
  const knee = averageSides((side) =>
    getDirection(skeleton, KNEE + side, ANKLE + side).reduce(
      (sum, value, axis) => sum + value * thighs[side][axis],
      0,
    ),
  );
  const hipHeight = getCoordinate(ANKLE, 1) - getCoordinate(HIP, 1);
  const footOffset = Math.hypot(getCoordinate(ANKLE, 0), getCoordinate(ANKLE, 2));
  const speed = computeSpeed(skeletons, index);

  // A high camera tilts the world coordinates, so a straight leg counts even if it is not vertical.
  const straightLeg = scoreAbove(knee, 0.8, 0.05) * scoreAbove(thigh, 0.5, 0.05);
  const upright = Math.max(scoreAbove(thigh, 0.8, 0.04), straightLeg) * scoreAbove(torso, 0.3, 0.1);
  const lowered =
    (1 - scoreAbove(thigh, 0.63, 0.05)) * (1 - straightLeg) * scoreAbove(torso, 0.55, 0.08);
  const moving = scoreAbove(speed, MIN_WALKING_SPEED, 0.03);
  // Without a seat, the knees are bent past a right angle and the feet are under the torso.
  const unsupported =
    (1 - scoreAbove(knee, -0.3, 0.12)) *
    (1 - scoreAbove(hipHeight, 0.42, 0.04)) *
    (1 - scoreAbove(footOffset, 0.25, 0.04));
  return [
    ...[torso, thigh, knee, hipHeight, footOffset, Math.tanh(2 * speed)],
    lowered * (1 - unsupported),
    lowered * unsupported,
    upright * (1 - moving),
    upright * moving,
  ];
}
