// Temporary directories for tests.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, onTestFinished } from 'vitest';

/** Call it inside a test. The directory is removed when that test ends. */
export function createTempDirectory(): string {
  const directory = mkdtempSync(join(tmpdir(), 'fewlabel-'));
  onTestFinished(() => rmSync(directory, { recursive: true, force: true }));
  return directory;
}

/** Returns a function that gives a path, and writes any `content` there, in a directory that lasts for the test file. */
export function createSuiteDirectory(): (name?: string, content?: string | Uint8Array) => string {
  const directory = mkdtempSync(join(tmpdir(), 'fewlabel-'));
  afterAll(() => rmSync(directory, { recursive: true, force: true }));
  return (name = '', content) => {
    if (content !== undefined) writeFileSync(join(directory, name), content);
    return join(directory, name);
  };
}
