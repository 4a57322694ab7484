// A digest of each output in a directory, and the assertions on them after a fault.
import { deepStrictEqual, ok } from 'node:assert';
import { hash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isModelFolder, loadModel } from '@fewlabel/core';
import { openTable } from '@fewlabel/table-io';
import { z } from 'zod';

/** Digests by relative path. */
export type Snapshot = Record<string, string>;

/** Throws if the model does not load. The tensor file's name is random, so stale files are detected by count. */
async function snapshotModel(directory: string, name: string): Promise<Snapshot> {
  const { format, version, checksum } = JSON.parse(
    readFileSync(join(directory, 'model.json'), 'utf8'),
  );
  await loadModel(directory, { name: format.split('/')[1], version, schema: z.unknown() });
  const hasStaleFiles = readdirSync(directory).length > 2;
  return { [name]: String(checksum), ...(hasStaleFiles && { [`${name}/stale-files`]: '' }) };
}

/** An XLSX file contains timestamps, so its cells are hashed instead of its bytes. */
async function hashFile(file: string): Promise<string> {
  if (!file.endsWith('.xlsx')) return hash('sha256', readFileSync(file));
  const batches = await Array.fromAsync((await openTable(file)).batches());
  return hash('sha256', JSON.stringify(batches.flat().map(({ cells }) => cells)));
}

export async function takeSnapshot(root: string, subdirectory = ''): Promise<Snapshot> {
  const snapshot: Snapshot = {};
  for (const entry of readdirSync(join(root, subdirectory), { withFileTypes: true })) {
    const name = join(subdirectory, entry.name);
    const path = join(root, name);
    if (name.endsWith('.tmp')) snapshot[name] = '';
    else if (entry.isFile()) snapshot[name] = await hashFile(path);
    else if (await isModelFolder(path)) Object.assign(snapshot, await snapshotModel(path, name));
    else Object.assign(snapshot, await takeSnapshot(root, name));
  }
  return snapshot;
}

/** Each output equals its version in `before` or in `after`. A corpus may miss files, but must not mix versions. */
export function assertAtomicOutputs(actual: Snapshot, before: Snapshot, after: Snapshot): void {
  const corpusFiles = Object.keys(after).filter((name) => name.startsWith('corpus'));
  for (const name of Object.keys(after).filter((other) => !corpusFiles.includes(other)))
    ok(
      [before[name], after[name]].includes(actual[name]),
      `${name} is neither the old nor the new version`,
    );
  const isSubsetOf = (version: Snapshot): boolean =>
    corpusFiles.every((name) => !(name in actual) || actual[name] === version[name]);
  ok(isSubsetOf(before) || isSubsetOf(after), 'the corpus has files of two builds');
}

export function assertNoStaleFiles(actual: Snapshot, expected: Snapshot): void {
  const outputs = Object.keys(actual).filter((name) => !name.includes('.checkpoints'));
  deepStrictEqual(outputs.sort(), Object.keys(expected).sort());
}
