import { expect, it } from 'vitest';
import { FULL_VIDEO } from '../src/features/chunks/plan.js';
import { createPoseExtractor } from '../src/features/pose/pose-extractor.js';
import { JOINT_WIDTH, JOINTS } from '../src/features/pose/pose-rows.js';

const SIZE = 200;
const WRIST = 15;

/** A mock network reads the figure's x and its wrist's height from the first two bytes of a frame. */
function findPose({ pixels: [x, wristY] }) {
  const landmarks = Array.from({ length: 33 }, (_, i) => ({
    point: [x + (i % 2 ? 10 : -10), i === WRIST ? wristY : 40 + 4 * i],
    visibility: 1,
    position3d: [0, 0, 0],
  }));
  return { presence: 1, landmarks, region: { x, y: 100, side: 160, angle: 0 } };
}

/** Returns the tracked x and wrist height in each step. */
async function trackFigure(states) {
  const model = {
    findPeople: async (frame) => [findPose(frame).region],
    findPose: async (frame) => findPose(frame),
  };
  const extraction = createPoseExtractor(model).startChunk(
    { width: SIZE, height: SIZE },
    FULL_VIDEO,
  );
  const pixels = new Uint8Array(3 * SIZE * SIZE);
  const rows = [];
  for (const [x, wristY] of states) {
    pixels.fill(0).set([x, wristY]);
    for (let y = wristY; y < 170; y++)
      pixels.fill(200, 3 * (y * SIZE + x - 10), 3 * (y * SIZE + x + 10));
    rows.push(await extraction.addFrame({ pixels, width: SIZE, height: SIZE }));
  }
  const offset = 1 + JOINT_WIDTH * JOINTS.indexOf(WRIST);
  return rows.map((row) => [
    Math.round(SIZE * row[offset]) - 10,
    Math.round(SIZE * row[offset + 1]),
  ]);
}

it.each([
  ['a moving person', Array.from({ length: 11 }, (_, step) => [50 + 4 * step, 100])],
  ['a raised arm', [100, 100, 80, 60, 40, 70].map((wristY) => [100, wristY])],
  ['a wave whose period is two steps', [50, 50, 110, 50, 110, 50].map((wristY) => [100, wristY])],
])('measures every step of %s', async (_, states) => {
  expect(await trackFigure(states)).toEqual(states);
});
