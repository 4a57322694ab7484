// Temporary files and table readers for the tests.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';
import { openTable, type OpenOptions, type Table } from '../src/index.js';

export const tempDirectory = mkdtempSync(join(tmpdir(), 'table-io-'));
afterAll(() => rmSync(tempDirectory, { recursive: true }));

let count = 0;
export const createTempPath = (extension: string) =>
  join(tempDirectory, `table${count++}.${extension}`);

export function createTempFile(content: string | Uint8Array, extension = 'csv') {
  const path = createTempPath(extension);
  writeFileSync(path, content);
  return path;
}

export async function readRows(table: Table) {
  const rows = [];
  for await (const batch of table.batches()) rows.push(...batch);
  return rows;
}

/** The column names, then each row's cells. */
export async function readAll(path: string, options?: OpenOptions) {
  const table = await openTable(path, options);
  return [table.columns, ...(await readRows(table)).map(({ cells }) => cells)];
}
