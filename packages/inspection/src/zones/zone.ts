// A polygon on a camera's frame, and the crop that contains the people who stand in it.
import { withMessage } from '@fewlabel/core';
import type { Crop } from '@fewlabel/video-io';
import * as z from 'zod';
import { messages } from '../messages.js';

const MAX_POINT_COUNT = 100;
/** About 200 pixels of a 1080p frame. */
const MIN_AREA_FRACTION = 1e-4;
/** A zone is at least 0.8 m wide, and a person with raised arms is 2.2 m tall. */
const MAX_HEIGHT_PER_ZONE_WIDTH = 2.75;
/** The space for limbs beside and below the zone, as fractions of that height. */
const MARGINS = { side: 0.4, bottom: 0.15 };
const MIN_PERSON_HEIGHT_FRACTION = 0.1;
const ASSUMED_ASPECT_RATIO = 16 / 9;
/** A larger crop gains little resolution, so the features of the full frame are used. */
const MAX_CROP_AREA_FRACTION = 0.6;

type Point = readonly [x: number, y: number];

/** The sum of the absolute areas of a triangle fan. Unlike the signed area, it is positive for a self-intersecting polygon. */
function measureFanArea([[x0, y0], ...points]: readonly Point[]): number {
  return points.slice(1).reduce((sum, [x2, y2], i) => {
    const [x1, y1] = points[i];
    return sum + Math.abs((x1 - x0) * (y2 - y0) - (x2 - x0) * (y1 - y0)) / 2;
  }, 0);
}

const fractionSchema = z.number().min(0).max(1);

export const polygonSchema = z
  .array(z.tuple([fractionSchema, fractionSchema]).readonly())
  .min(3)
  .max(MAX_POINT_COUNT)
  .refine(
    (points) => points.length < 3 || measureFanArea(points) >= MIN_AREA_FRACTION,
    withMessage(messages.emptyPolygon({ minFraction: MIN_AREA_FRACTION })),
  )
  .readonly();

/** Validates a `Zone`. */
export const zoneSchema = z.strictObject({
  /** The name that checklist rows use. */
  name: z.string().min(1),
  /** The camera on whose frame it is drawn. By default every camera. */
  camera: z.string().min(1).optional(),
  /** From 3 to 100 points, as fractions of the frame's width and height from its top left corner. */
  polygon: polygonSchema,
});

/** An area of the floor. A person is in it while their feet are. */
export type Zone = Readonly<z.output<typeof zoneSchema>>;

/**
 * Tells whether a point is in a zone, by the even-odd rule. A point outside the frame, such as feet
 * below its edge, counts as the nearest point in the frame.
 *
 * @param point - Fractions of the frame's width and height.
 * @param zone - The zone.
 * @returns Whether the polygon contains the point.
 * @example
 * isInZone([0.2, 0.2], { polygon: [[0, 0], [1, 0], [0, 1]] }); // true
 */
export function isInZone(point: Point, { polygon }: Pick<Zone, 'polygon'>): boolean {
  // The margin includes a polygon that was drawn up to the edge of the frame, but not exactly on it.
  const [x, y] = point.map((value) => Math.min(0.99, Math.max(0.01, value)));
  let isInside = false;
  polygon.forEach(([x1, y1], i) => {
    const [x2, y2] = polygon[(i + 1) % polygon.length];
    if (y1 > y !== y2 > y && x < x1 + ((y - y1) * (x2 - x1)) / (y2 - y1)) isInside = !isInside;
  });
  return isInside;
}

/**
 * Computes the part of the frame that contains the full body of anyone who stands in a zone.
 *
 * @param zone - The zone.
 * @returns The crop, or `undefined` if it would be most of the frame.
 * @example
 * const track = await poses.readTrack('monday.mp4', { crop: getZoneCrop(zone) });
 */
export function getZoneCrop({ polygon }: Pick<Zone, 'polygon'>): Crop | undefined {
  const [xs, ys] = [polygon.map(([x]) => x), polygon.map(([, y]) => y)];
  const width = ASSUMED_ASPECT_RATIO * (Math.max(...xs) - Math.min(...xs));
  const personHeight = Math.max(
    MIN_PERSON_HEIGHT_FRACTION,
    Math.min(1, MAX_HEIGHT_PER_ZONE_WIDTH * width),
  );
  const sideMargin = (MARGINS.side * personHeight) / ASSUMED_ASPECT_RATIO;
  // Rounding outward to 1% lets a slightly edited zone reuse the cached features.
  const [left, top] = [Math.min(...xs) - sideMargin, Math.min(...ys) - personHeight].map((edge) =>
    Math.max(0, Math.floor(100 * edge) / 100),
  );
  const [right, bottom] = [
    Math.max(...xs) + sideMargin,
    Math.max(...ys) + MARGINS.bottom * personHeight,
  ].map((edge) => Math.min(1, Math.ceil(100 * edge) / 100));
  const isSmall = (right - left) * (bottom - top) <= MAX_CROP_AREA_FRACTION;
  return isSmall ? { left, top, right, bottom } : undefined;
}
