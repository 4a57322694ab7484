import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Linter } from 'eslint';
import tseslint from 'typescript-eslint';
import { expect, it, onTestFinished } from 'vitest';
import { noImportCycle } from '../no-import-cycle.mjs';
import { vocabulary } from '../vocabulary.mjs';

function lintFiles(files, rule, ...options) {
  const directory = mkdtempSync(join(tmpdir(), 'fewlabel-'));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(directory, name), text);
  const [[name, text]] = Object.entries(files);
  const config = {
    files: ['**/*.ts'],
    languageOptions: { parser: tseslint.parser },
    plugins: { local: { rules: { rule } } },
    rules: { 'local/rule': ['error', ...options] },
  };
  const errors = new Linter({ cwd: directory }).verify(text, config, join(directory, name));
  return errors.map(({ message }) => message);
}

it('rejects a cycle that passes through a type-only import', () => {
  const files = { 'a.ts': "import './b.js';", 'b.ts': "export * from './c.js';" };
  expect(lintFiles({ ...files, 'c.ts': '' }, noImportCycle)).toEqual([]);
  expect(
    lintFiles({ ...files, 'c.ts': "import type { A } from './a.js';" }, noImportCycle),
  ).toEqual(['Import cycle: b.ts -> c.ts -> a.ts']);
});

it.each([
  ['const outputFolder = 1;', /"folder" in "outputFolder".*use directory/],
  ['function check(wanted) {}', /"wanted"/],
  ['interface Report { readonly rarities: number[] }', /use IDF/],
  ['const kindOf = () => 1;', /verb and a noun/],
])('rejects %s', (code, message) => {
  expect(lintFiles({ 'a.ts': code }, vocabulary)).toEqual([expect.stringMatching(message)]);
});

it('accepts documented names, stored keys and words that only contain a rejected one', () => {
  const code = 'function openDesk(placeholder) { return { ledger: placeholder.replace() }; }';
  expect(lintFiles({ 'a.ts': code }, vocabulary, ['openDesk'])).toEqual([]);
});
