import { lstat, mkdir, readdir, readFile, rm, symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { beforeEach, expect, it, vi } from 'vitest';
import { checkOverwrite, writeOutputFile } from '../src';
import { pruneRecords } from '../src/fs/output-file';
import { createTempDirectory } from './helpers';

let directory: string;
let path: string;
beforeEach(async () => {
  vi.stubEnv('FEWLABEL_CACHE', await createTempDirectory());
  directory = await createTempDirectory();
  path = join(directory, 'sorted.csv');
});

const writeText = (file, text, options?) =>
  writeOutputFile(file, (handle) => handle.writeFile(text), options);
const matchDetail = (code) => ({ code: 'UNSAFE_OUTPUT', detail: { code } });

it('replaces an empty file and its own unchanged output, and adds no other file', async () => {
  await writeFile(path, '');
  await writeText(path, 'first');
  await writeText(path, 'second');
  expect(await readFile(path, 'utf8')).toBe('second');
  expect(await readdir(directory)).toEqual(['sorted.csv']);
});

it("preserves a user's file until overwrite is set", async () => {
  await writeFile(path, 'mine');
  await expect(checkOverwrite(path)).rejects.toMatchObject(matchDetail('core.outputExists'));
  await expect(writeText(path, 'new')).rejects.toMatchObject(matchDetail('core.outputExists'));
  expect(await readFile(path, 'utf8')).toBe('mine');
  await writeText(path, 'new', { overwrite: true });
  await writeText(path, 'newer');
  expect(await readFile(path, 'utf8')).toBe('newer');
});

it('preserves an edit of the same length, and a restored earlier output', async () => {
  await writeText(path, 'fall');
  await writeText(path, 'fire');
  for (const text of ['fume', 'fall']) {
    await writeFile(path, text);
    await expect(writeText(path, 'new')).rejects.toMatchObject(matchDetail('core.outputModified'));
    expect(await readFile(path, 'utf8')).toBe(text);
  }
});

it('preserves an edit that is saved while the output is being written', async () => {
  await writeText(path, 'first');
  const call = writeOutputFile(path, () => writeFile(path, 'reviewed'));
  await expect(call).rejects.toMatchObject(matchDetail('core.outputModified'));
  expect(await readFile(path, 'utf8')).toBe('reviewed');
  expect(await readdir(directory)).toEqual(['sorted.csv']);
});

it('writes through a symbolic link, also before its target exists', async () => {
  await mkdir(join(directory, 'shared'));
  await symlink('shared/target.csv', path);
  await writeText(path, 'first');
  await writeText(path, 'second');
  expect((await lstat(path)).isSymbolicLink()).toBe(true);
  expect(await readFile(join(directory, 'shared/target.csv'), 'utf8')).toBe('second');
});

it('writes without a usable cache, and then protects the file', async () => {
  await writeFile(join(directory, 'file'), 'not a directory');
  vi.stubEnv('FEWLABEL_CACHE', join(directory, 'file'));
  await writeText(path, 'first');
  await expect(writeText(path, 'second')).rejects.toMatchObject({ code: 'UNSAFE_OUTPUT' });
});

it('prunes the records of deleted outputs only', async () => {
  const deletedPath = join(directory, 'deleted.csv');
  await Promise.all([writeText(path, 'first'), writeText(deletedPath, 'first')]);
  await rm(deletedPath);
  await pruneRecords(-Infinity);
  expect(await readdir(join(process.env.FEWLABEL_CACHE!, 'outputs'))).toHaveLength(1);
  await writeText(path, 'second');
});
