// How recorders put the camera and the start time into a file's path.
// To support another recorder, add a RecorderLayout to RECORDER_LAYOUTS, before the general ones.
import { DAY_SECONDS, parseClockTime, type ClockTime } from '../schedules/clock.js';

export interface RecordingPath {
  /** The directories of the absolute path, from the root. */
  readonly directories: readonly string[];
  /** The file name without its extension. */
  readonly name: string;
}

/** A path without the start time and whatever else differs between the files of one camera. */
export interface ParsedPath {
  readonly directories: readonly string[];
  /** The text of the name before the start time. */
  readonly prefix: string;
  /** The text after it. A number in it may be a channel or a file counter. */
  readonly suffix: string;
  readonly start?: ClockTime;
}

interface RecorderLayout {
  /** A path in this layout. A test parses each example. */
  readonly example: string;
  /** Returns `undefined` for a path in another layout. */
  parse(path: RecordingPath): ParsedPath | undefined;
}

export const DATE = String.raw`(?<year>(?:19|20)\d\d)[-_./年]?(?<month>0[1-9]|1[0-2])[-_./月]?(?<day>[0-3]\d)日?`;
/** Seconds need the same separator as minutes, so that the `01` of `0800_01` is a suffix. */
const TIME = String.raw`(?<hour>[01]?\d(?=[-_.:h时])|[01]\d|2[0-3])(?:(?<separator>[-_.:]?)|[h时])(?<minute>[0-5]\d)(?:(?:\k<separator>|[m分])(?<second>[0-5]\d)[s秒]?)?`;
/** Milliseconds, am or pm, and a UTC offset. Three digits after `_` are a suffix, unless an offset follows. */
const TIME_DETAILS = String.raw`(?:\.?\d{3}|_\d{3}(?=Z|\+))?(?:[_ ]?(?<half>[ap]m)(?![a-z]))?(?<offset>Z(?![a-z])|\+\d\d:?\d\d)?(?!\d)`;
const DATE_TIME = new RegExp(
  String.raw`(?<!\d)${DATE}(?:[-_ T.]| at ){0,3}${TIME}${TIME_DETAILS}`,
  'i',
);
const LEADING_TIME = new RegExp(`^${TIME}${TIME_DETAILS}`, 'i');
const DATE_DIRECTORY = new RegExp(`.*/${DATE}/`);
const UNIX_TIME = /(?<!\d)(1[5-9]\d{8})(?:\d{3})?(?!\d)/;
const WEEKDAY = /^(mon|tues|wednes|thurs|fri|satur|sun)day$/i;
/** `YYYY-MM-DD/HH/camera/MM.SS`, in UTC. */
export const FRIGATE_PATH = /\/(\d{4}-\d\d-\d\d)\/([01]\d|2[0-3])\/([^/]+)\/([0-5]\d)\.([0-5]\d)$/;
/** `YYYY-MM-DD/channel/dav/HH/`, and then numbers that locate the file on the recorder's disks. */
const DAHUA_NVR_DIRECTORY = /^(.*\/\d{4}-\d\d-\d\d\/[^/]+)\/dav\/\d\d(?:\/\d+)+$/;
/** The date is year-first here, because `readFileNames` has resolved the order of day and month. */
const UNIFI_NAME = new RegExp(
  String.raw`^(?<camera>.*?)${DATE},\s(?<hour>\d\d?)\.(?<minute>\d\d?)\.(?<second>\d\d?)\s?(?<half>[AaPp][Mm])?` +
    String.raw`(?:\s(?<zone>[A-Z]{2,5})(?:(?<sign>[+-])(?<zoneHour>\d\d?)[:._]?(?<zoneMinute>\d\d)?)?)?(?: - \d{4}-.*| ?\(\d+\))?$`,
);
/** An end time with separators that is not within an IP address, and Dahua's flags, as in `[R][0@0][0]`. */
const END_TIME_OR_FLAGS =
  /(?<!\d\.?)\d\d[.:]\d\d[.:]\d\d(?!\.?\d)|(\[[a-z]\])?\[\d+@\d+\](\[\d+\])?/gi;
const HEXADECIMAL_TOKEN = /(?<![a-z\d])(?=[a-f]*\d)[\da-f]{3,}(?![a-z\d])/gi;
/** A number that may be a channel, and a name such as `C101` or `12F`. Other hexadecimal tokens are sizes or ids. */
const POSSIBLE_CHANNEL = /^(00\d+|(?=.{3,5}$)[a-f]*\d+[a-f]?)$/i;
/** Digits that are a time of day at most this long after the start are the end time. */
const MAX_FILE_SECONDS = 4 * 3600;

export type TimeFields = Partial<Record<string, string>>;

/** Whether `digits` is the end time, written like the start: `HHMMSS`, or `HHMM` without seconds. */
function isEndTime(digits: string, { hour, minute, second }: TimeFields): boolean {
  const match = /^([01]\d|2[0-3])([0-5]\d)([0-5]\d)?$/.exec(digits);
  if (!match || !match[3] !== !second) return false;
  const seconds = 3600 * (+match[1] - Number(hour)) + 60 * (+match[2] - Number(minute));
  return (seconds + DAY_SECONDS) % DAY_SECONDS <= MAX_FILE_SECONDS;
}

