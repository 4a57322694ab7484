// Reads a schedule, and expands it into the windows in which rounds are due.
import { dateOrderOf, parseDate, parseNumericDate, type DateOrder } from '@fewlabel/table-io';
import type { Segment } from '@fewlabel/video-io';
import * as z from 'zod';
import { checkLimit } from '../limits.js';
import { messages } from '../messages.js';
import {
  COLUMN_NAMES,
  isNoteColumn,
  readRecords,
  type LayoutOptions,
  type TableRecord,
} from '../tables/read-records.js';
import {
  DAY_SECONDS,
  formatClockTime,
  fromWallTime,
  parseClockTime,
  parseTimeOfDay,
  resolveWindows,
  toWallTime,
} from './clock.js';
import { getWeekday, parseWeekdays } from './weekdays.js';

const WEEKDAY_HEADERS = [
  'weekdays',
  'weekday',
  'days',
  'day',
  'day of week',
  '星期',
  '星期几',
  '周几',
];
const HOUR_SECONDS = 3600;
/** A longer round that passes midnight is more likely a start and an end that were swapped. */
const MAX_OVERNIGHT_SECONDS = 18 * HOUR_SECONDS;
/** Footage that runs at most this long past midnight does not make the next day's rounds due. */
const MIDNIGHT_TOLERANCE_SECONDS = 60;

/** Validates a `ScheduledRound`. */
export const scheduledRoundSchema = z.strictObject({
  /** Seconds since 1970 or, for a daily round, since midnight. */
  start: z.number(),
  /** In the same unit. A daily round that passes midnight ends after 86,400. */
  end: z.number(),
  /** Whether the round is due on every day of the footage. The default is `false`. */
  daily: z.boolean().optional(),
  /** The days on which a daily round starts, from 1 for Monday to 7 for Sunday. The default is all. */
  weekdays: z.array(z.int().min(1).max(7)).min(1).readonly().optional(),
  /** The camera that must show it. The default is every camera. */
  camera: z.string().optional(),
  /** The second start and end of a dated round in the hour that repeats when daylight saving time ends. */
  repeatedWindow: z.tuple([z.number(), z.number()]).readonly().optional(),
});

/** A time at which a round is due. */
export type ScheduledRound = Readonly<z.output<typeof scheduledRoundSchema>>;

type ScheduleRecord = TableRecord<'start' | 'end' | 'camera' | 'date' | 'weekdays'>;

/** An end before the start is on the next day, unless the row may use a 12-hour clock, as `8:00,5:00` does. */
function passesMidnight(start: number, end: number): boolean {
  const isOn24HourClock = start >= 13 * HOUR_SECONDS || end < HOUR_SECONDS;
  const isAfterNoon = start >= 12 * HOUR_SECONDS;
  return (
    end < start &&
    isOn24HourClock &&
    isAfterNoon &&
    end + DAY_SECONDS - start <= MAX_OVERNIGHT_SECONDS
  );
}

function toDatedRounds([window, repeatedWindow]: readonly Segment[]): ScheduledRound[] {
  return window ? [{ start: window[0], end: window[1], daily: false, repeatedWindow }] : [];
}

function parseRow({ cells, createError }: ScheduleRecord, order?: DateOrder): ScheduledRound[] {
  const createOrderError = (): Error =>
    createError('end', messages.endBeforeStart({ start: cells.start, end: cells.end }));
  const start = parseTimeOfDay(cells.start);
  if (start === undefined) {
    const [from, to] = (['start', 'end'] as const).map((column) => {
      const time = parseClockTime(cells[column], order);
      if (time) return time;
      const detail = column === 'start' ? messages.invalidScheduleTime : messages.invalidDateTime;
      throw createError(column, detail({ value: cells[column] }));
    });
    // A skipped start is interpreted an hour late, and so may follow a valid end.
    const earliestStart = from.skippedAt === undefined ? from.time : from.skippedAt - 1;
    if ((to.repeatedTime ?? to.time) <= earliestStart) throw createOrderError();
    return toDatedRounds(resolveWindows(from, to).filter(([first, last]) => first < last));
  }
  let end = parseTimeOfDay(cells.end);
  if (end === undefined) throw createError('end', messages.invalidTimeOfDay({ value: cells.end }));
  if (passesMidnight(start, end)) end += DAY_SECONDS;
  if (end <= start) throw createOrderError();
  if (cells.date === '') return [{ start, end, daily: true }];
  const date = parseDate(cells.date, order) ?? parseNumericDate(cells.date);
  if (date === undefined) throw createError('date', messages.invalidDate({ value: cells.date }));
  const midnight = date / 1000;
  return toDatedRounds(
    resolveWindows(fromWallTime(midnight + start), fromWallTime(midnight + end)),
  );
}

