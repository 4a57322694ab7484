// Reads a complete text file, and the records of a JSON or JSONL file.
import { FewlabelError } from '@fewlabel/core';
import { parseJsonAt, readLines, readText, sizeOfFile } from '@fewlabel/table-io';
import { messages } from '../messages/index.js';
import { createDataError } from './errors.js';
import { checkLimit } from './limits.js';

export interface JsonRecord {
  /** The line number, or the 1-based index in an array. */
  readonly row: number;
  /** Throws for an invalid line, so that the caller can skip it. */
  parseValue(): unknown;
}

const PREFIX_LENGTH = 200_000;

/** The start of an array, or of one object that spans several lines. */
const SINGLE_VALUE_PREFIX = /^(?:\[|\{[ \t]*[\r\n])/;

/** At least `PREFIX_LENGTH` characters of the file if it has them, without leading white space. */
export async function readPrefix(file: string, encoding?: string): Promise<string> {
  let prefix = '';
  for await (const text of readText(file, encoding)) {
    prefix = (prefix + text).trimStart();
    if (prefix.length >= PREFIX_LENGTH) break;
  }
  if (prefix === '') throw createDataError(messages.emptyFile(), { file });
  if (prefix.slice(0, 100).includes('\0'))
    throw new FewlabelError('UNREADABLE_FILE', messages.nulInText(), { file });
  return prefix;
}

export async function readFullText(
  file: string,
  encoding: string | undefined,
  limit: 'documentBytes' | 'markupBytes' | 'jsonBytes',
): Promise<string> {
  checkLimit(limit, await sizeOfFile(file), { file });
  let text = '';
  for await (const chunk of readText(file, encoding)) text += chunk;
  if (text.includes('\0'))
    throw new FewlabelError('UNREADABLE_FILE', messages.nulInText(), { file });
  return text;
}

export async function readJsonValue(file: string, encoding?: string): Promise<unknown> {
  const json = await readFullText(file, encoding, 'jsonBytes');
  return parseJsonAt(json, messages.jsonArray(), { file });
}

export function numberRecords(values: readonly unknown[]): JsonRecord[] {
  return values.map((value, index) => ({ row: index + 1, parseValue: () => value }));
}

/** Yields batches of records. `prefix` is the result of `readPrefix`. */
export async function* readJsonRecords(
  file: string,
  encoding: string | undefined,
  prefix: string,
): AsyncGenerator<JsonRecord[]> {
  if (SINGLE_VALUE_PREFIX.test(prefix)) {
    yield numberRecords([await readJsonValue(file, encoding)].flat());
    return;
  }
  const expected = messages.jsonLine();
  for await (const lines of readLines(file, encoding)) {
    yield lines.map(({ text, line: row }) => ({
      row,
      parseValue: () => parseJsonAt(text, expected, { file, row }),
    }));
  }
}
