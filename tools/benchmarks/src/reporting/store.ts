// Stored results: one JSON file per benchmark, in which each row refers to the run that measured it.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { format, resolveConfig } from 'prettier';
import { z } from 'zod';
import { rowSchema, type Row } from './values.js';

const runSchema = z.strictObject({
  /** The commit that was measured; for an imported run, the commit that first published its figures. */
  commit: z.string(),
  date: z.iso.date(),
  /** The figures were copied from a Markdown page of release 8df1b66, not written by the runner. */
  imported: z.boolean(),
  hardware: z.string(),
  software: z.string(),
  /** Arguments of the runner that repeat the measurement. */
  command: z.string(),
  /** A limitation of this run alone, such as a method that has changed since. */
  note: z.string().optional(),
});

const resultsSchema = z
  .strictObject({
    runs: z.array(runSchema),
    rows: z.array(rowSchema.extend({ runIndex: z.int().min(0) })),
  })
  .refine(
    ({ runs, rows }) => rows.every(({ runIndex }) => runIndex < runs.length),
    'runIndex must be an index in runs',
  );

export type Run = z.infer<typeof runSchema>;
export type Results = z.infer<typeof resultsSchema>;

/** Formats `content` as Prettier formats `file`. */
export async function formatFile(file: string, content: string): Promise<string> {
  return format(content, { ...(await resolveConfig(file)), filepath: file });
}

export function readResults(directory: string, benchmarkName: string): Results {
  const file = join(directory, `${benchmarkName}.json`);
  if (!existsSync(file)) return { runs: [], rows: [] };
  return resultsSchema.parse(JSON.parse(readFileSync(file, 'utf8')));
}

/** Replaces stored rows that have the same table and labels, appends the others, and drops runs without rows. */
export function mergeRows(stored: Results, run: Run, rows: readonly Row[]): Results {
  const runs = [...stored.runs, run];
  const newRows = rows.map((row) => ({ ...row, runIndex: stored.runs.length }));
  const merged = [
    ...new Map(
      [...stored.rows, ...newRows].map((row) => [JSON.stringify([row.table, row.labels]), row]),
    ).values(),
  ];
  const usedRuns = runs.filter((_, index) => merged.some(({ runIndex }) => runIndex === index));
  return {
    runs: usedRuns,
    rows: merged.map((row) => ({ ...row, runIndex: usedRuns.indexOf(runs[row.runIndex]) })),
  };
}

export async function saveRows(
  directory: string,
  benchmarkName: string,
  run: Run,
  rows: readonly Row[],
): Promise<void> {
  const file = join(directory, `${benchmarkName}.json`);
  const results = resultsSchema.parse(mergeRows(readResults(directory, benchmarkName), run, rows));
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, await formatFile(file, JSON.stringify(results)));
}
