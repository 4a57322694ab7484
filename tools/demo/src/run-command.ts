// Prints a fewlabel command and runs it.
import { spawnSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const EXECUTABLE = fileURLToPath(new URL('../../../apps/cli/bin/fewlabel.js', import.meta.url));

/** Returns a function that runs commands in `directory`, and throws on an unexpected exit status. */
export function createCommandRunner(
  directory: string,
): (purpose: string, command: string, expectedStatus?: number) => void {
  mkdirSync(directory, { recursive: true });
  console.log(`The commands run in ./${directory}.`);
  return (purpose, command, expectedStatus = 0) => {
    console.log(`\n\n# ${purpose}\n$ npx fewlabel ${command}\n`);
    const { status } = spawnSync(process.execPath, [EXECUTABLE, ...command.split(' ')], {
      cwd: directory,
      stdio: 'inherit',
    });
    if (status !== expectedStatus)
      throw new Error(`exit status ${status}, expected ${expectedStatus}`);
  };
}
