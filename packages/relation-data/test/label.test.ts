// Distant labelling, from sentences and names up to complete documents.
import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { checkExamples, entityId, labelTexts, nameKey, NameMatcher } from '../src/index.js';
import { readDocuments, readEntities, readTriples, splitSentences } from '../src/index.js';
import type { LabelOptions } from '../src/index.js';
import { createFile, tempDirectory } from './files.js';

const createTriple = (head: string, relation: string, tail: string) => ({ head, relation, tail });
const sliceCodePoints = (text: string, start: number, end: number) =>
  [...text].slice(start, end).join('');

async function listLabels(text: string, options: LabelOptions) {
  const { examples } = await labelTexts([text], { negatives: 0, ...options });
  return examples.map(({ h, relation, t }) => `${h.name} ${relation} ${t.name}`);
}

function createMatcher(names: readonly string[]) {
  const matcher = new NameMatcher<string>();
  for (const name of names) matcher.ensure(name, () => name);
  return matcher;
}

describe('sentences', () => {
  it.each([
    [['画师问：“颜料磨好了吗？”', '徒弟点头。', '好！']],
    [['Dr. Li met J. K. Rao of Acme Inc. in St. Louis. ', 'It cost $3.50, e.g. for tea.']],
    [['She moved to the U.S. ', 'The U.S. Army hired her. ', '"Why?" he asked. ', 'See Fig. 2.']],
    [['Open example.com now.[3] ', 'Then rest']],
    [['他来了.', '她走了!', '版本是2.5。']],
    [['A heading\r\n', '1. First item\n', '2. Second item\n\n', '标题\n', '正文。']],
    [['The painter ground the malachite for a whole week before\r\nTashi came. ', 'He left.']],
  ])('splits %j', (segments) => {
    const texts = splitSentences(segments.join('')).map(({ text }) => text);
    expect(texts).toEqual(segments.map((segment) => segment.trim()));
  });

  it('takes lines as they are when asked', () => {
    expect(splitSentences('One. Two,\nthree', { byLine: true })).toEqual([
      { text: 'One. Two,', offset: 0 },
      { text: 'three', offset: 10 },
    ]);
  });

  it('loses nothing, bounds the length, and gives offsets in code points', async () => {
    const fragments = ['𠮷', '。', '. ', 'Ab', '\r\n', '\n', ' ', '”', '，', '𠮷'.repeat(333), 'x'];
    const texts = fc
      .array(fc.constantFrom(...fragments), { maxLength: 40 })
      .map((all) => all.join(''));
    const property = fc.property(texts, (text) => {
      const sentences = splitSentences(text);
      const joined = sentences.map((sentence) => sentence.text).join('');
      expect(joined.replace(/\s/g, '')).toBe(text.replace(/\s/g, ''));
      for (const { text: sentenceText, offset } of sentences) {
        expect(sliceCodePoints(text, offset, offset + [...sentenceText].length)).toBe(sentenceText);
        expect(sentenceText.length).toBeLessThanOrEqual(1000);
      }
    });
    await fc.assert(property, { seed: 1, numRuns: 200 });
  });
});

describe('names', () => {
  it.each([
    ['千手观音', '千手觀音'],
    ['乾闼婆', '乾闥婆'],
    ['毗卢遮那', '毘盧遮那'],
    ['这里', '這裡'],
    ['观音', '观\r\n音'],
    ['Tārā', 'TĀRĀ'.normalize('NFD')],
    ["O'Neil Co", 'Ｏ’Neil\u00a0\n co'],
    ['Bolt', 'Bo\u00adlt'],
  ])('finds %s written as %j', (name, surfaceForm) => {
    expect(nameKey(surfaceForm)).toBe(nameKey(name));
    expect(createMatcher([name]).find(`（${surfaceForm}）`)).toEqual([
      { span: [1, 1 + surfaceForm.length], value: name },
    ]);
  });

  it('respects word boundaries, accents and acronyms', () => {
    const found = createMatcher(['art', 'US', 'bala', 'IBM', 'Acme']).find(
      'party artist us balā 用IBM的 US art Acme™',
    );
    expect(found.map(({ value }) => value)).toEqual(['IBM', 'US', 'art', 'Acme']);
  });

  it('agrees with a search for every name at every offset', async () => {
    const word = (maxLength: number) =>
      fc.string({ unit: fc.constantFrom('甲', '乙', '丙'), minLength: 1, maxLength });
    const property = fc.property(fc.array(word(5)), word(40), (names, text) => {
      const all = [...text].flatMap((_, index) =>
        names
          .filter((name) => text.startsWith(name, index))
          .map((name) => [index, index + name.length]),
      );
      const outer = all.filter(
        ([a, b]) => !all.some(([c, d]) => c <= a && b <= d && d - c > b - a),
      );
      const expectedSpans: number[][] = [];
      for (const [a, b] of outer.sort(([a, b], [c, d]) => d - c - (b - a)))
        if (expectedSpans.every(([c, d]) => b <= c || d <= a)) expectedSpans.push([a, b]);
      const found = createMatcher(names).find(text);
      expect(found.map(({ span }) => span)).toEqual(expectedSpans.sort(([a], [b]) => a - b));
    });
    await fc.assert(property, { seed: 2, numRuns: 500 });
  });

  it('holds thousands of names', () => {
    const names = Array.from({ length: 5000 }, (_, index) => `name ${index}`);
    const found = createMatcher(names).find(names.join(', '));
    expect(found.map(({ value }) => value)).toEqual(names);
  });
});

