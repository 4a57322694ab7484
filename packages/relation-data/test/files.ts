// Temporary files for the tests.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';
import { readExamples, type ReadOptions } from '../src/index.js';

export const tempDirectory = mkdtempSync(join(tmpdir(), 'relation-data-'));
afterAll(() => rmSync(tempDirectory, { recursive: true }));

let count = 0;
export const createPath = (extension: string) =>
  join(tempDirectory, `examples${count++}.${extension}`);

export function createFile(content: string | Uint8Array, extension = 'txt') {
  const path = createPath(extension);
  writeFileSync(path, content);
  return path;
}

export const readContent = (content: string | Uint8Array, options?: ReadOptions) =>
  readExamples(createFile(content), options);

export const toJsonl = (...records: unknown[]) =>
  records.map((record) => `${JSON.stringify(record)}\n`).join('');
