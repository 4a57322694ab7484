import { createHash } from 'node:crypto';
import { appendFileSync, lstatSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { readEntities, readTriples } from '@fewlabel/relation-data';
import { describe, expect, it } from 'vitest';
import { resolveSample, type SampleRow } from '../src/bundled/evaluation-sample.js';
import { buildCorpus, loadThangkaExamples, validateFiles, writeCorpus } from '../src/index.js';
import { readDictionary } from '../src/sources/dingfubao.js';
import { DICTIONARY, createDirectory, createTei } from './fixtures.js';

const MAHAVYUTPATTI = JSON.stringify([
  { source_title: 'A test' },
  {
    s: '青鷺仙',
    n: 'Sanskrit equivalent: nīlabakaḥ (bakaḥ), Tibetan: bya sngon, Tibetan script: བྱ་སྔོན་',
  },
]);
const createNtiRow = (name: string, notes: string) =>
  ['1', name, ...Array(12).fill('\\N'), notes, '1'].join('\t');
const NTI = `# A test\n${createNtiRow('青鹭仙', "Sanskrit equivalent: nīlabaka, or: baka, Tibetan: bya sngon. Named in the tale; a bird (X 'y')")}\n`;
const createSources = () =>
  createDirectory({ 'd.xml': DICTIONARY, 'm.json': MAHAVYUTPATTI, 'n.tsv': NTI });

describe('buildCorpus', () => {
  it('labels sentences with the triples of the entire dictionary, by the longest name', async () => {
    const { distant, warnings } = await buildCorpus({ dictionary: createSources()('d.xml') });
    const related = distant.filter(({ relation }) => relation !== 'NA');
    expect(related.map(({ text, h, t, relation }) => [text, h.pos, relation, t.name])).toEqual([
      ['青鷺仙：Nīlabaka，又名碧羽仙，略稱鷺仙。', [0, 3], '梵文', 'Nīlabaka'],
      ['青鷺仙：Nīlabaka，又名碧羽仙，略稱鷺仙。', [0, 3], '别称', '碧羽仙'],
      ['青鷺仙：Nīlabaka，又名碧羽仙，略稱鷺仙。', [0, 3], '简称', '鷺仙'],
      ['畫記曰：「青鷺仙立於左，碧羽仙立於右。」', [5, 8], '别称', '碧羽仙'],
      ['尼羅婆迦：譯曰青鷺。', [0, 4], '梵意译', '青鷺'],
      ['𠀀山童子：為青鷺仙之化身。', [6, 9], '化身', '𠀀山童子'],
    ]);
    expect(warnings).toEqual([expect.stringContaining('not in this edition')]);
  });

  it('merges the sources of a triple across scripts', async () => {
    const path = createSources();
    const { triples } = await buildCorpus({
      dictionary: path('d.xml'),
      mahavyutpatti: path('m.json'),
      nti: [path('n.tsv')],
    });
    const foreign = triples.filter(
      ({ head, relation }) => /^青.仙$/.test(head) && /文$/.test(relation),
    );
    expect(Object.fromEntries(foreign.map(({ tail, sources }) => [tail, sources]))).toEqual({
      nīlabakaḥ: ['mahavyutpatti'],
      'bya sngon': ['mahavyutpatti', 'nti'],
      'བྱ་སྔོན': ['mahavyutpatti'],
      nīlabaka: ['nti', 'dingfubao'],
      baka: ['nti'],
    });
  });

  it('samples by the seed, and keeps at most perRelation rows', async () => {
    const names = Array.from({ length: 60 }, (_, i) => String.fromCodePoint(0x9a6d + 7 * i));
    const entries = Object.fromEntries(names.map((name) => [`${name}鷺`, `青${name}鷺仙之略。`]));
    const dictionary = createDirectory({ 'd.xml': createTei(entries) })('d.xml');
    const buildDistantRows = async (options) =>
      (await buildCorpus({ dictionary, ...options })).distant;
    const reversed = (await buildDistantRows({})).filter(({ relation }) => relation === 'NA');
    expect(reversed.length).toBeGreaterThan(0);
    expect(reversed.every(({ h, t }) => t.name === `青${h.name}仙`)).toBe(true);

    const sampled = await buildDistantRows({ perRelation: 2 });
    expect(sampled.map(({ relation }) => relation).sort()).toEqual([
      'NA',
      'NA',
      'NA',
      'NA',
      '简称',
      '简称',
    ]);
    expect(await buildDistantRows({ perRelation: 2 })).toEqual(sampled);
    expect(await buildDistantRows({ perRelation: 2, seed: 1 })).not.toEqual(sampled);
  });

  it('excludes a distant row whose pair is in a test set, in whichever script', async () => {
    const { writtenTest } = await buildCorpus();
    const { h, t } = writtenTest.find(({ relation }) => relation === '别称')!;
    const dictionary = createDirectory({ 'd.xml': createTei({ [t.name]: `又名${h.name}。` }) })(
      'd.xml',
    );
    expect((await buildCorpus({ dictionary, evaluation: false })).distant).toHaveLength(1);
    expect((await buildCorpus({ dictionary })).distant).toEqual([]);
  });

  it.each([
    ['dictionary', '<TEI><entry>', /well-formed/],
    ['dictionary', '<html/>', /not a TEI dictionary/],
    ['dictionary', Uint8Array.of(0x50, 0x4b, 0xff, 0xfe), /UTF-8/],
    ['mahavyutpatti', '{"s": 1}', /JSON list/],
    ['mahavyutpatti', '[]', /no Sanskrit or Tibetan/],
    ['nti', 'a,b,c', /tab-separated/],
  ])('rejects a wrong %s file', async (option, content, message) => {
    const file = createDirectory({ source: content })('source');
    await expect(buildCorpus({ [option]: option === 'nti' ? [file] : file })).rejects.toMatchObject(
      {
        code: 'UNREADABLE_FILE',
        location: { file },
        message: expect.stringMatching(message),
      },
    );
  });

  it('rejects missing files and unknown options, and aborts on a signal', async () => {
    const path = createSources();
    await expect(buildCorpus({ dictionary: path('none.xml') })).rejects.toThrow('no such file');
    await expect(buildCorpus({ dictionary: path() })).rejects.toThrow('not a directory');
    await expect(buildCorpus({ dictonary: 'd' })).rejects.toMatchObject({
      code: 'INVALID_OPTION',
    });
    const controller = new AbortController();
    const onProgress = () => controller.abort(new Error('stopped'));
    await expect(
      buildCorpus({ dictionary: path('d.xml'), signal: controller.signal, onProgress }),
    ).rejects.toThrow('stopped');
  });
});

it('finds a stored row again, unless its sentence has changed', async () => {
  const senses = await readDictionary(createSources()('d.xml'));
  const text = '𠀀山童子：為青鷺仙之化身。';
  const check = createHash('sha256').update(text).digest('hex').slice(0, 6);
  const row: SampleRow = {
    entry: 4,
    sense: 1,
    span: [0, 8],
    headed: true,
    check,
    h: [6, 9],
    t: [0, 4],
    distant: 'NA',
    relation: '化身',
    split: 'test',
  };
  const { gold, test } = resolveSample([row, { ...row, entry: 3 }, { ...row, entry: 9 }], senses);
  expect(gold).toEqual([]);
  expect(test).toMatchObject([
    { text, h: { name: '青鷺仙' }, t: { name: '𠀀山童子' }, relation: '化身' },
  ]);
});

describe('writeCorpus', () => {
  it('writes files that read back, with the credit and licence of what was used', async () => {
    const path = createSources();
    const corpus = await buildCorpus({ dictionary: path('d.xml') });
    await writeCorpus(path('a/b'), corpus);
    const { examples } = await loadThangkaExamples(path('a/b/distant.jsonl'));
    expect(examples).toMatchObject(corpus.distant);
    expect(await readTriples(path('a/b/triples.jsonl'))).toHaveLength(corpus.triples.length);
    expect(await readEntities(path('a/b/entities.csv'))).toHaveLength(corpus.entities.length);
    expect(
      await validateFiles([path('a/b/gold.jsonl'), path('a/b/distant.jsonl')], {
        test: [path('a/b/test-written.jsonl')],
      }),
    ).toMatchObject({ valid: true, problems: [] });
    const credits = readFileSync(path('a/b/CREDITS.md'), 'utf8');
    expect(credits).toMatch(/under CC BY-SA 2\.5 TW[^]*丁福保/);
    expect(credits).not.toContain('Nan Tien');
  });

  it("replaces its own files, drops stale ones, and keeps the user's", async () => {
    const path = createSources();
    await writeCorpus(path(), await buildCorpus({ dictionary: path('d.xml') }));
    const { licence } = await writeCorpus(path(), await buildCorpus());
    expect(licence).toBe('MIT');
    expect(readdirSync(path()).sort().join(' ')).toBe(
      'CREDITS.md corpus.json d.xml entities.csv gold.jsonl m.json n.tsv test-written.jsonl triples.jsonl',
    );
  });

  it('does not replace a file that it did not write, or that was edited', async () => {
    const corpus = await buildCorpus();
    for (const name of ['test.jsonl', 'corpus.json']) {
      const path = createDirectory({ [name]: 'mine' });
      await expect(writeCorpus(path(), corpus)).rejects.toMatchObject({ code: 'UNSAFE_OUTPUT' });
      await expect(writeCorpus(path(name), corpus)).rejects.toMatchObject({
        code: 'INVALID_OPTION',
      });
      expect(readdirSync(path())).toEqual([name]);
    }
    const path = createDirectory();
    await writeCorpus(path(), corpus);
    appendFileSync(path('gold.jsonl'), '\n');
    await expect(writeCorpus(path(), corpus)).rejects.toMatchObject({
      location: { file: path('gold.jsonl') },
    });
  });

  it('replaces such files with overwrite, but deletes none that no build wrote', async () => {
    const path = createDirectory({ 'gold.jsonl': 'mine', 'test.jsonl': 'mine' });
    await writeCorpus(path(), await buildCorpus(), { overwrite: true });
    expect(readFileSync(path('gold.jsonl'), 'utf8')).not.toBe('mine');
    expect(readFileSync(path('test.jsonl'), 'utf8')).toBe('mine');
  });

  it('writes through a symbolic link, in a rebuild too', async () => {
    const [corpus, path, otherPath] = [
      await buildCorpus(),
      createDirectory(),
      createDirectory({ target: '' }),
    ];
    symlinkSync(otherPath('target'), path('gold.jsonl'));
    await writeCorpus(path(), corpus);
    await writeCorpus(path(), corpus);
    expect(lstatSync(path('gold.jsonl')).isSymbolicLink()).toBe(true);
    expect((await loadThangkaExamples(otherPath('target'))).examples).toHaveLength(
      corpus.gold.length,
    );
  });
});
