// Creates test videos with ffmpeg, and injects faults into its processes.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { createTempDirectory } from './temp-directory.js';

/** Splits `args` at spaces. Returns `outputFile`. */
export function runFfmpeg(args: string, outputFile: string): string {
  execFileSync('ffmpeg', ['-v', 'error', '-y', ...args.split(' '), `file:${outputFile}`], {
    stdio: 'pipe',
  });
  return outputFile;
}

/** For one test, runs these shell commands before each ffmpeg process. */
export function wrapFfmpeg(commands: string): void {
  const [directory, { PATH }] = [createTempDirectory(), process.env];
  const script = `#!/bin/sh\n${commands}\nPATH='${PATH}' exec ffmpeg "$@"\n`;
  writeFileSync(join(directory, 'ffmpeg'), script, { mode: 0o755 });
  vi.stubEnv('PATH', `${directory}:${PATH}`);
  onTestFinished(() => void vi.unstubAllEnvs());
}
