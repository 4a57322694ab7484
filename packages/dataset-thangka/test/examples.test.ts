import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import {
  findLabel,
  loadThangkaExamples,
  splitExamples,
  statisticsOf,
  validateExamples,
  withoutLeaks,
} from '../src/index.js';
import { createExample, createDirectory } from './fixtures.js';

it('takes a label in either script or in English', () => {
  const labels = ['梵音譯', '別稱', ' Sanskrit name', 'emanation', '无关系', '父亲'];
  expect(labels.map(findLabel)).toEqual(['梵音译', '别称', '梵文', '化身', 'NA', undefined]);
});

it("loads someone else's table, and names the row of an unknown relation", async () => {
  const table = 'sentence,head,tail,relation\n度母又称多罗菩萨,度母,多罗菩萨,別稱\n';
  const path = createDirectory({
    'good.csv': table,
    'bad.csv': `${table}无著是世亲的兄长,无著,世亲,兄弟\n`,
  });
  expect((await loadThangkaExamples(path('good.csv'))).examples).toMatchObject([
    { t: { pos: [4, 8] }, relation: '别称' },
  ]);
  await expect(loadThangkaExamples(path('bad.csv'))).rejects.toMatchObject({
    code: 'INVALID_DATA',
    location: { row: 3 },
  });
});

it('finds each kind of issue', () => {
  const alias = createExample('度母又称多罗菩萨', '度母', '多罗菩萨', '别称');
  const rows = [
    alias,
    alias,
    { ...alias, relation: '简称' },
    { ...alias, relation: '兄弟' },
    createExample('度母梵文作Tārā', 'Tārā', '度母', '梵文'),
    createExample('礼拜千手观音', '千手观音', '观音', 'NA'),
    createExample('觀音即觀自在', '觀音', '觀自在', '别称'),
    createExample('文殊与普贤朝见弥勒', '文殊', '普贤', 'NA'),
  ];
  const test = [
    createExample('观自在就是观音', '观自在', '观音', '别称'),
    createExample('文殊与普贤朝见弥勒', '文殊', '弥勒', 'NA'),
  ];
  expect(
    validateExamples(rows, test).map(({ row, severity, kind }) => `${row} ${severity} ${kind}`),
  ).toEqual([
    '2 warning duplicate',
    '3 error conflict',
    '4 error unknown-relation',
    '5 warning script',
    '6 error overlap',
    '7 error leak',
    '8 error leak',
  ]);
});

it('counts sentences, pairs and names across scripts and directions', () => {
  const { relations, ...totals } = statisticsOf([
    createExample('观音即观自在', '观音', '观自在', '别称'),
    createExample('觀音即觀自在', '觀自在', '觀音', '别称'),
    createExample('文殊和观音都在画中', '文殊', '观音', 'NA'),
    createExample('文殊与观音', '文殊', '观音', 'NA'),
  ]);
  expect(totals).toEqual({
    rows: 4,
    sentences: 3,
    pairs: 2,
    names: 3,
    length: { median: 6, longest: 9 },
  });
  expect(relations.filter(({ rows }) => rows > 0)).toEqual([
    { relation: '别称', english: 'alias', rows: 2, sentences: 1, pairs: 1 },
    { relation: 'NA', english: 'no_relation', rows: 2, sentences: 2, pairs: 1 },
  ]);
});

const createRow = (sentence: number, head: number, tail: number, relation: string) => ({
  text: `s${sentence}`,
  h: { name: `n${head}`, pos: [0, 1] as const },
  t: { name: `n${tail}`, pos: [1, 2] as const },
  relation,
});

it('splits into sets that share no sentence and no pair in either order', async () => {
  const rows = fc.array(fc.tuple(fc.nat(40), fc.nat(9), fc.nat(9), fc.constantFrom('别称', 'NA')), {
    maxLength: 60,
    size: 'max',
  });
  await fc.assert(
    fc.property(rows, fc.nat(), (tuples, seed) => {
      const examples = tuples.map((tuple) => createRow(...tuple));
      const { train, test } = splitExamples(examples, { testFraction: 0.4, seed });
      expect(new Set([...train, ...test]).size).toBe(examples.length);
      expect(train.length + test.length).toBe(examples.length);
      const hasLeak = (a, b) =>
        a.text === b.text ||
        (a.h.name === b.h.name && a.t.name === b.t.name) ||
        (a.h.name === b.t.name && a.t.name === b.h.name);
      expect(train.some((a) => test.some((b) => hasLeak(a, b)))).toBe(false);
      const heldOut = examples.slice(0, 5);
      expect(withoutLeaks(examples, heldOut)).toEqual(
        examples.filter((a) => !heldOut.some((b) => hasLeak(a, b))),
      );
    }),
    { seed: 1 },
  );
});

it('gives each label its fraction of the test set, by the seed', () => {
  const examples = Array.from({ length: 110 }, (_, i) =>
    createRow(i, i, -1, i < 10 ? '化身' : '别称'),
  );
  const { test } = splitExamples(examples);
  expect([test.length, test.filter(({ relation }) => relation === '化身').length]).toEqual([22, 2]);
  expect(splitExamples(examples).test).toEqual(test);
  expect(splitExamples(examples, { seed: 1 }).test).not.toEqual(test);
  expect(() => splitExamples(examples, { testFraction: 1 })).toThrow('testFraction');
});
