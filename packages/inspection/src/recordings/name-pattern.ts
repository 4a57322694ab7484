// Reads the camera and the start time from a path with a user's pattern, such as `{camera}_%Y%m%d_%H%M%S`.
import { extname, resolve, sep } from 'node:path';
import { FewlabelError, type Message } from '@fewlabel/core';
import { messages } from '../messages.js';
import {
  parseTimeFields,
  removeDateDirectories,
  type ParsedPath,
  type TimeFields,
} from './layouts.js';

interface Placeholder {
  /** The field that the matched text sets. */
  readonly field?: string;
  /** Regular expressions for the text. With two, the first prefers the longest text and the second the shortest. */
  readonly expressions: readonly string[];
}

/** The directives of strftime that have two digits, or one after `%-`: the field, and its values from 10. */
const TWO_DIGIT_DIRECTIVES = {
  m: ['month', '1[0-2]'],
  d: ['day', '[12]\\d|3[01]'],
  H: ['hour', '1\\d|2[0-3]'],
  I: ['hour', '1[0-2]'],
  M: ['minute', '[1-5]\\d'],
  S: ['second', '[1-5]\\d'],
};

const PLACEHOLDERS = new Map<string, Placeholder>([
  ['{camera}', { field: 'camera', expressions: ['[^/]+', '[^/]+?'] }],
  ['{utc}', { field: 'utc', expressions: [''] }],
  ['*', { expressions: ['[^/]*', '[^/]*?'] }],
  ['%Y', { field: 'year', expressions: ['(?:19|20)\\d\\d'] }],
  ['%y', { field: 'year', expressions: ['\\d\\d'] }],
  ...Object.entries(TWO_DIGIT_DIRECTIVES).flatMap(
    ([letter, [field, values]]): [string, Placeholder][] => [
      [`%${letter}`, { field, expressions: [`${values}|0\\d`] }],
      [`%-${letter}`, { field, expressions: [`${values}|0\\d|\\d`, `\\d|0\\d|${values}`] }],
    ],
  ),
  ['%p', { field: 'half', expressions: ['[AaPp][Mm]'] }],
  ['%z', { field: 'offset', expressions: ['Z|[+-]\\d\\d:?\\d\\d'] }],
  ['%s', { field: 'unixTime', expressions: ['\\d{10}'] }],
  ['%%', { expressions: ['%'] }],
]);
const PLACEHOLDER_SYNTAX = /(%-?.?|\{[^{}]*\}|\*)/;

function validatePlaceholders(tokens: readonly string[]): void {
  const createError = (detail: Message): FewlabelError =>
    new FewlabelError('INVALID_OPTION', detail);
  const value = tokens.find((token) => !PLACEHOLDERS.has(token));
  if (value !== undefined)
    throw createError(
      messages.unknownPlaceholder({ value, placeholders: [...PLACEHOLDERS.keys()] }),
    );
  const fields = new Set(tokens.map((token) => PLACEHOLDERS.get(token)?.field));
  const hasDateAndTime = ['year', 'month', 'day', 'hour', 'minute'].every((field) =>
    fields.has(field),
  );
  const isHalfMissing = tokens.some((token) => token.endsWith('I')) && !fields.has('half');
  if (!fields.has('unixTime') && (!hasDateAndTime || isHalfMissing))
    throw createError(messages.incompleteNamePattern());
}

function createParsedPath(directories: readonly string[], fields: TimeFields): ParsedPath {
  const { camera, unixTime, utc, year = '', month = '', day = '', offset } = fields;
  const timeFields = {
    ...fields,
    year: year.padStart(4, '20'),
    month: month.padStart(2, '0'),
    day: day.padStart(2, '0'),
    offset: offset ?? (utc === undefined ? '' : 'Z'),
  };
  return {
    directories: camera === undefined ? removeDateDirectories(directories, timeFields) : [camera],
    prefix: '',
    suffix: '',
    start: unixTime === undefined ? parseTimeFields(timeFields) : { time: Number(unixTime) },
  };
}

/**
 * Returns a function that matches `pattern` against the end of a path, with or without its extension.
 * That function returns no result for another path, and two if the path can be read in several ways.
 */
export function compileNamePattern(pattern: string): (file: string) => ParsedPath[] {
  // With the capture group, `split` puts the placeholders at the odd indices.
  const tokens = pattern
    .replaceAll('\\', '/')
    .replace(/^\.?\//, '')
    .normalize()
    .split(PLACEHOLDER_SYNTAX);
  const placeholders = tokens.filter((_, i) => i % 2 === 1);
  validatePlaceholders(placeholders);
  const expressions = [0, -1].map((variant) => {
    const sources = tokens.map((token, i) =>
      i % 2 === 0 ? RegExp.escape(token) : `(${PLACEHOLDERS.get(token)?.expressions.at(variant)})`,
    );
    return new RegExp(`/${sources.join('')}$`);
  });
  return (file) => {
    const path = resolve(file).split(sep).join('/').normalize();
    const stem = path.slice(0, path.length - extname(path).length);
    const results = expressions.flatMap((expression) => {
      const match = expression.exec(stem) ?? expression.exec(path);
      if (!match) return [];
      const fields: TimeFields = {};
      // A field that occurs again, as in an end time, keeps its first value.
      placeholders.forEach((token, i) => {
        const field = PLACEHOLDERS.get(token)?.field;
        if (field) fields[field] ??= match[i + 1];
      });
      const parsed = createParsedPath(path.slice(0, match.index).split('/'), fields);
      return parsed.start ? [parsed] : [];
    });
    return [...new Map(results.map((parsed) => [JSON.stringify(parsed), parsed])).values()];
  };
}
