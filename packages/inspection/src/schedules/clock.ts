// Converts between wall-clock times in the system's time zone and instants.
// An instant is in seconds since 1970. A wall time is the clock's reading, counted as if it were UTC.
import { FewlabelError } from '@fewlabel/core';
import { parseDate, type DateOrder } from '@fewlabel/table-io';
import type { Segment } from '@fewlabel/video-io';
import { messages } from '../messages.js';

export const DAY_SECONDS = 86_400;

const UTC_OFFSET = /:\d\d(\.\d+)? ?(z|utc|gmt|(utc|gmt)? ?[+-]\d\d(:?\d\d)?)$/i;
/** Excel stores a time past 24:00 as a time on one of its first days. */
const EXCEL_FIRST_DAYS = /^(1899|1900)-\d\d-\d\d ?/;

/** The instants at which a clock shows one time. */
export interface ClockTime {
  readonly time: number;
  /** The second instant, in the hour that repeats when daylight saving time ends. */
  readonly repeatedTime?: number;
  /** For a time that is skipped when daylight saving time starts, the instant of that change. */
  readonly skippedAt?: number;
}

function getUtcOffsetSeconds(instant: number): number {
  return -60 * new Date(1000 * instant).getTimezoneOffset();
}

export function toWallTime(instant: number): number {
  return instant + getUtcOffsetSeconds(instant);
}

function toPlainDateTime(wallTime: number): Temporal.PlainDateTime {
  const instant = Temporal.Instant.fromEpochMilliseconds(Math.round(1000 * wallTime));
  return instant.toZonedDateTimeISO('UTC').toPlainDateTime();
}

/** A skipped time is interpreted with the UTC offset from before the change. */
export function fromWallTime(wallTime: number): ClockTime {
  // Away from a clock change, Date is much faster than Temporal, and also applies `TZ=CST-8`.
  const offset = getUtcOffsetSeconds(wallTime - DAY_SECONDS);
  if (offset === getUtcOffsetSeconds(wallTime + DAY_SECONDS)) return { time: wallTime - offset };
  const [plain, timeZone] = [toPlainDateTime(wallTime), Temporal.Now.timeZoneId()];
  const earlier = plain.toZonedDateTime(timeZone, { disambiguation: 'earlier' });
  const later = plain.toZonedDateTime(timeZone, { disambiguation: 'later' });
  const [earlierTime, laterTime] = [earlier, later].map((time) => time.epochMilliseconds / 1000);
  if (earlierTime === laterTime) return { time: earlierTime };
  if (earlier.offsetNanoseconds > later.offsetNanoseconds)
    return { time: earlierTime, repeatedTime: laterTime };
  const transition = earlier.getTimeZoneTransition('next') ?? later;
  return { time: laterTime, skippedAt: transition.epochMilliseconds / 1000 };
}

/**
 * The windows in which a round from `start` to `end` may take place:
 * - none if a clock change skips it, or more than half of it;
 * - two if both times occur twice;
 * - otherwise one, from the earliest start to the latest end.
 */
export function resolveWindows(start: ClockTime, end: ClockTime): Segment[] {
  if (start.skippedAt !== undefined) {
    const skippedSeconds = toWallTime(start.skippedAt) - toWallTime(start.skippedAt - 1) - 1;
    const lostSeconds = start.skippedAt + skippedSeconds - start.time;
    const isDue = end.skippedAt !== start.skippedAt && end.time - start.skippedAt >= lostSeconds;
    return isDue ? [[start.skippedAt, end.time]] : [];
  }
  if (start.repeatedTime && end.repeatedTime && end.time < start.repeatedTime)
    return [
      [start.time, end.time],
      [start.repeatedTime, end.repeatedTime],
    ];
  const window: Segment = [start.time, end.repeatedTime ?? end.time];
  const wallSeconds = toWallTime(window[1]) - toWallTime(window[0]);
  const isMostlySkipped = end.skippedAt === undefined && window[1] - window[0] < wallSeconds / 2;
  return isMostlySkipped ? [] : [window];
}

/** Parses a date and time. Without a UTC offset it is in the system's time zone. */
export function parseClockTime(cell: string, order?: DateOrder): ClockTime | undefined {
  const milliseconds = parseDate(cell, order);
  if (milliseconds === undefined) return undefined;
  return UTC_OFFSET.test(cell) ? { time: milliseconds / 1000 } : fromWallTime(milliseconds / 1000);
}

/** Parses the value of `option` as an instant. Of a repeated time it is the first. */
export function parseInstant(value: string, option: string): number {
  const time = parseClockTime(value)?.time;
  if (time !== undefined) return time;
  throw new FewlabelError('INVALID_OPTION', messages.invalidInstant({ option, value }));
}

/** Seconds since midnight, for `8:00`, `8:30 pm` or `24:00`. */
export function parseTimeOfDay(cell: string): number | undefined {
  if (/^24:00(:00)?$/.test(cell)) return DAY_SECONDS;
  if (cell === '' || UTC_OFFSET.test(cell)) return undefined;
  const milliseconds = parseDate(`1970-01-01 ${cell.replace(EXCEL_FIRST_DAYS, '')}`);
  return milliseconds === undefined ? undefined : milliseconds / 1000;
}

/** Formats an instant like `2027-01-04 08:00:05`, in the system's time zone. */
export function formatClockTime(instant: number): string {
  return toPlainDateTime(toWallTime(Math.round(instant)))
    .toString()
    .replace('T', ' ');
}
