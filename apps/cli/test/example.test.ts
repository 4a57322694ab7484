import { spawnSync } from 'node:child_process';
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { createTempDirectory } from '@fewlabel/test-kit';
import { expect, it } from 'vitest';

const BIN = fileURLToPath(new URL('../bin/fewlabel.js', import.meta.url));

it('writes and lists the example files, and needs --overwrite for an edited one', () => {
  const cwd = createTempDirectory();
  const runCommand = (line) =>
    spawnSync(process.execPath, [BIN, ...line.split(' ')], { cwd, encoding: 'utf8' });
  const { files, synthetic } = JSON.parse(runCommand('example relations --out data --json').stdout);
  expect(synthetic).toBe(true);
  expect(readdirSync(join(cwd, 'data')).sort()).toEqual(files.map(({ name }) => name).sort());

  writeFileSync(join(cwd, 'data/known.csv'), 'mine');
  const rejected = runCommand('example relations --out data');
  expect([rejected.status, rejected.stderr]).toEqual([2, expect.stringContaining('--overwrite')]);
  expect(runCommand('example relations --out data --overwrite').stdout).toContain('Synthetic');
  expect(runCommand('example audio --out data').status).toBe(2);
});
