import { appendFileSync, lstatSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import {
  checkExamples,
  checkExamplesDestination,
  readExamples,
  writeEntities,
  writeExamples,
  writeGraph,
  writeTriples,
} from '../src/index.js';
import { createFile, tempDirectory, createPath } from './files.js';

const word = fc.string({
  unit: fc.constantFrom(...'aB0=-\'",;中😀𠮷'),
  minLength: 1,
  maxLength: 4,
});
const filler = fc.string({ unit: fc.constantFrom(...'a ",|\t\n\r😀{'), maxLength: 5 });
const optionalWord = fc.option(word, { nil: undefined });
const input = fc
  .tuple(filler, word, filler, word, filler, optionalWord, optionalWord, optionalWord, optionalWord)
  .map(([before, head, between, tail, after, relation, id, type, note]) => ({
    text: before + head + between + tail + after,
    h: { name: head, type },
    t: { name: tail },
    relation,
    id,
    extra: note === undefined ? undefined : { note },
  }));

it.each(['jsonl', 'txt', 'csv', 'tsv', 'xlsx'])(
  'reads back what it wrote as %s',
  async (extension) => {
    const property = fc.property(fc.array(input, { minLength: 1, maxLength: 8 }), async (rows) => {
      const examples = checkExamples(rows);
      const file = createPath(extension);
      await writeExamples(file, examples);
      const result = await readExamples(file);
      expect(result.examples.map((example) => ({ ...example, line: undefined }))).toEqual(examples);
      expect(result.warnings).toEqual([]);
    });
    await fc.assert(property, { seed: 1, numRuns: 30 });
  },
);

it('writes further fields, over those of the source', async () => {
  const extra = { score: 'old', text: 'raw', 'h.id': 'Q1', tags: ['x'] };
  const [example] = checkExamples([
    { text: 'a b', h: { name: 'a' }, t: { name: 'b' }, line: 3, extra },
  ]);
  const [json, csv] = [createPath('jsonl'), createPath('csv')];
  for (const file of [json, csv]) await writeExamples(file, [{ ...example, score: 0.5 }]);
  expect(JSON.parse(readFileSync(json, 'utf8'))).toEqual({
    text: 'a b',
    h: { name: 'a', pos: [0, 1], id: 'Q1' },
    t: { name: 'b', pos: [2, 3] },
    score: 0.5,
    source_text: 'raw',
    tags: ['x'],
  });
  expect(readFileSync(csv, 'utf8').trim().split('\r\n')).toEqual([
    'sentence,relation,head,head_offset,tail,tail_offset,score,text,h.id,tags',
    'a b,,a,0,b,2,0.5,raw,Q1,"[""x""]"',
  ]);
});

it('never replaces an input, even through a link', async () => {
  const [file, link] = [createFile('original', 'jsonl'), createPath('jsonl')];
  symlinkSync(file, link);
  await expect(writeExamples(file, [], { inputs: [link] })).rejects.toMatchObject({
    code: 'UNSAFE_OUTPUT',
  });
  expect(readFileSync(file, 'utf8')).toBe('original');
});

it('rejects a bad destination up front', async () => {
  const directoryPath = createPath('csv');
  mkdirSync(directoryPath);
  for (const file of [createPath('pdf'), join(tempDirectory, 'missing', 'a.csv'), directoryPath]) {
    await expect(checkExamplesDestination(file, [])).rejects.toMatchObject({
      code: 'INVALID_OPTION',
    });
  }
});

const examples = checkExamples([{ text: 'a b', h: { name: 'a' }, t: { name: 'b' } }]);
const graph = { entities: [{ id: 'a', name: 'a', aliases: [] }], triples: [] };
const unsafeOutput = { code: 'UNSAFE_OUTPUT' };

describe.each([
  ['writeExamples', 'jsonl', (file, options) => writeExamples(file, examples, options)],
  ['writeExamples', 'csv', (file, options) => writeExamples(file, examples, options)],
  ['writeTriples', 'csv', (file, options) => writeTriples(file, [], options)],
  ['writeEntities', 'csv', (file, options) => writeEntities(file, graph.entities, options)],
  ...['ttl', 'csv', 'tsv'].map((extension) => [
    'writeGraph',
    extension,
    (file, options) => writeGraph(file, graph, options),
  ]),
])('%s to .%s', (_, extension, write) => {
  it('replaces its own output, and an edited one only with overwrite', async () => {
    const file = createPath(extension);
    await write(file);
    await write(file);
    appendFileSync(file, 'edited');
    await expect(write(file)).rejects.toMatchObject(unsafeOutput);
    expect(readFileSync(file, 'utf8')).toContain('edited');
    await write(file, { overwrite: true });
    expect(readFileSync(file, 'utf8')).not.toContain('edited');
  });

  it("keeps the user's file, and an input that a pattern names even with overwrite", async () => {
    const file = createFile('original', extension);
    await expect(write(file)).rejects.toMatchObject(unsafeOutput);
    const inputs = [join(tempDirectory, `*.${extension}`)];
    await expect(write(file, { inputs, overwrite: true })).rejects.toMatchObject(unsafeOutput);
    expect(readFileSync(file, 'utf8')).toBe('original');
  });

  it('writes through a symbolic link', async () => {
    const [target, link] = [createFile('', extension), createPath(extension)];
    symlinkSync(target, link);
    await write(link);
    expect(lstatSync(link).isSymbolicLink()).toBe(true);
    expect(readFileSync(target, 'utf8')).not.toBe('');
  });
});

it('checks for an existing file up front', async () => {
  const file = createFile('original', 'jsonl');
  await expect(checkExamplesDestination(file)).rejects.toMatchObject(unsafeOutput);
  await checkExamplesDestination(file, [], { overwrite: true });
});

it.each(['jsonl', 'csv', 'xlsx'])(
  'keeps result fields apart from the label in %s',
  async (extension) => {
    const file = createPath(extension);
    await writeExamples(file, [{ ...examples[0], relation: '0', predicted: '0', given: 'owns' }]);
    expect((await readExamples(file)).examples).toMatchObject([
      { relation: '0', extra: { predicted: '0', given: 'owns' } },
    ]);
  },
);
