// The cached row format of the poses in one frame.
import type { Pose } from './blazepose.js';

/** The number of person slots in a row. */
export const MAX_PEOPLE = 3;
/** BlazePose's nose, then left and right: ear, shoulder, elbow, wrist, forefinger, hip, knee, ankle. */
export const JOINTS = [0, 7, 8, 11, 12, 13, 14, 15, 16, 19, 20, 23, 24, 25, 26, 27, 28];
/** Image x and y in frame heights, visibility, and world x, y and z in meters. */
export const JOINT_WIDTH = 6;
/** An occupancy flag (0 or 1), followed by the joints. */
export const PERSON_WIDTH = 1 + JOINTS.length * JOINT_WIDTH;

export function encodePoses(poses: readonly (Pose | undefined)[], height: number): Float32Array {
  const row = new Float32Array(MAX_PEOPLE * PERSON_WIDTH);
  poses.forEach((pose, person) => {
    if (!pose) return;
    const joints = JOINTS.flatMap((joint) => {
      const { point, visibility, position3d } = pose.landmarks[joint];
      return [point[0] / height, point[1] / height, visibility, ...position3d];
    });
    row.set([1, ...joints], person * PERSON_WIDTH);
  });
  return row;
}
