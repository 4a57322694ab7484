import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { createTempDirectory } from '@fewlabel/test-kit';
import { expect, it } from 'vitest';

const BIN = fileURLToPath(new URL('../bin/fewlabel.js', import.meta.url));

function runDoctor(args, env = {}) {
  const options = { env: { ...process.env, ...env }, encoding: 'utf8' } as const;
  return spawnSync(process.execPath, [BIN, 'doctor', ...args], options);
}

it('lists what works, without the warnings of drivers', () => {
  const { status, stdout, stderr } = runDoctor([]);
  expect([status, stderr]).toEqual([0, '']);
  expect(stdout).toMatch(/^device +cpu +works$/m);
  expect(stdout).toMatch(/^program +ffmpeg +works$/m);
});

it('gives the command for a missing program, and survives a crash in the test of a device', () => {
  const directory = createTempDirectory();
  const preload = join(directory, 'crash.mjs');
  writeFileSync(preload, "if (process.argv[2] === 'cpu') process.kill(process.pid, 'SIGKILL');");
  const env = { PATH: directory, NODE_OPTIONS: `--import=${pathToFileURL(preload)}` };
  const { checks } = JSON.parse(runDoctor(['--json'], env).stdout);
  const findCheck = (name) => checks.find((check) => check.name === name);
  expect(findCheck('cpu')).toMatchObject({
    works: false,
    reason: expect.stringContaining('SIGKILL'),
  });
  expect(findCheck('dml').reason).toContain('not available for');
  expect(findCheck('ffmpeg')).toMatchObject({
    works: false,
    command: expect.stringMatching(/install ffmpeg$/),
  });
});
