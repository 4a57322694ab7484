import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { expect, it } from 'vitest';
import { expandFilePatterns } from '../src/index.js';
import { createTempPath } from './temp-files.js';

const cwd = createTempPath('d');
const FILES = [
  '10.csv',
  '2.csv',
  'a1.txt',
  'a[1].txt',
  'site [n]/b.csv',
  'site [n]/@eaDir/c.csv',
  'cafe\u0301.md',
];
for (const name of FILES) {
  mkdirSync(dirname(join(cwd, name)), { recursive: true });
  writeFileSync(join(cwd, name), '');
}
symlinkSync(join(cwd, '2.csv'), join(cwd, 'link.tsv'));

it.each([
  [['*.csv'], ['2.csv', '10.csv']],
  [['a[1].txt'], ['a[1].txt']],
  [['a[12].txt'], ['a1.txt']],
  [['{2,10}.csv'], ['2.csv', '10.csv']],
  [['site [n]/*.csv'], ['site [n]/b.csv']],
  [['site*'], ['site [n]']],
  [['**/?.csv'], ['2.csv', 'site [n]/b.csv']],
  [
    ['10.csv', '*.csv', 'link.tsv'],
    ['10.csv', '2.csv'],
  ],
  [
    ['missing.csv', '*.pdf'],
    ['missing.csv', '*.pdf'],
  ],
])('expands %j', async (patterns, expected) => {
  const paths = await expandFilePatterns(patterns, { cwd, excludeDirectories: ['@eaDir'] });
  expect(paths).toEqual(expected.map((name) => join(cwd, name)));
});

it('finds a name in another Unicode normalization form', async () => {
  const [path] = await expandFilePatterns(['caf\u00E9*'], { cwd });
  expect(path.normalize()).toBe(join(cwd, 'caf\u00E9.md'));
});

it('keeps relative and absolute patterns in their form without cwd', async () => {
  for (const base of [cwd, relative('.', cwd)])
    expect(await expandFilePatterns([join(base, '1*.csv')])).toEqual([join(base, '10.csv')]);
});
