import { readFileSync } from 'node:fs';
import { checkExamples } from '@fewlabel/relation-data';
import { expect, it } from 'vitest';
import {
  factsOf,
  LABELS,
  loadEvaluationSample,
  loadExtractionSentences,
  loadKnowledgeBase,
  loadWrittenExamples,
  RELATIONS,
  validateExamples,
} from '../src/index.js';

const [figures, written, sample] = await Promise.all([
  loadKnowledgeBase(),
  loadWrittenExamples(),
  loadEvaluationSample(),
]);

it('gives each figure once, with known relations and names in the right script', () => {
  const scripts = { 梵文: /^\p{sc=Latin}+$/u, 藏文: /^(?:\p{sc=Tibetan}+|[\p{sc=Latin}'. ]+)$/u };
  expect(new Set(figures.map(({ name }) => name)).size).toBe(figures.length);
  for (const { facts } of figures) {
    for (const [relation, tails] of Object.entries(facts)) {
      expect(LABELS).toContain(relation);
      for (const tail of tails) expect(tail).toMatch(scripts[relation] ?? /^\p{sc=Han}+$/u);
    }
  }
});

it('has valid sentences for every relation, no two in the same frame', () => {
  expect(checkExamples(written, { labelled: true })).toMatchObject(written);
  expect(validateExamples(written)).toEqual([]);
  for (const { name } of RELATIONS) {
    const texts = new Set(
      written.filter(({ relation }) => relation === name).map(({ text }) => text),
    );
    expect(texts.size, name).toBeGreaterThanOrEqual(20);
  }
  const lines = readFileSync(
    new URL('../data/written-sentences.txt', import.meta.url),
    'utf8',
  ).match(/^[^#].*(?= \|)/gm)!;
  expect(new Set(lines.map((line) => line.replace(/\{.*?\}/g, '_'))).size).toBe(lines.length);
});

it('states in its sentences only what the knowledge base holds', () => {
  const unsupported = written.filter(({ h, relation, t }) => {
    if (relation === 'NA') return false;
    return !figures.some((figure) => {
      const naming = factsOf(figure).filter(
        (triple) => !['合称', '化身'].includes(triple.relation),
      );
      const names = [figure.name, ...naming.map(({ tail }) => tail)];
      return (
        names.includes(h.name) &&
        (relation === '别称' ? names : figure.facts[relation])?.includes(t.name)
      );
    });
  });
  expect(unsupported).toEqual([]);
});

it('stores at least 600 different dictionary sentences without their text, half for testing', () => {
  expect(new Set(sample.map(({ entry, sense, span }) => String([entry, sense, span]))).size).toBe(
    sample.length,
  );
  expect(sample.length).toBeGreaterThanOrEqual(600);
  expect(sample.filter(({ split }) => split === 'test').length / sample.length).toBeCloseTo(0.5, 1);
  for (const { distant, relation, ...reference } of sample) {
    expect(LABELS).toEqual(expect.arrayContaining([distant, relation]));
    expect(JSON.stringify(reference)).toMatch(/^[ -~]+$/);
  }
});

it('reserves 100 valid sentences over all labels for extraction, none of them a training sentence', async () => {
  const sentences = await loadExtractionSentences();
  const examples = sentences.flatMap(({ examples }) => examples);
  const texts = new Set(sentences.map(({ text }) => text));
  expect(texts.size).toBe(100);
  expect(written.filter(({ text }) => texts.has(text))).toEqual([]);
  expect(new Set(examples.map(({ relation }) => relation))).toEqual(new Set(LABELS));
  expect(checkExamples(examples)).toMatchObject(examples);
});
