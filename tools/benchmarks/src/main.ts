// The benchmark runner: lists benchmarks, runs the selected ones, and regenerates the pages.
import { writeFileSync } from 'node:fs';
import { BENCHMARKS, selectBenchmarks } from './catalog.js';
import { RESULTS_DIRECTORY } from './harness/paths.js';
import { takePeerVersions } from './harness/processes.js';
import { describeRun } from './harness/provenance.js';
import { benchmarkNames, settings, UsageError } from './harness/settings.js';
import { generatePages } from './reporting/pages.js';
import { saveRows } from './reporting/store.js';
import { formatTable } from './reporting/tables.js';
import type { Row } from './reporting/values.js';

/** The benchmarks that run fewlabel only in child processes, which `--checkout` can redirect. */
const CHECKOUT_PATTERN =
  /^speed\/|^hazard\/(accuracy|encoder|stream|factors|evolution)$|^video\/queue$/;

async function writePages(): Promise<void> {
  for (const [file, content] of await generatePages()) writeFileSync(file, content);
}

function listBenchmarks(): void {
  for (const [name, { description, explicitOnly }] of Object.entries(BENCHMARKS))
    console.log(
      `${name.padEnd(28)}${description}${explicitOnly ? ' (only when named in full)' : ''}`,
    );
}

/** An error sets the exit status; the rows measured before it are still printed and saved. */
async function runBenchmark(name: string): Promise<void> {
  const outputDirectory = settings.save ? RESULTS_DIRECTORY : settings.out;
  const run = outputDirectory === undefined ? undefined : describeRun(name);
  const rows: Row[] = [];
  try {
    for await (const row of await BENCHMARKS[name].start()) {
      rows.push(row);
      console.error(`${name}: measured ${Object.values(row.labels).join(', ')}`);
      if (row.failed) process.exitCode = 1;
    }
  } catch (error) {
    if (error instanceof UsageError) throw error;
    console.error(`${name} failed:`, error);
    process.exitCode = 1;
  }
  console.log(`## ${name}\n`);
  for (const tableRows of Map.groupBy(rows, ({ table }) => table).values())
    console.log(`${formatTable(tableRows)}\n`);
  const peerVersions = takePeerVersions();
  if (!run || !outputDirectory || rows.length === 0) return;
  const software = peerVersions ? `${run.software}; ${peerVersions}` : run.software;
  await saveRows(outputDirectory, name, { ...run, software }, rows);
}

async function main(): Promise<void> {
  if (settings.list) return listBenchmarks();
  if (settings.writePages) return writePages();
  if (benchmarkNames.length === 0) throw new UsageError('name a benchmark or a group; see --list');
  const selections = benchmarkNames.map((name) => {
    const selection = selectBenchmarks(name);
    if (selection.length === 0) throw new UsageError(`unknown benchmark "${name}"; see --list`);
    return selection;
  });
  const names = [...new Set(selections.flat())];
  const inProcessName = names.find((name) => !CHECKOUT_PATTERN.test(name));
  if (settings.checkout && inProcessName)
    throw new UsageError(
      `--checkout does not apply to ${inProcessName}, which calls this checkout's libraries`,
    );
  for (const name of names) await runBenchmark(name);
  if (settings.save) await writePages();
}

try {
  await main();
} catch (error) {
  if (!(error instanceof UsageError)) throw error;
  console.error(`error: ${error.message}`);
  process.exitCode = 2;
}
