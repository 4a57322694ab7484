import { spawnSync } from 'node:child_process';
import { mkdir, readdir, readFile, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { replaceFile } from '../src';
import { createTempDirectory } from './helpers';

it('shows the old content until the new is complete', async () => {
  const directory = await createTempDirectory();
  const path = join(directory, 'out.txt');
  await replaceFile(path, (file) => file.write('old'));
  await replaceFile(path, async (file) => {
    await file.write('new');
    expect(await readFile(path, 'utf8')).toBe('old');
  });
  expect(await readFile(path, 'utf8')).toBe('new');
  expect(await readdir(directory)).toEqual(['out.txt']);
});

it('keeps the old file, and no other, when writing fails', async () => {
  const directory = await createTempDirectory();
  const path = join(directory, 'out.txt');
  await writeFile(path, 'old');
  const call = replaceFile(path, async (file) => {
    await file.write('part');
    throw new Error('broken');
  });
  await expect(call).rejects.toThrow('broken');
  expect(await readFile(path, 'utf8')).toBe('old');
  expect(await readdir(directory)).toEqual(['out.txt']);
});

it('cleans up when the path is a directory', async () => {
  const directory = await createTempDirectory();
  await mkdir(join(directory, 'out'));
  await expect(replaceFile(join(directory, 'out'), (file) => file.write('new'))).rejects.toThrow(
    'out: cannot be written',
  );
  expect(await readdir(directory)).toEqual(['out']);
});

it.skipIf(process.platform === 'win32')('keeps a private file private', async () => {
  const file = join(await createTempDirectory(), 'private.csv');
  await writeFile(file, 'old', { mode: 0o600 });
  await replaceFile(file, (output) => output.writeFile('new'));
  expect((await stat(file)).mode & 0o777).toBe(0o600);
});

it("removes what a killed process left, and not a running one's work", async () => {
  const directory = await createTempDirectory();
  const path = join(directory, 'out.txt');
  const killed = `
    import { replaceFile } from ${JSON.stringify(new URL('../dist/index.js', import.meta.url))};
    await replaceFile(process.argv[1], async () => process.kill(process.pid, 'SIGKILL'));`;
  spawnSync(process.execPath, ['--input-type=module', '-e', killed, path]);
  expect(await readdir(directory)).toEqual([expect.stringMatching(/\.tmp$/)]);
  await replaceFile(path, async (file) => {
    await replaceFile(path, (inner) => inner.write('first'));
    await file.write('second');
  });
  expect(await readdir(directory)).toEqual(['out.txt']);
  expect(await readFile(path, 'utf8')).toBe('second');
});

it("names the file when the disk is full, and passes on another file's error", async () => {
  const file = join(await createTempDirectory(), 'out.txt');
  const full = Object.assign(new Error('no space'), { code: 'ENOSPC', syscall: 'write' });
  await expect(replaceFile(file, () => Promise.reject(full))).rejects.toMatchObject({
    code: 'DISK_FULL',
    location: { file },
  });
  await expect(replaceFile(file, () => readFile(`${file}.absent`))).rejects.toMatchObject({
    code: 'ENOENT',
  });
});
