// Bounding boxes of poses, and duplicate detection.
import { isSameBody, type Pose } from './blazepose.js';
import { getArea, overlaps, type Box, type Region } from './region.js';

const SHOULDERS_AND_HIPS = [11, 12, 23, 24];
/**
 * A box that overlaps a body and has less than this fraction of its area is a limb, a shadow or a
 * reflection.
 */
const MAX_LIMB_AREA_RATIO = 0.4;

export function getBoundingBox({ landmarks, region }: Pose): Box {
  const [xs, ys] = [0, 1].map((axis) => landmarks.map(({ point }) => point[axis]));
  const margin = 0.1 * region.side;
  return {
    left: Math.min(...xs) - margin,
    right: Math.max(...xs) + margin,
    top: Math.min(...ys) - margin,
    bottom: Math.max(...ys) + margin,
  };
}

function getTorsoRegion({ landmarks, region }: Pose): Region {
  const computeMean = (axis: number): number =>
    SHOULDERS_AND_HIPS.reduce((sum, i) => sum + landmarks[i].point[axis] / 4, 0);
  return { ...region, x: computeMean(0), y: computeMean(1) };
}

export function isSamePerson(a: Pose, b: Pose): boolean {
  return isSameBody(getTorsoRegion(a), getTorsoRegion(b));
}

export function isLimbOrShadow(box: Box, pose: Pose): boolean {
  const body = getBoundingBox(pose);
  return overlaps(box, body) && getArea(box) < MAX_LIMB_AREA_RATIO * getArea(body);
}