describe('labelTexts', () => {
  const triples = [createTriple('观音', '别称', '观自在')];

  it.each([
    '这幅唐卡正中是千手观音，题记里另抄了一段观自在的赞文。',
    '這幅唐卡正中是千手觀音，題記裡另抄了一段觀自在的讚文。',
    '殿里最大千手观音像的背后写着观自在三个字。',
  ])('does not match 观音 inside a known 千手观音 in %s', async (text) => {
    expect(await listLabels(text, { triples })).toHaveLength(1);
    const entities = [{ name: '千手观音' }, { name: '大千' }];
    expect(await listLabels(text, { triples, entities })).toEqual([]);
    const longer = createTriple('千手观音', '别称', '大悲观音');
    expect(await listLabels(text, { triples: [...triples, longer] })).toEqual([]);
  });

  it('still matches the shorter name where it occurs alone', async () => {
    const text = '观自在与千手观音同在一幅画上，前者就是观音。';
    const { examples } = await labelTexts([text], { triples, entities: [{ name: '千手观音' }] });
    expect(examples[0]).toMatchObject({ relation: '别称', h: { name: '观音', pos: [19, 21] } });
  });

  it('points into the original, across scripts, aliases and rare characters', async () => {
    const text = '𠮷日。\r\n🙏觀世音又稱觀自在。';
    const entities = [{ name: '观音', aliases: ['观世音'], type: '菩萨', id: 'Q1' }];
    const { examples } = await labelTexts([{ id: 'page', text }], { triples, entities });
    expect(examples).toEqual([
      {
        text: '🙏觀世音又稱觀自在。',
        h: { name: '觀世音', pos: [1, 4], type: '菩萨' },
        t: { name: '觀自在', pos: [6, 9] },
        relation: '别称',
        extra: {
          document: 'page',
          offset: 5,
          'h.id': 'Q1',
          'h.entity': '观音',
          't.id': entityId('觀自在'),
          't.entity': '观自在',
        },
      },
    ]);
    expect(checkExamples(examples)).toEqual(examples);
  });

  it('labels a triple between two names of one entity by those names only', async () => {
    const entities = [{ name: '观音', aliases: ['观自在', '观世音'] }];
    const text = '观自在即观音。观世音即观音。';
    expect(await listLabels(text, { triples, entities, negatives: 9 })).toEqual([
      '观音 别称 观自在',
    ]);
  });

  it('tries every entity of a shared alias, and gives each relation of a pair once', async () => {
    const entities = ['Ann Lee', 'Bo Lee'].map((name) => ({ name, aliases: ['Lee'] }));
    const knownTriples = ['founded', 'Founded', 'leads'].map((name) =>
      createTriple('Bo Lee', name, 'Yahoo! Japan'),
    );
    const rows = await listLabels('Lee said Lee runs Yahoo! Japan.', {
      triples: knownTriples,
      entities,
    });
    expect(rows).toEqual(['Lee founded Yahoo! Japan', 'Lee leads Yahoo! Japan']);
  });

  it('samples "no relation" pairs evenly, by the seed, and never from a triple', async () => {
    const texts = Array.from({ length: 200 }, () => 'Acme, Bolt and Cog met.');
    const options = {
      triples: [createTriple('Bolt', 'owns', 'Acme')],
      entities: [{ name: 'Cog' }],
    };
    const sampleNegatives = async (seed: number, negatives = 0.5) =>
      (await labelTexts(texts, { ...options, negatives, seed })).examples.filter(
        ({ relation }) => relation === 'NA',
      );
    const sampled = await sampleNegatives(1);
    expect(sampled).toHaveLength(100);
    expect(new Set(sampled.map(({ h, t }) => `${h.name} ${t.name}`))).toEqual(
      new Set(['Acme Cog', 'Cog Acme', 'Bolt Cog', 'Cog Bolt']),
    );
    const early = sampled.filter(({ extra }) => Number(extra.document) <= 100);
    expect(Math.abs(early.length - 50)).toBeLessThan(15);
    expect(await sampleNegatives(1)).toEqual(sampled);
    expect(await sampleNegatives(2)).not.toEqual(sampled);
    expect(await sampleNegatives(1, 99)).toHaveLength(400);
  });

  it('accepts any other label for "no relation"', async () => {
    const options = { triples, entities: [{ name: '文殊' }], noRelation: '0' };
    const { examples } = await labelTexts(['观音即观自在。文殊与观音。'], options);
    expect(examples.map(({ relation }) => relation)).toEqual(['别称', '0']);
  });

  it('rejects bad input, and aborts on a signal', async () => {
    await expect(labelTexts('text', { triples })).rejects.toThrow('an iterable of documents');
    await expect(labelTexts([], { triples: [createTriple('a', 'r', ' ')] })).rejects.toThrow(
      'row 1: the tail is missing',
    );
    await expect(labelTexts([], { triples, noRelation: '别称' })).rejects.toThrow('noRelation');
    const entities = ['x', 'y'].map((type) => ({ name: 'a', type }));
    await expect(labelTexts([], { triples, entities })).rejects.toThrow('has the types');
    const signal = AbortSignal.abort(new Error('stopped'));
    await expect(labelTexts(['a'], { triples, signal })).rejects.toThrow('stopped');
  });
});

