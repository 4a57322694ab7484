// The largest videos that are accepted.
import { FewlabelError } from '@fewlabel/core';
import { messages } from './messages.js';

/** A video over one of these limits is rejected with `LIMIT_EXCEEDED`. */
export const VIDEO_LIMITS = {
  /** Pixels in a frame: 16K video. */
  framePixels: 16_384 * 8_704,
  /** Hours in one file. */
  videoHours: 240,
} as const;

export function checkLimit(name: keyof typeof VIDEO_LIMITS, value: number, file: string): void {
  const limit = VIDEO_LIMITS[name];
  if (value <= limit) return;
  const detail = messages[`${name}Limit`]({ value: Math.floor(value), limit });
  throw new FewlabelError('LIMIT_EXCEEDED', detail, { file });
}
