// `fewlabel example` calls the library and lists the files.
import { writeExampleFiles, type ExampleJob } from '@fewlabel/example-data';
import { alignColumns, formatCount } from '../format.js';
import { createRunControls, printResult } from '../terminal.js';
import type { JsonResults } from './json-results.js';

export async function runExample(
  job: ExampleJob,
  { out, overwrite, json }: { out: string; overwrite?: boolean; json?: boolean },
): Promise<void> {
  const summary = await writeExampleFiles(job, out, { overwrite, ...createRunControls() });
  const result: JsonResults['example'] = { out, ...summary };
  await printResult(json, result, [
    `Wrote ${formatCount(summary.files.length, 'file')} to ${out}:`,
    alignColumns(summary.files.map(({ name, description }) => [name, description])),
    summary.source,
  ]);
}
