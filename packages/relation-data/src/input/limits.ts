// The maximum input sizes, and the error when one is exceeded.
import { FewlabelError, type ErrorLocation } from '@fewlabel/core';
import { LIMITS as TABLE_LIMITS } from '@fewlabel/table-io';
import { messages } from '../messages/index.js';
import type { LimitName } from '../messages/terms.js';

/** The maximum input sizes. A larger input throws `LIMIT_EXCEEDED`. */
export const LIMITS = {
  /** UTF-16 units in the text of one example. */
  textLength: 100_000,
  /** Occurrences of an entity name that has no offset. */
  occurrences: 1000,
  /** Bytes in a file that is a single JSON value, which is parsed in one call. */
  jsonBytes: 300_000_000,
  /** Levels of nesting in JSON. */
  jsonDepth: TABLE_LIMITS.jsonDepth,
  /** UTF-16 units in an entity's name or alias. */
  nameLength: 300,
  /** Bytes in a text, DOCX or PDF file. */
  documentBytes: 200_000_000,
  /** Bytes in an HTML or Markdown file, or in the uncompressed XML of a DOCX file. */
  markupBytes: 50_000_000,
  /** Entries in the zip archive of a DOCX file. */
  docxEntries: 10_000,
  /** Levels of nesting in HTML, including elements that are never closed. */
  htmlDepth: 5000,
  /** Levels of block nesting in Markdown. A list takes two. */
  markdownDepth: 100,
  /** Pages in a PDF. */
  pdfPages: 10_000,
  /** Memory for parsing one Markdown, HTML, DOCX or PDF file. */
  parserMegabytes: 1000,
  /** Time for parsing one such file. */
  parserSeconds: 60,
  /** Additional time for each page of a PDF that has been read. */
  parserSecondsPerPage: 0.2,
} as const;

export function checkLimit(limit: LimitName, value: number, location: ErrorLocation): void {
  const max = LIMITS[limit];
  if (value > max)
    throw new FewlabelError(
      'LIMIT_EXCEEDED',
      messages.limitExceeded({ limit, max, value }),
      location,
    );
}