describe('files', () => {
  async function readAllDocuments(...files: string[]) {
    const documents = [];
    for await (const document of readDocuments(files)) documents.push(document);
    return documents;
  }

  it('reads triples and entities as people save them', async () => {
    const table = createFile(
      '\uFEFFOur facts\r\n\r\nSubject;Object;Rel\r\n 007 ;Bolt;owns\r\n',
      'csv',
    );
    expect(await readTriples(table)).toEqual([createTriple('007', 'owns', 'Bolt')]);
    const expected = [{ name: '观音', aliases: ['观世音', '观自在'] }];
    for (const [content, extension] of [
      ['名称,别名\n观音,观世音；观自在\n', 'csv'],
      ['{"name":"观音","aliases":["观世音","观自在"]}', 'jsonl'],
      ['\n观音\t观世音|观自在\r\n', 'txt'],
      ['name\taliases\n观音\t观世音、观自在', 'txt'],
    ])
      expect(await readEntities(createFile(content, extension))).toEqual(expected);
  });

  it('reads documents from text files and tables', async () => {
    const [plain, table] = [
      createFile('\uFEFFOne.'),
      createFile('id,text\na,Two.\n,Three.\n', 'csv'),
    ];
    expect(await readAllDocuments(plain, table)).toEqual([
      { id: plain, text: 'One.' },
      { id: 'a', text: 'Two.' },
      { id: `${table}:3`, text: 'Three.' },
    ]);
  });

  it('expands file patterns without a shell, and reads each file once', async () => {
    const files = ['One.', 'Two.'].map((text) => createFile(text, 'note'));
    const documents = await readAllDocuments(files[0], join(tempDirectory, '*.note'));
    expect(documents.map(({ text }) => text)).toEqual(['One.', 'Two.']);
    await expect(readAllDocuments(join(tempDirectory, '*.none'))).rejects.toMatchObject({
      code: 'UNREADABLE_FILE',
    });
  });

  it('names the cause of a file that cannot be used', async () => {
    await expect(readTriples(createFile('Acme\towns\tBolt\n', 'tsv'))).rejects.toThrow(
      'header row',
    );
    await expect(readTriples(createFile('head,relation,tail\na,,b\n', 'csv'))).rejects.toThrow(
      'row 2: the relation is missing',
    );
    await expect(readAllDocuments(createFile('{\\rtf1', 'rtf'))).rejects.toThrow('plain text');
    await expect(readAllDocuments(createFile(Buffer.from('One', 'utf16le')))).rejects.toThrow(
      'UTF-16',
    );
  });
});
