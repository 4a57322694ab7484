// Starts the fewlabel command, and records failed trials.
import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';

const CLI_PATH = fileURLToPath(new URL('../../../apps/cli/bin/fewlabel.js', import.meta.url));

export interface CommandResult {
  readonly status: number | null;
  readonly stderr: string;
  readonly seconds: number;
}

/** The third parameter is the program, with its arguments, that runs the CLI script. */
export function startCommand(
  args: readonly string[],
  cwd: string,
  [program, ...programArgs]: readonly string[] = [process.execPath],
): { child: ChildProcess; result: Promise<CommandResult> } {
  const start = performance.now();
  const child = spawn(program, [...programArgs, CLI_PATH, ...args], {
    cwd,
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const result = Promise.all([once(child, 'close'), text(child.stderr)]).then(
    ([[status], stderr]) => ({
      status,
      stderr,
      seconds: (performance.now() - start) / 1000,
    }),
  );
  return { child, result };
}

/** Throws unless the exit status is 0. */
export async function runCommand(args: readonly string[], cwd: string): Promise<CommandResult> {
  const result = await startCommand(args, cwd).result;
  if (result.status !== 0) throw new Error(`${args.join(' ')}: ${result.stderr}`);
  return result;
}

/** Returns whether `trial` passed. A failure is printed, and sets the exit status. */
export async function runTrial(name: string, trial: () => Promise<void>): Promise<boolean> {
  try {
    await trial();
    return true;
  } catch (error) {
    console.error(`${name}: ${(error as Error).message}`);
    process.exitCode = 1;
    return false;
  }
}