/** Restricts a daily round to the row's weekdays. A dated round must start on one of them. */
function applyWeekdays(
  round: ScheduledRound,
  { cells, createError }: ScheduleRecord,
): ScheduledRound {
  const value = cells.weekdays;
  if (value === '') return round;
  const weekdays = parseWeekdays(value);
  if (!weekdays) throw createError('weekdays', messages.invalidWeekdays({ value }));
  if (round.daily) return { ...round, weekdays };
  if (weekdays.includes(getWeekday(toWallTime(round.start)))) return round;
  throw createError(
    'weekdays',
    messages.weekdayMismatch({ value, start: formatClockTime(round.start) }),
  );
}

/**
 * Reads a table with the columns `start` and `end` and, optionally, `date`, `weekdays` and `camera`.
 * A row without a date is daily. Times without a UTC offset are in the system's time zone.
 *
 * @param file - A CSV, TSV, XLSX or JSONL file.
 * @param layout - The sheet, delimiter, header row and encoding, where they are not detected.
 * @returns One round for each row, except a dated row that the start of daylight saving time skips.
 * @throws `UNKNOWN_COLUMN`, `INVALID_DATA` for an invalid cell, and `UNREADABLE_FILE`.
 * @example
 * const rounds = checkRounds(detections, { checklist, schedule: await readSchedule('due.csv') });
 */
export async function readSchedule(
  file: string,
  layout?: LayoutOptions,
): Promise<ScheduledRound[]> {
  const { start, end, camera } = COLUMN_NAMES;
  const records = await readRecords(
    file,
    {
      names: { start, end, camera, date: ['date', '日期'], weekdays: WEEKDAY_HEADERS },
      required: ['start', 'end'],
      mayIgnore: isNoteColumn,
    },
    layout,
  );
  const order = dateOrderOf(records.flatMap(({ cells }) => [cells.start, cells.end, cells.date]));
  return records.flatMap((record) =>
    parseRow(record, order).map((round) => ({
      ...applyWeekdays(round, record),
      camera: record.cells.camera || undefined,
    })),
  );
}

/**
 * Lists each time that a round is due, as its one or two possible windows. A daily round is due on
 * each of its weekdays from the start of `footage` to its end.
 */
export function listDueWindows(round: ScheduledRound, footage: Segment): Segment[][] {
  const { start, end, daily, weekdays, repeatedWindow } = round;
  if (!daily) return [[[start, end], ...(repeatedWindow ? [repeatedWindow] : [])]];
  const getDay = (time: number): number => Math.floor(toWallTime(time) / DAY_SECONDS);
  const firstDay = getDay(footage[0]);
  const lastDay = getDay(Math.max(footage[0], footage[1] - MIDNIGHT_TOLERANCE_SECONDS));
  checkLimit('scheduledRounds', lastDay - firstDay + 1);
  const days = Array.from({ length: lastDay - firstDay + 2 }, (_, i) => {
    const midnight = (firstDay - 1 + i) * DAY_SECONDS;
    return resolveWindows(fromWallTime(midnight + start), fromWallTime(midnight + end));
  });
  const endsInFootage = (windows: Segment[]): boolean => windows.some(([, to]) => to > footage[0]);
  // The morning of a night shift belongs to the day before. It does not make the next night due.
  const endsInMorning =
    end > DAY_SECONDS &&
    endsInFootage(days[days.length - 2]) &&
    days[days.length - 1].every(([from]) => from >= footage[1]);
  const isDue = (index: number): boolean =>
    weekdays?.includes(getWeekday((firstDay - 1 + index) * DAY_SECONDS)) ?? true;
  return days
    .map((windows, i) => (isDue(i) ? windows : []))
    .slice(endsInFootage(days[0]) ? 0 : 1, endsInMorning ? -1 : undefined)
    .filter((windows) => windows.length > 0);
}
