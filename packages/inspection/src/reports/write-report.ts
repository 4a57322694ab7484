// Writes the verdicts of rounds in the format that the output's extension selects.
import { writeFile } from 'node:fs/promises';
import { extname } from 'node:path';
import {
  controlOptions,
  createWarningFields,
  functionOption,
  parseOptions,
  writeOutputFile,
  type Message,
  type WarningFields,
} from '@fewlabel/core';
import { checkDestination, TABLE_EXTENSIONS, writeTable } from '@fewlabel/table-io';
import * as z from 'zod';
import type { Round } from '../rounds/round.js';
import { formatRoundPage } from './round-page.js';
import { createReportRow, REPORT_COLUMNS } from './round-table.js';
import { captureEvidence } from './stills.js';

const PAGE_EXTENSION = '.html';

const reportOptionsSchema = z.strictObject({
  ...controlOptions,
  /** Allows replacing a file that fewlabel did not write, or that has changed. The default is `false`. */
  overwrite: z.boolean().optional(),
  /** Files that are never replaced, such as the checklist. The default is none. */
  inputs: z.array(z.string()).readonly().optional(),
  /** Gives the text of a round's problem. The default is its English `text`. */
  formatProblem: functionOption<(problem: Message) => string>().optional(),
  /** Gives the path from which a recording's stills are read. The default is its `file`. */
  resolveFile: functionOption<(file: string) => string>().optional(),
});

/** The options of `writeReport`. */
export type ReportOptions = z.input<typeof reportOptionsSchema>;

/**
 * Checks that `writeReport` may write a file, so that a long detection is not wasted.
 *
 * @param file - An `.html`, `.csv`, `.tsv`, `.xlsx` or `.jsonl` path.
 * @param options - `overwrite`, and the `inputs` that are never replaced.
 * @returns A promise that resolves if the file may be written.
 * @throws `UNSAFE_OUTPUT`, and `INVALID_OPTION` for another extension.
 * @example
 * await checkReportDestination('shift.csv', { inputs: ['checklist.csv'] });
 */
export async function checkReportDestination(file: string, options?: ReportOptions): Promise<void> {
  const { overwrite, inputs } = parseOptions(reportOptionsSchema, options);
  await checkDestination(file, {
    extensions: [PAGE_EXTENSION, ...TABLE_EXTENSIONS],
    inputs,
    overwrite,
  });
}

/**
 * Writes a row for each round, with its time, camera, verdict, missing steps, forbidden actions,
 * override, corrections, review mark and problems. An HTML page also holds a still of each piece of evidence, read from the recordings.
 *
 * @param file - An `.html`, `.csv`, `.tsv`, `.xlsx` or `.jsonl` path.
 * @param rounds - The rounds, from `checkRounds`. The rows are sorted by their start.
 * @param options - `overwrite`, `inputs`, `formatProblem`, `resolveFile`, `signal` and `onProgress`.
 * @returns A warning for each recording that no still could be read from.
 * @throws The errors of `checkReportDestination`, `DISK_FULL`, and `MISSING_PROGRAM` for stills without ffmpeg.
 * @example
 * const { warnings } = await writeReport('shift.html', checkRounds(detections, { checklist }));
 */
export async function writeReport(
  file: string,
  rounds: readonly Round[],
  options?: ReportOptions,
): Promise<WarningFields> {
  const {
    overwrite,
    signal,
    onProgress,
    resolveFile = (path: string): string => path,
    formatProblem = (problem: Message): string => problem.text,
  } = parseOptions(reportOptionsSchema, options);
  await checkReportDestination(file, options);
  const sorted = rounds.toSorted((a, b) => (a.start ?? '').localeCompare(b.start ?? ''));
  if (extname(file).toLowerCase() !== PAGE_EXTENSION) {
    const rows = sorted
      .map((round) => createReportRow(round, formatProblem))
      .map((row) => REPORT_COLUMNS.map((column) => row[column].join('; ')));
    await writeTable(file, REPORT_COLUMNS, [rows], { overwrite });
    return createWarningFields([]);
  }
  const { stills, warnings } = await captureEvidence(sorted, resolveFile, { signal, onProgress });
  await writeOutputFile(
    file,
    (output) => writeFile(output, formatRoundPage(sorted, stills, formatProblem)),
    { overwrite },
  );
  return createWarningFields(warnings);
}
