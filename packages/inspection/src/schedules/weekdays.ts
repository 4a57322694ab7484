// Parses days of the week, in English and Chinese. They are numbered from 1 for Monday to 7 for Sunday.
import { DAY_SECONDS } from './clock.js';

const ENGLISH_NAMES = [
  'mon(day)?',
  'tue(s|sday)?',
  'wed(s|nesday)?',
  'thu(r|rs|rsday)?',
  'fri(day)?',
  'sat(urday)?',
  'sun(day)?',
];
const CHINESE_NAMES = ['一', '二', '三', '四', '五', '六', '[日天]'];
/** Each is replaced with its numbers, in this order. */
const NAMES: readonly (readonly [RegExp, string])[] = [
  [/\b(daily|every ?day)\b|每[天日]/g, '1-7'],
  [/\b(week|work)days?\b|工作日/g, '1-5'],
  [/\bweekends?\b|周末|双休日/g, '6-7'],
  ...ENGLISH_NAMES.map(
    (name, i) => [new RegExp(String.raw`\b${name}s?\b\.?`, 'g'), `${i + 1}`] as const,
  ),
  ...CHINESE_NAMES.map(
    (name, i) => [new RegExp(`(每?(周|週|星期|礼拜))?${name}`, 'g'), `${i + 1}`] as const,
  ),
];
const RANGE_SEPARATOR = /\s*(?:[-–—~至到]|\b(?:to|through)\b)\s*/g;
const LIST_SEPARATOR = /[\s,;/、&和及]|\band\b/g;

/**
 * Parses `Mon-Fri`, `Sat, Sun`, `weekdays`, `周一至周五` or `周一三五`. Returns `undefined` for other
 * text, and for numbers, since 1 may be Monday or Sunday.
 */
export function parseWeekdays(cell: string): number[] | undefined {
  const text = cell.normalize('NFKC').toLowerCase();
  if (/\d/.test(text)) return undefined;
  const ranges = NAMES.reduce((result, [name, numbers]) => result.replace(name, numbers), text)
    .replace(RANGE_SEPARATOR, '-')
    .replace(LIST_SEPARATOR, '');
  if (!/^(\d(-\d)?)+$/.test(ranges)) return undefined;
  const weekdays = [...ranges.matchAll(/(\d)(?:-(\d))?/g)].flatMap(([, first, last = first]) =>
    Array.from({ length: ((+last - +first + 7) % 7) + 1 }, (_, i) => ((+first - 1 + i) % 7) + 1),
  );
  return [...new Set(weekdays)].sort((a, b) => a - b);
}

/** The weekday of a wall time. */
export function getWeekday(wallTime: number): number {
  return new Date(1000 * DAY_SECONDS * Math.floor(wallTime / DAY_SECONDS)).getUTCDay() || 7;
}
