// A data directory with database version 1, written by commit 8df1b66 from synthetic data. The
// weights of its two neural models were rounded to 5 mantissa bits, so that they compress.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { brotliDecompressSync } from 'node:zlib';

function readFixture(name) {
  return readFileSync(new URL(`fixtures/format-1/${name}`, import.meta.url));
}

/** The responses of that commit's server, by path. */
export const RESPONSES = JSON.parse(String(readFixture('responses.json')));

/** Each project's id, by task type. */
export const PROJECTS = Object.fromEntries(
  RESPONSES['/projects'].projects.map(({ bench, id }) => [bench, id]),
);

export function extractFixture(server) {
  for (const name of ['database', 'hazard', 'relations', 'video'])
    execFileSync('tar', ['-xf', '-', '--no-same-owner', '-C', server.data], {
      input: brotliDecompressSync(readFixture(`${name}.tar.br`)),
    });
  return server;
}
