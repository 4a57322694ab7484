import {
  appendFileSync,
  linkSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { saveModel } from '@fewlabel/core';
import { expect, it } from 'vitest';
import * as z from 'zod';
import { checkDestination, writeTable } from '../src/index.js';
import { createTempFile, createTempPath } from './temp-files.js';

const extensions = ['.csv', '.json'];
const getErrorCode = (file, ...inputs) =>
  checkDestination(file, { extensions, inputs }).then(
    () => 'allowed',
    ({ code }) => code,
  );

function createLink(target, link = symlinkSync) {
  const path = createTempPath('csv');
  link(target, path);
  return path;
}

it('protects an input under every name, and the files of an input directory', async () => {
  const input = createTempFile('a');
  const earlierOutput = createTempPath('csv');
  await writeTable(earlierOutput, ['a'], []);
  for (const name of [input, createLink(input), createLink(input, linkSync)]) {
    expect(await getErrorCode(name, undefined, input)).toBe('UNSAFE_OUTPUT');
    expect(await getErrorCode(input, name)).toBe('UNSAFE_OUTPUT');
  }
  expect(await getErrorCode(earlierOutput, input)).toBe('allowed');
  const encoder = createTempPath('d');
  mkdirSync(encoder);
  writeFileSync(join(encoder, 'config.json'), '{}');
  expect(await getErrorCode(join(encoder, 'config.json'), encoder)).toBe('UNSAFE_OUTPUT');
  expect(await getErrorCode(join(encoder, 'new.json'), encoder)).toBe('allowed');
});

it('protects the files of any model directory', async () => {
  const model = createTempPath('d');
  await saveModel(model, { name: 'toy', version: 1, schema: z.object({}) }, {});
  const manifest = join(model, 'model.json');
  for (const name of [manifest, createLink(manifest), join(createLink(model), 'model.json')])
    expect(await getErrorCode(name)).toBe('UNSAFE_OUTPUT');
  expect(await getErrorCode(join(model, 'new.csv'))).toBe('allowed');
});

it('rejects a wrong extension, a directory, and a missing parent directory', async () => {
  const directory = createTempPath('csv');
  mkdirSync(directory);
  await expect(checkDestination('a.pdf', { extensions })).rejects.toThrow('end in .csv or .json');
  for (const name of [
    directory,
    join(createTempPath('d'), 'a.csv'),
    join(createTempFile(''), 'a.csv'),
  ])
    expect(await getErrorCode(name)).toBe('INVALID_OPTION');
  expect(await getErrorCode(createTempPath('CSV'))).toBe('allowed');
});

it('replaces its own unchanged output, and any other file only with overwrite', async () => {
  const edited = createTempPath('csv');
  await writeTable(edited, ['a'], [[['first']]]);
  await writeTable(edited, ['a'], [[['second']]]);
  appendFileSync(edited, 'my review\n');
  for (const file of [edited, createTempFile('my review\n')]) {
    expect(await getErrorCode(file)).toBe('UNSAFE_OUTPUT');
    await expect(writeTable(file, ['a'], [])).rejects.toMatchObject({ code: 'UNSAFE_OUTPUT' });
    expect(readFileSync(file, 'utf8')).toContain('my review');
    await writeTable(file, ['a'], [], { overwrite: true });
    expect(readFileSync(file, 'utf8')).toBe('\uFEFFa\r\n');
  }
});

it('protects an input even with overwrite', async () => {
  const file = createTempFile('a');
  await expect(
    checkDestination(file, { extensions, inputs: [file], overwrite: true }),
  ).rejects.toMatchObject({ code: 'UNSAFE_OUTPUT' });
});

it('writes through a symbolic link', async () => {
  const target = createTempFile('');
  const link = createLink(target);
  await writeTable(link, ['a'], []);
  expect([lstatSync(link).isSymbolicLink(), readFileSync(target, 'utf8')]).toEqual([
    true,
    '\uFEFFa\r\n',
  ]);
});
