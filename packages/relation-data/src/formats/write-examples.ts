// Writes examples atomically, as OpenNRE JSONL or as a flat table.
import { writeFile } from 'node:fs/promises';
import { parseOptions, writeOutputFile } from '@fewlabel/core';
import { layoutOptions, TABLE_EXTENSIONS, writeTable } from '@fewlabel/table-io';
import * as z from 'zod';
import type { RelationExample } from '../examples/example.js';
import { columnOptions, splitColumnOptions } from '../input/named-rows.js';
import type { ColumnOptions, LayoutOptions } from '../input/named-rows.js';
import { checkOutputFiles, writeOptions, type WriteOptions } from '../output.js';
import { toJsonLines, toTable } from './output-rows.js';
import { writeWorkbookCopy } from './workbook-copy.js';

/** The options of `writeExamples`. */
export interface WriteExamplesOptions extends WriteOptions {
  /**
   * The file that all the examples were read from, with its layout and columns. From XLSX to XLSX, the
   * output is a copy of that workbook with columns added. Default: none.
   */
  readonly source?: LayoutOptions & ColumnOptions & { readonly file: string };
}

const writeExamplesOptions = writeOptions.extend({
  source: z.strictObject({ ...layoutOptions, ...columnOptions, file: z.string() }).optional(),
});

const JSONL_EXTENSION = /\.(?:jsonl|ndjson|json|txt)$/i;
const EXTENSIONS = [...TABLE_EXTENSIONS, '.json'];

/**
 * Checks a path as `writeExamples` does, so that a caller can fail before a long computation.
 *
 * @param file - The output path.
 * @param inputs - Files or patterns that must never be replaced.
 * @param options - Whether an existing file may be overwritten.
 * @returns A promise that resolves if the file can be written.
 * @throws `UNSAFE_OUTPUT` if writing would lose data; `INVALID_OPTION` for an unsupported extension
 * or a path that cannot be written.
 * @example
 * await checkExamplesDestination('predicted.csv', ['pairs.csv']);
 */
export async function checkExamplesDestination(
  file: string,
  inputs: readonly string[] = [],
  options?: Pick<WriteOptions, 'overwrite'>,
): Promise<void> {
  await checkOutputFiles([file], EXTENSIONS, parseOptions(writeOptions, { ...options, inputs }));
}

/**
 * Writes examples atomically, in the format of the file's extension.
 *
 * @param file - The output path: JSONL (`.jsonl`, `.ndjson`, `.json`, `.txt`) or a table.
 * @param rows - Validated examples. Their `extra` and any additional fields are written too.
 * @param options - Which existing files may be replaced, and the workbook to copy.
 * @returns A promise that resolves when the file is on disk.
 * @throws As `checkExamplesDestination` does; `DISK_FULL`.
 * @example
 * await writeExamples('review.xlsx', examples.map((example) => ({ ...example, verdict: 'kept' })));
 */
export async function writeExamples(
  file: string,
  rows: readonly (RelationExample | (RelationExample & Record<string, unknown>))[],
  options?: WriteExamplesOptions,
): Promise<void> {
  const settings = parseOptions(writeExamplesOptions, options);
  const { overwrite, source } = settings;
  await checkOutputFiles([file], EXTENSIONS, settings);
  if (JSONL_EXTENSION.test(file)) {
    await writeOutputFile(file, (handle) => writeFile(handle, toJsonLines(rows)), { overwrite });
  } else if (source && /\.xls[xm]$/i.test(source.file) && /\.xlsx$/i.test(file)) {
    const [columns, { file: sourceFile, ...layout }] = splitColumnOptions(source);
    await writeWorkbookCopy(file, rows, { file: sourceFile, layout, columns }, overwrite);
  } else {
    const { columns, batches } = toTable(rows);
    await writeTable(file, columns, batches, { overwrite });
  }
}
