import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { createTempDirectory, slowTest } from '@fewlabel/test-kit';
import { expect, it } from 'vitest';

const BIN = fileURLToPath(new URL('../bin/fewlabel.js', import.meta.url));
const DICTIONARY =
  '<TEI><entry><form>青鷺仙</form><sense><def>又名碧羽仙。</def></sense></entry></TEI>';

function createCli() {
  const cwd = createTempDirectory();
  const runCommand = (line) =>
    spawnSync(process.execPath, [BIN, ...line.split(' ')], { cwd, encoding: 'utf8' });
  const runJson = (line) => JSON.parse(runCommand(`${line} --json`).stdout);
  return { path: (name) => join(cwd, name), runCommand, runJson };
}

it('builds a corpus, counts it, and labels new text with its triples', () => {
  const { path, runCommand, runJson } = createCli();
  writeFileSync(path('d.xml'), DICTIONARY);
  const built = runCommand('thangka build --dictionary d.xml --out corpus');
  expect(built.stdout).toContain('CC BY-SA 2.5 TW');
  expect(built.stderr).toContain('not in this edition');

  const { files } = runJson('thangka stats corpus/distant.jsonl corpus/gold.jsonl');
  const goldLines = readFileSync(path('corpus/gold.jsonl'), 'utf8').trim().split('\n');
  expect(files.map(({ rows }) => rows)).toEqual([1, goldLines.length]);

  writeFileSync(path('notes.txt'), '我把青鹭仙错写成了碧羽仙。');
  runCommand('relext label notes.txt --triples corpus/triples.jsonl --out notes.jsonl');
  expect(JSON.parse(readFileSync(path('notes.jsonl'), 'utf8')).relation).toBe('别称');
});

slowTest('builds without any download, and ends with status 2 on a leak or an edited file', () => {
  const { path, runCommand, runJson } = createCli();
  expect(runJson('thangka build --out corpus').licence).toBe('MIT');
  expect(runJson('thangka validate corpus/gold.jsonl --test corpus/test-written.jsonl').valid).toBe(
    true,
  );

  const leaking = runCommand('thangka validate corpus/gold.jsonl --test corpus/gold.jsonl');
  expect(leaking.status).toBe(2);
  expect(leaking.stdout).toContain('corpus/gold.jsonl, row 1: its sentence is in the test set');

  writeFileSync(path('corpus/gold.jsonl'), 'mine');
  expect(runCommand('thangka build --out corpus').status).toBe(2);
  expect(readFileSync(path('corpus/gold.jsonl'), 'utf8')).toBe('mine');
  expect(runCommand('thangka build --out corpus --overwrite').status).toBe(0);
  expect(readFileSync(path('corpus/gold.jsonl'), 'utf8')).not.toBe('mine');
});

it('expands file patterns without a shell', () => {
  const { runCommand, runJson } = createCli();
  runCommand('thangka build --out corpus');
  expect(runJson('thangka stats corpus/g*.jsonl').files).toMatchObject([
    { file: join('corpus', 'gold.jsonl') },
  ]);
  expect(runJson('thangka validate corpus/g*.jsonl --test corpus/test*.jsonl').valid).toBe(true);
});
