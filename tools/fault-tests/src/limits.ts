// Runs the commands on inputs that exceed the documented limits, with memory and CPU time capped.
import { match, strictEqual } from 'node:assert';
import { runTrial, startCommand } from './commands.js';
import { VIDEO_CASES } from './oversized-video.js';
import { FILE_CASES } from './oversized.js';
import { casePattern, tempDirectory } from './settings.js';

const [MAX_MEMORY_BYTES, MAX_CPU_SECONDS] = [2 ** 30, 10];
const CAPPED_NODE = [
  'prlimit',
  `--data=${MAX_MEMORY_BYTES}`,
  `--cpu=${MAX_CPU_SECONDS}`,
  '--core=0',
  process.execPath,
];

export async function testLimits(): Promise<object[]> {
  const rows = [];
  for (const [input, expectedError, createArgs] of [...FILE_CASES, ...VIDEO_CASES]) {
    if (!casePattern.test(input)) continue;
    const { status, stderr, seconds } = await startCommand(
      await createArgs(),
      tempDirectory,
      CAPPED_NODE,
    ).result;
    const passed = await runTrial(input, async () => {
      strictEqual(status, 2, stderr.slice(0, 300));
      match(stderr, expectedError);
    });
    rows.push({ input, passed, seconds: Number(seconds.toFixed(1)) });
  }
  return rows;
}
