// A rectangle of the frame that is cut out before scaling.
import { withMessage } from '@fewlabel/core';
import * as z from 'zod';
import { messages } from '../messages.js';

const MIN_SIDE_FRACTION = 0.01;
const fractionSchema = z.number().min(0).max(1);

/** Validates a `Crop`. */
export const cropSchema = z
  .strictObject({
    /** The left edge, as a fraction of the frame width. */
    left: fractionSchema,
    /** The top edge, as a fraction of the frame height. */
    top: fractionSchema,
    /** The right edge, as a fraction of the frame width. */
    right: fractionSchema,
    /** The bottom edge, as a fraction of the frame height. */
    bottom: fractionSchema,
  })
  .refine(
    ({ left, top, right, bottom }) => Math.min(right - left, bottom - top) >= MIN_SIDE_FRACTION,
    withMessage(messages.cropTooSmall({ minFraction: MIN_SIDE_FRACTION })),
  );

/** A rectangle of the displayed frame. */
export type Crop = Readonly<z.output<typeof cropSchema>>;

export function getCropFilters(crop?: Crop): string[] {
  if (!crop) return [];
  const [x, y, width, height] = [
    crop.left,
    crop.top,
    crop.right - crop.left,
    crop.bottom - crop.top,
  ].map((fraction) => fraction.toFixed(6));
  return [`crop='max(2,iw*${width})':'max(2,ih*${height})':iw*${x}:ih*${y}`];
}
