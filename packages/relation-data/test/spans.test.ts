import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import {
  checkExamples,
  createNoRelationPredicate,
  isNoRelation,
  labelKey,
  splitAtEntities,
} from '../src/index.js';

function locateNames(text: string, head: string, tail: string) {
  const [{ h, t }] = checkExamples([{ text, h: { name: head }, t: { name: tail } }]);
  return [...h.pos, ...t.pos];
}

describe('finding names', () => {
  it.each([
    ['the closest pair', 'Al left, so Bo met Al', 'Al', 'Bo', [19, 21, 12, 14]],
    ['complete words', 'art is a party Bo', 'art', 'Bo', [0, 3, 15, 17]],
    ['complete words in another case', 'Apple or pineapple Bo', 'apple', 'Bo', [0, 5, 19, 21]],
    ['the same case', 'US tells us Bo', 'US', 'Bo', [0, 2, 12, 14]],
    ['Latin names in Chinese', 'TCL收购TCLX和甲', 'TCL', '甲', [0, 3, 10, 11]],
    ['equal names', '甲公司告甲公司', '甲公司', '甲公司', [0, 3, 4, 7]],
    ['no overlap', 'York Times is in York', 'York Times', 'York', [0, 10, 17, 21]],
    ['overlap where it must', '北京大学很大', '北京大学', '北京', [0, 4, 0, 2]],
    ['code points', '😀𠮷田爱👩‍🔬', '𠮷田', '👩‍🔬', [1, 3, 4, 7]],
    ['letters that grow in lower case', 'İİ Al Bo', 'al', 'Bo', [3, 5, 6, 8]],
  ])('prefers %s', (_, text, head, tail, expected) => {
    expect(locateNames(text, head, tail)).toEqual(expected);
  });

  it('says what is wrong', () => {
    expect(() => locateNames('Al met Bo', 'Al', 'Cy')).toThrow('row 1: the tail "Cy" is not in');
    expect(() => locateNames('Al met Bo', 'Al', 'Al')).toThrow('only once');
    expect(() => locateNames('Al met Bo', ' ', 'Al')).toThrow('the head entity is missing');
    expect(() => locateNames('a '.repeat(2000), 'a', 'a')).toThrow('limit of 1,000 occurrences');
    expect(() => locateNames('a'.repeat(100_001), 'a', 'b')).toThrow('limit of 100,000 characters');
  });

  it('gives spans that hold the names, with or without offsets', async () => {
    const word = fc.string({ unit: fc.constantFrom(...'abé中😀𠮷'), minLength: 1, maxLength: 3 });
    const filler = fc.string({ unit: fc.constantFrom(...'ab 中😀,'), maxLength: 6 });
    const property = fc.property(filler, word, filler, word, filler, (...fragments) => {
      const text = fragments.join('');
      const [head, tail] = [{ name: fragments[1] }, { name: fragments[3] }];
      const found = checkExamples([{ text, h: head, t: tail }]);
      const [{ h, t }] = found;
      expect([h, t].map(({ pos }) => [...text].slice(...pos).join(''))).toEqual([
        fragments[1],
        fragments[3],
      ]);
      expect(h.pos).not.toEqual(t.pos);
      expect(checkExamples(found)).toEqual(found);
      const segments = splitAtEntities(found[0]);
      const joinText = (some: typeof segments) => some.map((segment) => segment.text).join('');
      expect(joinText(segments)).toBe(text);
      expect(joinText(segments.filter(({ inHead }) => inHead))).toBe(h.name);
      expect(joinText(segments.filter(({ inTail }) => inTail))).toBe(t.name);
    });
    await fc.assert(property, { seed: 1, numRuns: 500 });
  });
});

describe('explicit offsets', () => {
  const checkHead = (name: string, pos: unknown) =>
    checkExamples([{ text: '😀😀 Acme buys Bolt', h: { name, pos }, t: { name: 'Bolt' } }]);

  it.each([
    ['Acme', [3, 7]],
    ['Acme', [5, 9]],
    ['Acme', [3, 6]],
    ['Acme', [5, 8]],
    ['acme', [3, 7]],
    ['Acme ', [3, 8]],
  ])('reads %j at %j', (name, pos) => {
    expect(checkHead(name, pos)[0].h).toEqual({ name: 'Acme', pos: [3, 7] });
  });

  it.each([[[0, 4]], [[7, 3]], [[3, 99]], [[-1, 7]], [[3.5, 7]], [[3]], ['3,7']])(
    'rejects %j',
    (pos) => {
      expect(() => checkHead('Acme', pos)).toThrow(/^row 1: the head/);
    },
  );
});

describe('checkExamples', () => {
  const row = Object.freeze({ text: 'a b', h: Object.freeze({ name: 'a' }), t: { name: 'b' } });

  it('gives labels their first surface form', () => {
    const rows = [' Born In', 'born  in', 'BORNIN', 'born'].map((relation) => ({
      ...row,
      relation,
    }));
    const labels = checkExamples(rows).map(({ relation }) => relation);
    expect(labels).toEqual(['Born In', 'Born In', 'Born In', 'born']);
  });

  it('names the invalid row', () => {
    const rows = [{ ...row, relation: 'r' }, row];
    expect(() => checkExamples(rows, { labelled: true })).toThrow('row 2: the relation label');
    expect(() => checkExamples([row, null])).toThrow('row 2: expected an object');
    expect(() => checkExamples([], { labeled: true })).toThrow('labeled');
  });
});

it('splits nested entities', () => {
  const [example] = checkExamples([
    { text: '𠮷北京大学', h: { name: '北京大学' }, t: { name: '北京' } },
  ]);
  expect(splitAtEntities(example)).toEqual([
    { text: '𠮷', inHead: false, inTail: false },
    { text: '北京', inHead: true, inTail: true },
    { text: '大学', inHead: true, inTail: false },
  ]);
});

it('adds declared labels to the conventional "no relation" labels', () => {
  const isNegative = createNoRelationPredicate(['0', 'Not Linked']);
  expect(['0', '０', 'not linked', 'NA', '10', 'owns'].filter(isNegative)).toEqual([
    '0',
    '０',
    'not linked',
    'NA',
  ]);
  expect(isNoRelation('0')).toBe(false);
});

it('knows "no relation"', () => {
  const labels = ['NA', 'n/a', 'None', 'no_relation', 'No Relation', 'OTHER', 'unknown', '无关系'];
  expect(labels.filter((label) => !isNoRelation(label))).toEqual([]);
  expect(['per:other_family', 'nationality', '自己'].filter(isNoRelation)).toEqual([]);
  expect(labelKey('Cause-Effect (e1, e2)')).toBe(labelKey('cause-effect(e1,e2)'));
});
