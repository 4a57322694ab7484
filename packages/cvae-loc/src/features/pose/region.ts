// Square regions of a frame.
import type { SampleGrid } from '@fewlabel/nn-runtime';
import type { Frame } from '@fewlabel/video-io';

export type Point = readonly [x: number, y: number];

export interface Box {
  readonly left: number;
  readonly top: number;
  readonly right: number;
  readonly bottom: number;
}

/** A square with center (x, y) in pixels, rotated clockwise by `angle` radians. */
export interface Region {
  readonly x: number;
  readonly y: number;
  readonly side: number;
  readonly angle: number;
}

export function getEnclosingSquare({ left, top, right, bottom }: Box, scale = 1): Region {
  const side = scale * Math.max(right - left, bottom - top);
  return { x: (left + right) / 2, y: (top + bottom) / 2, side, angle: 0 };
}

export function overlaps(a: Box, b: Box): boolean {
  return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

export function getArea({ left, top, right, bottom }: Box): number {
  return (right - left) * (bottom - top);
}

/**
 * Overlapping squares of half the shorter frame side, which magnify small figures for the
 * detector.
 */
export function createTiles({ width, height }: Frame): Region[] {
  const side = Math.max(224, Math.min(width, height) / 2);
  const getCenters = (length: number): number[] => {
    const gaps = Math.ceil(Math.max(0, length - side) / (0.7 * side));
    return Array.from(
      { length: gaps + 1 },
      (_, i) => side / 2 + (gaps && (i * (length - side)) / gaps),
    );
  };
  return getCenters(height).flatMap((y) =>
    getCenters(width).map((x) => ({ x, y, side, angle: 0 })),
  );
}

export function rotatePoint([x, y]: Point, angle: number): Point {
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  return [x * cos - y * sin, x * sin + y * cos];
}

/** Converts a point given in fractions of the region side to frame pixels. */
export function toFramePoint({ x, y, side, angle }: Region, across: number, down: number): Point {
  const [dx, dy] = rotatePoint([(across - 0.5) * side, (down - 0.5) * side], angle);
  return [x + dx, y + dy];
}

/** The size × size samples that cover a region. */
export function getSampleGrid(region: Region, size: number): SampleGrid {
  const [x, y] = toFramePoint(region, 0.5 / size, 0.5 / size);
  return { origin: [x - 0.5, y - 0.5], step: rotatePoint([region.side / size, 0], region.angle) };
}
