// The command line, and the temporary directory.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    runs: { type: 'string', default: '20' },
    seed: { type: 'string', default: '0' },
    only: { type: 'string', default: '' },
    disk: { type: 'string' },
  },
});

export const suiteNames = positionals;
export const runCount = Number(values.runs);
export const seed = Number(values.seed);
export const casePattern = new RegExp(values.only);
export const smallDiskDirectory = values.disk;

export const tempDirectory = mkdtempSync(join(tmpdir(), 'fewlabel-fault-tests-'));
process.on('exit', () => rmSync(tempDirectory, { recursive: true }));
// The commands inherit this, so that their output records stay out of the user's cache.
process.env.FEWLABEL_CACHE = join(tempDirectory, 'fewlabel-cache');
