// The largest inputs that are accepted.
import { FewlabelError } from '@fewlabel/core';
import { messages } from './messages.js';

/** An input over one of these limits is rejected with `LIMIT_EXCEEDED`. */
export const INSPECTION_LIMITS = {
  /** Bytes in a detections or truth file, which is parsed in memory. */
  jsonBytes: 500_000_000,
  /** Rounds that a schedule makes due, over all cameras and days. */
  scheduledRounds: 100_000,
  /** Zones, over all cameras. */
  zones: 1000,
  /** Cameras that one `watchRounds` follows. */
  cameras: 64,
} as const;

export function checkLimit(
  name: 'jsonBytes' | 'scheduledRounds',
  value: number,
  file?: string,
): void {
  const limit = INSPECTION_LIMITS[name];
  if (value <= limit) return;
  throw new FewlabelError('LIMIT_EXCEEDED', messages[`${name}Limit`]({ value, limit }), { file });
}
