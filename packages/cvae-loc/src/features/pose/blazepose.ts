// Google's BlazePose (Bazarevsky et al. 2020): one network finds people, another their landmarks.
import { createRequire } from 'node:module';
import { FewlabelError, Turns } from '@fewlabel/core';
import {
  createImageSampler,
  loadNetwork,
  type Network,
  type NetworkOptions,
  type Values,
} from '@fewlabel/nn-runtime';
import type { Frame } from '@fewlabel/video-io';
import { messages } from '../../messages.js';
import { getSampleGrid, toFramePoint, rotatePoint, type Point, type Region } from './region.js';

const [DETECTOR_SIZE, LANDMARK_SIZE] = [224, 256];
/** Anchor centers of the detector, from [cells per side, anchors per cell] of each grid. */
const ANCHORS = [
  [28, 2],
  [14, 2],
  [7, 6],
].flatMap(([cells, count]) =>
  Array.from({ length: cells * cells * count }, (_, i): Point => {
    const cell = Math.floor(i / count);
    return [((cell % cells) + 0.5) / cells, (Math.floor(cell / cells) + 0.5) / cells];
  }),
);
const DETECTION = { width: 12, hips: 4, crown: 6, minLogit: -0.5 };
const LANDMARKS = { count: 33, width: 5, hips: 33, crown: 34, minPresence: 0.5 };
const REGION_MARGIN = 1.25;

export interface Landmark {
  readonly point: Point;
  readonly visibility: number;
  /** Meters from the hip center, along the camera axes. */
  readonly position3d: readonly [number, number, number];
}

export interface Pose {
  /** The predicted probability that the region contains a person. */
  readonly presence: number;
  readonly landmarks: readonly Landmark[];
  /** The region in which to search for this person in the next frame. */
  readonly region: Region;
}

export interface PoseModel {
  /** Returns the regions that may each contain a person, by descending score. */
  findPeople(frame: Frame, within: Region): Promise<Region[]>;
  findPose(frame: Frame, region: Region): Promise<Pose | undefined>;
  dispose(): Promise<void>;
}

/**
 * Locates the default pose networks, which are installed with `@mediapipe/pose`.
 *
 * @returns The absolute paths of the person detector and of the landmark network.
 * @example
 * const [detectorFile, landmarkFile] = getBlazePoseFiles();
 */
export function getBlazePoseFiles(): string[] {
  const { resolve } = createRequire(import.meta.url);
  return ['pose_solution_packed_assets.data', 'pose_landmark_full.tflite'].map((name) =>
    resolve(`@mediapipe/pose/${name}`),
  );
}

/**
 * Both networks predict the hip center and a point above the head, which define a rotated square.
 */
function createBodyRegion([x, y]: Point, crown: Point): Region {
  const [dx, dy] = [crown[0] - x, crown[1] - y];
  return { x, y, side: 2 * REGION_MARGIN * Math.hypot(dx, dy), angle: Math.atan2(dx, -dy) };
}

export function isSameBody(a: Region, b: Region): boolean {
  return Math.hypot(a.x - b.x, a.y - b.y) < 0.12 * Math.max(a.side, b.side);
}

function createCropRunner(
  network: Network,
  size: number,
  black: number,
): (frame: Frame, region: Region) => Promise<Values[]> {
  const shape = [1, size, size, 3];
  if (String(network.inputShape) !== String(shape))
    throw new FewlabelError(
      'INVALID_MODEL',
      messages.poseInputShape({
        expected: shape.join(', '),
        shape: network.inputShape.join(', '),
      }),
    );
  // Concurrent extractions share the input buffer.
  const queue = new Turns();
  const sampleImage = createImageSampler(size, black);
  return (frame, region) =>
    queue.take(() => network.run(sampleImage(frame, getSampleGrid(region, size))));
}

function decodePeople([boxes, { data: logits }]: Values[], within: Region): Region[] {
  const people: Region[] = [];
  const candidates = [...ANCHORS.keys()].filter((i) => logits[i] > DETECTION.minLogit);
  for (const i of candidates.sort((a, b) => logits[b] - logits[a])) {
    const getPoint = (field: number): Point => {
      const [dx, dy] = boxes.data.subarray(i * DETECTION.width + field);
      const [x, y] = ANCHORS[i];
      return toFramePoint(within, x + dx / DETECTOR_SIZE, y + dy / DETECTOR_SIZE);
    };
    const region = createBodyRegion(getPoint(DETECTION.hips), getPoint(DETECTION.crown));
    if (!people.some((other) => isSameBody(region, other))) people.push(region);
  }
  return people;
}

function decodePose([{ data }, presence, world]: Values[], region: Region): Pose | undefined {
  if (!(presence.data[0] > LANDMARKS.minPresence)) return undefined;
  const getField = (index: number, offset: number): number =>
    data[index * LANDMARKS.width + offset];
  const getPoint = (i: number): Point =>
    toFramePoint(region, getField(i, 0) / LANDMARK_SIZE, getField(i, 1) / LANDMARK_SIZE);
  return {
    presence: presence.data[0],
    region: createBodyRegion(getPoint(LANDMARKS.hips), getPoint(LANDMARKS.crown)),
    landmarks: Array.from({ length: LANDMARKS.count }, (_, i) => {
      const [x, y, z] = world.data.subarray(3 * i);
      const visibility = 1 / (1 + Math.exp(-getField(i, 3)));
      return {
        point: getPoint(i),
        visibility,
        position3d: [...rotatePoint([x, y], region.angle), z],
      };
    }),
  };
}

export async function loadBlazePose(
  [detectorFile, landmarkFile]: readonly string[],
  options: NetworkOptions,
): Promise<PoseModel> {
  const detector = await loadNetwork(detectorFile, options);
  // Omits the segmentation mask and the heat maps, which take half of the inference time.
  const landmarker = await loadNetwork(landmarkFile, { ...options, outputs: [0, 1, 4] });
  const detect = createCropRunner(detector, DETECTOR_SIZE, -1);
  const locate = createCropRunner(landmarker, LANDMARK_SIZE, 0);
  return {
    findPeople: async (frame, within) => decodePeople(await detect(frame, within), within),
    findPose: async (frame, region) => decodePose(await locate(frame, region), region),
    dispose: async () => void (await Promise.all([detector.dispose(), landmarker.dispose()])),
  };
}