function splitName(
  name: string,
  { index, 0: text, groups = {} }: RegExpExecArray,
): Pick<ParsedPath, 'prefix' | 'suffix'> {
  const suffix = name
    .slice(index + text.length)
    .replace(DATE_TIME, '')
    .replace(END_TIME_OR_FLAGS, '')
    .replace(HEXADECIMAL_TOKEN, (token) =>
      POSSIBLE_CHANNEL.test(token) && !isEndTime(token, groups) ? token : '',
    );
  return { prefix: name.slice(0, index), suffix };
}

/** Removes the directories that are named after the recording's year, month, day, hour or weekday. */
export function removeDateDirectories(
  directories: readonly string[],
  { year, month, day, hour = '' }: TimeFields,
): string[] {
  const dateDigits = `${year}${month}${day}${hour.padStart(2, '0')}`;
  let matchedDigits = '';
  return directories.filter((directory) => {
    const digits = directory.replace(/[-_.年月日]/g, '');
    const extended = [matchedDigits + digits, digits].find(
      (text) => text.length >= 4 && dateDigits.startsWith(text),
    );
    const isDate = extended !== undefined && digits.length >= 2;
    if (isDate) matchedDigits = extended;
    return !isDate && !WEEKDAY.test(directory);
  });
}

export function parseTimeFields(fields: TimeFields): ClockTime | undefined {
  const { year, month, day, hour, minute = '00', second = '00', half = '', offset = '' } = fields;
  const time = `${hour}:${minute.padStart(2, '0')}:${second.padStart(2, '0')}`;
  return parseClockTime(`${year}-${month}-${day} ${time}${half}${offset}`);
}

function parseMatch(
  { directories, name }: RecordingPath,
  match: RegExpExecArray,
  dateFields?: TimeFields,
): ParsedPath | undefined {
  const fields = { ...dateFields, ...match.groups };
  const start = parseTimeFields(fields);
  if (!start) return undefined;
  return {
    directories: removeDateDirectories(directories, fields),
    ...splitName(name, match),
    start,
  };
}

function parseDateDirectory(path: RecordingPath): ParsedPath | undefined {
  const date = DATE_DIRECTORY.exec(`${path.directories.join('/')}/`);
  const match = LEADING_TIME.exec(path.name);
  return date && match ? parseMatch(path, match, date.groups) : undefined;
}

/** The first layout that parses a path is used. */
export const RECORDER_LAYOUTS: readonly RecorderLayout[] = [
  {
    // Frigate
    example: '2027-01-04/00/cam1/00.00.mp4',
    parse({ directories, name }) {
      const match = FRIGATE_PATH.exec([...directories, name].join('/'));
      if (!match) return undefined;
      const [, date, hour, camera, minute, second] = match;
      const start = parseClockTime(`${date} ${hour}:${minute}:${second}Z`);
      return (
        start && {
          directories: [...directories.slice(0, -3), camera],
          prefix: '',
          suffix: '',
          start,
        }
      );
    },
  },
  {
    // Dahua NVR
    example: '2027-01-04/cam1/dav/08/1/0/2129/08.00.00-08.10.00[R][0@0][0].dav',
    parse({ directories, name }) {
      const channelPath = DAHUA_NVR_DIRECTORY.exec(directories.join('/'))?.[1];
      if (channelPath === undefined) return undefined;
      const channel = channelPath.slice(channelPath.lastIndexOf('/') + 1);
      const parsed = parseDateDirectory({ directories: channelPath.split('/').slice(0, -1), name });
      return parsed && { ...parsed, directories: [...parsed.directories, channel] };
    },
  },
  {
    // UniFi Protect
    example: 'cam1 - 01-04-2027, 8.00.00am.mp4',
    parse({ directories, name }) {
      const fields: TimeFields | undefined = UNIFI_NAME.exec(name)?.groups;
      if (!fields) return undefined;
      const { camera = '', zone, sign = '+', zoneHour = '', zoneMinute = '00' } = fields;
      // Any other abbreviation, such as CST, may be one of several zones. It is the system's time zone.
      const offset =
        zone === 'GMT' || zone === 'UTC' ? `${sign}${zoneHour.padStart(2, '0')}:${zoneMinute}` : '';
      const start = parseTimeFields({ ...fields, offset });
      return (
        start && {
          directories: removeDateDirectories(directories, fields),
          prefix: camera,
          suffix: '',
          start,
        }
      );
    },
  },
  {
    example: 'cam1_20270104_080000.mp4',
    parse(path) {
      const match = DATE_TIME.exec(path.name);
      return match ? parseMatch(path, match) : undefined;
    },
  },
  {
    example: 'cam1/2027-01-04/08.00.00.mp4',
    parse: parseDateDirectory,
  },
  {
    example: 'cam1-1799020800.mp4',
    parse({ directories, name }) {
      const match = UNIX_TIME.exec(name);
      if (!match) return undefined;
      return { directories, ...splitName(name, match), start: { time: Number(match[1]) } };
    },
  },
];
