// Infers each file's camera and start time from the paths of all the files.
import { parse, resolve, sep } from 'node:path';
import { FewlabelError } from '@fewlabel/core';
import type { DateOrder } from '@fewlabel/table-io';
import { messages } from '../messages.js';
import { DATE, FRIGATE_PATH, RECORDER_LAYOUTS, type ParsedPath } from './layouts.js';
import { compileNamePattern } from './name-pattern.js';

/** Without separators, the day and the month both have two digits. */
const YEAR_LAST_DATE = /(?<!\d)(?=\d{8}|\d\d?[-_.])([0-3]?\d)([-_.]?)([0-3]?\d)\2(20\d\d)(?!\d)/g;
/** A name of two numbers, below a directory that may be the hour: it is either `HH.MM` or `MM.SS`. */
const TWO_FIELD_PATH = new RegExp(
  String.raw`/${DATE}/(?<hour>[01]\d|2[0-3])/(?:[^/]+/)?(?<firstField>[0-5]\d)[-_.]?[0-5]\d$`,
);
/** With the capture group, `split` puts the numbers at the odd indices. */
const SUFFIX_NUMBER = /(?<![a-z\d])(\d+)(?![a-z\d])/i;
/** A prefix that names one camera. Any other, such as `NVR` or `site`, may stand for several. */
const CAMERA_PREFIX = /(?<![a-z])(c|cam|camera|ch|channel|ipc)(?![a-z])|摄像|通道/i;
/** A compact time, then three digits that are either milliseconds or a channel. */
const DIGITS_AFTER_TIME = /(?<=[-_ T]\d{6}|\d{14})\.?(\d{3})(?=\.\w+$)/;
/** A channel and a stream, as recorders number them: 101, 102, 201. */
const STREAM_NUMBER = /^[1-9]0[1-3]$/;
/** A number is a counter if this many files, and this fraction of them, continue a regular series. */
const COUNTER_EVIDENCE = { fileCount: 5, fraction: 0.8, toleranceSeconds: 5 };

export interface NameOptions {
  readonly dateOrder?: DateOrder;
  readonly namePattern?: string;
}

export interface FileNameInfo {
  readonly camera: string;
  readonly start?: number;
  /** The second instant of `start`, in the hour that repeats when daylight saving time ends. */
  readonly repeatedStart?: number;
  /** For each number after the time that may be a counter, the camera's name without that number. */
  readonly cameraGroups?: readonly string[];
}

/** A parsed path whose suffix is split into text and numbers. A counter is replaced with ''. */
interface SplitPath extends ParsedPath {
  readonly tokens: string[];
}

function parsePath(file: string): ParsedPath {
  const { dir, name } = parse(resolve(file));
  const directories = dir.split(sep);
  for (const layout of RECORDER_LAYOUTS) {
    const parsed = layout.parse({ directories, name });
    if (parsed) return parsed;
  }
  return { directories, prefix: name.replace(/\d{3,}$/, ''), suffix: '' };
}

/** Parses a path whose date has the year last, in each order of day and month that is valid. */
function parseYearLastPath(file: string): [DateOrder, ParsedPath][] {
  const parseAs = (order: DateOrder): ParsedPath =>
    parsePath(
      resolve(file).replace(
        YEAR_LAST_DATE,
        (_, first: string, _separator, second: string, year: string) => {
          const [month, day] = order === 'mdy' ? [first, second] : [second, first];
          return `${year}-${month.padStart(2, '0')}-${day.padStart(2, '0')}`;
        },
      ),
    );
  const candidates = (['dmy', 'mdy'] as const).map((order): [DateOrder, ParsedPath] => [
    order,
    parseAs(order),
  ]);
  return candidates.filter(([, { start }]) => start);
}

/**
 * Two numbers are `MM.SS` in Frigate's layout, and `HH.MM` if the first always repeats the directory.
 * Throws for files that fit both or neither.
 */
function checkTwoFieldNames(files: readonly string[]): void {
  const candidates = files.flatMap((file) => {
    const { dir, name } = parse(resolve(file));
    const path = [...dir.split(sep), name].join('/');
    const fields = TWO_FIELD_PATH.exec(path)?.groups;
    return fields
      ? [
          {
            file,
            isFrigate: FRIGATE_PATH.test(path),
            repeatsHour: fields.hour === fields.firstField,
          },
        ]
      : [];
  });
  for (const [isFrigate, group] of Map.groupBy(candidates, (candidate) => candidate.isFrigate)) {
    const counterexample = group.find(({ repeatsHour }) => !repeatsHour);
    const ambiguous = isFrigate ? !counterexample && group.at(1) : counterexample;
    if (ambiguous)
      throw new FewlabelError('INVALID_DATA', messages.ambiguousFileTime(), {
        file: ambiguous.file,
      });
  }
}

/** `proven` for a path that can only be Frigate's, and `possible` for one whose name may also be `HH.MM`. */
export function classifyFrigatePath(file: string): 'proven' | 'possible' | undefined {
  const { dir, name } = parse(resolve(file));
  const [, , hour, , minute] = FRIGATE_PATH.exec([...dir.split(sep), name].join('/')) ?? [];
  return hour === undefined ? undefined : hour === minute ? 'possible' : 'proven';
}

