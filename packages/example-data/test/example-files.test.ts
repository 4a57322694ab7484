import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { labelTexts, readDocuments, readExamples, readTriples } from '@fewlabel/relation-data';
import { createTempDirectory } from '@fewlabel/test-kit';
import { expect, it, onTestFinished, vi } from 'vitest';
// The build copies the reports next to the compiled code.
import { writeExampleFiles } from '../dist/index.js';

const readLines = (file: string) => readFileSync(file, 'utf8').trim().split(/\r?\n/);

it('writes disjoint hazard reports, and calls them synthetic', async () => {
  const directory = join(createTempDirectory(), 'new');
  expect((await writeExampleFiles('hazard', directory)).synthetic).toBe(true);
  const [taxonomy, unlabelled, archive, test] = ['taxonomy', 'reports', 'archive', 'test'].map(
    (name) => readLines(join(directory, `${name}.csv`)),
  );
  expect([taxonomy, archive, test].map(({ length }) => length - 1)).toEqual([8, 900, 300]);
  expect(new Set([...archive, ...test].map((line) => line.split(',')[0])).size).toBe(1201);
  expect(archive.map((line) => line.slice(0, line.lastIndexOf(',')))).toEqual(unlabelled);
  expect(readFileSync(join(directory, 'README-hazard.md'), 'utf8')).toContain('Synthetic');
});

it('writes relation files whose test pairs are in no training row', async () => {
  const directory = createTempDirectory();
  expect((await writeExampleFiles('relations', directory)).synthetic).toBe(true);
  const triples = await readTriples(join(directory, 'known.csv'));
  const distant = await labelTexts(readDocuments([join(directory, 'notes.txt')]), { triples });
  const gold = await readExamples(join(directory, 'gold.jsonl'), { labelled: true });
  const test = await readExamples(join(directory, 'test.jsonl'), { labelled: true });
  expect([distant.counts.sentences, gold.examples.length, test.examples.length]).toEqual([
    400, 60, 100,
  ]);
  expect(distant.counts.matchedTriples).toBe(triples.length);
  const getPair = ({ h, t }) => [h.name.toLowerCase(), t.name.toLowerCase()].sort().join();
  const trainingPairs = new Set([...distant.examples, ...gold.examples].map(getPair));
  expect(test.examples.filter((example) => trainingPairs.has(getPair(example)))).toEqual([]);
  expect(new Set(test.examples.map(({ relation }) => relation)).size).toBe(5);
});

it('writes every video that the tags name', { timeout: 300_000 }, async () => {
  const directory = createTempDirectory();
  const { files } = await writeExampleFiles('video', directory);
  expect(readdirSync(directory).sort()).toEqual(files.map(({ name }) => name).sort());
  const videos = readLines(join(directory, 'tags.csv'))
    .slice(1)
    .map((line) => line.split(',')[0]);
  expect(videos).toHaveLength(8);
  for (const name of [...videos, 'monday.mp4', 'tuesday.mp4'])
    expect(readFileSync(join(directory, name)).toString('latin1', 4, 8)).toBe('ftyp');
});

it('names ffmpeg when it is missing', async () => {
  const directory = createTempDirectory();
  vi.stubEnv('PATH', directory);
  onTestFinished(() => void vi.unstubAllEnvs());
  await expect(writeExampleFiles('video', directory)).rejects.toMatchObject({
    code: 'MISSING_PROGRAM',
  });
});

it("writes nothing if one file is the user's, unless overwrite is set", async () => {
  const directory = createTempDirectory();
  writeFileSync(join(directory, 'new.txt'), 'mine');
  await expect(writeExampleFiles('relations', directory)).rejects.toMatchObject({
    code: 'UNSAFE_OUTPUT',
  });
  expect(readdirSync(directory)).toEqual(['new.txt']);
  await writeExampleFiles('relations', directory, { overwrite: true });
  await writeExampleFiles('relations', directory);
  expect(readFileSync(join(directory, 'new.txt'), 'utf8')).not.toBe('mine');
});
