// Input size limits.
import { FewlabelError, type ErrorLocation } from '@fewlabel/core';
import { messages } from './messages.js';

/** The largest inputs that are read. A larger input throws `LIMIT_EXCEEDED`. */
export const LIMITS = {
  /** Characters in one row, and so in one cell or JSON line. */
  rowCharacters: 4_000_000,
  /** Columns in a table, as in Excel. */
  columns: 16_384,
  /** Nesting depth of a JSON value. */
  jsonDepth: 64,
  /** Uncompressed bytes of a worksheet, which is streamed. */
  xlsxSheetBytes: 4_000_000_000,
  /** Uncompressed bytes of any other workbook part, such as the shared strings. */
  xlsxPartBytes: 500_000_000,
  /** Compression ratio of a workbook part above 1 MB. */
  xlsxExpansion: 500,
  /** Vertically merged ranges in a sheet. */
  xlsxMerges: 1_000_000,
} as const;

/** Throws `LIMIT_EXCEEDED` if `value` is greater than `LIMITS[limit]`. */
export function checkLimit(
  limit: keyof typeof LIMITS,
  value: number,
  location: ErrorLocation,
): void {
  if (value <= LIMITS[limit]) return;
  const detail = messages.limitExceeded({ limit, max: LIMITS[limit], value: Math.ceil(value) });
  throw new FewlabelError('LIMIT_EXCEEDED', detail, location);
}