function parseWithPattern(
  files: readonly string[],
  isTimeNeeded: (index: number) => boolean,
  pattern: string,
): ParsedPath[] {
  const parseFile = compileNamePattern(pattern);
  return files.map((file, i) => {
    const results = parseFile(file);
    if (results.length === 1 || !isTimeNeeded(i)) return results[0] ?? parsePath(file);
    const detail =
      results.length === 0 ? messages.namePatternMismatch : messages.ambiguousNamePattern;
    throw new FewlabelError('INVALID_DATA', detail({ pattern }), { file });
  });
}

/** Puts `_` before the three digits after each time, if they differ and all are stream numbers. */
function separateStreamNumbers(files: readonly string[]): readonly string[] {
  const numbers = new Set(files.flatMap((file) => DIGITS_AFTER_TIME.exec(file)?.[1] ?? []));
  const areStreams = numbers.size > 1 && [...numbers].every((digits) => STREAM_NUMBER.test(digits));
  return areStreams ? files.map((file) => file.replace(DIGITS_AFTER_TIME, '_$1')) : files;
}

/** Without `dateOrder`, a name such as 25-01-2027 determines the order for the others. */
function parsePaths(
  files: readonly string[],
  isTimeNeeded: (index: number) => boolean,
  dateOrder?: DateOrder,
): ParsedPath[] {
  checkTwoFieldNames(files.filter((_, i) => isTimeNeeded(i)));
  const parsed = separateStreamNumbers(files).map(parsePath);
  const allCandidates = files.map((file, i) => (parsed[i].start ? [] : parseYearLastPath(file)));
  const provenOrders = new Set(
    allCandidates.flatMap((candidates) => (candidates.length === 1 ? [candidates[0][0]] : [])),
  );
  const order = dateOrder ?? (provenOrders.size === 1 ? [...provenOrders][0] : undefined);
  return allCandidates.map((candidates, i) => {
    if (candidates.length === 0) return parsed[i];
    const chosen = candidates.find(([candidateOrder]) => candidateOrder === order);
    const starts = new Set(candidates.map(([, { start }]) => start?.time));
    if (chosen || starts.size === 1 || !isTimeNeeded(i)) return (chosen ?? candidates[0])[1];
    throw new FewlabelError('INVALID_DATA', messages.ambiguousFileDate(), { file: files[i] });
  });
}

function formatCamera({ directories, prefix, tokens }: SplitPath, omittedIndex = -1): string {
  const name = [prefix, tokens.filter((_, i) => i !== omittedIndex).join('')]
    .map((text) => text.replace(/^[-_ .]+|[-_ .]+$/g, ''))
    .filter(Boolean)
    .join(' ');
  return [...directories, name].filter(Boolean).join('/');
}

/** Whether the number at `index` counts one camera's files. `paths` differ only in it and in their start. */
function isCounter(paths: readonly SplitPath[], index: number): boolean {
  const files = paths
    .map(({ start, tokens }) => ({ time: start?.time ?? 0, digits: tokens[index] }))
    .sort((a, b) => a.time - b.time);
  const steps = files.slice(1).map(({ time, digits }, i) => ({
    seconds: time - files[i].time,
    increment: Number(digits) - Number(files[i].digits),
  }));
  // In a name such as cam1_20270104_080000_0001, the prefix already names the camera.
  const isPaddedSequence =
    CAMERA_PREFIX.test(paths[0].prefix) &&
    files.every(({ digits }) => /^0\d{3,}$/.test(digits)) &&
    steps.every(({ seconds, increment }) => seconds > 0 && increment > 0 && increment < 100);
  if (isPaddedSequence) return true;
  const { fileCount, fraction, toleranceSeconds } = COUNTER_EVIDENCE;
  if (files.length < fileCount) return false;
  const median = steps.map(({ seconds }) => seconds).sort((a, b) => a - b)[steps.length >> 1];
  // Milliseconds do not count up, but unlike channels they seldom repeat.
  const isMostlyUnique = new Set(files.map(({ digits }) => digits)).size >= fraction * files.length;
  const regularSteps = steps.filter(
    ({ seconds, increment }) =>
      Math.abs(seconds - median) <= toleranceSeconds && (increment === 1 || isMostlyUnique),
  );
  return median > toleranceSeconds && regularSteps.length >= fraction * steps.length;
}

function removeCounters(paths: readonly SplitPath[]): void {
  const tokenCount = paths.reduce((max, { tokens }) => Math.max(max, tokens.length), 0);
  for (let index = 1; index < tokenCount; index += 2) {
    const numbered = paths.filter(({ tokens }) => tokens[index]);
    for (const group of Map.groupBy(numbered, (path) => formatCamera(path, index)).values())
      if (isCounter(group, index)) for (const { tokens } of group) tokens[index] = '';
  }
}

/** `isTimeNeeded` says for which files an ambiguous or unmatched name is an error. */
export function readFileNames(
  files: readonly string[],
  isTimeNeeded: (index: number) => boolean,
  { dateOrder, namePattern }: NameOptions = {},
): FileNameInfo[] {
  const parsed =
    namePattern === undefined
      ? parsePaths(files, isTimeNeeded, dateOrder)
      : parseWithPattern(files, isTimeNeeded, namePattern);
  const paths = parsed.map((path) => ({
    ...path,
    tokens: path.suffix.split(SUFFIX_NUMBER),
  }));
  removeCounters(paths);
  return paths.map((path) => {
    const groups = path.tokens.flatMap((token, i) => (i % 2 && token ? formatCamera(path, i) : []));
    return {
      camera: formatCamera(path),
      start: path.start?.time,
      repeatedStart: path.start?.repeatedTime,
      cameraGroups: groups.length > 0 ? groups : undefined,
    };
  });
}
