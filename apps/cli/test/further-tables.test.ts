import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { createTempDirectory } from '@fewlabel/test-kit';
import { expect, it } from 'vitest';

const COMMAND = fileURLToPath(new URL('../bin/fewlabel.js', import.meta.url));

it('reads a factor table and past reports in an encoding of their own', { timeout: 60_000 }, () => {
  const cwd = createTempDirectory();
  const runHazard = (line) =>
    spawnSync(process.execPath, [COMMAND, 'hazard', ...line.split(' ')], { cwd, encoding: 'utf8' });
  const rows = Array.from({ length: 12 }, (_, i) => `${['fumée,fire', 'flaque,leak'][i % 2]}\n`);
  const reports = `narrative,hazard\n${rows.join('')}`;
  writeFileSync(join(cwd, 'reports.csv'), reports);
  writeFileSync(join(cwd, 'past.csv'), reports, 'latin1');
  writeFileSync(join(cwd, 'factors.csv'), 'domain,term\nsite,fumée\n', 'latin1');
  writeFileSync(join(cwd, 'new.csv'), 'narrative,hazard\nfumée noire,\n');

  const train =
    'train reports.csv --label hazard --text narrative --recipe paper --nodes 4 --out model --factors factors.csv';
  expect(runHazard(train).stderr).toMatch(/factors.csv.*--factors-encoding/);
  expect(runHazard(`${train} --factors-encoding windows-1252`).status).toBe(0);

  const queue = 'queue new.csv --model model --past past.csv --json';
  expect(runHazard(queue).stderr).toMatch(/past.csv.*--past-encoding/);
  const [{ similar }] = JSON.parse(
    runHazard(`${queue} --past-encoding windows-1252`).stdout,
  ).reports;
  expect(similar[0].labels).toEqual(['fire']);
});
