// Parses JSON with the extensions that data tools write: NaN, Infinity and long integers.
import { FewlabelError, type ErrorLocation } from '@fewlabel/core';
import type { Message } from '@fewlabel/core/messages';
import { checkLimit, LIMITS } from '../limits.js';
import { messages } from '../messages.js';

const MAY_NEED_QUOTES = /[:,[]\s*-?(?:\d{16}|NaN|Infinity)/;
const STRING_OR_BARE = /"[^"\\]*(?:\\.[^"\\]*)*"?|[\w.+-]+/g;

/** Quotes long integer ids, which a double would round, and replaces Python's NaN and Infinity. */
function quoteBareValue(token: string): string {
  if (token === 'NaN') return 'null';
  return /^-?(?:\d{16,}|Infinity)$/.test(token) ? `"${token}"` : token;
}

/**
 * Parses JSON. `NaN` becomes `null`; `Infinity` and integers of 16 or more digits become strings.
 *
 * @param text - The JSON text.
 * @returns The parsed value.
 * @throws `SyntaxError` for invalid JSON.
 * @example
 * parseJson('[NaN, 12345678901234567891]'); // [null, '12345678901234567891']
 */
export function parseJson(text: string): unknown {
  return JSON.parse(
    MAY_NEED_QUOTES.test(text) ? text.replace(STRING_OR_BARE, quoteBareValue) : text,
  );
}

function countUpTo(maxCount: number, text: string, character: string): number {
  let count = 0;
  for (let at = -1; count <= maxCount && (at = text.indexOf(character, at + 1)) >= 0;) count++;
  return count;
}

/** Enforces `LIMITS.jsonDepth` before parsing, which would allocate memory for every level. */
function checkNesting(json: string, location: ErrorLocation): void {
  const maxCount = LIMITS.jsonDepth;
  if (countUpTo(maxCount, json, '[') + countUpTo(maxCount, json, '{') <= maxCount) return;
  let depth = 0;
  let inString = false;
  for (let at = 0; at < json.length; at++) {
    const character = json[at];
    if (character === '"') inString = !inString;
    else if (inString) at += character === '\\' ? 1 : 0;
    else if (character === '[' || character === '{') checkLimit('jsonDepth', ++depth, location);
    else if (character === ']' || character === '}') depth--;
  }
}

/**
 * Parses JSON as `parseJson` does, with a nesting limit and an error that has a location.
 *
 * @param json - The JSON text.
 * @param expected - A description of the expected content, for the error message.
 * @param location - The file and row of `json`.
 * @returns The parsed value.
 * @throws `INVALID_DATA` for invalid JSON; `LIMIT_EXCEEDED` past `LIMITS.jsonDepth`.
 * @example
 * parseJsonAt('[1]', 'a JSON array', { file: 'rows.json' }); // [1]
 */
export function parseJsonAt(
  json: string,
  expected: string | Message,
  location: ErrorLocation,
): unknown {
  checkNesting(json, location);
  try {
    return parseJson(json);
  } catch (cause) {
    const message = messages.invalidJson({
      expected,
      reason: (cause as Error).message.replace(/\s+/g, ' '),
    });
    throw new FewlabelError('INVALID_DATA', message, { ...location, cause });
  }
}
