// Decodes a text file in chunks.
import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { TextDecoder } from 'node:util';
import { FewlabelError, hasErrorCode } from '@fewlabel/core';
import { checkLimit } from '../limits.js';
import { messages } from '../messages.js';

/** A non-blank line of a text file. */
export interface TextLine {
  /** The line without its line ending. */
  readonly text: string;
  /** The 1-based line number, counting blank lines. */
  readonly line: number;
}

const CHUNK_BYTES = 65_536;

/** Converts a file system error to `UNREADABLE_FILE`. Returns other errors unchanged. */
export function explainReadError(error: unknown, file: string): unknown {
  if (!(error instanceof Error && 'syscall' in error)) return error;
  const reason = hasErrorCode(error, 'ENOENT')
    ? messages.fileNotFound()
    : messages.readFailed({ reason: error.message });
  return new FewlabelError('UNREADABLE_FILE', reason, { file, cause: error });
}

/**
 * Returns the size of a regular file.
 *
 * @param file - The path.
 * @returns The size in bytes.
 * @throws `UNREADABLE_FILE` if the path is missing or is not a regular file.
 * @example
 * const byteCount = await sizeOfFile('reports.csv');
 */
export async function sizeOfFile(file: string): Promise<number> {
  const stats = await stat(file).catch((error: unknown) => {
    throw explainReadError(error, file);
  });
  if (stats.isFile()) return stats.size;
  throw new FewlabelError('UNREADABLE_FILE', messages.notRegularFile(), { file });
}

/**
 * Streams a file's decoded text, without a byte-order mark.
 *
 * @param file - The path.
 * @param encoding - A `TextDecoder` label.
 * @returns Chunks of text. No chunk ends between a CR and its LF.
 * @throws `UNREADABLE_FILE` for a missing file or invalid bytes; `INVALID_OPTION` for an unknown
 *   encoding.
 * @example
 * for await (const text of readText('notes.txt', 'gb18030')) console.log(text.length);
 */
export async function* readText(file: string, encoding = 'utf-8'): AsyncGenerator<string> {
  let atStart = true;
  let trailingReturn = '';
  try {
    const decoder = new TextDecoder(encoding, { fatal: true });
    for await (const bytes of createReadStream(file, { highWaterMark: CHUNK_BYTES })) {
      let text = trailingReturn + decoder.decode(bytes, { stream: true });
      if (atStart) text = text.replace(/^\uFEFF/, '');
      atStart = false;
      trailingReturn = text.endsWith('\r') ? '\r' : '';
      yield trailingReturn ? text.slice(0, -1) : text;
    }
    yield trailingReturn + decoder.decode();
  } catch (cause) {
    if (hasErrorCode(cause, 'ERR_ENCODING_NOT_SUPPORTED')) {
      const message = messages.unknownEncoding({ encoding });
      throw new FewlabelError('INVALID_OPTION', message, { file, cause });
    }
    if (hasErrorCode(cause, 'ERR_ENCODING_INVALID_ENCODED_DATA')) {
      const message = messages.invalidEncoding({ encoding });
      throw new FewlabelError('UNREADABLE_FILE', message, { file, cause });
    }
    throw explainReadError(cause, file);
  }
}

/** Returns the index after the last line ending in `text`, or 0 if it has none. */
export function findLastLineEnd(text: string): number {
  const afterFeed = text.lastIndexOf('\n') + 1;
  return afterFeed + text.slice(afterFeed).lastIndexOf('\r') + 1;
}

/**
 * Streams a file's non-blank lines.
 *
 * @param file - The path.
 * @param encoding - A `TextDecoder` label. Default: UTF-8.
 * @returns Batches of numbered lines.
 * @throws The errors of `readText`; `LIMIT_EXCEEDED` for a line longer than `LIMITS.rowCharacters`.
 * @example
 * for await (const lines of readLines('notes.txt')) console.log(lines.length);
 */
export async function* readLines(file: string, encoding?: string): AsyncGenerator<TextLine[]> {
  let line = 0;
  let pending = '';
  const numberLines = (lines: string[]): TextLine[] =>
    lines.map((text) => ({ text, line: ++line })).filter(({ text }) => text.trim() !== '');
  for await (const text of readText(file, encoding)) {
    const cut = findLastLineEnd(text);
    if (cut > 0) yield numberLines((pending + text.slice(0, cut)).split(/\r\n?|\n/).slice(0, -1));
    pending = cut > 0 ? text.slice(cut) : pending + text;
    checkLimit('rowCharacters', pending.length, { file, row: line + 1 });
  }
  yield numberLines([pending]);
}
