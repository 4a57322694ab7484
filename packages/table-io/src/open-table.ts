// Opens a table file of any supported format.
import { parseOptions, withMessage } from '@fewlabel/core';
import * as z from 'zod';
import { sizeOfFile } from './files/text-file.js';
import { getTableFormat } from './formats.js';
import { messages } from './messages.js';
import type { OpenOptions, Table } from './table.js';

/** Zod entries for the `encoding`, `sheet`, `delimiter` and `headerRow` options of `openTable`. */
export const layoutOptions = {
  encoding: z.string().optional(),
  sheet: z.union([z.string(), z.int().positive()]).optional(),
  delimiter: z
    .string()
    .transform((text) => (/^(?:tab|\\t)$/i.test(text) ? '\t' : text))
    .refine((text) => /^[^"\r\n\uFEFF]$/.test(text), withMessage(messages.invalidDelimiter()))
    .optional(),
  headerRow: z.int().positive().optional(),
};

const openOptions = z.strictObject({
  ...layoutOptions,
  expectColumns: z.array(z.string()).optional(),
});

/**
 * Detects a file's delimiter or sheet and its header, and returns a table that streams its rows.
 *
 * @param file - A CSV, TSV, XLSX or JSONL file. An unknown extension is read as delimited text.
 * @param options - Overrides and hints for the detection.
 * @returns The column names and a repeatable stream of rows.
 * @throws `UNREADABLE_FILE` for a missing, corrupt or undecodable file; `INVALID_DATA` for an empty
 *   or ambiguous table; `INVALID_OPTION`; `LIMIT_EXCEEDED`.
 * @example
 * const table = await openTable('reports.xlsx', { expectColumns: ['narrative'] });
 * for await (const rows of table.batches()) console.log(rows.length);
 */
export async function openTable(file: string, options?: OpenOptions): Promise<Table> {
  const checked = parseOptions(openOptions, options);
  await sizeOfFile(file);
  return getTableFormat(file).open(file, checked);
}
