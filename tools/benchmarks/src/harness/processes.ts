// Runs commands, jobs and Python peers in child processes, under GNU time.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { getTempPath } from './files.js';
import { JOB_RUNNER, PEERS_DIRECTORY } from './paths.js';
import { checkoutDirectory, settings } from './settings.js';
import type { Timed } from './timing.js';

export interface Cost {
  readonly seconds: number;
  /** Peak resident memory of the largest process. */
  readonly megabytes?: number;
  /** User and system time, including threads and child processes. */
  readonly cpuSeconds?: number;
}

export interface Measurement<Result> extends Cost {
  readonly result: Result;
}

export const CLI_PATH = join(checkoutDirectory, 'apps/cli/bin/fewlabel.js');

const PYTHON = process.env.PYTHON ?? 'python3';
const ROUNDS_BUDGET_SECONDS = 20;
const usedPeerModules = new Set<string>();

/** Times a process from start to exit. `input` is its JSON standard input; the result is its standard output. */
export function runProgram(args: readonly string[], input?: unknown): Measurement<string> {
  const usageFile = getTempPath('resource-usage');
  const start = performance.now();
  const { status, stdout, stderr, error } = spawnSync(
    'time',
    ['-f', '%M %U %S', '-o', usageFile, ...args],
    {
      input: JSON.stringify(input),
      encoding: 'utf8',
      maxBuffer: 2 ** 29,
    },
  );
  const seconds = (performance.now() - start) / 1000;
  if (status !== 0)
    throw new Error(`${args.join(' ')} exited with status ${status}:\n${stderr ?? error}`);
  const [kilobytes, user, system] = readFileSync(usageFile, 'utf8').split(' ').map(Number);
  return { seconds, megabytes: kilobytes / 1024, cpuSeconds: user + system, result: stdout };
}

function runJsonProgram<Result>(args: readonly string[], input?: unknown): Measurement<Result> {
  const run = runProgram(args, input);
  return { ...run, result: JSON.parse(run.result) };
}

/** Times `fewlabel ...args --json`, including start-up. */
export function runCommand<Result = Record<string, number>>(
  args: readonly string[],
): Measurement<Result> {
  return runJsonProgram([process.execPath, CLI_PATH, ...args, '--json']);
}

/** The command line of peers/`module`.py. */
export function getPeerArguments(module: string): string[] {
  usedPeerModules.add(module);
  return [PYTHON, join(PEERS_DIRECTORY, `${module}.py`)];
}

/** The Python and package versions of the peers started since the last call, if there were any. */
export function takePeerVersions(): string | undefined {
  if (usedPeerModules.size === 0) return undefined;
  const { result } = runProgram([PYTHON, join(PEERS_DIRECTORY, 'versions.py'), ...usedPeerModules]);
  usedPeerModules.clear();
  return result.trim();
}

/** Times function `name` of peers/`module`.py, including start-up. */
export function runPeerCommand<Result>(
  module: string,
  name: string,
  input: object,
): Measurement<Result> {
  return runJsonProgram([...getPeerArguments(module), name], input);
}

function useReportedTime<Result>({
  result,
  megabytes,
}: Measurement<Timed<Result>>): Measurement<Result> {
  return { ...result, megabytes };
}

/** Runs function `name` of peers/`module`.py, which reports its time without start-up. */
export function runPeerJob<Result>(
  module: string,
  name: string,
  input: object,
): Measurement<Result> {
  return useReportedTime(runPeerCommand(module, name, input));
}

/** Runs function `name` of src/jobs/`module`.ts, which reports its time without start-up. */
export function runJob<Result>(module: string, name: string, input: object): Measurement<Result> {
  const checkout = settings.checkout ? [checkoutDirectory] : [];
  return useReportedTime(
    runJsonProgram([process.execPath, JOB_RUNNER, module, name, ...checkout], input),
  );
}

/**
 * Interleaves the measurements for up to `maxRounds` rounds within 20 s, so that drift in machine
 * speed affects all of them, and returns the fastest run of each.
 */
export function runInterleaved<Run extends Cost>(
  measurements: readonly (() => Run)[],
  maxRounds = 3,
): Run[] {
  const start = performance.now();
  const hasTimeForRound = (completedRounds: number): boolean =>
    ((performance.now() - start) * (completedRounds + 1)) / completedRounds <
    1000 * ROUNDS_BUDGET_SECONDS;
  const fastest = measurements.map((measure) => measure());
  for (let round = 1; round < maxRounds && hasTimeForRound(round); round++) {
    measurements.forEach((measure, i) => {
      const run = measure();
      if (run.seconds < fastest[i].seconds) fastest[i] = run;
    });
  }
  return fastest;
}
